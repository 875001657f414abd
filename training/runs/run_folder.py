"""Reading run folders: what a finished run found, and which run a config would resume."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from io import StringIO
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from sunwise.agents.loading.stored import stored_network
from sunwise.agents.networks.agent_file import open_agent
from sunwise.agents.networks.shipped import weights_as_in
from sunwise.agents.networks.spec import is_private
from sunwise.agents.trained import TrainedAgent
from sunwise.configs import presets
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import check_format
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.configs.machine import command_line
from sunwise.envs import Game
from sunwise.evaluation.jobs.folders import changes, read_json, refuse_changes
from sunwise.evaluation.reports.formatting import as_text, from_json_records
from sunwise.training.config import Source, Typed, as_written, find_config, read_config
from sunwise.training.continuing import FITTED_KEYS, with_true_start
from sunwise.training.parts import Parts
from sunwise.training.schema import FORMAT as CONFIG_FORMAT
from sunwise.training.schema import Config
from sunwise.training.selfplay.participants import Participants, game_identity
from sunwise.training.trust import TRUSTED, code_named

FORMAT = 1
RUNS = Path("runs")
CONFIG, DECK, RECORD, CURVE = "config.yaml", "deck.yaml", "run.json", "curve.csv"
VALUE_FUNCTION = "value-function.safetensors"  # of expert iteration
EVENTS = "tensorboard/events.out.tfevents.sunwise"

Callback = Callable[[dict[str, Any]], object]


@dataclass
class Run:
    """A run that has finished, or that a callback stopped. Name `folder` wherever an agent is wanted."""

    folder: Path
    config: Config
    curve: pd.DataFrame  # the learning curve, as in curve.csv
    results: pd.DataFrame  # the agent alone against each baseline, at each table size; empty if stopped
    steps: int
    seconds: float  # the time spent in self-play
    imitation_steps: int = 0  # before self-play, and not counted in `steps`

    def agent(self, temperature: float = 0.0, seed: int | None = None) -> TrainedAgent:
        """The trained agent, made with the config's own model and encoder, even those of a notebook."""
        game, spec = self.config.games()[0], Parts(self.config).spec
        parts = (spec.model, spec.encoder) if spec else ()
        network = stored_network(self.folder, open_agent(self.folder, game), game, *parts)
        agent = TrainedAgent(game, network, temperature, seed)
        agent.name = self.folder.name
        return agent


def read_record(folder: Path) -> dict[str, Any]:
    """run.json, or nothing for a run that has yet to write it."""
    return read_json(folder / RECORD, FORMAT) if (folder / RECORD).exists() else {}


def is_finished(folder: Path) -> bool:
    return read_record(folder).get("status") == "finished"


def read_run(folder: Path, config: Config) -> Run:
    record = read_record(folder)
    is_stopped = record["status"] == "stopped"
    try:  # run.json has the curve only if its own file could not be written
        source = StringIO(record["curve"]) if "curve" in record else folder / CURVE
        has_none = is_stopped and not (folder / CURVE).exists()  # it was still imitating
        curve = (
            pd.DataFrame(columns=["baseline"])
            if has_none
            else pd.read_csv(source, converters={"baseline": str})
        )
    except (OSError, ValueError) as error:
        raise InputError(f"{folder / CURVE} is missing or damaged: {error}") from None
    results, names = from_json_records(record.get("results", [])), pd.Series(config.evaluation.baselines)
    as_typed = dict(zip(as_text(names), names, strict=True))
    curve["baseline"] = curve["baseline"].replace(as_typed)  # the file guards spreadsheets from formulas
    return Run(
        folder,
        config,
        curve,
        results,
        record["steps"],
        record["ppo_seconds"],
        record.get("imitation_steps", 0),
    )


def _decisive(config: Config, game: Game) -> dict[str, Any]:
    """The keys that make a run what it is. Hardware may change, and a deck is known by its contents."""
    rules = game.options_schema.parse(config.rules, "rules")
    return config.model_dump(mode="json", exclude={"format", "device", "threads"}) | {
        "rules": rules.model_dump(mode="json", exclude={"players", "deck"})
    }


def saved_config(folder: Path) -> Config:
    data, source = read_yaml(folder / CONFIG), str(folder / CONFIG)
    check_format(data, CONFIG_FORMAT, source)
    return with_true_start(Config.parse(data, source))


def preset_digest(name: str) -> str | None:
    """Of a preset's settings, as this release has them."""
    path = presets().get(name)
    return hashlib.sha256(repr(read_yaml(path)).encode()).hexdigest()[:16] if path else None


def begun_by_older_preset(
    source: Source, overrides: Mapping[str, Any], folders: Iterable[Path]
) -> Path | None:
    """The last of these runs that this command began before its preset changed. Its own config stands in."""
    if isinstance(source, Mapping) or (path := find_config(source)) not in presets().values():
        return None
    for folder in reversed(list(folders)):
        record = read_record(folder)
        if record.get("preset") == path.stem and record.get("preset_digest") != preset_digest(path.stem):
            with suppress(InputError):  # it is then judged as any other run
                if not _changes(folder, read_config(folder / CONFIG, overrides).config, None):
                    return folder
    return None


def begun_as_written(typed: Typed, folders: Iterable[Path]) -> bool:
    """Whether release 0.2.0, or an earlier one, began one of these runs with this config."""
    old = (folder for folder in folders if (record := read_record(folder)) and "preset_digest" not in record)
    return any(not _changes(folder, as_written(typed), None) for folder in old)


def weights_as_begun(folders: Iterable[Path]) -> AbstractContextManager[None]:
    """`ppo` stands for the weights that it did in the last of these runs, or the last that is unfinished."""
    begun = [folder for folder in folders if (folder / RECORD).is_file()]
    last = ([folder for folder in begun if not is_finished(folder)] or begun)[-1:]
    return weights_as_in(str([read_record(folder).get("made_for") for folder in last]))


def _named_as_saved(config: Config, saved: Config) -> Config:
    """A file beside a config is saved by its whole path, but its name stays as typed once it is gone."""
    paths = [Path(name) for name in (*saved.opponents, saved.start_from) if name and Path(name).is_absolute()]

    def whole(name: str) -> str:
        tail = tuple(part for part in Path(name).parts if part != "..")
        return next((str(path) for path in paths if path.parts[-len(tail) :] == tail), name)

    opponents = {whole(name): share for name, share in config.opponents.items()}
    start = config.start_from and whole(config.start_from)
    return config.model_copy(update={"opponents": opponents, "start_from": start})


def _changes(folder: Path, config: Config, participants: Participants | None) -> list[str]:
    """Without participants, the agents' weights are not compared."""
    saved = saved_config(folder)
    if saved.game != config.game:
        return changes({"game": saved.game}, {"game": config.game})
    then, order = read_record(folder).get("made_for"), "the order of opponents"
    game = (participants.games if participants else config.games())[0]
    if participants is None:
        config, now = _named_as_saved(config, saved), (then or {}) | game_identity(game)
    else:
        now = participants.identity()
    return (
        changes(_decisive(saved, game), _decisive(config, game))
        or changes({order: list(saved.opponents)}, {order: list(config.opponents)})
        or identity_changes(then or now, now)
    )


def identity_changes(then: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """Which agents a run has is a matter of its config, so only those in both are compared."""
    both = then.get("weights", {}).keys() & now.get("weights", {}).keys()
    old, new = (
        each | {"weights": {name: each["weights"][name] for name in sorted(both)}} for each in (then, now)
    )
    return changes(old, new)


def resume_command(folder: Path) -> str:
    named = code_named(saved_config(folder))
    if any(map(is_private, named)):
        return f"call train as before, with out={str(folder)!r} and resume=True"
    return command_line("sunwise", "train", f"{folder}{TRUSTED if named else ''}", "--resume")


def check_same_run(
    folder: Path, config: Config, participants: Participants, advice: str | None = None
) -> None:
    if (folder / CONFIG).is_file():
        own = f"Begin another run with a new --out, or go on with this one: {resume_command(folder)}"
        refuse_changes(folder, _changes(folder, config, participants), f". {advice or own}")


def runs_named(name: str) -> list[Path]:
    """`runs/NAME`, `runs/NAME-2` and so on, in order."""
    numbered = [
        (int(found[1] or 1), path.parent)
        for path in RUNS.glob(f"*/{CONFIG}")
        if (found := re.fullmatch(rf"{re.escape(name)}(?:-(\d+))?", path.parent.name))
    ]
    return [folder for _, folder in sorted(numbered)]


def find_run(name: str, config: Config, participants: Participants) -> Path | None:
    """This config's unfinished run in `runs`, or else its latest, or else another config's unfinished one."""
    folders = runs_named(name)
    same = [folder for folder in folders if not _changes(folder, config, participants)]
    unfinished = [folder for folder in same if not is_finished(folder)]
    if len(unfinished) > 1:
        raise InputError(f"{' and '.join(map(str, unfinished))} are unfinished; choose one with --out")
    # The last kind is refused later, by its keys: it may be the run that was meant, with a --set forgotten.
    candidates = unfinished or same or [folder for folder in folders if not is_finished(folder)]
    return candidates[-1] if candidates else None


def find_finished(folders: list[Path], typed: Typed) -> Path | None:
    """The last of these in which this config has finished, judged without loading its agents."""
    unknown = FITTED_KEYS if typed.config.start_from else {"ppo.horizon"}

    def matters(change: str) -> bool:
        key = change.partition(" ")[0]
        return key in typed.chosen or not {key, key.partition(".")[0]} & unknown

    finished = [folder for folder in folders if is_finished(folder)]
    found = [folder for folder in finished if not any(map(matters, _changes(folder, typed.config, None)))]
    return found[-1] if found else None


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
