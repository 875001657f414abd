"""What a sweep is to run: a grid of settings over some seeds, from arguments or from a sweep file."""

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from sunwise.agents.networks.spec import SCORER
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import Schema, Whole, check_format, fold, whole_number
from sunwise.configs.io.yaml_files import parse_yaml, read_yaml
from sunwise.training.config import (
    as_written,
    check_agents,
    find_config,
    fitted,
    is_a_runs,
    merged,
    read_config,
)
from sunwise.training.runs.run_folder import CONFIG, begun_by_older_preset, read_record
from sunwise.training.schema import Config

FORMAT = 1
DEFAULT_SEEDS = 3
MAX_RUNS = 10_000

Seeds = int | str | Iterable[int]


class SweepFile(Schema):
    format: Whole = FORMAT
    base: str  # a preset, or a config file beside this one
    set: dict[str, Any] = Field(default_factory=dict)
    grid: dict[str, Any] = Field(default_factory=dict)
    seeds: Any = None


def _safe_name(exact: str) -> str:
    safe = re.sub(r"[^\w.=+-]+", "_", exact).strip("_.")[:100]
    return safe if safe == exact else f"{safe}-{hashlib.sha256(exact.encode()).hexdigest()[:6]}"


class Setting(NamedTuple):
    """One point of the grid."""

    values: dict[str, str]  # by key, as the config resolved them
    config: Config

    @property
    def label(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.values.items()) or "base"

    @property
    def folder_name(self) -> str:
        """The same in whatever order the keys are given, and safe on any system and as an agent's name."""
        return _safe_name("+".join(f"{key}={value}" for key, value in sorted(self.values.items())) or "base")

    def run_folder(self, sweep: Path, seed: int) -> Path:
        unnamed = self._replace(values=self.values | {"network.model": "null"})  # as release 0.2.0 called it
        is_old = self.values.get("network.model") == SCORER and (sweep / unnamed.folder_name).is_dir()
        return sweep / (unnamed if is_old else self).folder_name / f"seed-{seed}"


class Grid(NamedTuple):
    name: str
    settings: list[Setting]
    seeds: list[int]

    @property
    def folder_name(self) -> str:
        """Sweeps of other keys get other folders, and one that gains values or seeds keeps its own."""
        keys = "+".join(sorted({key for setting in self.settings for key in setting.values}))
        return f"sweep-{self.name}-{_safe_name(keys)}" if keys else f"sweep-{self.name}"


def read_seeds(seeds: Seeds) -> list[int]:
    """A number N is the seeds 0 to N - 1. Text may also list seeds and ranges: `0-4,10`."""
    if isinstance(seeds, str) and re.fullmatch(r"\s*\d{1,19}\s*", seeds):
        seeds = int(seeds)
    if not isinstance(seeds, Iterable):
        return list(range(whole_number("the number of seeds", seeds, 1, MAX_RUNS)))
    found: list[int] = []
    for word in seeds.split(",") if isinstance(seeds, str) else map(str, seeds):
        span = re.fullmatch(r"\s*(\d{1,18})(?:\s*-\s*(\d{1,18}))?\s*", word)
        if not span or not 0 <= int(span[2] or span[1]) - int(span[1]) < MAX_RUNS - len(found):
            raise InputError(f"seeds: {word!r} is not a seed or a range such as 0-4, of {MAX_RUNS:,} at most")
        found += range(int(span[1]), int(span[2] or span[1]) + 1)
    if not found or len(set(found)) < len(found):
        raise InputError("seeds: name at least one, and each of them once")
    return found


def _choices(key: str, given: Any) -> list[Any]:
    """A list, or text such as `A,B`, in which a value with commas of its own goes in [] or quotes."""
    if fold(key) == "seed":
        raise InputError("seed cannot be a key of the grid; give the seeds with --seeds")
    values = parse_yaml(f"[{given}]", f"grid: {key}") if isinstance(given, str) else given
    values = list(values) if isinstance(values, Sequence) else [values]
    if not values:
        raise InputError(f"grid: {key} has no values")
    return values


def resolved(config: Config, key: str) -> str:
    """A key's value in one spelling, so that `1e-3` and `0.001` are one setting."""
    value: Any = config.model_dump(mode="json")
    value["rules"] = dict(config.games()[0].options) | value["rules"]  # an unused house rule is not stored
    value["network"].setdefault("model", SCORER)
    for part in key.split(".", 1):
        value = next((each for name, each in value.items() if fold(name) == fold(part)), None)
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    if isinstance(value, str):
        return value
    return json.dumps(
        int(value) if isinstance(value, float) and value.is_integer() else value, ensure_ascii=False
    )


def load_grid(
    source: str | Path,
    grid: Mapping[str, Any],
    seeds: Seeds | None,
    overrides: Mapping[str, Any],
    begun: Sequence[Path] = (),
) -> Grid:
    """Checks every setting. The arguments add to a sweep file's keys, or replace them.

    `begun` are the sweep's runs so far. If their preset has changed since, all runs follow its old recipe.
    """
    if both := sorted(set(map(fold, grid)) & set(map(fold, overrides))):
        raise InputError(f"{both[0]} is both set and in the grid")
    path = find_config(source)
    data = read_yaml(path)
    if {"base", "grid"} & set(map(fold, data)) and not is_a_runs(path, source):
        check_format(data, FORMAT, str(source))
        file = SweepFile.parse(data, str(source))
        source = path.parent / file.base if (path.parent / file.base).is_file() else file.base
        fixed = set(map(fold, overrides))
        grid = merged({key: value for key, value in file.grid.items() if fold(key) not in fixed}, grid)
        overrides, seeds = merged(file.set, overrides), file.seeds if seeds is None else seeds
    if "seed" in map(fold, overrides):
        raise InputError("a sweep sets seed itself; give the seeds with --seeds")
    chosen = read_seeds(DEFAULT_SEEDS if seeds is None else seeds)
    choices = {key: _choices(key, given) for key, given in grid.items()}
    if (runs := len(chosen) * math.prod(map(len, choices.values()))) > MAX_RUNS:
        raise InputError(f"this sweep has {runs:,} runs; the most is {MAX_RUNS:,}")
    if older := begun_by_older_preset(source, overrides, begun):
        source = older / CONFIG
    settings, is_old = [], any("preset_digest" not in record for record in map(read_record, begun) if record)
    for values in product(*choices.values()):
        typed = read_config(source, merged(overrides, dict(zip(choices, values, strict=True))))
        config = as_written(typed) if is_old else fitted(typed, str(source))
        check_agents(config, str(source))
        settings.append(Setting({key.lower(): resolved(config, key) for key in choices}, config))
    label, times = Counter(setting.label for setting in settings).most_common(1)[0]
    if times > 1:
        raise InputError(f"grid: the setting {label} comes up {times} times")
    return Grid(path.stem, settings, chosen)
