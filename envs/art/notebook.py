"""The `human` render mode inside a notebook."""

import sys
from typing import Any

from sunwise.envs.core.view import View

_shown: dict[tuple[int, int], Any] = {}  # display handles, by cell run and environment


def show_inline(view: View, owner: object) -> bool:
    """Shows a view under the running cell, replacing its owner's last there. False outside a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if getattr(shell, "kernel", None) is None:
        return False
    from IPython.display import display
    from PIL import Image

    from sunwise.envs.art.pictures import frame

    assert shell is not None
    picture, key = Image.fromarray(frame(view)), (shell.execution_count, id(owner))
    if key in _shown:
        _shown[key].update(picture)
        return True
    for earlier in [other for other in _shown if other[0] != key[0]]:
        del _shown[earlier]
    _shown[key] = display(picture, display_id=True)
    return True
