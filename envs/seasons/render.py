"""The table as text. A card is named without its back where it has that of the seat it is listed under."""

import numpy as np

from sunwise.envs.compile.bits import members
from sunwise.envs.core.verbs import NOBODY, PLAYING, ROUND_OVER, TERMINATED
from sunwise.envs.seasons.cards import BACKS, FACES, SEASONS, card_name, card_names, listed
from sunwise.envs.seasons.scoring import score_lines
from sunwise.envs.seasons.state import BUILDING, LINES, PHASES, STEALING
from sunwise.envs.seasons.view import read_meld, read_pile, read_stock_backs


def _status(record: np.void) -> str:
    if record["status"] == TERMINATED:
        return "won by " + " and ".join(f"player_{seat}" for seat in members(record["winners"]))
    if record["status"] != PLAYING:
        return "scored" if record["status"] == ROUND_OVER else "cut short, with no winner"
    text = f"player_{record['player']} is {PHASES[record['phase']]}"
    if record["phase"] == BUILDING:
        text += f" meld {record['target']}"
    elif record["phase"] == STEALING:
        text += f" from meld {record['wild_meld'][record['target']]}"
    if record["dug"] >= 0:
        text += f", and must play {card_name(record['dug'])}"
    if record["stolen"].any():
        text += "; stolen this turn: " + " ".join(f"W@{SEASONS[b]}" for b in np.flatnonzero(record["stolen"]))
    return text + (f"; quiet turns: {record['quiet_turns']}" if record["quiet_turns"] else "")


def _hand(record: np.void, seat: int, back: int) -> str:
    cards = listed(record["hands" if record["seat"] in (NOBODY, seat) else "known"][seat])
    hidden = record["held"][seat].astype(int) - np.bincount(
        [card // FACES for card in cards], minlength=BACKS
    )
    parts = [card_names(cards, back)] if cards else []
    parts += [f"{count} {season} face down" for season, count in zip(SEASONS, hidden, strict=True) if count]
    return ", ".join(parts) or "empty"


def _seat(record: np.void, rules: np.void, seat: int) -> list[str]:
    back, stock = int(rules["season"][seat]), read_stock_backs(record, seat)
    out = "" if seat in members(record["active"]) else ", out of the match"
    lines = [
        f"player_{seat} ({SEASONS[back]}): {record['scores'][seat]} points{out}",
        f"  hand      {_hand(record, seat, back)}",
        f"  stock     {f'{len(stock)}, {stock[0]} on top' if stock else 'empty'}",
        f"  discards  {card_names(read_pile(record, back), back) or 'none'}",
    ]
    for index in np.flatnonzero(record["meld_owner"][: record["melds"]] == seat).tolist():
        meld = read_meld(record, rules, index)
        kind = f"{meld.suit} run from {meld.month}" if meld.suit else f"set of {meld.month}s"
        lines.append(f"  meld {index:<4} {kind}: {card_names(meld.cards, back)}".rstrip())
    return lines


def render(record: np.void, rules: np.void) -> str:
    lines = [f"Seasons, round {record['round']}: {_status(record)}"]
    for seat in range(rules["players"]):
        lines += _seat(record, rules, seat)
    return "\n".join(lines)


def render_round(state: np.void, rules: np.void, names: list[str], points: list[int]) -> str:
    if state["rounds_scored"] < state["round"]:
        return f"Round {state['round']} was not scored."
    text, lines = [f"Round {state['round']} scored:"], np.zeros(LINES, np.int64)
    for seat, total in enumerate(points):
        score_lines(state, rules, seat, lines)
        paid = ", ".join(f"{name} {value:+d}" for name, value in zip(names, lines, strict=True) if value)
        hand = _hand(state, seat, int(rules["season"][seat]))
        text.append(f"  player_{seat} {total:+d} ({paid or 'nothing'}); hand: {hand}")
    return "\n".join(text)
