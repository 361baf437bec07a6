"""A real Ray cluster of two nodes that talks on loopback alone.

from tests.ray_cluster import ray_cluster  # noqa: F401

def test_something(ray_cluster):
    main(["eval", "dorasure", "expert", "--ray", ray_cluster.address])
"""

import contextlib
import inspect
import os
import signal
import socket
import subprocess
import sys
import tempfile

import psutil
import pytest

from tests.evaluation.hostages import wait_for

LOOPBACK = "127.0.0.1"
ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this also stops Ray on Linux from finding its own address by way of 8.8.8.8.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
NODE = {
    "node_ip_address": LOOPBACK,
    "num_cpus": 1,
    # With no TPUs to describe, Ray does not ask Google's metadata service about them.
    "resources": {"TPU": 0},
    "object_store_memory": 100 * 2**20,
    "include_dashboard": False,
}


class TwoNodes:
    """`address` is for `--ray`. Each node has one CPU."""

    def __init__(self, cluster):
        self._cluster = cluster
        cluster.add_node(no_monitor=True, **NODE)
        self._second = cluster.add_node(**NODE)
        self.address, self._servers = cluster.address, []

    def serve_clients(self):
        """Start a client server, and give its `ray://` address."""
        with socket.create_server((LOOPBACK, 0)) as spare:
            port = spare.getsockname()[1]
        place = ["--address", self.address, "--host", LOOPBACK, "--port", str(port)]
        command = [sys.executable, "-m", "ray.util.client.server", "--mode", "legacy", *place]
        self._servers.append(subprocess.Popen(command))

        def listens():
            assert self._servers[-1].poll() is None
            with socket.socket() as link:
                return link.connect_ex((LOOPBACK, port)) == 0

        wait_for(listens)
        return f"ray://{LOOPBACK}:{port}"

    def processes(self):
        """Every process of this cluster."""
        nodes = self._cluster.list_all_nodes()
        started = [psutil.Process(p.pid) for node in nodes for _, p in node.live_processes()]
        started += [psutil.Process(server.pid) for server in self._servers]
        return started + [child for parent in started for child in parent.children(recursive=True)]

    def workers(self):
        """The ids of those that wait for tasks. A node's agents bear titles much like theirs."""
        return [p.pid for p in self.processes() if " ".join(p.cmdline()).startswith("ray::IDLE")]

    def kill_worker(self, pid):
        assert pid in [process.pid for process in self.processes()]
        os.kill(pid, signal.SIGKILL)

    def kill_second_node(self):
        self._cluster.remove_node(self._second, allow_graceful=False)


@pytest.fixture(scope="module")
def ray_cluster():
    # Socket paths are short, so pytest's own temporary folders will not do.
    scratch = tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True)
    with pytest.MonkeyPatch.context() as patch, scratch as folder:
        for name, value in (ENVIRONMENT | {"RAY_TMPDIR": folder}).items():
            patch.setenv(name, value)
        ray = pytest.importorskip("ray")
        from ray._private import node, ray_constants
        from ray.cluster_utils import Cluster

        patch.setattr(ray_constants, "ENABLE_RAY_CLUSTER", False)
        # Even with the dashboard and usage statistics off, this process queries the clouds'
        # metadata addresses and reports to Ray's makers. Tasks and actors do not need it.
        patch.setattr(node.Node, "start_api_server", lambda *_, **__: None)
        # Older releases have no tokens; newer ones would write one into the home folder.
        tokens = "enable_token_auth" in inspect.signature(Cluster).parameters
        cluster, stragglers = Cluster(enable_token_auth=False) if tokens else Cluster(), []
        try:
            nodes = TwoNodes(cluster)
            yield nodes
            stragglers = nodes.processes()
        finally:
            ray.shutdown()
            cluster.shutdown()
            for process in stragglers:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
