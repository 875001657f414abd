"""Runs a sweep: a run folder for each setting and seed, on a runner's workers."""

import json
import tempfile
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sunwise.configs.errors import InputError, short_list
from sunwise.configs.io.writing import append_whole, write_atomically, write_unless_open
from sunwise.configs.machine import user_path
from sunwise.evaluation.jobs.checkpoints import LATEST, Checkpoints
from sunwise.evaluation.jobs.folders import held_folder, read_json
from sunwise.evaluation.jobs.interrupts import STOPS, Interrupts
from sunwise.evaluation.jobs.news import Progress, tell
from sunwise.evaluation.jobs.runner import Runner
from sunwise.training.runs import run_folder
from sunwise.training.runs.run_folder import CONFIG, EVENTS, RECORD
from sunwise.training.runs.running import advance
from sunwise.training.schema import Config
from sunwise.training.selfplay.participants import Participants
from sunwise.training.sweeps.devices import Devices
from sunwise.training.sweeps.grid import Grid, Seeds, load_grid
from sunwise.training.sweeps.results import FORMAT, Sweep, summarise

MARKER = "sweep.json"
LEG_SECONDS = 25.0  # of a run on a cluster, after which its checkpoint comes home
_ELSEWHERE = "For a separate sweep, choose another folder with --out"


class _Entry(NamedTuple):
    """One run of the sweep."""

    setting: int
    config: Config
    folder: Path


class _Leg(NamedTuple):
    """A stretch of a run, as it goes to a worker and as it comes back."""

    setting: int  # its config goes with the job, since it may hold a user's classes
    seed: int
    folder: Path
    files: dict[str, bytes] | None = None  # the run folder by value, for a worker that cannot see it
    error: InputError | None = None
    device: str = "cpu"


@dataclass(frozen=True)
class _Training:
    name: str
    participants_by_setting: list[Participants]  # by setting
    leg_seconds: float

    def __call__(self, leg: _Leg) -> _Leg:
        """An error comes back as a value, so that one bad run does not end the night's others."""
        if leg.files is None:
            return leg._replace(
                error=self._advance(leg, leg.folder, partial(_tell, leg.folder), float("inf"))
            )
        with tempfile.TemporaryDirectory(prefix="sunwise-") as scratch:
            for name, data in leg.files.items():
                Path(scratch, name).write_bytes(data)
            error = self._advance(leg, Path(scratch), None, self.leg_seconds)
            paths = (path for path in Path(scratch).rglob("[!.]*") if path.is_file())
            files = {path.relative_to(scratch).as_posix(): path.read_bytes() for path in paths}
        return leg._replace(files=files if RECORD in files else None, error=error)

    def _advance(
        self, leg: _Leg, folder: Path, progress: Progress | None, seconds: float
    ) -> InputError | None:
        participants = self.participants_by_setting[leg.setting]
        threads = (
            participants.parts.config.threads or 1
        )  # `auto` is one here, where other runs have the other cores
        config = participants.parts.config.model_copy(
            update={"seed": leg.seed, "threads": threads, "device": leg.device}
        )
        try:
            advance(config, participants, folder, self.name, True, progress, seconds)
        except InputError as error:
            return InputError(f"{leg.folder}: {error}")
        return None


def _tell(folder: Path, stage: str, done: int, total: int) -> None:
    """The sweep must not look in run.json for this: on Windows, an open file cannot be replaced."""
    tell((folder, {"training": done / total, "evaluating": 1}.get(stage, 0)))


def _outgoing(folder: Path) -> dict[str, bytes]:
    """What a worker needs of a run folder. The log stays behind, since it only grows."""
    checkpoints = Checkpoints(folder)
    paths = [folder / CONFIG, checkpoints.latest, checkpoints.previous]
    return {path.name: path.read_bytes() for path in paths if path.exists()}


def _bring_home(folder: Path, files: dict[str, bytes]) -> None:
    """In an order that leaves a folder fit to resume at every moment."""
    checkpoints = Checkpoints(folder)
    checkpoints.load()  # learns whether the latest is fit to become the previous
    files.pop(checkpoints.previous.name, None)
    with held_folder(folder, CONFIG, resume=True):
        write_atomically(folder / CONFIG, files.pop(CONFIG))
        record, events, checkpoint = files.pop(RECORD), files.pop(EVENTS), files.pop(LATEST, None)
        for name, data in files.items():
            (write_unless_open if name.startswith("curve") else write_atomically)(folder / name, data)
        if checkpoint:
            checkpoints.put(checkpoint)
        append_whole(folder / EVENTS, events)
        write_atomically(folder / RECORD, record)
        if not checkpoint:
            checkpoints.clear()


def _refuse_omissions(folder: Path, entries: list[_Entry]) -> None:
    """The summaries are written afresh from `entries`, so they would lose any other finished run."""
    others = set(folder.glob("*/seed-*/")) - {entry.folder for entry in entries}
    if omitted := sorted(run.relative_to(folder).as_posix() for run in others if run_folder.is_finished(run)):
        raise InputError(
            f"{folder} has finished runs that this sweep leaves out: {short_list(omitted, 10)}. "
            f"To add to them, name their values and seeds too. {_ELSEWHERE}"
        )


def sweep(
    source: str | Path,
    grid: Mapping[str, Any] | None = None,
    seeds: Seeds | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    out: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Trains every setting of a grid with every seed. Finished runs are skipped, and others resumed.

    Args:
        source: a preset's name, a config file or a sweep file.
        grid: the values to try for each key, such as `{"ppo.gae_lambda": [0.8, 0.95]}`.
        seeds: the seeds, or how many (default 3).
        overrides: changes to every run.
        out: the sweep's folder (default: `runs/sweep-NAME-KEYS`). A later call may add values and
            seeds, but must still name every run that has finished there.
        workers: how many runs at once (default: one for each core).
        ray: instead of `workers`, the address of a Ray cluster.
    """
    load = partial(load_grid, source, grid or {}, seeds, overrides or {})
    plan = load()
    if begun := sorted(_folder_of(plan, out).glob("*/seed-*/")):
        plan = load(begun)
    return run_grid(plan, out, workers, ray, progress)


def _folder_of(plan: Grid, out: str | Path | None) -> Path:
    return run_folder.RUNS / plan.folder_name if out is None else user_path(out)


def run_grid(
    plan: Grid, out: str | Path | None, workers: int | None, ray: str | None, progress: Progress | None
) -> Sweep:
    """`sweep` for any list of settings."""
    folder = _folder_of(plan, out)
    with run_folder.weights_as_begun(sorted(folder.glob("*/seed-*/"))):
        participants_by_setting = [Participants(setting.config) for setting in plan.settings]
    entries = [
        _Entry(index, setting.config.model_copy(update={"seed": seed}), setting.run_folder(folder, seed))
        for seed in plan.seeds  # a whole seed first, so that all settings can be compared early
        for index, setting in enumerate(plan.settings)
    ]
    with Runner(workers, ray) as runner, held_folder(folder, MARKER, resume=True):
        if (folder / MARKER).exists():
            read_json(folder / MARKER, FORMAT)
        else:
            write_atomically(folder / MARKER, json.dumps({"format": FORMAT, "job": "sweep"}))
        _refuse_omissions(folder, entries)
        for entry in entries:
            run_folder.check_same_run(
                entry.folder, entry.config, participants_by_setting[entry.setting], _ELSEWHERE
            )
        try:
            with Interrupts(), runner:  # the workers save their runs before the folder is let go
                _train_all(runner, plan.name, participants_by_setting, entries, progress or (lambda *_: None))
        except (*STOPS, InputError) as stop:
            stop.__notes__ = [f"The runs are saved in {folder}. The same command goes on from there."]
            raise
        runs: list[list[run_folder.Run]] = [[] for _ in plan.settings]
        for entry in entries:
            runs[entry.setting].append(run_folder.read_run(entry.folder, entry.config))
        found = summarise(plan, runs, folder)
        found.write()
    return found


def _train_all(
    runner: Runner,
    name: str,
    participants_by_setting: list[Participants],
    entries: list[_Entry],
    report: Progress,
) -> None:
    unfinished = {entry.folder: entry for entry in entries if not run_folder.is_finished(entry.folder)}
    devices = Devices(runner)
    queue, errors = deque(unfinished.values()), []
    shares: dict[Path, float] = {}  # of each run that has begun

    def hear(news: tuple[Path, float]) -> None:
        shares.update([news])
        report(
            "training", int(100 * (len(entries) - len(unfinished) + sum(shares.values()))), 100 * len(entries)
        )

    def next_leg() -> _Leg | None:
        if not queue or not devices.has_room(queue[0].config.device):
            return None
        setting, config, folder = queue.popleft()
        files = _outgoing(folder) if runner.cluster else None
        return _Leg(setting, config.seed, folder, files, device=devices.take(folder, config.device))

    report("training", 100 * (len(entries) - len(unfinished)), 100 * len(entries))
    job = _Training(name, participants_by_setting, LEG_SECONDS)
    cores = max(entry.config.threads or 1 for entry in entries)
    gpus = int(any(entry.config.device.startswith("cuda") for entry in entries))
    for _, _, folder, files, error, _ in runner.drain(job, next_leg, hear, cores, gpus):
        devices.give_back(folder)
        entry = unfinished[folder]
        if files:
            _bring_home(entry.folder, files)
        if error:
            errors.append(error)
        elif not run_folder.is_finished(entry.folder):
            queue.appendleft(entry)
        hear((entry.folder, run_folder.read_record(entry.folder).get("progress", 0)))  # no worker has it now
    if errors:
        raise InputError(f"{len(errors)} of {len(entries)} runs failed. The first was {errors[0]}")
