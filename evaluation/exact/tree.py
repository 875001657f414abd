"""Plays out every line of some deals with the engine, and writes them down in sequence form.

A *sequence* is a seat's own moves so far, named by the last of them. Seat 0 deals, and sequences 0 and 1
are each seat's empty one. Where no choice of either seat changes the result, a line is cut short.
"""

from typing import NamedTuple

import numpy as np

from sunwise.agents.solved.keys import information_key, key_with, opening_key, public_key_after, trimmed
from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import clear_record, copy_record, scratch
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.verbs import PLAYING, Array, Record
from sunwise.envs.fishing.rules import begin, deal, is_misdeal, legal, play
from sunwise.envs.fishing.state import CALL, CARDS, MAX_HAND, NO_CARD, PLAY, SETUP, STATE, STOP
from sunwise.envs.fishing.stock import live_stock

# An information state in which the mover has a choice. Its moves are the sequences from `first` on.
DECISION = np.dtype(
    [
        ("key", "i8"),
        ("parent", "i4"),  # the mover's sequence before it
        ("first", "i4"),
        ("width", "i1"),
        ("player", "i1"),
        ("phase", "i1"),
        ("depth", "i1"),  # how many moves lead to it
    ],
    align=True,
)
# The dealer's margin if each seat plays its sequence, times the ways to deal and the chance of the draws.
PAYOFF = np.dtype([("sequences", "i4", (2,)), ("margin", "f8")], align=True)
# A point in one deal's play. Its children lie side by side, in the order of their moves.
_NODE = np.dtype(
    [
        ("chance", "f8"),
        ("margin", "f8"),  # times `chance`, if it is settled
        ("public_key", "i8"),
        ("stock", "i8"),
        ("hand", "i8"),
        ("moves", "i8"),  # one action for each set of those that are alike
        ("sequences", "i4", (2,)),
        ("parent", "i4"),
        ("first", "i4"),
        ("children", "i2"),
        ("action", "i1"),  # the move that led here
        ("drawn", "i1"),  # and the card that it turned up
        ("player", "i1"),
        ("phase", "i1"),
        ("depth", "i1"),
        ("settled", "?"),  # whether every choice from here on gives the same expected margin
    ],
    align=True,
)
_FULL = -1
NEVER = -1


class Cuts(NamedTuple):
    """The lines of play to leave out."""

    stops_with: tuple[int, int] = (NEVER, NEVER)  # by seat: with at most this many cards, it always stops
    last_turns: bool = False  # whether every line ends, with no payoff, before the last turns
    unplayed: np.ndarray = np.empty(0, np.int64)  # ascending keys of moves before the last turns


class SequenceForm(NamedTuple):
    decisions: np.ndarray  # each after its parent's
    payoffs: np.ndarray
    actions: np.ndarray  # by sequence
    decks: np.ndarray  # by decision: a deal that leads to it
    moves: np.ndarray  # and the actions that do
    ways: int  # how many deals it stands for

    def move_keys(self) -> np.ndarray:
        """By sequence, from the third on."""
        return derive_keys(np.repeat(self.decisions["key"], self.decisions["width"]), self.actions[2:])


class _Work(NamedTuple):
    nodes: np.ndarray
    states: np.ndarray  # a stack of those whose children are yet to be made
    waiting: np.ndarray  # their nodes
    setup: np.ndarray
    places: np.ndarray  # a hash table from keys to 1 + a decision's index
    used: np.ndarray  # of decisions, payoffs and sequences


def idle_hand(rules: np.ndarray) -> int:
    """The `stops_with` of best play. With no card left a seat scores no more, unless a draw pays it."""
    return NEVER if rules["dealer_points"][0] and not rules["last_turn_stops"][0] else 0


def sequence_form(
    rules: np.ndarray, deals: np.ndarray, alike: np.ndarray, cuts: Cuts, with_lines: bool = False
) -> SequenceForm:
    """The form of `deals`, from `deals_of`. Its `decks` and `moves` are empty unless `with_lines`."""
    longest = 2 + 8 * int(rules["hand_size"][0])
    stack, cards = longest * MAX_HAND * CARDS, int(rules["in_play"][0]).bit_count()
    rules, room = trimmed(rules), 1 << 18
    while True:
        lines = room if with_lines else 0
        form = SequenceForm(
            np.empty(room, DECISION),
            np.empty(2 * room, PAYOFF),
            np.zeros(3 * room, np.int8),
            np.empty((lines, cards), np.int8),
            np.empty((lines, longest), np.int8),
            0,
        )
        work = _Work(
            np.empty(room, _NODE),
            np.empty(stack, STATE),
            np.empty(stack, np.int64),
            np.zeros(1, SETUP),
            np.zeros(2 * room, np.int32),
            np.array([0, 0, 2]),
        )
        ways = _write_deals(rules, deals, alike, cuts, work, form)
        if ways != _FULL:
            decisions, payoffs, sequences = work.used
            kept = form.decisions[:decisions], form.payoffs[:payoffs], form.actions[:sequences]
            return SequenceForm(*kept, form.decks[:decisions], form.moves[:decisions], ways)
        room *= 4  # memory that is never written costs nothing


@kernel
def _write_deals(
    all_rules: Array, deals: Array, alike: Array, cuts: Cuts, work: _Work, form: SequenceForm
) -> int:
    rules, state, setup, root, ways = all_rules[0], work.states[0], work.setup[0], work.nodes[0], 0
    setup.has_dealer, setup.deal_count = True, 1
    for row in deals:
        stock, place = rules.in_play & ~(row[0] | row[1] | row[2]), 0
        for cards in row[0], row[1], row[2], stock:
            place = _list_cards(cards, setup.deals[0], place)
        clear_record(state)
        begin(state, rules, 0, setup)
        deal(state, rules, setup)
        if is_misdeal(state, rules):
            continue
        ways += row[3]
        clear_record(root)
        root.chance, root.stock, root.public_key = row[3], stock, opening_key(state.table, alike)
        root.sequences[1] = 1
        count = _grow(rules, alike, cuts, work)
        if count == _FULL:
            return _FULL
        spare = len(form.decisions) - work.used[0], len(form.payoffs) - work.used[1]
        if count > min(spare[0], spare[1], len(form.actions) - work.used[2]):
            return _FULL
        _settle(work.nodes, count)
        _write_nodes(count, alike, work, form)
    return ways


@kernel
def _list_cards(cards: int, deck: Array, place: int) -> int:
    while cards:
        deck[place] = lowest(cards)
        cards, place = without_lowest(cards), place + 1
    return place


@kernel
def _one_of_each(actions: int, alike: Array) -> int:
    """Names each set of these actions that are alike by its lowest card, which need not be among them."""
    named = 0
    while actions:
        named |= bit(lowest(alike[lowest(actions)]))
        actions &= ~alike[lowest(actions)]
    return named


@kernel
def _key_of(node: Record, alike: Array) -> int:
    return information_key(node.public_key, node.hand, node.phase + 0, node.player == 0, alike)


@kernel
def _choices(state: Record, rules: Record, node: Record, alike: Array, cuts: Cuts) -> int:
    """The legal actions that are not cut, as a set."""
    held, options, choices = size(node.hand), scratch(CARDS, np.int16), 0
    if cuts.last_turns and state.phase == PLAY and held == 1:
        return 0
    if state.phase == CALL and held <= cuts.stops_with[state.player]:
        return bit(STOP)
    count = legal(state, rules, options)
    for action in options[:count]:
        if not (
            count > 1 and held and _holds(cuts.unplayed, key_with(_key_of(node, alike), action + 0, alike))
        ):
            choices |= bit(action)
    return choices


@kernel
def _holds(ascending: Array, key: int) -> bool:
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ascending[middle] < key else (low, middle)
    return low < len(ascending) and ascending[low] == key


@kernel
def _grow(rules: Record, alike: Array, cuts: Cuts, work: _Work) -> int:
    """Makes every node under the root, whose state is first on the stack, and counts them."""
    nodes, states, waiting = work.nodes, work.states, work.waiting
    state = states[len(states) - 1]
    count, height, waiting[0] = 1, 1, 0
    while height:
        if count + MAX_HAND * CARDS > len(nodes):
            return _FULL
        height -= 1
        copy_record(state, states[height])
        index = waiting[height]
        node = nodes[index]
        node.player, node.phase, node.hand = state.player, state.phase, state.hands[state.player]
        node.first, choices = count, _choices(state, rules, node, alike, cuts)
        node.moves = moves = _one_of_each(choices, alike)
        while moves:
            action, stock = lowest(choices & alike[lowest(moves)]), node.stock
            moves = without_lowest(moves)
            while True:  # once for each card that this move may turn up
                after, child, card = states[height], nodes[count], lowest(stock)
                copy_record(after, state)
                if stock:
                    after.stock[live_stock(after, rules) - 1] = card
                play(after, rules, action)
                child.parent, child.action, child.depth = index, action, node.depth + 1
                child.chance, child.stock, child.drawn = node.chance, node.stock, NO_CARD
                if after.stock_size < state.stock_size:
                    child.chance *= size(stock & alike[card]) / size(node.stock)
                    child.stock, child.drawn = node.stock & ~bit(card), card
                    stock &= ~alike[card]
                child.settled = after.status != PLAYING
                if child.settled:
                    child.margin = child.chance * (after.scores[0] - after.scores[1])
                else:
                    child.public_key = public_key_after(
                        node.public_key, node.phase + 0, action, child.drawn + 0, alike
                    )
                    waiting[height] = count
                    height += 1
                count += 1
                if child.drawn == NO_CARD or not stock:
                    break
        node.children = count - node.first
    return count


@kernel
def _settle(nodes: Array, count: int) -> None:
    """Marks the nodes under which no choice matters, and gives them their margins."""
    for index in range(count - 1, -1, -1):
        node = nodes[index]
        if not node.settled and node.children:
            at, end, settled, least, most = node.first + 0, node.first + node.children, True, np.inf, -np.inf
            while at < end:
                action, margin = nodes[at].action, 0.0
                while at < end and nodes[at].action == action:
                    settled &= nodes[at].settled
                    margin += nodes[at].margin
                    at += 1
                least, most = min(least, margin), max(most, margin)
            node.settled, node.margin = settled and most - least <= 1e-12 * node.chance, most


@kernel
def _write_nodes(count: int, alike: Array, work: _Work, form: SequenceForm) -> None:
    nodes = work.nodes
    if nodes[0].settled:
        _add_payoff(nodes[0].sequences, nodes[0].margin, work, form)
    for index in range(count):
        node = nodes[index]
        if node.settled:
            continue
        at, end, sequences = node.first + 0, node.first + node.children, scratch(2, np.int32)
        sequences[0], sequences[1] = node.sequences[0], node.sequences[1]
        chooses = size(node.moves) > 1
        if chooses:
            sequences[node.player] = _first_sequence(index, alike, work, form)
        while at < end:
            action, margin = nodes[at].action + 0, 0.0
            while at < end and nodes[at].action == action:
                child = nodes[at]
                if child.settled:
                    margin += child.margin
                else:
                    child.sequences[0], child.sequences[1] = sequences[0], sequences[1]
                at += 1
            _add_payoff(sequences, margin, work, form)
            sequences[node.player] += chooses


@kernel
def _add_payoff(sequences: Array, margin: float, work: _Work, form: SequenceForm) -> None:
    if margin:
        payoff = form.payoffs[work.used[1]]
        payoff.sequences[0], payoff.sequences[1], payoff.margin = sequences[0], sequences[1], margin
        work.used[1] += 1


@kernel
def _first_sequence(index: int, alike: Array, work: _Work, form: SequenceForm) -> int:
    """Of the decision that a node is in, which is added if it is new."""
    node, mask = work.nodes[index], len(work.places) - 1
    key = _key_of(node, alike)
    place = key & mask
    while work.places[place] and form.decisions[work.places[place] - 1].key != key:
        place = (place + 1) & mask
    if not work.places[place]:
        new = work.used[0]
        decision = form.decisions[new]
        decision.key, decision.player, decision.phase, decision.depth = (
            key,
            node.player,
            node.phase,
            node.depth,
        )
        decision.parent, decision.first = node.sequences[node.player], work.used[2]
        decision.width = size(node.moves)
        work.used[2] = _list_cards(node.moves, form.actions, work.used[2])
        work.used[0] = work.places[place] = new + 1
        if len(form.decks):
            _write_line(index, work, form.decks[new], form.moves[new])
    return form.decisions[work.places[place] - 1].first + 0


@kernel
def _write_line(index: int, work: _Work, deck: Array, moves: Array) -> None:
    """The deal and the actions that lead to a node."""
    place = len(deck) - size(work.nodes[index].stock)
    _list_cards(work.nodes[index].stock, deck, place)
    while index:
        node = work.nodes[index]
        moves[node.depth - 1], index = node.action, node.parent + 0
        if node.drawn != NO_CARD:
            place -= 1
            deck[place] = node.drawn
    for dealt in range(place):
        deck[dealt] = work.setup[0].deals[0, dealt]
