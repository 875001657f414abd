"""What `calls review` and `calls advise` tell a person."""

import codecs
import json
import random
import shlex
from dataclasses import replace

import pytest

from playing import started
from sunwise.agents import load_agent
from sunwise.app.cli import main
from sunwise.envs.fishing.positions import parse_position
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.envs.records import write_records
from sunwise.evaluation.calls import advise, review
from sunwise.evaluation.moves import value_moves

QUICK = "--agent", "heuristic", "--samples", "50"


@pytest.fixture(scope="module")
def record():
    """Аня always continues, and Ben plays as `heuristic` does."""
    env = started("dovolno", rounds=12)
    agents = [load_agent(name, env) for name in ("heuristic,calls=continue", "heuristic")]
    while not (view := env.view()).over:
        env.step(agents[view.seat].act(view))
    return env.record(["Аня", "Ben"])


@pytest.fixture
def reviewed(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(records, *words, status=0):
        (tmp_path / "my matches.jsonl").unlink(missing_ok=True)
        write_records("my matches.jsonl", records)
        with pytest.raises(SystemExit) as ended:
            main(["calls", "review", "my matches.jsonl", *QUICK, *words])
        assert ended.value.code == status
        return capsys.readouterr()[bool(status)]

    return run


def calls_of(record, seat):
    return sum(action in (STOP, CONTINUE) and env.view().seat == seat for env, action in record.replay())


def test_each_player_has_a_row(record, reviewed):
    players = json.loads(reviewed([record], "--json"))["players"]
    assert [players[name]["calls"] for name in record.names] == [calls_of(record, 0), calls_of(record, 1)]
    assert players["Аня"]["the agent agrees"]["value"] < players["Ben"]["the agent agrees"]["value"] == 1
    assert players["Аня"]["cost a call"]["value"] > players["Ben"]["cost a call"]["value"]
    assert "By player" in reviewed([record])
    assert "By player" not in reviewed([replace(record, names=[f"a{n}", f"b{n}"]) for n in range(5)])


def test_one_players_calls_keep_their_values(record, reviewed):
    everyone, own = (review([record], "heuristic", 50, player=name).calls for name in (None, "Аня"))
    assert len(own) == calls_of(record, 0)
    assert own["cost"].tolist() == everyone["cost"][everyone["player"] == "Аня"].tolist()
    printed = reviewed([record], "--player", "Аня")
    assert "Calls by Аня in 1 match," in printed and "Ben" not in printed
    assert "the players are 'Аня', 'Ben'" in reviewed([record], "--player", "human", status=2)


def test_one_match_says_once_that_it_has_no_intervals(record, reviewed):
    assert reviewed([record]).count("interval") == 1
    assert "Calls in 2 matches," in reviewed([record, record])


def test_a_match_left_before_its_first_move_is_passed_over(record, reviewed):
    assert "Calls in 1 match," in reviewed([started("dovolno").record(), record])


@pytest.mark.slow
def test_the_printed_command_opens_the_costliest_call(record, reviewed, monkeypatch):
    shelves, records = [], [started("prigorok").record(), record]
    monkeypatch.setattr("sunwise.app.table.server.serve", lambda prepare, port: shelves.append(prepare()))
    worst = json.loads(reviewed(records, "--json"))["costliest"][0]
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(reviewed(records).splitlines()[-1])[1:])
    start = shelves[0].as_json()
    shown = shelves[0].position(start["first"], None, start["step"])
    assert (start["first"], shown["board"]["round"]) == (1, worst["round"])
    assert (shown["hint"]["made"]["verb"], shown["hint"]["call"]["points"]) == (
        worst["called"],
        worst["points"],
    )


def test_names_cannot_steer_the_terminal(record, reviewed):
    named = replace(record, names=["\x1b[31mАня\x1b[2J", "B\x9b\n\u202e"])
    for printed in (
        reviewed([named]),
        reviewed([named], "--player", named.names[0]),
        reviewed([named], "--player", "nobody", status=2),
    ):
        assert r"\x1b[31mАня\x1b[2J" in printed
        assert not set(printed) & set("\x1b\x9b\u202e")


def test_the_csv_is_marked_as_utf_8(record, reviewed, tmp_path):
    reviewed([record], "--out", "calls.csv")
    data = (tmp_path / "calls.csv").read_bytes()
    assert data.startswith(codecs.BOM_UTF8 + b"match,") and "Аня".encode() in data


def test_an_interrupted_review_resumes_to_the_same_file(record, reviewed, tmp_path):
    def interrupt(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    records, told = [record] * 3, []
    reviewed(records, "--out", "whole.csv", "--workers", "2")
    with pytest.raises(KeyboardInterrupt) as stop:
        review(records, "heuristic", 50, workers=1, out="calls.csv", progress=interrupt)
    assert "--resume" in stop.value.__notes__[0] and not (tmp_path / "calls.csv").exists()
    assert "add --resume" in reviewed(records, "--out", "calls.csv", status=2)
    assert "seed was 0" in reviewed(records, "--out", "calls.csv", "--resume", "--seed", "1", status=2)
    assert "--out" in reviewed(records, "--resume", status=2)
    review(records, "heuristic", 50, out="calls.csv", resume=True, progress=lambda *at: told.append(at))
    assert told == [("matches", 2, 3), ("matches", 3, 3)]
    assert (tmp_path / "calls.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"my matches.jsonl", "whole.csv", "calls.csv"}


@pytest.mark.slow
def test_a_users_bot_reviews_alike_on_any_number_of_workers(record):
    class Dice:
        def __init__(self):
            self.random = random.Random(0)

        def act(self, view):
            return self.random.choice(view.legal_actions)

    records = [replace(record, rounds=record.rounds[:2], finished=False)] * 2
    one, two = (review(records, Dice(), 2, workers=workers).calls for workers in (1, 2))
    assert len(one) and one.equals(two)


def test_a_call_has_one_value_whoever_asks():
    view = parse_position(HARVEST)
    call = advise(view, "heuristic", samples=1500).value
    moves = {move.actions: move for move in value_moves(view, "heuristic", samples=1500).moves}
    stop, more = moves[STOP,], moves[CONTINUE,]
    assert stop.margin.value == call.stop_margin == 5  # Harvest
    won = stop.reason.figures[0].names["won"]
    assert (more.margin.value, more.match.value, stop.match.value, won) == pytest.approx(
        (call.continue_margin.value, call.match_if_continue.value, call.match_if_stop, call.caller_wins)
    )


HARVEST = {
    "hand": "Maslenitsa, Nightingale, Hare, Jasmine 1, Rowan 2, Maple 1, Boar",
    "table": "Spruce 1, Spruce 2, Spruce Letter, Snowdrop 1, Sunflower 1, Cranberry 1",
    "captures": "Hive, Buckwheat 1, Birch Sap, Birch 2",
}
DOUBLED = {
    "rules": {"doubling": True},
    "hand": "Nightingale, Hare, Jasmine 1, Rowan 2, Maple 1, Boar",
    "table": "Snowdrop 1, Sunflower 1, Cranberry 1, Oak 1, Lilac 1, Chestnut 1, Rowan 1, Jasmine 2",
    "captures": "Hive, Buckwheat 1, Birch Sap, Birch 2, Maslenitsa, Spruce 1",
}
VIEWINGS = {
    "game": "koikoi",
    "continued": "1, 0",
    "hand": "Crane, Warbler, Cuckoo, Bridge, Butterflies, Boar",
    "table": "Pine 1, Plum 1, Wisteria 1, Iris 1, Peony 1, Clover 1, Maple 1, Willow Ribbon",
    "captures": "Curtain, Cherry 1, Moon, Geese, Sake Cup, Chrysanthemum 1",
}
REAPING = {
    "hand": "Hive, Bee, Buckwheat 1, Buckwheat 2, Fox, Hare, Boar, Thaw",
    "table": "Snowdrop 1, Sunflower 1, Cranberry 1, Oak 1, Lilac 1, Chestnut 1, Rowan 1, Jasmine 2",
}


@pytest.mark.parametrize(
    ("position", "words"),
    [
        (DOUBLED, "20 points (Harvest 5, Revels 5, Doubling 10)"),
        (VIEWINGS, "7 points (Flower Viewing 3, Moon Viewing 3, Koi-Koi Bonus 1)"),
        (REAPING, "6 points (Reaping 6)"),
    ],
)
def test_the_lines_add_up_to_what_stopping_pays(position, words):
    assert f"Stopping pays {words}" in str(advise(parse_position(position), "heuristic", samples=2))


def test_points_decide_when_the_match_is_won_either_way():
    # Nobody can take the spruces from Maslenitsa, which adds Revels, and no round makes up 900 points.
    view = parse_position({**HARVEST, "round": 11, "totals": "900, 0"})
    advice = advise(view, "heuristic", samples=1000, reward="WIN")
    assert advice.value.match_if_stop == advice.value.match_if_continue.value == 1
    assert advice.verdict.startswith("Continue: the chance of winning the match is the same either way")


def test_a_close_call_says_so():
    advices = (advise(parse_position(DOUBLED), "heuristic", samples=2, seed=seed) for seed in range(20))
    close = next(advice for advice in advices if not advice.clear)
    assert close.verdict == f"{close.choice.title()}, though it is too close to be sure."
