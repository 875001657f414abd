"""Runs on_a_cluster.py, in the namespaces that Ray is confined to."""

import os
import subprocess
import sys

import pytest

from isolated_cluster import isolated, obstacle
from places import ROOT, SUPPORT

pytestmark = pytest.mark.slow


def test_a_two_node_cluster_gives_the_local_results_and_survives_losing_a_node(tmp_path):
    if reason := obstacle():
        pytest.skip(reason)
    paths = os.pathsep.join([str(SUPPORT), str(ROOT / "benchmarks"), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        isolated([sys.executable, "-m", "on_a_cluster"]),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths.rstrip(os.pathsep)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert "every check passed" in done.stdout
