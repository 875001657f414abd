"""The rules, decks and opponents that a study compares with its main setting."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sunwise.agents import Agent, load_agent
from sunwise.agents.fishing.reading import learn_reading
from sunwise.agents.search.valuation import Model
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.fishing.game import Dovolno
from sunwise.envs.labels import rule_in_words
from sunwise.evaluation.calls.sampling import has_real_calls, require_real_calls
from sunwise.evaluation.calls.tasks import Setting
from sunwise.evaluation.calls.values import load_players, make_model

MAIN, DOUBLING, THREE = "main", "doubling", "3 players"
OPPONENTS = ("heuristic", "greedy")

# Other readings of what the shipped deck assumes, as changes to its combinations.
READINGS: dict[str, dict[str, dict[str, Any]]] = {
    "Revels takes Thaw": {"Revels": {"cards": ["Thaw", "Birch Sap"]}},
    "Harvest and Revels take other pairs": {
        "Harvest": {"cards": ["Hive", "Bee"]},
        "Revels": {"cards": ["Maslenitsa", "Solstice"]},
    },
    "high combinations add up": {
        name: {"group": None} for name in ("High Time", "Summer", "Year", "Sunwise")
    },
}


def setting_label(name: str) -> str:
    """What a reader is shown in place of a setting's name."""
    key, assigned, value = name.partition("=")
    plain = {MAIN: "the main setting", DOUBLING: "with doubling"}
    return rule_in_words(key, value) if assigned else plain.get(name, name)


def _changed(game: Dovolno, deck: dict[str, Any] | None = None, **options: Any) -> Game:
    data = deck or (game.deck.model_dump() if game.has_custom_deck else None)
    return Dovolno(data, **{**game.options.model_dump(exclude={"deck"}), **options})


def _with_reading(game: Dovolno, changes: dict[str, dict[str, Any]]) -> Game:
    deck = game.deck.model_dump()
    for combination in deck["dovolno"]["combinations"]:
        combination.update(changes.get(combination["name"], {}))
    return _changed(game, deck)


def _moved(agent: Agent, name: Any, game: Game) -> Agent:
    """The agent for another reading of the deck. A network sees combinations, not cards, so it can follow."""
    if isinstance(agent, TrainedAgent):
        moved = TrainedAgent(game, agent.network, agent.temperature, 0)
        moved.name = agent.name
        return moved
    return load_players(game, name, None)[0]


def _variants(game: Game, agent: Any, agents: Sequence[Agent]) -> Iterator[tuple[str, Game, Sequence[Agent]]]:
    if isinstance(game, Dovolno):
        if not game.rules["doubling_from"][0]:
            yield DOUBLING, _changed(game, doubling=True), agents
        if game.players == 2:
            with suppress(InputError):  # too few cards for a third hand, or the agent cannot play there
                three = _changed(game, players=3)
                yield THREE, three, load_players(three, agents[0].name if agent is None else agent, None)
        for rule in "hand", "captures", "never":
            if rule != game.options.first_snow:
                yield f"first_snow={rule}", _changed(game, first_snow=rule), agents
        for name, changes in () if game.has_custom_deck else READINGS.items():
            other = _with_reading(game, changes)
            with suppress(InputError):  # the agent is tied to its deck
                yield name, other, [_moved(agents[0], agent, other)]
    for name in OPPONENTS:
        if name != agents[0].name:
            yield f"against {name}", game, [agents[0], load_agent(name, game, 0)]


def settings(game: Game, agent: Any) -> Iterator[Setting]:
    """The main setting first. Each of the others differs from it in one thing, and has calls."""
    model, match_player = make_model(game, agent, None), None
    require_real_calls(game, model.agents)
    with suppress(InputError):  # none is shipped for most tables
        match_player = load_agent("ppo,reward=win", game, 0)
    yield Setting(MAIN, game, model, match_player)
    for name, other, agents in _variants(game, agent, model.agents):
        if has_real_calls(other, agents):  # a small deck may make no combination under another reading
            yield Setting(name, other, Model(agents, learn_reading(other, agents), None))
