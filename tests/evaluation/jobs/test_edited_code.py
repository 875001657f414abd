"""No job mixes the results of two versions of a user's code."""

import importlib
import sys

import pandas as pd
import pytest
import torch

from sunwise import load_agent
from sunwise.configs.code.fingerprints import code_digests
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.evaluation import tournament
from sunwise.evaluation.moves import review
from sunwise.training import sweep, train
from tiny_runs import TINY, no_pictures  # noqa: F401

MINE = """
import functools
import helper

PLACE = 0
WEIGHTS = {"sign": 1.0}
CACHE, calls = {}, 0

def reward(ended):
    return WEIGHTS["sign"] * (ended.points - ended.points[:, ::-1])

@functools.cache
def place():
    return PLACE

class Bot:
    seen = []

    def act(self, view):
        global calls
        calls += 1
        CACHE[view.round] = self.seen.append(view.seat)
        return helper.pick(view.legal_actions, place())

def unused():
    return 1
"""
HELPER = "def pick(actions, place):\n    return actions[place]\n"


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Writes the user's two modules, with a change, and imports them afresh."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(old="\n", new="\n"):
        for name, text in ("mine", MINE), ("helper", HELPER):
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        return importlib.import_module("mine")

    yield write
    del sys.modules["mine"], sys.modules["helper"]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("PLACE = 0", "PLACE = -1", ["mine"]),
        ('"sign": 1.0', '"sign": -1.0', ["mine"]),
        ("return PLACE", "return -PLACE", ["mine"]),
        ("actions[place]", "actions[-place]", ["helper"]),
        ("return 1", "return 2", []),
        ("class Bot:", '# Mine.\n\nclass Bot:\n    """Plays."""', []),
    ],
)
def test_only_an_edit_that_bears_on_play_changes_a_digest(old, new, changed, written):
    before, after = (code_digests([mine.Bot(), mine.reward]) for mine in (written(), written(old, new)))
    assert list({place.split(":")[0] for place in before if before[place] != after[place]}) == changed


def reviewed(**arguments):
    tournament("dovolno", ["greedy", "random"], 2, rounds=1, records="m.jsonl", out="t", resume=True)
    review("m.jsonl", "mine:Bot", samples=2, workers=1, **arguments)


JOBS = {
    "tournament": lambda **to: tournament("dovolno", ["mine:Bot", "random"], 4, rounds=1, workers=1, **to),
    "train": lambda **to: train(TINY | {"opponents": {"mine:Bot": 1}}, **to),
    "sweep": lambda out, resume: sweep(
        "dovolno-ppo", {}, 1, TINY | {"opponents": {"mine:Bot": 1}}, out=out, workers=1
    ),
    "review": reviewed,
}


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_a_job_goes_on_with_the_same_code_and_names_an_edited_module(job, written):
    written()
    for _ in range(2):  # its caches and counters have changed by the second time
        JOBS[job](out="job", resume=True)
    written("actions[place]", "actions[-1]")
    with pytest.raises(InputError, match="the code or data of helper has changed"):
        JOBS[job](out="job", resume=True)


def test_a_reward_is_known_by_what_is_loaded_and_not_by_its_file(written, tmp_path):
    written()
    (tmp_path / "mine.py").write_text(MINE.replace("1.0", "-1.0"))
    train(TINY | {"reward": "mine:reward"}, out="run")
    written("1.0", "-1.0")
    with pytest.raises(InputError, match="the code or data of mine has changed"):
        train(TINY | {"reward": "mine:reward"}, out="run", resume=True)


@pytest.mark.slow
def test_a_programs_script_is_its_code(written, tmp_path):
    written()
    script = (
        "import json, sys\nfor line in sys.stdin: print(json.loads(line)['legal_actions'][{}], flush=True)"
    )

    def play(place):
        (tmp_path / "bot.py").write_text(script.format(place))
        tournament("dovolno", [f"exec:{sys.executable} bot.py", "random"], 2, rounds=1, out="t", resume=True)

    play(0)
    with pytest.raises(InputError, match=r"bot\.py has changed"):
        play(-1)


class Holds:
    def __init__(self, value):
        self._set_up(value)

    def _set_up(self, value):
        self.value = value

    def act(self, view):
        return self.value


@pytest.mark.parametrize(
    "made",
    [
        lambda number: number,
        lambda number: pd.DataFrame({"worth": [number]}),
        lambda number: torch.nn.Dropout(number / 4),
        lambda number: torch.full((2,), number, dtype=torch.bfloat16),
        lambda number: {("a", 1): {number, "b"}},
        lambda number: load_agent(f"ppo,version={number}", make_game("dovolno")),
    ],
)
def test_what_a_bot_holds_is_part_of_its_code(made):
    one, same, two = (code_digests([Holds(made(number))]) for number in (1, 1, 2))
    assert one == same != two


@pytest.mark.slow
def test_a_change_that_cannot_matter_is_named_and_may_be_ignored(written, monkeypatch):
    written()
    JOBS["tournament"](out="job", resume=True)
    written("PLACE = 0", "PLACE = False")
    with pytest.raises(InputError, match="SUNWISE_IGNORE_EDITS=mine:PLACE"):
        JOBS["tournament"](out="job", resume=True)
    monkeypatch.setenv("SUNWISE_IGNORE_EDITS", "mine:PLACE")
    assert JOBS["tournament"](out="job", resume=True).table["matches"][0] == 4
