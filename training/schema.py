"""The keys of a training config. Parsing one imports nothing that it names."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import cycle, islice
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
from sunwise.agents.networks.spec import MLP, SCORER, name_of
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
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.core.encoders import ENCODERS
from sunwise.envs.core.house_rules import random_rules
from sunwise.envs.core.rewards import REWARDS

FORMAT = 1
CURRENT, SNAPSHOTS = "current", "snapshots"
EXPERT_ITERATION = "expert-iteration"
# Named, not imported, since they load torch.
ALGORITHMS = {name: f"sunwise.training.algorithms.{name}:{name.upper()}" for name in ("ppo", "mmd", "dmc")}
ALGORITHMS[EXPERT_ITERATION] = "sunwise.training.algorithms.expert_iteration:ExpertIteration"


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
    width: Width = Field(default=64, description="The size of the scorer's first hidden layer.")
    head: Width = Field(default=32, description="The size of its second hidden layer.")
    gated: bool = Field(
        default=False, description="Lets the position scale what the scorer makes of each action's features."
    )
    critic_width: Width = Field(default=64, description="The size of the critic's hidden layers.")
    critic_sees_hidden: bool = Field(
        default=False, description="Gives the critic features of the hidden cards. The actor never sees them."
    )
    centring: NonNegative = Field(
        default=0.0,
        description="The weight of a penalty that keeps the mean input of each of the scorer's units near "
        "zero.",
    )
    precision: Annotated[Literal["float32", "bfloat16", "auto"], AnyCase] = Field(
        default="float32",
        description="`bfloat16` runs the scorer's hidden layers in that type while it learns. `auto` does "
        "so on a processor with AVX-512 BF16, where it is faster. Agents always play in "
        "`float32`.",
    )
    inputs: Annotated[list[Annotated[str, AfterValidator(fold)]], _listed(lambda _: False)] = Field(
        default=[],
        description="Further inputs for the scorer. `equity` is what various ends of this round would do to "
        "its chance of winning the match. The fishing games also have `months` (cards, by where "
        "the other cards of their month are), `cards` (the cards themselves, and what the next "
        "seat has played and passed over), `prospects` (what each card does to the chance of every "
        "combination), and `rules` and `stakes` (the house rules of the call). In Seasons, `prospects` is "
        "what each move does to the cards' chances of being tabled.",
    )


class ModelConfig(BaseModel):
    """A torch module in the scorer's place. Every other key is a keyword for it."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    model: Annotated[Any, _part("network", [SCORER, MLP]), _BY_NAME] = Field(
        description="`scorer` is the default network. A torch module replaces it: `mlp`, or your own as "
        "`module:attribute`. The other keys under `network` then become its keywords. `mlp` takes `width`, "
        "and `depth` "
        "for its number of layers (2 by default, and at most 16)."
    )

    @model_validator(mode="before")
    @classmethod
    def _type_keywords(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        model = next((key for key in data if fold(str(key)) == "model"), "model")
        return {"model": data.get(model)} | _plain({key: data[key] for key in data if key != model})


def _is_scorer(model: Any) -> bool:
    return model is None or (isinstance(model, str) and fold(model) == SCORER)


def _network(value: Any) -> Any:
    """Picks the schema here, so that a mistake is reported against that one alone."""
    if isinstance(value, NetworkConfig | ModelConfig):
        return value
    given = value if isinstance(value, Mapping) else {"model": value}
    rest = {key: each for key, each in given.items() if fold(str(key)) != "model" or not _is_scorer(each)}
    return (ModelConfig if "model" in map(fold, map(str, rest)) else NetworkConfig).model_validate(rest)


class PPOConfig(Schema):
    """How decisions are collected and fitted. All but `entropy` and `clip_range` hold for every algorithm."""

    games: Annotated[Count, Field(le=65_536)] = Field(
        default=2048, description="How many matches are played at once; at least one for each table size."
    )
    rollout: Annotated[Whole, Field(ge=2, le=1_000_000)] = Field(
        default=32_768,
        description="The steps collected for each update. A torch module's observations for them may take "
        "at most 8 GiB.",
    )
    batch_size: Annotated[Whole, Field(ge=2)] = Field(
        default=2048, description="The steps in a minibatch; at most `ppo.rollout`."
    )
    epochs: Count = Field(default=1, description="The passes over each rollout.")
    learning_rate: Schedule = Field(default=[4e-3, 0.0], description="Adam's learning rate; a schedule.")
    entropy: Schedule = Field(
        default=[0.1, 0.005],
        description="The weight of the entropy bonus; a schedule. Too little can leave an agent that always "
        "stops at a call.",
    )
    gamma: Fraction = Field(default=1.0, description="The discount from one decision of a seat to its next.")
    gae_lambda: Fraction = Field(default=0.8, description="The λ of generalised advantage estimation (GAE).")
    clip_range: Positive = Field(
        default=0.2, description="How far PPO lets the ratio of new to old probability move from 1."
    )
    value_weight: NonNegative = Field(default=0.5, description="The weight of the critic's loss.")
    max_grad_norm: Positive = Field(default=0.5, description="The norm to which the gradient is clipped.")
    reward_scale: Positive = Field(
        default=5.0,
        description="Rewards are divided by this. The default suits rewards that are counted in points.",
    )
    horizon: Annotated[Literal["round", "match"], AnyCase] = Field(
        default="round",
        description="Where returns stop: at the end of the `round` or of the `match`. Under the `margin` "
        "reward, later rounds add mostly noise.",
    )


class MMDConfig(Schema):
    magnet: Schedule = Field(
        default=[0.2, 0.01],
        description="The weight of the KL divergence from the uniform policy; a schedule.",
    )
    proximity: Schedule = Field(
        default=[3.0, 0.5],
        description="The weight of the KL divergence from the policy that played; a schedule. Too little "
        "can leave an agent that always stops.",
    )


class DMCConfig(Schema):
    epsilon: Annotated[Schedule, AfterValidator(_chances)] = Field(
        default=[0.1, 0.01], description="The chance of a random action while learning; a schedule."
    )


class ExpertIterationConfig(Schema):
    moves: Annotated[Whole, Field(ge=2, le=32)] = Field(
        default=3, description="The most actions of one decision that search values."
    )
    breadth: Positive = Field(
        default=5.0,
        description="An action whose logit is this far below the best is valued at one decision in e. "
        "A decision with no other action to value teaches nothing.",
    )
    samples: Annotated[Count, Field(le=1024)] = Field(
        default=1, description="The rollouts of each action, on as many orders of the stock."
    )
    horizon: Annotated[Whole, Field(ge=0)] = Field(
        default=2,
        description="The turns after which a value function ends a rollout, the mover's included. With 0, or "
        "in a game that has no such function, the round is played out.",
    )
    value_function: Annotated[Whole, Field(ge=2)] | None = Field(
        default=None,
        description="The version of the shipped value function to begin with. Default: the newest.",
    )
    learning_rate: Schedule = Field(
        default=[2e-3, 0.0], description="The learning rate, in place of `ppo.learning_rate`; a schedule."
    )


class LeagueConfig(Schema):
    snapshot_every: Count = Field(default=500_000, description="The steps between snapshots.")
    size: Annotated[Count, Field(le=100)] = Field(default=8, description="How many snapshots are kept.")
    pick: Annotated[Literal["uniform", "hardest"], AnyCase] = Field(
        default="hardest",
        description="`hardest` meets a snapshot in proportion to (1 − the learner's score against it)². "
        "`uniform` meets all equally often.",
    )


class ImitationConfig(Schema):
    agent: str = Field(default="heuristic", description="The agent whose moves are copied.")
    steps: Annotated[Whole, Field(ge=0)] = Field(
        default=0, description="How many of its decisions to learn from; 0 means no imitation."
    )
    learning_rate: Positive = Field(default=3e-3, description="The learning rate while imitating.")


class EvaluationConfig(Schema):
    baselines: Agents = Field(
        default=list(BASELINES),
        description="The agents to play against. A game of your own defaults to its own baselines.",
    )
    curve_points: Annotated[Count, Field(le=1000)] = Field(
        default=10, description="How often the agent is measured during training."
    )
    curve_matches: Count = Field(
        default=400, description="The matches against each baseline for each of those points."
    )
    matches: Count = Field(
        default=2000, description="The matches against each baseline for the final results."
    )
    seed: Annotated[Whole, Field(ge=0)] = Field(
        default=1000, description="The seed of the final results. The learning curve uses other deals."
    )


class Config(Schema):
    """A checked training config, from `load_config`. docs/reference/config.md describes each key."""

    format: Count = Field(default=FORMAT, description="The version of the config's format.")
    game: str = Field(
        description="`dovolno`, `prigorok`, `seasons`, `koikoi`, or your own as `module:Class`."
    )
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = Field(
        default=0, description="On one kind of machine, the same seed gives the same weights."
    )
    players: TableSizes = Field(
        default=[2], description="The table size, or a list of sizes that one network learns together."
    )
    rules: dict[str, Any] = Field(
        default_factory=dict,
        description="The game's rule options, apart from `players`. Each game's page lists them.",
    )
    other_rules: list[dict[str, Any]] = Field(
        default_factory=list,
        description="A list of changes to `rules`, such as `[{penalty: 2}]`. The agent also trains under "
        "each, at the first table size, but is not evaluated there.",
    )
    other_rules_share: Annotated[Real, Field(gt=0, lt=1)] = Field(
        default=0.25, description="The share of the matches that are played under `other_rules`."
    )
    random_rules: Annotated[Whole, Field(ge=0, le=100)] = Field(
        default=0,
        description="How many random sets of house rules the agent also trains under. Each changes every "
        "rule with a chance of its own, and they take the table sizes in turn.",
    )
    random_rules_share: Annotated[Real, Field(gt=0, lt=1)] = Field(
        default=0.15, description="The share of the moves that are made under `random_rules`."
    )
    encoder: Annotated[Any, _part("encoder", ENCODERS), _BY_NAME] | None = Field(
        default=None,
        description="What the network sees: `rich`, `cards`, `history` or your own. By default the scorer "
        "reads `rich`, and a `network.model` reads `cards`. With any encoder but `rich` and no "
        "model, the network is `mlp`.",
    )
    reward: Annotated[Any, _part("reward", REWARDS), _BY_NAME] = Field(
        default="margin",
        description="`margin` for points, `equity` or `win` for the match, or your own. `win` needs "
        "`ppo.horizon: match`.",
    )
    algorithm: Annotated[Any, _part("algorithm", ALGORITHMS), _BY_NAME] = Field(
        default="ppo",
        description="`ppo`, `mmd`, `dmc`, `expert-iteration`, or your own as `module:attribute`.",
    )
    steps: Annotated[Whole, Field(ge=0)] = Field(
        default=5_000_000,
        description="The length of the run, in decisions of the learner that were not forced. With 0, it "
        "only imitates.",
    )
    minutes: Positive | None = Field(
        default=None,
        description="Ends the run after this much self-play time, if that comes before `steps`. Schedules "
        "then end with it.",
    )
    keep_share: Annotated[Real, Field(gt=0, le=1)] = Field(
        default=1.0,
        description="`ppo` and `mmd` learn from about this share of the steps, favouring those with large "
        "advantages.",
    )
    overlap: bool = Field(
        default=False,
        description="Learns from each rollout while the next is played. The weights depend on it.",
    )
    threads: Annotated[Annotated[Count, Field(le=1024)] | None, BeforeValidator(_auto), _AS_AUTO] = Field(
        default=1,
        description="How many threads the run may use, or `auto` for all cores. With the scorer and "
        "`overlap`, the weights do not depend on it.",
    )
    device: Annotated[str, BeforeValidator(_device)] = Field(
        default="cpu",
        description="`cpu`, `cuda`, one GPU such as `cuda:1`, or `auto` for a GPU if there is one. The "
        "games always run on the CPU.",
    )
    start_from: str | None = Field(
        default=None,
        description="A run folder, an agent file or a shipped network such as `ppo`, whose weights the run "
        "begins with.",
    )
    opponents: dict[str, NonNegative] = Field(
        default={CURRENT: 1.0},
        description="The share of the matches against each opponent. `current` is the learner itself, "
        "`snapshots` are frozen earlier copies of it, and any other name is an agent.",
    )
    league: LeagueConfig = Field(
        default=LeagueConfig(),
        description="The frozen earlier copies of the learner that `opponents` calls `snapshots`.",
    )
    network: Annotated[NetworkConfig | ModelConfig, BeforeValidator(_network)] = Field(
        default=NetworkConfig(),
        description="The default network, the scorer, scores each legal action from the `rich` features of "
        "that action and of the position.",
    )
    ppo: PPOConfig = Field(
        default=PPOConfig(),
        description="These keys apply to every algorithm, except `entropy` and `clip_range`. `dmc` has no "
        "critic, so it also ignores `gae_lambda` and `value_weight`.",
    )
    mmd: MMDConfig = Field(default=MMDConfig(), description="The settings of magnetic mirror descent.")
    dmc: DMCConfig = Field(default=DMCConfig(), description="The settings of Deep Monte Carlo.")
    expert_iteration: ExpertIterationConfig = Field(
        default=ExpertIterationConfig(),
        description="The settings of expert iteration. Of `ppo`, it takes only `games`, `rollout`, "
        "`batch_size`, `epochs` and `max_grad_norm`.",
    )
    algorithm_settings: Annotated[dict[str, Any], AfterValidator(_plain)] = Field(
        default_factory=dict, description="Keywords for the constructor of your own algorithm."
    )
    imitation: ImitationConfig = Field(
        default=ImitationConfig(),
        description="Before self-play begins, the network can learn to copy an agent of any kind.",
    )
    evaluation: EvaluationConfig = Field(
        default=EvaluationConfig(),
        description="The agent plays alone against a table of each baseline, during training for the "
        "learning curve and again at the end.",
    )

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
                f"go under {self.algorithm.replace('-', '_')}"
            )
        if self.algorithm == EXPERT_ITERATION and self.reward not in tuple(REWARDS):
            raise ValueError(
                f"reward: {EXPERT_ITERATION} searches for {', '.join(REWARDS)}, and for no other"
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

    def random_games(self) -> list[Game]:
        """One for each of `random_rules`."""
        key, tables = seed_key(self.seed, "rules"), islice(cycle(self.games()), self.random_rules)
        return [
            make_game(
                self.game, players=game.players, **game.changed_rules() | random_rules(game, derive(key, at))
            )
            for at, game in enumerate(tables)
        ]

    def to_yaml(self) -> str:
        """The config as the text of a file, with every default filled in."""
        data = self.model_dump(mode="json")
        data["players"] = data["players"] if len(self.players) > 1 else self.players[0]
        return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


class _Dumper(yaml.SafeDumper):
    """Keeps lists on one line."""


_Dumper.add_representer(list, lambda d, items: d.represent_sequence("tag:yaml.org,2002:seq", items, True))
