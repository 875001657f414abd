"""Every legal draw and whole play of a Seasons position, by trial, sharing no code with the engine.

A card is its name with its back, such as `C7@winter`. A tabled card is paired with its place: in a run
the month it stands for (a Holiday has the half between its months), in a set the set's month.
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

SUITS = "CMPS"
GAPS = {"NY": 12.5, "SB": 3.5, "SV": 6.5, "HM": 9.5}


class Meld(NamedTuple):
    owner: int
    suit: str  # empty for a set
    cards: tuple  # of (card, place); a run from low to high, a set sorted


class Position(NamedTuple):
    seat: int
    hand: tuple  # sorted
    melds: tuple  # sorted
    stolen: tuple = ()  # Wilds in the hand that cannot be tabled this turn


def face(card):
    return card.partition("@")[0]


def back(card):
    return card.partition("@")[2]


def is_wild(card):
    return face(card) == "W"


def month(card):
    """Of a natural; None for any other card."""
    return int(face(card)[1:]) if face(card)[1:].isdigit() else None


def without(cards, gone):
    return tuple(sorted((Counter(cards) - Counter(gone)).elements()))


def follows(low, high):
    """Whether a run may go straight from one place to another."""
    return (high - low) % 12 == 0.5 or ((high - low) % 12 == 1 and low % 1 == 0)


def places(card, suit):
    if is_wild(card):
        return range(1, 13)
    if face(card) in GAPS:
        return [GAPS[face(card)]]
    return [month(card)] if month(card) and card[0] == suit else []


def grown_runs(run, suit, cards):
    """Every row made by adding any of `cards` at the ends of `run`, whatever its length."""
    found, unfinished = {run: ()}, [run]
    while unfinished:
        row = unfinished.pop()
        taken = {place for _, place in row}
        for card in set(without(cards, found[row])):
            for place in set(places(card, suit)) - taken:
                longer = [((card, place), *row)] if follows(place, row[0][1]) else []
                longer += [(*row, (card, place))] if follows(row[-1][1], place) else []
                for each in longer:
                    if each not in found:
                        found[each] = (*found[row], card)
                        unfinished.append(each)
    return found.items()


def grown_sets(held, number, cards, birthday_allowed):
    fitting = [card for card in cards if month(card) == number or face(card) in ("W", "HB")]
    for added in {each for size in range(1, len(fitting) + 1) for each in combinations(fitting, size)}:
        whole = tuple(sorted([*held, *((card, number) for card in added)]))
        birthdays = sum(face(card) == "HB" for card, _ in whole)
        if len(whole) - birthdays >= 3 * birthdays and (birthday_allowed or not birthdays):
            yield whole, added


def plays(position, wild_on_own_melds=False, steal_own_wild=True):
    """Yields (kind, cards that left the hand, position after) for each single play that leaves a discard."""
    seat, hand, melds, stolen = position
    free = without(hand, stolen)

    def after(old, new, used, gained=()):
        table = tuple(sorted([*without(melds, old), new]))
        return Position(
            seat, tuple(sorted(without(hand, used) + gained)), table, tuple(sorted(stolen + gained))
        )

    def birthday_allowed(owner, meld=None):
        others = [other for other in without(melds, [meld]) if other.owner == owner]
        return not any(face(card) == "HB" for other in others for card, _ in other.cards)

    new = set()
    for card in filter(month, free):
        for run, added in grown_runs(((card, month(card)),), card[0], without(free, [card])):
            new.add((Meld(seat, card[0], run), tuple(sorted((card, *added)))))
    for number in range(1, 13):
        for held, added in grown_sets((), number, free, birthday_allowed(seat)):
            if any(map(month, added)):
                new.add((Meld(seat, "", held), added))
    for meld, used in new:
        if 4 <= len(used) < len(hand):
            yield "new run" if meld.suit else "new set", used, after([], meld, used)

    for meld in set(melds):
        own = meld.owner == seat
        if meld.suit:
            grown = grown_runs(meld.cards, meld.suit, free)
        else:
            grown = grown_sets(meld.cards, meld.cards[0][1], free, birthday_allowed(meld.owner, meld))
        for cards, used in grown:
            barred = own and not wild_on_own_melds and any(map(is_wild, used))
            if not all(map(is_wild, used)) and not barred and len(used) < len(hand):
                yield "lay-off", used, after([meld], meld._replace(cards=cards), used)
        for index, (wild, place) in enumerate(meld.cards):
            for card in set(free) if is_wild(wild) and (steal_own_wild or not own) else ():
                if month(card) == place and meld.suit in ("", card[0]):
                    row = (*meld.cards[:index], (card, place), *meld.cards[index + 1 :])
                    paid = meld._replace(cards=row if meld.suit else tuple(sorted(row)))
                    yield "steal", (card,), after([meld], paid, [card], (wild,))


def outcomes(position, dug=None, **options):
    """The positions that one play can reach; after a dig, one play that holds the dug card."""
    return {result for _, used, result in plays(position, **options) if dug is None or dug in used}


def draws(position, own_back, stock_tops, piles, **options):
    """Yields (cards taken, dug card or None). `stock_tops` is by seat, and piles run from the bottom up."""
    for seat, top in enumerate(stock_tops):
        if top is not None and (seat == position.seat or back(top) == own_back):
            yield (top,), None
    for pile in piles:
        for index, card in enumerate(pile):
            taken = tuple(pile[index:])
            if len(taken) == 1:
                yield taken, None
            elif outcomes(position._replace(hand=tuple(sorted(position.hand + taken))), card, **options):
                yield taken, card
