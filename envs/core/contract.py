"""Plays a few random moves of a user's game, to name a broken verb before anything relies on it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.game import Game
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING, TERMINATED
from sunwise.envs.core.view import Views

LANES, STEPS = 64, 60
SPARE = 1024  # room for a `legal` that lists too many actions, so that it is named and harms nothing


def check_game(game: Game) -> None:
    try:
        _play(game)
    except InputError as error:
        raise InputError(f"the game {game.name}: {error}") from None


def _require(holds: bool | np.bool_ | np.ndarray, duty: str) -> None:
    if not np.all(holds):
        raise InputError(duty)


@contextmanager
def _running(verbs: str) -> Iterator[None]:
    try:
        yield
    except IndexError:
        raise InputError(f"{verbs} uses an index that is out of range") from None


def _play(game: Game) -> None:
    for name in "cards", "state", "position", "move", "hidden":
        _require(
            hasattr(game, f"{name}_layout"), f"it has an encoder of its own, so it needs `{name}_layout`"
        )
    keys, random = derive_keys(0, np.arange(LANES)), np.random.default_rng(0)
    tables = Tables(game, LANES)
    tables.options = np.zeros((LANES, game.max_legal + SPARE), np.int16)
    with _running("`begin`, `deal` or `legal`"):
        tables.begin(np.arange(LANES), keys)
    _require(tables.states["key"] == keys, "`begin` should keep its key in `state.key`")
    for _ in range(STEPS):
        lanes = np.flatnonzero(tables.states["status"] < TERMINATED)
        if not len(lanes):
            break
        _check_turn(tables, lanes)
        for seat in range(game.players):
            with _running("`conceal`"):
                views = tables.views(lanes, np.full(len(lanes), seat))
            _check_secrets(views, keys[lanes], seat)
        _check_encoders(tables, lanes)
        actions = np.full(LANES, WAIT)
        actions[lanes] = tables.options[lanes, random.integers(tables.counts[lanes])]
        with _running("`play` or `legal`"):
            tables.play(actions)
        with _running("`deal` or `legal`"):
            tables.deal()


def _check_turn(tables: Tables, lanes: np.ndarray) -> None:
    game, states, counts, seats = (
        tables.game,
        tables.states[lanes],
        tables.counts[lanes],
        tables.player[lanes],
    )
    _require(states["status"] == PLAYING, "`deal` should set the status to PLAYING")
    counted = states["round"] == states["rounds_scored"] + 1
    _require(counted, "`deal` should count `round`, and `play` should count `rounds_scored` as one ends")
    _require((seats >= 0) & (seats < game.players), "`player` should always be one of the seats")
    _require((counts > 0) & (counts <= game.max_legal), f"`legal` should count 1 to {game.max_legal} actions")
    with _running("`conceal` or `legal`"):
        views, from_view = tables.views(lanes), tables.views(lanes, seats)
    _require(
        (views.options >= 0) & (views.options < game.num_actions), "an action is not below `num_actions`"
    )
    _require(
        (views.records["key"] == 0) & (views.seat == seats), "`conceal` should erase `key` and set `seat`"
    )
    same = from_view.options == views.options[:, : game.max_legal]
    _require(same, "`legal` should give the same actions for the mover's view as for the state")


def _differing(first: np.ndarray, second: np.ndarray) -> str:
    """The fields in which two arrays of records differ."""
    return ", ".join(f"`{name}`" for name in first.dtype.names or () if (first[name] != second[name]).any())


def _check_secrets(views: Views, keys: np.ndarray, seat: int) -> None:
    """Two things tell which states a seat cannot tell apart: `resample`, and the history that it is told."""
    with _running("`resample`"):
        again = Tables.resampled(views, keys).views(seats=views.seat)
    fields = _differing(again.records, views.records)
    _require(
        not fields,
        f"`resample` should give a state with the same view, but seat {seat}'s differs in {fields}; "
        "if that is a secret, `conceal` should erase it",
    )
    if not _is_users(views.game, "narrate_start"):  # by default a seat is told a digest of its view
        return
    firsts: dict[str, int] = {}
    with _running("`narrate_start` or `narrate`"):
        alike = [firsts.setdefault(view.information_state, at) for at, view in enumerate(views)]
    fields = _differing(views.records[alike], views.records)
    _require(
        not fields,
        f"two views of seat {seat} have the same history, but differ in {fields}; `conceal` should erase a "
        "secret, and `narrate_start` and `narrate` should tell all else",
    )


def _is_users(game: Game, verb: str) -> bool:
    return not getattr(game.verbs, verb).__module__.startswith("sunwise.")


def _check_encoders(tables: Tables, lanes: np.ndarray) -> None:
    trials = {
        "encode": lambda: tables.views(lanes).observation(),
        "describe": lambda: tables.views(lanes).features(),
        "describe_hidden": lambda: tables.hidden_features(lanes),
        "encode_state": tables.encoded_states,
    }
    for verb, trial in trials.items():
        if _is_users(tables.game, verb):
            with _running(f"`{verb}`"):
                trial()
