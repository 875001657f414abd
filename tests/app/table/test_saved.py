"""Matches are saved as they go, and moves are taken back."""

import json
import os
import shutil
from pathlib import Path

import pytest

from places import FIXTURES
from playing import every_game
from serving import before_a_dig
from sunwise.app.table import open_matches
from sunwise.app.table.saved import usual_folder
from sunwise.envs.records import read_records
from sunwise.envs.seasons.cards import parse_cards
from table_client import moved, opened, visit

FIXTURE = FIXTURES / "table-1.match"


def went_on(client, path, state, moves):
    for _ in range(moves):
        if not state["board"]["over"]:
            state = moved(client, path, state, state["offers"][0]["move"])
    return {name: value for name, value in state.items() if name != "scenes"}


@pytest.mark.slow
@every_game
def test_after_a_restart_a_match_is_as_it_was_and_has_the_same_future(game, tmp_path):
    first = visit(folder=tmp_path / "first")
    path, state = opened(first, game, seat=1, rounds=3)
    while state["board"]["round"] < 2:
        state = went_on(first, path, state, 1)
    second = visit(folder=Path(shutil.copytree(tmp_path / "first", tmp_path / "second")))
    assert second.get(path).json() == state and state["saved"]
    (row,) = second.get("/api/matches").json()["matches"]
    assert (row["game"], row["round"], row["totals"]) == (
        game,
        2,
        state["sheet"][0]["totals"],
    ) and "seed" not in row
    assert went_on(second, path, state, 24) == went_on(first, path, state, 24)


def test_a_match_of_format_1_goes_on(tmp_path):
    shutil.copy(FIXTURE, tmp_path)
    client, path = visit(folder=tmp_path), "/api/matches/table-1"
    state = client.get(path).json()
    assert (state["turn"], state["names"], state["board"]["phase"]) == (2, ["human", "greedy"], "call")
    assert moved(client, path, state, {"kind": "stop"})["sheet"][0]["lines"] == [{"Harvest": 5}, {}]


def test_a_retry_of_format_2_keeps_its_mark(tmp_path):
    shutil.copy(FIXTURES / "table-2.match", tmp_path)
    state = visit(folder=tmp_path).get("/api/matches/table-2").json()
    assert (state["retry"], state["board"]["phase"]) == ({"move": 4, "original": "table-1"}, "call")


@pytest.mark.parametrize(
    ("old", "new", "code", "told"),
    [
        ('"greedy"', '"table_client:Declines"', "opponent", ""),
        ('{"format": 1', '{"format": 3', "damaged", "reads up to 2; upgrade it"),
        ('"actions":[28', '"actions":[47', "damaged", "illegal action 47"),
        ("}\n{", "}{", "damaged", "should have two lines"),
    ],
)
def test_a_file_that_cannot_be_played_is_refused_and_left_alone(tmp_path, caplog, old, new, code, told):
    (file := tmp_path / "one.match").write_text(text := FIXTURE.read_text("utf-8").replace(old, new), "utf-8")
    client = visit(folder=tmp_path)
    reply = client.get("/api/matches/one")
    assert reply.json()["code"] == code and told in caplog.text and "Hive" not in reply.text
    assert client.get("/api/matches").status_code == 200 and file.read_text("utf-8") == text


def test_an_id_names_no_file_but_a_match_of_the_folder(tmp_path):
    (folder := tmp_path / "matches").mkdir()
    kept = [Path(shutil.copy(FIXTURE, place)) for place in (tmp_path, folder / "a.b.match")]
    client = visit(folder=folder)
    for key in "..%2Ftable-1", "..%5Ctable-1", "a.b":
        assert client.get(f"/api/matches/{key}").status_code == 404
        client.delete(f"/api/matches/{key}")
    assert all(path.exists() for path in kept)


def test_a_folder_that_cannot_be_written_costs_only_the_saving(tmp_path, caplog):
    (folder := tmp_path / "matches").write_text("in the way")
    client = visit(folder=folder)
    path, state = opened(client)
    assert state["saved"] is False and "cannot write" in caplog.text and folder.read_text() == "in the way"
    folder.unlink()
    state = went_on(client, path, state, 1)
    assert state["saved"] and visit(folder=folder).get(path).json() == state


def test_two_servers_on_one_folder_do_not_overwrite_each_others_moves(tmp_path):
    first, second = visit(folder=tmp_path), visit(folder=tmp_path)
    path, state = opened(first)
    later = went_on(second, path, state, 2)
    (file,) = tmp_path.iterdir()
    os.utime(file, (1, 1))  # a coarse clock could give both writes one time
    assert (
        first.post(f"{path}/moves", json={"turn": 0, "move": state["offers"][-1]["move"]}).status_code == 409
    )
    assert first.get(path).json() == later


def test_saved_matches_make_room_and_come_back_until_they_are_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(open_matches, "MAX_MATCHES", 1)
    client = visit(folder=tmp_path)
    paths = [opened(client)[0] for _ in range(3)]
    client.delete(paths[1])
    assert [client.get(path).status_code for path in paths] == [200, 404, 200]
    assert len(client.get("/api/matches").json()["matches"]) == len(list(tmp_path.iterdir())) == 2


def test_the_folder_is_the_systems_own_unless_one_is_named(data_folder, monkeypatch):
    assert usual_folder() == data_folder / "matches"
    monkeypatch.delenv("SUNWISE_DATA_DIR")
    assert usual_folder().parts[-2:] == ("sunwise", "matches")


def taken_back(client, path, state):
    return client.post(f"{path}/take-back", json={"turn": state["turn"]})


def test_digs_and_plays_are_taken_back_one_by_one():
    client = visit(start=before_a_dig)
    path, state = opened(client, "seasons")
    earlier = []
    for kind, cards in ("take", "S8"), ("meld", "C8 M8 P8 S8"), ("steal", "M5"):
        earlier.append(state)
        state = moved(
            client,
            path,
            state,
            {"kind": kind, "cards": parse_cards(cards, 0), "target": 0 if kind == "steal" else None},
        )
    assert taken_back(client, path, earlier[-1]).json()["code"] == "stale"
    for before in reversed(earlier):
        state = taken_back(client, path, state).json()
        assert [state[name] for name in ("board", "log", "offers", "can_take_back")] == [
            before[name] for name in ("board", "log", "offers", "can_take_back")
        ]
    assert taken_back(client, path, state).json()["code"] == "take_back"


def test_a_card_from_the_stock_a_discard_and_a_fishing_move_are_final():
    client = visit()
    for game, kinds in ("seasons", ["draw", "discard"]), ("dovolno", ["card"]):
        path, state = opened(client, game)
        for kind in kinds:
            state = moved(
                client, path, state, next(o["move"] for o in state["offers"] if o["move"]["kind"] == kind)
            )
            assert not state["can_take_back"] and taken_back(client, path, state).status_code == 409


def test_a_take_is_taken_back_after_a_restart_and_leaves_the_record(tmp_path):
    client = visit(folder=tmp_path)
    path, before = opened(client, "seasons")
    (file,) = tmp_path.iterdir()
    record = json.loads(file.read_text("utf-8").splitlines()[0])
    state = moved(
        client, path, before, next(o["move"] for o in before["offers"] if o["move"]["kind"] == "take")
    )
    assert taken_back(visit(folder=tmp_path), path, state).json()["board"] == before["board"]
    assert json.loads(file.read_text("utf-8").splitlines()[0]) == record


def test_of_two_servers_that_take_a_move_at_once_one_is_refused(tmp_path, monkeypatch):
    first, second = visit(folder=tmp_path), visit(folder=tmp_path)
    path, state = opened(first, "dovolno", seat=0, rounds=3)
    moves = [{"turn": state["turn"], "move": offer["move"]} for offer in state["offers"]]
    move = open_matches.Match.move

    def overtaken(match, *arguments):
        monkeypatch.setattr(open_matches.Match, "move", move)
        assert second.post(f"{path}/moves", json=moves[1]).status_code == 200
        move(match, *arguments)

    monkeypatch.setattr(open_matches.Match, "move", overtaken)
    assert first.post(f"{path}/moves", json=moves[0]).json()["code"] == "stale"
    assert first.get(path).json()["board"] == second.get(path).json()["board"]


@pytest.mark.slow
def test_a_name_with_half_a_character_costs_only_its_own_match(tmp_path):
    shutil.copy(FIXTURE, tmp_path)
    (tmp_path / "odd.match").write_text(FIXTURE.read_text("utf-8").replace("human", "\\ud800"), "utf-8")
    assert [row["id"] for row in visit(folder=tmp_path).get("/api/matches").json()["matches"]] == ["table-1"]


def test_a_saved_match_is_a_file_of_one_record():
    assert [record.names for record in read_records(FIXTURE)] == [["human", "greedy"]]
