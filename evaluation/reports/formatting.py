"""Results as tables of text, shared by the terminal, the HTML report and the leaderboard."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from sunwise.evaluation.statistics import Estimate

Row = Mapping[Any, Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class TextTable(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def _interval(row: Row, name: str, stem: str, style: str) -> str:
    return interval(Estimate(row[name], row[f"{stem}_low"], row[f"{stem}_high"]), style)


def interval(estimate: Estimate, style: str) -> str:
    value, *ends = estimate
    if math.isnan(value):
        return "-"
    if any(map(math.isnan, ends)):
        return f"{value:{style}} [no interval]"
    return f"{value:{style}} [{ends[0]:{style}}, {ends[1]:{style}}]".replace("inf", "∞")


def percent(row: Row, name: str) -> str:
    return _interval(row, name, name, ".1%")


def margin(row: Row, stem: str = "margin") -> str:
    return _interval(row, f"{stem}_per_round", stem, "+.3f" if abs(row[f"{stem}_per_round"]) < 10 else "+.1f")


def rating(row: Row) -> str:
    return _interval(row, "rating", "rating", "+.0f")


def as_text(names: pd.Series) -> pd.Series:
    """Names that a spreadsheet will not run as formulas."""
    return names.mask(names.str.startswith(_FORMULA_STARTS), "'" + names)


def as_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV in which every name is `as_text`."""
    frame = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        frame[column] = as_text(frame[column].astype(str))
    return frame.to_csv(header=header, index=False, lineterminator="\n")


def for_spreadsheets(frame: pd.DataFrame) -> bytes:
    """A whole CSV file. Excel reads UTF-8 only after a byte order mark."""
    return as_csv(frame.round(4)).encode("utf-8-sig", "replace")


def plain(data: Any) -> Any:
    """Data that JSON can hold: an estimate becomes its value and interval, and NaN becomes None."""
    if isinstance(data, Estimate):
        return {"value": plain(data.value), "ci": [plain(data.low), plain(data.high)]}
    if isinstance(data, Mapping):
        return {key: plain(value) for key, value in data.items()}
    if isinstance(data, list):
        return [plain(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data


def json_records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as dictionaries, with each `x_low` and `x_high` joined as `x_ci`."""

    def plain(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    def entries(row: dict[Any, Any]) -> Iterable[tuple[str, Any]]:
        for key, value in row.items():
            if key.endswith("_low"):
                stem = key.removesuffix("_low")
                yield f"{stem}_ci", [plain(value), plain(row[f"{stem}_high"])]
            elif not key.endswith("_high"):
                yield key, plain(value)

    return [dict(entries(row)) for row in frame.to_dict("records")]
