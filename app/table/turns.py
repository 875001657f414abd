"""Steps an environment by whole moves, and tells each as one seat saw it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sunwise.app.table.moves import Moves, Scene, seen
from sunwise.envs import Game, View
from sunwise.envs.art.boards import read_board
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.view import Environment


def moves_of(game: Game) -> Moves:
    return game.hook("table_moves")


class Move(NamedTuple):
    """A move that was made. It holds hidden cards, so only what `scenes` tells of it may be sent."""

    mover: int
    actions: list[int]
    before: Tables
    after: Tables  # before the next deal, if the move ended a round
    points: list[int] | None  # of the round that it ended
    private: bool

    def is_seen_by(self, seat: int | None) -> bool:
        return not self.private or seat in (None, self.mover)

    def scenes(self, seat: int | None) -> list[Scene]:
        """The move from a seat, and the scorepad if it ended a round."""
        moves, before, after = moves_of(self.before.game), seen(self.before, seat), seen(self.after, seat)
        scenes = moves.scenes(before, after, self.mover, self.actions)
        if self.private:  # the next seat may or may not be asked in turn
            scenes = [Scene(dealt(after).board, scene.event) for scene in scenes]
        if self.points is not None:
            scenes.append(_scored(moves, after, self.points))
            if scenes[-1].event["verb"] != "cut":
                scenes[-1].event["endings"] = moves.endings(before, after, self.mover)
        return scenes


def _scored(moves: Moves, view: View, points: list[int]) -> Scene:
    board, scored = read_board(view), view.record["rounds_scored"] == view.round
    pad: dict[str, Any] = {
        "verb": "cut" if not scored else "scored" if any(points) else "drawn",
        "round": view.round,
        "points": points,
        "totals": view.scores,
        "endings": [],
        "lines": [moves.score_lines(view, seat, own) if scored else {} for seat, own in enumerate(points)],
    }
    if moves.shows_hands:
        pad["hands"] = [seat["hand"] for seat in board["seats"]]
    return Scene(board, pad)


def dealt(view: View) -> Scene:
    """A new round, before anyone has the move. To show who has it would tell who was asked about Reaping."""
    return Scene(read_board(view) | {"mover": None, "phase": "deal"}, {"verb": "deal", "round": view.round})


def make_move(env: Environment, choose: Callable[[View], int]) -> Move:
    """Steps until the mover's move is whole."""
    moves, before, earlier, view = moves_of(env.game), env.snapshot(), env.last_round, env.view()
    actions = [choose(view)]
    private = moves.is_private(view, actions[0])
    env.step(actions[0])
    while moves.is_midway(after := env.snapshot()):
        actions.append(choose(env.view()))
        env.step(actions[-1])
    if env.last_round is None or env.last_round is earlier:
        return Move(view.seat, actions, before, after, None, private)
    after, points = env.last_round
    return Move(view.seat, actions, before, after, points, private)


def make_moves(env: Environment, actions: Sequence[int]) -> Iterator[Move]:
    """Takes these actions, a whole move at a time. It stops where they do, even in the middle of a meld."""
    left = list(reversed(actions))
    while left and not env.view().over:
        try:
            move = make_move(env, lambda _: left.pop())
        except IndexError:
            return
        yield move
