"""Reasons in Seasons: what a move does at once, and how the points lie a few turns later."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.agents.search.whole_moves import after_move
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import PLAYING, Array
from sunwise.envs.seasons.actions import DISCARD, NEW_RUN, OPEN, PLAY, STEAL, TAKE
from sunwise.envs.seasons.art.cards import name
from sunwise.envs.seasons.cards import FACES, FIRST_HOLIDAY, MONTHS, SEASONS, WILD, card_names, listed
from sunwise.envs.seasons.links import fitting, meld_makers
from sunwise.envs.seasons.melds import hand_of
from sunwise.envs.seasons.scoring import area_points, hand_points
from sunwise.envs.seasons.view import SeasonsView, read_meld
from sunwise.evaluation.moves.reasons import BETTER, LANGUAGES, WORSE, Contrast, Reason, Reasons, Words

Fact = tuple[str, dict[str, Any]]


@kernel
def _count_points(states: Array, rules: Array, seat: int, out: Array) -> None:
    """Adds up the seat's points on the table and in hand, and its rivals' for both."""
    for state in states:
        for each in range(rules[0].players):
            area, hand = area_points(state, rules[0], each), hand_points(state.hands[each], rules[0], each)
            out[0] += area * (each == seat)
            out[1] += hand * (each == seat)
            out[2] += (area + hand) * (each != seat) / (rules[0].players - 1)


@kernel
def _wanted(views: Array, rules: Array, seat: int) -> tuple[int, int]:
    """The faces that fit a seat's melds, and those that make a new one with its known cards."""
    return fitting(views[0], rules[0], seat), meld_makers(hand_of(views[0].known[seat], rules[0]))


def _points(view: SeasonsView, states: np.ndarray) -> np.ndarray:
    sums = np.zeros(3)
    _count_points(states, view.game.rules, view.seat, sums)
    return sums / len(states)


def _own_back(view: SeasonsView) -> int:
    return view.game.options.backs[view.seat]


def _names(view: SeasonsView, cards: list[int]) -> Words:
    game: Any = view.game
    return Words.listing([Words(*(name(game, card, each) for each in LANGUAGES)) for card in cards])


def _partners(view: SeasonsView, card: int) -> list[int]:
    """The cards in hand that are of its month or next to it in its suit."""

    def near(other: int) -> bool:
        a, b = card % FACES, other % FACES
        in_run = a // MONTHS == b // MONTHS and (a - b) % MONTHS in (1, MONTHS - 1)
        return other != card and max(a, b) < FIRST_HOLIDAY and (in_run or (a - b) % MONTHS == 0)

    return list(filter(near, view.hand))


class _Move:
    """What a move does at once."""

    def __init__(self, view: SeasonsView, move: Move) -> None:
        self.first, self.states = move[0], after_move(view.batch, move).states
        hand = Counter(listed(self.states["hands"][0, view.seat]))
        self.gone = list((Counter(view.hand) - hand).elements())
        self.taken = (
            list((hand - Counter(view.hand)).elements()) if self.first >= TAKE else []
        )  # none from a stock
        self.discard = self.first - DISCARD if DISCARD <= self.first < NEW_RUN else None
        self.goes_out = self.first >= DISCARD and hand.total() <= (self.discard is None)
        before, after = (_points(view, each) for each in (after_move(view.batch, ()).states, self.states))
        self.tabled, self.burden, self.gift = (after - before).round().astype(int).tolist()


def _of_discard(view: SeasonsView, card: int, other: int | None) -> Iterator[tuple[int, Fact]]:
    """Each with the points that it bears on: 0 for the mover's melds, 1 for its hand, and 2 for rivals."""
    facts, records, rules = {"cards": _names(view, [card])}, view.batch.records, view.game.rules

    def tells(faces: int) -> bool:
        return bool(faces >> card % FACES & 1) and (other is None or not faces >> other % FACES & 1)

    if card % FACES == WILD and (other is None or other % FACES != WILD):
        yield 0, ("discards_wild", facts)
    for seat in view.active:
        fits, makes = _wanted(records, rules, seat)
        if tells(fits):
            yield (0, ("fits_own", facts)) if seat == view.seat else (2, ("fits_rival", facts))
        elif tells(makes) and seat != view.seat:
            yield 2, ("feeds_rival", facts)
    if len(partners := _partners(view, card)) > (0 if other is None else len(_partners(view, other))):
        yield 0, ("breaks", facts | {"held": _names(view, partners)})


def _facts(view: SeasonsView, worse: _Move, better: _Move) -> Iterator[tuple[int, Fact]]:
    if better.tabled > worse.tabled:
        yield 0, ("tables_less", {"cards": _names(view, better.gone), "now": (worse.tabled, better.tabled)})
    if worse.discard is not None:
        yield from _of_discard(view, worse.discard, better.discard)
    if worse.gift > max(better.gift, 0) and worse.first >= OPEN:
        yield 2, ("adds_to_rival", {"cards": _names(view, worse.gone)})
    if worse.first >= NEW_RUN and (
        wilds := [card for card in worse.gone if card % FACES == WILD and card not in better.gone]
    ):
        yield 0, ("spends_wild", {"cards": _names(view, wilds)})
    if passed := [card for card in better.taken if card not in worse.taken]:
        yield 0, ("passes", {"cards": _names(view, passed)})
    if len(worse.taken) > max(len(better.taken), 1):
        yield 1, ("digs", {"count": len(worse.taken), "cost": -worse.burden})
    if len(worse.taken) == 1 and better.first < TAKE:
        yield 0, ("takes_idle", {"cards": _names(view, worse.taken)})
    if better.discard is not None and worse.discard is not None and better.burden > worse.burden + 1:
        yield 1, ("keeps_costly", {"cards": _names(view, [better.discard]), "cost": better.burden})


class SeasonsReasons(Reasons):
    def kind(self, view: SeasonsView, move: Move) -> str:
        return "draw" if move[0] < DISCARD else "discard" if move[0] < NEW_RUN else "play"

    def name(self, view: SeasonsView, move: Move) -> str:
        made, first, back = _Move(view, move), move[0], _own_back(view)
        if first < TAKE:
            return "draw from your stock" if first == back else f"draw from the {SEASONS[first]} stock"
        if first < DISCARD:
            dug, above = int(made.states["dug"][0]), len(made.taken) - 1
            if not above:
                return f"take {card_names(made.taken, back)}"
            return f"dig for {card_names([dug], back)}, under {above} card{'s' * (above > 1)}"
        if first < NEW_RUN:
            return f"discard {card_names(made.gone, back)}"
        if STEAL <= first < PLAY or view.phase == "stealing":
            wild = first - STEAL if first < PLAY else int(view.record["target"])
            source = view.melds[view.record["wild_meld"][wild]].cards
            wild_name, meld_name = card_names(made.taken, back), card_names(source, back)
            return f"steal {wild_name} from {meld_name} with {card_names(made.gone, back)}"
        index = (
            len(view.melds) if first < OPEN else first - OPEN if first < STEAL else int(view.record["target"])
        )
        meld = read_meld(made.states[0], view.game.rules[0], index)
        if first < OPEN or view.record["founding"]:
            return f"meld the {meld.kind} {card_names(meld.cards, back)}"
        whose = "your" if meld.owner == view.seat else f"{view.seasons[meld.owner]}'s"
        added = card_names(made.gone, back) or "no more"
        return f"lay off {added}, making {whose} {card_names(meld.cards, back)}"

    def explain(self, contrast: Contrast) -> Reason:
        view: Any = contrast.view
        worse, better = (_Move(view, move) for move in contrast.moves)
        if worse.goes_out != better.goes_out:
            return contrast.reason("goes_out" if worse.goes_out else "stays_in", "margin")
        later = np.array([_points(view, ended) for ended in contrast.endings])
        shortfalls = (later[BETTER] - later[WORSE]) * [1, 1, -1]
        # A fact is told only if the rollouts bear it out.
        told = [
            (shortfalls[part], part, fact)
            for part, fact in _facts(view, worse, better)
            if shortfalls[part] >= 0.5
        ]
        if not told and shortfalls.max() < 0.5:
            return contrast.reason("margin")
        _, part, (key, facts) = max(
            told, key=lambda each: each[0], default=(0, int(shortfalls.argmax()), ("", {}))
        )
        ended = all((each["status"] != PLAYING).all() for each in contrast.endings)
        when = (
            Words("As the round ends", "К концу раунда")
            if ended
            else Words("A few turns on", "Через несколько ходов")
        )
        figures = tuple((later[:, part] * (-1 if part == 1 else 1)).tolist())
        keys = filter(None, (key, ("later_tabled", "later_held", "later_rivals")[part]))
        return contrast.reason(*keys, **facts, points=figures, when=when)


REASONS = SeasonsReasons()
