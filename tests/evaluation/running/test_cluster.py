import contextlib
import ipaddress
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import turncoat
from tests.evaluation import bots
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


def test_a_client_address_plays_a_batched_bot_as_this_process_does(ray_cluster):  # noqa: F811
    def run(**where):
        return evaluate("dorasure", bots.named("Sampler"), games=16, **where)

    assert run(ray=ray_cluster.serve_clients()) == run()


def test_a_failure_on_the_cluster_is_no_error_of_rays(ray_cluster):  # noqa: F811
    import ray

    from turncoat.adapters.cluster import connected

    def fail(error):
        raise error

    for raised, expected, message in [
        (InputError("the user's"), InputError, "^the user's$"),
        (ModuleNotFoundError("No module named 'turncoat'"), ConnectionError, "every node needs"),
        (SystemExit(1), ChildProcessError, "a worker of the Ray cluster died"),
    ]:
        with pytest.raises(expected, match=message), connected(ray_cluster.address):
            ray.get(ray.remote(max_retries=0)(fail).remote(raised))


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


@pytest.mark.parametrize(
    ("form", "message"),
    [("http://{}", "web address"), ("grpc://{}", "give HOST:PORT"), ("{}", "is not Ray")],
)
def test_a_server_that_is_not_rays_is_refused_at_once(form, message):
    def answer():
        while True:
            with server.accept()[0] as link, contextlib.suppress(OSError):
                link.recv(100)
                link.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socket.create_server((LOOPBACK, 0)) as server, ThreadPoolExecutor(1) as thread:
        thread.submit(answer)
        address = form.format(f"{LOOPBACK}:{server.getsockname()[1]}")
        try:
            with pytest.raises(InputError, match=message):
                evaluate("dorasure", "random", games=1, ray=address)
        finally:
            server.shutdown(socket.SHUT_RDWR)
