"""Bots that remember, bots in other programs, and bots that are careless."""

import json
import os
import pickle
import shlex
import subprocess
import sys
import threading
import time

import psutil
import pytest

import bots
from playing import every_game, random_steps, started
from sunwise.agents import load_agent
from sunwise.agents.user_bot import BotError
from sunwise.app.cli import main
from sunwise.evaluation import tournament
from sunwise.training import make_vec_env


def short(game):
    return {"rounds": 2, **({"max_steps": 60} if game == "seasons" else {})}


@every_game
def test_a_stateful_bot_has_one_copy_for_each_seat_of_each_match(game):
    bot = bots.Counting()
    results = tournament(game, [bot, "bots:Counting"], 4, workers=1, **short(game))
    assert results.table["matches"].tolist() == [4, 4]
    assert bot.moves == 0

    env = started(game, **short(game))
    agent = load_agent(bot, env)
    for _ in range(2):
        while not env.view().over:
            env.step(agent.act(env.view()))
        env.reset()

    envs, ends = make_vec_env(game, 3, opponent="bots:Counting", seed=0, **short(game)), 0
    envs.reset()
    while ends < 6:
        ends += envs.step(envs.action_masks().argmax(axis=1))[2].sum()


def test_without_the_flag_one_bot_meets_every_seat():
    bot = type("Shared", (bots.Counting,), {"stateful": False})()
    with pytest.raises(BotError, match="AssertionError"):
        tournament("dovolno", [bot, "random"], 4, workers=1)


@pytest.mark.slow
def test_copies_of_a_stateful_bot_draw_their_own_random_numbers_by_the_seed():
    class Dice(bots.Seeded):
        stateful = True

        def act(self, view):
            if not hasattr(self, "first"):
                draws.append(self.random.random())
                self.first = True
            return super().act(view)

    draws = []
    for _ in range(2):
        tournament("dovolno", [Dice(0), "random"], 6, workers=1, rounds=1)
    assert draws[:6] == draws[6:]
    assert len(set(draws)) == 6


def test_a_stateful_bot_that_cannot_be_copied_is_refused_at_once():
    bot = bots.Counting()
    bot.lock = threading.Lock()
    with pytest.raises(ValueError, match=r"Counting is stateful.*lock"):
        load_agent(bot, started("dovolno"))


@pytest.mark.parametrize(
    ("bot", "cause"),
    [("SortsTheRules", "rules are read-only"), ("Exits", "SystemExit"), ("ExitsInBatches", "SystemExit")],
)
def test_a_careless_bot_is_named_with_status_2(bot, cause, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["tournament", "dovolno", f"bots:{bot}", "greedy", "--matches=4", "--workers=1"])
    message = capsys.readouterr().err
    assert ended.value.code == 2
    assert f"the bot bots:{bot} failed" in message and cause in message and "deal" in message


def test_nothing_but_its_moves_changes_a_result(tmp_path):
    for name in "Lowest", "RewritesTheGame":
        tournament("dovolno", [f"bots:{name}", "greedy"], 8, workers=1, records=tmp_path / name)
    assert (tmp_path / "RewritesTheGame").read_text().replace("RewritesTheGame", "Lowest") == (
        tmp_path / "Lowest"
    ).read_text()


@every_game
def test_the_rules_cannot_be_made_writable(game):
    for each in (env := started(game)).game, pickle.loads(pickle.dumps(env)).game, env.view().game.copy():
        with pytest.raises(ValueError, match="WRITEABLE"):
            each.rules.flags.writeable = True


PROGRAM = """
import json, os, subprocess, sys, time
folder, manner = sys.argv[1:3]
started = [os.getpid()]
if manner != "plays":
    started.append(subprocess.Popen(["sleep", "600"], stdout=subprocess.DEVNULL).pid)
with open(f"{folder}/pids", "a") as file:
    print(*started, file=file)
if manner == "deaf":
    time.sleep(600)
for line in sys.stdin:
    with open(f"{folder}/asked", "a") as file:
        file.write(line)
    if manner == "dies":
        sys.exit(3)
    if manner == "hangs":
        time.sleep(600)
    print(json.loads(line)["legal_actions"][0] if manner == "plays" else manner, flush=True)
"""


@pytest.fixture
def program(tmp_path):
    (folder := tmp_path / "мой бот, v2").mkdir()
    (folder / "bot.py").write_text(PROGRAM)

    def name(manner):
        return "exec:" + shlex.join([sys.executable, "-S", str(folder / "bot.py"), str(folder), manner])

    def running():
        pids = [int(pid) for pid in (folder / "pids").read_text().split()]
        for _ in range(100):  # a signal takes a moment
            left = [each for each in psutil.process_iter(["status"]) if each.pid in pids]
            if not (left := [each for each in left if each.info["status"] != psutil.STATUS_ZOMBIE]):
                break
            time.sleep(0.05)
        return left

    name.folder, name.running = folder, running
    return name


@every_game
def test_a_program_reads_its_seats_view_and_history(game, program):
    env = started(game)
    agent, views = load_agent(program("plays"), env), []
    for _ in random_steps(env, limit=30):
        views.append(view := env.view())
        assert agent.act(view) == view.legal_actions[0]
    agent.close()
    assert not program.running()
    lines = [json.loads(line) for line in (program.folder / "asked").read_text().splitlines()]
    for line, view in zip(lines, views, strict=True):
        for name in "legal_actions", "seat", "round", "scores", "hand", "phase", "hand_sizes":
            assert line[name] == getattr(view, name)
        assert [(event["kind"], tuple(event["cards"])) for event in line["history"]] == [
            (event.kind, event.cards) for event in view.history
        ]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_program_plays_a_tournament_as_the_same_bot_in_python_does(program, workers):
    theirs, ours = (
        tournament("dovolno", [f"{name},calls=stop", "greedy"], 6, workers=workers, rounds=1).table
        for name in (program("plays") + ",timeout=60", "bots:Lowest")
    )
    assert theirs["margin_per_round"].tolist() == ours["margin_per_round"].tolist()
    assert not program.running()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="the program starts `sleep`")
@pytest.mark.parametrize(
    ("manner", "cause"),
    [
        ("dies", "ended with status 3"),
        ("hangs", "no answer in 1 s"),
        ("deaf", "no answer in 1 s"),
        ("thinking...", "answered 'thinking...'"),
        ("999", "answered '999', but should write one of"),
    ],
)
def test_a_failing_program_is_named_and_nothing_is_left_running(program, manner, cause):
    name = program(manner) + (",timeout=1" if "no answer" in cause else "")
    with pytest.raises(BotError) as failure:
        tournament("dovolno", [name, "greedy"], 2, workers=1)
    assert f"the bot {name} failed: its program" in str(failure.value)
    assert cause in str(failure.value) and "Its view was" in str(failure.value)
    assert not program.running()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="Windows has no watcher")
def test_a_hanging_program_ends_when_python_is_killed(program):
    command = ["tournament", "dovolno", program("hangs"), "random", "--workers=1"]
    with subprocess.Popen([sys.executable, "-m", "sunwise.app", *command]) as python:
        while not (program.folder / "asked").exists():
            assert python.poll() is None
            time.sleep(0.05)
        python.kill()
    assert not program.running()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("exec:", "followed by a command"),
        ("exec:no-such-program --fast", "no-such-program is not on the PATH"),
        ("exec:sh 'open", "cannot read the command"),
        ("exec:sh,timeout=0", "timeout"),
    ],
)
def test_a_command_that_cannot_run_is_refused_at_once(name, message):
    with pytest.raises(ValueError, match=message):
        load_agent(name, started("dovolno"))
