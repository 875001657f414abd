"""The `reasons` hook of the fishing games: moves by name, and why to stop or to play on."""

from collections.abc import Hashable, Iterator

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.envs import Game, View
from sunwise.envs.fishing.positions import with_each_new
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.envs.fishing.view import FishingView
from sunwise.evaluation.moves.fishing.cards import Endings, card_causes, card_words, line_words, touched
from sunwise.evaluation.moves.reasons import Cause, Reasons, Tried
from sunwise.evaluation.moves.wording import Count, Fact, Share, Words

_KINDS = {"play": "card", "take": "capture", "call": "call", "reaping": "call"}


class FishingReasons(Reasons):
    def kind(self, view: FishingView, move: Move) -> str:
        return _KINDS[view.phase]

    def name(self, view: FishingView, move: Move) -> str:
        if move[0] >= STOP:
            words = ("declare the dealt hand", "decline") if view.phase == "reaping" else ("stop", "continue")
            return words[move[0] - STOP]
        card, matches = touched(view, move)
        if not matches:
            return f"lay down {view.card_name(card)}"
        taken = (" or " if len(matches) == 2 else ", ").join(map(view.card_name, matches))
        return f"take {taken} with {view.card_name(card)}"

    def gist(self, view: FishingView, move: Move) -> Fact:
        if move[0] >= STOP:
            return Fact(
                ("playing_on")
                if move[0] == CONTINUE
                else "declaring"
                if view.phase == "reaping"
                else "stopping"
            )
        return Fact("playing" if view.pending is None else "taking", {"card": card_words(view, [move[0]])})

    def is_final(self, view: FishingView, move: Move) -> bool:
        return move[0] == STOP

    def ends_round(self, view: FishingView, move: Move) -> bool:
        return move[0] == STOP or (move[0] == CONTINUE and not view.hand)

    def continues(self, view: FishingView, move: Move) -> bool | None:
        return move[0] == CONTINUE if view.phase == "call" else None

    def likeness(self, view: FishingView, move: Move) -> Hashable:
        if (card := move[0]) >= STOP:
            return card
        rules = view.game.rules[0]
        roles = rules["serves"][:, card].tobytes(), rules["values"][card], rules["spoils"][card]
        return card // 4, roles, rules["snow"] >> card & 1

    def appeal(self, view: FishingView, move: Move) -> float:
        if move[0] >= STOP:
            return 0
        card, matches = touched(view, move)
        return 1 + view.card_worth(card) + max(map(view.card_worth, matches)) if matches else 0

    def stoppers(self, game: Game, states: np.ndarray) -> np.ndarray:
        made, rules = states["made"][:, : game.players], game.rules[0]
        if rules["dealer_points"]:  # these are paid for a round that nobody stops
            made = made & rules["combinations"]
        return made != 0

    def left_open(self, view: FishingView) -> tuple[str, list[View]]:
        question = "It depends on which table card you have just laid, if any; say so with `new`."
        return question, with_each_new(view)

    def summary(self, view: FishingView, move: Move, endings: np.ndarray) -> Endings:
        return Endings(view, move, endings, self.stoppers(view.game, endings))

    def causes(self, view: FishingView, worse: Tried, better: Tried) -> Iterator[Cause]:
        if worse.move[0] < STOP:
            yield from card_causes(view, worse.endings, better.endings)
        elif better.move[0] == STOP:
            yield _to_stop(view, better.endings, worse.endings)
        elif better.endings.won:
            yield _to_play_on(view, worse.endings, better.endings)


def _stakes(view: FishingView, stopped: Endings) -> dict[str, object]:
    """What stopping pays, and for what."""
    made = [line_words(view, k) for k in np.flatnonzero(stopped.lines[0]).tolist()]
    named = Words.listing([each._replace(ru=each.ru[1:-1]) for each in made]) if made else Fact("dealt_hand")
    return {"count": Count(round(stopped.gain)), "made": named}


def _odds(played: Endings) -> Fact:
    shares = {
        "won": Share(played.won),
        ("lost"): Share(played.lost),
        "mean": played.gain / max(played.won, 1e-9),
    }
    return Fact("call_odds" if played.won else "call_hopeless", shares)


def _to_stop(view: FishingView, stopped: Endings, played: Endings) -> Cause:
    stakes = _stakes(view, stopped)
    if not view.hand:
        return Cause(np.inf, (Fact("no_turn", stakes),))
    facts = [Fact("banks", stakes)]
    if played.lost > 1 - played.won - played.lost and played.credit[1].any():  # more often than it is drawn
        facts.append(Fact("threat", {"line": line_words(view, int(played.credit[1].argmax()))}))
    elif played.won < 0.5:
        facts.append(Fact("no_more"))
    return Cause(np.inf, tuple(facts), _odds(played))


def _to_play_on(view: FishingView, stopped: Endings, played: Endings) -> Cause:
    """It names the combination that adds most: a new one, or one that grows."""
    grows = view.game.rules["further"][0, : len(stopped.lines[0])] > 0
    k = int(np.where((stopped.lines[0] == 0) | grows, played.added, -1).argmax())
    key = "can_grow" if stopped.lines[0, k] else "can_add"
    return Cause(np.inf, (Fact(key, _stakes(view, stopped) | {"line": line_words(view, k)}),), _odds(played))


REASONS = FishingReasons()
