"""A user's game plays the rules that its code states, and its slips are named."""

import dataclasses
import gc
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from own_games import example_game
from sunwise.envs import make_game, register_game
from sunwise.envs.authoring import KINDS, NOBODY, NONE, derive, kernel, shuffle, start_view, tell
from sunwise.envs.compile import cache

pytestmark = pytest.mark.filterwarnings("ignore:.*Overriding environment")

RULES = """
import pathlib
import numpy as np
import stakes
from sunwise.envs.authoring import kernel

TABLE = np.array([int(pathlib.Path("table.txt").read_text())])

@kernel
def helper():
    return TABLE[0] + stakes.STAKE

@kernel
def pays():
    return helper() + 100

def paying(stake):
    return kernel(lambda: stake)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUNWISE_CACHE_DIR", str(tmp_path / "cache"))
    for name, text in ("rules.py", RULES), ("stakes.py", "STAKE = 10"), ("table.txt", "1"):
        (tmp_path / name).write_text(text)

    def printed(code):
        command = [sys.executable, "-B", "-c", f"import rules; from rules import *; {code}"]
        return subprocess.check_output(command, text=True).split()

    return printed


@pytest.mark.slow
def test_a_kernel_is_cached_until_a_value_that_it_reads_changes(run, tmp_path):
    counted = "print(pays(), sum(pays.stats.cache_hits.values()))"
    assert [run(counted), run(counted)] == [["111", "0"], ["111", "1"]]
    (tmp_path / "table.txt").write_text("2")
    (tmp_path / "stakes.py").write_text("STAKE = 20")
    assert run(counted) == ["122", "0"]


@pytest.mark.slow
def test_an_edit_or_an_assignment_after_the_import_poisons_no_later_process(run):
    edit = "p = pathlib.Path('rules.py'); p.write_text(p.read_text().replace('100', '500'))"
    assert run(f"{edit}; print(pays())") == ["111"]
    run("helper(); stakes.STAKE = 70; pays()")  # its helper was compiled with 10
    assert run("stakes.STAKE = 70; print(pays())") == ["571"]


@pytest.mark.slow
def test_the_kernels_of_one_factory_stay_apart(run):
    assert run("print(paying(1)())") + run("print(paying(50)())") == ["1", "50"]
    assert run("print(paying(50)(), paying(1)(), paying(7)())") == ["50", "1", "7"]


def test_threads_may_work_out_keys_at_once():
    """As search's do. A collection that runs Python code lets another thread in while one reads a source."""

    def pause(*_):
        time.sleep(0.001)

    def key(depth):
        cache._our_source.cache_clear()
        return key(depth - 1) if depth else cache._our_key.__wrapped__(frozenset(["sunwise.envs.core.lanes"]))

    gc.callbacks.append(pause)
    try:
        with ThreadPoolExecutor(4) as pool:
            keys = set(pool.map(key, range(20)))
    finally:
        gc.callbacks.remove(pause)
    assert len(keys) == 1 and None not in keys


def overruns(state, rules, action):
    state.cards[2 + action] = 1


def hides_only_from_the_mover(state, rules, seat):
    start_view(state, seat)
    if seat == state.player:
        state.cards[1 - seat] = 0


def hides_nothing(state, rules, seat):
    start_view(state, seat)


def guesses_nothing(view, rules, key):
    view.key, view.seat = derive(key, 0), NOBODY


CARD = len(KINDS)


def tells_own_card(view, rules, events, at):
    return tell(events, at, CARD, view.seat, NONE, NONE, view.cards[view.seat])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verbs", "cause"),
    [
        ({"play": overruns}, "`play` or `legal` uses an index that is out of range"),
        ({"conceal": hides_only_from_the_mover}, "seat 1's differs in `cards`; if that is a secret"),
        (
            {"conceal": hides_nothing, "resample": guesses_nothing, "narrate_start": tells_own_card},
            "have the same history, but differ in `cards`",
        ),
    ],
)
def test_a_slip_in_the_rules_is_named(verbs, cause, monkeypatch):
    with example_game(monkeypatch, "kuhn_poker", "Kuhn") as kuhn:
        fields = {"verbs": dataclasses.replace(kuhn.verbs, **verbs), "event_kinds": (*KINDS, "card")}
        register_game(type("Faulty", (kuhn,), {"name": "faulty", **fields}))
        with pytest.raises(ValueError, match=cause):
            make_game("faulty")


def test_a_shuffle_stays_inside_its_array():
    with pytest.raises(IndexError, match="beyond the end"):
        kernel(lambda items: shuffle(items, 5, 0))(np.arange(4))
