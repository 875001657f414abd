"""Tables of estimates, as text and as JSON."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.evaluation.reports.formatting import TextTable, interval
from sunwise.evaluation.statistics import Estimate, proportion, skewed_ratio

FEWEST = 30  # calls; a cell with fewer is left empty
EMPTY = Estimate(math.nan, math.nan, math.nan)


class Finding(NamedTuple):
    """A table whose cells are estimates, counts or text, by row and then by column."""

    title: str
    note: str
    corner: str  # what the rows are
    cells: dict[str, dict[str, Any]]
    style: str = "+.2f"
    rates: tuple[str, ...] = ()  # the rows and columns that are shown as percentages instead
    row_labels: Mapping[str, str] = {}  # what a reader is shown in place of a key that JSON keeps
    column_labels: Mapping[str, str] = {}

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.cells.values() for column in row))

    def row_label(self, row: str) -> str:
        return self.row_labels.get(row, row)

    def column_label(self, column: str) -> str:
        return self.column_labels.get(column, column)

    def _shown(self, row: str, column: str) -> str:
        cell = self.cells[row].get(column, "")
        if isinstance(cell, Estimate):
            style = ".1%" if {row, column} & set(self.rates) else self.style
            bare = math.isnan(cell.low) and not math.isnan(cell.value)  # it rests on one match
            return f"{cell.value:{style}}" if bare else interval(cell, style)
        return f"{cell:,}" if isinstance(cell, int) else str(cell)

    def text(self) -> TextTable:
        columns = self.columns
        rows = [[self.row_label(row), *(self._shown(row, each) for each in columns)] for row in self.cells]
        return TextTable(self.title, self.note, [self.corner, *map(self.column_label, columns)], rows)

    def frame(self) -> pd.DataFrame:
        """The table as text, for a notebook to show. Its rows and columns go by their keys."""
        shown = self._replace(row_labels={}, column_labels={}).text()
        return pd.DataFrame(list(shown.rows), columns=list(shown.header)).set_index(self.corner)


def mean_over(calls: pd.DataFrame, values: pd.Series, fewest: int = FEWEST) -> Estimate:
    """The mean of `values` at these calls, or their rate if they are truths. Matches are the groups."""
    if len(calls) < fewest:
        return EMPTY
    _, match = np.unique(calls["match"], return_inverse=True)
    sums, counts = np.bincount(match, values[calls.index].to_numpy(float)), np.bincount(match)
    if values.dtype == bool:
        return proportion(sums, counts)
    seen = values[values != 0]
    return skewed_ratio(sums, counts, float((seen**2).mean()) ** 0.5 if len(seen) else 1.0)


def bands(values: pd.Series, starts: list[int]) -> dict[str, pd.Series]:
    """Which values fall in each band, by its label. The last band has no end."""
    found = {}
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        label = f"{start}+" if stop is None else str(start) if stop == start + 1 else f"{start}–{stop - 1}"
        found[label] = values.between(start, math.inf if stop is None else stop - 1)
    return found


def grid(
    calls: pd.DataFrame, values: pd.Series, rows: Mapping[str, pd.Series], columns: Mapping[str, pd.Series]
) -> dict[str, dict[str, Any]]:
    """The mean of `values` over the calls of each row and column."""
    matches = calls[["match"]]
    return {
        row: {column: mean_over(matches[inside & among], values) for column, among in columns.items()}
        for row, inside in rows.items()
    }
