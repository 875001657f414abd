"""What a release promises, measured through its own interface.

The files in `fixtures/release-0.1.0` are what these functions gave on that release. They are never edited.
"""

import hashlib
import json

import numpy as np

from places import FIXTURES
from sunwise.envs import make_batch
from sunwise.evaluation import tournament

PINS = FIXTURES / "release-0.1.0"


def pinned(name):
    return json.loads((PINS / f"{name}.json").read_text(encoding="utf-8"))


def feature_values(game, players):
    """For each part of the `rich` observation: its length, and a weighted sum over seeded random play."""
    batch = make_batch(game, 16, seed=0, players=players, encoder="rich")
    step, chance = batch.reset(), np.random.default_rng(0)
    sums = np.zeros(batch.layout.size)
    for _ in range(250):
        sums += (1 + chance.random(16)) @ step.observation
        step = batch.step(batch.sample_actions())
    sums *= 1 + chance.random(len(sums))
    return {name: [at.stop - at.start, float(sums[at].sum())] for name, at in batch.layout.items()}


def seeded_result(game, players, agent):
    """The totals of a few seeded matches against `greedy`, and a digest of the rows that hold them."""
    rounds = 1 if game == "seasons" or agent.startswith("search") else 3
    rows = tournament(
        game, [agent, "greedy"], 4 * players, 7, workers=1, keep_matches=True, players=players, rounds=rounds
    ).matches
    scores = rows.filter(like="score").to_numpy(np.int64)
    return [int(scores.sum()), hashlib.sha256(np.ascontiguousarray(scores).tobytes()).hexdigest()[:12]]
