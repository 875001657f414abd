"""How rules move the point where continuing pays, from trials of several agents under each setting.

Each agent plays its own deals, so the spread between agents holds the luck of both training and cards.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sunwise.agents.calls.rule import is_open
from sunwise.configs.io.writing import write_atomically
from sunwise.evaluation.calls.findings import POINTS
from sunwise.evaluation.calls.sampling import Trials
from sunwise.evaluation.calls.tabulate import EMPTY, FEWEST, Finding, bands
from sunwise.evaluation.reports.formatting import as_csv, plain
from sunwise.evaluation.statistics import Estimate, columns, seed_mean

FORMAT = 1
ALL, NO_OUT = "all first calls", "rival has no out"
CONTINUES = "the agent continues"

Cells = dict[str, dict[str, float]]


def first_calls(trials: Trials) -> pd.DataFrame:
    """Each round's first call, if the caller holds a card, with the `gain` that continuing really made."""
    calls = trials.calls
    gain = trials.follow(calls["own"].to_numpy())[1] - calls["stop_margin"]
    return calls.assign(gain=gain)[is_open(calls) & (calls["depth"] == 0) & (calls["continued"] == 0)]


def break_even(calls: pd.DataFrame) -> float:
    """The points at which a least-squares line through the gains falls to zero. NaN if it does not fall."""
    if len(calls) < FEWEST or calls["points"].nunique() < 2:
        return np.nan
    slope, intercept = np.polyfit(calls["points"], calls["gain"], 1)
    return float(-intercept / slope) if slope < 0 else np.nan


def _mean(values: pd.Series) -> float:
    return float(values.mean()) if len(values) >= FEWEST else np.nan


def measure(trials: Trials) -> Cells:
    """One agent's figures, by table and column."""
    calls = first_calls(trials)
    parts = {ALL: calls, NO_OUT: calls[calls["rival_outs"] == 0]}
    worth = trials.gain(trials.totals(trials.calls["own"].to_numpy())).value
    return {
        "break_even": {name: break_even(part) for name, part in parts.items()},
        "play": {
            CONTINUES: _mean(calls["own"]),
            "gain from continuing": _mean(calls["gain"]),
            "its calls gain, a round": worth,
        },
        **{
            table: {row: _mean(part["gain"][inside]) for row, inside in bands(part["points"], POINTS).items()}
            for table, part in zip(("gains", "gains_with_no_out"), parts.values(), strict=True)
        },
    }


def _across(values: list[float], column: str) -> Estimate:
    """Empty unless every agent gives the figure, since those that do would be no fair sample."""
    if np.isnan(values).any():
        return EMPTY
    found = seed_mean(np.array(values)) if np.ptp(values) else Estimate(values[0], np.nan, np.nan)
    return Estimate(*np.clip(found, 0, 1).tolist()) if column == CONTINUES else found


_GAIN = "The margin after continuing less the margin for stopping, by the points that stopping pays."
_TABLES = {
    "break_even": (
        "The break-even point",
        "At a round's first call, continuing pays on average below this many points: a straight line through "
        "the gains crosses zero there. Below 1, it pays at no score. An out is an unseen card with which a "
        "rival would score from the table.",
    ),
    "play": (
        "What the agents do",
        "The first two columns are over first calls. The last is points over always stopping.",
    ),
    "gains": ("Gain from continuing at a first call", _GAIN),
    "gains_with_no_out": ("The same, when the rival has no out", _GAIN),
}


def findings(measured: Mapping[str, Sequence[Cells]]) -> dict[str, Finding]:
    """From each setting's agents. A table has a row for each setting."""
    found = {}
    for table, (title, note) in _TABLES.items():
        cells = {
            setting: {
                column: _across([each[table][column] for each in agents], column)
                for column in agents[0][table]
            }
            for setting, agents in measured.items()
        }
        style = ".1f" if table == "break_even" else "+.2f"
        found[table] = Finding(title, note, "setting", cells, style, (CONTINUES,))
    return found


@dataclass
class Stakes:
    """What `sunwise.training.stakes` found. Intervals are 95%, across the seeds."""

    folder: Path
    game: str
    rules: dict[str, dict[str, Any]]  # by setting
    start_from: str | None  # the agent that every run began as
    seeds: list[int]
    rounds: int  # that each agent played against itself
    findings: dict[str, Finding]

    @property
    def heading(self) -> str:
        seeds, start = ", ".join(map(str, self.seeds)), self.start_from or "scratch"
        return f"{self.game}: agents trained from {start} with seeds {seeds}; {self.rounds:,} rounds each"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each figure."""
        return pd.DataFrame(
            {"setting": setting, "table": table, "column": column} | columns("value", estimate)
            for table, finding in self.findings.items()
            for setting, row in finding.cells.items()
            for column, estimate in row.items()
        )

    def summary(self) -> dict[str, Any]:
        """What stakes.json and --json hold."""
        facts = {name: getattr(self, name) for name in ("game", "rules", "start_from", "seeds", "rounds")}
        cells = {table: plain(finding.cells) for table, finding in self.findings.items()}
        return {"format": FORMAT, **facts, "findings": cells}

    def write(self) -> None:
        from sunwise.evaluation.calls import figures  # plotting is slow to import
        from sunwise.evaluation.plots import as_png

        write_atomically(self.folder / "stakes.csv", as_csv(self.table.round(4)))
        write_atomically(
            self.folder / "stakes.json", json.dumps(self.summary(), indent=2, ensure_ascii=False)
        )
        write_atomically(self.folder / "stakes.png", as_png(figures.stakes(self.findings), dpi=100))
