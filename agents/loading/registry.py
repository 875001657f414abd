"""Turns an agent's name, such as `search,samples=64`, into the agent."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from sunwise.agents.base import Agent
from sunwise.agents.baselines import CompiledAgent, baselines, playout_agent, strategy
from sunwise.agents.calls import with_calls
from sunwise.agents.casual import HABITS, CasualAgent
from sunwise.agents.external.chat import ChatAgent
from sunwise.agents.external.person import Person
from sunwise.agents.external.program import ProgramBot
from sunwise.agents.loading.stored import load_shipped, load_stored
from sunwise.agents.names import (
    BASELINES,
    BUILT_IN,
    checked_label,
    is_chat_model,
    is_path,
    is_program,
    path_name,
    split_name,
    without_server,
)
from sunwise.agents.networks.forecast import shipped_forecast
from sunwise.agents.networks.shipped import NEWEST, usual_version
from sunwise.agents.search.expert import ExpertAgent, usual_budget
from sunwise.agents.search.pimc import SearchAgent
from sunwise.agents.search.valuation import horizon_of
from sunwise.agents.solved.agent import load_solved
from sunwise.agents.solved.strategy import holds_strategy
from sunwise.agents.trained import TrainedAgent
from sunwise.agents.user_bot import Bot, UserBot, import_bot, made_bot
from sunwise.configs.code.parts import names_code
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import Real, Schema, Whole, fold
from sunwise.configs.machine import user_path
from sunwise.envs import Game

AgentSpec = str | Path | Agent | Bot | type[Bot]  # what `load_agent` takes


class Request(NamedTuple):
    """What the maker of a built-in agent is given."""

    word: str
    settings: dict[str, Any]
    game: Game
    seed: int | None


class SearchSettings(Schema):
    samples: Annotated[Whole, Field(ge=1, le=1_000_000)] = 256
    policy: str | None = None  # the agent that plays the rollouts, and whose own move is the default
    caution: Annotated[Real, Field(ge=0)] | None = None
    threads: Annotated[Whole, Field(ge=1, le=1024)] | None = None
    trust: bool = False  # for a stored policy
    version: Whole | None = None  # for the policy `ppo`


class PinnedSettings(Schema):
    version: Annotated[Whole, Field(ge=1, le=NEWEST)] | None = None


class HardSettings(PinnedSettings):
    temperature: Annotated[Real, Field(ge=0)] = 0.0


class ExpertSettings(PinnedSettings):
    budget: Annotated[Whole, Field(ge=1, le=10**7)] | None = None
    policy: str | None = None  # the network to search on top of, in place of `hard`
    trust: bool = False  # for a stored policy


def load_agent(name: AgentSpec, env: object, seed: int | None = None) -> Agent:
    """Makes an agent from a name, a path or a bot of yours.

    Args:
        name: `random`, `greedy`, `heuristic`, `search`, `ppo`, `easy`, `medium`, `hard`, `expert`, `ismcts`,
            the path of a run folder or agent file, `module:attribute`, `exec:COMMAND` or
            `llm:MODEL,url=URL`. Settings follow commas, as in `search,samples=64`. Any name takes `label=`
            for results to call it by and, in a game with calls, `calls=`, as in `ppo,calls=stop`.
            An object with `act(view)`, or its class, works too.
        env: any Sunwise environment, or a `Game`. The agent plays that game.
        seed: decides the agent's random choices.
    """
    game = env if isinstance(env, Game) else getattr(getattr(env, "unwrapped", env), "game", None)
    if not isinstance(game, Game):
        raise InputError(f"load_agent needs a Sunwise environment, not {type(env).__name__}")
    if isinstance(name, Agent) and type(name).__module__.startswith("sunwise."):  # others' moves are checked
        name.check_game(game)
        return name
    if not isinstance(name, str | Path):
        if isinstance(name, type):
            return made_bot(name, name.__name__, game, seed, {})
        return UserBot(game, name, getattr(name, "name", type(name).__name__))
    name = path_name(name) if isinstance(name, Path) else name
    base, settings = split_name(name)
    calls, label = (_taken(settings, key, base) for key in ("calls", "label"))
    agent = _build(base, settings, game, seed)
    if calls:
        agent = with_calls(agent, calls[0], seed)
    agent.name, agent.label = without_server(name), checked_label(label[0]) if label else ""
    return agent


def _taken(settings: dict[str, Any], wanted: str, base: str) -> list[Any]:
    """Takes out a setting that any agent may have. The list is empty without it."""
    values = [settings.pop(key) for key in list(settings) if fold(key) == wanted]
    if len(values) > 1:
        raise InputError(f"the agent {base} sets {wanted!r} twice")
    return values


def _no_settings(request: Request) -> None:
    if request.settings:
        given = ", ".join(request.settings)
        raise InputError(
            f"the agent {request.word} takes no settings other than calls and label, but was given {given}"
        )


def _baseline(request: Request) -> Agent:
    _no_settings(request)
    return CompiledAgent(request.game, strategy(request.word, request.game), request.seed)


def _search(request: Request) -> Agent:
    game, seed = request.game, request.seed
    chosen = SearchSettings.parse(request.settings, "the agent search")
    policy = playout_agent(game) if chosen.policy is None else load_agent(_policy_name(chosen), game, seed)
    if isinstance(policy, SearchAgent | ExpertAgent):
        raise InputError("the agent search: policy: search cannot play its own rollouts")
    caution = chosen.caution
    if caution is None:
        caution = max(game.search_caution, 1.0 if chosen.policy else 0.0)
    return SearchAgent(game, policy, chosen.samples, caution, chosen.threads, seed)


def _policy_name(chosen: SearchSettings | ExpertSettings) -> str:
    """With the settings that a searching agent takes on its behalf."""
    words = [str(chosen.policy)]
    if chosen.trust:
        words.append("trust=true")
    if chosen.version is not None:
        words.append(f"version={chosen.version}")
    return ",".join(words)


def _ppo(request: Request) -> Agent:
    return load_shipped(request.settings, request.game, request.seed)


def _level(request: Request, version: int | None = None, **settings: Any) -> Agent:
    version = version or max(usual_version(), 2)  # the levels came with version 2
    return load_shipped({"version": version, **settings}, request.game, request.seed, request.word)


def _casual(request: Request) -> Agent:
    _no_settings(request)
    return CasualAgent(_level(request), HABITS[request.game.name][request.word], request.seed)


def _hard(request: Request) -> Agent:
    return _level(request, reward="win", **dict(HardSettings.parse(request.settings, "the agent hard")))


def _expert(request: Request) -> Agent:
    chosen = ExpertSettings.parse(request.settings, "the agent expert")
    game, budget = request.game, chosen.budget or usual_budget(request.game)
    if chosen.policy is None:
        policy = _level(request, chosen.version, reward="win")
        policy.name = "hard"
    elif not isinstance(policy := load_agent(_policy_name(chosen), game, request.seed), TrainedAgent):
        raise InputError(
            f"the agent expert: policy: {chosen.policy} is not a network; give ppo, a run folder or an agent "
            f"file, or use search,policy={chosen.policy}"
        )
    forecast = shipped_forecast(game, chosen.version) if horizon_of(game, [policy]) else None
    return ExpertAgent([policy], "win", budget, request.seed, forecast=forecast)


def _ismcts(request: Request) -> Agent:
    return import_bot("sunwise.agents.external.ismcts:Ismcts", request.game, request.seed, request.settings)


_MAKERS: dict[str, Callable[[Request], Agent]] = {
    **dict.fromkeys(BASELINES, _baseline),
    "search": _search,
    "ppo": _ppo,
    "easy": _casual,
    "medium": _casual,
    "hard": _hard,
    "expert": _expert,
    "ismcts": _ismcts,
    "human": lambda request: Person(request.game, request.settings),
}


def _build(base: str, settings: dict[str, Any], game: Game, seed: int | None) -> Agent:
    makers = _MAKERS | dict.fromkeys(baselines(game), _baseline)
    if (word := fold(base)) in makers:
        return makers[word](Request(word, settings, game, seed))
    if is_program(base):
        return ProgramBot(game, base, settings)
    if is_chat_model(base):
        return ChatAgent(game, base, settings, seed)
    if is_path(base):
        load = load_solved if holds_strategy(user_path(base)) else load_stored
        return load(base, settings, game, seed)
    if names_code(base):
        return import_bot(base, game, seed, settings)
    if re.search(r"[/\\.]", base):
        raise InputError(f"no run folder or agent file at {base}")
    others = "a run folder, an agent file, module:attribute, exec:COMMAND or llm:MODEL"
    raise InputError(f"{unknown('agent', base, BUILT_IN)} (or {others})")
