"""Results as tables of text, shared by the terminal, the HTML report and the leaderboard."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from sunwise.evaluation.statistics import Estimate, columns

Row = Mapping[Any, Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class TextTable(NamedTuple):
    """A part of a report, as a terminal or a page shows it. Only a page shows the images."""

    title: str
    note: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    images: Sequence[bytes] = ()  # PNGs


def estimate_in(row: Row, name: str, stem: str | None = None) -> Estimate:
    """Reads an estimate back from its three `columns`."""
    return Estimate(row[name], row[f"{stem or name}_low"], row[f"{stem or name}_high"])


def interval(estimate: Estimate, style: str) -> str:
    value, *ends = estimate
    if math.isnan(value):
        return "-"
    if any(map(math.isnan, ends)):
        return f"{value:{style}} [no interval]"
    return f"{value:{style}} [{ends[0]:{style}}, {ends[1]:{style}}]".replace("inf", "∞")


def percent(row: Row, name: str) -> str:
    return interval(estimate_in(row, name), ".1%")


def margin(row: Row, stem: str = "margin") -> str:
    found = estimate_in(row, f"{stem}_per_round", stem)
    return interval(found, "+.3f" if abs(found.value) < 10 else "+.1f")


def rating(row: Row) -> str:
    return interval(estimate_in(row, "rating"), "+.0f")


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
    if isinstance(data, list) or type(data) is tuple:
        return [plain(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data


def flatten(fields: Row) -> dict[str, Any]:
    """A row of columns. The ends of an estimate `x`, or of JSON's `x_ci`, become `x_low` and `x_high`."""
    row: dict[str, Any] = {}
    for key, value in fields.items():
        if isinstance(value, Estimate):
            row |= columns(key, value)
        elif key.endswith("_ci"):
            stem = key.removesuffix("_ci")
            row[f"{stem}_low"], row[f"{stem}_high"] = value
        else:
            row[key] = value
    return row


def from_json_records(records: Iterable[Row]) -> pd.DataFrame:
    """The inverse of `json_records`."""
    rows = map(flatten, records)
    return pd.DataFrame({key: math.nan if it is None else it for key, it in row.items()} for row in rows)


def json_records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as dictionaries, with each `x_low` and `x_high` joined as `x_ci`."""

    def entries(row: dict[Any, Any]) -> Iterable[tuple[str, Any]]:
        for key, value in row.items():
            if key.endswith("_low"):
                stem = key.removesuffix("_low")
                yield f"{stem}_ci", [plain(value), plain(row[f"{stem}_high"])]
            elif not key.endswith("_high"):
                yield key, plain(value)

    return [dict(entries(row)) for row in frame.to_dict("records")]
