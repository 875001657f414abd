"""Moves in Seasons, where a meld, a lay-off or a steal is one gesture and many steps."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sunwise.app.table.moves import (
    Form,
    Gesture,
    Moves,
    Offer,
    Scene,
    Topics,
    imagined,
    legal_in,
    seen,
    stepped,
)
from sunwise.app.table.seasons import refusals as seasons_refusals
from sunwise.app.table.seasons import rules as seasons_rules
from sunwise.app.table.seasons.plays import card_of, tablings
from sunwise.app.table.words import Event
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.art.boards import read_board
from sunwise.envs.core.tables import Tables
from sunwise.envs.seasons.actions import COMMIT, DISCARD, NEW_RUN, OPEN, PLAY, STEAL, TAKE, TAKE_DEEPER
from sunwise.envs.seasons.art.artist import wild_months
from sunwise.envs.seasons.cards import FACE_NAMES, FACES, WILD, card_name, card_words, parse_card
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.play import taken_from
from sunwise.envs.seasons.scoring import score_lines
from sunwise.envs.seasons.state import BUILDING, LINES, STEALING
from sunwise.envs.seasons.view import SeasonsView, read_meld, read_pile


def _placed(record: np.void, rules: np.void, index: int) -> list[tuple[int, int | None]]:
    """A meld's cards, each with the month that it stands for; none if the meld is yet to be made."""
    if index >= record["melds"]:
        return []
    meld = read_meld(record, rules, index)
    return list(zip(meld.cards, wild_months(meld), strict=True))


def _event(view: SeasonsView, after: np.void, steps: Sequence[int]) -> Event:
    """What everyone sees of a move. `after` is read only for melds."""
    action, before, rules, backs = steps[0], view.record, view.game.rules[0], view.game.options.backs
    if action < TAKE:
        return {"verb": "draw", "owner": backs.index(action), "own": backs.index(action) == view.player}
    if action < DISCARD:
        back, place = map(int, taken_from(before, action))
        card, *above = read_pile(before, back)[place:]
        verb = "dig" if above else "take"
        return {"verb": verb, "cards": [card], "took": above, "owner": backs.index(back), "place": place}
    if action < NEW_RUN:
        return {"verb": "discard", "cards": [action - DISCARD]}
    if action >= STEAL:
        meld, wild = int(before["wild_meld"][action - STEAL]), FACES * ((action - STEAL) // 2) + WILD
        event: Event = {"verb": "steal", "cards": [steps[1] - PLAY], "took": [wild]}
    else:
        meld = action - OPEN if action >= OPEN else int(before["melds"])
        added = _placed(after, rules, meld)
        for old in _placed(before, rules, meld):
            added.remove(old)
        event = {"verb": "lay" if action >= OPEN else "meld"}
        event |= {"cards": [card for card, _ in added], "stands": [month for _, month in added]}
    owner = int(after["meld_owner"][meld])
    return event | {"meld": meld, "number": meld + 1, "owner": owner, "own": owner == view.player}


class SeasonsMoves(Moves):
    shows_hands = True
    typing_help = (
        "To meld, lay off, steal or dig with cards from your hand, type them, as in `C4 C5 W C7@winter`. "
        "`back` takes back a dig or a play."
    )

    def adapted_form(self, game: Seasons, form: Form) -> Form:
        rules = {rule["name"]: rule for rule in form["rules"]}
        rules["seasons_in_year"]["choices"] = [0, 3, 4]
        return form

    def why_not_rules(self, error: InputError) -> str:
        return "leap_year" if "leap_year" in str(error) else "rules"

    def card_name(self, game: Game, card: int) -> str:
        return card_name(card)

    def typed_cards(self, view: SeasonsView, text: str) -> list[int]:
        """A card with no back named is the first such in the hand."""
        hand = view.hand
        cards: list[int] = []
        for word in card_words(text):
            card = parse_card(word, 0)
            fitting = [own for own in hand if (own == card if "@" in word else own % FACES == card)]
            if not fitting:
                raise InputError(f"you hold no {'more ' * bool(cards)}{FACE_NAMES[card % FACES]} like that")
            cards.append(view.dug if view.dug in fitting and view.dug not in cards else fitting[0])
            hand.remove(cards[-1])
        return cards

    def offer(self, view: SeasonsView, actions: Sequence[int]) -> Offer:
        after = stepped(imagined(view), *actions).states[0] if actions[0] >= NEW_RUN else view.record
        event = _event(view, after, actions)
        gesture = Gesture(
            kind="take" if event["verb"] == "dig" else event["verb"],
            cards=event.get("cards", []),
            target=event["owner"]
            if event["verb"] == "draw"
            else event["meld"]
            if actions[0] >= OPEN
            else None,
            deeper=TAKE_DEEPER <= actions[0] < DISCARD,
        )
        return Offer(gesture, event, tuple(actions))

    def offers(self, view: SeasonsView) -> list[Offer]:
        return [self.offer(view, [action]) for action in view.legal_actions if action < NEW_RUN]

    def plays(self, view: SeasonsView, cards: Sequence[int]) -> list[Offer]:
        if not cards or not view.legal_actions or Counter(cards) - Counter(view.hand):
            return []
        if view.phase != "drawing":
            return self._readings(view, cards)
        found = []
        for dig in self.offers(view):
            if dig.event["verb"] == "dig" and (after := stepped(imagined(view), *dig.actions)).counts[0]:
                (dug,) = dig.gesture.cards
                changes = {"cards": list(cards), "dig": dug, "deeper": dig.gesture.deeper}
                pile = {"dug": [dug], "pile": dig.event["owner"], "place": dig.event["place"]}
                found += [
                    Offer(gesture.model_copy(update=changes), event | pile, dig.actions + steps)
                    for gesture, event, steps in self._readings(seen(after, view.seat), [*cards, dug])
                ]
        return found

    def _readings(self, view: SeasonsView, cards: Sequence[int]) -> list[Offer]:
        """Plays that differ only in which back's Wild goes where count as one."""
        found: dict[str, Offer] = {}
        readings: Counter[tuple[str, int | None]] = Counter()
        for steps in tablings(imagined(view), cards):
            gesture, event, _ = self.offer(view, steps)
            key = str([event["verb"], event["meld"], event.get("stands"), event.get("took")])
            if key not in found:
                aim = gesture.kind, gesture.target
                found[key] = Offer(gesture.model_copy(update={"reading": readings[aim]}), event, steps)
                readings[aim] += 1
        return list(found.values())

    def usable(self, view: SeasonsView) -> list[int]:
        tables, cards = imagined(view), set()
        for opener in view.legal_actions:
            if opener >= NEW_RUN:
                opened = stepped(tables, opener)
                cards |= {card_of(opened, action) for action in legal_in(opened) if action != COMMIT}
        return sorted(cards)

    def is_midway(self, tables: Tables) -> bool:
        return bool(tables.counts[0]) and tables.states["phase"][0] in (BUILDING, STEALING)

    def is_reversible(self, actions: Sequence[int]) -> bool:
        return not (actions[0] < TAKE or DISCARD <= actions[0] < NEW_RUN)

    def why_not(self, view: SeasonsView, gesture: Gesture) -> str:
        return seasons_refusals.why_not(view, gesture)

    def topics(self, game: Seasons) -> Topics:
        return seasons_rules.topics(game)

    def endings(self, before: SeasonsView, after: SeasonsView, mover: int) -> list[Event]:
        return seasons_rules.endings(before, after, mover)

    def scenes(
        self, before: SeasonsView, after: SeasonsView, mover: int, actions: Sequence[int]
    ) -> list[Scene]:
        if len(actions) < 2 and actions[0] >= STEAL:  # cut short by the limit on steps
            return []
        board, event = read_board(after), _event(before, after.record, actions) | {"seat": mover}
        if event["verb"] == "draw" and board["viewer"] in (None, mover):
            earlier = Counter(read_board(before)["seats"][mover]["hand"])
            event |= {"verb": "draw_seen", "cards": list(Counter(board["seats"][mover]["hand"]) - earlier)}
        elif event["verb"] == "draw" and event["own"]:
            event["verb"] = "draw_own"
        return [Scene(board, event)]

    def score_lines(self, view: SeasonsView, seat: int, points: int) -> dict[str, int]:
        record, lines = view.batch.records.copy()[0], np.zeros(LINES, np.int64)
        record["hands"] = record["known"]  # hands are shown as a round is scored
        score_lines(record, view.game.rules[0], seat, lines)
        return {name: value for name, value in zip(view.game.lines, lines.tolist(), strict=True) if value}


MOVES = SeasonsMoves()
