"""Reading a training config from a preset, a file or a dictionary, and checking what it names."""

from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from sunwise.agents import BUILT_IN, load_agent
from sunwise.agents.baselines import baselines
from sunwise.agents.names import is_built_in, is_path, split_name
from sunwise.configs import presets
from sunwise.configs.code.parts import names_code
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import check_format, fold, is_list
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.configs.machine import user_path
from sunwise.envs import Game
from sunwise.training.continuing import (
    SAFE_RATES,
    WITHOUT_CRITIC,
    horizon_for_reward,
    taken_from_start,
    with_true_start,
)
from sunwise.training.parts import Parts, start_agent
from sunwise.training.schema import CURRENT, FORMAT, SNAPSHOTS, Config
from sunwise.training.trust import check_trust, split_trust

Source = str | Path | Mapping[str, Any]


def find_config(name: str | Path) -> Path:
    """A preset, or else a file, or else a run folder's config. A file with a preset's name is `./NAME`."""
    is_file = isinstance(name, Path) and name.is_file()
    name, _ = split_trust(name)
    path = user_path(name)
    if fold(name) in presets() and not is_file:
        return presets()[fold(name)]
    if path.is_file():
        return path
    if (path / "config.yaml").is_file():
        return path / "config.yaml"
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"no config file at {name}")
    raise InputError(unknown("preset", str(name), presets()))


def source_name(source: Source | Config) -> str:
    return str(source) if isinstance(source, str | Path) else "the config"


def load_config(name: Source, overrides: Mapping[str, Any] | None = None) -> Config:
    """Reads a training config, and checks it and the agents and parts that it names.

    Args:
        name: a preset's name, a config file, a run folder or a dictionary of config keys.
        overrides: keys to change, such as `{"ppo.games": 512}`.
    """
    config = fitted(read_config(name, overrides), source_name(name))
    check_agents(config, source_name(name))
    return config


class Typed(NamedTuple):
    """A config as it was written, and the keys in it that the user chose, such as `ppo.entropy`."""

    config: Config
    chosen: frozenset[str]


def fitted(typed: Typed, source: str) -> Config:
    """With the settings that follow from its `start_from` and its reward. This loads those."""
    config, chosen = typed.config, typed.chosen
    try:
        if config.start_from:
            config = _changed(config, taken_from_start(config, chosen))
        return _changed(config, horizon_for_reward(config, chosen))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def as_written(typed: Typed) -> Config:
    """The config as release 0.2.0 read it, which took nothing from its `start_from` or its reward."""
    return with_true_start(typed.config)


def _changed(config: Config, changes: Mapping[str, Any]) -> Config:
    if not changes:
        return config
    data = {key: dict(value) if isinstance(value, BaseModel) else value for key, value in config}
    for key, value in changes.items():
        _override(data, key, value)
    return Config.parse(data, "start_from")


def _copied_rates(config: Config) -> set[str]:
    """The rates of a preset, in a file that began as a copy of it. Nobody chose them for its start."""
    if not config.start_from:
        return set()
    files = (read_yaml(path) for name, path in presets().items() if name.startswith(config.game))
    recipes = [Config.parse(data, "a preset") for data in files if "start_from" not in data]
    rates = attrgetter("ppo.learning_rate", "ppo.entropy")
    printed = [recipe for recipe in recipes if rates(recipe) == rates(config)]
    return {
        key
        for key in SAFE_RATES | WITHOUT_CRITIC
        for recipe in printed
        if attrgetter(key)(recipe) == attrgetter(key)(config)
    }


def _keys(data: Mapping[str, Any]) -> frozenset[str]:
    """Each key, and each key of a section as `section.key`."""
    sections = {fold(key): value for key, value in data.items() if value is not None}
    inner = (
        f"{name}.{fold(str(key))}"
        for name, keys in sections.items()
        if isinstance(keys, Mapping)
        for key in keys
    )
    return frozenset([*sections, *inner])


def read_config(name: Source, overrides: Mapping[str, Any] | None = None) -> Typed:
    """Loads none of the agents and parts that the config names."""
    source, trusted = split_trust(source_name(name))
    path = None if isinstance(name, Mapping) else find_config(name)
    data = read_yaml(path) if path else _copied(name)
    check_format(data, FORMAT, source)
    _nest_dotted_keys(data, source)
    if path:
        _anchor_paths(data, path.parent)
    stored = _copied(data)
    for key, value in (overrides or {}).items():
        _override(data, key, _copied(value))  # a later override may reach into it
    check_format(data, FORMAT, source)  # an override would be saved with the run
    config = Config.parse(data, source)
    if path and not trusted and is_a_runs(path, source):
        check_trust(stored, config, source, overrides or {})
    chosen = _keys(overrides or {})
    if not path or not (path in presets().values() or is_a_runs(path, source)):
        chosen |= _keys(stored) - (_copied_rates(config) if path else set())
    elif config.start_from and config.start_from == stored.get("start_from"):
        chosen |= _keys(config.model_dump())  # all of a preset or a run was made for the start that it has
        config = with_true_start(config) if is_a_runs(path, source) else config
    return Typed(resolve(config, source), chosen)


def _copied(value: Any) -> Any:
    """Sections anew, and a user's objects as they are."""
    if isinstance(value, Mapping):
        return {key: _copied(each) for key, each in value.items()}
    return [_copied(each) for each in value] if is_list(value) else value


def is_a_runs(path: Path, source: str | Path) -> bool:
    """Whether a config was stored with a run, and not typed."""
    is_folder = user_path(split_trust(source)[0]) == path.parent
    return path.name == "config.yaml" and (is_folder or path.with_name("run.json").exists())


def merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """Two sets of overrides, of which the second wins in any letter case."""
    replaced = set(map(fold, second))
    return {key: value for key, value in first.items() if fold(key) not in replaced} | dict(second)


def _entry(section: Mapping[str, Any], key: str) -> str:
    """The spelling that a key already has in a section, if any."""
    return next((known for known in section if fold(known) == fold(key)), key)


def _override(data: dict[str, Any], key: str, value: Any) -> None:
    section, dot, rest = key.partition(".")  # there are two levels, and an opponent's name may have dots
    section = _entry(data, section)
    if not dot:
        data[section] = value
        return
    if data.get(section) is None:
        data[section] = {CURRENT: 1.0} if fold(section) == "opponents" else {}
    if not isinstance(data[section], dict):
        raise InputError(f"cannot set {key}: {section} is a single value")
    data[section][_entry(data[section], rest)] = value


def _nest_dotted_keys(data: dict[str, Any], source: str) -> None:
    """A file may say `ppo.games: 512`, as an override does."""
    typed = {
        fold(f"{section}.{key}") for section, keys in data.items() if isinstance(keys, dict) for key in keys
    }
    for key in [key for key in data if "." in key]:
        if fold(key) in typed:
            raise InputError(f"{source}: the key {key!r} is repeated")
        typed.add(fold(key))
        try:
            _override(data, key, data.pop(key))
        except InputError as error:
            raise InputError(f"{source}: {error}") from None


def _anchor_paths(data: dict[str, Any], folder: Path) -> None:
    """A deck or agent that a config names is looked for beside that config first."""

    def anchored(name: Any) -> Any:
        if not isinstance(name, str) or not name or is_built_in(name) or fold(name) in (CURRENT, SNAPSHOTS):
            return name
        file, _ = split_trust(name)
        return str((folder / file).resolve()) + name[len(file) :] if (folder / file).exists() else name

    if isinstance(rules := data.get(_entry(data, "rules")), dict) and (key := _entry(rules, "deck")) in rules:
        is_run = rules[key] and (folder / "run.json").is_file() and (folder / "deck.yaml").is_file()
        rules[key] = anchored("deck.yaml" if is_run else rules[key])  # a run keeps a copy of its deck
    if (key := _entry(data, "start_from")) in data:
        data[key] = anchored(data[key])
    if isinstance(opponents := data.get(key := _entry(data, "opponents")), dict):
        data[key] = {anchored(name): share for name, share in opponents.items()}


def resolve(config: Config, source: str = "the config") -> Config:
    """The config with every rule option spelled out, and every name in one spelling."""
    opponents: dict[str, float] = {}
    try:
        games = config.games() + config.other_games() + config.random_games()
        for name, share in config.opponents.items():
            name = fold(name) if is_built_in(name) or fold(name) in (CURRENT, SNAPSHOTS) else name
            if name in opponents:
                raise InputError(f"opponents: the key {name!r} is repeated")
            opponents[name] = share
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    rules = games[0].options.model_dump(mode="json", exclude={"players"})
    if rules.get("deck"):
        rules["deck"] = str(user_path(rules["deck"]).resolve())
    game, evaluation = config.game if names_code(config.game) else games[0].name, config.evaluation
    if "baselines" not in evaluation.model_fields_set:
        evaluation = evaluation.model_copy(update={"baselines": baselines(games[0])})
    return config.model_copy(
        update={"game": game, "rules": rules, "opponents": opponents, "evaluation": evaluation}
    )


def check_agents(config: Config, source: str = "the config") -> None:
    """Refuses a resolved config whose agents or parts do not load, or cannot do what it asks of them."""
    games = config.games()
    named = [name for name in config.opponents if name not in (CURRENT, SNAPSHOTS)]
    teachers = [config.imitation.agent] if config.imitation.steps else []
    try:
        parts = Parts(config)
        parts.check(games + config.other_games())
        if not isinstance(parts.algorithm, str):
            from sunwise.training.algorithms.base import made_algorithm  # and torch with it

            made_algorithm(parts.algorithm, config)
        for game in games:
            for name in named:
                _check_opponent(name, game)
            for name in *config.evaluation.baselines, *teachers:
                load_agent(name, game)
        if config.start_from:
            parts.check_start(start_agent(config, games[0]).network)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _check_opponent(name: str, game: Game) -> None:
    try:
        load_agent(name, game)
    except InputError as error:
        base, _ = split_name(name)
        mistyped = base.isidentifier() and fold(base) not in BUILT_IN and not is_path(base)
        cause = unknown("opponent", base, (CURRENT, SNAPSHOTS, *BUILT_IN)) if mistyped else error
        raise InputError(f"opponents: {cause}") from None
