"""What a sweep found: means across seeds with their intervals, as tables, files and a picture."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sunwise.configs.io.writing import write_atomically
from sunwise.evaluation.reports.formatting import (
    TextTable,
    as_csv,
    estimate_in,
    interval,
    json_records,
    margin,
    percent,
)
from sunwise.evaluation.statistics import Estimate, columns, ratio, seed_mean, unseen_variance
from sunwise.training.runs.run_folder import Run
from sunwise.training.sweeps.grid import Grid

FORMAT = 1
_MEASURES = ("win_rate", "margin_per_round")
_DIFFERENCES = ["setting", "other", "players", "baseline", "win_rate", "win_rate_low", "win_rate_high"]
_DIFFERENCES += ["margin_per_round", "margin_low", "margin_high"]
MOST_PAIRED = 6  # settings


@dataclass
class Sweep:
    """A sweep's results, as DataFrames.

    In `table` and `curves`, `_low` and `_high` are a 95% interval of the mean across seeds. Every run is
    measured on the same deals, so those intervals leave out the luck of the deals. `runs` shows that.
    """

    folder: Path
    grid: Grid
    runs: pd.DataFrame  # each run against each baseline, with that run's own intervals
    table: pd.DataFrame  # each setting against each baseline
    curves: pd.DataFrame  # the same at each point of the learning curve
    seed_curves: pd.DataFrame  # each run's own curve
    differences: pd.DataFrame  # a setting's results less those of an earlier one, `other`, seed by seed

    def summary(self) -> dict[str, Any]:
        """Ready for JSON. An end that cannot be given is None."""
        return {
            "format": FORMAT,
            "name": self.grid.name,
            "seeds": self.grid.seeds,
            "settings": {setting.label: setting.values for setting in self.grid.settings},
            "results": json_records(self.table),
            "differences": json_records(self.differences),
            "runs": json_records(self.runs),
            "curves": json_records(self.curves),
        }

    def text_table(self) -> TextTable:
        rows = self.table.sort_values("players", kind="stable").groupby("baseline", sort=False)
        return TextTable(
            f"{self.grid.name}: means over seeds {', '.join(map(str, self.grid.seeds))}",
            "Brackets hold 95% intervals across seeds, on one set of deals, whose luck runs.csv shows.",
            ["setting", "baseline", "players", "win rate", "margin a round"],
            [
                [row["setting"], row["baseline"], str(row["players"]), percent(row, "win_rate"), margin(row)]
                for _, part in rows
                for row in part.to_dict("records")
            ],
        )

    def differences_table(self) -> TextTable:
        rows = [
            [
                row["setting"],
                row["other"],
                row["baseline"],
                str(row["players"]),
                interval(estimate_in(row, "win_rate"), "+z.1%"),
                margin(row),
            ]
            for row in self.differences.to_dict("records")
        ]
        return TextTable(
            "Differences between settings",
            "Runs of one seed are paired. A difference whose 95% interval includes zero is within noise.",
            ["setting", "less", "baseline", "players", "win rate", "margin a round"],
            rows,
        )

    def write(self) -> None:
        from sunwise.evaluation import plots  # plotting is slow to import

        frames = {
            "runs": self.runs,
            "summary": self.table,
            "curves": self.curves,
            "differences": self.differences,
        }
        for name, frame in frames.items():
            write_atomically(self.folder / f"{name}.csv", as_csv(frame))
        write_atomically(
            self.folder / "summary.json", json.dumps(self.summary(), indent=2, ensure_ascii=False)
        )
        title = f"{self.grid.name}: the mean of {len(self.grid.seeds)} seeds, and each seed as a thin line"
        figure = plots.sweep_curves(self.curves, title, self.seed_curves)
        for kind in "png", "svg", "pdf":
            write_atomically(self.folder / f"curves.{kind}", plots.as_file(figure, kind))


def _differences(runs: pd.DataFrame) -> pd.DataFrame:
    """Of every pair of settings or, if there are many, of each with the first."""
    rows = []
    for (players, baseline), found in runs.groupby(["players", "baseline"], sort=False):
        settings = {
            label: own.set_index("seed")[list(_MEASURES)]
            for label, own in found.groupby("setting", sort=False)
        }
        pairs = list(combinations(settings, 2))
        for other, setting in pairs if len(settings) <= MOST_PAIRED else pairs[: len(settings) - 1]:
            wins, points = (_seed_mean(each) for each in (settings[setting] - settings[other]).to_numpy().T)
            which = {"setting": setting, "other": other, "players": players, "baseline": baseline}
            rows.append(which | columns("win_rate", wins) | columns("margin_per_round", points, "margin"))
    return pd.DataFrame(rows, columns=_DIFFERENCES)


def _seed_mean(values: np.ndarray) -> Estimate:
    """Seeds that agree exactly say nothing of the spread."""
    return seed_mean(values) if np.ptp(values) > 1e-9 else Estimate(float(values[0]), np.nan, np.nan)


def across_seeds(win_rates: np.ndarray, margins: np.ndarray, matches: int) -> dict[str, Any]:
    """From each seed's results over that many matches. Seeds can agree by chance, as when all always win."""
    counts = np.full(len(win_rates), matches)
    wins, low, high = ratio(
        win_rates * matches, counts, unseen_variance(win_rates != np.median(win_rates), 1, counts)
    )
    return (
        {"seeds": len(win_rates)}
        | columns("win_rate", Estimate(wins, *np.clip([low, high], 0, 1).tolist()))
        | columns("margin_per_round", _seed_mean(margins), "margin")
    )


def _mean_curve(lines: Sequence[pd.DataFrame]) -> list[dict[str, Any]]:
    """Seeds reach a point after slightly different steps, so all are read off at the shortest run's."""
    steps = min((line["steps"] for line in lines), key=max)
    rates, margins = (
        np.array([np.interp(steps, line["steps"], line[name]) for line in lines]).T for name in _MEASURES
    )
    matches = lines[0]["matches"].iloc[0]
    return [{"steps": step} | across_seeds(rates[at], margins[at], matches) for at, step in enumerate(steps)]


def summarise(grid: Grid, runs: Sequence[Sequence[Run]], folder: Path) -> Sweep:
    """From the finished runs of each setting."""
    singles, table, curves, seed_curves = [], [], [], []
    for setting, seeded in zip(grid.settings, runs, strict=True):
        found = pd.DataFrame(
            {"setting": setting.label, "seed": run.config.seed, "steps": run.steps}
            | row
            | {"folder": run.folder.relative_to(folder).as_posix()}
            for run in seeded
            for row in run.results.to_dict("records")
        )
        singles.append(found)
        seed_curves += [run.curve.assign(setting=setting.label, seed=run.config.seed) for run in seeded]
        for (players, baseline), rows in found.groupby(["players", "baseline"], sort=False):
            which = {"setting": setting.label, "players": players, "baseline": baseline}
            win_rates, margins = (rows[name].to_numpy() for name in _MEASURES)
            table.append(which | across_seeds(win_rates, margins, rows["matches"].iloc[0]))
            lines = [
                run.curve[(run.curve["players"] == players) & (run.curve["baseline"] == baseline)]
                for run in seeded
            ]
            curves += [which | point for point in _mean_curve(lines)]
    every_run, every_curve = (pd.concat(frames, ignore_index=True) for frames in (singles, seed_curves))
    return Sweep(
        folder,
        grid,
        every_run,
        pd.DataFrame(table),
        pd.DataFrame(curves),
        every_curve,
        _differences(every_run),
    )
