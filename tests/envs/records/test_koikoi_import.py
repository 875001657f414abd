"""`sunwise import koikoi-ai`, on a match written here and on the published ones."""

import json
import os
from pathlib import Path

import pytest

from places import FIXTURES
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs.records import read_records
from sunwise.envs.records.koikoi_ai import import_matches, read_match

pytestmark = pytest.mark.rules

PUBLISHED = os.environ.get("SUNWISE_KOIKOI_RECORDS")


def cards(typed):
    return [[int(part) for part in card.split("/")] for card in typed.split()]


def ids(pairs):
    return sorted(4 * (month - 1) + rank - 1 for month, rank in pairs)


def turn(player, played, taken, drawn, also_taken="", call=None):
    return {
        "playerInTurn": player,
        "discardCard": cards(played)[0],
        "collectCard": cards(taken),
        "drawCard": cards(drawn)[0],
        "collectCard2": cards(also_taken),
        "isKoiKoi": call,
    }


def match():
    """Player 2 continues with Flower Viewing, and stops with Moon Viewing and Three Lights: 3 + 3 + 5 + 1."""
    dealt = {
        "initHand1": cards("5/1 6/1 7/1 10/1 5/2 6/2 7/2 10/2"),
        "initHand2": cards("3/1 9/1 8/1 1/3 1/4 2/3 2/4 4/3"),
        "initBoard": cards("3/3 3/4 9/3 8/3 12/2 12/3 11/4 11/2"),
    }
    top = cards("12/1 2/1 4/1 7/3 10/3")
    used = [card for part in (*dealt.values(), top) for card in part]
    rest = [[month, rank] for month in range(1, 13) for rank in range(1, 5) if [month, rank] not in used]
    result = {"roundWinner": 2, "player1RoundPts": -12, "player2RoundPts": 12}
    return {
        "info": {"player1Name": "Аня", "player2Name": "Ben", "numRound": 1, "startTime": "today"},
        "result": {"isOver": True, "player1EndPts": 18, "player2EndPts": 42},
        "record": {
            "round1": {
                "basic": {"Dealer": 2, **dealt, "initPile": rest + top[::-1], **result},
                "turn1": turn(2, "3/1", "3/1 3/4", "12/1", "12/1 12/3"),
                "turn2": turn(1, "5/1", "", "2/1"),
                "turn3": turn(2, "9/1", "9/1 9/3", "4/1", call=True),
                "turn4": turn(1, "6/1", "", "7/3"),
                "turn5": turn(2, "8/1", "8/1 8/3", "10/3", call=False),
            }
        },
    }


def saved(path, data):
    path.write_text(json.dumps(data, ensure_ascii=False, indent=1), "utf-8")
    return path


def test_a_match_becomes_its_actions(tmp_path):
    record = read_match(saved(tmp_path / "1.json", match()))
    assert record.actions == [8, 11, 46, 16, 32, 49, 20, 28, 48]
    assert (record.names, record.scores, record.totals) == (["Аня", "Ben"], [[-12, 12]], [18, 42])
    record.check()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("result isOver", False, "unfinished"),
        ("result player1EndPts", 24, "the final points"),
        ("info numRound", 2, "after 1 rounds it goes on"),
        ("info player1InitPts", 20, "unequal points"),
        ("basic player1RoundPts", -6, r"round1: the round's points: the file has \[-6, 12\]"),
        ("basic roundWinner", 0, "roundWinner"),
        ("basic initPile", [], "the deal should be"),
        ("basic initHand1", [[13, 1]], "a month should be"),
        ("turn1 collectCard", cards("3/1 3/3 3/4"), "turn1: collectCard"),
        ("turn1 collectCard2", [], "turn1: collectCard2"),
        ("turn2 playerInTurn", 2, "turn2: playerInTurn"),
        ("turn2 discardCard", [1, 3], r"turn2: discardCard: the file has Pine 1 \(Jan\)"),
        ("turn2 drawCard", [4, 1], "turn2: drawCard"),
        ("turn2 isKoiKoi", True, "turn2: isKoiKoi"),
        ("turn3 collectCard", [], "turn3: the captures"),
        ("turn3 isKoiKoi", None, "turn3: isKoiKoi"),
        ("turn3 isKoiKoi", False, "turn4: the round is already over"),
        ("turn5 isKoiKoi", True, "turns end before the round does"),
    ],
)
def test_whatever_the_rules_deny_is_named(tmp_path, path, value, cause):
    data, (part, key) = match(), path.split()
    (data if part in data else data["record"]["round1"])[part][key] = value
    with pytest.raises(InputError, match=f"7.json: .*{cause}"):
        read_match(saved(tmp_path / "7.json", data))


def test_bad_files_are_named_and_skipped_and_the_rest_kept_in_order(tmp_path, capsys):
    for number in 10, 2:
        saved(tmp_path / f"{number}.json", match() | {"info": {"player1Name": str(number), "numRound": 1}})
    saved(tmp_path / "3.json", match() | {"result": {"isOver": False}})
    (tmp_path / "4.json").write_text(json.dumps(match())[:300])
    (tmp_path / "5.json").mkdir()
    command = ["import", "koikoi-ai", str(tmp_path), "--out", str(tmp_path / "out.jsonl")]
    with pytest.raises(SystemExit, match="0"):
        main(command)
    printed = capsys.readouterr()
    assert "Wrote 2 matches" in printed.out
    assert all(f"{number}.json" in printed.err for number in (3, 4, 5))
    with pytest.raises(SystemExit, match="2"):
        main(command)
    assert [record.names[0] for record in read_records(tmp_path / "out.jsonl")] == ["2", "10"]


def test_with_no_good_match_nothing_is_written(tmp_path):
    faults = []
    with pytest.raises(InputError, match="no finished, undamaged match"):
        import_matches(saved(tmp_path / "1.json", []), tmp_path / "out.jsonl", faults.append)
    assert len(faults) == 1
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.slow
@pytest.mark.skipif(not PUBLISHED, reason="SUNWISE_KOIKOI_RECORDS does not name the published matches")
def test_the_published_matches_replay_with_every_capture_call_and_score(tmp_path):
    """Compares our records with their files afresh, so as not to rest on the importer's own checks."""
    assert import_matches(PUBLISHED, tmp_path / "all.jsonl", pytest.fail) == 150
    files = sorted(Path(PUBLISHED).glob("*.json"), key=lambda file: int(file.stem))
    rounds, turns, calls = 0, 0, []
    for file, record in zip(files, read_records(tmp_path / "all.jsonl"), strict=True):
        source = json.loads(file.read_text("utf-8"))
        assert record.totals == [source["result"][f"player{n}EndPts"] for n in (1, 2)]
        env, actions = record.start(), iter(record.actions)
        for number, theirs in enumerate(source["record"].values(), 1):
            basic, captures, totals = theirs.pop("basic"), [[], []], env.view().scores
            for each in theirs.values():
                seat, view = each["playerInTurn"] - 1, env.view()
                assert (view.round, view.seat, view.phase) == (number, seat, "play")
                assert view.captures == [ids(taken) for taken in captures]
                captures[seat] += each["collectCard"] + each["collectCard2"]
                env.step(next(actions))
                while (view := env.view()).phase == "take":
                    env.step(next(actions))
                if view.phase == "call":
                    calls.append(next(actions) == 49)
                    assert calls[-1] is each["isKoiKoi"]
                    env.step(48 + calls[-1])
            ended = env.last_round[0].views()[0]
            assert (ended.round, ended.captures) == (number, [ids(taken) for taken in captures])
            assert ended.scores == [totals[n] + basic[f"player{n + 1}RoundPts"] for n in (0, 1)]
            rounds, turns = rounds + 1, turns + len(theirs)
    assert (rounds, turns, calls.count(False), calls.count(True)) == (1189, 13_348, 953, 374)


@pytest.mark.parametrize(("winner", "read"), [(0, True), (2, True), (1, False)])
def test_a_round_that_nobody_stops_may_name_its_dealer_as_the_winner(winner, read, tmp_path):
    data = json.loads((FIXTURES / "koikoi-ai-exhausted.json").read_bytes())
    data["record"]["round1"]["basic"]["roundWinner"] = winner  # player 2 deals
    (path := tmp_path / "1.json").write_text(json.dumps(data))
    if read:
        assert read_match(path).rounds[0].scores == [-1, 1]
    else:
        with pytest.raises(InputError, match="roundWinner: the file has 1, but the rules give 0"):
            read_match(path)
