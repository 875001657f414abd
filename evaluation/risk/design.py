"""Chooses real calls whose answers tell attitudes to risk apart."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from sunwise.agents.search.valuation import Model
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game, Views
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.fishing.state import CALL
from sunwise.evaluation.calls.sampling import require_real_calls, sample_calls
from sunwise.evaluation.calls.values import appraise, make_model
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.risk.choices import Gamble, Gambles, gambles_of

TRIALS, PRACTICE, MOST_TRIALS = 60, 3, 2000
# Calls are sifted twice, so that the many that will not be chosen cost little.
FIRST_LOOK, SAMPLES = 48, 1500
POOL, SHORTLIST = 30, 2.5  # calls for each trial
PAIRED = 1 / 3  # the share of trials that come in pairs
EQUAL = 0.02  # how far apart a pair's means may be, as a part of their spread
WIDER = 1.25  # how many times the wider one's spread is at least
_PEOPLE = 48  # imagined, whom the trials should suit
_CHUNK = 12_000  # rollouts in a task


class Design(NamedTuple):
    """The calls of a task. `views` and `gambles` have the practice calls first."""

    views: Views
    gambles: list[Gamble]
    practice: int  # how many those are
    agent: str  # who played up to each call, and on from it


def _information(gambles: Gambles, random: np.random.Generator) -> np.ndarray:
    """People × gambles × 3: vectors whose outer squares are an answer's Fisher information.

    That is about the logarithms of the curvature, the loss aversion and the noise.
    """
    curvature, aversion, noise = np.exp(random.normal([-0.15, 0.3, 0], [0.25, 0.5, 0.5], (_PEOPLE, 3))).T
    gains, step = gambles.gains(curvature, aversion), 1.001
    slopes = (
        gambles.gains(step * curvature, aversion),
        gambles.gains(curvature, step * aversion),
        gains / step,
    )
    chances = expit(gains / noise[:, None])
    weights = np.sqrt(chances * (1 - chances)) / noise[:, None] / (step - 1)
    return np.stack([(each - gains) * weights for each in slopes], axis=-1)


def _most_telling(vectors: np.ndarray, count: int, taken: list[int]) -> list[int]:
    """Adds the calls that most shrink the uncertainty, one at a time: a Bayesian D-optimal design."""
    known = np.eye(3) + np.einsum("pci,pcj->pij", vectors[:, taken], vectors[:, taken])
    while len(taken) < min(count, vectors.shape[1]):
        merits = np.log1p(((vectors @ np.linalg.inv(known)) * vectors).sum(axis=-1)).mean(axis=0)
        merits[taken] = -1
        taken = [*taken, best := int(merits.argmax())]
        known += vectors[:, best, :, None] * vectors[:, best, None]
    return taken


def _pairs(gambles: Gambles, count: int) -> list[tuple[int, int]]:
    """Calls that pay the same for stopping and the same on average for continuing, the narrower one first."""
    gains, spreads = gambles.gains(1.0, 1.0), np.array([each.spread for each in gambles.each]) + 1e-9
    ratios = spreads / spreads[:, None]
    fit = (gambles.stops == gambles.stops[:, None]) & (np.abs(gains - gains[:, None]) <= EQUAL * spreads)
    merits = np.where(fit & (ratios >= WIDER), np.log(ratios) / (0.3 + np.abs(gains) / spreads), 0)
    pairs: list[tuple[int, int]] = []
    while len(pairs) < count and merits.any():
        narrow, wide = map(int, np.unravel_index(merits.argmax(), merits.shape))
        pairs.append((narrow, wide))
        merits[[narrow, wide]] = merits[:, [narrow, wide]] = 0
    return pairs


def _valued(views: Views, model: Model, samples: int, key: int, progress: Progress, stage: str) -> Gambles:
    def value(part: Views) -> list[Gamble]:
        return gambles_of(part, appraise(part, model, samples, key, with_outcomes=True))

    parts, found = np.array_split(np.arange(len(views)), -(-len(views) * samples // _CHUNK)), []
    is_threadsafe = all(agent.threadsafe for agent in model.agents)
    with Runner(None if is_threadsafe else 1) as runner:
        for some in runner.map(value, map(views.take, parts), len(parts), is_threadsafe):
            found += some
            progress(stage, len(found), len(views))
    return Gambles(found)


def choose_calls(
    game: Game, trials: int = TRIALS, seed: int = 0, agent: Any = None, progress: Progress | None = None
) -> Design:
    """Picks calls from an agent's matches for a task, each with the outcomes of continuing.

    Up to a third come in pairs of equal mean and different spread. The rest are those that say most about
    a person's curvature, loss aversion and noise.

    Args:
        game: one with calls, from `make_game`.
        trials: how many calls, besides three to practise on.
        agent: who plays the matches, and plays on from each call. Default: `ppo`.
    """
    count, key = whole_number("trials", trials, 1, MOST_TRIALS), seed_key(seed, "task")
    model, random = make_model(game, agent, None)._replace(odds=None), np.random.default_rng(key % 2**64)
    require_real_calls(game, model.agents)
    tables, _ = sample_calls(game, model.agents, POOL * max(count, 20), derive(key, 0), history=True)
    views, report = tables.views(), progress or (lambda *_: None)
    is_open = (views.records["phase"] == CALL) & (
        views.records["hand_sizes"][np.arange(len(views)), views.seat] > 0
    )
    views = views.take(np.flatnonzero(is_open))
    if len(views) < count + PRACTICE:
        raise InputError(
            f"under these rules too few calls leave a card to play on with: {len(views)} of {len(is_open)}"
        )

    rough = _valued(views, model, FIRST_LOOK, derive(key, 1), report, "sifting")
    size = int(SHORTLIST * max(count, 20))
    close = [at for pair in _pairs(rough, size // 5) for at in pair]
    views = views.take(_most_telling(_information(rough, random), size, close))
    gambles = _valued(views, model, SAMPLES, derive(key, 2), report, "valuing")
    pairs = _pairs(gambles, int(PAIRED * count / 2))
    chosen = _most_telling(_information(gambles, random), count, [at for pair in pairs for at in pair])
    for number, pair in enumerate(pairs, 1):
        for at in pair:
            gambles.each[at].pair = number
    # To practise on: one that is best stopped, one that is close, and one that is best played on.
    rest = [at for at in np.argsort(gambles.gains(1.0, 1.0)).tolist() if at not in chosen]
    order = [rest[0], rest[len(rest) // 2], rest[-1], *random.permutation(chosen).tolist()]
    ids = [*(f"practice-{n + 1}" for n in range(PRACTICE)), *map(str, range(1, count + 1))]
    named = [gambles.each[at].model_copy(update={"id": name}) for at, name in zip(order, ids, strict=True)]
    return Design(views.take(order), named, PRACTICE, model.agents[0].name)
