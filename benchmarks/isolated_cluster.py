"""A Ray cluster for tests and benchmarks, which nothing can reach and which can reach nothing.

Ray reports to its makers, so it runs only in a network namespace that has loopback alone. That has its
own process ids too, so whatever Ray started ends with the script.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

ADDRESS = "127.0.0.1:6379"
_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),  # of this cluster alone, so that no file of the user's is needed
    "RAY_enable_metrics_collection": "0",
    "RAY_health_check_initial_delay_ms": "0",  # with the next two: a dead node is noticed in seconds
    "RAY_health_check_period_ms": "500",
    "RAY_health_check_failure_threshold": "5",
}


def isolated(command: Sequence[str]) -> list[str]:
    """The command, in namespaces of its own."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = ["unshare", *as_root, "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
    settings = [f"{name}={value}" for name, value in _SETTINGS.items()]
    return [*unshare, "env", *settings, "sh", "-c", 'ip link set lo up && "$@"', "sh", *command]


def obstacle() -> str | None:
    """Why there can be no isolated cluster on this machine, if so."""
    if not find_spec("ray"):
        return "Ray is not installed"
    if not shutil.which("unshare") or not shutil.which("ip"):
        return "isolating Ray takes Linux, with the commands unshare and ip"
    tried = subprocess.run(isolated(["true"]), capture_output=True, text=True)
    return f"cannot make namespaces: {tried.stderr.strip()}" if tried.returncode else None


def kill(node: subprocess.Popen[bytes]) -> None:
    """Ends a node and all its workers at once, as a power cut would."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(node.pid)
        for pid in node.pid, *(child.pid for child in process.children(recursive=True)):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    node.wait()


@contextmanager
def cluster(cores: Sequence[int], hidden: Path | None = None) -> Iterator[list[subprocess.Popen[bytes]]]:
    """A node for each of `cores`, the head first. Each has its number in $NODE, and sees `hidden` empty."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("Ray is started only under isolated(), where there is no network")
    nodes: list[subprocess.Popen[bytes]] = []
    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True) as scratch:
        head = ["--head", "--port=6379", "--include-dashboard=false", f"--temp-dir={scratch}"]
        hide = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', str(hidden)]
        try:
            for number, count in enumerate(cores):
                start = [
                    sys.executable,
                    "-m",
                    "ray.scripts.scripts",
                    "start",
                    "--block",
                    "--disable-usage-stats",
                ]
                start += [
                    "--node-ip-address=127.0.0.1",
                    f"--num-cpus={count}",
                    "--object-store-memory=200000000",
                ]
                start += [f"--address={ADDRESS}"] if number else head
                log = Path(scratch, f"node-{number}.log")
                with log.open("wb") as output:
                    environment = os.environ | {"NODE": str(number), "PYTHONUNBUFFERED": "1"}
                    command = hide + start if hidden else start
                    nodes.append(
                        subprocess.Popen(command, cwd=scratch, env=environment, stdout=output, stderr=output)
                    )
                deadline = time.monotonic() + 120
                while "Ray runtime started" not in log.read_text():
                    if nodes[-1].poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(f"node {number} did not start:\n{log.read_text()}")
                    time.sleep(0.1)
            yield nodes
        finally:
            for node in reversed(nodes):
                if node.poll() is None:
                    kill(node)
