"""A bot carries no cards from seat to seat, and its chance follows the seed alone."""

import random
import shlex
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import ClassVar

import numpy as np
import pytest
import torch

from sunwise.agents import load_agent
from sunwise.agents.user_bot import BotError
from sunwise.envs import make_game
from sunwise.evaluation import tournament
from sunwise.training import SelfPlay, load_config
from tiny_runs import TINY


def dealt(view):
    return [next(event.cards for event in view.history if event.kind == kind) for kind in ("table", "hand")]


def by_notes(notes, view):
    """Plays otherwise once it has seen two hands of one deal."""
    table, hand = dealt(view)
    notes.setdefault(table, set()).add(hand)
    return view.legal_actions[0 if len(notes[table]) == 1 else -1]


class OwnNotes:
    def __init__(self):
        self.notes = {}

    def act(self, view):
        return by_notes(self.notes, view)


class ClassNotes:
    notes: ClassVar = {}

    def act(self, view):
        return by_notes(self.notes, view)


class StatefulClassNotes(ClassNotes):
    stateful, notes = True, {}


NOTES = {}


class ModuleNotes:
    def act(self, view):
        return by_notes(NOTES, view)


@lru_cache
def hidden_notes():
    return {}


CHANCE = np.random.default_rng(0)


class CachedNotes:
    def act(self, view):
        action = by_notes(hidden_notes(), view)
        return action if CHANCE.random() < 0.9 else view.legal_actions[0]


class RemembersItsWhims:
    """An honest cache, of values that it draws."""

    worths: ClassVar = defaultdict(random.random)

    def act(self, view):
        return max(view.legal_actions, key=self.worths.__getitem__)


class Lowest:
    def act(self, view):
        return view.legal_actions[0]


class CachesAndCounts:
    def __init__(self):
        self.cache, self.counts, self.calls, self.log = {}, Counter(), 0, []

    def act(self, view):
        self.calls += 1
        self.counts[view.phase] += 1
        self.log.append(view.seat)
        return self.cache.setdefault(tuple(view.legal_actions), view.legal_actions[0])


def play(bot, matches=40, **options):
    return tournament("dovolno", [bot, "greedy"], matches, rounds=1, **options).table.drop(columns="agent")


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_no_copy_of_a_bot_sees_two_hands_of_a_deal(players):
    assert play(OwnNotes(), workers=1, players=players).equals(play(Lowest(), players=players))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "workers"),
    [(OwnNotes, None), (ClassNotes, 1), (StatefulClassNotes, 1), (ModuleNotes, 1), (CachedNotes, 1)],
)
def test_a_bot_that_plays_by_shared_notes_is_refused(bot, workers):
    with pytest.raises(BotError, match=r"plays by what it remembers.*`stateful = True`"):
        play(bot(), workers=workers)


def test_a_bot_that_only_caches_and_counts_plays_on_and_is_asked_no_more():
    found = tournament("dovolno", [bot := CachesAndCounts(), "greedy"], 2, rounds=1)
    assert play(CachesAndCounts()).equals(play(Lowest())) and found.table["matches"][0] == 2
    calls = []

    class Writes:
        def act(self, view):
            calls.append(0)
            return view.legal_actions[0]

    play(Writes(), 2)
    assert bot.calls == len(bot.log) == bot.counts.total() == len(calls) > 4


def test_a_cache_of_drawn_values_is_no_note():
    assert play(RemembersItsWhims(), workers=1)["matches"][0] == 40


@pytest.mark.slow
def test_a_bot_may_ask_a_torch_network_from_a_thread_of_its_own():
    helper = SelfPlay(load_config(TINY | {"encoder": "cards"})).agent()

    class Delegates:
        def act(self, view):
            return pool.submit(helper.act, view).result(20)

    with ThreadPoolExecutor(1) as pool:
        assert play(Delegates(), 2)["matches"][0] == 2


PROGRAM = """
import json, os, sys
with open(f"{os.getpid()}.log", "w") as log:
    for line in sys.stdin:
        view = json.loads(line)
        print([each["cards"] for each in view["history"] if each["kind"] in ("table", "hand")], file=log)
        print(view["legal_actions"][0], flush=True)
"""


@pytest.mark.parametrize(("setting", "processes"), [("", 2), (",stateful=true", 6)])
def test_a_program_sees_each_deal_once_and_has_time_to_write_its_log(
    setting, processes, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    play("exec:" + shlex.join([sys.executable, "-c", PROGRAM]) + setting, 6, workers=1)
    logs = [set(path.read_text().splitlines()) for path in tmp_path.glob("*.log")]
    assert [len(deals) for deals in logs] == [6 // processes] * processes


def test_a_program_in_this_folder_is_pointed_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mybot").touch(0o755)
    with pytest.raises(ValueError, match=r"write exec:\./mybot"):
        load_agent("exec:mybot", make_game("dovolno"))


class GlobalChance:
    def act(self, view):
        return view.legal_actions[
            (int(torch.randint(99, ())) + random.randrange(99)) % len(view.legal_actions)
        ]


def test_global_generators_follow_the_seed_on_any_thread_and_are_put_back():
    before, alone = torch.get_rng_state(), play(GlobalChance(), 100)
    assert torch.equal(before, torch.get_rng_state())
    torch.rand(1)
    with ThreadPoolExecutor(2) as pool:
        assert all(table.equals(alone) for table in pool.map(play, [GlobalChance()] * 4, [100] * 4))


def test_each_copy_draws_its_own_numbers_from_a_torch_generator(capsys):
    class Draws(Lowest):
        stateful = True

        def __init__(self):
            self.generator, self.has_drawn = torch.Generator().manual_seed(0), False

        def act(self, view):
            if not self.has_drawn:
                self.has_drawn = print(torch.rand(1, generator=self.generator).item()) is None
            return super().act(view)

    play(Draws(), 20, workers=1)
    assert len(set(capsys.readouterr().out.split())) >= 18  # a round may end before it moves


@lru_cache
def steps_down(number):
    return steps_down(number - 1) + 1 if number else 0


class Cached:
    def act(self, view):
        return max(view.legal_actions, key=steps_down)


@pytest.mark.slow
def test_a_cached_function_goes_to_workers(caplog):
    assert play(Cached(), chunk=10, workers=2).equals(play(Cached(), chunk=10, workers=1))
    assert not caplog.text
