"""Why Seasons has no such move. The engine has already refused it, so this only finds the words."""

from collections import Counter
from functools import lru_cache

from sunwise.app.table.moves import LANE, Gesture
from sunwise.app.table.seasons.plays import tablings
from sunwise.envs import Views
from sunwise.envs.core.tables import Tables
from sunwise.envs.seasons.actions import OPEN, STEAL
from sunwise.envs.seasons.cards import BIRTHDAY, FACES, FIRST_HOLIDAY, MONTHS, SUITS, WILD
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.state import SHORTEST_MELD
from sunwise.envs.seasons.view import Meld, SeasonsView


def why_not(view: SeasonsView, gesture: Gesture) -> str:
    if gesture.kind in ("draw", "take"):
        if view.phase != "drawing":
            return "already_drawn"
        buried = any(gesture.cards == [card] for pile in view.piles for card in pile)
        return "stock" if gesture.kind == "draw" else "dig" if buried else "illegal"
    held, selected = Counter(view.hand), Counter(gesture.cards)
    if not selected or selected - held:
        return "not_in_hand"
    if view.phase == "drawing":
        return "draw_first" if gesture.dig is None else "dig"
    if view.dug is not None and (gesture.kind == "discard" or view.dug not in selected):
        return "dug_first"
    if gesture.kind not in ("meld", "lay", "steal"):
        return "illegal"
    if selected == held:
        return "keep_one"
    if selected - (held - Counter(view.stolen)):
        return "stolen_wild"
    return _barred(view, gesture) or _misfit(view, gesture)


@lru_cache(maxsize=8)
def _lenient(game: Seasons) -> Seasons:
    """The same game, with Wilds free to enter and leave a player's own melds."""
    options = game.options.model_dump(exclude={"deck"}) | {"wild_on_own_melds": True, "steal_own_wild": True}
    return type(game)(game.deck.model_dump(mode="json"), **options)


def _barred(view: SeasonsView, gesture: Gesture) -> str | None:
    """Names the rule about one's own melds, if the play fails on that alone."""
    own = [at for at, meld in enumerate(view.melds) if meld.owner == view.seat]
    if not own or gesture.target not in (None, *own):
        return None
    batch = view.batch
    tables = Tables.resampled(Views(_lenient(view.game), batch.records, batch.options, batch.counts), LANE)
    for opener, *_ in tablings(tables, gesture.cards):
        meld = int(view.record["wild_meld"][opener - STEAL]) if opener >= STEAL else opener - OPEN
        if meld in own and gesture.target in (None, meld):
            if opener >= STEAL and not view.game.options.steal_own_wild:
                return "own_steal"
            if opener < STEAL and any(card % FACES == WILD for card in gesture.cards):
                return "own_wild"
    return None


def _misfit(view: SeasonsView, gesture: Gesture) -> str:
    faces = [card % FACES for card in gesture.cards]
    naturals = [face for face in faces if face < FIRST_HOLIDAY]
    holiday = any(FIRST_HOLIDAY <= face < BIRTHDAY for face in faces)
    melds = [meld for at, meld in enumerate(view.melds) if gesture.target in (None, at)]
    if gesture.kind == "steal":
        return "steal"
    if set(faces) == {WILD}:
        return "lone_wild"
    if BIRTHDAY in faces:
        return "birthday"
    if len(faces) == len(naturals) == 1 and any(_has_other_suit(meld, naturals[0]) for meld in melds):
        return "steal_suit"
    if gesture.kind == "lay" or len(faces) < SHORTEST_MELD:
        if holiday:
            return "holiday_end"
        if gesture.kind == "lay":
            return "lay_or_steal" if len(faces) == 1 and any(meld.wilds for meld in melds) else "lay"
        return "too_few" if len(faces) > 1 else "no_fit"
    if not naturals:
        return "no_natural"
    if len({face // MONTHS for face in naturals}) > 1 and len({face % MONTHS for face in naturals}) > 1:
        return "mixed"
    return "holiday" if holiday else "gap"


def _has_other_suit(meld: Meld, natural: int) -> bool:
    """Whether a Wild in this run stands for the natural's month, but in another suit."""
    suit, month = divmod(natural, MONTHS)
    return meld.suit not in (None, SUITS[suit]) and any(wild.month == month + 1 for wild in meld.wilds)
