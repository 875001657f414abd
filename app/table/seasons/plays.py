"""Finds the engine's steps that table a selection of cards, by trying them. No rule is repeated here."""

from collections.abc import Iterator, Sequence

from sunwise.app.table.moves import legal_in, stepped
from sunwise.envs.core.tables import Tables
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.cards import FACES, FIRST_HOLIDAY, MONTHS, WILD
from sunwise.envs.seasons.play import played_card
from sunwise.envs.seasons.state import SET

Steps = tuple[int, ...]


def card_of(tables: Tables, action: int) -> int:
    return int(played_card(tables.states[0], tables.game.rules[0], action))


def _additions(tables: Tables, rest: list[int]) -> list[tuple[int, int]]:
    """The legal actions that add one of `rest`, with their cards, less those that only reorder others."""
    legal = [action for action in legal_in(tables) if action != actions.COMMIT]
    fitting = [(action, card) for action in legal if (card := card_of(tables, action)) in rest]
    state = tables.states[0]
    if state["meld_suit"][state["target"]] == SET:
        return sorted(fitting, key=lambda pair: pair[1] % FACES)[:1]
    wild = min((card for _, card in fitting if card % FACES == WILD), default=None)
    return [(action, card) for action, card in fitting if card % FACES != WILD or card == wild]


def _completions(tables: Tables, rest: list[int], tried: set[bytes]) -> Iterator[Steps]:
    """The ways to add all of `rest` to the open meld and commit."""
    state = tables.states[0]
    meld = state["target"]
    wilds = sorted(state["wild_month"][state["wild_meld"] == meld].tolist())
    if state["meld_suit"][meld] != SET and any(
        card % FACES < FIRST_HOLIDAY and card % FACES % MONTHS in wilds for card in rest
    ):
        return  # a Wild has taken the place of a selected card
    key = bytes([*rest, 255, *wilds, state["meld_month"][meld], state["meld_leads"][meld]])
    if key in tried:
        return
    tried.add(key)
    if not rest and actions.COMMIT in legal_in(tables):
        yield (actions.COMMIT,)
    for action, card in _additions(tables, rest):
        left = list(rest)
        left.remove(card)
        if (after := stepped(tables, action)).counts[0]:  # the match's limit on steps can end it here
            yield from ((action, *more) for more in _completions(after, left, tried))


def tablings(tables: Tables, cards: Sequence[int]) -> Iterator[Steps]:
    """Every meld, lay-off and steal of exactly these cards, for a mover who has drawn."""
    naturals = sorted(card % FACES for card in cards if card % FACES < FIRST_HOLIDAY)
    # A new meld can be opened at any of its naturals, so one of them is enough.
    new = (actions.NEW_RUN + naturals[0], actions.NEW_SET + naturals[0] % MONTHS) if naturals else ()
    for opener in legal_in(tables):
        if opener in new or actions.OPEN <= opener < actions.STEAL:
            if (opened := stepped(tables, opener)).counts[0]:
                yield from ((opener, *rest) for rest in _completions(opened, sorted(cards), set()))
        elif opener >= actions.STEAL and len(cards) == 1:
            payment = actions.PLAY + cards[0]
            if payment in legal_in(stepped(tables, opener)):
                yield opener, payment
