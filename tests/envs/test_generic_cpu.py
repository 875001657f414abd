"""The vector code, compiled for a processor with no extensions, gives what it gives here."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.slow

PROGRAM = """
import json, sys
import numpy as np
from sunwise.agents import load_agent
from sunwise.envs import make_batch
batch = make_batch("dovolno", 16, 0, dtype="int8")
batch.reset()
for _ in range(20):
    step = batch.step(batch.sample_actions())
views = batch.views()
features = views.features()
scores = load_agent("ppo", batch).network.scores(features)
arrays = step.observation, views.observation(), features.positions, features.moves, scores
print(json.dumps([array.tolist() for array in arrays]))
"""


def computed(**variables):
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], env=os.environ | variables))


def test_observations_and_features_are_equal_and_scores_close():
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    cache = Path(os.environ.get("SUNWISE_CACHE_DIR") or home / "sunwise") / "generic"
    *native, native_scores = computed()
    *generic, scores = computed(NUMBA_CPU_NAME="generic", SUNWISE_CACHE_DIR=str(cache))
    assert generic == native and np.ptp(scores) > 1
    assert scores == pytest.approx(native_scores, abs=1e-3)  # multiplying and adding are rounded apart
