"""Hints and reviews, through the server: the advice is what its own figures say, and names whose they are."""

import time

import pytest

from places import FIXTURES
from playing import every_game
from serving import a_win_thrown_away, before_a_call, played
from sunwise.agents import load_agent
from sunwise.app.table.advice import advise
from sunwise.app.table.replays import Shelf
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs.fishing.positions import parse_position
from sunwise.envs.seasons.positions import env_at
from sunwise.evaluation.moves import value_moves
from table_client import moved, opened, visit

POSITION = FIXTURES / "position-1.yaml"


@pytest.mark.slow
@every_game
@pytest.mark.parametrize(("goal", "figure", "agent"), [("win", "match", "hard"), ("margin", "margin", "ppo")])
def test_every_legal_move_is_ranked_by_its_figure_with_a_reason(game, goal, figure, agent):
    env = played(game, moves=0)
    client = visit(start=lambda _: env)
    path, state = opened(client, game, seat=env.view().seat)
    hint = client.get(f"{path}/hint", params={"goal": goal}).json()
    assert sorted(str(each["move"]) for each in hint["moves"]) == sorted(
        str(each["move"]) for each in state["offers"]
    )
    values = [round(each[figure][0], 4) for each in hint["moves"]]
    assert values[1:] == sorted(values[1:], reverse=True) and len(values) > 1
    assert values[0] >= values[1] or not hint["moves"][1]["clear"]  # of level moves, the natural one is first
    assert all(each["reason"]["en"] and each["reason"]["ru"] for each in hint["moves"])
    assert (hint["choices"][0]["move"], hint["adviser"], hint["basis"]["agent"]) == (
        hint["moves"][0]["move"],
        agent,
        agent,
    )


@pytest.mark.slow
@every_game
def test_rough_figures_come_first_only_where_rounds_are_long(game):
    env = played(game, moves=0)
    client = visit(start=lambda _: env)
    path, _ = opened(client, game, seat=env.view().seat)
    first, second = (client.get(f"{path}/hint", params={"draft": draft}).json() for draft in (0, 1))
    assert (first["rough"], second["rough"]) == (game == "seasons", False)
    assert (first["basis"]["samples"] < second["basis"]["samples"]) == first["rough"]


def test_each_hinted_play_of_seasons_can_be_sent_back_as_a_move():
    def position(game):
        return env_at(game, ["C4 C5 C6 W M5 P9", "S1 S2"], areas=[[], ["M3 M4 W M6"]], drawn=True)

    client = visit(start=position)
    path, state = opened(client, "seasons")
    plays = [
        each
        for each in client.get(f"{path}/hint?draft=1").json()["moves"]
        if each["move"]["kind"] != "discard"
    ]
    assert sorted(each["event"]["verb"] for each in plays) == [
        "meld",
        "meld",
        "steal",
    ]  # the Wild is a 3 or a 7
    for each in plays:
        state = moved(client, path, state, each["move"])
        assert state["log"][-1] == each["event"] | {"seat": 0}
        state = client.post(f"{path}/take-back", json={"turn": state["turn"]}).json()


def test_the_figures_are_the_named_advisers_own():
    view = (record := a_win_thrown_away()).after(record.actions.index(49)).view()
    hint, own = advise(load_agent("greedy", view.game), view), value_moves(view, "greedy", reward="win")
    assert hint["adviser"] == hint["basis"]["agent"] == hint["call"]["agent"] == "greedy"
    assert [each["margin"] for each in hint["moves"]] == [list(each.margin) for each in own.moves]
    more = hint["call"]["continue"]
    assert (more["margin"], more["match"]) == (own.moves[1].margin.value, own.moves[1].match.value)
    assert more["wins"] + more["loses"] + more["drawn"] == pytest.approx(1) and more["wins"] > 0


@pytest.mark.parametrize(("totals", "best"), [([0, 6], "continue"), ([0, 4], "stop")])
def test_in_the_last_round_the_hint_stops_only_if_that_wins(totals, best):
    position = read_yaml(POSITION) | {"rules": {"rounds": 3}, "totals": totals}  # stopping pays Harvest's 5
    hint = advise(None, parse_position(position))
    assert hint["moves"][0]["move"] == hint["choices"][0]["move"] == {"kind": best}
    assert hint["call"]["stop"]["match"] == (best == "stop") and 0 < hint["call"]["continue"]["match"] < 1


def reviewed(client, path):
    while not (found := client.get(f"{path}/review").raise_for_status().json())["review"]:
        assert found["done"] <= found["total"]
        time.sleep(0.05)
    return found["review"]


@pytest.mark.slow
def test_a_match_is_reviewed_and_tried_again_only_once_it_is_over():
    client = visit(start=before_a_call)
    path, state = opened(client, rounds=1)
    replay = f"{path}/replay"
    for card in 28, 12:
        state = moved(client, path, state, {"kind": "card", "cards": [card]})
    refused = [client.get(replay + end) for end in ("", "/hint", "/review", "/deck")]
    assert [reply.status_code for reply in [*refused, client.post(f"{replay}/tries", json={"move": 1})]] == [
        409
    ] * 5
    moved(client, path, state, {"kind": "stop"})
    review = reviewed(client, replay)
    assert (review["seats"], review["winners"], review["margins"], review["course"][-1]) == (
        [0],
        [0],
        [[5, -5]],
        [1, 0],
    )
    assert {seat for _, seat, _ in review["graded"]} == {0} and review["graded"][-1][2] == "best"
    again = client.post(f"{replay}/tries", json={"move": len(review["course"]) - 1}).json()
    assert (again["board"], again["log"], again["names"]) == (
        state["board"],
        state["log"],
        ["human", "greedy"],
    )
    assert client.get(path).json()["board"]["over"]


def test_a_records_names_are_never_loaded_when_a_position_is_tried_again():
    record = played("seasons").record(["table_client:Declines", "greedy"])
    client = visit(Shelf([record], lambda _: None, 0, None))
    for seat in 0, 1:
        number = next(n for n, (env, _) in enumerate(record.replay(), 1) if env.view().seat == seat)
        again = client.post("/api/replays/0/tries", json={"move": number}).json()
        assert (again["seat"], again["names"][1 - seat]) == (seat, "hard") and again["board"]["seats"][
            1 - seat
        ]["hidden"]
    midway = next(n for n, (env, _) in enumerate(record.replay(), 1) if env.view().phase == "building")
    for number, words in (
        (midway, "middle of a play"),
        (0, "from 1 to"),
        (len(record.actions) + 1, "from 1 to"),
    ):
        reply = client.post("/api/replays/0/tries", json={"move": number})
        assert reply.status_code == 422 and words in reply.json()["error"]


def test_a_review_that_fails_says_why():
    client = visit(Shelf([played("dovolno", moves=0).record()], lambda _: None, 0, None))
    while (reply := client.get("/api/replays/0/review")).status_code == 200:
        assert not reply.json()["review"]
        time.sleep(0.01)
    assert reply.status_code == 422 and "no move to review" in reply.json()["error"]
