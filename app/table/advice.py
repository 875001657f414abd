"""Hints. They are worked out from one view, so they know no more than its seat does."""

from contextlib import AbstractContextManager, nullcontext
from threading import Lock
from typing import Any

from sunwise.agents import Agent
from sunwise.app.table.moves import Offer, imagined, stepped
from sunwise.app.table.turns import moves_of
from sunwise.envs import View
from sunwise.envs.fishing.calls import at_call, has_calls
from sunwise.envs.fishing.state import MAX_HAND
from sunwise.evaluation.calls import value_call

CALL_SAMPLES = 1000
SHOWN = MAX_HAND
_ONE_AT_A_TIME = Lock()  # a user's ready-made bot is the same object in every match


def _turn_of(agent: Agent) -> AbstractContextManager[object]:
    return nullcontext() if agent.threadsafe else _ONE_AT_A_TIME


def ask(agent: Agent, view: View) -> int:
    with _turn_of(agent):
        return agent.act(view)


def _whole_move(adviser: Agent, view: View, first: int) -> Offer | None:
    """The move that starts with this action, as the adviser would finish it."""
    moves, actions = moves_of(view.game), [first]
    tables = stepped(imagined(view), first)
    while moves.is_midway(tables):
        actions.append(ask(adviser, tables.views()[0]))
        tables = stepped(tables, actions[-1])
    cut_short = not tables.counts[0] and tables.states["rounds_scored"][0] < view.round
    if cut_short:
        return None
    offer = moves.offer(view, actions)
    # Among the plays of the same cards it has a reading, and so can be sent back as a move.
    same = ("verb", "meld", "stands", "took")
    plays = moves.plays(view, offer.gesture.cards) if len(actions) > 1 else []
    return next((p for p in plays if all(p.event.get(key) == offer.event.get(key) for key in same)), offer)


def _call(view: View) -> dict[str, Any]:
    value = value_call(view, samples=CALL_SAMPLES)
    return {
        "agent": value.basis.agent,
        "points": int(value.points),
        "stop": {"margin": value.stop_margin, "match": value.match_if_stop},
        "continue": {
            "margin": value.continue_margin[0],
            "interval": list(value.continue_margin[1:]),
            "match": value.match_if_continue[0],
            "wins": value.caller_wins,
            "loses": value.rival_wins,
            "drawn": value.drawn,
        },
    }


def advise(adviser: Agent, view: View) -> dict[str, Any]:
    """The adviser's preferences, best first, and at a call the value of each choice.

    An agent with no probabilities of its own gives all its preference to the move that it would make.
    """
    graded = hasattr(adviser, "preferences")
    with _turn_of(adviser):
        shares = adviser.preferences(view) if graded else {adviser.act(view): 1.0}  # type: ignore[attr-defined]
    choices: dict[str, dict[str, Any]] = {}
    for action in sorted(shares, key=shares.__getitem__, reverse=True)[:SHOWN]:
        if offer := _whole_move(adviser, view, action):
            # One run can be opened at any of its cards, so several actions may make the same move.
            choice = choices.setdefault(str(offer.event), offer.as_json() | {"share": 0.0})
            choice["share"] += shares[action]
    calling = has_calls(view.game) and at_call(view.batch)[0]
    return {
        "adviser": adviser.name,
        "graded": graded,
        "choices": sorted(choices.values(), key=lambda choice: -choice["share"]),
        "call": _call(view) if calling else None,
    }
