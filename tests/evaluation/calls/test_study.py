"""Trials, the fitted rule, and the three commands."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

from places import FIXTURES
from sunwise.agents import load_agent
from sunwise.agents.calls.rule import CallRule
from sunwise.agents.calls.table import shipped_table
from sunwise.agents.search.rollouts import seated
from sunwise.app.cli import main
from sunwise.envs import make, make_game
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.playing import play_out
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.positions import parse_position, read_position
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.envs.records import write_records
from sunwise.evaluation.calls import advise, review
from sunwise.evaluation.calls.findings import summary
from sunwise.evaluation.calls.fitting import below, fit_rule
from sunwise.evaluation.calls.sampling import GROUP, Trials, try_calls
from sunwise.evaluation.calls.settings import settings
from sunwise.evaluation.calls.studies import merge, plan
from sunwise.evaluation.calls.tasks import run_task

POSITION = FIXTURES / "position-1.yaml"


def run(capsys, *words):
    with pytest.raises(SystemExit) as stopped:
        main(["calls", *map(str, words)])
    out, err = capsys.readouterr()
    return stopped.value.code, out, err


@pytest.mark.parametrize(("name", "players"), [("dovolno", 2), ("dovolno", 3), ("koikoi", 2)])
def test_trials_give_exactly_what_playing_each_policy_gives(name, players):
    game, lanes = make_game(name, players=players, rounds=1), np.arange(100 * GROUP)
    rival = load_agent("greedy,calls=threshold-3", game)
    trials = try_calls(game, [load_agent("heuristic", game), rival], 100, key=7)

    def played(policy):
        tables = Tables(game, len(lanes))
        tables.begin(lanes, derive_keys(7, lanes))
        points = play_out(tables, seated([load_agent(f"heuristic,calls={policy}", game), rival], 0, 0))
        return margins(points)[:, 0].reshape(-1, GROUP).sum(axis=1)

    answers = {
        "own": trials.calls["own"].to_numpy(),
        "threshold-7": below(trials, 7),
        "continue": below(trials, 999),
        "table": shipped_table(game).continues(trials.calls),
    }
    for policy, continues in answers.items():
        assert trials.totals(continues) == pytest.approx(played(policy) - played("stop"))
    assert trials.rounds.sum() == len(lanes)


def test_the_fit_finds_a_planted_rule():
    game = make_game("dovolno")
    calls = try_calls(game, [load_agent("heuristic", game)], 32, key=1).calls
    planted = CallRule({"prospects": 1, "points": -2, "rival_outs": -8}, 3).continues(calls)
    assert 0.1 < planted.mean() < 0.5
    single = calls.assign(trial=np.arange(len(calls)), depth=0, stop_margin=0.0)
    nowhere = np.zeros(len(calls), int)
    trials = Trials(single, nowhere, np.where(planted, 1.0, -1.0), nowhere > 0, np.array([len(calls)]))
    assert (fit_rule(trials).continues(calls) == planted).mean() > 0.99


@pytest.mark.slow
def test_the_study_writes_its_files_and_any_order_of_tasks_gives_the_same(capsys, tmp_path):
    words = "study", "--agent", "heuristic", "--calls", 300, "--seed", 3, "--out", tmp_path / "a"
    code, out, _ = run(capsys, *words, "--workers", 2, "--json")
    printed, table = json.loads(out), pd.read_csv(tmp_path / "a" / "calls.csv")
    page = (tmp_path / "a" / "report.html").read_text("utf-8")
    assert code == 0
    assert printed["calls"] == len(table) >= 300
    assert (table["gain_low"] <= table["gain_high"]).all()
    assert (table["gain"] != table["choosing_gain"]).mean() > 0.5
    assert printed["findings"]["policies"]["continue"]["gain over always stopping"]["ci"][1] < 0
    assert len(printed["findings"]["robustness"]) == 9
    assert page.count('src="data:image/png;base64,') == page.count("src=") == 5
    assert "not empty" in run(capsys, *words)[2]
    shown = run(capsys, *words, "--resume")[1]
    assert (
        0 < shown.index("The table fitted here") < shown.index("Call policies") < shown.index("Continue if")
    )

    chosen = list(settings(make_game("dovolno"), "heuristic"))
    tasks = plan(chosen, 300, 3)
    assert len({task.key for task in tasks}) == len(tasks)
    results = [pickle.loads(pickle.dumps(run_task(pickle.loads(pickle.dumps(task))))) for task in tasks[::-1]]
    assert summary(merge(chosen, tasks, results[::-1], 3))["findings"] == printed["findings"]


def test_flags_and_a_file_get_the_same_advice(capsys):
    pairs = (line.split(": ") for line in POSITION.read_text("utf-8").splitlines()[1:])
    flags = [word for key, value in pairs for word in (f"--{key}", value)]
    answers = [
        run(capsys, "advise", *words, "--agent", "heuristic", "--json") for words in (flags, [POSITION])
    ]
    assert answers[0][:2] == answers[1][:2]
    assert json.loads(answers[0][1])["value"]["points"] == 5
    assert "Stopping pays 5 points (Harvest 5)" in run(capsys, "advise", POSITION, "--agent", "heuristic")[1]


def test_advice_follows_the_goal():
    data = {
        "hand": "Maslenitsa, Nightingale, Hare, Jasmine 1, Rowan 2, Maple 1, Boar",
        "table": "Spruce 1, Spruce 2, Spruce Letter, Snowdrop 1, Sunflower 1, Cranberry 1",
        "captures": "Hive, Buckwheat 1, Birch Sap, Birch 2",
    }
    view = parse_position({**data, "round": 12, "totals": "20, 20"})
    for_points, for_match = (
        advise(view, "heuristic", samples=1000, reward=goal) for goal in ("margin", "win")
    )
    # Nobody can take the spruces from Maslenitsa, which adds Revels; but stopping already wins the match.
    assert (for_points.choice, for_match.choice) == ("continue", "stop")
    assert for_points.clear
    assert "1 card in your hand can add points from the table" in str(for_points)
    assert for_points.reasons[-1] == "So if you play to win the match, stop instead."
    assert advise(read_position(POSITION), "heuristic", samples=2).value.points == 5


def recorded(names, seeds, game="dovolno"):
    """Seat 0 always continues, and seat 1 plays as `heuristic` does."""
    env = make(game, rounds=4)
    agents = [
        load_agent(name, env)
        for name in ("heuristic,calls=continue" if game == "dovolno" else "greedy", "heuristic")
    ]
    for seed in seeds:
        env.reset(seed=seed)
        while not (view := env.view()).over:
            env.step(agents[view.seat].act(view))
        yield env.record(names)


@pytest.mark.slow
def test_a_review_finds_the_player_who_never_stops(capsys, tmp_path):
    records = [*recorded(["=[bold]never", "careful"], range(8)), *recorded(["a", "b"], [0], "prigorok")]
    write_records(path := tmp_path / "matches.jsonl", records)
    found = review(records, "heuristic", samples=100)
    calls, costliest = found.calls, found.costliest(5)
    assert len(calls) == sum(action in (STOP, CONTINUE) for record in records for action in record.actions)
    assert (calls["agent"] == calls["called"])[calls["player"] == "careful"].all()
    assert set(costliest["player"]) == {"=[bold]never"}
    assert costliest["cost"].is_monotonic_decreasing
    worst = costliest.iloc[0]
    assert records[worst["match"] - 1].after(int(worst["move"]) - 1).view().phase == "call"

    words = "review", path, "--agent", "heuristic", "--samples", 100
    assert json.loads(run(capsys, *words, "--json")[1])["costliest"][0]["cost"] >= worst["cost"]
    assert "=[bold]never" in run(capsys, *words, "--out", tmp_path / "calls.csv")[1]
    assert set(pd.read_csv(tmp_path / "calls.csv")["player"]) == {"'=[bold]never", "careful"}
    assert "already exists" in run(capsys, *words, "--out", path)[2]
    write_records(none := tmp_path / "none.jsonl", records[-1:])
    assert "no call to review" in run(capsys, "review", none)[2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["study", "prigorok"], "prigorok has no call"),
        (["study", "--quick", "--calls", "500"], "not both"),
        (["study", "--calls", "0"], "calls should be"),
        (["study", "--agent", "search"], "too slow"),
        (["advise"], "give a position file"),
        (["advise", POSITION, "--round", "2"], "not both"),
        (["advise", POSITION, "--reward", "fun"], "unknown reward"),
        (["review", "missing.jsonl"], "missing.jsonl"),
    ],
)
def test_mistakes_exit_with_status_2_and_write_nothing(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, err = run(capsys, *words)
    assert (code, out, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in err
