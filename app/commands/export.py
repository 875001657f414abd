"""`sunwise export`."""

from pathlib import Path
from typing import Annotated

import typer

from sunwise.app.terminal import Rules, escaped, examples, rule_options
from sunwise.configs.machine import command_line

app = typer.Typer()


@app.command(
    epilog=examples(
        "export hard --game dovolno --out opponent",
        "export medium --game prigorok --players 4 --rule rounds=6 --out opponent",
        "export runs/dovolno-quick --out opponent",
        "export hard --game koikoi --format c --target aarch64-linux-gnu --out opponent",
    )
)
def export(
    agent: Annotated[
        str,
        typer.Argument(
            metavar="AGENT",
            help="easy, medium, hard, ppo, or a run folder or agent file with a built-in network.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="Default: the one that a stored agent was made for."),
    ] = None,
    players: Annotated[
        int | None, typer.Option(help="The table size. Default: a stored agent's, or 2.")
    ] = None,
    rules: Rules = None,
    kind: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="js|c",
            help="A JavaScript package with a page to play on, or a C header and library.",
        ),
    ] = "js",
    target: Annotated[
        str | None,
        typer.Option(
            metavar="TRIPLE",
            help="For c: x86_64 or aarch64, then linux-gnu, macos or windows-gnu. Default: this machine.",
        ),
    ] = None,
) -> None:
    """Write a game's rules and a trained opponent, to be played without Python.

    It needs a linker: the export extra's, or the system's.
    """
    from sunwise.app.export.exporting import export as write

    options = rule_options(rules, players)
    folder = write(agent, out, game, options.pop("players", None), options, kind, target)
    if (folder / "index.html").exists():
        serve = command_line("python", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder)
        print(
            escaped(f"Saved in {folder}. To play, run this and open http://127.0.0.1:8000:"),
            escaped(f"  {serve}"),
            sep="\n",
        )
    else:
        print(escaped(f"Saved in {folder}. Its README.md says how to build the example."))
