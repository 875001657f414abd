"""The yardstick against which strength is quoted. Its play must never change."""

from sunwise.envs.compile.bits import bit
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.fishing.cards import month_of
from sunwise.envs.fishing.outlook import best_capture, total
from sunwise.envs.fishing.state import PLAY, STOP, TAKE


@kernel
def greedy(view: Record, rules: Record, actions: Array, key: int) -> int:
    """Captures the most worth, or else lays down its cheapest card. It always stops; ties go to low ids."""
    if view.phase not in (PLAY, TAKE):
        return STOP
    best, most = 0, (False, -1e9)
    for action in actions:
        card = action + 0
        matches = view.table & month_of(card)
        if view.phase == TAKE:
            merit = True, float(rules.worths[card])
        elif matches:
            merit = True, total(rules.worths, best_capture(rules.worths, matches) | bit(card))
        else:
            merit = False, -float(rules.worths[card])
        if merit > most:
            best, most = card, merit
    return best
