"""Printed figures rest on nothing that their intervals leave out, and are possible ones."""

import numpy as np
import pytest

from playing import random_steps, started
from sunwise.agents import load_agent
from sunwise.agents.search.belief import believed
from sunwise.agents.search.valuation import reading_for
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.verbs import PLAYING
from sunwise.envs.fishing.positions import with_each_new
from sunwise.envs.positions import typed_view
from sunwise.evaluation import tournament
from sunwise.evaluation.calls import advise
from sunwise.evaluation.moves import review, value_moves, values
from sunwise.evaluation.moves.trials import Figures, Trial
from sunwise.evaluation.statistics import Estimate, after_selection, mean
from sunwise.evaluation.tournaments import tables

CALL = {
    "hand": "Nightingale, Boar, Hare, Maple Initial, Jasmine 1, Rowan 2",
    "table": "Lilac 1, Sunflower 2, Oak 1, Snowdrop 1, Rowan Initial, Spruce 2, Chestnut 1, Maple 1",
    "captures": "Hive, Buckwheat 1, Birch Sap, Birch 2",
    "rival": "Titmouse, Cranberry 1, Thaw, Snowdrop 2",
    "phase": "call",
}


def test_seasons_values_come_from_rounds_that_are_played_to_their_end():
    _, trial = values.valued_trial(started("seasons").view(), None, None, 4, 0, "margin")
    assert all((trial.endings(move)["status"] != PLAYING).all() for move in range(len(trial.moves)))


def test_the_best_of_equal_moves_is_seldom_called_better():
    """Of eight whose true values are all 0, the highest mean's plain interval misses 0 one time in five."""
    tries = np.random.default_rng(0).normal(size=(1000, 8, 50))
    best = [mean(rows[rows.mean(axis=1).argmax()]) for rows in tries]
    assert np.mean([each.low > 0 for each in best]) > 0.12
    assert np.mean([after_selection(each, 8).low > 0 for each in best]) < 0.04


def test_a_typed_call_takes_it_that_the_rival_left_the_table_lying():
    """A rival who held a match for a table card would mostly have taken it."""
    view = typed_view("dovolno", CALL)
    rival, months = load_agent("greedy", view.game), {card // 4 for card in view.table}
    keys = derive_keys(0, np.arange(1000))[None]

    def matches_held(reading):
        hands = believed(view.batch, keys, reading, rival).tables.states["hands"][:, 1].tolist()
        return np.mean([sum(hand >> card & 1 for card in range(48) if card // 4 in months) for hand in hands])

    assert matches_held(reading_for(view.game, [rival])) < 0.95 * matches_held(None)


def test_advice_asks_what_is_new_only_where_that_decides(monkeypatch):
    view = typed_view("dovolno", CALL)
    assert len(with_each_new(view)) == 9 and not with_each_new(typed_view("dovolno", CALL | {"new": "none"}))
    assert advise(
        view, samples=400
    ).clear  # five points in hand, against a rival who is one card from scoring
    loss = Trial.loss

    def reversed_if_told(trial, move, best):
        is_told = trial.view.record["faced"][1] != 0
        return Figures(Estimate(1, 1, 1), Estimate(1, 1, 1)) if is_told else loss(trial, move, best)

    monkeypatch.setattr(Trial, "loss", reversed_if_told)
    advice, valued = advise(view, samples=400), value_moves(view, samples=400)
    assert (
        "`new`" in advice.verdict and "`new`" in valued.verdict() and not advice.clear | valued.moves[0].clear
    )


@pytest.mark.slow
def test_a_review_of_two_rounds_prints_no_impossible_chance():
    env = started("dovolno", 3)
    list(random_steps(env))
    found = review([env.record(["a", "b"])], samples=16, reward="win", workers=1)
    ends = found.players[["match_loss_low", "match_loss_high"]].to_numpy()
    assert not (np.abs(ends) > 1).any() and "too few rounds" in str(found.tables()[0].rows)


@pytest.mark.parametrize(("factor", "is_praised"), [(0.5, True), (2, False)])
def test_an_adjusted_result_is_called_less_noisy_only_if_it_is(factor, is_praised):
    results = tournament("dovolno", ["greedy", "random"], 4, rounds=1, adjust_luck=True)
    for end in "low", "high":
        results.table[f"adjusted_margin_{end}"] = factor * results.table[f"margin_{end}"]
    assert ("less noise" in tables.adjusted(results).note) == is_praised


def test_a_call_is_named_for_what_it_does():
    assert typed_view("dovolno", CALL).action_name(48) == "stop: «Довольно!»"
    game = typed_view("dovolno", CALL).game
    hand = [game.deck.cards[card].name for card in (0, 1, 2, 3, 4, 8, 12, 16)]
    table = [game.deck.cards[card].name for card in (20, 24, 28, 32, 36, 40, 44, 45)]
    assert (
        typed_view("dovolno", {"hand": hand, "table": table, "phase": "call"}).action_name(48)
        == "declare Reaping"
    )
