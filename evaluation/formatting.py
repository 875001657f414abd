"""Results as tables of text, shared by the terminal, the HTML report and the leaderboard."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from sunwise.evaluation.labels import label
from sunwise.evaluation.results import Results
from sunwise.evaluation.statistics import Estimate

Row = Mapping[Any, Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class TextTable(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def _interval(row: Row, name: str, stem: str, style: str) -> str:
    return interval(Estimate(row[name], row[f"{stem}_low"], row[f"{stem}_high"]), style)


def interval(estimate: Estimate, style: str) -> str:
    value, *ends = estimate
    if math.isnan(value):
        return "-"
    if any(map(math.isnan, ends)):
        return f"{value:{style}} [no interval]"
    return f"{value:{style}} [{ends[0]:{style}}, {ends[1]:{style}}]".replace("inf", "∞")


def percent(row: Row, name: str) -> str:
    return _interval(row, name, name, ".1%")


def margin(row: Row, stem: str = "margin") -> str:
    return _interval(row, f"{stem}_per_round", stem, "+.3f" if abs(row[f"{stem}_per_round"]) < 10 else "+.1f")


def rating(row: Row) -> str:
    return _interval(row, "rating", "rating", "+.0f")


def standings(results: Results) -> TextTable:
    rows = results.table.to_dict("records")
    table = TextTable(
        "Results",
        "Brackets hold 95% intervals over whole rotations. Players who share a win each get a part of it.",
        ["agent", "matches", "win rate", "margin a round"],
        [[row["agent"], f"{row['matches']:,}", percent(row, "win_rate"), margin(row)] for row in rows],
    )
    if results.table["truncated"].any():
        table = table._replace(note=f"{table.note} A truncated match counts as won by nobody.")
        table.header.append("truncated")
        for cells, row in zip(table.rows, rows, strict=True):
            cells.append(f"{row['truncated']:,}")
    return table


def _width(row: Row, stem: str) -> float:
    return float(row[f"{stem}_high"] - row[f"{stem}_low"])


def adjusted(results: Results) -> TextTable:
    """It has no rows unless luck was measured."""

    def cells(row: Row) -> list[str]:
        wide, narrow = _width(row, "margin"), _width(row, "adjusted_margin")
        worth = f"{row['matches'] * (wide / narrow) ** 2:,.0f}" if narrow > 0 else "-"
        return [row["agent"], percent(row, "adjusted_win_rate"), margin(row, "adjusted_margin"), worth]

    rows = results.table.to_dict("records") if results.luck else []
    is_narrower = all(_width(row, "adjusted_margin") < _width(row, "margin") for row in rows)
    how = (
        "estimated with less noise"
        if is_narrower
        else "estimated another way, though here it did not narrow every interval"
    )
    return TextTable(
        "With luck taken out",
        f"The same true figures, {how}. The last column says how many matches would give the plain "
        "margin an interval of that width.",
        ["agent", "adjusted win rate", "adjusted margin a round", "worth this many matches"],
        list(map(cells, rows)),
    )


def ratings(results: Results) -> TextTable:
    ends = results.ratings[["rating_low", "rating_high"]].abs().to_numpy()
    unbounded = " ∞: some agents never finished above the others, so nothing limits the gap."
    return TextTable(
        "Ratings",
        "Bradley–Terry on the Elo scale, from who finished above whom. The mean is 0."
        + (unbounded if math.inf in ends else ""),
        ["agent", "rating"],
        [[row["agent"], rating(row)] for row in results.ratings.to_dict("records")],
    )


def head_to_head(results: Results) -> TextTable:
    cells = {
        (row["agent"], row["rival"]): margin(row) + (" (noise)" if row["within_noise"] else "")
        for row in results.head_to_head.to_dict("records")
    }
    return TextTable(
        "Head to head",
        "Points a round by which the row's agent leads the column's. (noise): the interval includes zero.",
        ["agent", *results.agents],
        [[agent, *(cells.get((agent, rival), "") for rival in results.agents)] for agent in results.agents],
    )


def seats(results: Results) -> TextTable:
    pairs = zip(results.seats.to_dict("records"), results.turn_order.to_dict("records"), strict=True)
    return TextTable(
        "Seat and dealer advantage",
        "Place 1 moves first, as the dealer does. A seat's figures are for whole matches, by its place in "
        "the first round. A turn's are for single rounds, by the place in that round.",
        ["place", "seat's win rate", "seat's margin a round", "turn's margin a round"],
        [[str(seat["place"]), percent(seat, "win_rate"), margin(seat), margin(turn)] for seat, turn in pairs],
    )


def combinations(results: Results) -> TextTable:
    rows = results.combinations.to_dict("records")
    cells = {(row["combination"], row["agent"]): percent(row, "rate") for row in rows}
    return TextTable(
        "Combinations",
        "The share of an agent's rounds in which each added to its score, or took from it.",
        ["combination", *results.agents],
        [[label(line), *(cells[line, agent] for agent in results.agents)] for line in results.game.lines],
    )


def all_tables(results: Results) -> list[TextTable]:
    """One that has no rows is left out."""
    tables = [table(results) for table in (standings, adjusted, ratings, head_to_head, seats, combinations)]
    return [table for table in tables if table.rows]


def as_text(names: pd.Series) -> pd.Series:
    """Names that a spreadsheet will not run as formulas."""
    return names.mask(names.str.startswith(_FORMULA_STARTS), "'" + names)


def as_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV in which every name is `as_text`."""
    frame = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        frame[column] = as_text(frame[column].astype(str))
    return frame.to_csv(header=header, index=False, lineterminator="\n")


def for_spreadsheets(frame: pd.DataFrame) -> bytes:
    """A whole CSV file. Excel reads UTF-8 only after a byte order mark."""
    return as_csv(frame.round(4)).encode("utf-8-sig", "replace")


def plain(data: Any) -> Any:
    """Data that JSON can hold: an estimate becomes its value and interval, and NaN becomes None."""
    if isinstance(data, Estimate):
        return {"value": plain(data.value), "ci": [plain(data.low), plain(data.high)]}
    if isinstance(data, Mapping):
        return {key: plain(value) for key, value in data.items()}
    if isinstance(data, list):
        return [plain(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data
