"""The render modes that every environment shares."""

from typing import Literal, overload

import numpy as np

from sunwise.configs.errors import InputError, unknown
from sunwise.envs.core.view import View

RENDER_MODES = ["ansi", "human", "rgb_array"]
Rendered = str | np.ndarray | None
RENDER_FPS = 2  # for video recorders: a move every half second


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(unknown("render mode", mode, RENDER_MODES))
    return mode


@overload
def render_view(
    mode: Literal["rgb_array"], view: View, owner: object, postscript: str = ...
) -> np.ndarray: ...
@overload
def render_view(mode: str | None, view: View, owner: object, postscript: str = ...) -> Rendered: ...
def render_view(mode: str | None, view: View, owner: object, postscript: str = "") -> Rendered:
    """Text, or pixels for `rgb_array`. `human` shows the picture in a notebook, or else prints text."""
    if mode == "rgb_array":
        from sunwise.envs.art.pictures import frame  # slow to load, and most runs never draw

        return frame(view)
    if mode != "human":
        return f"{view}{postscript}"
    from sunwise.envs.art.notebook import show_inline

    if not show_inline(view, owner):
        print(f"{view}{postscript}", end="\n\n")
    return None
