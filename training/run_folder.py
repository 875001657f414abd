"""Reading run folders: what a finished run found, and which run a config would resume."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from sunwise.configs.errors import InputError
from sunwise.configs.files import read_yaml
from sunwise.configs.schema import check_format
from sunwise.envs import game_class
from sunwise.evaluation.jobs.folders import changes, read_json, refuse_changes
from sunwise.training.cast import Cast
from sunwise.training.config import FORMAT as CONFIG_FORMAT
from sunwise.training.config import Config

FORMAT = 1
RUNS = Path("runs")
CONFIG, DECK, RECORD, CURVE = "config.yaml", "deck.yaml", "run.json", "curve.csv"
EVENTS = "tensorboard/events.out.tfevents.sunwise"


@dataclass
class Run:
    """A finished run. Name `folder` wherever an agent is wanted."""

    folder: Path
    config: Config
    curve: pd.DataFrame
    results: pd.DataFrame  # the agent alone against each baseline, at each table size
    steps: int
    seconds: float  # of PPO


def read_record(folder: Path) -> dict[str, Any]:
    """run.json, or nothing for a run that has yet to write it."""
    return read_json(folder / RECORD, FORMAT) if (folder / RECORD).exists() else {}


def is_finished(folder: Path) -> bool:
    return read_record(folder).get("status") == "finished"


def read_run(folder: Path, config: Config) -> Run:
    record, rows = read_record(folder), []
    for saved in record["results"]:
        row: dict[str, Any] = {}
        for key, value in saved.items():
            stem = key.removesuffix("_ci")
            row |= {key: value} if stem == key else {f"{stem}_low": value[0], f"{stem}_high": value[1]}
        rows.append({key: float("nan") if value is None else value for key, value in row.items()})
    try:
        curve = pd.read_csv(folder / CURVE, converters={"baseline": str})
    except (OSError, ValueError) as error:
        raise InputError(f"{folder / CURVE} is missing or damaged: {error}") from None
    return Run(folder, config, curve, pd.DataFrame(rows), record["steps"], record["ppo_seconds"])


def _decisive(config: Config) -> dict[str, Any]:
    """The keys that make a run what it is. Hardware may change, and a deck is known by its contents."""
    rules = game_class(config.game).options_schema.parse(config.rules, "rules")
    return config.model_dump(mode="json", exclude={"format", "device", "threads"}) | {
        "rules": rules.model_dump(mode="json", exclude={"players", "deck"})
    }


def _changes(folder: Path, config: Config, cast: Cast) -> list[str]:
    data, source = read_yaml(folder / CONFIG), str(folder / CONFIG)
    check_format(data, CONFIG_FORMAT, source)
    saved = Config.parse(data, source)
    if saved.game != config.game:
        return changes({"game": saved.game}, {"game": config.game})
    now, order = cast.identity(), "the order of opponents"
    return (
        changes(_decisive(saved), _decisive(config))
        or changes({order: list(saved.opponents)}, {order: list(config.opponents)})
        or changes(read_record(folder).get("made_for", now), now)
    )


def check_same_run(folder: Path, config: Config, cast: Cast) -> None:
    if (folder / CONFIG).is_file():
        advice = f". To go on with its own settings: sunwise train {folder} --resume"
        refuse_changes(folder, _changes(folder, config, cast), advice)


def find_run(name: str, config: Config, cast: Cast) -> Path | None:
    """Among `runs/NAME`, `runs/NAME-2` and so on: this config's unfinished run, or else its latest."""
    numbered = [
        (int(found[1] or 1), path.parent)
        for path in RUNS.glob(f"*/{CONFIG}")
        if (found := re.fullmatch(rf"{re.escape(name)}(?:-(\d+))?", path.parent.name))
    ]
    folders = [folder for _, folder in sorted(numbered)]
    same = [folder for folder in folders if not _changes(folder, config, cast)]
    unfinished = [folder for folder in same if not is_finished(folder)]
    if len(unfinished) > 1:
        raise InputError(f"{' and '.join(map(str, unfinished))} are unfinished; choose one with --out")
    candidates = unfinished or same or folders  # the last is refused later, by its keys
    return candidates[-1] if candidates else None


def new_folder(name: str) -> Path:
    """Makes the next free folder in `runs`, which only one of two processes can do."""
    for number in count(1):
        folder = RUNS / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir(parents=True)
            break
        except OSError as error:
            if not (folder.exists() or folder.is_symlink()):
                raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    return folder
