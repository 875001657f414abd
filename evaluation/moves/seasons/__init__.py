"""The `reasons` hook of Seasons: moves by name, their near twins, and which ones look natural."""

from collections.abc import Hashable, Iterator

import numpy as np

from sunwise.agents.search.rollouts import Move
from sunwise.envs.seasons.actions import DISCARD, NEW_RUN, OPEN, PLAY, STEAL, TAKE
from sunwise.envs.seasons.cards import FACES, SEASONS, WILD, card_names
from sunwise.envs.seasons.view import SeasonsView, read_meld
from sunwise.evaluation.moves.reasons import Cause, Reasons, Tried
from sunwise.evaluation.moves.seasons.causes import Comparison, partners
from sunwise.evaluation.moves.seasons.endings import Endings, Made, playable
from sunwise.evaluation.moves.seasons.words import card_words, meld_words
from sunwise.evaluation.moves.wording import Fact


class SeasonsReasons(Reasons):
    def kind(self, view: SeasonsView, move: Move) -> str:
        return "draw" if move[0] < DISCARD else "discard" if move[0] < NEW_RUN else "play"

    def name(self, view: SeasonsView, move: Move) -> str:
        made, first, back = Made(view, move), move[0], view.game.options.backs[view.seat]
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

    def gist(self, view: SeasonsView, move: Move) -> Fact:
        if (made := Made(view, move)).first < TAKE:
            return Fact("drawing" if made.first == view.game.options.backs[view.seat] else "drawing_other")
        if made.first < DISCARD:
            return Fact(
                ("digging") if len(made.taken) > 1 else "taking", {"card": card_words(view, [made.sought])}
            )
        if not made.gone:
            return Fact("finishing")
        key = "stealing" if made.is_steal else "tabling" if made.is_play else "discarding"
        return Fact(key, {"card": meld_words(view, made.gone)})

    def ends_round(self, view: SeasonsView, move: Move) -> bool:
        return Made(view, move).goes_out

    def likeness(self, view: SeasonsView, move: Move) -> Hashable:
        """Plays are twins if they build the same meld, and both or neither spend a Wild."""
        if (made := Made(view, move)).first < DISCARD:
            return move
        if made.discard is not None:
            return made.discard % FACES
        state, spends_wild = made.states[0], any(card % FACES == WILD for card in made.gone)
        if made.first >= OPEN:
            return made.first, spends_wild, made.goes_out
        meld = read_meld(state, view.game.rules[0], len(view.melds))
        return meld.suit or meld.month, spends_wild, made.goes_out

    def appeal(self, view: SeasonsView, move: Move) -> float:
        made = Made(view, move)
        return len(made.taken) > 1 or made.tabled + len(made.gone) * made.is_play

    def oddness(self, view: SeasonsView, move: Move) -> int:
        """The natural thing is to meld, to keep what goes together, and to take only what is of use."""
        made, (fits, _, steals, _) = Made(view, move), playable(view, view.batch.records)
        if made.is_play:
            return int(made.gift > 0 and not made.goes_out)
        if (card := made.sought if made.discard is None else made.discard) < 0:
            return 0
        is_useful = card % FACES == WILD or (fits | steals) >> card % FACES & 1
        is_useful = is_useful or len(partners(card, view.hand)[1]) > 1
        return (
            1 + 2 * bool(is_useful)
            if made.discard is not None
            else int(not is_useful and len(made.taken) == 1)
        )

    def summary(self, view: SeasonsView, move: Move, endings: np.ndarray) -> Endings:
        return Endings(view, move, endings)

    def causes(self, view: SeasonsView, worse: Tried, better: Tried) -> Iterator[Cause]:
        return Comparison(view, worse.endings, better.endings).causes()


REASONS = SeasonsReasons()
