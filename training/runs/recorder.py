"""Drives a model through its run, and keeps the run's folder up to date."""

import json
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from stable_baselines3.common.logger import Logger

from sunwise.agents.networks.agent_file import NAME_IN_RUN
from sunwise.agents.networks.torch_module import NetworkChangedError
from sunwise.configs.code.parts import describe_failure
from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import write_atomically, write_unless_open
from sunwise.evaluation import plots
from sunwise.evaluation.jobs.checkpoints import Checkpoints
from sunwise.evaluation.jobs.folders import refuse_changes
from sunwise.evaluation.jobs.interrupts import STOPS, Interrupts
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.plots import as_png
from sunwise.evaluation.reports.formatting import as_csv, json_records
from sunwise.evaluation.tournaments.running import against_table
from sunwise.training.algorithms.expert_iteration import ExpertIteration
from sunwise.training.runs import provenance, state
from sunwise.training.runs.events import EventFile
from sunwise.training.runs.run_folder import (
    CONFIG,
    CURVE,
    DECK,
    EVENTS,
    FORMAT,
    RECORD,
    VALUE_FUNCTION,
    Callback,
    identity_changes,
    preset_digest,
    read_record,
    resume_command,
)
from sunwise.training.trainer import DivergedError, SelfPlay

DRAWING_SECONDS = 20  # between pictures of the curve, each of which costs as much as an update or two

log = logging.getLogger(__name__)


class Recorder:
    """The checkpoint alone says where a run stands. The other files are written from that."""

    def __init__(
        self, model: SelfPlay, folder: Path, name: str, progress: Progress, callback: Callback | None = None
    ) -> None:
        self.model, self.folder, self._progress, self._callback = model, folder, progress, callback
        self._callers: BaseException | None = None  # what the caller raised to stop the run
        self.config = model.config
        self.checkpoints, self.interrupts = Checkpoints(folder), Interrupts()
        self.events = EventFile(folder / EVENTS)
        self.curve: list[dict[Any, Any]] = []
        self.points = -1  # how many of the curve's points are passed; the one before self-play is point 0
        self.started = self.next_drawing = time.perf_counter()
        self.facts: dict[str, Any] = {
            "preset": name,
            "preset_digest": preset_digest(name),
            "seed": self.config.seed,
            "commit": provenance.commit(),
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": provenance.versions(),
            "made_for": model.participants.identity(),
        }

    def progress(self, stage: str, done: int, total: int) -> None:
        self._call(self._progress, stage, done, total)

    def _call(self, callers: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return callers(*arguments)
        except BaseException as error:
            self._callers = error
            raise

    def _is_called_off(self, new_rows: list[dict[Any, Any]]) -> bool:
        """By the callback."""
        if not self._callback:
            return False
        model = self.model
        metrics = {
            "steps": model.num_timesteps,
            "progress": min(model.progress, 1.0),
            "seconds": time.perf_counter() - self.started,
            "losses": dict(model.losses),
            "curve": json_records(pd.DataFrame(new_rows)),
        }
        answer = self._call(self._callback, metrics)
        return isinstance(answer, bool | np.bool_) and not answer

    def run(self, seconds: float) -> None:
        """Finishes the run, or stops at a checkpoint after `seconds`."""
        deadline, settings = time.perf_counter() + seconds, self.config.evaluation
        self._open()
        with self.interrupts:
            try:
                self._checkpoint("running")
                if status := self._train(deadline):
                    self._checkpoint(status)
                    return
                self._checkpoint("trained")
                results = self._evaluate(settings.matches, settings.seed, self.progress)
            except BaseException as error:
                self._record_stop(error)
                raise
        found = {"evaluation_seed": settings.seed, "results": json_records(results)}
        if not write_unless_open(self.folder / CURVE, curve := as_csv(pd.DataFrame(self.curve))):
            log.warning("%s is open in another program, so the whole curve is in %s.", CURVE, RECORD)
            found["curve"] = curve
        self._publish("finished", found)
        self.checkpoints.clear()

    def _record_stop(self, error: BaseException) -> None:
        """Saves what is whole, and says in run.json and on the error how the run stands."""
        ending = {"status": "interrupted"}
        if error is not self._callers and not isinstance(error, (*STOPS, OSError)):
            said = str(error) if isinstance(error, InputError) else describe_failure(error)
            ending = {"status": "failed", "error": said}
        record: dict[str, Any] = {}
        with suppress(OSError):  # the first error says more
            if self.interrupts.whole and not isinstance(error, OSError):
                self._checkpoint(ending["status"])
            if record := read_record(self.folder):
                self._write_record(record | ending)
        if isinstance(error, DivergedError):
            steps = record.get("steps", 0) + record.get("imitation_steps", 0)
            error.add_note(
                f"{self.folder} keeps the last good checkpoint and its agent, from step {steps:,}."
            )
        elif error is self._callers or isinstance(error, (*STOPS, InputError)):
            error.add_note(f"The run is saved. To go on: {resume_command(self.folder)}")

    def _open(self) -> None:
        model, folder = self.model, self.folder
        if not (folder / CONFIG).exists():
            write_atomically(folder / CONFIG, self.config.to_yaml())
        if model.participants.deck is not None and not (folder / DECK).exists():
            write_atomically(folder / DECK, model.participants.deck)
        if checkpoint := self.checkpoints.load():
            saved = checkpoint.facts["run"]
            refuse_changes(folder, identity_changes(saved["facts"]["made_for"], self.facts["made_for"]))
            try:
                state.restore(model, checkpoint)
            except NetworkChangedError as error:
                raise InputError(f"cannot resume {folder}: {error}") from None
            except (KeyError, ValueError, RuntimeError) as error:
                release = saved["facts"]["versions"]["sunwise"]
                raise InputError(f"the checkpoint in {folder} needs Sunwise {release}: {error}") from None
            self.facts, self.curve, self.points = saved["facts"], saved["curve"], saved["points"]
            self.started -= saved["seconds"]
        model.set_logger(Logger(None, [self.events]))

    def _train(self, deadline: float) -> str:
        """Gives a status if the run ends early. It makes one update at least, so that each call gets on."""
        model, config = self.model, self.config
        total = int(60 * config.minutes + 1) if config.minutes else config.steps or 1
        updated, told = False, len(self.curve)
        while True:
            if model.is_imitating:
                self.progress("imitating", model.imitated, config.imitation.steps)
            else:
                if config.imitation.steps:
                    self.progress("imitating", config.imitation.steps, config.imitation.steps)
                self.progress("training", int(min(model.progress, 1) * total), total)
                if (reached := int(model.progress * config.evaluation.curve_points)) > self.points:
                    self._add_curve_point(reached)
            if updated:
                new_rows, told = self.curve[told:], len(self.curve)
                if self._is_called_off(new_rows):
                    return "stopped"
            if model.progress >= 1 and not model.is_imitating:
                return ""
            if updated and time.perf_counter() > deadline:
                return "running"
            if self.checkpoints.due:
                self._checkpoint("running")
            with self.interrupts.step():
                model.imitate() if model.is_imitating else model.update()
            updated = True

    def _evaluate(self, matches: int, seed: int, progress: Progress) -> pd.DataFrame:
        model, baselines = self.model, self.config.evaluation.baselines
        agent = model.agent(self.facts["preset"])
        rows: list[dict[str, Any]] = []
        pairs = [(game, baseline) for game in model.games for baseline in baselines]
        for game, baseline in pairs:
            progress("evaluating", len(rows), len(pairs))
            found = against_table(game, agent, model.participants.agent(baseline, game), matches, seed)
            rows.append({"players": game.players, "baseline": baseline} | found)
        progress("evaluating", len(rows), len(pairs))
        return pd.DataFrame(rows)

    def _add_curve_point(self, number: int) -> None:
        """The curve has other deals than the final table, so that watching it cannot flatter that."""
        settings, steps = self.config.evaluation, self.model.num_timesteps
        self._checkpoint("running")  # a slow baseline must not put the last updates at risk
        with self.model.naming_the_step():
            point = self._evaluate(settings.curve_matches, settings.seed + 1, lambda *_: None)
        point.insert(0, "steps", steps)
        rows = point.to_dict("records")
        curve = pd.DataFrame(self.curve + rows)
        write_unless_open(self.folder / CURVE, as_csv(curve))
        sample = f"{settings.curve_matches:,} matches a point, evaluation seed {settings.seed + 1}"
        title = f"{self.facts['preset']}, seed {self.config.seed}\n{sample}"
        if self.model.progress >= 1 or time.perf_counter() > self.next_drawing:
            write_unless_open(self.folder / "curve.png", as_png(plots.learning_curve(curve, title), dpi=120))
            self.next_drawing = time.perf_counter() + DRAWING_SECONDS
        with self.interrupts.step():
            self.curve, self.points = self.curve + rows, number
            for row in rows:
                tag = f"margin/{row['baseline']}, {row['players']} players"
                self.model.logger.record(tag, row["margin_per_round"])
            self.model.logger.dump(steps)

    def _checkpoint(self, status: str) -> None:
        with self.interrupts.step():
            checkpoint = state.capture(self.model)
            checkpoint.facts["run"] = {
                "facts": self.facts,
                "curve": self.curve,
                "points": self.points,
                "seconds": time.perf_counter() - self.started,
            }
            self.checkpoints.save(checkpoint)
            self.events.flush()
            self._publish(status)

    def _publish(self, status: str, results: Mapping[str, Any] | None = None) -> None:
        model = self.model
        facts = self.facts | {
            "players": self.config.players,
            "steps": model.num_timesteps,
            "imitation_steps": model.imitated,
            "seconds": round(time.perf_counter() - self.started, 1),
            "ppo_seconds": round(model.seconds, 1),
            "ppo_cpu_seconds": round(model.cpu_seconds, 1),
        }
        model.save_agent(self.folder / NAME_IN_RUN, facts)
        if isinstance(model.algorithm, ExpertIteration) and (forecast := model.algorithm.forecast()):
            write_atomically(self.folder / VALUE_FUNCTION, forecast.encoded())
        record = {"format": FORMAT, "status": status, "progress": min(model.progress, 1.0), **facts}
        self._write_record(record | dict(results or {}))

    def _write_record(self, record: Mapping[str, Any]) -> None:
        write_atomically(self.folder / RECORD, json.dumps(record, indent=2, ensure_ascii=False))
