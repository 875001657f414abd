"""A tournament's results as tables of text."""

import math

from sunwise.envs.labels import label
from sunwise.evaluation.reports.formatting import Row, TextTable, margin, percent, rating
from sunwise.evaluation.tournaments.results import Results


def standings(results: Results) -> TextTable:
    rows = results.table.to_dict("records")
    table = TextTable(
        "Results",
        "Brackets hold 95% intervals over whole rotations. Players who share a win each get a part of it.",
        ["agent", "matches", "win rate", "margin a round"],
        [[row["agent"], f"{row['matches']:,}", percent(row, "win_rate"), margin(row)] for row in rows],
    )
    if results.table["truncated"].any():
        return table._replace(
            note=f"{table.note} A truncated match counts as won by nobody.",
            header=[*table.header, "truncated"],
            rows=[[*cells, f"{row['truncated']:,}"] for cells, row in zip(table.rows, rows, strict=True)],
        )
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
