"""What test_cluster.py checks. The user's files are in a folder that no node can see."""

import os
import shutil
import threading
import time
from pathlib import Path

import pytest
import ray

from isolated_cluster import ADDRESS, cluster, kill
from mishaps import TINY, weights
from places import SUPPORT
from sunwise.agents.user_bot import BotError
from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.evaluation import tournament
from sunwise.evaluation.benchmark import evaluate
from sunwise.evaluation.calls.studies import study
from sunwise.training import sweep, train
from sunwise.training.sweeps import running as sweeps

BOT = """
import os, pathlib, random, time
import my_helper

class Bot:
    def __init__(self, trap=""):
        self.random, self.trap = random.Random(), trap

    def act(self, view):
        if self.trap and os.environ.get("NODE") == "1":
            pathlib.Path(self.trap).touch()
            time.sleep(600)
        while self.trap and os.environ.get("NODE") == "0" and not os.path.exists(self.trap):
            time.sleep(0.05)  # or this node might do all the work
        return my_helper.pick(self.random, view)

class Broken:
    def act(self, view):
        return 1 // 0
"""


def check_sweep():
    """With a checkpoint coming home after every update."""
    sweeps.LEG_SECONDS = 0
    settings = TINY | {"players": 2, "steps": 500, "rules.deck": "deck.yaml", "imitation": {"steps": 200}}
    settings["evaluation"] = TINY["evaluation"] | {"baselines": ["my_bot:Bot"]}
    here = sweep("dovolno-quick", {}, 2, settings, out="here", workers=1)
    there = sweep("dovolno-quick", {}, 2, settings, out="there", ray=ADDRESS)
    assert there.summary() == here.summary()
    for folder in here.runs["folder"]:
        assert weights(there.folder / folder) == weights(here.folder / folder)
        assert {path.name for path in (there.folder / folder).rglob("*")} == {
            path.name for path in (here.folder / folder).rglob("*")
        }


def check_own_parts():
    """No node can see their module."""
    shutil.copy(SUPPORT / "own_parts.py", "my_parts.py")
    parts = {
        "network": "my_parts:Restless",
        "reward": "my_parts:cautious",
        "algorithm": "my_parts:Remembering",
    }
    settings = TINY | {"players": 2, "steps": 400, "imitation": {"steps": 0}} | parts
    here = sweep("dovolno-quick", {}, 1, settings, out="parts-here", workers=1)
    there = sweep("dovolno-quick", {}, 1, settings, out="parts-there", ray=ADDRESS)
    assert weights(there.folder / "base/seed-0") == weights(here.folder / "base/seed-0")


def check_study():
    here, there = (
        study("koikoi", "heuristic", 100, rounds=2, **where) for where in ({"workers": 1}, {"ray": ADDRESS})
    )
    assert there.calls["main"].equals(here.calls["main"]) and there.rules == here.rules
    assert there.testing["main"].calls.equals(here.testing["main"].calls)


def check_teaching():
    settings = TINY | {"players": 2, "steps": 500, "algorithm": "expert-iteration", "imitation": {"steps": 0}}
    here, there = (
        train("dovolno-quick", settings, out=out, ray=at) for out, at in (("a", None), ("b", ADDRESS))
    )
    assert weights(there.folder) == weights(here.folder)


def check_benchmark():
    here, there = (
        evaluate("my_bot:Bot", ["koikoi"], matches=4, **where) for where in ({"workers": 1}, {"ray": ADDRESS})
    )
    assert there.scores == here.scores


def check_bot():
    with pytest.raises(
        BotError, match=r"seed 4, at line-up 0, deal \d+.* my_bot:Broken failed: ZeroDivision"
    ):
        tournament("dovolno", ["my_bot:Broken", "greedy"], 2, 4, ray=ADDRESS)


def check_tournament(node, trap):
    """The second node is killed while the bot is in the middle of a match on it."""

    def play(out, **where):
        agents = [f"my_bot:Bot,trap={trap}", "here/base/seed-0", "heuristic"]
        tournament(
            "dovolno", agents, 400, out=out, records=f"{out}/records", deck="deck.yaml", rounds=1, **where
        )
        return [Path(out, name).read_bytes() for name in ("matches.csv", "records", "summary.json")]

    def spring():
        while not trap.exists():
            time.sleep(0.05)
        kill(node)

    threading.Thread(target=spring, daemon=True).start()
    assert play("remote", ray=ADDRESS) == play("local", workers=1)
    assert trap.exists()
    deadline = time.monotonic() + 60  # the lost work may be done again before Ray gives the node up
    while sorted(each["Alive"] for each in ray.nodes()) != [False, True]:
        assert time.monotonic() < deadline, "the second node is still alive"
        time.sleep(0.2)


def main():
    trap, private = Path("trap").resolve(), Path("private").resolve()
    private.mkdir()
    os.chdir(private)
    Path("my_bot.py").write_text(BOT)
    Path("my_helper.py").write_text("def pick(random, view):\n    return random.choice(view.legal_actions)\n")
    shutil.copy(DECKS / "colours-of-the-year.yaml", "deck.yaml")
    with pytest.raises(InputError, match="no Ray cluster answers"):
        tournament("dovolno", ["random", "greedy"], ray=ADDRESS)
    with cluster([1, 1], hidden=private) as nodes:
        check_sweep()
        assert not ray.is_initialized()
        with ray.init(ADDRESS):  # the rest use a connection that the program already has
            assert not ray.get(ray.remote(lambda: list(private.iterdir())).remote())
            check_own_parts()
            check_study()
            check_teaching()
            check_benchmark()
            check_bot()
            check_tournament(nodes[1], trap)
    print("every check passed")


if __name__ == "__main__":
    main()
