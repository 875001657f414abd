"""Turns an agent's name, such as `search,samples=64`, into the agent."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from sunwise.agents.base import Agent
from sunwise.agents.baselines import CompiledAgent, baselines, playout_agent, strategy
from sunwise.agents.calls import with_calls
from sunwise.agents.casual import HABITS, CasualAgent
from sunwise.agents.external.program import ProgramBot
from sunwise.agents.loading.stored import load_shipped, load_stored
from sunwise.agents.names import BASELINES, BUILT_IN, LEVELS, is_path, is_program, path_name, split_name
from sunwise.agents.networks.shipped import NEWEST
from sunwise.agents.search.expert import ExpertAgent, usual_budget
from sunwise.agents.search.pimc import SearchAgent
from sunwise.agents.solved.agent import load_solved
from sunwise.agents.solved.strategy import holds_strategy
from sunwise.agents.user_bot import Bot, UserBot, import_bot, made_bot
from sunwise.configs.code.parts import names_code
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import Real, Schema, Whole, fold
from sunwise.configs.machine import user_path
from sunwise.envs import Game

AgentSpec = str | Path | Agent | Bot | type[Bot]  # what `load_agent` takes


class SearchSettings(Schema):
    samples: Annotated[Whole, Field(ge=1, le=1_000_000)] = 256
    policy: str | None = None  # the agent that plays the rollouts, and whose own move is the default
    caution: Annotated[Real, Field(ge=0)] | None = None
    threads: Annotated[Whole, Field(ge=1, le=1024)] | None = None
    trust: bool = False  # for a stored policy
    version: Whole | None = None  # for the policy `ppo`


class HardSettings(Schema):
    temperature: Annotated[Real, Field(ge=0)] = 0.0


class ExpertSettings(Schema):
    budget: Annotated[Whole, Field(ge=1, le=10**7)] | None = None


def load_agent(name: AgentSpec, env: object, seed: int | None = None) -> Agent:
    """Makes an agent from a name, a path or a bot of yours.

    Args:
        name: `random`, `greedy`, `heuristic`, `search`, `ppo`, `easy`, `medium`, `hard`, `expert`, `ismcts`,
            the path of a run folder or agent file, `module:attribute` or `exec:COMMAND`. Settings follow
            commas, as in `search,samples=64`. In a game with calls, any name takes `calls=`, as in
            `ppo,calls=stop`. An object with `act(view)`, or its class, works too.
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
    calls = [settings.pop(key) for key in list(settings) if fold(key) == "calls"]
    if len(calls) > 1:
        raise InputError(f"the agent {base} sets 'calls' twice")
    agent = _build(base, settings, game, seed)
    if calls:
        agent = with_calls(agent, calls[0], seed)
    agent.name = name
    return agent


def _level(word: str, settings: dict[str, Any], game: Game, seed: int | None) -> Agent:
    def network(**chosen: Any) -> Agent:
        return load_shipped({"version": NEWEST, **chosen}, game, seed, word)

    if word == "expert":
        budget = ExpertSettings.parse(settings, "the agent expert").budget
        (policy := network(reward="win")).name = "hard"
        return ExpertAgent([policy], "win", budget or usual_budget(game), seed)
    if word == "hard":
        return network(reward="win", temperature=HardSettings.parse(settings, "the agent hard").temperature)
    _refuse_settings(word, settings)
    return CasualAgent(network(), HABITS[game.name][word], seed)


def _refuse_settings(word: str, settings: dict[str, Any]) -> None:
    if settings:
        raise InputError(
            f"the agent {word} takes no settings other than calls, but was given {', '.join(settings)}"
        )


def _build(base: str, settings: dict[str, Any], game: Game, seed: int | None) -> Agent:
    word = fold(base)
    if is_program(base):
        return ProgramBot(game, base, settings)
    if word in BASELINES or word in baselines(game):
        _refuse_settings(word, settings)
        return CompiledAgent(game, strategy(word, game), seed)
    if word == "search":
        search = SearchSettings.parse(settings, "the agent search")
        passed = ",trust=true" * search.trust + f",version={search.version}" * (search.version is not None)
        if search.policy is None:
            policy: Agent = playout_agent(game)
        elif isinstance(policy := load_agent(search.policy + passed, game, seed), SearchAgent | ExpertAgent):
            raise InputError("the agent search: policy: search cannot play its own rollouts")
        usual = max(game.search_caution, 1.0 if search.policy else 0.0)
        caution = usual if search.caution is None else search.caution
        return SearchAgent(game, policy, search.samples, caution, search.threads, seed)
    if word == "ppo":
        return load_shipped(settings, game, seed)
    if word in LEVELS:
        return _level(word, settings, game, seed)
    if word == "ismcts":
        return import_bot("sunwise.agents.external.ismcts:Ismcts", game, seed, settings)
    if is_path(base):
        return (load_solved if holds_strategy(user_path(base)) else load_stored)(base, settings, game, seed)
    if names_code(base):
        return import_bot(base, game, seed, settings)
    if re.search(r"[/\\.]", base):
        raise InputError(f"no run folder or agent file at {base}")
    raise InputError(
        unknown("agent", base, BUILT_IN)
        + " (or a run folder, an agent file, module:attribute or exec:COMMAND)"
    )
