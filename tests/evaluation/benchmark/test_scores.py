"""Scores from matches and from positions, their files, and the leaderboard."""

import io
import json
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

from places import FIXTURES
from playing import every_game
from sunwise import load_agent
from sunwise.agents.user_bot import BotError
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.evaluation.benchmark import evaluate, leaderboard, read_result
from sunwise.evaluation.benchmark.position_sets import FOLDER, PositionSet, position_set
from sunwise.evaluation.benchmark.positions import scored_positions
from sunwise.evaluation.benchmark.results import Result, digest_of, packed, unpacked
from sunwise.evaluation.benchmark.suite import DEVELOPMENT, SUITE, Scale, mean_score
from sunwise.evaluation.statistics import Estimate

pytestmark = pytest.mark.slow


class First:
    """Fails once it has been asked `patience` times in all."""

    asked, patience = 0, float("inf")

    def act(self, view):
        First.asked += 1
        if First.asked > First.patience:
            raise RuntimeError("tired")
        return view.legal_actions[0]


def run(capsys, *words, status=0):
    with pytest.raises(SystemExit) as ended:
        main([str(word) for word in words])
    assert ended.value.code == status
    return capsys.readouterr()[bool(status)]


@pytest.fixture(scope="module")
def results():
    """Of `heuristic` in Koi-Koi."""
    return {kind: evaluate("heuristic", ["koikoi"], **{kind: 12}) for kind in ("matches", "positions")}


def saved(tmp_path, result, **changes):
    """With its checksums renewed, as a cheat would."""
    choices = changes.pop("choices", result.choices)
    summary = result.summary | changes | {"choices_digest": digest_of(choices)}
    del summary["checksum"]
    path = tmp_path / "edited.json"
    path.write_text(Result(summary | {"checksum": digest_of(summary)}, choices).text(), "utf-8")
    return path


def test_a_score_is_what_the_choices_lose_beside_what_random_ones_would():
    pair = np.array([0, 1])
    chances = np.array([0.5, 0.6, 0.4, 0.3, 0.1])  # random loses 0.1 in each
    positions = PositionSet(
        {"kinds": ["call", "card"]},
        pair,
        pair,
        pair,
        pair,
        pair,
        np.array([1, 12]),
        pair[::-1],
        np.array([3, 2]),
        np.array([1, 0]),
        chances,
        10 * chances,
    )
    for slots, score in ([1, 0], 100), ([0, 0], 50), ([2, 1], -100):
        assert scored_positions(positions, np.array(slots))["score"].value == pytest.approx(score)
    found = scored_positions(positions, np.array([1, 1]))
    assert (found["calls"]["loss"].value, found["calls"]["margin_loss"].value) == pytest.approx((0.2, 2))
    assert [(row["turn"], row["agreement"].value) for row in found["turns"]] == [(1, 1), (11, 0)]
    better = replace(positions, reference=np.array([0, 0]))
    assert scored_positions(better, np.array([1, 0]))["score"].value > 100


def test_scores_are_scaled_and_averaged_with_their_intervals():
    assert Scale(0.1, 0.6).score(Estimate(0.35, 0.1, 0.7)) == pytest.approx((50, 0, 120))
    assert mean_score([Estimate(10, 7, 16), Estimate(30, 26, 38)]) == pytest.approx((20, 17.5, 25))


@every_game
def test_the_positions_are_free_decisions_with_a_value_for_each_legal_action(game):
    own, development = (position_set(suite, game) for suite in (SUITE, DEVELOPMENT))
    assert len(own) == 5 * len(development) == (1000 if game == "seasons" else 5000)
    assert not set(own.keys.tolist()) & set(development.keys.tolist())
    for positions in own, development:
        views = positions.views(range(len(positions)))
        assert (views.counts == positions.counts).all() and views.counts.min() > 1
        assert (
            len(positions.chance) == views.counts.sum()
            and 0 <= positions.chance.min() < positions.chance.max() <= 1
        )
        assert views[0].history[0].kind == "deal" and views[0].history[0].value == 1
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 5_000_000


def test_a_smaller_run_takes_the_first_of_the_same_list_whatever_the_workers(results):
    for kind, part in ("matches", "koikoi-2-hard"), ("positions", "koikoi"):
        few = unpacked(evaluate("heuristic", ["koikoi"], workers=1, **{kind: 4}).choices[part])
        assert few.tolist() == unpacked(results[kind].choices[part])[: len(few)].tolist()
    one, two = (evaluate("random", ["koikoi"], positions=1100, workers=workers) for workers in (1, 2))
    assert one == two and one.score.low < 0 < one.score.high


def test_the_reference_wins_half_of_its_duplicate_matches_with_itself():
    found = evaluate("hard,version=2", ["koikoi"], matches=10).summary["games"]["koikoi"]["rivals"][-1]
    assert (found["rival"], found["win_rate"], found["margin"]) == ("hard,version=2", 0.5, 0)


@pytest.mark.parametrize("kind", ["matches", "positions"])
def test_a_result_of_this_suite_stays_true_for_ever(kind):
    """This pins the deals, the panel, the positions and the scales."""
    result = read_result(FIXTURES / f"result-1-{kind}.json", verify=True)
    assert len(result.scores) == 4


def test_an_edited_result_is_refused_and_one_that_is_only_laid_out_anew_is_not(results, tmp_path):
    path, data = tmp_path / "result.json", json.loads(results["positions"].text())
    path.write_text(json.dumps(data | {"size": 12.0}, sort_keys=True), "utf-16")
    assert read_result(tmp_path, verify=True).score == results["positions"].score
    for change, words in [
        ({"score": 99.0}, "does not match its checksum"),
        ({"choices": {}}, "does not match its checksum"),
        ({"suite": "sunwise-2"}, "the suite 'sunwise-2'"),
        ({"format": 2}, "upgrade"),
    ]:
        path.write_text(json.dumps(data | change))
        with pytest.raises(InputError, match=words):
            read_result(path)
    path.write_text(json.dumps(results["positions"].summary))
    assert read_result(path).score == results["positions"].score
    with pytest.raises(InputError, match="holds no choices"):
        read_result(path, verify=True)


def test_verifying_finds_what_a_renewed_checksum_hides(results, tmp_path):
    matches, positions = results["matches"], results["positions"]
    easier = evaluate("heuristic", ["koikoi"], matches=12).choices["koikoi-2-greedy"]
    cut = packed(unpacked(matches.choices["koikoi-2-hard"])[1:])
    for result, changes, words in [
        (matches, {"score": 99.0}, "its score is 99.00, but its choices give"),
        (matches, {"choices": matches.choices | {"koikoi-2-hard": easier}}, "not the one that it makes"),
        (matches, {"choices": matches.choices | {"koikoi-2-hard": cut}}, "koikoi-2-hard, a recorded move"),
        (matches, {"size": 600}, "12 matches are recorded, not 600"),
        (positions, {"choices": {"koikoi": packed(np.full(12, 77))}}, "not legal"),
        (positions, {"choices": evaluate("greedy", ["koikoi"], positions=12).choices}, "figures for koikoi"),
    ]:
        assert read_result(saved(tmp_path, result, **changes))
        with pytest.raises(InputError, match=words):
            read_result(saved(tmp_path, result, **changes), verify=True)


def test_a_failed_run_resumes_to_the_same_result_and_no_other_run_does(tmp_path, monkeypatch):
    def score(**more):
        return evaluate(First(), ["koikoi"], **{"positions": 300} | more)

    monkeypatch.setenv("SUNWISE_IGNORE_EDITS", First.__module__)
    whole = score()
    monkeypatch.setattr(First, "patience", First.asked)
    with pytest.raises(BotError, match="tired"):
        score(out=tmp_path)
    monkeypatch.setattr(First, "patience", First.asked + 200)
    with pytest.raises(BotError, match="add --resume"):
        score(out=tmp_path)
    monkeypatch.setattr(First, "patience", First.asked + 300 - 128)
    with pytest.raises(InputError, match="size was 300 and is now 30"):
        score(positions=30, out=tmp_path, resume=True)
    assert score(out=tmp_path, resume=True).choices == whole.choices
    assert score(out=tmp_path, resume=True).score == whole.score
    assert not (tmp_path / "tasks").exists()


def test_an_agent_that_cannot_play_a_game_is_named_before_any_work(tmp_path, capsys):
    from sunwise.agents.networks.shipped import WEIGHTS

    said = run(capsys, "evaluate", WEIGHTS / "ppo-koikoi-2.safetensors", "--out", tmp_path / "out", status=2)
    assert "cannot play dovolno" in said and "--game koikoi" in said
    assert not (tmp_path / "out").exists()
    assert "did you mean" in run(capsys, "evaluate", "ppo", "--game", "koikio", status=2).lower()
    assert "not both" in run(capsys, "evaluate", "ppo", "--matches", 4, "--positions", 4, status=2)


def test_the_digest_follows_the_weights_and_settings_but_not_the_label():
    names = "ppo,version=2", "ppo,version=2,label=Mine", "ppo,version=1", "ppo,version=2,temperature=1"
    digests = [evaluate(name, ["koikoi"], positions=2).summary["digest"] for name in names]
    assert digests[0] == digests[1] and len(set(digests)) == 3


def test_the_commands_make_a_page_and_a_leaderboard_in_which_names_stay_text(tmp_path, capsys):
    label = "<b>|[x](y)"
    for number, name in enumerate([f"greedy,label={label}", "ppo"]):
        words = "evaluate", name, "--game", "koikoi", "--positions", 400, "--out", tmp_path / str(number)
        assert {"suite", "score", "score_ci", "illegal", "games"} < set(
            json.loads(run(capsys, *words, "--json"))
        )
    assert "&lt;b&gt;" in (tmp_path / "0" / "report.html").read_text("utf-8")
    words = (
        "leaderboard",
        tmp_path / "0",
        tmp_path / "1" / "result.json",
        "--verify",
        "--out",
        tmp_path / "board",
    )
    said = run(capsys, *words)
    assert said.index("\nppo") < said.index(label)
    assert "&#60;b&#62;&#124;&#91;x" in (tmp_path / "board" / "leaderboard.md").read_text("utf-8")
    assert (tmp_path / "board" / "leaderboard.png").read_bytes().startswith(b"\x89PNG")
    assert "already exists" in run(capsys, *words, status=2)


def test_a_leaderboard_keeps_apart_what_cannot_be_compared(results):
    both = evaluate("greedy", ["koikoi", "dovolno"], positions=12)
    by_matches, by_positions = leaderboard.tables([*results.values(), both])
    assert [row[0] for row in by_matches.rows] == ["heuristic"]
    assert [(row[0], row[1] == "-") for row in by_positions.rows] == [("greedy", False), ("heuristic", True)]
    with pytest.raises(InputError, match="different suites"):
        leaderboard.tables([both, evaluate("greedy", ["koikoi"], positions=2, development=True)])


def test_a_person_answers_at_the_terminal(monkeypatch, capsys):
    views = position_set(SUITE, "koikoi").views(range(2))
    actions = load_agent("greedy", views.game).act_batch(views).tolist()
    monkeypatch.setattr(sys, "stdin", io.StringIO("what?\n{}\nХод: {}\n".format(*actions)))
    assert (
        unpacked(evaluate("human,language=ru", ["koikoi"], positions=2).choices["koikoi"]).tolist() == actions
    )
    assert capsys.readouterr().err.count("нет одного возможного хода") == 1


class Meets:
    """Its first move waits until another process has come to its own."""

    stateful, concurrency = True, 2

    def __init__(self, folder):
        self.folder = folder

    def act(self, view):
        import os

        (self.folder / str(os.getpid())).touch()
        for _ in range(3000):
            if len(list(self.folder.iterdir())) > 1:
                return view.legal_actions[0]
            threading.Event().wait(0.02)
        raise RuntimeError("nobody came")


def test_a_stateful_bot_that_waits_plays_deals_side_by_side(tmp_path):
    assert (
        evaluate(Meets(tmp_path), ["koikoi"], matches=4).summary["games"]["koikoi"]["tables"][0]["matches"]
        == 12
    )
    assert len(list(tmp_path.iterdir())) == 2
