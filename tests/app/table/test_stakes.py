"""House rules at the table, through the server."""

import pytest

from fishing_deals import SMALL
from table_client import moved, opened, visit

STAKES = {"continue_bonus": 2, "doubling_from": 7, "penalty": 3, "max_continues": 2}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules", "lines"),
    [
        ("dovolno", STAKES, {"Continue Bonus", "Doubling", "Penalty"}),
        ("dovolno", SMALL | {"doubling_from": 1}, {"Doubling"}),
        (
            "koikoi",
            {"style": "nintendo", "hand_size": 12, "table_size": 0, "rounds": 2},
            {"Four Pairs"},
        ),
        ("koikoi", {"style": "nintendo", "continue_bonus": None}, {"Koi-Koi Bonus", "Doubling", "Penalty"}),
    ],
)
def test_scorepads_add_up_line_by_line(game, rules, lines):
    client, seen, told = visit(), set(), set()
    for _ in range(12):
        path, state = opened(client, game, rival="random", **rules)
        while not state["board"]["over"]:
            state = moved(client, path, state, state["offers"][-1]["move"])
        for pad in state["sheet"]:
            assert [sum(own.values()) for own in pad["lines"]] == pad["points"]
            seen.update(*pad["lines"])
        told.update(event["verb"] for event in state["log"])
        if lines <= seen:
            break
    assert lines <= seen
    assert "forced" in told or "Penalty" not in lines


def test_the_page_is_told_the_rules_in_force_and_why_a_deal_is_refused():
    client = visit()
    deck = client.get(f"{opened(client, **SMALL, penalty=2)[0]}/deck").json()
    assert deck["house_rules"] == SMALL | {"penalty": 2}
    assert [each["key"] for each in deck["combinations"] if each["in_play"]] == ["Harvest", "Revels", "Month"]
    wanted = {"game": "dovolno", "opponents": ["greedy"], "rules": {"months": [2, 4, 8]}}
    reply = client.post("/api/matches", json=wanted)
    assert (reply.status_code, reply.json()["code"]) == (422, "deal")
    assert "3 months have only 12" in reply.json()["error"]
