"""Everything that the masks let a player reach, against a brute-force enumeration."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

import brute_force
from brute_force import GAPS, SUITS, Meld, Position, face, is_wild, without
from seasons_moves import SEASONS, deck, names
from sunwise.envs import make_game
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.cards import card_name
from sunwise.envs.seasons.positions import tables_at
from sunwise.envs.seasons.state import PHASES

pytestmark = pytest.mark.rules

POSITIONS = 120  # for each pair of options
DISCARDS = range(actions.DISCARD, actions.NEW_RUN)
RARE = [
    *["new run", "new set", "lay-off", "steal", "dig", "dig refused", "dig for a Wild", "foreign stock"],
    *["play with a stolen Wild in hand", "full year", "Holiday", "two Happy Birthdays", "one card left"],
]


class Dealer:
    """Deals from a few neighbouring months and suits, so that most cards fit somewhere."""

    def __init__(self, rng, players):
        self.rng = rng
        self.left = [card for season in SEASONS[:players] for card in deck(season)]
        rng.shuffle(self.left)
        self.start, self.suits = rng.randrange(12), rng.sample(SUITS, rng.choice([1, 1, 2, 4]))
        self.months = [(self.start + step) % 12 + 1 for step in range(rng.choice([2, 5, 7]))]
        self.faces = [f"{suit}{number}" for suit in self.suits for number in self.months]

    def take(self, faces, back=""):
        card = next((card for card in self.left if face(card) in faces and card.endswith(back)), None)
        if card:
            self.left.remove(card)
        return card

    def some(self, count, back=""):
        holidays = [
            name for name, gap in GAPS.items() if int(gap) in self.months or int(gap) % 12 + 1 in self.months
        ]
        kinds = self.rng.choices([self.faces, ["W"], holidays, ["HB"]], [12, 2, 2, 2], k=count)
        return [card for faces in kinds if (card := self.take(faces, back))]

    def run(self, owner):
        rng, suit, row = self.rng, self.rng.choice(self.suits), []
        length = rng.choice([4, 4, 4, 5, 9, 10, 11, 12])
        low = rng.choice(self.months) + rng.choice([0, -length])
        for step in range(length + 1):
            number = (low + step) % 12 + 1
            for name, gap in GAPS.items():
                if int(gap) % 12 + 1 == number and gap not in dict(row).values() and rng.random() < 0.3:
                    row += [(card, gap)] if (card := self.take([name])) else []
            if step < length:
                card = (step and rng.random() < 0.15 and self.take(["W"])) or self.take([f"{suit}{number}"])
                if not card:
                    return None
                row.append((card, number))
        return Meld(owner, suit, tuple(row))

    def set(self, owner, birthday):
        number = self.rng.choice(self.months)
        naturals = [f"{suit}{number}" for suit in SUITS]
        kinds = [naturals] * self.rng.randint(2, 5) + [self.rng.choice([naturals, ["W"]])]
        cards = [self.take(faces) for faces in [*kinds, ["HB"] if birthday else naturals]]
        return Meld(owner, "", tuple(sorted((card, number) for card in cards))) if all(cards) else None


def dense_position(rng, game):
    """The brute force's position, each stock's top card and the piles; and the same in the engine."""
    dealer, seats = Dealer(rng, game.players), range(game.players)
    mover, melds = rng.choice(seats), []
    for seat in seats:
        for birthday in [rng.random() < 0.5, False][: rng.randint(0, 2)]:
            melds += filter(None, [dealer.run(seat) if rng.random() < 0.5 else dealer.set(seat, birthday)])
    hand = dealer.some(rng.choice([1, 2, 3, 5, 6, 7])) or [dealer.left.pop()]
    piles = [dealer.some(rng.randint(0, 4), SEASONS[seat]) for seat in seats]
    tops = [dealer.left.pop() if seat == mover or rng.random() < 0.8 else None for seat in seats]
    tables = tables_at(
        game,
        [hand if seat == mover else [dealer.left.pop()] for seat in seats],
        stocks=[top or "" for top in tops],
        piles=piles,
        areas=[
            [["run" if m.suit else "set", *(card for card, _ in m.cards)] for m in melds if m.owner == seat]
            for seat in seats
        ],
        player=mover,
    )
    return Position(mover, tuple(sorted(hand)), tuple(sorted(melds))), tops, piles, tables


def read(view):
    melds = []
    for meld in view.melds:
        cards = [card_name(card) for card in meld.cards]
        if meld.kind == "set":
            melds.append(Meld(meld.owner, "", tuple(sorted((card, meld.month) for card in cards))))
        else:
            months = iter(range(meld.month - 1, 24))
            row = tuple((card, GAPS.get(face(card)) or next(months) % 12 + 1) for card in cards)
            assert sorted(wild.month for wild in meld.wilds) == sorted(
                at for card, at in row if is_wild(card)
            )
            melds.append(Meld(meld.owner, meld.suit[0].upper(), row))
    return Position(view.seat, tuple(names(view.hand)), tuple(sorted(melds)), tuple(names(view.stolen)))


def successors(tables):
    """A lane for each distinct state that any action but a discard leads to."""
    assert tables.counts.all(), "a dead end"
    lanes, places = np.nonzero(np.arange(tables.game.max_legal) < tables.counts[:, None])
    chosen = tables.options[lanes, places].astype(np.int64)
    kept = ~np.isin(chosen, DISCARDS)
    following = tables.take(lanes[kept])
    following.play(chosen[kept])
    distinct = {following.states[lane : lane + 1].tobytes(): lane for lane in range(len(following))}
    return following.take(list(distinct.values())) if distinct else None


def reachable(tables, most_steps):
    """Each position that one whole play reaches, and where its lane is."""
    found = {}
    for _ in range(most_steps):
        if not (tables := successors(tables)):
            return found
        done = tables.states["phase"] == PHASES.index("acting")
        finished = tables.take(np.flatnonzero(done))
        found |= {read(view): (finished, lane) for lane, view in enumerate(finished.views())}
        if done.all():
            return found
        tables = tables.take(np.flatnonzero(~done))
        assert not np.isin(tables.options[:, 0], DISCARDS).any(), "a discard in the middle of a play"
    raise AssertionError("a play goes on for more steps than there are cards")


def check_turn(rng, tables, position, dug, options, seen):
    """Compares all plays, makes one of them, and so on until none is left."""
    while True:
        plays = [play for play in brute_force.plays(position, **options) if dug is None or dug in play[1]]
        found = reachable(tables, len(position.hand) + 2)
        assert set(found) == {after for _, _, after in plays}, (position, dug)
        discards = {action for action in tables.views()[0].legal_actions if action in DISCARDS}
        assert discards == (set() if dug else set(map(actions.discard, position.hand))), (position, dug)
        seen.update(["position", *(kind for kind, _, _ in plays)])
        if not plays:
            return
        seen["play with a stolen Wild in hand"] += bool(position.stolen)
        for _, used, after in plays:
            (meld,) = without(after.melds, position.melds)
            seen["full year"] += len({place for _, place in meld.cards} - set(GAPS.values())) == 12
            seen["Holiday"] += any(face(card) in GAPS for card in used)
            seen["two Happy Birthdays"] += sum(face(card) == "HB" for card, _ in meld.cards) == 2
            seen["one card left"] += len(after.hand) == 1
        kind = rng.choice(sorted({kind for kind, _, _ in plays}))
        position, dug = rng.choice(sorted(after for each, _, after in plays if each == kind)), None
        finished, lane = found[position]
        tables = finished.take([lane])


@pytest.mark.slow
@pytest.mark.parametrize(("wild_on_own_melds", "steal_own_wild"), list(product([False, True], repeat=2)))
def test_masks_reach_every_legal_turn_and_no_other(wild_on_own_melds, steal_own_wild):
    options = {"wild_on_own_melds": wild_on_own_melds, "steal_own_wild": steal_own_wild}
    games = [make_game("seasons", players=players, **options) for players in (2, 3, 4)]
    rng, seen = random.Random(str(options)), Counter()
    for _ in range(POSITIONS):
        position, tops, piles, tables = dense_position(rng, rng.choice(games))
        assert read(tables.views()[0]) == position
        draws = list(brute_force.draws(position, SEASONS[position.seat], tops, piles, **options))
        drawn = successors(tables)
        found = [(read(view), None if view.dug is None else card_name(view.dug)) for view in drawn.views()]
        expected = [
            (position._replace(hand=tuple(sorted(position.hand + cards))), dug) for cards, dug in draws
        ]
        assert Counter(found) == Counter(expected), (position, tops, piles)

        digs = [dug for _, dug in draws if dug]
        seen["dig"] += len(digs)
        seen["dig refused"] += sum(len(pile[:-1]) for pile in piles) - len(digs)
        seen["dig for a Wild"] += sum(map(is_wild, digs))
        seen["foreign stock"] += sum(cards[0] in tops for cards, _ in draws) - 1
        for lane in rng.sample(range(len(found)), min(2, len(found))):
            check_turn(rng, drawn.take([lane]), *found[lane], options, seen)
    assert [event for event in RARE if not seen[event]] == []
