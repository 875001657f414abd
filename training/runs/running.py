"""A training run from config to results."""

import logging
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sunwise.agents.warm_up import compiled_beside
from sunwise.configs.errors import InputError
from sunwise.configs.machine import user_path
from sunwise.evaluation.jobs.folders import check_folder, held_folder
from sunwise.evaluation.jobs.news import Progress
from sunwise.training.config import (
    Source,
    Typed,
    as_written,
    check_agents,
    find_config,
    fitted,
    is_a_runs,
    read_config,
    resolve,
    source_name,
)
from sunwise.training.runs import run_folder
from sunwise.training.runs.run_folder import CONFIG, Callback, Run
from sunwise.training.schema import EXPERT_ITERATION, Config
from sunwise.training.selfplay.participants import Participants

log = logging.getLogger(__name__)


def train(
    config: Source | Config,
    overrides: Mapping[str, Any] | None = None,
    *,
    out: str | Path | None = None,
    resume: bool = False,
    name: str | None = None,
    progress: Progress | None = None,
    callback: Callback | None = None,
    ray: str | None = None,
) -> Run:
    """Trains by self-play, saves the agent, and plays it against the baselines.

    Args:
        config: a preset's name, a config file, a run folder, a dictionary of its keys or a Config.
        overrides: changes to a preset or file, such as `{"seed": 1, "ppo.games": 512}`.
        out: a new or empty folder. By default the next free `runs/NAME`, `runs/NAME-2` and so on.
        resume: go on with the run in `out`; without `out`, with the run folder given as `config`, or
            with this config's run in `runs`. A finished run is left as it is, and a missing one begun.
        name: what the run is called; by default after its preset.
        progress: told the stage, how much of it is done and how much there is.
        callback: called after each update with a dictionary of `steps`, `progress`, `seconds`, `losses`
            and `curve`, the rows of any new point of the learning curve. If it returns `False`,
            the run stops at a checkpoint, with its agent saved and no final results.
        ray: the address of a Ray cluster, on which `expert-iteration` then runs its search.
    """
    source = source_name(config)
    request = _request(config, overrides, None if out is None else user_path(out), resume, name)
    typed, folder, name = request.typed, request.folder, request.name
    folders = [folder] if folder else run_folder.runs_named(name)
    with run_folder.weights_as_begun(folders if resume else []):
        try:
            if request.is_whole:
                config = typed.config
            elif resume and run_folder.begun_as_written(typed, folders):
                config = as_written(typed)
            else:
                config = fitted(typed, source)
            check_agents(config, source)
        except InputError:  # a finished run no longer needs its agents
            if resume and (finished := run_folder.find_finished(folders, typed)):
                return run_folder.read_run(finished, typed.config)
            raise
        participants = Participants(config)
    if ray is not None and config.algorithm != EXPERT_ITERATION:
        raise InputError(f"only the algorithm {EXPERT_ITERATION} runs on Ray; for many runs, use a sweep")
    participants.parts.warn_of_nameless()
    if resume:
        folder = folder or run_folder.find_run(name, config, participants)
        if folder is None or not folder.exists():
            log.warning("There is no run to resume in %s, so a new one begins.", folder or run_folder.RUNS)
    with compiled_beside(participants.games[0], "heuristic"):
        folder = advance(config, participants, folder, name, resume, progress, callback=callback, ray=ray)
        return run_folder.read_run(folder, config)


class _Request(NamedTuple):
    """What the arguments of `train` come to."""

    typed: Typed
    is_whole: bool  # whether the config stands as it is, with nothing to take from its `start_from`
    folder: Path | None
    name: str


def _request(
    source: Source | Config,
    overrides: Mapping[str, Any] | None,
    out: Path | None,
    resume: bool,
    name: str | None,
) -> _Request:
    if isinstance(source, Config | Mapping):
        if isinstance(source, Config) and overrides:
            raise InputError("overrides apply to a preset or file, not to a Config")
        typed = (
            Typed(resolve(source), frozenset())
            if isinstance(source, Config)
            else read_config(source, overrides)
        )
        return _Request(typed, isinstance(source, Config), out, name or typed.config.games()[0].name)
    path = find_config(source)
    record = run_folder.read_record(path.parent) if path.name == CONFIG else {}
    name = name or str(record.get("preset", path.stem))
    own = _own_folder(source, overrides or {}, out, name) if resume else None
    if own and path.name != CONFIG:
        source = own / CONFIG
    return _Request(read_config(source, overrides), own is not None, own or out, name)


def _own_folder(source: str | Path, overrides: Mapping[str, Any], out: Path | None, name: str) -> Path | None:
    """The run to resume, if it is to go on by the config that it has stored."""
    path = find_config(source)
    if is_a_runs(path, source):
        return path.parent if out is None or out.resolve() == path.parent.resolve() else None
    unfinished = (each for each in run_folder.runs_named(name) if not run_folder.is_finished(each))
    return run_folder.begun_by_older_preset(source, overrides, [out] if out else unfinished)


def advance(
    config: Config,
    participants: Participants,
    folder: Path | None,
    name: str,
    resume: bool,
    progress: Progress | None = None,
    seconds: float = float("inf"),
    callback: Callback | None = None,
    ray: str | None = None,
) -> Path:
    """Trains in the folder, to the end or to a checkpoint after `seconds`, and returns that folder."""
    if folder is not None:  # answers before the wait for torch and the compiler
        if resume:
            run_folder.check_same_run(folder, config, participants)
            if run_folder.is_finished(folder):
                return folder
        check_folder(folder, CONFIG, resume)

    import torch

    from sunwise.training.runs.recorder import Recorder
    from sunwise.training.trainer import SelfPlay

    threads = torch.get_num_threads()
    has_own_threads = (config.overlap or config.algorithm == EXPERT_ITERATION) and not participants.parts.spec
    torch.set_num_threads(1 if has_own_threads else config.threads or 1)
    try:
        model = SelfPlay(config, participants, ray=ray)
        folder = folder or run_folder.new_folder(name)
        with closing(model), held_folder(folder, CONFIG, resume):
            run_folder.check_same_run(
                folder, config, participants
            )  # another process may have been here meanwhile
            if not run_folder.is_finished(folder):
                Recorder(model, folder, name, progress or (lambda *_: None), callback).run(seconds)
    finally:
        torch.set_num_threads(threads)
    return folder
