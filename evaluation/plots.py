"""Figures of a tournament and of a learning curve. They need no display."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from sunwise.evaluation.results import Results

P = ParamSpec("P")


def styled(draw: Callable[P, Figure]) -> Callable[P, Figure]:
    @wraps(draw)
    def drawn(*args: P.args, **kwargs: P.kwargs) -> Figure:
        with mpl.rc_context(
            {
                "text.parse_math": False,  # a name with dollar signs stays text
                "axes.spines.top": False,
                "axes.spines.right": False,
                "figure.constrained_layout.use": True,
                "legend.frameon": False,
            }
        ):
            return draw(*args, **kwargs)

    return drawn


def _short(name: str) -> str:
    return name if len(name) <= 32 else f"…{name[-31:]}"


def _errors(frame: pd.DataFrame, name: str, stem: str) -> np.ndarray:
    sides = np.array([frame[name] - frame[f"{stem}_low"], frame[f"{stem}_high"] - frame[name]])
    return np.where(np.isfinite(sides), sides.clip(0), 0)


def _dots(axes: Axes, frame: pd.DataFrame, name: str, stem: str, even: float, label: str) -> None:
    axes.axvline(even, color="0.7", linewidth=1)
    axes.errorbar(frame[name], range(len(frame)), xerr=_errors(frame, name, stem), fmt="o", capsize=4, ms=4)
    for end, side, arrow in ("low", 0.01, "<"), ("high", 0.99, ">"):  # an unbounded end runs to the edge
        for row in np.flatnonzero(np.isinf(frame[f"{stem}_{end}"])):
            edge = axes.get_yaxis_transform()
            line = {"arrowstyle": "-", "color": "C0", "linestyle": ":", "linewidth": 1.5}
            axes.annotate("", (frame[name][row], row), (side, row), textcoords=edge, arrowprops=line)
            axes.plot(side, row, arrow, color="C0", ms=4, transform=edge, clip_on=False)
    axes.set_xlabel(label)
    axes.grid(axis="y", color="0.93")


@styled
def standings(results: Results) -> Figure:
    figure = Figure(figsize=(9, 1 + 0.45 * len(results.agents)))
    left, middle, right = figure.subplots(1, 3, sharey=True)
    _dots(left, results.table, "margin_per_round", "margin", 0, "margin a round")
    _dots(middle, results.table, "win_rate", "win_rate", 1 / results.game.players, "win rate")
    _dots(right, results.ratings, "rating", "rating", 0, "rating")
    middle.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    left.set_yticks(range(len(results.agents)), map(_short, results.agents))
    left.set_ylim(len(results.agents) - 0.5, -0.5)
    return figure


@styled
def head_to_head(results: Results) -> Figure:
    names, count = results.agents, len(results.agents)
    matrix = (
        results.head_to_head.pivot_table("above", "agent", "rival", dropna=False).loc[names, names].to_numpy()
    )
    figure = Figure(figsize=(3.5 + 0.8 * count, 1.6 + 0.55 * count))
    axes = figure.subplots()
    axes.imshow(matrix, cmap="RdBu", vmin=-0.35, vmax=1.35, aspect="auto")
    for row, column in zip(*np.nonzero(np.isfinite(matrix)), strict=True):
        axes.text(column, row, f"{matrix[row, column]:.0%}", ha="center", va="center")
    axes.set_xticks(range(count), map(_short, names), rotation=25, ha="right")
    axes.set_yticks(range(count), map(_short, names))
    axes.set_title("How often the row finishes above the column", fontsize=10)
    return figure


@styled
def combinations(results: Results) -> Figure:
    lines, count = results.game.lines, len(results.agents)
    figure = Figure(figsize=(9, 3.8))
    axes = figure.subplots()
    for index, (agent, frame) in enumerate(results.combinations.groupby("agent", sort=False)):
        places = np.arange(len(lines)) + 0.8 * ((index + 0.5) / count - 0.5)
        errors = _errors(frame, "rate", "rate")
        axes.bar(
            places, frame["rate"], 0.8 / count, yerr=errors, label=_short(str(agent)), error_kw={"lw": 0.8}
        )
    axes.set_xticks(range(len(lines)), lines, rotation=35, ha="right")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("share of rounds")
    figure.legend(loc="outside upper center", ncols=min(count, 4))
    return figure


@styled
def learning_curve(curve: pd.DataFrame, title: str) -> Figure:
    """A panel for each baseline and a line for each table size, from a run's curve.csv."""
    baselines = list(dict.fromkeys(curve["baseline"]))
    figure = Figure(figsize=(1.5 + 3.2 * len(baselines), 3.6))
    panels = figure.subplots(1, len(baselines), squeeze=False)[0]
    for axes, baseline in zip(panels, baselines, strict=True):
        axes.axhline(0, color="0.7", linewidth=1)
        for players, line in curve[curve["baseline"] == baseline].groupby("players"):
            axes.plot(line["steps"], line["margin_per_round"], marker="o", ms=3, label=f"{players} players")
            axes.fill_between(line["steps"], line["margin_low"], line["margin_high"], alpha=0.2)
        axes.set_title(f"against {_short(baseline)}", fontsize=10)
        axes.set_xlabel("PPO steps")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    panels[0].set_ylabel("margin a round, with 95% interval")
    if curve["players"].nunique() > 1:
        panels[-1].legend(fontsize=8)
    figure.suptitle(title, fontsize=11)
    return figure


@styled
def sweep_curves(curves: pd.DataFrame, title: str) -> Figure:
    """A column for each baseline, a row for each table size and a line for each setting of a sweep."""
    settings, baselines, sizes = (
        list(dict.fromkeys(curves[key])) for key in ("setting", "baseline", "players")
    )
    width = max(1.5 + 3.2 * len(baselines), 7)
    columns = max(min(int(width / (0.9 + 0.075 * max(map(len, settings)))), len(settings)), 1)
    figure = Figure(figsize=(width, 0.6 + 3 * len(sizes) + 0.22 * -(-len(settings) // columns)))
    panels, lines = figure.subplots(len(sizes), len(baselines), squeeze=False), {}
    for (players, baseline), panel in curves.groupby(["players", "baseline"], sort=False):
        axes = panels[sizes.index(players), baselines.index(baseline)]
        for setting, line in panel.groupby("setting", sort=False):
            dashes, colour = divmod(settings.index(setting), 10)
            style = {"color": f"C{colour}", "linestyle": ("-", "--", ":", "-.")[dashes % 4]}
            [lines[setting]] = axes.plot(line["steps"], line["margin_per_round"], marker="o", ms=3, **style)
            axes.fill_between(
                line["steps"], line["margin_low"], line["margin_high"], color=f"C{colour}", alpha=0.15, lw=0
            )
        axes.axhline(0, color="0.7", linewidth=1, zorder=0)
        axes.set_title(f"against {_short(str(baseline))}, {players} players", fontsize=10)
        axes.set_xlabel("PPO steps")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    for axes in panels[:, 0]:
        axes.set_ylabel("margin a round, with 95% interval")
    figure.legend(lines.values(), map(str, lines), loc="outside lower center", ncols=columns, fontsize=9)
    figure.suptitle(title, fontsize=11)
    return figure
