"""A match played in text, for machines with no browser."""

from functools import partial

from sunwise.app.table.advice import Goal
from sunwise.app.table.match import Match
from sunwise.app.table.moves import Offer
from sunwise.app.table.turns import moves_of
from sunwise.app.table.words import Event, endings_in_words, in_words, phrase
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold
from sunwise.evaluation.moves.wording import Share

HELP = "Type a move's number, `hint` (to win the match), `hint points` (for this round) or `quit`."
_HINTS: dict[str, Goal] = {"hint": "win", "h": "win", "hint points": "margin"}


class TerminalTable:
    def __init__(self, match: Match) -> None:
        self.match = match
        game = match.game
        self._moves = moves_of(game)
        self._name = partial(self._moves.card_name, game)
        self._seats = [f"player_{seat}" for seat in range(game.players)]

    def _words(self, tense: str, event: Event) -> str:
        return in_words(tense, event, self.match.game.name, self._seats, self._name)

    def _print_scenes(self) -> None:
        for _, event in self.match.scenes:
            print(self._words("did", event))
            for ending in (
                endings_in_words(event, self.match.game.name, self._seats) if "totals" in event else ()
            ):
                print(f"  {ending}")
            for seat, lines in enumerate(event["lines"] if event["verb"] == "scored" else []):
                paid = ", ".join(f"{name.replace('_', ' ')} {points:+d}" for name, points in lines.items())
                total = f"total {event['totals'][seat]}"
                print(
                    f"  {self._seats[seat]} {event['points'][seat]:+d}, {total}{f' ({paid})' if paid else ''}"
                )

    def _print_offers(self, offers: list[Offer]) -> None:
        for number, offer in enumerate(offers, 1):
            print(f"{number:>3}. {self._words('do', offer.event)}")

    def _print_hint(self, goal: Goal) -> None:
        hint = self.match.hint(goal)
        print(f"{phrase(f'goal.{goal}')}. {phrase('hint.basis').format(**hint['basis'])}")
        print("  Match won  Round margin")
        for each in (hint["moves"][group[0]] for group in hint["shortlist"]):
            chance = phrase(f"hint.{each['verdict']}") if each["verdict"] else f"{Share(each['match'][0]):1}"
            figures = f"{chance:>11}{each['margin'][0]:>+14.1f}"
            print(f"{figures}  {self._words('do', each['event'])}. {each['brief']['en']}")

    def _read_move(self) -> Offer | None:
        """None if the player leaves."""
        offers = self.match.offers()
        self._print_offers(offers)
        while (typed := fold(input("> "))) not in ("quit", "q"):
            try:
                if typed in [str(number) for number in range(1, len(offers) + 1)]:
                    return offers[int(typed) - 1]
                if typed in _HINTS:
                    self._print_hint(_HINTS[typed])
                elif typed == "back":
                    self.match.take_back(self.match.turn)
                    print(f"\n{self.match.view}")
                    self._print_offers(offers := self.match.offers())
                elif not self._moves.typing_help or not typed or typed.isdecimal():
                    print(HELP, self._moves.typing_help)
                elif plays := self.match.plays(cards := self._moves.typed_cards(self.match.view, typed)):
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
        print(HELP, self._moves.typing_help)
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
