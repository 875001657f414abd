"""What the commands that train have in common."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sunwise.configs import FOLDER, presets
from sunwise.configs.io.yaml_files import assignments

if TYPE_CHECKING:
    from sunwise.training import Run


_STARTERS = [name for name, path in presets().items() if path.parent == FOLDER]

Source = Annotated[
    str,
    typer.Argument(
        metavar="PRESET_OR_FILE", help=f"A file, a run folder or a preset, such as: {', '.join(_STARTERS)}."
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="The run folder, which must be new or empty unless you resume. Default: a free name in runs/.",
    ),
]


def changed_rules(run: "Run") -> list[str]:
    """The run's rule options that are not the defaults, each as `--rule` takes it."""
    rules = run.config.games()[0].changed_rules()
    if "deck" in rules:
        rules["deck"] = str(run.folder / "deck.yaml")
    return assignments(rules)
