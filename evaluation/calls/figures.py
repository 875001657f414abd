"""Figures of the call study. Bars and bands are 95% intervals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sunwise.evaluation.calls.tabulate import EMPTY, Finding
from sunwise.evaluation.plots import draw_line, draw_points, styled
from sunwise.evaluation.statistics import Estimate

_GAIN = "gain from continuing, points"
_ABOVE: dict[str, Any] = {
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 1),
    "fontsize": 9,
    "columnspacing": 1,
}


def _column(finding: Finding, column: str) -> np.ndarray:
    """Values, low ends and high ends, by row."""
    cells = (row.get(column) for row in finding.cells.values())
    return np.array([cell if isinstance(cell, Estimate) else EMPTY for cell in cells]).T


def _lines(axes: Axes, finding: Finding, across: str, up: str, legend: str, ordered: bool = True) -> None:
    """A line for each column, across the rows, with the legend above them."""
    places, columns = np.arange(len(finding.cells)), finding.columns
    axes.axhline(0, color="0.6", linewidth=1)
    for index, column in enumerate(columns):
        colour = colormaps["viridis"](0.85 * index / max(len(columns) - 1, 1)) if ordered else f"C{index}"
        aside = 0.04 * (index - (len(columns) - 1) / 2)  # so that the bars of lone points do not coincide
        name = column if ordered else finding.column_label(column)
        draw_line(axes, places + aside, _column(finding, column), colour, label=name)
    if all(np.isnan(_column(finding, column)[0]).all() for column in columns):
        axes.text(0.5, 0.7, "too few calls to draw", ha="center", color="0.35", transform=axes.transAxes)
    axes.set_xticks(places, [row.replace(" by ", "\nby ") for row in finding.cells])
    axes.set(xlabel=across, ylabel=up, xlim=(-0.4, len(places) - 0.6))
    short = max(map(len, columns), default=0) <= 3
    axes.legend(title=legend, ncols=len(columns) if short else 2, title_fontsize=9, **_ABOVE)


@styled
def gains(found: Mapping[str, Finding]) -> Figure:
    """The gain from continuing by points, for each number of turns left and each nearness of the rival."""
    figure = Figure(figsize=(9, 4.2))
    left, right = figure.subplots(1, 2, sharey=True)
    _lines(left, found["turns"], "points for stopping", _GAIN, "turns left")
    _lines(right, found["rival"], "points for stopping", "", "the rival, with two or more turns left")
    return figure


@styled
def lead(found: Mapping[str, Finding]) -> Figure:
    """How continuing changes the chance of the match, by the lead and the rounds to come."""
    panels = {"lead": "close calls: match chance gained\nby continuing, percentage points"}
    if "match_player" in found:
        panels["match_player"] = "how much more often\nhard continues"
    figure = Figure(figsize=(1 + 4 * len(panels), 4.2))
    for axes, key in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        _lines(axes, found[key], "", panels[key], "rounds to come")
        if key == "match_player":
            axes.yaxis.set_major_formatter(lambda share, _: f"{share:+.0%}")
    return figure


@styled
def rules(found: Mapping[str, Finding]) -> Figure:
    """The gain from continuing by points, with doubling and with three players."""
    figure = Figure(figsize=(6, 4))
    legend = "with two or more turns left"
    _lines(figure.subplots(), found["rules"], "points before doubling", _GAIN, legend, ordered=False)
    return figure


def _dots_on(axes: Axes, finding: Finding, columns: list[str], label: str) -> None:
    rows = np.arange(len(finding.cells))
    axes.axvline(0, color="0.6", linewidth=1)
    for index, column in enumerate(columns):
        shift = 0.25 * (index - (len(columns) - 1) / 2)
        draw_points(axes, rows + shift, _column(finding, column), f"C{index}", sideways=True)
        axes.plot([], [], "o", color=f"C{index}", ms=4, label=finding.column_label(column))
    if len(columns) > 1:
        axes.legend(ncols=min(len(columns), 3), **_ABOVE)
    axes.set_yticks(rows, map(finding.row_label, finding.cells))
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label)
    axes.grid(axis="y", color="0.93")


def _dots(finding: Finding, columns: list[str], without: tuple[str, ...] = ()) -> Figure:
    finding = finding._replace(cells={row: each for row, each in finding.cells.items() if row not in without})
    figure = Figure(figsize=(8, 1.3 + (0.24 + 0.08 * len(columns)) * len(finding.cells)))
    _dots_on(figure.subplots(), finding, columns, "points a round over always stopping")
    return figure


@styled
def policies(found: Mapping[str, Finding]) -> Figure:
    """Always continuing never scores, and would dwarf the rest."""
    return _dots(found["policies"], found["policies"].columns[:1], without=("stop", "continue"))


@styled
def robustness(found: Mapping[str, Finding]) -> Figure:
    """What the call policies gain over always stopping, in each setting of the study."""
    return _dots(found["robustness"], found["robustness"].columns[-3:])


@styled
def stakes(found: Mapping[str, Finding]) -> Figure:
    even, gained = found["break_even"], found["gains_with_no_out"]
    figure = Figure(figsize=(11, max(4, 1.3 + 0.32 * len(even.cells))))
    left, right = figure.subplots(1, 2)
    _dots_on(left, even, even.columns, "continuing pays below this many points")
    by_points = {
        band: {setting: row[band] for setting, row in gained.cells.items()} for band in gained.columns
    }
    _lines(right, gained._replace(cells=by_points), "points for stopping", _GAIN, "", ordered=False)
    right.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    right.set_title("when the rival has no out", fontsize=10)
    return figure


# By the finding that each is shown under.
FIGURES = {"rival": gains, "lead": lead, "rules": rules, "policies": policies, "robustness": robustness}
