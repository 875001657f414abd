"""A chart shows each interval that there is, and no other, and hides nothing."""

import io

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.image import imread

from sunwise.evaluation import plots
from sunwise.evaluation.calls import figures
from sunwise.evaluation.calls.tabulate import Finding
from sunwise.evaluation.plots import as_png
from sunwise.evaluation.statistics import Estimate

NAN = np.nan


def drawn(values, lows, highs):
    """The bars as (place, low, high), the places of the rings, and the note under the chart."""
    axes = (figure := Figure()).subplots()
    plots.draw_line(axes, range(len(values)), np.array([values, lows, highs]), "C0")
    bars = [(a[0], a[1], b[1]) for a, b in axes.collections[-1].get_segments()]
    rings = [x for line in axes.lines if line.get_markerfacecolor() == "white" for x in line.get_xdata()]
    return bars, rings, figure.get_supxlabel()


def test_a_lone_point_gets_a_bar_and_neighbours_a_band():
    assert drawn([1, 2, NAN, 5], [0, 1, NAN, 3], [2, 3, NAN, 7]) == ([(3, 3, 7)], [], "")


def test_a_missing_interval_is_a_ring_with_a_note_and_no_bar():
    bars, rings, note = drawn([1, 2], [0, NAN], [2, NAN])
    assert (bars, rings) == ([(0, 0, 2)], [1]) and "too little data" in note


def curve():
    rows = [(steps, "greedy", players, 1, 0, 2, "a setting") for steps in (1, 2) for players in (2, 3)]
    names = ["steps", "baseline", "players", "margin_per_round", "margin_low", "margin_high", "setting"]
    return pd.DataFrame(rows, columns=names)


def test_no_legend_lies_over_a_panel():
    cells = {row: {column: Estimate(1, 0, 2) for column in ("one column", "another")} for row in "123"}
    keys = "turns rival lead match_player rules robustness break_even gains_with_no_out"
    found = dict.fromkeys(keys.split(), Finding("", "", "", cells))
    charts = [draw(found) for draw in (figures.gains, figures.lead, figures.robustness, figures.stakes)]
    for figure in *charts, plots.learning_curve(curve(), ""), plots.sweep_curves(curve(), ""):
        figure.draw_without_rendering()
        legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
        assert legends
        assert not any(
            each.get_window_extent().overlaps(axes.bbox) for each in legends for axes in figure.axes
        )


def test_a_long_title_is_not_cut():
    image = imread(io.BytesIO(as_png(plots.learning_curve(curve(), "a long title " * 12), dpi=50)))
    assert (image[:, [0, 1, -2, -1], :3] == 1).all()  # nothing touches the sides
