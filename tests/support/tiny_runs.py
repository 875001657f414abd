"""A training run of a fraction of a second, with a league."""

import pytest
import torch

TINY = {
    "game": "dovolno",
    "rules": {"rounds": 2},
    "steps": 800,
    "opponents": {"current": 2, "snapshots": 2, "random": 1},
    "league": {"snapshot_every": 200, "size": 2},
    "ppo": {"games": 16, "rollout": 200, "batch_size": 100},
    "evaluation": {"baselines": ["greedy"], "matches": 12, "curve_matches": 6, "curve_points": 1},
}


@pytest.fixture(scope="module", autouse=True)
def no_pictures():
    """They take most of a tiny run's time."""
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sunwise.evaluation.plots.learning_curve", lambda *_: None)
        patch.setattr("sunwise.training.runs.recorder.as_png", lambda *_, dpi: b"")
        yield
