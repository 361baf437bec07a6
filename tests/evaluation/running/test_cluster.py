import contextlib
import ipaddress
import socket

import psutil
import pytest

import turncoat
from tests.evaluation.hostages import hostage_in, when_caught
from tests.ray_cluster import LOOPBACK, ray_cluster  # noqa: F401
from turncoat.errors import InputError
from turncoat.evaluation import evaluate

pytest.importorskip("ray")


def test_ray_gives_the_local_results_though_a_worker_and_a_node_die(ray_cluster, tmp_path):  # noqa: F811
    def run(name, **where):
        game, csv = turncoat.Game("dorasure"), tmp_path / name
        results = evaluate(game, ["expert", hostage], games=300, csv=csv, **where)
        return results, csv.read_bytes()

    def lose_a_node(done, total):
        if done == total // 2:
            ray_cluster.kill_second_node()

    hostage = hostage_in(tmp_path)
    local = run("local.csv")
    with when_caught(tmp_path, ray_cluster.kill_worker):
        assert run("ray.csv", ray=ray_cluster.address, progress=lose_a_node) == local


def test_the_cluster_keeps_to_loopback(ray_cluster):  # noqa: F811
    addresses = set()
    for process in ray_cluster.processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            for link in process.net_connections():
                addresses |= {
                    end.ip.removeprefix("::ffff:") for end in (link.laddr, link.raddr) if end
                }
    assert addresses
    assert all(ipaddress.ip_address(address).is_loopback for address in addresses), addresses


def test_a_wrong_address_is_refused_at_once():
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        for address in ("", "local", "a:b", f"{LOOPBACK}:{deaf.getsockname()[1]}"):
            with pytest.raises(InputError, match="cannot reach a Ray cluster"):
                evaluate("dorasure", "random", games=1, ray=address)
