"""Runs on_a_cluster.py, in the namespaces that Ray is confined to."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from isolated_cluster import isolated, obstacle


def test_a_two_node_cluster_gives_the_local_results_and_survives_losing_a_node(tmp_path):
    if reason := obstacle():
        pytest.skip(reason)
    tests = Path(__file__).parents[1]
    paths = os.pathsep.join([str(tests), str(tests.parent / "benchmarks"), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        isolated([sys.executable, "-m", "long.on_a_cluster"]),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths.rstrip(os.pathsep)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert "every check passed" in done.stdout
