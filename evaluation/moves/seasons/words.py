"""Cards of Seasons as a reason names them."""

from collections.abc import Sequence
from typing import Any

from sunwise.envs.art.calendar import SUITS
from sunwise.envs.seasons.art.cards import name
from sunwise.envs.seasons.cards import FACES, FIRST_HOLIDAY, MONTHS
from sunwise.envs.seasons.view import SeasonsView
from sunwise.evaluation.moves.wording import LANGUAGES, Count, Words


def card_words(view: SeasonsView, cards: Sequence[int]) -> Words:
    """Without their backs, which seldom matter to a reason."""
    game: Any = view.game
    names = {card: [name(game, card, each).rpartition(" (")[0] for each in LANGUAGES] for card in cards}
    return Words.listing([Words(names[card][0], names[card][1], (card,)) for card in cards])


def meld_words(view: SeasonsView, cards: Sequence[int]) -> Words:
    """As players say it: "the 9s and Wild", or "Planet 12, 1, 2"."""
    naturals = [card for card in cards if card % FACES < FIRST_HOLIDAY]
    months, suits = ({divmod(card % FACES, MONTHS)[part] for card in naturals} for part in (1, 0))
    if len(naturals) < 2 or min(len(months), len(suits)) > 1:
        return card_words(view, cards)
    if len(months) == 1:
        month, count = min(months) + 1, Count(len(naturals))
        first = Words(
            f"the {month}s" if count > 2 else f"two {month}s", f"{count:карту/карты/карт} месяца {month}"
        )
    else:
        low = min(months, key=lambda month: max((other - month) % MONTHS for other in months))
        numbers = ", ".join(
            str(month + 1) for month in sorted(months, key=lambda month: (month - low) % MONTHS)
        )
        first = Words(f"{SUITS['en'][min(suits)]} {numbers}", f"«{SUITS['ru'][min(suits)]} {numbers}»")
    if not (rest := [card for card in cards if card not in naturals]):
        return first._replace(ids=tuple(cards))
    more = card_words(view, rest)
    return Words(f"{first.en} with {more.en}", f"{first.ru} и {more.ru}", tuple(cards))
