"""What going out would do to a match of Seasons."""

from sunwise.agents.insight import LOSES, WINS
from sunwise.envs.compile.bits import bit, size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.core.game import ELIMINATED
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.actions import DISCARD, NEW_RUN, TAKE
from sunwise.envs.seasons.cards import BACKS, BIRTHDAY, FIRST_HOLIDAY, WILD
from sunwise.envs.seasons.encode import rounds_left
from sunwise.envs.seasons.outlook import guessed_hand_points, hand_size
from sunwise.envs.seasons.play import play
from sunwise.envs.seasons.scoring import HAND_CAPTURED, area_points, face_in_hand, hand_points
from sunwise.envs.seasons.state import ACTING, DRAWING, STATE
from sunwise.envs.seasons.tabling import finish_play, table_more

QUIET_LAPS = 1  # after which an agent that plays to win draws from a stock, so that the round must end


@kernel
def standing(view: Record, rules: Record, now: Array, ending: Array) -> None:
    for seat in range(rules.players):
        tabled = view.scores[seat] + area_points(view, rules, seat) if view.active & bit(seat) else ELIMINATED
        if seat == view.seat:
            now[seat], ending[seat] = tabled + hand_points(view.hands[seat], rules, seat), tabled
        else:
            now[seat] = ending[seat] = tabled + guessed_hand_points(view, rules, seat)


@kernel
def _going_out(sketch: Record, rules: Record) -> int:
    """The verdict on going out from this table.

    It WINS if no hidden card could change that. It LOSES unless a rival's hidden cards cost it more than
    month cards and one Wild would.
    """
    seat, last = sketch.seat + 0, rounds_left(sketch, rules) == 1
    own, likely, most = sketch.scores[seat] + area_points(sketch, rules, seat), ELIMINATED, ELIMINATED
    month = mildest = face_in_hand(rules, 0)
    for face in FIRST_HOLIDAY, BIRTHDAY, WILD:
        mildest = max(mildest, face_in_hand(rules, face))
    for rival in range(rules.players):
        if rival != seat and sketch.active & bit(rival):
            hidden = hand_size(sketch, rival)
            for back in range(BACKS):
                hidden -= size(sketch.known[rival, back])
            total = sketch.scores[rival] + area_points(sketch, rules, rival)
            total += guessed_hand_points(sketch, rules, rival)
            likely = max(likely, total + (face_in_hand(rules, WILD + 0) - month) * (hidden > 0))
            most = max(most, total + hidden * (mildest - month + max(rules.points[HAND_CAPTURED], 0)))
    if own > most and (last or own >= rules.target):
        return WINS
    return LOSES if own < likely and (last or likely >= rules.target) else 0


@kernel
def _verdict(view: Record, rules: Record, action: int) -> int:
    """LOSES if the action binds the mover to go out and lose. WINS if it leaves a way to go out and win."""
    sketch, seat, spare = scratch(1, STATE)[0], view.seat + 0, int(action < TAKE)
    copy_record(sketch, view)
    if spare:
        sketch.phase = ACTING
    elif DISCARD <= action < NEW_RUN:
        return _going_out(view, rules) if hand_size(view, seat) == 1 else 0
    else:
        play(sketch, rules, action)
        finish_play(sketch, rules)
    if hand_size(sketch, seat) + spare == 1:
        return _going_out(sketch, rules)
    for in_own_area in (True, False):
        table_more(sketch, rules, spare, in_own_area)
    return max(_going_out(sketch, rules), 0) if hand_size(sketch, seat) + spare == 1 else 0


@kernel
def foresee(view: Record, rules: Record, actions: Array, verdicts: Array) -> None:
    top = 0
    for seat in range(rules.players):
        top = max(top, view.scores[seat] + area_points(view, rules, seat))
    may_end = 2 * top >= rules.target or rounds_left(view, rules) == 1  # looking ahead is slow
    stalling = (
        view.phase == DRAWING and view.quiet_turns >= QUIET_LAPS * size(view.active) and actions[0] < TAKE
    )
    for i in range(len(actions)):
        verdicts[i] = _verdict(view, rules, actions[i] + 0) if may_end else 0
        if stalling and actions[i] >= TAKE and verdicts[i] != WINS:
            verdicts[i] = LOSES
