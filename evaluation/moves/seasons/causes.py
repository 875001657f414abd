"""Why one move of Seasons is better than another: what it does to which cards, and where those end up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sunwise.envs.seasons.cards import FACES, FIRST_HOLIDAY, MONTHS, WILD
from sunwise.envs.seasons.scoring import AREA_MONTHS, face_in_hand
from sunwise.envs.seasons.view import SeasonsView
from sunwise.evaluation.moves.reasons import Cause
from sunwise.evaluation.moves.seasons.endings import HELD, TABLED, THEIR_HANDS, THEIRS, Endings, playable
from sunwise.evaluation.moves.seasons.words import card_words, meld_words
from sunwise.evaluation.moves.wording import Count, Fact, Share

_SIGNS = np.array([1, 1, -1, -1])
NEARLY_OUT = 4  # cards in a rival's hand
_NAMED = 3  # of a card's partners, at most
_OFTEN = 0.15
_SECOND = 0.85  # of the points, for a vague cause, so that a particular one is told first


def is_of_month(card: int, other: int) -> bool:
    return max(card % FACES, other % FACES) < FIRST_HOLIDAY and (card % FACES - other % FACES) % MONTHS == 0


def is_in_run(card: int, other: int) -> bool:
    """Whether two naturals are of one suit, and one or two months apart."""
    a, b = card % FACES, other % FACES
    return max(a, b) < FIRST_HOLIDAY and a // MONTHS == b // MONTHS and (a - b) % MONTHS in (1, 2, 10, 11)


def partners(card: int, among: Sequence[int]) -> tuple[str, list[int]]:
    """The kind of meld towards which most of these other cards go with it, and those cards."""
    of_set = [each for each in among if each != card and is_of_month(card, each)]
    of_run = list({each % FACES: each for each in among if is_in_run(card, each)}.values())
    return ("set", of_set) if len(of_set) >= len(of_run) else ("run", of_run)


class Comparison:
    """Each method yields the causes of one kind of move."""

    def __init__(self, view: SeasonsView, worse: Endings, better: Endings) -> None:
        self.view, self.worse, self.better = view, worse, better
        self.parts = _SIGNS * (better.points - worse.points)
        self.own, self.rivals = self.parts[:THEIRS].sum(), self.parts[THEIRS:].sum()
        # Two draws differ only in the card that they bring, so that is their cause if no finer one is found.
        self.whole = self.parts.sum() / 2
        self.faces = _SIGNS[:, None] * (better.faces - worse.faces)
        self.fits_own, self.fits_rival, self.steals, self.is_stolen_by = playable(view, view.batch.records)
        others = [seat for seat in view.active if seat != view.seat]
        self.known, self.fewest = (
            [view.known[seat] for seat in others],
            min(view.hand_sizes[s] for s in others),
        )
        self.piled = [card for pile in view.piles for card in pile]

    def _fact(self, key: str, **names: Any) -> Fact:
        """A list is of cards, and a whole number is a count."""

        def worded(name: str, value: Any) -> Any:
            if isinstance(value, list):
                return (
                    meld_words(self.view, value) if name == "cards" else card_words(self.view, value[:_NAMED])
                )
            return Count(value) if isinstance(value, int) else value

        return Fact(key, {name: worded(name, value) for name, value in names.items()})

    def _figure(self, *places: int) -> Fact:
        """Of these places, the one whose points differ most."""
        place = max(places, key=self.parts.__getitem__)
        sign = -1 if place in (HELD, THEIR_HANDS) else 1
        key = ("later_tabled", "later_held", "later_theirs", "later_their_hands")[place]
        return Fact(key, pair=(sign * self.worse.points[place], sign * self.better.points[place]))

    def _about(self, card: int, place: int) -> float:
        """The points by which the cards that could share a meld with this one fare better there."""
        face, rules = card % FACES, self.view.game.rules[0]
        near = [each == face or is_of_month(face, each) or is_in_run(face, each) for each in range(FACES)]
        if FIRST_HOLIDAY <= face < WILD:
            return float(self.parts[place : place + 2].sum()) * (self.faces[place, face] > _OFTEN / 2)
        swing = rules["points"][AREA_MONTHS] - face_in_hand(rules, 0) / 2  # some would have stayed in a hand
        return float(self.faces[place, near].sum() * swing / (1 if place == TABLED else len(self.known)))

    def _rates(self, card: int, is_own: bool) -> Fact:
        pair = self.worse.rate(card, is_own), self.better.rate(card, is_own)
        return Fact("own_meld" if is_own else "rival_meld", {"card": card_words(self.view, [card])}, pair)

    def _pressure(self) -> list[Fact]:
        return [self._fact("rival_nearly_out", count=self.fewest)] if self.fewest <= NEARLY_OUT else []

    def _use(self, card: int, hand: Sequence[int]) -> Fact | None:
        """What the card could do for the mover."""
        face, (kind, held) = card % FACES, partners(card, hand)
        dug_kind, buried = partners(card, self.piled)
        if face == WILD:
            return Fact("is_wild")
        if self.fits_own >> face & 1 or self.steals >> face & 1:
            return Fact("fits_own" if self.fits_own >> face & 1 else "steals")
        if held and len(held) >= len(buried):
            return self._fact(f"towards_{kind}", held=held)
        return self._fact(f"digs_{dug_kind}", held=buried) if buried else None

    def _danger(self, card: int) -> Fact | None:
        """What the card could do for a rival."""
        face, (kind, held) = (
            card % FACES,
            max((partners(card, each) for each in self.known), key=lambda p: len(p[1])),
        )
        if face == WILD:
            return Fact("is_wild")
        if self.fits_rival >> face & 1 or self.is_stolen_by >> face & 1:
            return Fact("fits_rival" if self.fits_rival >> face & 1 else "lets_steal")
        if held:
            return self._fact(f"known_{kind}", held=held)
        kind, buried = partners(card, self.piled)
        return self._fact(f"piled_{kind}", held=buried) if buried else None

    def endings(self) -> Iterator[Cause]:
        worse, better, everything = self.worse, self.better, self.parts.sum()
        if better.goes_out and not worse.goes_out:
            yield Cause(
                everything,
                (self._fact("goes_out", count=self.fewest),),
                self._figure(HELD, THEIRS, THEIR_HANDS),
            )
        elif worse.goes_out and not better.goes_out:
            yield Cause(
                everything, (self._fact("stays_in", cards=worse.gone),), self._figure(TABLED, THEIR_HANDS)
            )

    def discards(self) -> Iterator[Cause]:
        card, other = self.worse.discard, self.better.discard
        if card is None or (other is not None and other % FACES == card % FACES):
            return
        is_wild = card % FACES == WILD
        use, danger = self._use(card, self.view.hand), self._danger(card)
        if card not in self.better.gone and self.better.rate(card, True) > self.worse.rate(card, True):
            fact = self._fact("keeps_useful", card=[card], does=use or Fact("often_melded"))
            if use or self.better.rate(card, True) > _OFTEN:
                points = self.parts.sum() if is_wild else self._about(card, TABLED)
                yield Cause(points, (fact,), self._rates(card, True))
        given = self.worse.rate(card, False)
        if given > self.better.rate(card, False) and (danger or given > _OFTEN):
            fact = self._fact("keeps_from_rival", card=[card], does=danger or Fact("often_taken"))
            is_direct = danger and danger.key in ("is_wild", "fits_rival", "lets_steal")
            points = max(self._about(card, THEIRS), self.rivals * bool(is_direct))
            yield Cause(points, (fact,), self._rates(card, False))
        if other is not None:
            yield from self._shedding(other)

    def _shedding(self, card: int) -> Iterator[Cause]:
        face = card % FACES
        is_idle = face < FIRST_HOLIDAY and not partners(card, self.view.hand)[1]
        if self.better.burden > self.worse.burden + 2:
            fact = self._fact("sheds_costly", card=[card], count=-face_in_hand(self.view.game.rules[0], face))
            yield Cause(self.parts[HELD], (fact, *self._pressure()), self._figure(HELD))
        elif is_idle and card not in self.worse.gone:
            fact, points = self._fact("sheds_idle", card=[card]), self.parts[HELD] + self.parts[THEIR_HANDS]
            would_stay = self.faces[HELD, face] < -_OFTEN
            yield Cause(_SECOND * points * would_stay, (fact,), self._figure(HELD, THEIR_HANDS))

    def plays_made(self) -> Iterator[Cause]:
        worse, better = self.worse, self.better
        if better.is_steal and not worse.is_steal:
            yield Cause(
                self.parts.sum(),
                (self._fact(("takes_wild"), card=better.gone),),
                self._figure(TABLED, HELD, THEIRS),
            )
        elif better.is_play and better.tabled > worse.tabled:
            fact = self._fact("tables", cards=better.gone, count=round(better.tabled))
            yield Cause(self.own, (fact, *self._pressure()), self._figure(TABLED, HELD))
        if better.is_play and not better.is_steal and better.left < worse.left and not better.goes_out:
            fact = self._fact("sheds", cards=better.gone, count=better.left)
            if better.tabled > 0:
                fact = self._fact("tables", cards=better.gone, count=round(better.tabled))
            points = self.parts[HELD] + self.rivals
            yield Cause(points, (fact, *self._pressure()), self._figure(HELD, THEIRS, THEIR_HANDS))

    def plays_held_back(self) -> Iterator[Cause]:
        worse, better, view = self.worse, self.better, self.view
        spent = list((Counter(worse.gone) - Counter(better.gone)).elements())
        if not worse.is_play or not spent:
            return
        if any(card % FACES == WILD for card in spent):
            wilds = np.flatnonzero(worse.states["wild_meld"][0] != view.record["wild_meld"])
            if (stolen := worse.stolen(wilds)) > _OFTEN:
                fact = self._fact("stealable", cards=spent, thief=self._thief(int(wilds[0])))
                figure = Fact("stolen", {"chance": Share(stolen)})
                yield Cause(self.parts.sum() * min(2.5 * stolen, 1), (fact,), figure)
            yield Cause(self.own, (Fact("keeps_wild"),), self._figure(TABLED, HELD))
        if worse.gift > max(better.gift, 0):
            yield Cause(
                self.parts[THEIRS],
                (self._fact(("gives"), cards=spent, count=worse.gift),),
                self._figure(THEIRS),
            )
        opened = playable(view, worse.states)[0] & ~self.fits_own & ~playable(view, better.states)[0]
        buried = [card for pile in view.piles for card in pile[:-1] if opened >> card % FACES & 1]
        shown = [card for known in self.known for card in known if opened >> card % FACES & 1]
        if opened and spent == worse.gone:
            key, cards = (
                ("opens_dig", buried) if buried else (("opens_known"), shown) if shown else ("opens_meld", [])
            )
            fact = self._fact(key, cards=spent, **{"card": cards[:1]} if cards else {})
            yield Cause(
                self.rivals + self.parts[HELD].clip(0), (fact,), self._figure(THEIRS, THEIR_HANDS, HELD)
            )
        rest = list((Counter(view.hand) - Counter(worse.gone)).elements())
        card = max(spent, key=lambda each: len(partners(each, rest + self.piled)[1]))
        kind, held = partners(card, rest + self.piled)
        if held:
            fact = self._fact(f"also_{kind}", card=[card], held=held)
            yield Cause(self.parts[TABLED], (fact,), self._figure(TABLED))
        if worse.left < better.left and not worse.goes_out and spent == worse.gone:
            fact = self._fact("keeps_going", cards=spent, count=worse.left)
            yield Cause(_SECOND * self.parts[TABLED], (fact,), self._figure(TABLED))

    def _thief(self, wild: int) -> Fact:
        state = self.worse.states[0]
        suit, month = int(state["meld_suit"][state["wild_meld"][wild]]), int(state["wild_month"][wild])
        return (
            self._fact(("any_of_month"), month=month + 1)
            if suit == 4
            else self._fact("that_card", card=[MONTHS * suit + month])
        )

    def draws_made(self) -> Iterator[Cause]:
        worse, better, card = self.worse, self.better, self.better.sought
        extra, above = [each for each in better.taken if each not in worse.taken], len(better.taken) - 1
        if better.is_play or not extra:
            return
        if card not in extra:
            yield Cause(self.own, (self._fact("digs_deeper", cards=extra),), self._figure(TABLED))
        elif (
            (use := self._use(card, self.view.hand + better.taken))
            or above
            or better.rate(card, True) > _OFTEN
        ):
            does = use or Fact("is_playable" if above else "often_melded")
            fact = self._fact("digs" if above else "picks_up", card=[card], does=does, count=above)
            points = self.own if above else max(self.own, self._about(card, TABLED))
            yield Cause(max(points, self.whole), (fact,), self._figure(TABLED, HELD))
        for each in extra:
            if danger := self._danger(each):
                fact = self._fact("takes_from_rival", card=[each], does=danger)
                yield Cause(min(self._about(each, THEIRS), self.rivals), (fact,), self._rates(each, False))

    def draws_passed_up(self) -> Iterator[Cause]:
        worse, better, card = self.worse, self.better, self.worse.sought
        if worse.is_play or not worse.taken:
            return
        if len(worse.taken) > max(len(better.taken), 1):
            above = list((Counter(worse.taken) - Counter([card])).elements())
            cost = -sum(face_in_hand(self.view.game.rules[0], each % FACES) for each in above)
            fact = self._fact("dig_costs", card=[card], count=len(above), cost=int(cost))
            figure = self._figure(HELD, THEIRS, THEIR_HANDS)
            yield Cause(self.parts[HELD] + max(self.rivals, 0), (fact, *self._pressure()), figure)
        if not better.taken:
            is_lone = card % FACES < FIRST_HOLIDAY and not self.fits_rival >> card % FACES & 1
            is_idle = len(worse.taken) == 1 and is_lone and not self._use(card, self.view.hand)
            fact = self._fact("takes_idle" if is_idle else "takes_early", card=[card])
            yield Cause(max(self.own, self.whole), (fact,), self._figure(TABLED, HELD))

    def causes(self) -> Iterator[Cause]:
        yield from (*self.endings(), *self.plays_made(), *self.plays_held_back(), *self.discards())
        yield from (*self.draws_made(), *self.draws_passed_up())
