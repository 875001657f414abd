"""Reviews of recorded matches: their decisions, their sums, their files, and resuming."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from places import FIXTURES
from playing import every_game, random_steps, started
from report_pages import clipped, needs_chromium
from sunwise.agents import load_agent
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs.records import read_records, write_records
from sunwise.evaluation import tournament
from sunwise.evaluation.moves import review, review_match
from sunwise.evaluation.moves.matches import MoveReviewer

NAMES = ["=cmd|' /C calc'!A0", "<b>$Ёж$</b>"]


def match_of(game, agents, seed=0, names=None, **options):
    env = started(game, seed, **options)
    players = [load_agent(name, env, seed) for name in agents]
    while not (view := env.view()).over:
        env.step(players[view.seat].act(view))
    return env.record(names or agents)


@pytest.mark.slow
@pytest.mark.rules
@every_game
def test_every_free_decision_is_reviewed_once_as_a_whole_move(game):
    record = match_of(game, ["greedy", "heuristic"], rounds=1 if game == "seasons" else 2)
    found, views = review_match(record, policy="heuristic", samples=8), record.positions().views
    covered = [at for each in found.decisions for at in range(each.move, each.move + len(each.played))]
    assert len(set(covered)) == len(covered)
    if game == "seasons":
        assert {each.kind for each in found.decisions} == {"draw", "play", "discard"}
        unbound = (views.counts > 1) & (views.dug < 0) & np.isin(views.phase, ["drawing", "acting"])
        assert set(np.flatnonzero(unbound).tolist()) <= set(covered)  # a dig may leave only one whole play
        assert {views[each.move].phase for each in found.decisions} == {"drawing", "acting"}
    else:
        assert covered == np.flatnonzero(views.counts > 1).tolist()
    for each in found.decisions:
        assert list(each.played) == record.actions[each.move : each.move + len(each.played)]
        assert (each.grade == "best") == (each.best == each.played)
        assert each.grade in ("best", "fine") or each.loss.low > 0
        env = record.after(each.move)
        for action in each.best:
            env.step(action)
    points = np.array(record.scores)
    assert found.margins.tolist() == (points - points[:, ::-1]).tolist()
    assert found.course.shape == (len(record.actions) + 1, 2)
    assert found.course[-1].tolist() == [
        (1 + np.sign(a - b)) / 2 for a, b in (record.totals, record.totals[::-1])
    ]


def test_a_decision_is_judged_without_the_cards_that_the_mover_could_not_see():
    record = match_of("prigorok", ["greedy", "greedy"], rounds=1)
    deal, actions, _ = record.rounds[0]
    hidden = [
        *range(10 * (1 - deal.starter), 10 * (2 - deal.starter)),
        *range(29, 48),
    ]  # all but the first draw
    cards = np.array(deal.cards)
    cards[hidden] = cards[hidden[::-1]]
    reviews = [
        review_match(
            replace(
                record,
                rounds=[record.rounds[0]._replace(deal=each, actions=actions[:1], scores=None)],
                finished=False,
            )
        )
        for each in (deal, deal._replace(cards=cards.tolist()))
    ]
    assert reviews[0].decisions == reviews[1].decisions != []
    assert reviews[0].course.tolist() != reviews[1].course.tolist()


@pytest.mark.slow
def test_choosing_and_valuing_apart_finds_no_loss_in_noise(tmp_path):
    """With two samples the choice is nearly blind. Valued on those same two, it would seem to gain much."""
    tournament("dovolno", ["ppo", "ppo"], 30, records=tmp_path / "m.jsonl", rounds=1)
    (row,) = review(list(read_records(tmp_path / "m.jsonl")), samples=4).players.head(1).to_dict("records")
    assert row["loss_low"] < 0.1


@pytest.mark.slow
def test_the_weaker_player_loses_more_and_the_sums_agree():
    found = review(
        [match_of("dovolno", ["random", "heuristic"], seed, rounds=3) for seed in range(3)], "heuristic", 64
    )
    weak, strong = found.players.to_dict("records")
    assert weak["loss_per_round"] > strong["loss_per_round"] + 0.5
    own = found.decisions[found.decisions["player"] == "random"]
    assert (weak["rounds"], weak["decisions"]) == (9, len(own))
    assert weak["loss_per_round"] == pytest.approx(own["loss"].sum() / 9)
    assert weak["loss_per_round"] == pytest.approx(
        found.kinds[found.kinds["name"] == "random"]["loss_per_round"].sum()
    )
    assert weak["luck_per_round"] == pytest.approx(-strong["luck_per_round"])
    calls = own[own["played"].isin(["stop", "continue"])]
    assert weak["continue_rate"] == pytest.approx((calls["played"] == "continue").mean())


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    records = [match_of("dovolno", ["random", "greedy"], seed, NAMES, rounds=2) for seed in range(2)]
    cut = started("seasons")
    for _ in random_steps(cut, limit=12):
        pass
    write_records(folder / "m.jsonl", [*records, started("koikoi").record(NAMES), cut.record(NAMES)])
    return folder, review(folder / "m.jsonl", "heuristic", 32, out=folder / "out", workers=2)


@pytest.mark.slow
def test_its_files_hold_every_decision_and_keep_names_as_text(reviewed):
    folder, found = reviewed
    decisions = pd.read_csv(folder / "out" / "decisions.csv", encoding="utf-8-sig")
    assert set(decisions["player"]) == {f"'{NAMES[0]}", NAMES[1]}
    assert (len(decisions), set(decisions["match"])) == (len(found.decisions), {1, 2, 4})
    summary = json.loads((folder / "out" / "summary.json").read_text("utf-8"))
    assert [(row["game"], row["name"]) for row in summary["players"]] == [
        (g, n) for g in ("dovolno", "seasons") for n in NAMES
    ]
    assert {"name", "decisions", "loss_per_round", "loss_ci", "luck_per_round"} < set(summary["players"][0])
    assert [row["margin_per_round"] is None for row in summary["players"]] == [False, False, True, True]
    page = (folder / "out" / "report.html").read_text("utf-8")
    assert "&lt;b&gt;$Ёж$" in page and "<b>" not in page and "The course of each match" in page


@pytest.mark.slow
@needs_chromium
def test_nothing_of_the_report_is_clipped(reviewed):
    assert clipped(reviewed[0] / "out" / "report.html") == []


@pytest.mark.slow
def test_it_resumes_with_the_matches_that_are_missing_or_damaged(reviewed, tmp_path):
    (folder, found), told = reviewed, []
    out = shutil.copytree(folder / "out", tmp_path / "out")
    (out / "matches" / "2.json").write_text("{")
    (out / "matches" / "4.json").unlink()
    again = review(
        folder / "m.jsonl",
        "heuristic",
        32,
        out=out,
        resume=True,
        workers=1,
        progress=lambda *at: told.append(at),
    )
    assert told[0] == ("rounds", 2, 5)
    assert again.summary() == found.summary()
    assert (out / "decisions.csv").read_bytes() == (folder / "out" / "decisions.csv").read_bytes()
    for changes, cause in ({"resume": True, "seed": 1}, "seed was 0"), ({}, "add --resume"):
        with pytest.raises(InputError, match=cause):
            review(folder / "m.jsonl", "heuristic", 32, out=out, **changes)


def test_a_reviews_files_of_format_1(reviewed):
    stored = MoveReviewer([], None, None, 0, "margin")._read(FIXTURES / "review-1" / "matches" / "1.json")
    assert stored.decisions[0].move == 0 and stored.course.shape[1] == 2
    old, new = json.loads((FIXTURES / "review-1" / "summary.json").read_text("utf-8")), reviewed[1].summary()
    assert old.keys() <= new.keys() and old["players"][0].keys() <= new["players"][0].keys()


def test_the_command_reviews_one_player_and_names_one_who_is_not_there(reviewed, capsys):
    command = ["review", str(reviewed[0] / "m.jsonl"), "--samples=4", "--reward=win"]
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--player", NAMES[1], "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (found["agent"], {row["name"] for row in found["players"]}) == ("hard", {NAMES[1]})
    with pytest.raises(SystemExit, match="2"):
        main([*command, "--player", "nobody"])
    assert "the players are" in capsys.readouterr().err


def test_a_review_of_seasons_that_rested_on_forecasts_is_not_resumed(tmp_path):
    records = tmp_path / "m.jsonl"
    tournament("seasons", ["greedy", "greedy"], 2, 0, records=records, rounds=1, workers=1)
    matches, reviewer = list(read_records(records)), MoveReviewer([], None, None, 0, "margin")
    with reviewer.holding(tmp_path / "out", matches, None, resume=False):
        plan = json.loads((tmp_path / "out" / "plan.json").read_text())
    del plan["rollouts"]
    (tmp_path / "out" / "plan.json").write_text(json.dumps(plan))
    with (
        pytest.raises(InputError, match="rollouts was null"),
        reviewer.holding(tmp_path / "out", matches, None, True),
    ):
        pass
