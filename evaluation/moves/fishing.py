"""Reasons in the fishing games: which combinations and cards change hands when a move does."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.envs import Game, View
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.core.verbs import TERMINATED
from sunwise.envs.fishing.positions import with_each_new
from sunwise.envs.fishing.state import CARDS, CONTINUE, STOP
from sunwise.envs.fishing.view import FishingView
from sunwise.evaluation.moves.reasons import BETTER, WORSE, Contrast, Reason, Reasons, Words

TELLING = 0.02  # a smaller change in how often something happens explains nothing
_KINDS = {"play": "card", "take": "capture", "call": "call", "reaping": "call"}

Explanation = tuple[float, str, dict[str, Any]]  # the points that it accounts for, its key and its facts


def _touched(view: FishingView, move: Move) -> tuple[int, list[int]]:
    """The card that a move places, and the table cards that it can take."""
    return (move[0], view.matches(move[0])) if view.pending is None else (view.pending, [move[0]])


class _Comparison:
    """What differs between the rollouts of two card moves."""

    def __init__(self, contrast: Contrast) -> None:
        assert isinstance(contrast.view, FishingView)
        self.view, self.record, self.endings = contrast.view, contrast.view.record, contrast.endings
        self.game = self.view.game
        self.rivals = [seat for seat in range(self.view.players) if seat != self.view.seat]
        self.placed, matches = zip(*(_touched(self.view, move) for move in contrast.moves), strict=True)
        self.own_cards, self.rival_cards = self._rates("captures", CARDS)
        self.taken = [
            [card for card in (placed, *matched) if matched and own[card] > 0.5]
            for placed, matched, own in zip(self.placed, matches, self.own_cards, strict=True)
        ]
        self.left = {*self.view.table, self.placed[WORSE]} - {*self.taken[WORSE]}  # by the worse move

    def _rates(self, field: str, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Moves × bits: how often each is set for the mover, and for some rival."""
        bits = [ended[field][:, :, None] >> np.arange(size) & 1 for ended in self.endings]
        rates = np.array([each.mean(axis=0) for each in bits])
        return rates[:, self.view.seat], rates[:, self.rivals].sum(axis=1).clip(0, 1)

    def _names(self, cards: list[int]) -> Words:
        """A long list is cut short."""
        named = [self.game.deck.cards[card] for card in cards[:4]]
        return Words.listing([Words(card.name, card.ru) for card in named])

    def _given_away(self, cards: list[int], worths: np.ndarray | float = 1.0) -> int | None:
        """Of those that the worse move leaves on the table, the one that rivals gain most by."""
        more = (self.rival_cards[WORSE] - self.rival_cards[BETTER]) * worths
        card = max((card for card in cards if card in self.left), key=more.__getitem__, default=None)
        return card if card is not None and np.diff(self.rival_cards[::-1, card]) > 2 * TELLING else None

    def _help_to_rival(self, cards: list[int]) -> tuple[str, dict[str, Any]]:
        """How the worse move helps a rival to the combination of these cards."""
        card = self._given_away(cards)
        if card is None:
            return "lets_rival", {}
        held = max(([c for c in self.view.captures[seat] if c in cards] for seat in self.rivals), key=len)
        facts = {"cards": self._names([card]), "count": len(held)}
        if not held:
            return "leaves", facts
        key = "leaves_for_holder" if len(held) <= 3 else "leaves_for_collector"
        return key, facts | {"held": self._names(held)}

    def _harm_to_own(self, cards: list[int]) -> tuple[str, dict[str, Any]]:
        """How the worse move costs the mover the combination of these cards."""
        gained = [card for card in self.taken[BETTER] if card in cards and card not in self.taken[WORSE]]
        placed, live = self.placed[WORSE], set(cards).difference(*self.view.captures)
        if lying := [card for card in gained if card in self.view.table]:
            return "misses", {"cards": self._names(lying)}
        if gained and gained != [placed]:
            return "holds_back", {"cards": self._names(gained)}
        if not self.taken[WORSE] and any(card // 4 == placed // 4 for card in live):
            return "gives_up", {"cards": self._names([placed])}
        return "costs_own", {}

    def combinations(self) -> Iterator[Explanation]:
        own, theirs = self._rates("made", len(self.game.combinations))
        rules = self.game.rules[0]
        for k, combination in enumerate(self.game.combinations):
            serving = to_bits(np.flatnonzero(rules["serves"][k]).tolist())
            cards = members(serving | rules["takes_trump"][k] & self.record["trump"])
            line = Words(combination.name, combination.ru)
            if (more := theirs[WORSE, k] - theirs[BETTER, k]) > TELLING:
                key, facts = self._help_to_rival(cards)
                facts |= {"line": line, "rates": tuple(theirs[:, k].tolist())}
                yield more * combination.points / len(self.rivals), key, facts
            if (more := own[BETTER, k] - own[WORSE, k]) > TELLING:
                key, facts = self._harm_to_own(cards)
                facts |= {"line": line, "rates": tuple(own[:, k].tolist())}
                yield more * combination.points, key, facts

    def card_points(self) -> Iterator[Explanation]:
        values = self.game.rules["values"][0]
        own, theirs = self.own_cards @ values, self.rival_cards @ values / len(self.rivals)
        if (more := own[BETTER] - own[WORSE] + theirs[WORSE] - theirs[BETTER]) > 0:
            now = tuple(int(values[taken].sum()) for taken in self.taken)
            if (card := self._given_away(np.flatnonzero(values).tolist(), values)) is not None:
                facts = {"cards": self._names([card]), "count": int(values[card])}
                yield more, "leaves_points", facts | {"rates": tuple(self.rival_cards[:, card].tolist())}
            elif now[BETTER] > now[WORSE]:
                yield more, "takes_less", {"cards": self._names(self.taken[BETTER]), "points": now}
            elif own[BETTER] > own[WORSE]:
                yield more, "ends_with_less", {"points": tuple(own.tolist())}

    def round_won(self) -> Iterator[Explanation]:
        won = tuple(float((ended["round_winners"] >> self.view.seat & 1).mean()) for ended in self.endings)
        if won[BETTER] - won[WORSE] > TELLING:
            yield 0.0, "wins_less", {"rates": won}


class FishingReasons(Reasons):
    def kind(self, view: FishingView, move: Move) -> str:
        return _KINDS[view.phase]

    def name(self, view: FishingView, move: Move) -> str:
        if move[0] >= STOP:
            words = ("declare the dealt hand", "decline") if view.phase == "reaping" else ("stop", "continue")
            return words[move[0] - STOP]
        card, matches = _touched(view, move)
        if not matches:
            return f"lay down {view.card_name(card)}"
        taken = (" or " if len(matches) == 2 else ", ").join(map(view.card_name, matches))
        return f"take {taken} with {view.card_name(card)}"

    def is_final(self, view: FishingView, move: Move) -> bool:
        return move[0] == STOP

    def continues(self, view: FishingView, move: Move) -> bool | None:
        return move[0] == CONTINUE if view.phase == "call" else None

    def stoppers(self, game: Game, states: np.ndarray) -> np.ndarray:
        made, rules = states["made"][:, : game.players], game.rules[0]
        if rules["dealer_points"]:  # these are paid for a round that nobody stops
            made = made & rules["combinations"]
        return made != 0

    def left_open(self, view: FishingView) -> tuple[str, list[View]]:
        question = "It depends on which table card you have just laid, if any; say so with `new`."
        return question, with_each_new(view)

    def explain(self, contrast: Contrast) -> Reason:
        if contrast.moves[WORSE][0] >= STOP:
            return _of_call(contrast)
        compared = _Comparison(contrast)
        found = [*compared.combinations(), *compared.card_points(), *compared.round_won()]
        _, key, facts = max(found, key=lambda each: each[0], default=(0, "margin", {}))
        return contrast.reason(key, **facts)


def _of_call(contrast: Contrast) -> Reason:
    view: Any = contrast.view
    stops = contrast.moves.index((STOP,))
    stopped, played = contrast.endings[stops][0], contrast.endings[1 - stops]
    won = REASONS.stoppers(view.game, played)[:, view.seat]
    gains = played["scores"][:, view.seat] - view.scores[view.seat]
    stopping = Words("declaring", "объявления") if view.phase == "reaping" else Words("stopping", "остановки")
    facts = {
        "count": int(stopped["scores"][view.seat]) - view.scores[view.seat],
        "stopping": stopping,
        **dict(zip(("won", "lost", "drawn"), contrast.stop_chances[1 - stops], strict=True)),
        "mean": float(gains[won].mean()) if won.any() else 0.0,
    }
    if contrast.reward == "win" and stopped["status"] == TERMINATED and contrast.chances[stops] == stops:
        return contrast.reason("match_won" if stops == BETTER else "match_lost", **facts)
    if stops == BETTER:
        return contrast.reason("risks" if view.hand else "no_turn", **facts)
    return contrast.reason("banks" if won.any() else "margin", **facts)


REASONS = FishingReasons()
