"""A result of the benchmark in words and tables, for the terminal and for its page."""

from collections.abc import Mapping, Sequence
from typing import Any

from sunwise.envs import GAMES
from sunwise.evaluation.benchmark.positions import TURNS
from sunwise.evaluation.benchmark.results import Request, Result, estimate
from sunwise.evaluation.benchmark.suite import DEVELOPMENT, PANEL, REFERENCE
from sunwise.evaluation.jobs.transcripts import counts_in_words
from sunwise.evaluation.reports.formatting import TextTable, interval
from sunwise.evaluation.statistics import Estimate

Entry = Mapping[str, Any]
MEANINGS = {
    "matches": f"A score is the win rate against the panel ({'; '.join(PANEL)}), on a scale where random "
    "has 0 "
    f"and {REFERENCE} has 100.",
    "positions": "A score is 100 less what the choices lose, in percent of what random choices would. The "
    "loss is "
    f"in the chance of winning the match, beside the move that a search chose, if {REFERENCE} then plays "
    "every seat.",
}
_KINDS = {"card": "a card to play", "capture": "a capture to choose", "call": "a call"}
_LOSSES = ["positions", "loss, in percentage points of the match", "loss in points", "agrees with the search"]


def score_text(score: Estimate) -> str:
    return interval(score, "z.1f")


def amount(request: Request) -> str:
    if request.kind == "positions":
        return f"up to {request.size:,} positions of each game"
    return (
        f"{request.size:,} matches against each rival at each table"
        + ", of two players only" * request.two_players
    )


def heading(result: Result) -> str:
    return f"{result.summary['label']} on {result.request.suite}: {amount(result.request)}"


def remarks(result: Result) -> list[str]:
    summary = result.summary
    said = [
        counts_in_words(counts | {"illegal": summary["illegal"]})
        for counts in [summary["language_model"]]
        if counts
    ]
    if summary["suite"] == DEVELOPMENT:
        said.append("This is the development set. Leave out --dev for a score to publish.")
    return said


def scores(result: Result) -> TextTable:
    rows = [[GAMES[game].title, score_text(score)] for game, score in result.scores.items()]
    rows += [["overall", score_text(result.score)]] * (len(rows) > 1)
    return TextTable(
        "Scores", f"{MEANINGS[result.request.kind]} Brackets hold 95% intervals.", ["game", "score"], rows
    )


def _rivals(games: Mapping[str, Entry]) -> TextTable:
    rows = [
        [
            f"{GAMES[game].title}, {row['players']} players",
            row["rival"],
            f"{row['matches']:,}" + f" ({row['truncated']:,} truncated)" * bool(row["truncated"]),
            interval(estimate(row, "win_rate"), ".1%"),
            interval(estimate(row, "margin"), "+z.2f"),
        ]
        for game, entry in games.items()
        for row in entry["rivals"]
    ]
    note = "The agent sits alone at a table of the rival, and plays each deal from every seat."
    return TextTable(
        "Against each rival", note, ["table", "rival", "matches", "win rate", "margin a round"], rows
    )


def _loss_cells(row: Entry) -> list[str]:
    loss = Estimate(*(100 * each for each in estimate(row, "loss")))
    figures = interval(estimate(row, "margin_loss"), "z.2f"), interval(estimate(row, "agreement"), ".0%")
    return [f"{row['positions']:,}", interval(loss, "z.2f"), *figures]


def turn_name(first: int) -> str:
    following = next((turn for turn in TURNS if turn > first), None)
    return (
        f"{first}+"
        if following is None
        else f"{first}–{following - 1}"
        if following > first + 1
        else str(first)
    )


def _losses(
    title: str, note: str, what: Sequence[str], rows: Sequence[tuple[Sequence[str], Entry]]
) -> TextTable:
    return TextTable(
        title, note, ["game", *what, *_LOSSES], [[*names, *_loss_cells(row)] for names, row in rows]
    )


def details(result: Result) -> list[TextTable]:
    """For positions, the loss by turn comes last."""
    games = result.summary["games"]
    if result.request.kind == "matches":
        return [_rivals(games)]
    titled = [(GAMES[game].title, entry) for game, entry in games.items()]
    calls = [([title], entry["calls"]) for title, entry in titled if entry["calls"]]
    kinds = [
        ([title, _KINDS.get(row["kind"], f"a {row['kind']}")], row)
        for title, entry in titled
        for row in entry["kinds"]
        if row["kind"] != "call"
    ]
    turns = [([title, turn_name(row["turn"])], row) for title, entry in titled for row in entry["turns"]]
    found = [
        _losses("Loss by kind of decision", "Each loss is the mean for one decision.", ["decision"], kinds),
        _losses("The calls", "To stop, or to play on. They count in the score too.", [], calls),
        _losses("Loss by turn", "A player's turns are counted from 1 in each round.", ["turn"], turns),
    ]
    return [table for table in found if table.rows]
