"""The keys of a training config. Parsing one imports nothing that it names."""

import re
from collections.abc import Callable, Collection, Mapping
from numbers import Number
from typing import Annotated, Any, Literal, Self

import numpy as np
import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    model_validator,
)

from sunwise.agents import BASELINES
from sunwise.agents.names import is_path
from sunwise.agents.networks.spec import MLP, name_of
from sunwise.configs.code.parts import typed_setting
from sunwise.configs.errors import unknown
from sunwise.configs.io.schema import (
    AnyCase,
    Real,
    Schema,
    Whole,
    comma_advice,
    fold,
    has_number_comma,
    is_list,
)
from sunwise.envs import Game, make_game
from sunwise.envs.core.encoders import ENCODERS
from sunwise.envs.core.rewards import REWARDS

FORMAT = 1
CURRENT, SNAPSHOTS = "current", "snapshots"
# Named, not imported, since they load torch.
ALGORITHMS = {name: f"sunwise.training.algorithms.{name}:{name.upper()}" for name in ("ppo", "mmd", "dmc")}


def _listed(is_one: Callable[[str], bool]) -> BeforeValidator:
    """One value stands for a list of it. Text with commas must pass `is_one`, or it lacks its brackets."""

    def as_list(value: Any) -> Any:
        if isinstance(value, str) and "," in value and not is_one(value):
            raise ValueError(f"write a list in brackets: [{value}]")
        return list(value) if is_list(value) else [value]

    return BeforeValidator(as_list)


def _is_one_agent(name: str) -> bool:
    """Whether its commas are those of a path and of settings."""
    parts = name.split(",")
    last = max((index for index, part in enumerate(parts) if "=" not in part), default=0)
    return last == 0 or is_path(",".join(parts[: last + 1]))


def _part(what: str, built_in: Collection[str]) -> AfterValidator:
    """A built-in part's name, `module:attribute`, or from Python the object itself."""

    def checked(value: Any) -> Any:
        if isinstance(value, str) and ":" not in value:
            if fold(value) not in built_in:
                raise ValueError(unknown(what, value, built_in) + " (or module:attribute)")
            return fold(value)
        if value is None or is_list(value) or isinstance(value, Number | Mapping):
            raise ValueError(f"should be one of {', '.join(built_in)} or module:attribute, not {value!r:.60}")
        return value

    return AfterValidator(checked)


def _plain(value: Any) -> Any:
    """A keyword for a user's class, as it will read when the config has been saved and opened again."""
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if is_list(value):
        return [_plain(each) for each in value]
    if isinstance(value, str):
        if has_number_comma(value):
            raise ValueError(f"{comma_advice(value)}, and a list in brackets")
        return typed_setting(value)
    if isinstance(value, np.generic):
        return value.item()
    if value is not None and not isinstance(value, int | float):
        raise ValueError(
            f"a keyword should be a number, text or a list, so that it can be saved, not {value!r:.60}"
        )
    return value


def _chances(schedule: list[float]) -> list[float]:
    if max(schedule) > 1:
        raise ValueError(f"should be from 0 to 1, not {max(schedule)}")
    return schedule


def _device(value: Any) -> str:
    if not re.fullmatch(r"auto|cpu|cuda(:\d{1,3})?", name := fold(str(value))):
        raise ValueError(f"should be auto, cpu, cuda or one GPU, such as cuda:0, not {value!r:.60}")
    return name


def _auto(value: Any) -> Any:
    return None if isinstance(value, str) and fold(value) == "auto" else value


_AS_AUTO = PlainSerializer(lambda count: count or "auto", when_used="json")
_BY_NAME = PlainSerializer(name_of, when_used="json")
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
    centring: NonNegative = 0.0
    precision: Annotated[Literal["float32", "bfloat16", "auto"], AnyCase] = "float32"
    inputs: Annotated[list[Annotated[str, AfterValidator(fold)]], _listed(lambda _: False)] = Field(
        default=[]
    )


class ModelConfig(BaseModel):
    """A torch module in the scorer's place. Every other key is a keyword for it."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    model: Annotated[Any, _part("network", [MLP]), _BY_NAME]

    @model_validator(mode="before")
    @classmethod
    def _type_keywords(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        model = next((key for key in data if fold(str(key)) == "model"), "model")
        return {"model": data.get(model)} | _plain({key: data[key] for key in data if key != model})


def _network(value: Any) -> Any:
    """Picks the schema here, so that a mistake is reported against that one alone."""
    if isinstance(value, NetworkConfig | ModelConfig):
        return value
    if not isinstance(value, Mapping):
        return ModelConfig.model_validate({"model": value})
    rest = {key: each for key, each in value.items() if fold(str(key)) != "model" or each is not None}
    return (ModelConfig if "model" in map(fold, map(str, rest)) else NetworkConfig).model_validate(rest)


class PPOConfig(Schema):
    """How decisions are collected and fitted. All but `entropy` and `clip_range` hold for every algorithm."""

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


class MMDConfig(Schema):
    magnet: Schedule = Field(default=[0.2, 0.01])
    proximity: Schedule = Field(default=[3.0, 0.5])


class DMCConfig(Schema):
    epsilon: Annotated[Schedule, AfterValidator(_chances)] = Field(default=[0.1, 0.01])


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
    """A checked training config, from `load_config`. docs/reference/config.md describes each key."""

    format: Count = FORMAT
    game: str
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 0
    players: TableSizes = Field(default=[2])
    rules: dict[str, Any] = Field(default_factory=dict)
    other_rules: list[dict[str, Any]] = Field(default_factory=list)
    other_rules_share: Annotated[Real, Field(gt=0, lt=1)] = 0.25
    encoder: Annotated[Any, _part("encoder", ENCODERS), _BY_NAME] | None = None
    reward: Annotated[Any, _part("reward", REWARDS), _BY_NAME] = "margin"
    algorithm: Annotated[Any, _part("algorithm", ALGORITHMS), _BY_NAME] = "ppo"
    steps: Annotated[Whole, Field(ge=0)] = 5_000_000
    minutes: Positive | None = None
    keep_share: Annotated[Real, Field(gt=0, le=1)] = 1.0
    overlap: bool = False
    threads: Annotated[Annotated[Count, Field(le=1024)] | None, BeforeValidator(_auto), _AS_AUTO] = 1
    device: Annotated[str, BeforeValidator(_device)] = "cpu"
    start_from: str | None = None
    opponents: dict[str, NonNegative] = Field(default_factory=lambda: {CURRENT: 1.0})
    league: LeagueConfig = LeagueConfig()
    network: Annotated[NetworkConfig | ModelConfig, BeforeValidator(_network)] = NetworkConfig()
    ppo: PPOConfig = PPOConfig()
    mmd: MMDConfig = MMDConfig()
    dmc: DMCConfig = DMCConfig()
    algorithm_settings: Annotated[dict[str, Any], AfterValidator(_plain)] = Field(default_factory=dict)
    imitation: ImitationConfig = ImitationConfig()
    evaluation: EvaluationConfig = EvaluationConfig()

    @model_validator(mode="before")
    @classmethod
    def _without_shards(cls, data: Any) -> Any:
        """Every config that release 0.2.0 stored has this key, which now does nothing."""
        return (
            {key: value for key, value in data.items() if fold(str(key)) != "shards"}
            if isinstance(data, Mapping)
            else data
        )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not sum(self.opponents.values()):
            raise ValueError("opponents: at least one needs a share above 0")
        if not self.steps and not self.imitation.steps:
            raise ValueError("steps: should be at least 1, unless the run only imitates")
        if any(fold(key) == "players" for rules in (self.rules, *self.other_rules) for key in rules):
            raise ValueError("rules: players is a key of the top level")
        if self.reward == "win" and self.ppo.horizon == "round":
            raise ValueError("reward: win is paid as the match ends, so it needs ppo.horizon: match")
        if self.algorithm_settings and isinstance(self.algorithm, str) and self.algorithm in ALGORITHMS:
            raise ValueError(
                f"algorithm_settings is for an algorithm of your own; those of {self.algorithm} "
                f"go under {self.algorithm}"
            )
        if self.ppo.batch_size > self.ppo.rollout:
            raise ValueError("ppo.batch_size should not be above ppo.rollout")
        if self.ppo.games < len(self.players):
            raise ValueError("ppo.games should allow a game for each table size")
        return self

    def games(self) -> list[Game]:
        """A `Game` for each table size."""
        return [make_game(self.game, players=players, **self.rules) for players in self.players]

    def other_games(self) -> list[Game]:
        """One for each of `other_rules`, at the first table size. They are trained on, and not evaluated."""
        own = self.games()[0].changed_rules() if self.other_rules else {}
        return [make_game(self.game, players=self.players[0], **own | rules) for rules in self.other_rules]

    def to_yaml(self) -> str:
        """The config as the text of a file, with every default filled in."""
        data = self.model_dump(mode="json")
        data["players"] = data["players"] if len(self.players) > 1 else self.players[0]
        return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


class _Dumper(yaml.SafeDumper):
    """Keeps lists on one line."""


_Dumper.add_representer(list, lambda d, items: d.represent_sequence("tag:yaml.org,2002:seq", items, True))
