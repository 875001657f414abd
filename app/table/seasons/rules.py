"""What the page explains of Seasons: the rules in force, and why a round ended as it did."""

from sunwise.app.table.moves import Topics
from sunwise.app.table.words import Event
from sunwise.envs.seasons.game import Seasons
from sunwise.envs.seasons.state import HAND_SIZE
from sunwise.envs.seasons.view import SeasonsView


def topics(game: Seasons) -> Topics:
    options = game.options
    possible: list[tuple[str, object, dict[str, int]]] = [
        ("goal", True, {"target": options.target}),
        ("last_round", options.rounds, {"rounds": options.rounds}),
        ("turn", True, {"hand": HAND_SIZE}),
        ("dig", True, {}),
        ("meld", True, {}),
        ("lay", True, {}),
        ("wild_anywhere" if options.wild_on_own_melds else "wild", True, {}),
        ("steal" if options.steal_own_wild else "steal_rivals", True, {}),
        ("holiday", True, {}),
        ("birthday", True, {}),
        ("take_back", True, {}),
        ("going_out", True, {}),
        ("stalemate", True, {"laps": options.stalemate_laps}),
        ("decks", True, {}),
        ("elimination", True, {"cards": HAND_SIZE + 1}),
    ]
    return {name: figures for name, in_force, figures in possible if in_force}


def endings(before: SeasonsView, after: SeasonsView, mover: int) -> list[Event]:
    stalled = after.hand_sizes[mover] > 0
    found: list[Event] = [{"topic": "stalemate"} if stalled else {"topic": "going_out", "seat": mover}]
    found += [{"topic": "elimination", "seat": seat} for seat in before.active if seat not in after.active]
    reached = [seat for seat in before.active if after.scores[seat] >= after.game.options.target]
    return found + [{"topic": "goal", "seat": seat} for seat in reached]
