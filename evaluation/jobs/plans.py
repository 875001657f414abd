"""plan.json: all that decides a tournament's or a study's results, so that only the same one can resume."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sunwise.configs.io.writing import write_atomically
from sunwise.configs.machine import user_path
from sunwise.evaluation.jobs.folders import changes, held_folder, read_json, refuse_changes

FORMAT = 1
PLAN = "plan.json"

log = logging.getLogger(__name__)


@contextmanager
def planned_folder(
    folder: Path,
    plan: Mapping[str, Any],
    resume: bool,
    movable: Sequence[str] = (),
    start_over: Callable[[], bool] = lambda: False,
) -> Iterator[bool]:
    """Holds a folder for this plan, and says whether the job was begun there before.

    A `movable` key names a file that the job knows by its contents, so it may go by another path. If only
    the user's code has changed, `start_over` may give up what the job has done, and then says so.
    """
    text = json.dumps({"format": FORMAT, **plan}, indent=2)
    with held_folder(folder, PLAN, resume):
        if begun := (folder / PLAN).exists():
            then, now = read_json(folder / PLAN, FORMAT), json.loads(text)
            then |= {key: now[key] for key in movable if then.get(key) and now[key]}
            found = changes(then, now)
            if found and not changes(then | {"code": None}, now) and start_over():
                write_atomically(folder / PLAN, text)
            else:
                refuse_changes(folder, found, ". Undo that, or choose a new folder")
        else:
            if resume:
                log.warning("There is nothing to resume in %s, so it starts from the beginning.", folder)
            write_atomically(folder / PLAN, text)
        yield begun


def plan_text(folder: str | Path | None, name: str = PLAN) -> str:
    """Of the job that was begun there, if any."""
    path = None if folder is None else user_path(folder) / name
    return path.read_text("utf-8", "replace") if path and path.is_file() else ""
