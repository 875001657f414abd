"""Hints. They are worked out from one view, so they know no more than its seat does."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import Lock
from typing import Any, Literal

from sunwise.agents import BUILT_IN, Agent
from sunwise.app.table.moves import Offer, imagined, stepped
from sunwise.app.table.turns import moves_of
from sunwise.app.table.words import Event
from sunwise.envs import View
from sunwise.envs.art.calendar import LANGUAGES
from sunwise.envs.fishing.calls import at_call, has_calls, stopped
from sunwise.envs.fishing.state import CONTINUE, MAX_HAND, STOP
from sunwise.evaluation.moves.trials import Trial
from sunwise.evaluation.moves.values import Valuation, valued_trial

Goal = Literal["win", "margin"]  # the match, or this round's points
PREFERRED = MAX_HAND  # how many of an adviser's own preferences are read
SLOW_SAMPLES = 32  # for each move, where a user's bot plays them out in Python
_ONE_AT_A_TIME = Lock()  # a user's ready-made bot is the same object in every match


def _turn_of(agent: Agent | None) -> AbstractContextManager[object]:
    return nullcontext() if agent is None or agent.threadsafe else _ONE_AT_A_TIME


def ask(agent: Agent, view: View) -> int:
    with _turn_of(agent):
        return agent.act(view)


def rollouts_by(adviser: Agent | None) -> dict[str, Any]:
    """The `policy` and `samples` to value moves with. A built-in agent goes by name, which is cached."""
    if adviser is None or adviser.threadsafe:
        return {"policy": adviser.name if adviser and adviser.name in BUILT_IN else adviser, "samples": None}
    return {"policy": adviser, "samples": SLOW_SAMPLES}


def in_languages(reason: Any) -> dict[str, str]:
    return {language: reason.text(language) if reason else "" for language in LANGUAGES}


def shape_of(event: Event) -> str:
    """The same for moves that look alike. They may differ in which of two Wilds takes which month."""
    facts = [event.get(key) for key in ("verb", "meld", "owner", "place", "stands", "took")]
    return str([*facts, sorted(event.get("cards", ()))])


def _as_offers(view: View, moves: Sequence[Sequence[int]]) -> list[Offer | None]:
    """Each as the page would send it back, or None if the limit on steps would cut it short."""
    rules = moves_of(view.game)
    plays = cache(lambda cards: {shape_of(each.event): each for each in rules.plays(view, cards)})

    def as_offer(actions: Sequence[int]) -> Offer | None:
        if len(actions) == 1:
            return rules.offer(view, actions)
        if rules.is_midway(stepped(imagined(view), *actions)):
            return None
        offer = rules.offer(view, actions)  # among the plays of the same cards it has a reading
        return plays(tuple(sorted(offer.gesture.cards))).get(shape_of(offer.event), offer)

    return [as_offer(actions) for actions in moves]


def _finished(agent: Agent, view: View, first: int) -> list[int]:
    """The move that starts with this action, as the agent would finish it."""
    actions, tables = [first], stepped(imagined(view), first)
    while moves_of(view.game).is_midway(tables):
        actions.append(ask(agent, tables.views()[0]))
        tables = stepped(tables, actions[-1])
    return actions


def preferences(agent: Agent, view: View) -> list[dict[str, Any]]:
    """How likely the agent is to make each move, likeliest first. One with no probabilities names one."""
    with _turn_of(agent):
        shares = agent.preferences(view) if hasattr(agent, "preferences") else {agent.act(view): 1.0}
    firsts = sorted(shares, key=shares.__getitem__, reverse=True)[:PREFERRED]
    choices: dict[str, dict[str, Any]] = {}
    for first, offer in zip(
        firsts, _as_offers(view, [_finished(agent, view, a) for a in firsts]), strict=True
    ):
        if offer:  # one run can be opened at any of its cards, so several actions may make the same move
            choices.setdefault(shape_of(offer.event), offer.as_json() | {"share": 0.0})["share"] += shares[
                first
            ]
    return sorted(choices.values(), key=lambda choice: -choice["share"])


def _call(view: View, found: Valuation, trial: Trial) -> dict[str, Any]:
    """The two answers' figures side by side, and how the round ends after playing on."""
    stop, more = (next(each for each in found.moves if each.actions == (a,)) for a in (STOP, CONTINUE))
    endings = trial.endings(trial.moves.index(more.actions))
    rules = view.game.rules[0]  # a dealer's point is paid for a round that nobody stops, which is drawn
    made = endings["made"] & (rules["combinations"] if rules["dealer_points"] else -1) != 0
    wins, drawn = float(made[:, view.seat].mean()), float((~made.any(axis=1)).mean())
    return {
        "agent": found.basis.agent,
        "points": int(stopped(view.batch)[1][0, view.seat]),
        "stop": {"margin": stop.margin.value, "match": stop.match.value},
        "continue": {
            "margin": more.margin.value,
            "interval": list(more.margin[1:]),
            "match": more.match.value,
        }
        | {"wins": wins, "loses": max(1 - wins - drawn, 0.0), "drawn": drawn},
    }


def advise(adviser: Agent | None, view: View, goal: Goal = "win") -> dict[str, Any]:
    """`moves` are the advice: every legal move, ranked by its figures for the goal, with its reason.

    The adviser plays the moves out, and `choices` are what it would do itself. With none, a shipped agent
    plays them out, and `choices` has the best move alone.
    """
    choices = preferences(adviser, view) if adviser else []
    with _turn_of(adviser):
        found, trial = valued_trial(view, rivals=None, seed=0, reward=goal, **rollouts_by(adviser))
    call = _call(view, found, trial) if has_calls(view.game) and at_call(view.batch)[0] else None
    shares = {shape_of(choice["event"]): choice["share"] for choice in choices}
    rows: dict[str, dict[str, Any]] = {}
    for value, offer in zip(
        found.moves, _as_offers(view, [each.actions for each in found.moves]), strict=True
    ):
        if offer and (shape := shape_of(offer.event)) not in rows:
            figures = {name: list(getattr(value, name)) for name in ("margin", "match", "loss", "match_loss")}
            told = {
                "clear": bool(value.clear),
                "reason": in_languages(value.reason),
                "share": shares.get(shape),
            }
            rows[shape] = offer.as_json() | figures | told
    best = [{"move": row["move"], "event": row["event"], "share": 1.0} for row in list(rows.values())[:1]]
    return {
        "goal": goal,
        "basis": found.basis._asdict(),
        "moves": list(rows.values()),
        "complete": found.complete,
        "adviser": adviser.name if adviser else found.basis.agent,
        "graded": hasattr(adviser, "preferences"),
        "choices": choices or best,
        "call": call,
    }
