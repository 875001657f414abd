"""Outcomes of calls, callers with attitudes to risk, and fitting those to answers."""

import csv
import json
import math

import numpy as np
import pytest

from places import FIXTURES
from sunwise import load_agent, tournament
from sunwise.agents.calls import Attitude
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.envs.positions import typed_view
from sunwise.envs.records import dataset
from sunwise.evaluation.moves import value_moves
from sunwise.evaluation.risk import fit_attitudes, simulate_responses
from sunwise.evaluation.risk.choices import Gamble, Gambles, read_task
from sunwise.evaluation.risk.design import choose_calls
from sunwise.evaluation.risk.responses import read_responses

TASK = FIXTURES / "trials-1.json"
CLEAN = "participant,trial,answer\n007,1,stop\n007,2,continue\nАня,1,continue\n"


def test_the_value_of_a_gamble_is_that_of_the_model():
    gamble = Gamble(stop=4, outcomes=[(-9, 0.25), (0, 0.25), (16, 0.5)])
    gain = Gambles([gamble]).gains(0.5, 2)
    assert gain == pytest.approx([0.25 * -2 * 3 + 0.5 * 4 - 2])
    assert Attitude(0.5, 2, 3).chance(gain) == pytest.approx(1 / (1 + math.exp(1.5 / 3)))


@pytest.mark.slow
def test_a_moves_outcomes_are_the_samples_behind_its_mean():
    moves = {
        move.name: move
        for move in value_moves(typed_view("dovolno", FIXTURES / ("position-1.yaml")), samples=200).moves
    }
    margins, chances = np.transpose(moves["continue"].outcomes)
    assert chances.sum() == pytest.approx(1) and margins @ chances == pytest.approx(
        moves[("continue")].margin.value
    )
    assert margins.min() < 0 < margins.max() and len(moves["stop"].outcomes) == 1


@pytest.mark.slow
def test_a_caller_who_fears_losses_continues_less(tmp_path):
    names = [f"heuristic,calls=prospect-{numbers}" for numbers in ("1-1", "0.4-8")]
    tournament("dovolno", names, 24, rounds=4, workers=1, records=(file := tmp_path / "matches.jsonl"))
    answers = [np.concatenate([each.actions for each in dataset(file, player=name)]) for name in names]
    neutral, fearful = ((each == CONTINUE).sum() / (each >= STOP).sum() for each in answers)
    assert fearful < neutral - 0.1


@pytest.mark.parametrize("name", ["prospect-1", "prospect-0-1", "prospect-1-x"])
def test_a_wrong_attitude_is_refused(name):
    with pytest.raises(InputError, match="curvature"):
        load_agent(f"greedy,calls={name}", make_game("dovolno"))


@pytest.mark.slow
def test_a_design_has_pairs_of_equal_mean_and_different_spread():
    gambles = choose_calls(make_game("dovolno"), 20, 0, "heuristic", None).gambles
    pairs = [
        [each for each in gambles if each.pair == number]
        for number in {each.pair for each in gambles} - {None}
    ]
    assert len(pairs) >= 2
    for pair in pairs:
        one, other = (np.prod(each.outcomes, axis=1).sum() for each in pair)
        narrow, wide = sorted(each.spread for each in pair)
        assert pair[0].stop == pair[1].stop and abs(one - other) < 0.2 * narrow and wide > 1.2 * narrow


@pytest.mark.slow
def test_a_fit_tells_simulated_people_apart_and_says_when_it_cannot(tmp_path):
    people = {"=bold": Attitude(1.2, 0.8, 0.3), "007": Attitude(0.6, 3.0, 0.3), "coin": Attitude(1, 1, 1000)}
    responses = simulate_responses(TASK, people)
    fit = fit_attitudes(responses, TASK, out=tmp_path / "fit")
    players = fit.players.set_index("name")
    assert players.at["007", "curvature_high"] < players.at["=bold", "curvature_low"]
    assert "curvature" in players.at["coin", "unidentified"] and ("cannot identify") in " ".join(
        fit.conclusion()
    )
    assert {"name", "calls", "curvature_ci", ("loss_aversion_ci"), "noise_ci"} <= fit.summary()["players"][
        0
    ].keys()
    with (tmp_path / "fit" / "players.csv").open(encoding="utf-8-sig") as file:
        assert "'=bold" in [row["name"] for row in csv.DictReader(file)]
    assert json.loads((tmp_path / "fit" / "summary.json").read_text("utf-8"))["players"][0]["name"] == "007"


@pytest.mark.slow
def test_records_are_fitted_by_player(tmp_path):
    names = ["heuristic,calls=stop", "heuristic,calls=threshold-6"]
    tournament("dovolno", names, 8, rounds=6, workers=1, records=(file := tmp_path / "matches.jsonl"))
    stopper, other = fit_attitudes(file, agent="heuristic", samples=50, workers=1).players.to_dict("records")
    assert (stopper["name"], stopper["continued"]) == (names[0], 0) and other["continued"] > 0
    assert stopper["unidentified"] == "curvature loss_aversion noise"


def read(folder, text, encoding="utf-8"):
    (folder / "responses.csv").write_bytes(text.encode(encoding))
    choices = read_responses(folder / "responses.csv", read_task(TASK))
    return choices.names, choices.gamble.tolist(), choices.continued.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(";1;", ";1,0;") + ";;\n",
        "sep=,\nAnswer, Trial ,Participant,rt_ms\nStop,1,007,5\nCONTINUE,2,007,\ncontinue,01,Аня,7\n",
        CLEAN + CLEAN,
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_reads_as_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, CLEAN) == (["007", "Аня"], [0, 1, 0], [False, True, True])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("007,1,continue", "row 5: '007' gave trial 1 the other answer in .* row 2"),
        ("007,999,stop", "row 5: the task has no trial '999'"),
        ("007,3,maybe", "row 5: the answer should be stop or continue"),
        ("1.2E+17,3,stop", "row 5: a spreadsheet has rounded the id"),
        (",3,stop", "row 5 names no participant"),
        ("Smith, J,3,stop", "row 5 has 4 cells"),
    ],
)
def test_an_ambiguous_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, CLEAN + row)
