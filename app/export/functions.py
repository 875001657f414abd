"""The functions that an export has, each as a kernel and what it is called with."""

from typing import Any, NamedTuple

import numpy as np

from sunwise.agents.casual import habit_of
from sunwise.agents.networks.inputs import EQUITY
from sunwise.agents.search.scoring import match_of, policy_of, scoring_for, work_for
from sunwise.app.export import matches, saves
from sunwise.app.export.engine import Exporter
from sunwise.app.export.opponent import Opponent, choose
from sunwise.app.export.packed_odds import packed, unpack
from sunwise.configs.errors import InputError
from sunwise.envs.core.events import ROW
from sunwise.envs.core.narration import narrate_lanes, replay

MOST_ACTIONS = 1_000_000  # that a match may have room for


class Number(NamedTuple):
    """One of the caller's arguments."""

    name: str
    bits: int = 32

    @property
    def in_c(self) -> str:
        return f"{'int32_t' if self.bits == 32 else 'uint64_t'} {self.name}"


class Items(NamedTuple):
    """Two of the caller's arguments: a pointer, and how many items it has room for."""

    name: str
    dtype: np.dtype = np.dtype(np.int32)
    is_read: bool = False

    @property
    def in_c(self) -> str:
        item = "sunwise_event" if self.dtype == ROW else f"{self.dtype.name}_t"
        return f"{'const ' * self.is_read}{item} *{self.name}, int32_t {self.name}_count"


class Function(NamedTuple):
    name: str
    kernel: Any
    arguments: tuple[Any, ...]  # the kernel's: the caller's own, parts of the match's memory, and constants
    about: str

    @property
    def parameters(self) -> list[Number | Items]:
        return [each for each in self.arguments if isinstance(each, Number | Items)]


class Library(NamedTuple):
    functions: list[Function]
    memory: list[np.ndarray]  # what each match has of its own. Any other array is a constant
    kept: int  # how many of those last from one call to the next


def library_of(opponent: Opponent, packs: bool) -> Library:
    """With `packs`, which suits a library of one match, `prepare` must be called on that match first."""
    thinker, game = opponent.thinker, opponent.thinker.game
    engine: Exporter = game.hook("exporter")
    if (most := engine.most_actions(game)) > MOST_ACTIONS:
        raise InputError(f"an exported match has room for {MOST_ACTIONS:,} actions; lower max_steps")
    match = matches.new_match(game.state_dtype, game.setup_dtype, game.max_legal, most + game.max_rounds)
    policy, odds, work = policy_of(game, thinker), match_of(game), work_for(game, [thinker.network], 1)  # type: ignore[list-item]
    if EQUITY not in thinker.network.inputs:  # type: ignore[attr-defined]
        odds = odds._replace(odds=odds.odds._replace(chances=np.zeros((0, 0, 0, 0), np.float32)))

    made = game.verbs.specialise
    deal_first, advance = made(matches.deal_first, fix_deal=engine.fix_deal), made(matches.advance)
    start, take_action = (
        made(matches.start, deal_first=deal_first),
        made(matches.take_action, advance=advance),
    )
    look, replaying = made(matches.look), made(replay)
    seat, out, data, rules, export = (
        Number("seat"),
        Items("out"),
        np.dtype(np.uint8),
        game.rules,
        opponent.export_id,
    )
    functions = [
        Function(
            "start",
            start,
            (match, rules, Number("seed", 64), Number("first"), Items("cards", is_read=True)),
            "Begins a match anew. `first` is the first dealer or starter, or -1 to leave that to chance. "
            "`cards` are fixed deals as in Python's reset options, with -1 after each deal or deck. "
            "The seed shuffles the rest.",
        ),
        Function("seat", matches.seat_to_move, (match,), "The seat to move, or SUNWISE_OVER."),
        Function("legal_actions", made(matches.legal_actions), (match, rules, out), "In ascending order."),
        Function(
            "play",
            take_action,
            (match, rules, Number("action")),
            "Takes an action, and deals if a round has ended.",
        ),
        Function(
            "choose",
            made(choose, by_habit=habit_of(game), score_views=scoring_for(game)),
            (match, rules, policy, odds, work, opponent.habits, thinker.temperature),
            "The opponent's action for the seat to move, from that seat's view alone. It does not take it.",
        ),
        Function(
            "view",
            made(matches.view_field, look=look, read_field=engine.read_field),
            (match, rules, seat, Number("field"), Number("index"), out),
            "One field of what a seat can see. `index` picks a seat or a meld, if each has its own list.",
        ),
        Function(
            "history",
            made(matches.history, look=look, narrate_lanes=made(narrate_lanes, replay=replaying)),
            (match, rules, seat, Items("out", ROW)),
            "All that a seat has seen happen, in order.",
        ),
        Function(
            "round",
            made(matches.round_part, replay=replaying, list_deal=engine.list_deal),
            (match, rules, Number("number"), Number("part"), out),
            "One part of a round, counted from 1, for a record. The deal shows every hidden card.",
        ),
        Function(
            "save",
            saves.save,
            (match, export, Items("out", data)),
            "The match as bytes, hidden cards included.",
        ),
        Function(
            "restore",
            made(saves.restore, deal_first=deal_first, advance=advance, start=start, take_action=take_action),
            (match, rules, export, Items("data", data, is_read=True)),
            "Turns this match into a saved one.",
        ),
    ]
    memory, chances = [*match, *work, policy.tiles], odds.odds.chances
    if packs:
        functions.append(Function("prepare", unpack, (packed(chances), chances), "Unpacks the match equity."))
        memory.append(chances)
    return Library(functions, memory, match._fields.index("tape") + 1)
