"""An export, from an agent's name to its folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sunwise.agents import load_agent
from sunwise.agents.loading.own_table import file_of, own_table
from sunwise.agents.names import split_name
from sunwise.app.export.linking import native_linker, wasm_linker
from sunwise.app.export.opponent import opponent_of
from sunwise.app.export.packages import package
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import fold
from sunwise.configs.io.writing import new_folder, write_folder
from sunwise.envs import make_game

FORMATS = "js", "c"


def export(
    agent: str,
    out: str | Path,
    game: str | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    format: str = "js",
    target: str | None = None,
) -> Path:
    """Writes a game's rules and a trained opponent into a new folder, to be played without Python.

    Args:
        agent: `easy`, `medium`, `hard`, `ppo`, or a run folder or agent file with a built-in network.
        out: a new or empty folder.
        game: the game's name. It, `players` and `rules` default to those that a stored agent was made for.
        format: `js` for a JavaScript package with a page to play on, or `c` for a header and a library.
        target: for `c`, the machine to run on, such as `aarch64-linux-gnu`. By default this one.
    """
    if (kind := fold(format)) not in FORMATS:
        raise InputError(unknown("format", format, FORMATS))
    if kind == "js" and target is not None:
        raise InputError("--target is for --format c, since WebAssembly runs on any machine")
    folder, base = new_folder(out), split_name(agent)[0]
    if not game and not file_of(base):
        raise InputError(f"say which game {base} is to play, with --game")
    name, players, options = own_table(agent, game, players, rules or {})
    table = make_game(name, players=players, **options)
    table.hook("exporter")
    loaded = load_agent(agent, table, 0)
    opponent, linker = opponent_of(loaded), wasm_linker() if kind == "js" else native_linker(target)
    shown = loaded.label or (
        file.resolve().stem if (file := file_of(base)) else fold(base)
    )  # and no whole path
    return write_folder(folder, package(opponent, shown, linker))
