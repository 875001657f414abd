"""Checks what a reason states against the rules alone: by the cards in view, and by making the moves.

It shares no code with `sunwise.evaluation.moves`. Figures from rollouts are no matter of the rules.
"""

import contextlib
from collections import Counter
from typing import Any

from sunwise.envs import CardEnv

FACES, MONTHS, NATURALS, WILD = 54, 12, 48, 53
STOP = 48
# Sentences that state nothing but what the rollouts found.
SAMPLED = {
    "level",
    "also_level",
    "unexplained",
    "match_over_points",
    "no_more",
    "often_melded",
    "often_taken",
}


def after(view: Any, move: tuple[int, ...], seed: int = 0) -> CardEnv:
    env = CardEnv(view.game).imagine(view, seed)
    for action in move:
        env.step(action)
    return env


def seen(env: CardEnv, seat: int) -> Any:
    return env.view(env.possible_agents[seat])


def results(view: Any, move: tuple[int, ...]) -> set[str]:
    """How the match stands for the mover once the move is made, and any last discard, on several deals."""
    found = set()
    for seed in range(12):
        env = after(view, move, seed)
        if view.game.engine == "seasons" and move[0] >= 440 and len(seen(env, view.seat).hand) == 1:
            env.step(env.view().legal_actions[0])
        winners = int((own := seen(env, view.seat)).record["winners"])
        result = "won" if winners == 1 << view.seat else "shared" if winners >> view.seat & 1 else "lost"
        found.add(result if own.over and winners else "open")
    return found


def is_sure_loss(view: Any, move: tuple[int, ...]) -> bool:
    """Of a stop, of playing on with no card left, and of going out."""
    if view.game.engine == "seasons":
        return move[0] >= 224 and results(view, move) == {"lost"}
    if move[0] == STOP + 1 and not view.hand:
        return view.round == view.game.max_rounds and view.scores[view.seat] < max(view.scores)
    return move[0] == STOP and results(view, move) == {"lost"}


class Checker:
    """Each public method is a key of reasons.yaml. Its arguments are card ids, lists of them, or numbers."""

    def __init__(self, view: Any, worse: tuple[int, ...], better: tuple[int, ...]) -> None:
        self.view, self.seat, self.worse, self.better = view, view.seat, worse, better
        self.rivals = [seat for seat in range(view.players) if seat != view.seat]

    def holds(self, fact: Any, **outer: Any) -> bool:
        names = {name: list(each.ids) if hasattr(each, "ids") else each for name, each in fact.names.items()}
        names = {
            name: each[0] if name in ("card", "kept", "partner", "line") else each
            for name, each in names.items()
        }
        inner = [names.pop(name) for name in list(names) if hasattr(names[name], "key") and name != "name"]
        if fact.key in SAMPLED:
            return True
        about = {"card": names["card"]} if "card" in names and "does" in fact.names else {}
        return bool(getattr(self, fact.key)(**outer, **names)) and all(
            self.holds(each, **about) for each in inner
        )

    def match_won(self) -> bool:
        return results(self.view, self.better) == {"won"}

    def match_shared(self) -> bool:
        return results(self.view, self.better) == {"shared"}

    def match_only_shared(self) -> bool:
        return results(self.view, self.worse) == {"shared"}

    def match_forgone(self) -> bool:
        return results(self.view, self.worse) == {"won"}

    def match_lost(self) -> bool:
        return is_sure_loss(self.view, self.worse)


class FishingChecker(Checker):
    def _placed(self, move: tuple[int, ...]) -> int:
        return move[0] if self.view.pending is None else self.view.pending

    def _reach(self, move: tuple[int, ...]) -> list[int]:
        """The cards that the move can capture, with the one that it places."""
        lying = [card for card in self.view.table if card // 4 == move[0] // 4]
        return [self._placed(move), *(lying if self.view.pending is None else move)] if lying else []

    def _serves(self, card: int, line: int) -> bool:
        own, wanted = self.view.game.deck.cards[card], self.view.game.combinations[line]
        is_trump = wanted.trump and card // 4 + 1 == self.view.trump_month
        return own.name in wanted.cards or wanted.kind in own.kinds or is_trump

    def _pays(self, count: int) -> bool:
        return (
            seen(after(self.view, (STOP,)), self.seat).scores[self.seat] - self.view.scores[self.seat]
            == count
        )

    def dealt_hand(self) -> bool:
        return self.view.phase == "reaping"

    def banks(self, count: int, made: list[int] | None = None) -> bool:
        names = {self.view.game.combinations[line].name for line in made or ()}
        return self._pays(count) and (not made or names == set(self.view.combinations[self.seat]))

    def no_turn(self, **stakes: Any) -> bool:
        return self.banks(**stakes) and not self.view.hand

    def _is_open(self, line: int, seats: list[int]) -> bool:
        """Whether one of these seats could still have its cards."""
        wanted = self.view.game.combinations[line]
        for seat in seats:
            lost = {card for other, cards in enumerate(self.view.captures) if other != seat for card in cards}
            free = [card for card in range(48) if self._serves(card, line) and card not in lost]
            if len(free) >= len(wanted.cards) + wanted.need + 4 * wanted.trump:
                return True
        return False

    def threat(self, line: int) -> bool:
        return self._is_open(line, self.rivals)

    def can_add(self, line: int, **stakes: Any) -> bool:
        is_new = self.view.game.combinations[line].name not in self.view.combinations[self.seat]
        return self.banks(**stakes) and is_new and self._is_open(line, [self.seat]) and bool(self.view.hand)

    def can_grow(self, line: int, **stakes: Any) -> bool:
        wanted = self.view.game.combinations[line]
        return (
            self.banks(**stakes) and wanted.further > 0 and wanted.name in self.view.combinations[self.seat]
        )

    def counts(self, card: int, line: int) -> bool:
        return self._serves(card, line) and self._is_open(line, [self.seat])

    def counts_for_rival(self, card: int, line: int) -> bool:
        return self._serves(card, line) and self._is_open(line, self.rivals)

    def completes(self, card: int, line: int) -> bool:
        wanted, cards = (
            self.view.game.combinations[line],
            {*self.view.captures[self.seat], *self._reach(self.better)},
        )
        enough = (
            sum(self._serves(each, line) for each in cards)
            >= len(wanted.cards) + wanted.need + 4 * wanted.trump
        )
        return self._serves(card, line) and enough and wanted.name not in self.view.combinations[self.seat]

    def is_worth(self, card: int, count: int) -> bool:
        return self.view.game.deck.cards[card].value == count

    def takes(self, card: int) -> bool:
        return card in self._reach(self.better)

    def _may_be_held(self, card: int) -> bool:
        return any(other // 4 == card // 4 for other in self.view.unseen)

    def blocks(self, card: int) -> bool:
        return self.takes(card) and card in self.view.table and self._may_be_held(card)

    def keeps(self, card: int) -> bool:
        return (
            card == self.worse[0]
            and card in self.view.hand
            and not self._reach(self.worse)
            and self._may_be_held(card)
        )

    def keeps_month(self, card: int, kept: int) -> bool:
        is_live = card in self.view.unseen or card in self.view.table
        return kept == self.worse[0] and kept in self.view.hand and card // 4 == kept // 4 and is_live

    def opens(self, card: int, kept: int) -> bool:
        return self.keeps(kept) and card in self.view.unseen and card // 4 == kept // 4

    def closes(self, card: int, kept: int) -> bool:
        lying = [other for other in self.view.table if other // 4 == card // 4]
        return lying == [kept] and self.takes(kept) and card in self.view.unseen

    def sets_up(self, card: int, kept: int, partner: int) -> bool:
        is_pair = partner in self.view.hand and partner != kept and partner // 4 == kept // 4
        return kept == self.better[0] and not self._reach(self.better) and is_pair and card in (kept, partner)

    def invites(self, card: int, kept: int) -> bool:
        is_laid = kept == self.better[0] and not self._reach(self.better)
        return is_laid and card in self.view.unseen and card // 4 == kept // 4

    def takes_points(self, cards: list[int], count: int) -> bool:
        return (
            all(map(self.takes, cards))
            and sum(self.view.game.deck.cards[card].value for card in cards) == count
        )

    def rival_has(self, line: int, count: int, held: list[int]) -> bool:
        is_held = any(set(held) <= set(self.view.captures[seat]) for seat in self.rivals)
        return is_held and all(self._serves(card, line) for card in held)

    def rival_collects(self, line: int, count: int) -> bool:
        return any(
            sum(self._serves(card, line) for card in self.view.captures[seat]) == count
            for seat in self.rivals
        )

    def can_wait(self, card: int) -> bool:
        return card in self.view.table and card in self._reach(self.worse) and not self._may_be_held(card)


def _month(card: int) -> int | None:
    return card % FACES % MONTHS if card % FACES < NATURALS else None


def _go_together(card: int, held: list[int], kind: str) -> bool:
    months = [_month(each) for each in (card, *held)]
    if None in months or not held:
        return False
    if kind == "set":
        return len(set(months)) == 1 and card not in held
    steps = [((other or 0) - (months[0] or 0)) % MONTHS for other in months[1:]]
    return len({each % FACES // MONTHS for each in (card, *held)}) == 1 and all(
        0 < min(s, MONTHS - s) < 4 for s in steps
    )


class SeasonsChecker(Checker):
    def __init__(self, view: Any, worse: tuple[int, ...], better: tuple[int, ...]) -> None:
        super().__init__(view, worse, better)
        self.if_worse, self.if_better = (seen(after(view, move), view.seat) for move in (worse, better))
        self.piled = [card for pile in view.piles for card in pile]

    def __getattr__(self, key: str) -> Any:
        """The keys that end in `_set` and `_run` say where the card's partners are."""
        where, _, kind = key.rpartition("_")
        shown = [card for seat in self.rivals for card in self.view.known[seat]]
        own = [*self.view.hand, *self.if_better.hand]
        places = {"towards": own, "digs": self.piled, "piled": self.piled, "known": shown}
        places["also"] = [*self.if_worse.hand, *self.piled]
        return lambda card, held: _go_together(card, held, kind) and set(held) <= set(places[where])

    def _gone(self, then: Any) -> Counter[int]:
        return Counter(self.view.hand) - Counter(then.hand)

    def _area(self, view: Any, seat: int) -> int:
        """By the scorepad of the rules."""
        from sunwise.envs.seasons.scoring import area_points

        return int(area_points(view.record, view.game.rules[0], seat))

    def _in_hand(self, card: int) -> int:
        points, face = self.view.game.deck.points, card % FACES
        line = (
            "months"
            if face < NATURALS
            else "wilds"
            if face == WILD
            else "birthdays"
            if face == WILD - 1
            else "holidays"
        )
        return -int(getattr(points, f"hand_{line}"))

    def _fits(self, card: int, view: Any, owners: list[int]) -> bool:
        face, month = card % FACES, _month(card)
        for meld in (meld for meld in view.melds if meld.owner in owners):
            span = sum(not NATURALS <= each % FACES < WILD for each in meld.cards)
            low, high = meld.month - 1, (meld.month - 1 + span) % MONTHS
            if meld.kind == "set":
                if month == low or face == WILD - 1:
                    return True
            elif month is not None:
                if (
                    "cmps"[face // MONTHS] == meld.suit[0]
                    and span < MONTHS
                    and month in ((low - 1) % MONTHS, high)
                ):
                    return True
            elif face < WILD - 1 and view.game.deck.holidays.in_order[face - NATURALS].between[1] - 1 in (
                low,
                high,
            ):
                return True
        return False

    def _steals(self, card: int, view: Any) -> bool:
        suit = "cmps"[min(card % FACES // MONTHS, 3)]
        melds = (meld for meld in view.melds if meld.kind == "set" or meld.suit[0] == suit)
        return any(wild.month - 1 == _month(card) for meld in melds for wild in meld.wilds)

    def is_wild(self, card: int) -> bool:
        return card % FACES == WILD

    def is_playable(self, card: int) -> bool:
        return self.if_better.dug == card

    def fits_own(self, card: int) -> bool:
        return self._fits(card, self.view, [self.seat])

    def fits_rival(self, card: int) -> bool:
        return self._fits(card, self.view, self.rivals)

    def steals(self, card: int) -> bool:
        return self._steals(card, self.view)

    lets_steal = steals

    def keeps_useful(self, card: int) -> bool:
        return self.worse == (224 + card,) and card in self.if_better.hand

    def keeps_from_rival(self, card: int) -> bool:
        return self.worse == (224 + card,) != self.better

    def sheds_costly(self, card: int, count: int) -> bool:
        return self.better == (224 + card,) and card in self.if_worse.hand and self._in_hand(card) == count

    def sheds_idle(self, card: int) -> bool:
        return self.better == (224 + card,) and card in self.if_worse.hand and self._is_lone(card)

    def _is_lone(self, card: int) -> bool:
        """A month card with none of its month in hand, and none of its suit within two months."""
        others = [each for each in self.view.hand if each != card and _month(each) is not None]
        steps = {
            (each % FACES - card % FACES) % MONTHS: each
            for each in others
            if each % FACES // MONTHS == card % FACES // MONTHS
        }
        is_near = any(step in (1, 2, 10, 11) for step in steps)
        return _month(card) is not None and not is_near and _month(card) not in map(_month, others)

    def rival_nearly_out(self, count: int) -> bool:
        return count in [self.view.hand_sizes[seat] for seat in self.rivals]

    def _left(self, move: tuple[int, ...], then: Any) -> int:
        return len(then.hand) - (move[0] >= 440)

    def goes_out(self, count: int) -> bool:
        return self._left(self.better, self.if_better) == 0 < self._left(
            self.worse, self.if_worse
        ) and self.rival_nearly_out(count)

    def stays_in(self, cards: list[int]) -> bool:
        return self._left(self.worse, self.if_worse) == 0 and not Counter(cards) - self._gone(self.if_worse)

    def takes_wild(self, card: int) -> bool:
        return (
            list(self._gone(self.if_better)) == [card] and self.steals(card) and bool(self.if_better.stolen)
        )

    def tables(self, cards: list[int], count: int) -> bool:
        gain = self._area(self.if_better, self.seat) - self._area(self.view, self.seat)
        return Counter(cards) == self._gone(self.if_better) and gain == count

    def sheds(self, cards: list[int], count: int) -> bool:
        return (
            Counter(cards) == self._gone(self.if_better) and self._left(self.better, self.if_better) == count
        )

    def _held_back(self, cards: list[int]) -> bool:
        return self.worse[0] >= 440 and not Counter(cards) - (
            self._gone(self.if_worse) - self._gone(self.if_better)
        )

    def stealable(self, cards: list[int]) -> bool:
        return self._held_back(cards) and self.keeps_wild()

    def any_of_month(self, month: int) -> bool:
        return all(self._steals(MONTHS * suit + month - 1, self.if_worse) for suit in range(4))

    def that_card(self, card: int) -> bool:
        return self._steals(card, self.if_worse)

    def keeps_wild(self) -> bool:
        return any(self.is_wild(card) and self._held_back([card]) for card in self.view.hand)

    def gives(self, cards: list[int], count: int) -> bool:
        gift = sum(self._area(self.if_worse, seat) - self._area(self.view, seat) for seat in self.rivals)
        return self._held_back(cards) and gift == count

    def opens_dig(self, cards: list[int], card: int) -> bool:
        is_buried = any(card in pile[:-1] for pile in self.view.piles)
        return self._held_back(cards) and is_buried and self._fits(card, self.if_worse, [self.seat])

    def opens_known(self, cards: list[int], card: int) -> bool:
        is_known = any(card in self.view.known[seat] for seat in self.rivals)
        return self._held_back(cards) and is_known and self._fits(card, self.if_worse, [self.seat])

    def opens_meld(self, cards: list[int]) -> bool:
        faces = range(WILD)
        return self._held_back(cards) and any(
            self._fits(f, self.if_worse, [self.seat]) > self.fits_own(f) for f in faces
        )

    def keeps_going(self, cards: list[int], count: int) -> bool:
        return self._held_back(cards) and self._left(self.worse, self.if_worse) == count

    def _taken(self, move: tuple[int, ...], then: Any) -> list[int]:
        return list((Counter(then.hand) - Counter(self.view.hand)).elements()) if move[0] >= 4 else []

    def picks_up(self, card: int, count: int) -> bool:
        return self._taken(self.better, self.if_better) == [card]

    def digs(self, card: int, count: int) -> bool:
        return self.if_better.dug == card and len(self._taken(self.better, self.if_better)) == count + 1

    def digs_deeper(self, cards: list[int]) -> bool:
        return set(cards) <= set(self._taken(self.better, self.if_better)) - set(
            self._taken(self.worse, self.if_worse)
        )

    def takes_from_rival(self, card: int) -> bool:
        return self.digs_deeper([card])

    def dig_costs(self, card: int, count: int, cost: int) -> bool:
        above = self._taken(self.worse, self.if_worse)
        with contextlib.suppress(ValueError):
            above.remove(card)
        return self.if_worse.dug == card and len(above) == count and sum(map(self._in_hand, above)) == cost

    def takes_early(self, card: int) -> bool:
        return self.better[0] < 4 and card in self._taken(self.worse, self.if_worse)

    def takes_idle(self, card: int) -> bool:
        return (
            self.takes_early(card) and self._is_lone(card) and not self._fits(card, self.view, list(range(4)))
        )


def false_facts(view: Any, reason: Any) -> list[str]:
    """The keys of the reason's sentences that the rules contradict."""
    checker = (SeasonsChecker if view.game.engine == "seasons" else FishingChecker)(view, *reason.moves)
    return [fact.key for fact in reason.facts if not checker.holds(fact)]
