"""What the suite `sunwise-1` is. Any change here makes other scores, and so needs another name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.evaluation.statistics import Estimate

SUITE, DEVELOPMENT = "sunwise-1", "sunwise-1-dev"  # the second has other deals and positions, for tuning
REFERENCE = "hard,version=2"
PANEL = "greedy", "heuristic", REFERENCE
MATCHES = 600  # by default, against each of the panel at each table
MOST_MATCHES = 20_000


class Scale(NamedTuple):
    """The win rates against the panel that score 0 and 100: those of `random` and of the reference."""

    zero: float
    hundred: float

    def score(self, win_rate: Estimate) -> Estimate:
        return Estimate(*(100 * (each - self.zero) / (self.hundred - self.zero) for each in win_rate))


# By game and table size. Each was measured once, on the development deals: see benchmarks/suite.py.
SCALES = {
    "dovolno": {2: Scale(0.010, 0.639), 3: Scale(0.004, 0.441)},
    "prigorok": {2: Scale(0.0, 0.647), 4: Scale(0.003, 0.301)},
    "seasons": {2: Scale(0.010, 0.720), 3: Scale(0.001, 0.568)},
    "koikoi": {2: Scale(0.041, 0.646)},
}


def mean_score(scores: Sequence[Estimate]) -> Estimate:
    """Of independent scores. Each side of its interval is built from theirs, as in Newcombe's method."""
    values, lows, highs = np.transpose(scores)
    below, above = (float(np.linalg.norm(ends - values)) / len(values) for ends in (lows, highs))
    mean = float(values.mean())
    return Estimate(mean, mean - below, mean + above)


def _check_legal(tables: Tables, actions: np.ndarray) -> None:
    """WAIT is allowed in any lane."""
    most = tables.counts.max()
    is_taken = (tables.options[:, :most] == actions[:, None]) & (np.arange(most) < tables.counts[:, None])
    if not (is_taken.any(axis=1) | (actions == WAIT)).all():
        raise InputError("a recorded move is not legal")


def replaying(tables: Tables, played: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """Plays each lane's actions, and yields every step's before it is taken. A lane then stays as it is."""
    lengths, flat = (
        np.array([len(each) for each in played]),
        np.concatenate([*played, [WAIT]], dtype=np.int64),
    )
    starts = lengths.cumsum() - lengths
    for step in range(lengths.max()):
        actions = flat[np.where(step < lengths, starts + step, -1)]
        _check_legal(tables, actions)
        yield actions
        if tables.play(actions).ended:
            tables.deal()


def after_playing(game: Game, keys: np.ndarray, played: Sequence[np.ndarray]) -> Tables:
    tables = Tables.dealt(game, keys)
    for _ in replaying(tables, played):
        pass
    return tables
