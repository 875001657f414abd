"""Reading a training config from a preset, a file or a dictionary, and checking what it names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sunwise.agents import BUILT_IN, load_agent
from sunwise.agents.loading import is_built_in, is_path, split_name
from sunwise.agents.strategies import baselines
from sunwise.configs import presets
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.files import read_yaml, user_path
from sunwise.configs.moved import released_names
from sunwise.configs.parts import names_code
from sunwise.configs.schema import check_format, fold
from sunwise.envs import Game
from sunwise.training.parts import Parts
from sunwise.training.schema import CURRENT, FORMAT, SNAPSHOTS, Config
from sunwise.training.trust import check_trust, split_trust

Source = str | Path | Mapping[str, Any]

__getattr__ = released_names(__name__)


def find_config(name: str | Path) -> Path:
    """A file, or else the preset of that name, or else a run folder's config."""
    name, _ = split_trust(name)
    path = user_path(name)
    if path.is_file():
        return path
    if fold(str(name)) in presets():
        return presets()[fold(str(name))]
    if (path / "config.yaml").is_file():
        return path / "config.yaml"
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"no config file at {name}")
    raise InputError(unknown("preset", str(name), presets()))


def as_released(name: str | Path) -> str | Path:
    """A preset that has changed since release 0.1.0 gives way to the one that keeps its recipe."""
    path = find_config(name)
    return next(
        (f"{game}-ppo" for game in ("dovolno", "seasons") if path == presets()[f"{game}-quick"]), name
    )


def source_name(source: Source | Config) -> str:
    return str(source) if isinstance(source, str | Path) else "the config"


def load_config(name: Source, overrides: Mapping[str, Any] | None = None) -> Config:
    """Reads a training config, and checks it and the agents and parts that it names.

    Args:
        name: a preset's name, a config file, a run folder or a dictionary of config keys.
        overrides: keys to change, such as `{"ppo.games": 512}`.
    """
    config = read_config(name, overrides)
    check_agents(config, source_name(name))
    return config


def read_config(name: Source, overrides: Mapping[str, Any] | None = None) -> Config:
    """`load_config`, without loading the agents and parts that the config names."""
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
        check_trust(stored, config, source)
    return resolve(config, source)


def _copied(value: Any) -> Any:
    """Sections anew, and a user's objects as they are."""
    return {key: _copied(each) for key, each in value.items()} if isinstance(value, Mapping) else value


def is_a_runs(path: Path, source: str | Path) -> bool:
    """Whether a config was stored with a run, and not typed."""
    is_folder = user_path(split_trust(source)[0]) == path.parent
    return path.name == "config.yaml" and (is_folder or path.with_name("run.json").exists())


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
        if (
            not isinstance(name, str)
            or not name
            or is_built_in(name, folder)
            or fold(name) in (CURRENT, SNAPSHOTS)
        ):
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
        games = config.games() + config.other_games()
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
        for game in games:
            for name in named:
                _check_opponent(name, game)
            for name in *config.evaluation.baselines, *teachers:
                load_agent(name, game)
        parts.start(games[0])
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
