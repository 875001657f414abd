"""The legal actions. They depend only on the mover's hand and on what is public."""

from sunwise.envs.compile.bits import bit, lowest, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.actions import (
    COMMIT,
    DISCARD,
    LOW_HOLIDAY,
    LOW_NATURAL,
    LOW_WILD,
    NEW_RUN,
    NEW_SET,
    OPEN,
    PLAY,
    PLAY_LOW,
    STEAL,
    STOCK,
    TAKE,
    TAKE_DEEPER,
)
from sunwise.envs.seasons.cards import (
    BACKS,
    BIRTHDAY,
    EVERY_FACE,
    EVERY_SUIT,
    FACES,
    FIRST_HOLIDAY,
    MONTHS,
    NATURALS,
    NONE,
    WILD,
    following,
    joined,
    preceding,
    run_makers,
    wilds_in,
)
from sunwise.envs.seasons.melds import (
    Hand,
    being_built,
    can_finish,
    extended,
    is_complete,
    lay_off,
    months_with,
    movers_hand,
    new_meld,
    next_faces,
    spent,
    tally,
    with_card,
)
from sunwise.envs.seasons.state import ACTING, BUILDING, DRAWING, SET, SHORTEST_MELD, WILDS


@kernel
def _list(actions: Array, count: int, first: int, offsets: int) -> int:
    """Appends `first` plus each member of `offsets`."""
    while offsets:
        actions[count] = first + lowest(offsets)
        count += 1
        offsets = without_lowest(offsets)
    return count


@kernel
def price(state: Record, rules: Record, seat: int, wild: int) -> int:
    """The faces with which `seat` may steal this Wild; none unless it is tabled."""
    meld = state.wild_meld[wild]
    if meld == NONE or (state.meld_owner[meld] == seat and not rules.steal_own_wild):
        return 0
    suits = EVERY_SUIT if state.meld_suit[meld] == SET else bit(MONTHS * state.meld_suit[meld])
    return suits << state.wild_month[wild]


@kernel
def can_start(state: Record, rules: Record, hand: Hand, opener: int) -> bool:
    """Whether the mover can make a new meld from the natural, or the set, NEW_RUN + `opener`."""
    suit, month = divmod(opener, MONTHS)
    if suit == SET and not tally(hand, month):
        return False
    dug = 0 <= hand.dug < FIRST_HOLIDAY and (
        hand.dug % MONTHS == month if suit == SET else hand.dug == opener
    )
    draft = new_meld(state, state.player + 0, suit, month)
    return can_finish(draft, spent(hand, month, dug), rules)


@kernel
def _likely_openers(hand: Hand) -> int:
    """Openers that include every legal one. Quick tests like this spare most cards the full one."""
    openers = hand.faces & NATURALS
    if not hand.wilds:
        openers &= following(openers) | preceding(openers) if hand.gaps else run_makers(openers)
    return openers | months_with(hand, SHORTEST_MELD - hand.wilds - hand.birthdays) << NEW_SET - NEW_RUN


@kernel
def _next_naturals(state: Record, meld: int) -> int:
    """The naturals that could be the first to join a tabled meld."""
    suit, month = state.meld_suit[meld], state.meld_month[meld]
    ends = bit((month + MONTHS - 1) % MONTHS) | bit((month + state.meld_span[meld]) % MONTHS)
    return EVERY_SUIT << month if suit == SET else ends << MONTHS * suit


@kernel
def _might_table_dug(hand: Hand, next_naturals: int) -> bool:
    """False only if no play can contain the dug card. `next_naturals` are those of all the melds."""
    if hand.wilds or hand.dug >= FIRST_HOLIDAY:
        return True
    naturals = hand.faces & NATURALS
    laid_off = next_naturals & naturals
    if laid_off:  # its neighbours in the hand may follow it
        laid_off |= following(naturals) | preceding(naturals)
    as_set = bit(NEW_SET - NEW_RUN + hand.dug % MONTHS)
    return (laid_off | _likely_openers(hand)) & (bit(hand.dug) | as_set) != 0


@kernel
def new_melds(state: Record, rules: Record, hand: Hand) -> int:
    """The legal openers, as offsets from NEW_RUN."""
    found, openers = 0, _likely_openers(hand)
    while openers:
        if can_start(state, rules, hand, lowest(openers)):
            found |= bit(lowest(openers))
        openers = without_lowest(openers)
    return found


@kernel
def _can_table_dug(state: Record, rules: Record, hand: Hand) -> bool:
    """Whether some meld or lay-off can contain the dug card."""
    natural = hand.dug < FIRST_HOLIDAY
    suit, month = divmod(hand.dug, MONTHS)
    for meld in range(state.melds):
        if state.meld_suit[meld] == SET:
            suits_it = state.meld_month[meld] == month if natural else hand.dug >= BIRTHDAY
        else:
            suits_it = state.meld_suit[meld] == suit or not natural
        if suits_it and can_finish(lay_off(state, rules, state.player + 0, meld), hand, rules):
            return True
    if natural:  # a new meld can be opened at any of its naturals
        as_set = NEW_SET - NEW_RUN + month
        return can_start(state, rules, hand, hand.dug) or can_start(state, rules, hand, as_set)
    return new_melds(state, rules, hand) != 0


@kernel
def _draws(state: Record, rules: Record, hand: Hand, actions: Array) -> int:
    seat, count = state.player + 0, 0
    for back in range(BACKS):
        owner = rules.seat_of[back]
        if owner != NONE and state.stock_top[owner] < state.stock_end[owner]:
            top_back = state.stock_backs[state.stock_top[owner]] - 1
            if owner == seat or top_back == rules.season[seat]:
                actions[count] = STOCK + back
                count += 1
    stealing = deeper = next_naturals = 0
    for meld in range(state.melds):
        next_naturals |= _next_naturals(state, meld)
    for wild in range(WILDS):
        stealing |= price(state, rules, seat, wild)
    for back in range(BACKS):
        after, passed, found = hand, 0, 0
        for at in range(state.pile_size[back] - 1, -1, -1):
            face = state.piles[back, at] + 0
            after = with_card(after, rules, face, passed != 0)
            if (
                not passed
                or stealing & bit(face)
                or (_might_table_dug(after, next_naturals) and _can_table_dug(state, rules, after))
            ):
                if passed & bit(face):
                    deeper |= bit(back)
                else:
                    found |= bit(face)
            passed = joined(passed, bit(face))
        count = _list(actions, count, TAKE + FACES * back, found)
    return _list(actions, count, TAKE_DEEPER + 0, deeper)


@kernel
def _openers(state: Record, rules: Record, hand: Hand, actions: Array) -> int:
    seat, count = state.player + 0, 0
    if hand.dug == NONE:
        for back in range(BACKS):
            count = _list(actions, count, DISCARD + FACES * back, state.hands[seat, back] & EVERY_FACE)
    count = _list(actions, count, NEW_RUN + 0, new_melds(state, rules, hand))
    lay_offs = steals = 0
    for meld in range(state.melds):
        fitting = hand.faces & (_next_naturals(state, meld) | ~NATURALS)
        if fitting and can_finish(lay_off(state, rules, seat, meld), hand, rules):
            lay_offs |= bit(meld)
    for wild in range(WILDS):
        if price(state, rules, seat, wild) & (hand.faces if hand.dug == NONE else bit(hand.dug)):
            steals |= bit(wild)
    return _list(actions, _list(actions, count, OPEN + 0, lay_offs), STEAL + 0, steals)


@kernel
def _additions(state: Record, rules: Record, hand: Hand, actions: Array) -> int:
    draft, count, low_plays = being_built(state, rules), 0, 0
    for low in (False, True):
        fitting = next_faces(draft, rules, low)
        for back in range(BACKS):
            held = state.hands[state.player, back]
            faces = held & fitting
            if wilds_in(held) == state.stolen[back]:
                faces &= ~bit(WILD)
            while faces:
                face = lowest(faces)
                faces = without_lowest(faces)
                rest = spent(hand, face, FACES * back + face == state.dug)
                if not can_finish(extended(draft, rules, face, low), rest, rules):
                    continue
                if low:
                    kind = LOW_NATURAL if face < FIRST_HOLIDAY else LOW_WILD if face == WILD else LOW_HOLIDAY
                    low_plays |= bit(BACKS * kind + back)
                else:
                    actions[count] = PLAY + FACES * back + face
                    count += 1
    if is_complete(draft) and hand.dug == NONE:
        low_plays |= bit(COMMIT - PLAY_LOW)
    return _list(actions, count, PLAY_LOW + 0, low_plays)


@kernel
def _payments(state: Record, rules: Record, actions: Array) -> int:
    if state.dug != NONE:
        actions[0] = PLAY + state.dug
        return 1
    faces, count = price(state, rules, state.player + 0, state.target + 0), 0
    for back in range(BACKS):
        count = _list(actions, count, PLAY + FACES * back, state.hands[state.player, back] & faces)
    return count


@kernel
def legal(state: Record, rules: Record, actions: Array) -> int:
    hand = movers_hand(state, rules)
    if state.phase == DRAWING:
        return _draws(state, rules, hand, actions)
    if state.phase == ACTING:
        return _openers(state, rules, hand, actions)
    if state.phase == BUILDING:
        return _additions(state, rules, hand, actions)
    return _payments(state, rules, actions)
