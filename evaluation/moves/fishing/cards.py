"""Why one card is better to play than another: whose cards their months become, and what those score."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.fishing.scoring import score_seat
from sunwise.envs.fishing.state import CARDS, STOP
from sunwise.envs.fishing.view import FishingView
from sunwise.evaluation.moves.reasons import Cause
from sunwise.evaluation.moves.wording import Count, Fact, Share, Words

TELLING = 0.04  # a smaller change in who gets a card explains nothing
OWN, RIVALS = 0, 1
_FEW = 3  # of a rival's cards are named; more are counted


def card_words(view: FishingView, cards: Sequence[int]) -> Words:
    deck = view.game.deck.cards
    return Words.listing([Words(deck[card].name, deck[card].ru, (card,)) for card in cards])


def line_words(view: FishingView, k: int) -> Words:
    combination = view.game.combinations[k]
    return Words(combination.name, f"«{combination.ru}»", (k,))


def touched(view: FishingView, move: Move) -> tuple[int, list[int]]:
    """The card that a move places, and the table cards that it can take."""
    return (move[0], view.matches(move[0])) if view.pending is None else (view.pending, [move[0]])


def _serving(view: FishingView) -> np.ndarray:
    """Combinations × cards."""
    rules, count = view.game.rules[0], len(view.game.combinations)
    trumps = (rules["takes_trump"][:count] & view.record["trump"])[:, None] >> np.arange(CARDS) & 1
    return (rules["serves"][:count] > 0) | (trumps > 0)


class Endings:
    """How a move's rollouts ended. An array's first axis is OWN and RIVALS."""

    def __init__(self, view: FishingView, move: Move, states: np.ndarray, stoppers: np.ndarray) -> None:
        game, seat, rules = view.game, view.seat, view.game.rules[0]
        is_own, count = np.arange(game.players) == seat, len(game.combinations)
        sides = np.array([is_own, ~is_own], float)
        captured = (states["captures"][:, : game.players, None] >> np.arange(CARDS) & 1).astype(np.float32)
        made = states["made"][:, : game.players, None] >> np.arange(count) & 1
        gains = (states["scores"][:, : game.players] - view.scores).clip(0)
        spare = (
            captured @ (rules[("pool")][:count, None] >> np.arange(CARDS) & 1).T - rules["need"][:count]
        ).clip(0)
        points = made * (rules["points"][:count] + spare * rules["further"][:count])
        self.added = (points[:, seat] - _points_now(view)).clip(0).mean(axis=0)  # by the mover's combinations
        if rules["has_calls"]:  # with their share of any doubling and bonus
            points *= (gains / points.sum(axis=2).clip(1))[..., None]
        self.cards, self.lines = sides @ captured.mean(axis=0), (sides @ made.mean(axis=0)).clip(0, 1)
        self.weights = np.array([[1], [1 / (game.players - 1)]])  # of points in a margin
        self.credit = self.weights * (sides @ points.mean(axis=0))
        self.won, self.lost = (float(stoppers[:, each].any(axis=1).mean()) for each in (is_own, ~is_own))
        self.gain = float((gains[:, seat] * (stoppers[:, seat] | (move[0] == STOP))).mean())
        if move[0] < STOP:
            self.placed, matches = touched(view, move)
            if len(matches) == 2:  # the choice comes next
                matches = [max(matches, key=self.cards[OWN].__getitem__)]
            self.taken = [self.placed, *matches] if matches else []


def _points_now(view: FishingView) -> list[int]:
    return [view.combinations[view.seat].get(each.name, 0) for each in view.game.combinations]


def _completes(view: FishingView, better: Endings, k: int) -> bool:
    hand, cards, trump = to_bits(view.hand), to_bits(view.captures[view.seat]), int(view.record["trump"])
    rules, taken = view.game.rules[0], to_bits(better.taken)
    before, after = (
        score_seat(rules, hand, cards, trump),
        score_seat(rules, hand & ~taken, cards | taken, trump),
    )
    return k in members(after[1] & ~before[1])


def _how(
    view: FishingView, worse: Endings, better: Endings, card: int, side: int
) -> tuple[str, dict[str, Any]] | None:
    """The way in which the better move wins this card, or keeps it from the rivals."""
    unseen = [each for each in view.unseen if each // 4 == card // 4]
    if card in better.taken:
        return ("blocks" if side == RIVALS and card in view.table and unseen else "takes"), {}
    if card // 4 == worse.placed // 4 and worse.placed != better.placed:
        kept = {"kept": card_words(view, [worse.placed])}
        if not worse.taken and card == worse.placed:
            return ("keeps", {}) if unseen else None
        if card in unseen and side == RIVALS and not worse.taken:
            return "opens", kept
        if card in unseen or (card in view.table and card not in worse.taken):
            return "keeps_month", kept
    if card // 4 != better.placed // 4:
        return None
    if better.taken:
        is_closed = side == RIVALS and card in unseen and len(view.matches(card)) == 1
        return ("closes", {"kept": card_words(view, better.taken[1:])}) if is_closed else None
    laid = {"kept": card_words(view, [better.placed])}
    partners = [each for each in view.hand if each // 4 == card // 4 and each != better.placed]
    if partners and card in (better.placed, *partners):
        return "sets_up", laid | {"partner": card_words(view, [card if card in partners else partners[0]])}
    return ("invites", laid) if side == OWN and card in unseen else None


def _holdings(view: FishingView, k: int) -> list[Fact]:
    """What the nearest rival has towards a combination."""
    serves = _serving(view)[k]
    by_seat = (cards for seat, cards in enumerate(view.captures) if seat != view.seat)
    held = max(([card for card in cards if serves[card]] for cards in by_seat), key=len)
    names = {"line": line_words(view, k), "count": Count(len(held))}
    if len(held) > _FEW:
        return [Fact("rival_collects", names)]
    return [Fact("rival_has", names | {"held": card_words(view, held)})] if held else []


def _can_wait(view: FishingView, worse: Endings, better: Endings) -> list[Fact]:
    month = worse.placed // 4
    if worse.taken and month != better.placed // 4 and all(card // 4 != month for card in view.unseen):
        return [Fact("can_wait", {"card": card_words(view, worse.taken[1:2])})]
    return []


def card_causes(view: FishingView, worse: Endings, better: Endings) -> Iterator[Cause]:
    """A card accounts for its own points, and for those of the combinations that it serves."""
    signs, values, serving = np.array([[1], [-1]]), view.game.rules["values"][0], _serving(view)
    cards, credit = signs * (better.cards - worse.cards), signs * (better.credit - worse.credit)
    months = {worse.placed // 4, better.placed // 4}
    for card in (4 * month + slot for month in months for slot in range(4)):
        by_line = credit * serving[:, card] * (cards[:, [card]] > TELLING)
        by_value = cards[:, card] * better.weights[:, 0] * values[card] * (cards[:, card] > TELLING)
        side, k = map(int, np.unravel_index(by_line.argmax(), by_line.shape))
        is_line = by_line[side, k] > by_value.sum()
        side = side if is_line else int(by_value.argmax())
        if max(by_line[side, k], by_value.sum()) <= 0 or not (how := _how(view, worse, better, card, side)):
            continue
        key, names = how[0], how[1] | {"card": card_words(view, [card])}
        if is_line:
            line = {"line": line_words(view, k)}
            completes = key == "takes" and side == OWN and _completes(view, better, k)
            does = Fact("completes" if completes else ("counts", "counts_for_rival")[side], line)
            rates = Share(worse.lines[side, k]), Share(better.lines[side, k])
            figure = Fact(("own_line", "rival_line")[side], line, rates)
        else:
            does = Fact("is_worth", {"count": Count(values[card])})
            rates = Share(worse.cards[side, card]), Share(better.cards[side, card])
            figure = Fact(("own_card", "rival_card")[side], {"card": names["card"]}, rates)
        more = _holdings(view, k) if is_line and side == RIVALS else _can_wait(view, worse, better)
        # Of a month's cards that serve alike, the one whose fate changes most is told.
        points = (by_line.clip(0).sum() + by_value.sum()) * (0.9 + 0.1 * cards[side, card])
        yield Cause(points, (Fact(key, names | {"does": does}), *more), figure)
    now = [int(values[each.taken].sum()) for each in (worse, better)]
    if now[1] > now[0] and len(better.taken) > 1:
        names = {"cards": card_words(view, better.taken), "count": Count(now[1])}
        points = float(
            (cards * better.weights * values)[:, [4 * m + s for m in months for s in range(4)]].sum()
        )
        yield Cause(points, (Fact("takes_points", names), *_can_wait(view, worse, better)))
