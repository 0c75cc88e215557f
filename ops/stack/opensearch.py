"""A throwaway OpenSearch on loopback, for the tests of that back end."""

import os
import shutil
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

from ops.stack import store_user
from ops.stack.programs import installed
from ops.stack.progress import step
from ops.stack.sockets import free_port
from ops.stack.supervisor import Service, Supervisor


def start(supervisor: Supervisor, scratch: Path) -> str:
    """Its address. `scratch` is made for it, in a place that the stores' user can reach."""
    prefix, port = installed("opensearch-3.5", ["opensearch 3.5.*"], "OpenSearch"), free_port()
    with step("Starting OpenSearch"):
        supervisor.start(_service(prefix, scratch, port))
    return f"http://127.0.0.1:{port}"


def _service(prefix: Path, scratch: Path, port: int) -> Service:
    home = prefix / "libexec/opensearch"
    (home / "plugins").mkdir(exist_ok=True)  # the package leaves the empty folder out
    config = shutil.copytree(home / "config", scratch / "config")
    # The stock options have the JVM log inside the installation, where it may not write.
    options = (config / "jvm.options").read_text().splitlines(keepends=True)
    (config / "jvm.options").write_text("".join(line for line in options if "gc.log" not in line))
    store_user.hand_over(scratch)
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": 0,
        "path.data": scratch / "data",
        "path.logs": scratch / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    environment = {
        "PATH": os.environ["PATH"],
        "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
        "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
        "OPENSEARCH_PATH_CONF": str(config),
        "OPENSEARCH_TMPDIR": str(scratch),
    }
    return Service(
        name="opensearch",
        command=[home / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())],
        is_ready=lambda: _answers(port),
        popen={"cwd": scratch, "env": environment, **store_user.popen_options()},
    )


def _answers(port: int) -> bool:
    with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection, suppress(OSError):
        connection.request("GET", "/_cluster/health")
        return connection.getresponse().status == 200
    return False
