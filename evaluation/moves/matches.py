"""The review of one recorded match: each free decision, the luck of its cards, and its course."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from sunwise.agents.copies import fresh, seeded_globals
from sunwise.agents.search.rollouts import Move, view_keys
from sunwise.agents.search.valuation import Model, best_move, horizon_of
from sunwise.agents.search.whole_moves import whole_moves
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold, whole_number
from sunwise.envs import Game, View
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.rewards import check_reward, margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.records import Record
from sunwise.evaluation.jobs.runner import Runner, stop_if_abandoned
from sunwise.evaluation.moves.models import MAX_SAMPLES, model_of
from sunwise.evaluation.moves.reasons import Reason, reasons_of
from sunwise.evaluation.moves.values import Trial
from sunwise.evaluation.statistics import Estimate
from sunwise.evaluation.tournaments.luck import luck_in

SAMPLES = 384  # to value on
CHOOSING, CHOOSING_BY_FORECAST = 4, 4 / 3  # times as many rollouts at most, to choose the better move
CANDIDATES = 10  # the policy's likeliest moves, which are tried beside the one that was made
GRADES = ("best", "fine", "mistake", "blunder")
# The least loss of a mistake and of a blunder: in standard deviations of a round's lead, or in match chance.
LEAST_LOSS = {"margin": (0.02, 0.2), "win": (0.003, 0.04)}
_NO_LOSS = Estimate(0.0, 0.0, 0.0)


class Decision(NamedTuple):
    """One reviewed decision: the move that was `played`, the `best` one, and the loss between them.

    `best` is chosen on one set of samples and the losses are measured on another, so noise does not swell
    them.
    """

    move: int  # how many of the record's actions came before it: `record.after(move)` is its position
    round: int
    seat: int
    kind: str
    played: Move
    best: Move
    played_name: str
    best_name: str
    loss: Estimate  # in points of margin
    match_loss: Estimate  # in the chance of winning the match
    grade: str  # best, fine, mistake or blunder
    reason: Reason | str | None  # text alone, once it has been saved
    continued: bool | None  # at a call


class MatchReview(NamedTuple):
    """The review of one match, from `review_match`."""

    decisions: list[Decision]
    reward: str
    course: np.ndarray  # before each action and at the end × seats: the chance to win, with every hand known
    chances: np.ndarray  # rounds × seats: the chance to win as each round ends
    margins: np.ndarray  # rounds × seats; zeros, as its luck is, for a round that was not scored
    luck: np.ndarray  # rounds × seats, in points of margin
    match_luck: np.ndarray  # likewise, in the chance of winning the match

    def cost(self, decision: Decision) -> Estimate:
        return decision.loss if self.reward == "margin" else decision.match_loss

    def costliest(self, count: int = 10, seat: int | None = None) -> list[Decision]:
        """Mistakes and blunders, by the low end of their loss, so that noise does not pick them."""
        wrong = [each for each in self.decisions if each.grade in GRADES[2:] and seat in (None, each.seat)]
        return sorted(wrong, key=lambda each: -self.cost(each).low)[:count]

    @classmethod
    def join(cls, rounds: Sequence[Self]) -> Self:
        course = np.concatenate([*(each.course[:-1] for each in rounds), rounds[-1].course[-1:]])
        by_round = (np.concatenate([getattr(each, name) for each in rounds]) for name in cls._fields[3:])
        decisions = [decision for each in rounds for decision in each.decisions]
        return cls(decisions, rounds[0].reward, course, *by_round)


class Task(NamedTuple):
    """One round of a match."""

    record: Record
    round: int  # from 0
    seats: Collection[int]


def rules_of(game: Game) -> tuple[str, bytes]:
    return game.name, game.rules.tobytes()


def tasks_of(record: Record, seats: Collection[int]) -> list[Task]:
    return [Task(record, number, seats) for number, each in enumerate(record.rounds) if each.actions]


@dataclass(frozen=True)
class Reviewer:
    """A job whose results depend on their tasks alone."""

    models: dict[tuple[str, bytes], Model]  # by `rules_of`
    samples: int | None
    seed: int
    reward: str

    @classmethod
    def of(cls, games: Iterable[Game], policy: Any, samples: int | None, seed: int, reward: str) -> Self:
        samples = None if samples is None else whole_number("samples", samples, 2, MAX_SAMPLES)
        seed, reward = whole_number("seed", seed, 0), check_reward(fold(str(reward)))
        distinct = {rules_of(game): game for game in games}
        models = {rules: model_of(game, policy, None, reward, lend=True) for rules, game in distinct.items()}
        return cls(models, samples, seed, reward)

    @property
    def threadsafe(self) -> bool:
        return all(model.agents[0].threadsafe for model in self.models.values())

    def __call__(self, task: Task) -> MatchReview:
        record, model = task.record, self.models[rules_of(task.record.game)]
        first = sum(len(each.actions) for each in record.rounds[: task.round])
        tables, actions = record.tables(), np.array(record.actions, np.int64)
        lanes = np.arange(first, first + len(record.rounds[task.round].actions))
        key = derive(seed_key(self.seed, "luck"), zlib.crc32(repr(record.rounds[task.round].deal).encode()))
        if not self.threadsafe:
            model = model._replace(agents=[fresh(model.agents[0], key)])
        with nullcontext() if self.threadsafe else seeded_globals(model.agents, key):
            decisions = [
                decision
                for at, move in _moves_made(tables, actions, lanes)
                if tables.states["player"][at] in task.seats
                and (decision := self._decision(tables.views(np.array([at]))[0], at, move, model))
            ]
        return MatchReview(decisions, self.reward, *_fortunes(tables, actions, lanes, key))

    def _decision(self, view: View, at: int, played: Move, model: Model) -> Decision | None:
        stop_if_abandoned()
        game, names = view.game, reasons_of(view.game)
        moves, log_prob_gaps, _ = whole_moves(view.batch, model.agents[0], CANDIDATES, played)
        if len(moves) == 1:
            return None
        samples = self.samples or SAMPLES
        searching = model._replace(horizon=horizon_of(game))
        budget = int(samples * (CHOOSING_BY_FORECAST if searching.horizon else CHOOSING))
        key = int(view_keys(view.batch, seed_key(self.seed, "choices"))[0])
        best = moves[best_move(view.batch, moves, log_prob_gaps, searching, self.reward, budget, key)]
        losses, grade, reason = (_NO_LOSS, _NO_LOSS), "best", None
        if best != played:
            trial = Trial(view, [played, best], model, samples, seed_key(self.seed, "values"))
            losses = trial.loss(0, 1)
            loss, unit = (
                (losses[0], odds_of(game).table.spread) if self.reward == "margin" else (losses[1], 1.0)
            )
            grade = GRADES[
                1 + (loss.low > 0) * sum(loss.value >= least * unit for least in LEAST_LOSS[self.reward])
            ]
            reason = trial.reason(0, 1, self.reward) if loss.value > 0 else None
        facts = at, view.round, view.seat, names.kind(view, played), played, best
        told = names.name(view, played), names.name(view, best)
        return Decision(*facts, *told, *losses, grade, reason, names.continues(view, played))


def _after(tables: Tables, actions: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    (moved := tables.take(lanes)).play(actions[lanes])
    return moved.states


def _moves_made(tables: Tables, actions: np.ndarray, lanes: np.ndarray) -> Iterator[tuple[int, Move]]:
    """Each whole move, and where it began. A record may end before its last one does."""
    start = int(lanes[0])
    for last in lanes[~tables.game.is_midway(_after(tables, actions, lanes))].tolist():
        yield start, tuple(actions[start : last + 1].tolist())
        start = last + 1


def _fortunes(tables: Tables, actions: np.ndarray, lanes: np.ndarray, key: int) -> list[np.ndarray]:
    """A round's arrays of a MatchReview. In a game with no value function, only the margins are known."""
    game, states, end = tables.game, take_records(tables.states, lanes), _after(tables, actions, lanes[-1:])
    start = margins(states["scores"][:1, : game.players])
    if not (luck := luck_in(game, game.insight is not None)):
        unknown = np.full((len(lanes) + 1, game.players), np.nan)
        return [
            unknown,
            unknown[:1],
            margins(end["scores"][:, : game.players]) - start,
            unknown[:1],
            unknown[:1],
        ]
    before = _after(tables, actions, lanes[:1] - 1) if lanes[0] else np.zeros(1, game.state_dtype)
    lucky = luck.of_deals(before, states[:1], np.array([key]))
    lucky += luck.of_moves(states, actions[lanes]).sum(axis=1, keepdims=True)
    during, ending = luck.values(states), luck.values(end)
    scored = end["rounds_scored"][0] == end["round"][0]
    return [np.concatenate([during[1], ending[1]]), ending[1], (ending[0] - start) * scored, *lucky * scored]


def review_match(
    record: Record,
    seats: Collection[int] | None = None,
    policy: Any = None,
    samples: int | None = None,
    seed: int = 0,
    reward: str = "margin",
    progress: Callable[[int, int], None] | None = None,
) -> MatchReview:
    """Reviews the decisions of one recorded match, on every core.

    Args:
        record: the match, from `read_records` or `env.record()`.
        seats: whose decisions to review (default: everyone's).
        policy: who plays the rollouts. It and the next three arguments are as for `review`.
        progress: called with how many rounds are done, and how many there are.
    """
    if not isinstance(record, Record):
        raise InputError(f"review_match takes a record, such as env.record(), not {type(record).__name__}")
    last = record.game.players - 1
    seats = range(last + 1) if seats is None else [whole_number("a seat", seat, 0, last) for seat in seats]
    if not (tasks := tasks_of(record, seats)):
        raise InputError("this record has no move to review")
    reviewer, rounds = Reviewer.of([record.game], policy, samples, seed, reward), []
    with Runner(None if reviewer.threadsafe else 1) as runner:
        for done in runner.map(reviewer, tasks, len(tasks), reviewer.threadsafe):
            rounds.append(done)
            if progress:
                progress(len(rounds), len(tasks))
    return MatchReview.join(rounds)
