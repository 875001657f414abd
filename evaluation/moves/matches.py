"""The review of one recorded match: each free decision, the luck of its cards, and its course."""

import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.search.best_move import Search, best_move
from sunwise.agents.search.rollouts import Move, view_keys
from sunwise.agents.search.valuation import Model, has_long_rounds, horizon_of
from sunwise.agents.search.whole_moves import whole_moves
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game, View
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.records import Record
from sunwise.evaluation.jobs.news import tell
from sunwise.evaluation.jobs.runner import Runner, stop_if_abandoned
from sunwise.evaluation.moves.reasons import reasons_of
from sunwise.evaluation.moves.reviewing import Reviewer
from sunwise.evaluation.moves.trials import Figures, Trial, is_sure_loss
from sunwise.evaluation.moves.values import with_text_reason
from sunwise.evaluation.moves.wording import Fact, Reason
from sunwise.evaluation.statistics import Estimate
from sunwise.evaluation.tournaments.luck import luck_in

SAMPLES = 384  # to value on
CHOOSING, CHOOSING_IN_LONG_ROUNDS = 4, 4 / 3  # times as many rollouts at most, to choose the better move
CANDIDATES = 10  # the policy's likeliest moves, which are tried beside the one that was made
WRONG = ("mistake", "blunder")  # the other grades are best and fine
# The least loss of a mistake and of a blunder: in standard deviations of a round's lead, or in match chance.
LEAST_LOSS = {"margin": (0.02, 0.2), "win": (0.003, 0.04)}
NO_LOSS = Figures(Estimate(0.0, 0.0, 0.0), Estimate(0.0, 0.0, 0.0))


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
        """Mistakes and blunders, the largest loss first. Its low end picks them, so noise does not."""
        wrong = [each for each in self.decisions if each.grade in WRONG and seat in (None, each.seat)]
        picked = sorted(wrong, key=lambda each: -self.cost(each).low)[:count]
        return sorted(picked, key=lambda each: -self.cost(each).value)


_ARRAYS = MatchReview._fields[2:]


class Task(NamedTuple):
    """One round of a match."""

    record: Record
    round: int  # from 0
    seats: Collection[int]
    since: int  # the actions of the match that come before the first to review


def tasks_of(record: Record, seats: Collection[int], since: int = 0) -> list[Task]:
    return [Task(record, number, seats, since) for number, each in enumerate(record.rounds) if each.actions]


class MoveReviewer(Reviewer[MatchReview]):
    job, unit, lend = "review", "rounds", True

    def join(self, results: Sequence[MatchReview]) -> MatchReview:
        decisions = [decision for each in results for decision in each.decisions]
        course = np.concatenate([*(each.course[:-1] for each in results), results[-1].course[-1:]])
        by_round = (np.concatenate([getattr(each, name) for each in results]) for name in _ARRAYS[1:])
        return MatchReview(decisions, self.reward, course, *by_round)

    def as_json(self, result: MatchReview) -> dict[str, Any]:
        decisions = [with_text_reason(each) for each in result.decisions]
        arrays = {name: getattr(result, name).tolist() for name in _ARRAYS}
        return {"decisions": decisions, "reward": result.reward, **arrays}

    def from_json(self, data: dict[str, Any]) -> MatchReview:
        decisions = []
        for row in data["decisions"]:
            row |= {name: tuple(row[name]) for name in ("played", "best")}
            row |= {name: Estimate(*row[name]) for name in ("loss", "match_loss")}
            decisions.append(Decision(**row))
        return MatchReview(decisions, data["reward"], *(np.array(data[name]) for name in _ARRAYS))

    def __call__(self, task: Task) -> MatchReview:
        record = task.record
        first = sum(len(each.actions) for each in record.rounds[: task.round])
        tables, actions = record.tables(), np.array(record.actions, np.int64)
        lanes = np.arange(first, first + len(record.rounds[task.round].actions))
        key = derive(seed_key(self.seed, "luck"), zlib.crc32(repr(record.rounds[task.round].deal).encode()))
        decisions = []
        with self.model_for(record.game, key) as model:
            for at, move in _moves_made(tables, actions, lanes):
                if at >= task.since and tables.states["player"][at] in task.seats:
                    decisions.append(self._decision(tables.views(np.array([at]))[0], at, move, model))
                tell(len(move))
        return MatchReview([*filter(None, decisions)], self.reward, *_fortunes(tables, actions, lanes, key))

    def _decision(self, view: View, at: int, played: Move, model: Model) -> Decision | None:
        stop_if_abandoned()
        game, names = view.game, reasons_of(view.game)
        candidates = whole_moves(view.batch, model.agents[0], CANDIDATES, played)
        if len(candidates.moves) == 1:
            return None
        samples, horizon = self.samples or SAMPLES, horizon_of(game, model.agents)
        budget = int(samples * (CHOOSING_IN_LONG_ROUNDS if has_long_rounds(game) else CHOOSING))
        search = Search(model._replace(horizon=horizon), self.reward, budget)
        key = int(view_keys(view.batch, seed_key(self.seed, "choices"))[0])
        best = best_move(view.batch, candidates, search, key)
        loss, grade, reason, key = NO_LOSS, "best", None, seed_key(self.seed, "values")
        if names.ends_round(view, best) and is_sure_loss(view, best, model, key):
            others = (move for move in candidates.moves if move != best)
            best = next((move for move in others if not is_sure_loss(view, move, model, key)), best)
        if best != played:
            trial = Trial(view, [played, best], model, samples, key)
            loss, verdict = trial.loss(0, 1), trial.verdict(0)
            cost = loss.of(self.reward)
            grade = "fine" if verdict == "won" else _grade(game, cost, self.reward)
            if cost.value > 0 or verdict == "lost":
                reason = trial.reason(0, 1, self.reward, cost.low > 0)._replace(subject=Fact("move_played"))
        facts = at, view.round, view.seat, names.kind(view, played), played, best
        told = names.name(view, played), names.name(view, best)
        return Decision(*facts, *told, *loss, grade, reason, names.continues(view, played))


def _grade(game: Game, loss: Estimate, reward: str) -> str:
    unit = odds_of(game).table.spread if reward == "margin" else 1.0
    mistake, blunder = (least * unit for least in LEAST_LOSS[reward])
    if loss.low <= 0 or loss.value < mistake:
        return "fine"
    return "mistake" if loss.value < blunder else "blunder"


def _after(tables: Tables, actions: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    moved = tables.take(lanes)
    moved.play(actions[lanes])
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
        margin = margins(end["scores"][:, : game.players]) - start
        return [unknown, unknown[:1], margin, unknown[:1], unknown[:1]]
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
    since: int = 0,
) -> MatchReview:
    """Reviews the decisions of one recorded match, on every core.

    Args:
        record: the match, from `read_records` or `env.record()`.
        seats: whose decisions to review (default: everyone's).
        policy: who plays the rollouts. It and the next three arguments are as for `review`.
        progress: called with how many of the record's actions are done, and how many there are.
        since: how many of those actions to pass over first.
    """
    if not isinstance(record, Record):
        raise InputError(f"review_match takes a record, such as env.record(), not {type(record).__name__}")
    last = record.game.players - 1
    seats = range(last + 1) if seats is None else [whole_number("a seat", seat, 0, last) for seat in seats]
    if not (tasks := tasks_of(record, seats, whole_number("since", since, 0))):
        raise InputError("this record has no move to review")
    reviewer = MoveReviewer([record.game], policy, samples, seed, reward)
    done = 0

    def hear(actions: int) -> None:
        nonlocal done
        done += actions
        if progress:
            progress(done, len(record.actions))

    with Runner(None if reviewer.threadsafe else 1) as runner:
        rounds = list(runner.map(reviewer, tasks, len(tasks), reviewer.threadsafe, hear))
    return reviewer.join(rounds)
