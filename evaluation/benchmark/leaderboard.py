"""Ranks results of the benchmark, as tables, a plot and a page in Markdown."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import new_path, write_new
from sunwise.envs import GAMES
from sunwise.evaluation.benchmark.results import Result
from sunwise.evaluation.benchmark.suite import SCALES
from sunwise.evaluation.benchmark.tables import MEANINGS, score_text
from sunwise.evaluation.plots import as_png, draw_points, short, styled
from sunwise.evaluation.reports.formatting import TextTable
from sunwise.evaluation.statistics import Estimate

PAGE, PLOT = "leaderboard.md", "leaderboard.png"
OVERALL = "overall"
_UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def _title(result: Result) -> str:
    request = result.request
    return "Positions" if request.kind == "positions" else "Matches" + " of two players" * request.two_players


def _scores(results: Sequence[Result]) -> dict[str, list[Estimate]]:
    """By column. A result that lacks one of the others' games has no overall score beside theirs."""
    games = [game for game in SCALES if any(game in result.scores for result in results)]
    columns = {GAMES[game].title: [result.scores.get(game, _UNKNOWN) for result in results] for game in games}
    overall = [result.score if len(result.scores) == len(games) else _UNKNOWN for result in results]
    return ({OVERALL: overall} if len(games) > 1 else {}) | columns


def rankings(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The results that can be compared, best first. Those with more games come before the rest."""
    if len(suites := dict.fromkeys(result.request.suite for result in results)) > 1:
        raise InputError(f"results of different suites cannot be ranked together: {' and '.join(suites)}")
    ranked: dict[str, list[Result]] = {title: [] for title in sorted(set(map(_title, results)))}
    for result in sorted(results, key=lambda each: (-len(each.scores), list(each.scores), -each.score.value)):
        ranked[_title(result)].append(result)
    return ranked


def tables(results: Sequence[Result]) -> list[TextTable]:
    found = []
    for title, ranked in rankings(results).items():
        request, columns = ranked[0].request, _scores(ranked)
        facts = {"N": [f"{result.request.size:,}" for result in ranked]}
        if any(result.summary["illegal"] for result in ranked):
            facts["illegal"] = [f"{result.summary['illegal']:,}" for result in ranked]
        facts["digest"] = [result.summary["digest"][:8] for result in ranked]
        rows = [
            [
                result.summary["label"],
                *(score_text(each[at]) for each in columns.values()),
                *(each[at] for each in facts.values()),
            ]
            for at, result in enumerate(ranked)
        ]
        size = (
            "positions of each game, at most"
            if request.kind == "positions"
            else "matches against each rival at each table"
        )
        note = f"{MEANINGS[request.kind]} N is the number of {size}. Brackets hold 95% intervals."
        found.append(TextTable(f"{title}, {request.suite}", note, ["agent", *columns, *facts], rows))
    return found


@styled
def plot(results: Sequence[Result]) -> Figure:
    """A panel for each game and for all, in a row for each kind of result."""
    groups = rankings(results)
    heights = [1.1 + 0.28 * len(ranked) for ranked in groups.values()]
    figure = Figure(figsize=(10, sum(heights)))
    rows = figure.subfigures(len(groups), 1, squeeze=False, height_ratios=heights)[:, 0]
    for row, (title, ranked) in zip(rows, groups.items(), strict=True):
        columns = _scores(ranked)
        panels = row.subplots(1, len(columns), sharex=True, sharey=True, squeeze=False)[0]
        for axes, (name, scores) in zip(panels, columns.items(), strict=True):
            for mark in 0, 100:
                axes.axvline(mark, color="0.8", linewidth=1)
            draw_points(
                axes,
                range(len(ranked)),
                np.transpose(scores),
                "C1" if name == OVERALL else "C0",
                sideways=True,
            )
            axes.set_title(name, fontsize=10)
            axes.set_xlabel("score")
            axes.grid(axis="y", color="0.93")
        panels[0].set_yticks(range(len(ranked)), [short(result.summary["label"]) for result in ranked])
        panels[0].set_ylim(len(ranked) - 0.5, -0.5)
        row.suptitle(f"{title}, {ranked[0].request.suite}, with 95% intervals", fontsize=11)
    return figure


def _as_text(name: str) -> str:
    """With character references in place of all that Markdown or HTML might obey."""
    return re.sub(r"[^\w ,=.+-]|_", lambda found: f"&#{ord(found[0])};", name)


def markdown(results: Sequence[Result]) -> str:
    parts = [
        "# Leaderboard",
        "`sunwise leaderboard` made this page from results of `sunwise evaluate`.",
        f"![The scores below, as a plot]({PLOT})",
    ]
    for table in tables(results):
        rule = ["---", *["--:"] * (len(table.header) - 1)]
        rows = [[_as_text(name), *cells, _as_text(digest)] for name, *cells, digest in table.rows]
        parts += [
            f"## {table.title}",
            table.note,
            "\n".join(f"| {' | '.join(row)} |" for row in (table.header, rule, *rows)),
        ]
    return "\n\n".join(parts) + "\n"


def write_leaderboard(folder: Path, results: Sequence[Result]) -> None:
    """Never over files that are there."""
    page, picture = new_path(folder / PAGE), new_path(folder / PLOT)
    write_new(picture, as_png(plot(results)))
    write_new(page, markdown(results).encode(errors="replace"))
