"""A match played in text, for machines with no browser."""

from collections.abc import Callable
from typing import Any

from sunwise.app.table.match import Match
from sunwise.app.table.moves import Offer
from sunwise.app.table.words import Event, in_words, phrase
from sunwise.configs.errors import InputError
from sunwise.configs.schema import fold
from sunwise.envs.seasons.cards import FACE_NAMES, FACES, card_name, card_words, parse_card

HELP = "Type a move's number, `hint` or `quit`."
SEASONS_HELP = (
    "To meld, lay off, steal or dig with cards from your hand, type them, as in `C4 C5 W C7@winter`."
)


class TextTable:
    def __init__(self, match: Match) -> None:
        self.match = match
        game: Any = match.game
        self._seasons = game.engine == "seasons"
        self._name: Callable[[int], str] = card_name if self._seasons else game.action_name
        self._seats = [f"player_{seat}" for seat in range(game.players)]

    def _words(self, tense: str, event: Event) -> str:
        return in_words(tense, event, self.match.game.name, self._seats, self._name)

    def _print_scenes(self) -> None:
        for _, event in self.match.scenes:
            print(self._words("did", event))
            for seat, lines in enumerate(event["lines"] if event["verb"] == "scored" else []):
                paid = ", ".join(f"{name.replace('_', ' ')} {points:+d}" for name, points in lines.items())
                total = f"total {event['totals'][seat]}"
                print(
                    f"  {self._seats[seat]} {event['points'][seat]:+d}, {total}{f' ({paid})' if paid else ''}"
                )

    def _print_offers(self, offers: list[Offer]) -> None:
        for number, offer in enumerate(offers, 1):
            print(f"{number:>3}. {self._words('do', offer.event)}")

    def _print_hint(self) -> None:
        hint = self.match.hint()
        print(f"{hint['adviser']} would:")
        for choice in hint["choices"]:
            print(f"  {choice['share']:>4.0%}  {self._words('do', choice['event'])}")
        for verb in ("stop", "continue") if hint["call"] else ():
            value = hint["call"][verb]
            print(
                f"  {verb}: margin {value['margin']:+.1f} this round, {value['match']:.0%} to win the match"
            )
        if hint["call"]:
            print(f"  These figures are for play by {hint['call']['agent']}.")

    def _typed_cards(self, text: str) -> list[int]:
        """A card with no back named is the first such in the hand."""
        view: Any = self.match.view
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

    def _read_move(self) -> Offer | None:
        """None if the player leaves."""
        offers = self.match.offers()
        self._print_offers(offers)
        while (typed := fold(input("> "))) not in ("quit", "q"):
            try:
                if typed in [str(number) for number in range(1, len(offers) + 1)]:
                    return offers[int(typed) - 1]
                if typed in ("hint", "h"):
                    self._print_hint()
                elif not self._seasons or not typed or typed.isdecimal():
                    print(HELP, SEASONS_HELP if self._seasons else "")
                elif plays := self.match.plays(cards := self._typed_cards(typed)):
                    offers = plays + self.match.offers()
                    self._print_offers(offers)
                else:
                    print(phrase(f"no.{self.match.why_not(cards)}"))
            except InputError as error:
                print(error)
        return None

    def play(self) -> bool:
        """Plays at the prompt, and says whether the match was finished."""
        match = self.match
        print(
            ", ".join(f"{seat} is {name}" for seat, name in zip(self._seats, match.names, strict=True)) + "."
        )
        print(HELP, SEASONS_HELP if self._seasons else "")
        while True:
            self._print_scenes()
            print(f"\n{match.view}")
            if match.view.over:
                return True
            try:
                offer = self._read_move()
            except (EOFError, KeyboardInterrupt):
                offer = None
            if offer is None:
                return False
            match.move(offer.gesture, match.turn)
