"""What lies on show in a view, as plain data. The page and the pictures are both drawn from this alone.

A revealed view (see `Tables.revealed`) has no seat, and shows every hand.
"""

from sunwise.envs.art.artist import Board
from sunwise.envs.compile.bits import members
from sunwise.envs.core.verbs import NOBODY, PLAYING
from sunwise.envs.core.view import View


def read_board(view: View) -> Board:
    """The artist's board for a view, with the fields that every game has."""
    board = view.game.hook("art").board(view)
    for seat, total in zip(board["seats"], view.scores, strict=True):
        seat["total"] = total
    return board | {
        "viewer": None if view.seat == NOBODY else view.seat,
        "round": view.round,
        "rounds": getattr(view.game.options, "rounds", None),
        "mover": view.player if view.record["status"] == PLAYING else None,
        "phase": getattr(view, "phase", None),
        "over": view.over,
        "winners": members(view.record["winners"]),
    }
