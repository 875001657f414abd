"""What a fishing round that ends now would do to the match."""

from sunwise.agents.insight import LOSES, WINS
from sunwise.envs.compile.bits import bit
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.core.verbs import TERMINATED, Array, Record
from sunwise.envs.fishing.rules import win_round
from sunwise.envs.fishing.scoring import score_seat
from sunwise.envs.fishing.state import STATE, STOP


@kernel
def standing(view: Record, rules: Record, now: Array, ending: Array) -> None:
    stopped = scratch(1, STATE)[0]
    copy_record(stopped, view)
    if rules.has_calls:
        win_round(stopped, rules)
    for seat in range(rules.players):
        banked = 0 if rules.has_calls else score_seat(rules, 0, view.captures[seat], view.trump)[0]
        now[seat], ending[seat] = view.scores[seat] + banked, stopped.scores[seat] + banked


@kernel
def foresee(view: Record, rules: Record, actions: Array, verdicts: Array) -> None:
    if actions[0] == STOP:
        stopped = scratch(1, STATE)[0]
        copy_record(stopped, view)
        win_round(stopped, rules)
        if stopped.winners == bit(view.seat):
            verdicts[0] = WINS
        elif stopped.status == TERMINATED and not stopped.winners & bit(view.seat):
            verdicts[0] = LOSES if view.hand_sizes[view.seat] else WINS  # with no card left, take the points
