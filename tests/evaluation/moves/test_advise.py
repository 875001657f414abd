"""A typed position is the view that real play gives, in every game."""

import json
import shlex

import pytest

from places import FIXTURES
from playing import every_table, random_steps, started
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs.fishing.positions import DEALERS
from sunwise.envs.positions import typed_view
from sunwise.envs.seasons.cards import card_names


def from_mover(view, by_seat):
    return by_seat[view.seat :] + by_seat[: view.seat]


def as_typed(view):
    """What a player would type, and the fields that it should give back."""
    typed = {"round": view.round, "totals": from_mover(view, view.scores), "players": view.players}
    if view.game.name != "seasons":
        cards = {
            "hand": view.hand,
            "table": view.table,
            "pending": [view.pending] * (view.pending is not None),
        }
        cards |= dict(zip(["captures", *DEALERS[1:]], from_mover(view, view.captures), strict=False))
        typed |= {key: list(map(view.card_name, each)) for key, each in cards.items()}
        typed |= {"phase": view.phase.replace("reaping", "call")}
        typed |= {"continued": from_mover(view, view.continued)} if view.game.name != "prigorok" else {}
        return typed, ["hand", "table", "pending", "phase", "stock_size"], ["captures", "hand_sizes"]
    areas = [
        [f"{m.kind} {card_names(m.cards)}" for m in view.melds if m.owner == seat]
        for seat in range(view.players)
    ]
    typed |= dict(zip(["melds", *DEALERS[1:]], from_mover(view, areas), strict=False))
    typed |= {"hand": card_names(view.hand), "piles": list(map(card_names, from_mover(view, view.piles)))}
    typed |= {
        "holds": from_mover(view, view.hand_sizes)[1:],
        "phase": "draw" if view.phase == "drawing" else "play",
    }
    typed |= {"known": list(map(card_names, from_mover(view, view.known)[1:]))}
    typed |= {"rules": {"seasons": from_mover(view, view.seasons)}}
    return typed, ["hand", "phase"], ["piles", "hand_sizes", "stock_sizes", "points"]


@pytest.mark.slow
@pytest.mark.rules
@every_table
def test_typing_out_a_real_position_gives_it_back(game, players):
    phases = set()
    for seed in range(4):
        env = started(game, seed, players=players)
        for _ in random_steps(env, seed, limit=60):
            view = env.view()
            if view.phase in ("building", "stealing") or (
                game == "seasons" and (view.dug is not None or view.round > 1)
            ):
                continue
            typed, own, by_seat = as_typed(view)
            again = typed_view(game, typed)
            assert [getattr(again, name) for name in own] == [getattr(view, name) for name in own]
            assert [getattr(again, name) for name in by_seat] == [
                from_mover(view, getattr(view, n)) for n in by_seat
            ]
            assert (
                again.legal_actions == view.legal_actions or game == "seasons"
            )  # whose melds are renumbered
            phases.add(view.phase)
    assert phases >= ({"drawing", "acting"} if game == "seasons" else {"play", "take"})


CALL = {
    "hand": "Titmouse, Thaw, Nightingale, Grasshopper, Boar, Fox, Hare",
    "captures": "Hive, Bee, Birch Sap, Birch 1",
    "table": "Spruce 1, Lilac 1, Jasmine 1, Maple 1, Oak 1, Rowan 1",
}


def test_the_count_of_cards_tells_a_call_from_a_turn_or_the_ambiguity_is_named():
    assert typed_view("dovolno", CALL).phase == "call"
    either = CALL | {"rival": "Cranberry 1, Cranberry 2"}  # as dealer you are to play; otherwise to call
    with pytest.raises(InputError, match="both a turn to play and a call"):
        typed_view("dovolno", either)
    assert [typed_view("dovolno", either | {"dealer": who}).phase for who in ("you", "rival")] == [
        "play",
        "call",
    ]


@pytest.mark.parametrize(
    ("game", "position", "cause"),
    [
        ("dovolno", CALL | {"phase": "play"}, "hold 10 cards"),
        ("dovolno", CALL | {"pending": "Oak Bark"}, "exactly two of its month"),
        ("dovolno", CALL | {"game": "koikoi"}, "is of koikoi"),
        ("prigorok", CALL | {"phase": "call"}, "has no call"),
        ("prigorok", CALL | {"rival4": "", "players": 3}, "rival4 is given"),
        ("seasons", {"hand": "C1 C2"}, "say whether you are to draw"),
        ("seasons", {"hand": "C1 C1", "phase": "play"}, "only one C1"),
        ("seasons", {"hand": "C1", "phase": "draw", "piles": "C2"}, "each of the 2 seats"),
        ("seasons", {"hand": "C1", "phase": "draw", "known": "M1 M2", "holds": 1}, "can hold 2 to"),
        ("seasons", {"hand": "C1", "phase": "draw", "melds": "C2 C3 C5 C6"}, "months follow in order"),
        ("seasons", {"hand": "C1", "phase": "draw", "table": "C2"}, "unknown key 'table'"),
    ],
)
def test_a_position_that_cannot_arise_is_refused_by_its_cause(game, position, cause):
    with pytest.raises(InputError, match=cause):
        typed_view(game, position)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "file", "moves"),
    [
        ("dovolno", "position-1.yaml", 2),
        ("prigorok", "position-2.yaml", 5),
        ("seasons", "position-2-seasons.yaml", 4),
    ],
)
def test_the_command_values_every_move_of_a_file_of_each_format(game, file, moves, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["advise", game, str(FIXTURES / file), "--samples=16", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (len(found["moves"]), found["best"]) == (moves, found["moves"][0]["name"])


def test_flags_and_a_file_do_not_mix(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(shlex.split(f"advise dovolno {FIXTURES / 'position-1.yaml'} --totals 1,2"))
    assert "put totals in the file" in capsys.readouterr().err


def test_an_unknown_game_in_a_file_is_reported_with_the_file_and_the_key(tmp_path, capsys):
    (path := tmp_path / "mine.yaml").write_text("game: prigorok.\n")
    with pytest.raises(SystemExit, match="2"):
        main(["advise", "prigorok", str(path)])
    assert "mine.yaml: game: unknown game" in " ".join(capsys.readouterr().err.split())
