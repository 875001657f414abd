"""Features for a policy and its critic."""

from sunwise.envs.jit import kernel
from sunwise.envs.layout import Layout, Part, squash
from sunwise.envs.verbs import Array, Record

POSITION = Layout([Part("hand_size")])
MOVE = Layout([Part("id")])
HIDDEN = Layout([Part("stock_top")])


@kernel
def describe(view: Record, rules: Record, actions: Array, position: Array, moves: Array) -> None:
    position[0] = squash(view.held[view.seat, rules.season[view.seat]], 12)
    for i, action in enumerate(actions):
        moves[i, 0] = squash(action, 400)


@kernel
def describe_hidden(state: Record, rules: Record, out: Array) -> None:
    out[0] = squash(state.stocks[state.stock_top[0]], 100)
