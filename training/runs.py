"""A training run from config to results, and the folder that keeps it."""

import io
import json
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from sunwise.agents.agent_file import NAME_IN_RUN, save_agent
from sunwise.configs.errors import InputError
from sunwise.configs.files import claim_folder, write_atomically
from sunwise.evaluation import plots
from sunwise.evaluation.results import json_records
from sunwise.evaluation.tournaments import Progress, against_table
from sunwise.training import provenance
from sunwise.training.config import Config, find_config, load_config, resolve
from sunwise.training.selfplay import SelfPlayPPO

FORMAT = 1
RUNS = Path("runs")


@dataclass
class Run:
    """A finished run. Name `folder` wherever an agent is wanted."""

    folder: Path
    config: Config
    curve: pd.DataFrame
    results: pd.DataFrame  # the agent alone against each baseline, at each table size
    steps: int
    seconds: float  # of PPO


def train(
    config: str | Path | Config,
    overrides: Mapping[str, Any] | None = None,
    *,
    out: str | Path | None = None,
    name: str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Trains by self-play, saves the agent, and plays it against the baselines.

    Args:
        config: a preset's name, a config file or a Config.
        overrides: changes to a preset or file, such as `{"seed": 1, "ppo.games": 512}`.
        out: a new or empty folder. By default the next free `runs/NAME`, `runs/NAME-2` and so on.
        name: what the run is called; by default after its preset.
        progress: told the stage, how much of it is done and how much there is.
    """
    if isinstance(config, Config):
        if overrides:
            raise InputError("overrides apply to a preset or file, not to a Config")
        name, config = name or config.game, resolve(config)
    else:
        name, config = name or find_config(config).stem, load_config(config, overrides)
    if out is not None and Path(out).is_dir():
        claim_folder(Path(out))  # refuses before the wait for the compiler
    threads = torch.get_num_threads()
    torch.set_num_threads(config.threads)
    try:
        model = SelfPlayPPO(config)
        recorder = _Recorder(model, _new_folder(name, out), name, progress or (lambda *_: None))
        return recorder.run()
    finally:
        torch.set_num_threads(threads)


def _new_folder(name: str, out: str | Path | None) -> Path:
    """Claims a folder by making its `tensorboard`, which only one of two processes can do."""
    for number in count(1):
        folder = Path(out) if out is not None else RUNS / (name if number == 1 else f"{name}-{number}")
        if out is None and folder.exists():
            continue
        claim_folder(folder)
        try:
            (folder / "tensorboard").mkdir()
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot write in {folder}: {error.strerror}") from None
    return folder


class _Recorder:
    """Drives a model and keeps its folder up to date."""

    def __init__(self, model: SelfPlayPPO, folder: Path, name: str, progress: Progress) -> None:
        self.model, self.folder, self.name, self.progress = model, folder, name, progress
        self.config = model.config
        self.curve: list[pd.DataFrame] = []
        self.started = time.perf_counter()
        self.facts = {
            "preset": name,
            "seed": self.config.seed,
            "commit": provenance.commit(),
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": provenance.versions(),
        }

    def run(self) -> Run:
        model, config = self.model, self.config
        write_atomically(self.folder / "config.yaml", config.to_yaml())
        if config.rules["deck"]:
            shutil.copyfile(config.rules["deck"], self.folder / "deck.yaml")
        self._save("running")
        model.set_logger(Logger(None, [TensorBoardOutputFormat(str(self.folder / "tensorboard"))]))
        try:
            self._train()
            self._save("trained")
            results = self._evaluate(config.evaluation.matches, config.evaluation.seed, self.progress)
        except BaseException:
            self._save("interrupted")
            raise
        finally:
            model.logger.close()
        self._save("finished", {"evaluation_seed": config.evaluation.seed, "results": json_records(results)})
        curve = pd.concat(self.curve, ignore_index=True)
        return Run(self.folder, config, curve, results, model.num_timesteps, model.seconds)

    def _train(self) -> None:
        model, config = self.model, self.config
        for _ in model.imitation_updates():
            self.progress("imitating", min(model.imitated, config.imitation.steps), config.imitation.steps)
        total = int(60 * config.minutes + 1) if config.minutes else config.steps
        self.progress("training", 0, total)
        self._add_curve_point()
        points = 0
        for _ in model.updates():
            self.progress("training", int(min(model.progress, 1) * total), total)
            if (reached := int(model.progress * config.evaluation.curve_points)) > points:
                points = reached
                self._add_curve_point()
                self._save("running")

    def _evaluate(self, matches: int, seed: int, progress: Progress) -> pd.DataFrame:
        agent = self.model.agent(self.name)
        rows: list[dict[str, Any]] = []
        pairs = [
            (game, baseline) for game in self.model.games for baseline in self.config.evaluation.baselines
        ]
        for game, baseline in pairs:
            progress("evaluating", len(rows), len(pairs))
            found = against_table(game, agent, baseline, matches, seed)
            rows.append({"players": game.players, "baseline": baseline} | found)
        progress("evaluating", len(rows), len(pairs))
        return pd.DataFrame(rows)

    def _add_curve_point(self) -> None:
        """The curve has other deals than the final table, so that watching it cannot flatter that."""
        settings, steps = self.config.evaluation, self.model.num_timesteps
        point = self._evaluate(settings.curve_matches, settings.seed + 1, lambda *_: None)
        point.insert(0, "steps", steps)
        self.curve.append(point)
        for row in point.to_dict("records"):
            self.model.logger.record(
                f"margin/{row['baseline']}, {row['players']} players", row["margin_per_round"]
            )
        self.model.logger.dump(steps)
        curve, image = pd.concat(self.curve), io.BytesIO()
        write_atomically(self.folder / "curve.csv", curve.to_csv(index=False))
        sample = f"{settings.curve_matches:,} matches a point, evaluation seed {settings.seed + 1}"
        title = f"{self.name}, seed {self.config.seed}\n{sample}"
        plots.learning_curve(curve, title).savefig(image, format="png", dpi=120)
        write_atomically(self.folder / "curve.png", image.getvalue())

    def _save(self, status: str, results: Mapping[str, Any] | None = None) -> None:
        model = self.model
        facts = self.facts | {
            "players": self.config.players,
            "steps": model.num_timesteps,
            "imitation_steps": model.imitated,
            "seconds": round(time.perf_counter() - self.started, 1),
            "ppo_cpu_seconds": round(model.cpu_seconds, 1),
        }
        history = facts | {"config": self.config.model_dump(mode="json")}
        save_agent(self.folder / NAME_IN_RUN, model.policy.frozen().weights, model.games[0], history)
        record = {"format": FORMAT, "status": status, **facts, **(results or {})}
        write_atomically(self.folder / "run.json", json.dumps(record, indent=2, ensure_ascii=False))
