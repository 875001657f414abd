"""A fishing game as text."""

from textwrap import fill

import numpy as np

from sunwise.envs.compile.bits import members
from sunwise.envs.core.verbs import NOBODY, TERMINATED
from sunwise.envs.fishing.base import Fishing
from sunwise.envs.fishing.scoring import stake
from sunwise.envs.fishing.state import CALL, MAX_HAND, NO_CARD, OVER, PLAY, REAPING, TAKE

MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_GLUE = "\N{NO-BREAK SPACE}"  # keeps a card's name on one line


def card_label(game: Fishing, card: int) -> str:
    return f"{game.deck.cards[card].name} ({MONTH_NAMES[card // 4]})"


def _row(game: Fishing, label: str, cards: int) -> str:
    names = ", ".join(card_label(game, card).replace(" ", _GLUE) for card in members(cards))
    text = fill(names or "-", 100, initial_indent=f"{label:<12}", subsequent_indent=" " * 12)
    return text.replace(_GLUE, " ")


def _aside(text: str) -> str:
    return f" ({text})" if text else ""


def render(game: Fishing, record: np.void) -> str:
    viewer, rules = int(record["seat"]), game.rules[0]
    title = f"{game.title}, round {record['round']} of {game.options.rounds}"
    if trump := members(record["trump"]):
        title += f", trump month {MONTH_NAMES[trump[0] // 4]}"
    lines = [f"{title}, {record['stock_size']} in the stock", _row(game, "table", record["table"])]
    for seat in range(game.players):
        roles = [role for role, who in (("you", viewer), ("dealer", record["starter"])) if who == seat]
        points, combinations = game.standing(record, seat)
        made = ", ".join(f"{name} {worth}" for name, worth in combinations.items())
        who = f"player_{seat}{_aside(', '.join(roles))}"
        lines.append(f"{who}: total {record['scores'][seat]}, {points} in captures{_aside(made)}")
        paid, calls = stake(record, rules, seat)[0], record["continued"][seat]
        if calls and (rules["has_call_bonus"] or rules["penalty"] > 1 or rules["max_continues"] < MAX_HAND):
            lines[-1] += f", {paid} with {calls} {game.calls[1]}"
        elif paid != points:
            lines[-1] += f", {paid} for stopping"
        if viewer in (seat, NOBODY):
            lines.append(_row(game, "  hand", record["hands"][seat]))
        else:
            lines.append(f"{'  hand':<12}{record['hand_sizes'][seat]} hidden")
        lines.append(_row(game, "  captures", record["captures"][seat]))
    if record["drawn_card"] != NO_CARD:
        played, drawn = (card_label(game, record[field]) for field in ("turn_card", "drawn_card"))
        lines.append(f"Last played: {played}, then from the stock {drawn}.")
    lines.append(_prompt(game, record))
    return "\n".join(lines)


def _prompt(game: Fishing, record: np.void) -> str:
    if record["status"] == TERMINATED:
        winners = " and ".join(f"player_{seat}" for seat in members(record["winners"]))
        return f"The match is over: won by {winners}."
    mover = f"player_{record['player']}"
    if record["phase"] == TAKE:
        return f"{mover} to choose what {card_label(game, record['pending'])} takes."
    if record["phase"] == REAPING and game.rules["lucky_hand"][0]:
        return f"{mover} to show a lucky hand."
    return {
        REAPING: f"{mover} may declare Reaping.",
        PLAY: f"{mover} to play.",
        CALL: f"{mover} to call: {' or '.join(game.calls)}.",
        OVER: "The round is over.",
    }[int(record["phase"])]


def render_round(game: Fishing, state: np.void, points: list[int]) -> str:
    results = []
    for seat, gained in enumerate(points):
        made = ", ".join(game.lines[line] for line in members(state["made"][seat]))
        if gained < 0:
            results.append(f"player_{seat} paid {-gained}")
        elif gained or made:
            results.append(f"player_{seat} scored {gained}{_aside(made)}")
    return f"Round {state['round']}: {'; '.join(results) or 'drawn'}."
