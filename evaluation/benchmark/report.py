"""The page of one result of the benchmark."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sunwise.envs import GAMES
from sunwise.evaluation.benchmark import tables
from sunwise.evaluation.benchmark.leaderboard import plot
from sunwise.evaluation.benchmark.results import Result, estimate
from sunwise.evaluation.benchmark.suite import REFERENCE
from sunwise.evaluation.plots import as_png, draw_points, styled
from sunwise.evaluation.reports.formatting import TextTable
from sunwise.evaluation.reports.glossary import TERMS
from sunwise.evaluation.reports.page import write_page

_TERMS = TERMS | {
    "loss": "By how much the search's move is better than the agent's, on average over the ways in which the "
    "hidden cards may lie. It is below zero where the agent's move proved the better.",
    "search": f"The agent {REFERENCE}, trying its likely moves on many guesses at the hidden cards.",
}
_ASSUMPTIONS = (
    f"Each legal move was played out to the end of the round by {REFERENCE} in both seats, on hidden cards "
    "that "
    "fit how the rival had played. So a move that needs a better follow-up, or that exploits a weak rival, "
    "is "
    "undervalued. The search chose its move on other guesses than those behind the values."
)


@styled
def _loss_by_turn(result: Result) -> Figure:
    games = result.summary["games"]
    figure = Figure(figsize=(9, 2.6 * -(-len(games) // 2)))
    for number, (game, entry) in enumerate(games.items(), 1):
        axes, rows = figure.add_subplot(-(-len(games) // 2), min(len(games), 2), number), entry["turns"]
        most = max(row["positions"] for row in rows)
        rows = [
            row for row in rows if 20 * row["positions"] >= most
        ]  # a rare turn's interval would dwarf the rest
        axes.axhline(0, color="0.7", linewidth=1)
        draw_points(axes, range(len(rows)), 100 * np.transpose([estimate(row, "loss") for row in rows]), "C0")
        axes.set_xticks(range(len(rows)), [tables.turn_name(row["turn"]) for row in rows], fontsize=8)
        axes.set(title=GAMES[game].title, xlabel="turn", ylabel="loss, percentage points")
    return figure


def write_report(path: Path, result: Result) -> None:
    summary, details = result.summary, tables.details(result)
    titles = [GAMES[game].title for game in result.scores]
    where = f"in {titles[0]}" if len(titles) == 1 else f"over {len(titles)} games"
    conclusion = [
        f"{summary['label']} scores {tables.score_text(result.score)} {where}.",
        *tables.remarks(result),
    ]
    if result.request.kind == "positions":
        details[-1] = details[-1]._replace(images=[as_png(_loss_by_turn(result), dpi=110)])
        details.append(TextTable("What the values assume", _ASSUMPTIONS))
    facts = [
        [key.replace("_", " "), str(summary[key])]
        for key in ("agent", "digest", "suite", "version", "prompt_version")
        if summary[key]
    ]
    details.append(
        TextTable("To cite with this result", "The version is that of Sunwise.", ["what", "value"], facts)
    )
    first = tables.scores(result)._replace(images=[as_png(plot([result]), dpi=110)])
    write_page(path, "benchmark", tables.heading(result), conclusion, [first, *details], _TERMS)
