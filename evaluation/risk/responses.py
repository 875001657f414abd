"""Reads participants' responses to a task, as its page or a spreadsheet has saved them."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

from sunwise.configs.errors import InputError, short_list
from sunwise.configs.io.schema import fold
from sunwise.configs.io.yaml_files import read_text
from sunwise.configs.machine import user_path
from sunwise.evaluation.risk.choices import Choices, Gambles, Task

COLUMNS = "participant", "trial", "answer"
ANSWERS = {"stop": False, "continue": True}
SUFFIXES = ".csv", ".tsv", ".txt"
_MOST_BYTES = 200_000_000
_GUARDED = re.compile(r"^'(?=[=+\-@])")  # so that a spreadsheet would not run it as a formula
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d+")  # as a spreadsheet rewrites a long number

Row = tuple[str, dict[str, str]]  # where it stands, and its cells by their columns

log = logging.getLogger(__name__)


def _is_header(cells: list[str]) -> bool:
    return set(COLUMNS) <= set(map(fold, cells))


def _rows_of_file(path: Path) -> Iterator[Row]:
    """Lines above the header are passed over, and so is the header again, as in files that were joined."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is a workbook; save its sheet as CSV")
    text, names = read_text(path, _MOST_BYTES).replace("\N{BYTE ORDER MARK}", ""), list[str]()
    top = text.splitlines()[:50]
    delimiter = next(
        (d for line in top for d in ",;\t|" if _is_header(next(csv.reader([line], delimiter=d), []))), None
    )
    if not delimiter:
        raise InputError(f"{path} has no header row with the columns {', '.join(COLUMNS)}")
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            where = f"{path}, row {number}"
            if _is_header(cells):
                names = list(map(fold, cells))
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise InputError(f"{where}: the column {twice[0]} is there twice")
            elif names and "".join(cells).strip():
                if "".join(cells[len(names) :]).strip():
                    raise InputError(f"{where} has {len(cells)} cells, but the header has {len(names)}")
                yield where, dict(zip(names, (" ".join(cell.split()) for cell in cells), strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, row {number + 1} cannot be read: {error}") from None


def _rows(source: str | Path | pd.DataFrame) -> Iterable[Row]:
    if isinstance(source, pd.DataFrame):
        if not _is_header(list(map(str, source.columns))):
            raise InputError(f"the responses should have the columns {', '.join(COLUMNS)}")
        texts = source.rename(columns=lambda name: fold(str(name))).astype(object).fillna("").astype(str)
        return [(f"row {at}", row) for at, row in enumerate(texts.to_dict("records"), 1)]  # type: ignore[misc]
    if not (path := user_path(source)).is_dir():
        return _rows_of_file(path)
    every = (
        each for each in sorted(path.rglob("*")) if each.is_file() and not each.name.startswith((".", "~$"))
    )
    files = [each for each in every if each.suffix.lower() in (*SUFFIXES, ".xlsx", ".xls", ".ods")]
    if not files:
        raise InputError(f"{source} holds no file that ends in {', '.join(SUFFIXES)}")
    return (row for file in files for row in _rows_of_file(file))


def _as_number(text: str) -> str:
    """A spreadsheet may write trial 7 as 7.0, 007 or 7E+00."""
    is_number = re.fullmatch(r"\d+([.,]\d+)?(E\+\d\d)?", text)
    return f"{float(text.replace(',', '.')):.15g}" if is_number else fold(text)


def read_responses(source: str | Path | pd.DataFrame, task: Task) -> Choices:
    places = {_as_number(trial.id): at for at, trial in enumerate(task.trials)}
    answers: dict[tuple[str, int], tuple[bool, str]] = {}
    blank, repeated = [], []
    for where, row in _rows(source):
        name, trial, answer = (row.get(column, "") for column in COLUMNS)
        if not name:
            raise InputError(f"{where} names no participant")
        if _ROUNDED.fullmatch(name):
            raise InputError(
                f"{where}: a spreadsheet has rounded the id to {name}; import that column as text"
            )
        if task.task and row.get("task", "") not in ("", task.task):
            raise InputError(f"{where} is from the task {row['task']!r:.40}, but --task names {task.task!r}")
        if (place := places.get(_as_number(trial))) is None:
            raise InputError(f"{where}: the task has no trial {trial!r:.40}")
        if fold(answer) in ("", "na"):
            blank.append(where)
            continue
        if (continued := ANSWERS.get(fold(answer))) is None:
            raise InputError(f"{where}: the answer should be stop or continue, not {answer!r:.40}")
        earlier, there = answers.setdefault((_GUARDED.sub("", name), place), (continued, where))
        if earlier != continued:
            raise InputError(
                f"{where}: {name!r:.40} gave trial {trial} the other answer in {there}; keep one of them"
            )
        repeated += [where] if there != where else []
    for rows, what in (blank, "with no answer"), (repeated, "that repeat an earlier one"):
        if rows:
            log.warning("Rows %s are left out (%d): %s", what, len(rows), short_list(rows, 3))
    if not answers:
        raise InputError(
            f"there is no answer in {source if isinstance(source, str | Path) else 'the responses'}"
        )
    names = {name: at for at, name in enumerate(sorted({name for name, _ in answers}))}
    table = np.array(sorted((names[name], place, given) for (name, place), (given, _) in answers.items()))
    return Choices(Gambles(task.trials), list(names), table[:, 0], table[:, 1], table[:, 2] > 0)
