"""The options that `play` and `replay` share."""

from typing import Annotated

import typer

Port = Annotated[int, typer.Option(help="The page's port on 127.0.0.1; 0 takes any free one.")]
Adviser = Annotated[
    str | None,
    typer.Option(
        metavar="AGENT",
        help="Who plays the moves out for hints and reviews. Default: hard, or ppo for points.",
    ),
]
DEFAULT_PORT = 8765
