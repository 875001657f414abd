"""Figures of a tournament and of a learning curve. They need no display."""

import io
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Protocol

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import ArrayLike

from sunwise.envs import Game, labels

P = ParamSpec("P")


class Results(Protocol):
    """What is drawn of a tournament's results."""

    @property
    def game(self) -> Game: ...
    @property
    def agents(self) -> list[str]: ...
    @property
    def table(self) -> pd.DataFrame: ...
    @property
    def ratings(self) -> pd.DataFrame: ...
    @property
    def head_to_head(self) -> pd.DataFrame: ...
    @property
    def combinations(self) -> pd.DataFrame: ...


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


def short(name: str) -> str:
    return name if len(name) <= 32 else f"…{name[-31:]}"


def _columns(frame: pd.DataFrame, name: str, stem: str) -> np.ndarray:
    """Values, low ends and high ends."""
    return frame[[name, f"{stem}_low", f"{stem}_high"]].to_numpy(float).T


def _errors(estimates: np.ndarray) -> np.ndarray:
    """The lengths of the bars below and above. Matplotlib draws none for NaN."""
    values, low, high = estimates
    sides = np.array([values - low, high - values])
    return np.where(np.isfinite(sides), sides.clip(0), np.nan)


def _explain(axes: Axes, note: str) -> None:
    assert axes.figure
    axes.figure.supxlabel(note, fontsize=9, color="0.35")


def draw_points(
    axes: Axes, places: ArrayLike, estimates: np.ndarray, colour: Any, sideways: bool = False
) -> None:
    """Each of `estimates` (values, low ends, high ends) as a dot on a bar, or as a ring if it has no ends."""
    at, (values, low, high) = np.asarray(places, float), estimates
    way = slice(None, None, -1 if sideways else 1)
    missing = np.isnan(low) | np.isnan(high)
    ends = np.where(np.isfinite([low, high]), [low, high], values)[:, ~missing]
    (axes.hlines if sideways else axes.vlines)(at[~missing], ends[0], ends[1], colour)
    for end in low, high:
        seen = np.isfinite(end) & ~missing
        axes.plot(*(at[seen], end[seen])[way], "|" if sideways else "_", color=colour, ms=6)
    axes.plot(*(at[~missing], values[~missing])[way], "o", color=colour, ms=4)
    if (rings := missing & np.isfinite(values)).any():
        axes.plot(*(at[rings], values[rings])[way], "o", color=colour, mfc="white", ms=6, zorder=3)
        _explain(axes, "A ring is a figure with too little data for an interval.")


def draw_line(
    axes: Axes, places: ArrayLike, estimates: np.ndarray, colour: Any, linestyle: str = "-", label: str = ""
) -> Line2D:
    """A line in the band of its intervals. A band needs two neighbours, so a lone point gets a bar."""
    at, (values, low, high) = np.asarray(places, float), estimates
    [line] = axes.plot(at, values, marker="o", ms=3.5, color=colour, linestyle=linestyle, label=label)
    axes.fill_between(at, low, high, color=colour, alpha=0.18, linewidth=0)
    bounded = np.pad(np.isfinite(low) & np.isfinite(high), 1)
    banded = bounded[1:-1] & (bounded[:-2] | bounded[2:])
    draw_points(axes, at[~banded], estimates[:, ~banded], colour)
    return line


def _dots(axes: Axes, frame: pd.DataFrame, name: str, stem: str, even: float, label: str) -> None:
    axes.axvline(even, color="0.7", linewidth=1)
    draw_points(axes, range(len(frame)), _columns(frame, name, stem), "C0", sideways=True)
    for end, side, arrow in ("low", 0.01, "<"), ("high", 0.99, ">"):  # an unbounded end runs to the edge
        for row in np.flatnonzero(np.isinf(frame[f"{stem}_{end}"])):
            edge = axes.get_yaxis_transform()
            line = {"arrowstyle": "-", "color": "C0", "linestyle": ":", "linewidth": 1.5}
            axes.annotate("", (frame[name][row], row), (side, row), textcoords=edge, arrowprops=line)
            axes.plot(side, row, arrow, color="C0", ms=4, transform=edge, clip_on=False)
            axes.margins(x=0.2)
            _explain(axes, "A dotted arrow is an interval with no end on that side.")
    axes.set_xlabel(label)
    axes.grid(axis="y", color="0.93")


@styled
def standings(results: Results) -> Figure:
    """Draws each agent's results in a tournament, with their intervals."""
    figure = Figure(figsize=(9, 1 + 0.45 * len(results.agents)))
    left, middle, right = figure.subplots(1, 3, sharey=True)
    _dots(left, results.table, "margin_per_round", "margin", 0, "margin a round")
    _dots(middle, results.table, "win_rate", "win_rate", 1 / results.game.players, "win rate")
    _dots(right, results.ratings, "rating", "rating", 0, "rating")
    middle.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    left.set_yticks(range(len(results.agents)), map(short, results.agents))
    left.set_ylim(len(results.agents) - 0.5, -0.5)
    return figure


@styled
def head_to_head(results: Results) -> Figure:
    """Draws by how many points a round each agent led each other one."""
    names, count = results.agents, len(results.agents)
    leads = results.head_to_head.pivot_table("margin_per_round", "agent", "rival", dropna=False)
    matrix = leads.loc[names, names].to_numpy()
    reach = 1.7 * np.abs(np.nan_to_num(matrix)).max() or 1
    longest = max(len(short(name)) for name in names)
    figure = Figure(figsize=(1.5 + 0.08 * longest + 0.8 * count, 1.2 + 0.035 * longest + 0.55 * count))
    axes = figure.subplots()
    axes.imshow(matrix, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
    for row, column in zip(*np.nonzero(np.isfinite(matrix)), strict=True):
        axes.text(
            column, row, f"{matrix[row, column]:+z.{2 if reach < 17 else 1}f}", ha="center", va="center"
        )
    axes.set_xticks(range(count), map(short, names), rotation=25, ha="right")
    axes.set_yticks(range(count), map(short, names))
    axes.set(xlabel="over this one, in points a round", ylabel="this agent's lead")
    return figure


@styled
def combinations(results: Results) -> Figure:
    """Draws how often each agent scored each combination."""
    lines, count = results.game.lines, len(results.agents)
    figure = Figure(figsize=(9, 4 + 0.22 * (count // 4)))
    axes = figure.subplots()
    for index, (agent, frame) in enumerate(results.combinations.groupby("agent", sort=False)):
        places = np.arange(len(lines)) + 0.8 * ((index + 0.5) / count - 0.5)
        errors = _errors(_columns(frame, "rate", "rate"))
        if np.isnan(errors).any():
            _explain(axes, "A bar with no black line has too little data for an interval.")
        axes.bar(
            places, frame["rate"], 0.8 / count, yerr=errors, label=short(str(agent)), error_kw={"lw": 0.8}
        )
    axes.set_xticks(range(len(lines)), map(labels.label, lines), rotation=35, ha="right")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("share of rounds")
    figure.legend(loc="outside upper center", ncols=min(count, 4))
    return figure


@styled
def learning_curve(curve: pd.DataFrame, title: str) -> Figure:
    """A panel for each baseline and a line for each table size, from a run's curve.csv."""
    baselines, sizes = list(dict.fromkeys(curve["baseline"])), sorted(set(curve["players"]))
    figure = Figure(figsize=(1.5 + 3.2 * len(baselines), 3.6))
    panels = figure.subplots(1, len(baselines), squeeze=False)[0]
    for axes, baseline in zip(panels, baselines, strict=True):
        axes.axhline(0, color="0.7", linewidth=1)
        for players, line in curve[curve["baseline"] == baseline].groupby("players"):
            margins, colour = _columns(line, "margin_per_round", "margin"), f"C{sizes.index(players)}"
            draw_line(axes, line["steps"], margins, colour, label=f"{players} players")
        axes.set_title(f"against {short(baseline)}", fontsize=10)
        axes.set_xlabel("training steps")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    panels[0].set_ylabel("margin a round, with 95% interval")
    if len(sizes) > 1:
        panels[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
    figure.suptitle(title, fontsize=11)
    return figure


@styled
def sweep_curves(curves: pd.DataFrame, title: str, seeds: pd.DataFrame | None = None) -> Figure:
    """A column for each baseline, a row for each table size and a line for each setting of a sweep.

    `seeds` has the curves of single runs, which are drawn as thin lines.
    """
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
            margins, style = _columns(line, "margin_per_round", "margin"), ("-", "--", ":", "-.")[dashes % 4]
            lines[setting] = draw_line(axes, line["steps"], margins, f"C{colour}", style)
            if seeds is not None:
                own = seeds[
                    (seeds[["players", "baseline", "setting"]] == [players, baseline, setting]).all(axis=1)
                ]
                for _, run in own.groupby("seed"):
                    axes.plot(
                        run["steps"], run["margin_per_round"], style, color=f"C{colour}", lw=0.6, alpha=0.7
                    )
        axes.axhline(0, color="0.7", linewidth=1, zorder=0)
        axes.set_title(f"against {short(str(baseline))}, {players} players", fontsize=10)
        axes.set_xlabel("training steps")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    for axes in panels[:, 0]:
        axes.set_ylabel("margin a round, with 95% interval")
    above: dict[str, Any] = {"loc": "outside upper center", "title": title, "title_fontsize": 11}
    figure.legend(lines.values(), map(str, lines), ncols=columns, fontsize=9, **above)
    return figure


def as_file(figure: Figure, kind: str, dpi: int = 130) -> bytes:
    """As `png`, `svg` or `pdf`. It grows to hold a title or a legend that is wider than the figure."""
    image, undated = io.BytesIO(), {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    with mpl.rc_context({"svg.hashsalt": "sunwise", "pdf.fonttype": 42}):  # publishers refuse Type 3 fonts
        figure.savefig(image, format=kind, dpi=dpi, bbox_inches="tight", metadata=undated.get(kind))
    return image.getvalue()


def as_png(figure: Figure, dpi: int = 130) -> bytes:
    return as_file(figure, "png", dpi)
