"""Rollouts in one kernel make the moves that the agents themselves would."""

import numpy as np
import pytest

from sunwise.agents import load_agent
from sunwise.agents.search import network_rollouts
from sunwise.agents.search.rollouts import as_array
from sunwise.agents.search.valuation import Model, horizon_of, reading_for, sample_moves, try_moves
from sunwise.agents.search.whole_moves import after_move, whole_turns
from sunwise.envs import make_batch, make_game
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.tables import Tables

pytestmark = pytest.mark.slow


def some_views(game, count, **rules):
    batch = make_batch(game, count, 3, **rules)
    batch.reset()
    player = load_agent("heuristic", batch.game, 0)
    for _ in range(9):
        batch.step(player.act_batch(batch.views()))
    return batch.views()


@pytest.mark.parametrize(
    ("game", "rules", "names", "horizon"),
    [
        ("dovolno", {"rounds": 1}, ["hard"], 0),  # where its guard decides calls
        ("prigorok", {"players": 3}, ["ppo,version=1", "hard"], 0),
        ("koikoi", {}, ["hard", "ppo"], 0),
        ("seasons", {"rounds": 1}, ["hard", "ppo,version=1"], 0),
        ("seasons", {}, ["hard"], 4),
    ],
)
def test_the_kernel_ends_where_the_agents_do(game, rules, names, horizon, monkeypatch):
    view = some_views(game, 1, **rules)
    agents = [load_agent(name, view.game, 0) for name in names]
    deals = Tables.resampled(view.take(np.zeros(70, np.int64)), np.arange(70))
    moves = as_array([(action,) for action in view[0].legal_actions[:2]])
    model = Model(agents, None, odds_of(view.game), horizon)
    assert network_rollouts.can_play(view.game, agents)
    compiled = try_moves(view, deals, moves, model, 0)
    monkeypatch.setattr(network_rollouts, "can_play", lambda *_: False)
    assert compiled.states.tobytes() == try_moves(view, deals, moves, model, 0).states.tobytes()


@pytest.mark.parametrize("name", ["heuristic", "medium", "ppo,temperature=1", "ppo,calls=stop"])
def test_other_agents_play_their_own_rollouts(name):
    game = some_views("dovolno", 1).game
    assert not network_rollouts.can_play(game, [load_agent("hard", game), load_agent(name, game)])


def test_values_do_not_depend_on_the_threads_but_do_on_the_shortcut():
    view = some_views("prigorok", 1)
    agents = [load_agent("hard", view.game, 0)]
    model = Model(agents, reading_for(view.game, agents), odds_of(view.game))
    moves, keys = [(action,) for action in view[0].legal_actions], np.arange(50)[None]
    one, three, quick = (
        sample_moves(view, moves, model._replace(**change), keys)[0].margin
        for change in ({}, {"threads": 3}, {"careful_turns": 1})
    )
    assert (one == three).all()
    assert (one != quick).any()


def test_a_whole_turn_is_legal_whatever_is_hidden_and_no_two_end_alike():
    views, merged = some_views("seasons", 40), 0
    policy = load_agent("hard", views.game, 0)
    for lane in range(len(views)):
        view = views.take([lane])
        moves = dict(enumerate((action,) for action in view[0].legal_actions))
        turns = whole_turns(view, moves, policy)
        assert 0 in turns
        assert len({after_move(view, turn).states.tobytes() for turn in turns.values()}) == len(turns)
        merged += len(moves) - len(turns)
        for number, turn in turns.items():
            assert turn[0] == moves[number][0]
            tables = Tables.resampled(view, np.array([lane + 1]))
            for action in turn:
                assert tables.player[0] == view.seat[0]
                assert action in tables.options[0, : tables.counts[0]]
                tables.play(np.array([action]))
    assert merged


@pytest.mark.parametrize(
    ("game", "rules", "name", "is_cut"),
    [
        ("dovolno", {"rounds": 3}, "hard", True),
        ("koikoi", {}, "ppo", True),
        ("koikoi", {}, "hard,version=2", False),
        ("dovolno", {}, "heuristic", False),
        ("dovolno", {"continue_bonus": 10}, "hard", False),
        ("prigorok", {"players": 3}, "hard", False),
        ("seasons", {"players": 3}, "hard,version=2", True),
    ],
)
def test_a_forecast_ends_a_short_round_only_where_it_was_fitted(game, rules, name, is_cut):
    table = make_game(game, **rules)
    assert bool(horizon_of(table, [load_agent(name, table, 0)])) == is_cut
