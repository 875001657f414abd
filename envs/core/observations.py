"""Views as arrays: the built-in encodings, and the checks on a user's own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sunwise.configs.code.parts import checked_array, import_part, names_code, part_name
from sunwise.configs.errors import InputError, unknown
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core import lanes
from sunwise.envs.core.concealed import Concealed
from sunwise.envs.core.events import DEAL, NONE
from sunwise.envs.core.game import Game
from sunwise.envs.core.verbs import Array

FEATURE_LIMIT = 8.0  # `rich` clips its added features to this; they are mostly within ±1


def cards(views: Concealed) -> np.ndarray:
    game = views.game
    out = np.zeros((len(views), game.cards_layout.size), np.float32)
    game.verbs.specialise(lanes.encode_views)(views.records, game.rules, out)
    return out


def rich(views: Concealed, out: np.ndarray | None = None) -> np.ndarray:
    game, features = views.game, views.features()
    cards_end = game.cards_layout.size
    moves_start = cards_end + game.position_layout.size
    if out is None:
        out = np.empty((len(views), moves_start + game.num_actions * game.move_layout.size), np.float32)
    out[:, :cards_end] = cards(views)
    out[:, cards_end:moves_start] = features.positions.clip(-FEATURE_LIMIT, FEATURE_LIMIT)
    moves = out[:, moves_start:].reshape(len(views), game.num_actions, game.move_layout.size)
    moves[:] = 0
    moves[views.action_mask.view(bool)] = features.moves.clip(-FEATURE_LIMIT, FEATURE_LIMIT)
    return out


def symbols(game: Game) -> int:
    """How many tokens each seat has: its actions, then each kind of event with no card or with each card."""
    return game.num_actions + len(game.event_kinds) * (1 + game.num_cards)


@kernel
def _write_tokens(
    rows: Array, starts: Array, seats: Array, players: int, actions: int, cards: int, each: int, out: Array
) -> None:
    for i in range(len(out)):
        first, stop = starts[i + 1], starts[i + 1]
        while first > max(starts[i], stop - out.shape[1]) and (first == stop or rows[first].kind != DEAL):
            first -= 1
        for at in range(first, stop):
            row = rows[at]
            seat = 0 if row.seat == NONE else (row.seat - seats[i]) % players
            symbol = row.action if row.action != NONE else actions + row.kind * (1 + cards) + 1 + row.card
            out[i, at - first] = 1 + seat * each + symbol


def history(views: Concealed) -> np.ndarray:
    game = views.game
    out = np.zeros((len(views), game.history_length), np.float32)
    sizes = game.players, game.num_actions, game.num_cards, symbols(game)
    _write_tokens(*views.told(latest=True), views.records["seat"].copy(), *sizes, out)
    return out


BUILT_IN: dict[str, Callable[[Concealed], np.ndarray]] = {"cards": cards, "rich": rich, "history": history}


class UsersEncoding:
    """A function of a batch of views, whose every answer is checked."""

    def __init__(self, encoder: Any) -> None:
        if isinstance(encoder, str) and not names_code(encoder):
            raise InputError(unknown("encoder", encoder, BUILT_IN) + " (or module:attribute)")
        self.name = encoder if isinstance(encoder, str) else part_name(encoder)
        self.function = import_part(encoder, "encoder") if isinstance(encoder, str) else encoder
        if not callable(self.function):
            raise InputError(unknown("encoder", encoder, BUILT_IN) + " (or a function of views)")
        self.size: int | None = None  # fixed by its first answer

    def __call__(self, views: Concealed) -> np.ndarray:
        own = views.take(np.arange(len(views)))  # so that it cannot change what the caller goes on to use
        shape = {"views": len(views), "features": self.size}
        out = checked_array(f"the encoder {self.name}", self.function, own, shape, np.float32)
        self.size = out.shape[1]
        return out


def encoding(encoder: Any) -> Callable[[Concealed], np.ndarray]:
    return BUILT_IN[encoder] if isinstance(encoder, str) and encoder in BUILT_IN else UsersEncoding(encoder)
