"""Figures of the call study. Bars and bands are 95% intervals."""

from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sunwise.evaluation.calls.tabulate import EMPTY, Finding
from sunwise.evaluation.plots import styled
from sunwise.evaluation.statistics import Estimate

_GAIN = "gain from continuing, points"


def _column(finding: Finding, column: str) -> np.ndarray:
    """Values, low ends and high ends, by row."""
    cells = (row.get(column) for row in finding.cells.values())
    return np.array([cell if isinstance(cell, Estimate) else EMPTY for cell in cells]).T


def _lines(axes: Axes, finding: Finding, across: str, up: str, legend: str, ordered: bool = True) -> None:
    """A line for each column, across the rows."""
    places, columns = np.arange(len(finding.cells)), finding.columns
    axes.axhline(0, color="0.6", linewidth=1)
    for index, column in enumerate(columns):
        colour = colormaps["viridis"](0.85 * index / max(len(columns) - 1, 1)) if ordered else f"C{index}"
        values, low, high = _column(finding, column)
        axes.plot(places, values, marker="o", ms=4, color=colour, label=column)
        axes.fill_between(places, low, high, color=colour, alpha=0.2, linewidth=0)
    axes.set_xticks(places, [row.replace(" by ", "\nby ") for row in finding.cells])
    axes.set(xlabel=across, ylabel=up)
    axes.legend(title=legend, fontsize=9, title_fontsize=9)


@styled
def gains(found: Mapping[str, Finding]) -> Figure:
    figure = Figure(figsize=(9, 3.8))
    left, right = figure.subplots(1, 2, sharey=True)
    _lines(left, found["turns"], "points for stopping", _GAIN, "turns left")
    _lines(right, found["rival"], "points for stopping", "", "the rival")
    right.set_title("with two or more turns left", fontsize=10)
    return figure


@styled
def lead(found: Mapping[str, Finding]) -> Figure:
    panels = {"lead": "close calls: match chance gained\nby continuing, percentage points"}
    if "match_player" in found:
        panels["match_player"] = "how much more often\nppo,reward=win continues"
    figure = Figure(figsize=(1 + 4 * len(panels), 3.8))
    for axes, key in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        _lines(axes, found[key], "", panels[key], "rounds to come")
        if key == "match_player":
            axes.yaxis.set_major_formatter(lambda share, _: f"{share:+.0%}")
    return figure


@styled
def rules(found: Mapping[str, Finding]) -> Figure:
    figure = Figure(figsize=(6, 3.6))
    _lines(figure.subplots(), found["rules"], "points before doubling", _GAIN, "2+ turns left", ordered=False)
    return figure


def _dots_on(axes: Axes, finding: Finding, columns: list[str], label: str) -> None:
    rows = np.arange(len(finding.cells))
    axes.axvline(0, color="0.6", linewidth=1)
    for index, column in enumerate(columns):
        values, low, high = _column(finding, column)
        shift = 0.25 * (index - (len(columns) - 1) / 2)
        errors = np.nan_to_num([values - low, high - values])
        axes.errorbar(values, rows + shift, xerr=errors, fmt="o", ms=4, capsize=2, label=column)
    axes.set_yticks(rows, list(finding.cells))
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label)
    axes.grid(axis="y", color="0.93")


def _dots(finding: Finding, columns: list[str], without: tuple[str, ...] = ()) -> Figure:
    finding = finding._replace(cells={row: each for row, each in finding.cells.items() if row not in without})
    figure = Figure(figsize=(8, 1.3 + 0.32 * len(finding.cells)))
    _dots_on(figure.subplots(), finding, columns, "points a round over always stopping")
    if len(columns) > 1:
        figure.legend(loc="outside upper center", ncols=len(columns))
    return figure


@styled
def policies(found: Mapping[str, Finding]) -> Figure:
    """Always continuing never scores, and would dwarf the rest."""
    return _dots(found["policies"], found["policies"].columns[:1], without=("stop", "continue"))


@styled
def robustness(found: Mapping[str, Finding]) -> Figure:
    return _dots(found["robustness"], found["robustness"].columns[-2:])


@styled
def stakes(found: Mapping[str, Finding]) -> Figure:
    even, gained = found["break_even"], found["gains_with_no_out"]
    figure = Figure(figsize=(11, max(4, 1.3 + 0.32 * len(even.cells))))
    left, right = figure.subplots(1, 2)
    _dots_on(left, even, even.columns, "continuing pays below this many points")
    left.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize=9)
    by_points = {
        band: {setting: row[band] for setting, row in gained.cells.items()} for band in gained.columns
    }
    _lines(right, gained._replace(cells=by_points), "points for stopping", _GAIN, "", ordered=False)
    right.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    right.set_title("when the rival has no out", fontsize=10)
    return figure


# By the finding that each is shown under.
FIGURES = {"rival": gains, "lead": lead, "rules": rules, "policies": policies, "robustness": robustness}
