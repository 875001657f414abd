"""The rule that needs no arithmetic: how it is read, fitted and shipped."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from places import FIXTURES
from sunwise.agents import load_agent
from sunwise.agents.calls.table import AXES, CallTable, shipped_table
from sunwise.envs import make_game
from sunwise.envs.fishing.calls import call_features
from sunwise.envs.fishing.positions import parse_position
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.evaluation import tournament
from sunwise.evaluation.calls import study
from sunwise.evaluation.calls.findings import GAINED, OF_OWN, policies, summary
from sunwise.evaluation.calls.fitting import fit_table
from sunwise.evaluation.calls.sampling import Trials
from sunwise.evaluation.calls.tasks import _read

SMALL = CallTable({"points": (1, 4), "rival": (0, 1, 2)}, (False, True, True, False, False, True))


def test_a_table_is_read_by_row_and_column_and_stops_on_a_last_turn_and_a_reaping():
    calls = pd.DataFrame(
        [
            (3, 1, 1, 2, 0, False),  # an out comes before any need
            (3, 0, 1, 2, 0, True),
            (4, 0, 1, 2, 0, False),
            (40, 0, 4, 2, 0, True),
            (3, 0, 4, 0, 0, False),
            (6, 0, 4, 8, 1, False),
        ],
        columns=["points", "rival_outs", "rival_need", "turns", "reaping", "continues"],
    )
    assert SMALL.continues(calls).tolist() == calls["continues"].tolist()
    assert SMALL.in_words()["stopping pays 4 or more points"] == {
        "a rival can score from the table": "stop",
        "no rival can, and the nearest is 1 card away": "stop",
        "no rival can, and the nearest is 2 or more cards away": "continue",
    }
    assert CallTable.from_data(SMALL.as_data()) == SMALL


@pytest.mark.parametrize("axis", AXES.values(), ids=AXES)
def test_every_band_has_its_own_words(axis):
    bands = [(first, after - 1) for first in axis.starts for after in axis.starts if after > first]
    bands += [(first, None) for first in axis.starts[1:]]
    assert len({axis.words(*band) for band in bands}) == len(bands)


@pytest.mark.parametrize(
    ("card", "rival", "hand_level", "rival_level", "action"),
    [
        ("Maslenitsa", "Lilac 1, Lilac 2", 2, 2, CONTINUE),  # it takes Spruce 1, and makes Revels
        ("Sunflower 2", "Lilac 1, Lilac 2", 0, 2, STOP),
        ("Maslenitsa", "Boar, Chestnut 1, Fox, Maple 2", 2, 0, STOP),  # Hare would take Oak 1: Autumn Trio
    ],
)
def test_the_agent_looks_up_a_typed_position(card, rival, hand_level, rival_level, action):
    """The caller has Harvest, for 5."""
    table = ["Spruce 1", "Oak 1", "Jasmine 1", "Cranberry 1", "Snowdrop 1", "Rowan 1"]
    table += ["Sunflower 1", "Snowdrop 2"] if rival.startswith("Lilac") else []  # three turns show 14 cards
    hand = [card, "Jasmine 2", "Cranberry 2", "Rowan 2", "Buckwheat 2", "Chestnut 2"]
    view = parse_position(
        {"hand": hand, "table": table, "captures": "Hive, Buckwheat 1, Birch Sap, Birch 2", "rival": rival}
    )
    features = call_features(view.batch)
    assert (AXES["hand"].levels(features), min(AXES["rival"].levels(features), 2)) == (
        hand_level,
        rival_level,
    )
    assert load_agent("greedy,calls=table", view.game).act(view) == action


def single_calls(count=4000):
    """Each is a trial of its own, in which stopping gives 0."""
    chance, names = np.random.default_rng(0), ["useful", "ready", "rival_outs"]
    return pd.DataFrame(
        {name: chance.integers(2, size=count) for name in names}
        | {name: chance.integers(1, 5, count) for name in ("turns", "rival_need")}
        | {"points": chance.integers(1, 12, count), "trial": np.arange(count), "own": False}
        | {"reaping": 0, "depth": 0, "stop_margin": 0.0}
    )


def paying(calls, gains):
    nowhere = np.zeros(len(calls), int)
    return Trials(calls, nowhere, gains, nowhere > 0, np.array([len(calls)]))


def test_the_fit_finds_a_planted_table_and_adds_nothing_to_it():
    calls = single_calls()
    assert fit_table(paying(calls, np.where(SMALL.continues(calls), 1.0, -1.0))) == SMALL


def test_where_continuing_never_pays_the_table_always_stops():
    calls = single_calls()
    assert fit_table(paying(calls, np.full(len(calls), -1.0))).answers == (False,) * 4


def test_a_table_is_fitted_to_a_task_file_of_format_1():
    trials = _read(FIXTURES / "study-1-tasks" / "1.safetensors")
    assert trials.totals(fit_table(trials).continues(trials.calls)).sum() >= 0  # what always stopping gains


@pytest.mark.slow
def test_a_study_fits_on_some_deals_and_measures_on_others():
    found = study("koikoi", "heuristic", 1000, workers=1, rounds=2)
    table, fresh = found.tables["main"], found.testing["main"]
    assert replace(found, testing={}).tables["main"] == table
    assert CallTable.from_data(summary(found)["fitted_tables"]["main"]) == table
    rows = policies(found).cells
    row = rows["table" if table == shipped_table(make_game("koikoi")) else "the table fitted here"]
    gained = fresh.totals(table.continues(fresh.calls)).sum()
    assert row[GAINED].value == pytest.approx(gained / fresh.rounds.sum())
    assert row[OF_OWN].value == pytest.approx(row[GAINED].value / rows["own"][GAINED].value)
    assert row[OF_OWN].low < row[OF_OWN].value < row[OF_OWN].high


@pytest.mark.parametrize(("name", "players"), [("dovolno", 2), ("dovolno", 3), ("koikoi", 2)])
def test_a_shipped_table_is_small_and_has_both_answers(name, players):
    bands, answers = shipped_table(make_game(name, players=players))
    assert len(bands) in (2, 3) and len(answers) == math.prod(map(len, bands.values())) <= 12
    assert set(answers) == {False, True}


def test_the_shipped_table_beats_always_stopping():
    results = tournament("dovolno", ["heuristic,calls=table", "heuristic,calls=stop"], 1000, workers=1)
    assert results.table["margin_low"][0] > 0
