"""The table's API: whole matches, what replies may hold, and bad requests."""

import re
from copy import deepcopy

import pytest

from fishing_deals import start
from playing import every_game, every_table, started, transcript
from serving import before_a_call
from sunwise.app.table import open_matches
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.match import start_match
from sunwise.app.table.replays import Shelf
from sunwise.app.table.words import STATIC
from sunwise.configs.errors import InputError
from sunwise.envs.labels import label
from sunwise.envs.records import read_records
from sunwise.evaluation.moves.models import default_policy
from table_client import LOBBY, Declines, moved, opened, visit

SOURCES = list(STATIC.glob("*.js")), list(STATIC.parent.rglob("*.py"))


@pytest.mark.slow
@every_table
def test_a_whole_match_is_saved_as_a_record(game, players, tmp_path):
    client = visit()
    path, state = opened(client, game, players, players - 1, rounds=2)
    assert client.get(f"{path}/record").status_code == 409
    while not state["board"]["over"]:
        state = moved(client, path, state, state["offers"][0]["move"])
    (tmp_path / "saved.jsonl").write_bytes(client.get(f"{path}/record").content)
    (record,) = read_records(tmp_path / "saved.jsonl")
    assert record.names == ["greedy"] * (players - 1) + ["human"]
    assert record.scores == [pad["points"] for pad in state["sheet"]]
    assert client.get(f"{path}/hint").status_code == 409


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("steps", [0, 9, 20])
def test_replies_do_not_depend_on_hidden_cards(game, steps):
    env = started(game)
    transcript(env, limit=steps)
    while env.view().phase in ("building", "stealing"):
        transcript(env, limit=1)
    replies = []
    for world in env, env.resampled(seed=1):
        client = visit(start=lambda _, world=world: deepcopy(world))
        path, state = opened(client, game, seat=env.view().seat)
        plays = client.post(f"{path}/plays", json={"cards": env.view().hand[:1]})
        replies.append(
            [state, plays.json(), *(client.get(path + end).json() for end in ("", "/hint", "/deck"))]
        )
    assert replies[0] == replies[1]
    assert replies[0][3]["choices"]


@every_game
def test_scenes_of_rivals_moves_show_no_hidden_card(game):
    lobby = Lobby(seed=0)
    match = lobby.new_match(game, ["greedy"], 0, {"rounds": 1})
    shown = set()
    while not match.view.over:
        for board, event in match.scenes:
            rival = board["seats"][1]
            shown |= {card for seat in board["seats"] for card in seat.get("pile", ())}
            shown |= {53, 107} if event["verb"] == "steal" else set()  # the Wilds
            if board["mover"] is not None:
                assert set(rival["hand"]) <= shown
            assert event.get("seat") != 1 or event["verb"] != "draw_seen"
        match.move(match.offers()[0].gesture, match.turn)


@pytest.mark.parametrize("dealer", [0, 1])
@pytest.mark.parametrize("own", ["Hive Sap 1a 2a 3a 5a 6a 7a", "Hive Sap 1a 2a Fox initial10 10a 10b"])
def test_a_rival_who_is_asked_about_reaping_leaves_no_trace(dealer, own):
    replies = []
    for last in "Bullfinch", "11a":  # the first completes December
        hands = [own, f"letter1 9a 9b 6b initial12 12a 12b {last}"]
        env = start("dovolno", hands, "8a 4a 1b 4b 2b 3b 5b Hare", "Thaw Bee Solstice", dealer)
        match = start_match(env.game, [Declines()], 0, default_policy(env.game), 0, lambda _, e=env: e)
        told = [match.as_json(), match.scenes]
        match.move(match.offers()[-1].gesture, 0)
        replies.append([*told, match.as_json(), match.scenes])
    assert replies[0] == replies[1]


def test_a_hint_values_both_choices_at_a_call():
    client = visit(start=before_a_call)
    path, state = opened(client, rounds=1)
    for card in 28, 12:  # Hive, Birch Sap
        state = moved(client, path, state, {"kind": "card", "cards": [card]})
    hint = client.get(f"{path}/hint").json()
    assert sum(choice["share"] for choice in hint["choices"]) == pytest.approx(1)
    assert hint["call"]["stop"] == {"margin": 5, "match": 1}  # Harvest, in the only round
    assert hint["call"]["continue"]["match"] < 1


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"turn": 0, "move": {"kind": "card", "cards": [47]}}, 422, "from your hand"),
        ({"turn": 0, "move": {"kind": "stop"}}, 422, "from your hand"),
        ({"turn": 0, "move": {"kind": "meld", "cards": [28]}}, 422, "from your hand"),
        ({"turn": 1, "move": {"kind": "card", "cards": [28]}}, 409, "moved on"),
        ({"turn": 0, "move": {"kind": "card", "cards": [-1]}}, 422, "cards"),
        ({"turn": 0, "move": {"kind": "card", "cards": ["28"]}}, 422, "integer"),
        ({"turn": 0, "move": {"kind": "card", "cards": [28], "seat": 1}}, 422, "seat"),
        ({"move": {"kind": "card", "cards": [28]}}, 422, "turn"),
        ([], 422, "body"),
        ({"turn": 0, "move": "x" * 9000}, 413, "too large"),
    ],
)
def test_a_bad_move_changes_nothing(body, status, words):
    client = visit(start=before_a_call)
    path, _ = opened(client)
    before = client.get(path).json()
    reply = client.post(f"{path}/moves", json=body)
    assert (reply.status_code, client.get(path).json()) == (status, before)
    assert words in reply.json()["error"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"opponents": ["table_client:Declines"]}, "unknown opponent"),
        ({"opponents": ["pyproject.toml"]}, "unknown opponent"),
        ({"opponents": ["search,policy=pyproject.toml"]}, "unknown opponent"),
        ({"opponents": ["greedy"] * 3}, "2 to 3"),
        ({"rules": {"deck": "pyproject.toml"}}, "unknown rule"),
        ({"rules": {"DECK": "pyproject.toml"}}, "unknown rule"),
        ({"rules": {"rounds": 13}}, "rounds"),
        ({"game": "chess"}, "unknown game"),
        ({"seat": 2}, "seat"),
        ({"seed": 1}, "seed"),
    ],
)
def test_a_page_chooses_only_from_the_menu(changes, words):
    reply = visit().post("/api/matches", json={"game": "dovolno", "opponents": ["greedy"]} | changes)
    assert reply.status_code == 422
    assert words in reply.json()["error"]


def test_own_agents_are_offered_and_one_that_fails_changes_and_shows_nothing(tmp_path, monkeypatch, capsys):
    (tmp_path / "broken_rival.py").write_text("class Bot:\n    def act(self, view):\n        return 1 / 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    client = visit(Lobby(["broken_rival:Bot"], start=before_a_call))
    path, state = opened(client, rival="broken_rival:Bot")
    reply = client.post(f"{path}/moves", json={"turn": 0, "move": state["offers"][-1]["move"]})
    assert (reply.status_code, client.get(path).json()["board"]) == (502, state["board"])
    assert "Chestnut" in capsys.readouterr().err and "Chestnut" not in reply.text
    with pytest.raises(InputError, match="no run folder"):
        Lobby([str(tmp_path / "missing")]).warm_up()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "table.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "http://table.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_the_tables_own_page_is_answered(headers, status):
    reply = visit().post("/api/matches", json={"game": "dovolno", "opponents": ["greedy"]}, headers=headers)
    assert reply.status_code == status


def test_open_matches_are_limited_and_abandoned_ones_make_room(monkeypatch):
    monkeypatch.setattr(open_matches, "MAX_MATCHES", 2)
    client, wanted = visit(), {"game": "dovolno", "opponents": ["greedy"]}
    first, second = opened(client)[0], opened(client)[0]
    assert client.post("/api/matches", json=wanted).status_code == 429
    client.delete(second)
    third = opened(client)[0]
    monkeypatch.setattr(open_matches, "IDLE_SECONDS", 0)
    opened(client)
    assert [client.get(path).status_code for path in (first, second, third)] == [404, 404, 200]


@pytest.mark.slow
@every_game
def test_a_replay_shows_one_seat_or_all(game):
    env = started(game)
    transcript(env, limit=150)
    client = visit(Shelf([env.record()], default_policy, 0, None))
    for step in range(3):
        whole, own = (client.get(f"/api/replays/0?step={step}{seat}").json() for seat in ("", "&seat=1"))
        assert not any(seat["hidden"] for seat in whole["board"]["seats"])
        assert own["board"]["seats"][0]["hidden"]
        assert whole["hint"]["made"]
        assert own["hint"] == (whole["hint"] if whole["board"]["mover"] == 1 else None)
    last = client.get("/api/replays/0?step=9999").json()
    assert [seat["total"] for seat in last["board"]["seats"]] == env.view().scores
    assert [client.get(f"/api/replays/{end}").status_code for end in ("1", "0?seat=2", "0?step=-1")] == [
        422
    ] * 3


def test_the_menu_offers_four_levels_with_medium_first_and_keeps_the_released_names():
    for game in LOBBY.catalogue["games"]:
        for agents in game["agents"].values():
            assert agents[:4] == ["medium", "easy", "hard", "expert"]
            assert sorted(agents[4:]) == ["greedy", "heuristic", "ppo", "random", "search"]


def words(name):
    return visit().get(f"/words/{name}.json").raise_for_status().json()


def phrases(language):
    return words(language) | words(f"rules-{language}") | words(f"labels-{language}")


def test_the_page_and_the_reports_word_a_label_alike():
    page = phrases("en")
    assert (page["rule.hand_size"], label("hand_size")) == ("Cards in each hand", "cards in each hand")
    assert page["line.hand_wilds"] == label("hand_wilds") == "Wilds in hand"
    assert not words("labels-en").keys() & (words("en") | words("rules-en")).keys()


def test_both_languages_have_every_phrase_and_describe_every_rule():
    english, russian = phrases("en"), phrases("ru")
    fields = [
        {key: set(re.findall(r"{\w+}", text)) for key, text in own.items() if not key.startswith("means.")}
        for own in (english, russian)
    ]
    assert fields[0] == fields[1]
    for game in LOBBY.catalogue["games"]:
        assert {f"game.{game['name']}", *(f"rule.{rule['name']}" for rule in game["rules"])} <= set(english)
        assert all(rule["description"] and f"means.{rule['name']}" in russian for rule in game["rules"])


def test_every_phrase_that_the_page_or_the_server_names_exists():
    known = phrases("en")
    scripts, code = ("".join(path.read_text("utf-8") for path in paths) for paths in SOURCES)
    asked = set(re.findall(r'\bt\("([\w.]+)"', scripts))
    asked |= {f"no.{name}" for name in re.findall(r'RefusalError\("(\w+)"', code)}
    assert len(asked) > 100 and asked <= set(known)
