"""A training config: its schema, and reading it from a preset or a file."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BeforeValidator, Field, model_validator

from sunwise.agents import BASELINES, BUILT_IN, load_agent
from sunwise.agents.loading import is_path, split_name
from sunwise.agents.trained import TrainedAgent
from sunwise.configs import presets
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.files import read_yaml, user_path
from sunwise.configs.schema import AnyCase, Real, Schema, Whole, check_format, fold, has_number_comma
from sunwise.envs import Game, game_class, make_game

FORMAT = 1
CURRENT, SNAPSHOTS = "current", "snapshots"


def _listed(is_one: Callable[[str], bool]) -> BeforeValidator:
    """One value stands for a list of it. Text with commas must pass `is_one`, or it lacks its brackets."""

    def as_list(value: Any) -> Any:
        if isinstance(value, str) and "," in value and not is_one(value):
            raise ValueError(f"write a list in brackets: [{value}]")
        return value if isinstance(value, list | tuple) else [value]

    return BeforeValidator(as_list)


def _is_one_agent(name: str) -> bool:
    """Whether its commas are those of a path and of settings."""
    parts = name.split(",")
    last = max((index for index, part in enumerate(parts) if "=" not in part), default=0)
    return last == 0 or is_path(",".join(parts[: last + 1]))


Count = Annotated[Whole, Field(ge=1)]
Positive = Annotated[Real, Field(gt=0)]
NonNegative = Annotated[Real, Field(ge=0)]
Fraction = Annotated[Real, Field(ge=0, le=1)]
Width = Annotated[Whole, Field(ge=4, le=1024)]
TableSizes = Annotated[list[Whole], _listed(lambda _: False), Field(min_length=1)]
Agents = Annotated[list[str], _listed(_is_one_agent), Field(min_length=1)]
# One number, or the first and last of a straight line over the run.
Schedule = Annotated[list[NonNegative], _listed(has_number_comma), Field(min_length=1, max_length=2)]


class NetworkConfig(Schema):
    width: Width = 64
    head: Width = 32
    critic_width: Width = 64
    critic_sees_hidden: bool = False


class PPOConfig(Schema):
    games: Annotated[Count, Field(le=65_536)] = 2048
    rollout: Annotated[Whole, Field(ge=2, le=1_000_000)] = 32_768
    batch_size: Annotated[Whole, Field(ge=2)] = 2048
    epochs: Count = 1
    learning_rate: Schedule = Field(default=[4e-3, 0.0])
    entropy: Schedule = Field(default=[0.1, 0.005])
    gamma: Fraction = 1.0
    gae_lambda: Fraction = 0.8
    clip_range: Positive = 0.2
    value_weight: NonNegative = 0.5
    max_grad_norm: Positive = 0.5
    reward_scale: Positive = 5.0
    horizon: Annotated[Literal["round", "match"], AnyCase] = "round"


class LeagueConfig(Schema):
    snapshot_every: Count = 500_000
    size: Annotated[Count, Field(le=100)] = 8
    pick: Annotated[Literal["uniform", "hardest"], AnyCase] = "hardest"


class ImitationConfig(Schema):
    agent: str = "heuristic"
    steps: Annotated[Whole, Field(ge=0)] = 0
    learning_rate: Positive = 3e-3


class EvaluationConfig(Schema):
    baselines: Agents = Field(default=list(BASELINES))
    curve_points: Annotated[Count, Field(le=1000)] = 10
    curve_matches: Count = 400
    matches: Count = 2000
    seed: Annotated[Whole, Field(ge=0)] = 1000


class Config(Schema):
    """docs/training.md says what each key does."""

    format: Count = FORMAT
    game: str
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 0
    players: TableSizes = Field(default=[2])
    rules: dict[str, Any] = Field(default_factory=dict)
    reward: Annotated[Literal["margin", "win"], AnyCase] = "margin"
    steps: Count = 5_000_000
    minutes: Positive | None = None
    threads: Annotated[Count, Field(le=1024)] = 1
    device: Annotated[Literal["auto", "cpu", "cuda"], AnyCase] = "cpu"
    start_from: str | None = None
    opponents: dict[str, NonNegative] = Field(default_factory=lambda: {CURRENT: 1.0})
    league: LeagueConfig = LeagueConfig()
    network: NetworkConfig = NetworkConfig()
    ppo: PPOConfig = PPOConfig()
    imitation: ImitationConfig = ImitationConfig()
    evaluation: EvaluationConfig = EvaluationConfig()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not sum(self.opponents.values()):
            raise ValueError("opponents: at least one needs a share above 0")
        if any(fold(key) == "players" for key in self.rules):
            raise ValueError("rules: players is a key of the top level")
        if self.reward == "win" and self.ppo.horizon == "round":
            raise ValueError("reward: win is paid as the match ends, so it needs ppo.horizon: match")
        if self.ppo.batch_size > self.ppo.rollout:
            raise ValueError("ppo.batch_size should not be above ppo.rollout")
        if self.ppo.games < len(self.players):
            raise ValueError("ppo.games should allow a game for each table size")
        return self

    def games(self) -> list[Game]:
        """One for each table size."""
        return [make_game(self.game, players=players, **self.rules) for players in self.players]

    def to_yaml(self) -> str:
        data = self.model_dump(mode="json")
        data["players"] = data["players"] if len(self.players) > 1 else self.players[0]
        return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


class _Dumper(yaml.SafeDumper):
    """Keeps lists on one line."""


_Dumper.add_representer(list, lambda d, items: d.represent_sequence("tag:yaml.org,2002:seq", items, True))


def find_config(name: str | Path) -> Path:
    """A file, or else the preset of that name, or else a run folder's config."""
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


def load_config(name: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """Reads a preset or file, applies overrides such as `{"ppo.games": 512}`, and checks all of it."""
    config = read_config(name, overrides)
    check_agents(config, str(name))
    return config


def read_config(name: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """`load_config`, without loading the agents that the config names."""
    path = find_config(name)
    data, source = read_yaml(path), str(name)
    check_format(data, FORMAT, source)
    _nest_dotted_keys(data, source)
    _anchor_paths(data, path.parent)
    for key, value in (overrides or {}).items():
        _override(data, key, deepcopy(value))  # a later override may reach into it
    check_format(data, FORMAT, source)  # an override would be saved with the run
    return resolve(Config.parse(data, source), source)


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
        beside = isinstance(name, str) and name and fold(name) not in (*BUILT_IN, CURRENT, SNAPSHOTS)
        return str((folder / name).resolve()) if beside and (folder / name).exists() else name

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
        games = config.games()
        for name, share in config.opponents.items():
            name = fold(name) if fold(name) in (*BUILT_IN, CURRENT, SNAPSHOTS) else name
            if name in opponents:
                raise InputError(f"opponents: the key {name!r} is repeated")
            opponents[name] = share
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    rules = games[0].options.model_dump(mode="json", exclude={"players"})
    if rules["deck"]:
        rules["deck"] = str(user_path(rules["deck"]).resolve())
    return config.model_copy(
        update={"game": game_class(config.game).name, "rules": rules, "opponents": opponents}
    )


def check_agents(config: Config, source: str = "the config") -> None:
    """Refuses a resolved config whose agents do not load, or cannot do what it asks of them."""
    games = config.games()
    named = [name for name in config.opponents if name not in (CURRENT, SNAPSHOTS)]
    teachers = [config.imitation.agent] if config.imitation.steps else []
    try:
        for game in games:
            for name in named:
                _check_opponent(name, game)
            for name in *config.evaluation.baselines, *teachers:
                load_agent(name, game)
        if config.start_from:
            _check_start(config.start_from, config.network, games[0])
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _check_start(name: str, network: NetworkConfig, game: Game) -> None:
    if not isinstance(start := load_agent(name, game), TrainedAgent):
        raise InputError(f"start_from should be a trained agent, not {name}")
    width, head = (len(start.network.weights[bias]) for bias in ("position_bias", "head_bias"))
    if (width, head) != (network.width, network.head):
        raise InputError(
            f"start_from is a network of width {width} and head {head}; "
            "set network.width and network.head to those"
        )


def _check_opponent(name: str, game: Game) -> None:
    try:
        load_agent(name, game)
    except InputError as error:
        base, _ = split_name(name)
        mistyped = base.isidentifier() and fold(base) not in BUILT_IN
        cause = unknown("opponent", base, (CURRENT, SNAPSHOTS, *BUILT_IN)) if mistyped else error
        raise InputError(f"opponents: {cause}") from None
