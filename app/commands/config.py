"""`sunwise config`."""

import sys
from contextlib import redirect_stdout

import typer

from sunwise.app.commands.training_options import Source
from sunwise.app.terminal import (
    Rules,
    Settings,
    examples,
    overrides_of,
)

app = typer.Typer()


@app.command(
    epilog=examples("config dovolno-quick > my-config.yaml", "config my-config.yaml --set steps=1e6")
)
def config(source: Source, settings: Settings = None, rules: Rules = None) -> None:
    """Check a config, and print it with every default filled in."""
    from sunwise.training import load_config

    with redirect_stdout(sys.stderr):  # a bot may print as it loads
        resolved = load_config(source, overrides_of(settings, rules))
    print(resolved.to_yaml(), end="")
