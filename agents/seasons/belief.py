"""What a rival's last discard tells of its hand in Seasons: it tabled nothing more, and kept the rest."""

from sunwise.envs.compile.bits import bit, lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import copy_record
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons import narrate
from sunwise.envs.seasons.actions import DISCARD, OPEN
from sunwise.envs.seasons.cards import BACKS, EVERY_FACE, FACES, NONE, WILD
from sunwise.envs.seasons.knowledge import give_up, receive_openly
from sunwise.envs.seasons.melds import lay_off, next_faces
from sunwise.envs.seasons.play import close_play
from sunwise.envs.seasons.state import BUILDING, WILDS


@kernel
def _before_discard(state: Record, rules: Record, rival: int, card: int, founded: int, grown: int) -> None:
    """Since then some melds have been founded, and those in `grown` added to.

    The first are taken away. So are the rival's cards that fit the second, since it never passed those over.
    """
    for _ in range(founded):
        state.melds -= 1
        meld = state.melds  # its place must be as if it had never been used
        state.meld_span[meld] = state.meld_holidays[meld] = state.meld_birthdays[meld] = state.meld_leads[
            meld
        ] = 0
        if state.birthday_set[state.meld_owner[meld]] == meld:
            state.birthday_set[state.meld_owner[meld]] = NONE
    for wild in range(WILDS):
        if state.wild_meld[wild] >= state.melds:
            state.wild_meld[wild] = NONE
    fits = 0
    for meld in range(state.melds):
        if grown & bit(meld):
            for low in (False, True):
                fits |= next_faces(lay_off(state, rules, rival, meld), rules, low)
    for back in range(BACKS):
        faces, state.stolen[back] = state.hands[rival, back] & fits & EVERY_FACE & ~bit(WILD), 0
        while faces:
            give_up(state, rules, rival, FACES * back + lowest(faces))
            faces = without_lowest(faces)
    receive_openly(state, rival, card)
    close_play(state)
    state.player, state.dug = rival, NONE


@kernel
def recall(
    state: Record, rules: Record, seat: int, events: Array, states: Array, actions: Array, at: int
) -> int:
    founded, grown, read = 0, 0, bit(seat)
    if state.phase == BUILDING and not state.founding:  # a meld may be no legal one until the play is whole
        return at
    for told in range(len(events) - 1, -1, -1):
        event = events[told]
        if event.kind == narrate.OPEN:
            founded += event.action < OPEN
            grown |= bit(event.action - OPEN) if event.action >= OPEN else 0
        elif event.kind == narrate.DISCARD and not read & bit(event.seat):
            read |= bit(event.seat)
            if at < len(states):
                copy_record(states[at], state)
                _before_discard(states[at], rules, event.seat + 0, event.action - DISCARD, founded, grown)
                actions[at] = event.action
            at += 1
    return at
