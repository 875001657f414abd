"""The commands, as typed."""

import json
import shlex
import shutil

import pytest
import yaml

from sunwise.app.cli import main
from sunwise.configs import DECKS

TINY = "--set steps=2000 --set ppo.games=32 --set ppo.rollout=2048 --set evaluation.curve_matches=4"
EXPLOIT = f"--steps 2000 --matches 20 {TINY}"


@pytest.fixture
def sunwise(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(command))
        printed = capsys.readouterr()
        assert ended.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


@pytest.mark.slow
def test_train_prints_a_table_and_a_command_that_works(sunwise):
    printed = sunwise(f"train dovolno-quick {TINY} --set evaluation.matches=10 --set players=3")
    assert all(f"\n{baseline} " in printed for baseline in ("random", "greedy", "heuristic"))
    suggestion = printed.splitlines()[-1].strip().removeprefix("sunwise ")
    assert "3 players" in sunwise(f"{suggestion} --matches 6")


@pytest.mark.slow
def test_a_runs_rules_and_deck_follow_it_to_the_tournament_and_the_exploiter(sunwise, tmp_path):
    text = (DECKS / "colours-of-the-year.yaml").read_text("utf-8")
    (tmp_path / "own.yaml").write_text(text.replace("points: 5", "points: 6"), "utf-8")
    rules = "--set rules.doubling=true --set rules.rounds=2 --set rules.deck=own.yaml"
    printed = sunwise(f"train dovolno-quick {TINY} {rules} --set evaluation.matches=4 --out 'my run'")
    (tmp_path / "own.yaml").unlink()
    suggestion = printed.splitlines()[-1].strip().removeprefix("sunwise ")
    assert suggestion.endswith("--rule rounds=2 --rule 'deck=my run/deck.yaml' --rule doubling=true")
    sunwise(f"{suggestion} --matches 2")
    printed = sunwise(f"exploit 'my run' {EXPLOIT} --rule Rounds=1 --out x")
    assert "with rounds=1, deck=x/deck.yaml, doubling=true." in printed
    shutil.rmtree(tmp_path / "my run")
    assert sunwise(f"exploit 'my run' {EXPLOIT} --rule Rounds=1 --out x --resume") == printed


@pytest.mark.slow
def test_a_list_among_the_rules_is_suggested_as_it_can_be_typed(sunwise):
    settings = "--set rules.seasons=[winter,spring] --set rules.rounds=1 --set imitation.steps=0"
    printed = sunwise(f"train seasons-quick {TINY} {settings} --set evaluation.matches=2")
    suggestion = printed.splitlines()[-1].strip().removeprefix("sunwise ")
    assert "winter" in suggestion
    sunwise(f"{suggestion} --matches 2")


@pytest.mark.slow
def test_a_bots_prints_stay_off_standard_output(sunwise, tmp_path):
    code = "from bots import Chatty\nclass Bot(Chatty):\n    def __init__(self): print('thinking')"
    (tmp_path / "loud_bot.py").write_text(code)
    short = "--set rules.rounds=1 --set evaluation.matches=2"
    base = f"dovolno-quick --set evaluation.baselines=loud_bot:Bot {short} {TINY}"
    for command in (
        f"config {base}",
        f"train {base}",
        f"sweep {base} --seeds 1 --workers 1 --json",
        f"exploit loud_bot:Bot {EXPLOIT} --rule rounds=1 --json",
    ):
        assert "thinking" not in sunwise(command)


def test_config_prints_yaml(sunwise):
    config = yaml.safe_load(sunwise("config prigorok-quick --set seed=4 --set ppo.learning_rate=3e-4"))
    assert (config["game"], config["seed"], config["rules"]["rounds"]) == ("prigorok", 4, 12)
    assert config["ppo"]["learning_rate"] == [3e-4]


def test_json_is_alone_on_standard_output_even_when_a_bot_prints(sunwise):
    printed = json.loads(sunwise("tournament dovolno bots:Chatty greedy --matches 9 --rule rounds=1 --json"))
    assert [(row["agent"], row["matches"]) for row in printed["results"]] == [
        ("bots:Chatty", 10),
        ("greedy", 10),
    ]
    for row in printed["results"]:
        assert row["win_rate_ci"][0] <= row["win_rate"] <= row["win_rate_ci"][1]
        assert row["margin_ci"][0] <= row["margin_per_round"] <= row["margin_ci"][1]


@pytest.mark.slow
def test_a_bot_in_the_current_folder_plays_and_its_name_is_not_markup(sunwise, tmp_path):
    code = (
        "class Bot:\n    def __init__(self, tag): pass\n    def act(self, view): return view.legal_actions[0]"
    )
    (tmp_path / "own_bot.py").write_text(code)
    printed = sunwise("tournament Пригорок own_bot:Bot,tag=x[/bold] greedy random --matches 4 --details")
    assert "own_bot:Bot,tag=x[/bold]" in printed
    assert all(title in printed for title in ("Ratings", "Head to head", "dealer advantage", "Chirping"))


@pytest.mark.slow
def test_exploit_reports_gain_interval_and_budget(sunwise):
    printed = json.loads(sunwise(f"exploit random --steps 2000 --matches 20 {TINY} --json"))
    assert printed["gain_ci"][0] < printed["gain"] < printed["gain_ci"][1]
    assert printed["budget"]["steps"] >= 2000


@pytest.mark.slow
def test_an_agent_trained_to_win_is_exploited_for_wins(sunwise):
    command = f"exploit ppo,reward=win {EXPLOIT} --resume"
    assert "an even share is 50.0%" in sunwise(command)
    printed = json.loads(sunwise(f"{command} --json"))
    assert (printed["reward"], printed["gain"]) == ("win", pytest.approx(printed["win_rate"] - 0.5))
    assert printed["gain_ci"] == pytest.approx([end - 0.5 for end in printed["win_rate_ci"]])


@pytest.mark.slow
def test_bench_measures_each_path(sunwise):
    rows = json.loads(sunwise("bench prigorok --seconds 0.01 --repeats 2 --json"))["results"]
    assert [row["clock"] for row in rows] == ["cpu", "cpu", "wall", "wall"]
    assert all(row["per_second"] > 0 for row in rows)


@pytest.mark.parametrize("command", ["", "train", "config", "exploit", "tournament", "bench"])
def test_help_has_examples(sunwise, command):
    assert f"  sunwise {command}" in sunwise(f"{command} --help").partition("Examples:")[2]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train dovolno-quik", "did you mean 'dovolno-quick'"),
        ("train missing.yaml", "missing.yaml"),
        ("train ~nobodyx/a", "no config file"),
        ("config dovolno-quick --rule penalty=2 --set rules.penalty=3", "both --rule and --set"),
        ("exploit gredy --resume", "unknown agent 'gredy'; did you mean 'greedy'"),
        ("train dovolno-quick --set steps", "KEY=VALUE"),
        ("train dovolno-quick --set ppo.gamma=2", "ppo.gamma"),
        ("tournament dovolna greedy random", "did you mean 'dovolno'"),
        ("tournament dovolno greedy", "2 to 32 agents"),
        ("tournament dovolno greedy random --players 4", "2 to 3"),
        ("tournament dovolno greedy random --rule doubling=maybe", "doubling"),
        ("tournament dovolno greedy random --rule encoder=rich", "encoder"),
        ("tournament dovolno greedy random --seed -1", "seed"),
        ("tournament dovolno greedy random --matches many", "--matches"),
        ("tournament dovolno greedy bots:Cheat", "bots:Cheat"),
        ("exploit greedy --minutes 0", "minutes"),
        ("bench --seconds 0", "--seconds"),
    ],
)
def test_a_mistake_exits_with_2_and_leaves_nothing_behind(sunwise, tmp_path, command, message):
    printed = sunwise(command, status=2)
    assert message in printed
    assert "Traceback" not in printed
    assert not list(tmp_path.iterdir())
