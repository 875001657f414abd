"""The game, table size and rule options that a stored agent was made for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sunwise.agents.loading.stored import StoredSettings
from sunwise.agents.names import is_built_in, is_path, split_name
from sunwise.agents.networks.agent_file import read_agent
from sunwise.agents.solved.strategy import holds_strategy, read_strategy
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import fold
from sunwise.configs.machine import user_path
from sunwise.envs import GAMES, import_game


def own_table(
    agent: str, game: str | None, players: int | None, rules: Mapping[str, Any], file: Path | None = None
) -> tuple[str, int, dict[str, Any]]:
    """A game, table size and rule options, with those that are left out taken from the agent's file."""
    if "players" in (rules := folded_keys(rules, "rule")):
        raise InputError("players is an argument of its own, not a rule")
    base, tuning = split_name(agent)
    made_for: dict[str, Any] = {}
    if file := file or file_of(base):
        solved = read_strategy(file).facts if holds_strategy(file) else None
        made_for = (
            {"game": solved.game, "config": {"rules": solved.rules}} if solved else read_agent(file).metadata
        )
    trust = {key: value for key, value in folded_keys(tuning, "setting").items() if file and key == "trust"}
    game = game or _own_game(base, made_for, StoredSettings.parse(trust, f"the agent {base}").trust)
    if file and made_for.get("game") == import_game(game).name:
        rules = _own_rules(file, made_for) | rules
    return game, made_for.get("players", [2])[0] if players is None else players, rules


def file_of(name: str) -> Path | None:
    return user_path(name) if not is_built_in(name) and is_path(name) else None


def folded_keys(values: Mapping[str, Any], what: str) -> dict[str, Any]:
    folded = {fold(key): value for key, value in values.items()}
    if len(folded) < len(values):
        raise InputError(f"a {what} is repeated among {', '.join(values)}")
    return folded


def _own_game(path: str, metadata: Mapping[str, Any], trust: bool) -> str:
    """The game that an agent was trained for. One from outside the package is known by its code."""
    game = str(metadata.get("game", "dovolno"))
    game = str(game if game in GAMES else metadata.get("config", {}).get("game", game))
    if ":" in game and not trust:
        raise InputError(
            f"{path} plays {game}; if you trust the file and that code, name it as {path},trust=true"
        )
    return game


def _own_rules(file: Path, metadata: Mapping[str, Any]) -> dict[str, Any]:
    """The rule options that an agent was trained under. Its run folder keeps a copy of a custom deck."""
    rules, folder = dict(metadata.get("config", {}).get("rules", {})), file if file.is_dir() else file.parent
    if rules.get("deck") and (folder / "run.json").is_file() and (folder / "deck.yaml").is_file():
        rules["deck"] = str(folder / "deck.yaml")
    return rules
