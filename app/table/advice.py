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
from sunwise.evaluation.moves import MoveValue
from sunwise.evaluation.moves.values import drafts_for, valued_trial

Goal = Literal["win", "margin"]  # the match, or this round's points
PREFERRED = 12  # how many of an adviser's own preferences are read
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


def in_languages(reason: Any, part: str = "text") -> dict[str, str]:
    """`part` is a method of a `Reason`."""
    return {language: getattr(reason, part)(language) if reason else "" for language in LANGUAGES}


def _told(value: MoveValue, is_best: bool) -> dict[str, Any]:
    """Beside the best move's reason, another move needs only the first sentence of its own."""
    brief = value.reason if is_best else value.reason and value.reason._replace(facts=value.reason.facts[:1])
    figures = {name: list(getattr(value, name)) for name in ("margin", "match", "loss", "match_loss")}
    words = {"reason": in_languages(value.reason), "brief": in_languages(brief, "plain")}
    return figures | words | {"clear": bool(value.clear), "verdict": value.verdict}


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
    offers = _as_offers(view, [_finished(agent, view, first) for first in firsts])
    for first, offer in zip(firsts, offers, strict=True):
        if offer:  # one run can be opened at any of its cards, so several actions may make the same move
            choice = choices.setdefault(shape_of(offer.event), offer.as_json() | {"share": 0.0})
            choice["share"] += shares[first]
    return sorted(choices.values(), key=lambda choice: -choice["share"])


def advise(adviser: Agent | None, view: View, goal: Goal = "win", draft: int | None = None) -> dict[str, Any]:
    """`moves` are the advice: every legal move, the best for the goal first, with its reason.

    `shortlist` has the best move and its real alternatives, each as the places of some near twins.

    The adviser plays the moves out, and `choices` are what it would do itself. With none, a shipped agent
    plays them out, and `choices` has the best move alone.

    A page asks for `draft` 0, 1 and so on, for as long as the answer is `rough`.
    """
    if draft is not None and (draft >= drafts_for(view.game) or rollouts_by(adviser)["samples"]):
        draft = None
    moves, choices = moves_of(view.game), preferences(adviser, view) if adviser else []
    with _turn_of(adviser):
        found, trial = valued_trial(
            view, rivals=None, seed=0, reward=goal, draft=draft, **rollouts_by(adviser)
        )
    shares = {shape_of(choice["event"]): choice["share"] for choice in choices}
    rows: dict[str, dict[str, Any]] = {}
    offers = _as_offers(view, [each.actions for each in found.moves])
    for value, offer in zip(found.moves, offers, strict=True):
        if offer and (shape := shape_of(offer.event)) not in rows:
            rows[shape] = offer.as_json() | _told(value, not rows) | {"share": shares.get(shape)}
    places = {shape: at for at, shape in enumerate(rows)}
    shown = [places[shape_of(offer.event)] if offer else None for offer in offers]
    groups = ([*dict.fromkeys(shown[at] for at in group if offers[at])] for group in found.shortlist)
    best = [{"move": row["move"], "event": row["event"], "share": 1.0} for row in list(rows.values())[:1]]
    return {
        "goal": goal,
        "basis": found.basis._asdict(),
        "moves": list(rows.values()),
        "shortlist": [*filter(None, groups)],
        "complete": found.complete,
        "rough": draft is not None,
        "adviser": adviser.name if adviser else found.basis.agent,
        "graded": hasattr(adviser, "preferences"),
        "choices": choices or best,
        "call": moves.call_figures(trial, found) if moves.is_call(view) else None,
    }
