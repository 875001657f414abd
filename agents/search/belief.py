"""The belief model: guesses at the hidden cards, weighted by how likely they make the rivals' moves.

A pool of deals is drawn. For each, the rivals' decisions of this round are played again from the seat's own
history, and a policy says how likely each move was with that hand. Deals are then drawn by those weights.
"""

from typing import NamedTuple

import numpy as np

from sunwise.agents.base import Agent
from sunwise.agents.insight import compiled, insight_of, recall, reshuffle
from sunwise.agents.search.rollouts import in_parts
from sunwise.envs import Views
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.concealed import new_records
from sunwise.envs.core.events import DEAL, POSITION
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import Array, conceal, legal

DOUBT = 0.03  # the chance that a rival's move has nothing to do with the policy that stands for it
POOL = 64, 3072  # the least and the most deals to weigh
LEAST_SHARE = 0.06  # of the pool that should count; where less does, the evidence is given less weight
_GUESSES = 4096  # weighed at once


class Deals(NamedTuple):
    """A lane for each sample of each view."""

    tables: Tables
    hands: np.ndarray  # views × samples: equal for neighbouring samples that share a guess at the hands


def _recall_each(
    deals: Array,
    rules: Array,
    seats: Array,
    events: Array,
    starts: Array,
    states: Array,
    actions: Array,
    ends: Array,
) -> None:
    at, each = 0, len(deals) // len(seats)
    for view in range(len(seats)):
        first = starts[view]
        for row in range(starts[view], starts[view + 1]):
            first = row if events[row].kind == DEAL or events[row].kind == POSITION else first
        for lane in range(each * view, each * (view + 1)):
            at = recall(
                deals[lane], rules[0], seats[view], events[first : starts[view + 1]], states, actions, at
            )
            ends[lane] = at


def _as_movers(states: Array, rules: Array, options: Array, counts: Array) -> None:
    for i in range(len(states)):
        conceal(states[i], rules[0], states[i].player + 0)
        counts[i] = legal(states[i], rules[0], options[i])


def _reshuffle_each(states: Array, rules: Array, keys: Array) -> None:
    for lane in range(len(states)):
        reshuffle(states[lane], rules[0], keys[lane])


def reshuffle_stocks(tables: Tables, keys: np.ndarray) -> None:
    """Shuffles each lane's stocks by its key, and leaves the hands as they are."""
    compiled(tables.game, _reshuffle_each, "reshuffle")(tables.states, tables.game.rules, keys)


def _rivals_decisions(views: Views, deals: Tables) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The states in which rivals moved, the actions that they took, and how many there are for each deal."""
    game, ends = views.game, np.zeros(len(deals), np.int64)
    recall_each, history = compiled(game, _recall_each, "recall"), views.told(latest=True)
    room = 5 * len(deals)
    while True:
        states, actions = new_records(room, game.state_dtype), np.empty(room, np.int64)
        recall_each(deals.states, game.rules, views.seat, *history, states, actions, ends)
        needed = ends[-1]
        if needed <= room:
            return states[:needed], actions[:needed], np.diff(ends, prepend=0)
        room = needed


def log_likelihoods(
    views: Views, deals: Tables, rival: Agent, sure: bool = False, threads: int = 1
) -> np.ndarray:
    """Of the rivals' moves, for as many deals of each view. NaN where the history shows no move of theirs.

    If `sure`, the rivals are known to play just as `rival` does.
    """
    game = views.game
    states, actions, recalled = _rivals_decisions(views, deals)
    has_moves = recalled.reshape(len(views), -1).any(axis=1)
    found = np.where(has_moves, 0.0, np.nan).repeat(len(deals) // len(views))
    if len(states):
        options, counts = np.zeros((len(states), game.max_legal), np.int16), np.empty(len(states), np.int64)
        game.verbs.specialise(_as_movers)(states, game.rules, options, counts)

        def chances_in(part: slice) -> np.ndarray:
            return rival.move_chances(Views(game, states[part], options[part], counts[part]), soft=not sure)

        chances = np.concatenate(in_parts(chances_in, len(states), threads))
        made = counts.cumsum() - counts + (options == actions[:, None]).argmax(axis=1)
        doubt = 1e-6 if sure else DOUBT
        logs = np.log((1 - doubt) * chances[made] + doubt / counts)
        found += np.bincount(np.arange(len(deals)).repeat(recalled), logs, len(deals))
    return found


def _tempered(logs: np.ndarray) -> np.ndarray:
    """Weights that add up to 1 in each row, made more even where too few of them would count."""
    logs = logs - logs.max(axis=1, keepdims=True)
    for _ in range(20):
        weights = np.exp(logs)
        weights /= weights.sum(axis=1, keepdims=True)
        uneven = (weights**2).sum(axis=1) * logs.shape[1] * LEAST_SHARE > 1
        if not uneven.any():
            break
        logs[uneven] *= 0.85
    return weights


def believed(
    views: Views,
    keys: np.ndarray,
    reading: np.ndarray | None,
    rival: Agent,
    sure: bool = False,
    pool_share: int = 2,
    threads: int = 1,
) -> Deals:
    """A deal for each of `keys` (views × samples). With no `reading` they are uniform."""
    count, samples = keys.shape
    if reading is None:
        tables = Tables.resampled(views.take(np.arange(count).repeat(samples)), keys.ravel())
        return Deals(tables, np.tile(np.arange(samples), (count, 1)))
    insight, size = insight_of(views.game), min(max(pool_share * samples, POOL[0]), POOL[1])
    pool_keys = derive_keys(derive_keys(keys[:, 0], -5).repeat(size), np.tile(np.arange(size), count))
    pool = insight.guessed(views.take(np.arange(count).repeat(size)), pool_keys, reading)
    logs, step = np.empty(count * size), max(_GUESSES // size, 1)
    for start in range(0, count, step):
        lanes = slice(start * size, (start + step) * size)
        some = views.take(np.arange(start, min(start + step, count)))
        logs[lanes] = log_likelihoods(
            some, pool.part(lanes), rival.reseeded(int(keys[start, 0])), sure, threads
        )
    # The pool already leans by `reading`. That is taken out again, unless there is no more to go by.
    weights = _tempered(np.nan_to_num(logs - insight.log_odds(pool, reading)).reshape(count, size))
    places = (np.arange(samples) + (keys[:, :1] % 2**20) / 2**20) / samples
    hands = np.array(
        [np.searchsorted(row.cumsum()[:-1], at) for row, at in zip(weights, places, strict=True)]
    )
    tables = pool.take((hands + size * np.arange(count)[:, None]).ravel())
    reshuffle_stocks(tables, keys.ravel())
    return Deals(tables, hands)


def every_deal(view: Views, most: int, rival: Agent, sure: bool = False) -> tuple[Tables, np.ndarray] | None:
    """Each way in which one view's hidden cards may lie, and its chance, if there are at most so many."""
    if view.game.insight is None or not (tables := insight_of(view.game).every_deal(view, most)):
        return None
    logs = np.nan_to_num(log_likelihoods(view, tables, rival, sure))
    weights = np.exp(logs - logs.max())
    return tables, weights / weights.sum()
