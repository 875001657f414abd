"""A fit's output folder: summary.json, players.csv and a self-contained report.html."""

import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter, PercentFormatter

from sunwise.agents.calls import Attitude
from sunwise.configs.io.writing import write_folder
from sunwise.evaluation.plots import as_png, draw_points, short, styled
from sunwise.evaluation.reports.formatting import TextTable, for_spreadsheets
from sunwise.evaluation.reports.glossary import TERMS
from sunwise.evaluation.reports.page import write_page
from sunwise.evaluation.risk.results import PARAMETERS, Fit
from sunwise.evaluation.statistics import proportion

MOST_NAMED = 60  # players in a figure
_TERMS = {
    name: TERMS[name]
    for name in ("call", "combination", "curvature", "loss aversion", "margin", "percentage point")
} | {
    "call table": "A rule of thumb that looks at the points, the hand and the rival's captures. As a model, "
    "each player follows it with a chance of their own.",
    "credible interval": (
        "The range that holds a parameter with 95% probability, given the answers and the model."
    ),
    "held-out": "Left out while a model was fitted, so that it is a fair test of the model's predictions.",
    "noise": "How erratic a player's answers are. When one answer is worth this much more to them, they "
    "give it 73% of the time.",
    "prospect theory": "The model in which a player weighs each margin by a curvature and a loss aversion. "
    "Here chances are taken as they are.",
    "unidentified": "The player's own answers say little about this parameter.",
}


@styled
def parameters(fit: Fit) -> Figure:
    """Each player's parameters, with their intervals."""
    players, count = fit.players.sort_values("loss_aversion"), len(fit.players)
    figure = Figure((8, 1.3 + 0.2 * min(count, MOST_NAMED)))
    panels = figure.subplots(1, len(PARAMETERS), sharey=True)
    for axes, (name, words) in zip(panels, PARAMETERS.items(), strict=True):
        estimates, lacking = (
            players[[name, f"{name}_low", f"{name}_high"]].to_numpy().T,
            fit.lacking(name)[players.index],
        )
        for chosen, colour in (~lacking.to_numpy(), "C0"), (lacking.to_numpy(), "0.7"):
            draw_points(axes, np.flatnonzero(chosen), estimates[:, chosen], colour, sideways=True)
        axes.set(xscale="log", xlabel=words, ylim=(count - 0.5, -0.5))
        is_narrow = estimates[2].max() / estimates[1].min() < 4
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5, 7) if is_narrow else (1, 2, 5)))
        axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        if name != "noise":
            axes.axvline(1, color="0.6", linewidth=1)
    named = count <= MOST_NAMED
    panels[0].set_yticks(range(count * named), [short(name) for name in players["name"]] * named, fontsize=9)
    return figure


@styled
def predictions(fit: Fit) -> Figure:
    """What margins are worth to the players, and how well that tells when they continue."""
    figure, choices = Figure((8, 3.6)), fit.choices
    left, right = figure.subplots(1, 2)
    attitudes = [Attitude(*row) for row in fit.players[list(PARAMETERS)].to_numpy()]
    margins, chances = np.linspace(-10, 10, 201), np.empty(len(choices.player))
    for at, attitude in enumerate(attitudes):
        left.plot(margins, attitude.value(margins), color="C0", alpha=max(0.15, 1 / len(attitudes)))
        gains = choices.gambles.gains(attitude.curvature, attitude.loss_aversion)
        chances[choices.player == at] = attitude.chance(gains[choices.gamble[choices.player == at]])
    left.plot(margins, margins, "--", color="0.3", linewidth=1, label="a neutral caller")
    left.set(xlabel="margin", ylabel="its worth to each player")
    left.legend()
    bands = [chosen for band in range(10) if (chosen := np.minimum(10 * chances, 9) // 1 == band).sum() >= 5]
    rates = np.array(
        [proportion(1.0 * choices.continued[each], np.ones(each.sum())) for each in bands]
    ).reshape(-1, 3)
    right.plot([0, 1], [0, 1], "--", color="0.3", linewidth=1)
    draw_points(right, [chances[each].mean() for each in bands], rates.T, "C0")
    right.set(xlabel="fitted chance of continuing", ylabel="how often they continued")
    for axis in right.xaxis, right.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    return figure


def write_fit(folder: Path, fit: Fit) -> None:
    summary = json.dumps(fit.summary(), indent=2, ensure_ascii=False)
    write_folder(folder, {"summary.json": summary, "players.csv": for_spreadsheets(fit.players)})
    players, models = fit.tables()
    sections = [
        TextTable(
            "Each player's attitude",
            "Grey marks an unidentified parameter.",
            images=[as_png(parameters(fit))],
        ),
        models,
        TextTable(
            "The fit",
            "On the right, points near the dashed line mean a good fit.",
            images=[as_png(predictions(fit))],
        ),
        players,
    ]
    write_page(folder / "report.html", "fit", fit.heading, fit.conclusion(), sections, _TERMS)
