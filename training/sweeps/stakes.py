"""Trains an agent for each of a list of rule settings, and measures where continuing pays under each."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sunwise.agents import load_agent
from sunwise.agents.networks.shipped import shipped_weights
from sunwise.agents.search.valuation import Model
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold, whole_number
from sunwise.configs.io.yaml_files import parse_assignments
from sunwise.envs import make_game
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.fishing.calls import require_calls
from sunwise.evaluation.calls import tasks
from sunwise.evaluation.calls.sampling import GROUP, Trials, require_real_calls
from sunwise.evaluation.calls.stakes import Cells, Stakes, findings, measure
from sunwise.evaluation.jobs.folders import held_folder
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.runner import Runner
from sunwise.training.config import load_config, merged
from sunwise.training.runs.run_folder import read_run
from sunwise.training.schema import Config
from sunwise.training.sweeps.grid import DEFAULT_SEEDS, Grid, Seeds, Setting, read_seeds, resolved
from sunwise.training.sweeps.running import MARKER, run_grid

ROUNDS = 100_000
_TASK_ROUNDS = 25_000
# Changes to the preset of `ppo,version=1`: a short, gentle run from that agent.
FINE_TUNING = {
    "start_from": "ppo,version=1",
    "steps": 1_000_000,
    "opponents": {"current": 1},
    "imitation.steps": 0,
    "ppo.games": 1024,
    "ppo.rollout": 16_384,
    "ppo.learning_rate": [2e-3, 0],
    "ppo.entropy": [0.02, 0.005],
    "evaluation.baselines": ["ppo"],
    "evaluation.curve_points": 1,
    "evaluation.curve_matches": 100,
    "evaluation.matches": 1000,
}

Rules = Mapping[str, Any]


def _read_rules(typed: str | Rules) -> Rules:
    """Text such as `hand_size=2,months=[2,4,8]` parts only before a key."""
    if isinstance(typed, Mapping):
        return typed
    return parse_assignments(re.split(r"[,\s]\s*(?=\w+\s*=)", typed.strip()), "a setting")


def _config(name: str, rules: Rules, overrides: Rules) -> Config:
    game = make_game(name, **rules)
    require_calls(game)
    options = {key: value for key, value in rules.items() if fold(key) != "players"}
    table = {"players": game.players, "rules": options}
    config = load_config(shipped_weights(game, version=1).stem, table | merged(FINE_TUNING, overrides))
    require_real_calls(game, [load_agent("heuristic", game, 0)])
    return config


def _settings(name: str, changes: Sequence[str | Rules], common: Rules, overrides: Rules) -> list[Setting]:
    """The base first. A setting is named by what really differs from that, and is kept once."""
    for key in map(fold, overrides):
        if key.split(".")[0] in ("game", "players", "rules", "seed"):
            raise InputError(
                f"{key} cannot be set for training; give the game, rules and seeds by themselves"
            )
    base = Setting({}, _config(name, common, overrides))
    found = {base.folder_name: base}
    for typed in changes:
        rules = _read_rules(typed)
        try:
            config = _config(name, merged(common, rules), overrides)
        except InputError as error:
            raise InputError(f"the setting {typed}: {error}") from None
        keys = {key: key if key == "players" else f"rules.{key}" for key in map(fold, rules)}
        values = {key: resolved(config, path) for key, path in keys.items()}
        differing = {key: value for key, value in values.items() if value != resolved(base.config, keys[key])}
        setting = Setting(differing, config)
        found.setdefault(setting.folder_name, setting)
    if len(found) < 2:
        raise InputError("name at least one setting that changes the rules, such as penalty=2")
    return list(found.values())


def _trial_tasks(setting: Setting, run: Path, seed: int, rounds: int) -> dict[Path, tasks.Task]:
    """By the file that keeps each one's result. It lies in the run's folder, so none outlasts its agent."""
    agent = read_run(run, setting.config).agent()
    table = tasks.Setting(setting.label, agent.game, Model([agent], None, None))
    count = -(-rounds // _TASK_ROUNDS)
    groups, key = -(-rounds // (count * GROUP * int(agent.game.rules["rounds"][0]))), seed_key(seed, "stakes")
    return {
        run / "trials" / f"{groups}-{i}.safetensors": tasks.TrialTask(
            table, derive(key, i), groups, "test", False
        )
        for i in range(count)
    }


def stakes(
    settings: Sequence[str | Rules],
    game: str = "dovolno",
    seeds: Seeds = DEFAULT_SEEDS,
    overrides: Rules | None = None,
    *,
    rounds: int = ROUNDS,
    rules: Rules | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Stakes:
    """Compares rule settings with the base rules. What `out` already holds is not done again.

    Args:
        settings: each is rule options, as a mapping or as text such as `penalty=2,hand_size=6`.
        game: `dovolno` or `koikoi`.
        seeds: an agent is trained for each setting and seed. Intervals need two or more.
        overrides: changes to the training config, such as `{"steps": 2_000_000}`.
        rounds: about how many each agent then plays against itself.
        rules: the base rules, from which every setting starts.
        out: the folder of a sweep (default: `runs/sweep-GAME-stakes-KEYS`).
        workers: how many cores to use (default: all).
        ray: instead of `workers`, the address of a Ray cluster.
    """
    rounds, chosen = whole_number("rounds", rounds, 100, 10**7), read_seeds(seeds)
    listed = _settings(
        game, [settings] if isinstance(settings, str) else settings, rules or {}, overrides or {}
    )
    base = listed[0].config
    folder = run_grid(Grid(f"{base.game}-stakes", listed, chosen), out, workers, ray, progress).folder
    report, runs = progress or (lambda *_: None), [(setting, seed) for setting in listed for seed in chosen]
    measured: dict[str, list[Cells]] = {}
    with Runner(workers, ray) as runner, held_folder(folder, MARKER, resume=True):
        for done, (setting, seed) in enumerate(runs):
            report("calls", done, len(runs))
            planned = _trial_tasks(setting, setting.run_folder(folder, seed), seed, rounds)
            results: Any = tasks.perform_tasks([*planned.values()], runner, [*planned], lambda *_: None)[0]
            measured.setdefault(setting.label, []).append(measure(Trials.join(results)))
        report("calls", len(runs), len(runs))
        tables = {each.label: {"players": each.config.players[0], **each.config.rules} for each in listed}
        found = Stakes(folder, base.game, tables, base.start_from, chosen, rounds, findings(measured))
        found.write()
    return found
