"""Beliefs against exact enumeration, and the values and reasons of moves worked out from the rules."""

import pickle

import numpy as np
import pytest

from playing import every_game, every_table, random_steps, started
from serving import a_win_thrown_away
from sunwise.agents import load_agent
from sunwise.agents.search.belief import believed, every_deal, log_likelihoods
from sunwise.agents.search.valuation import reading_for
from sunwise.agents.search.whole_moves import whole_moves
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.envs.core.tables import Tables
from sunwise.envs.positions import typed_view
from sunwise.envs.records import write_dataset
from sunwise.envs.seasons.links import fitting
from sunwise.evaluation.moves import ActionValues, value_moves

pytestmark = pytest.mark.rules
SMALL = {"months": [2, 4, 8], "hand_size": 2, "table_size": 4, "rounds": 1}


def played(game, agent, moves, lanes=64):
    """Lanes that are still playing after so many actions."""
    tables = Tables.dealt(game, np.arange(lanes))
    for _ in range(moves):
        tables.play(ask_agents(tables, np.where(tables.counts > 0, 0, UNSEATED), [(0, agent)]))
    return tables.take(np.flatnonzero(tables.counts > 1))


@pytest.mark.parametrize(
    ("name", "players"), [("dovolno", 2), ("dovolno", 3), ("prigorok", 4), ("koikoi", 2)]
)
def test_the_real_hands_explain_every_move_of_a_known_rival_and_most_guesses_do_not(name, players):
    game = make_game(name, players=players)
    agent = load_agent("heuristic", game)
    real = played(game, agent, 9)
    views = real.views()
    assert log_likelihoods(views, real, agent, sure=True) == pytest.approx(0, abs=1e-4)
    assert (
        log_likelihoods(views, Tables.resampled(views, np.arange(len(views))), agent, sure=True) < -5
    ).mean() > 0.7


def test_sampled_hands_follow_the_exact_posterior():
    game = make_game("prigorok", months=[2, 4, 8, 12], hand_size=3, table_size=4)
    agent = load_agent("greedy", game)
    views, cards = played(game, agent, 3, 8).views(), np.arange(48)
    for view in views:
        deals, chances = every_deal(view.batch, 10**5, agent)
        sampled = believed(view.batch, np.arange(3000)[None] + 7, reading_for(game, [agent]), agent).tables
        exact, found = (
            (each.states["hands"][:, 1 - view.seat, None] >> cards & 1) for each in (deals, sampled)
        )
        assert found.mean(axis=0) == pytest.approx(chances @ exact, abs=0.07)
    assert np.ptp((chances @ exact)[view.unseen]) > 0.2  # so uniform hands would have failed


def test_in_seasons_a_rival_is_not_believed_to_hold_what_it_would_have_laid_off():
    game = make_game("seasons")
    agent = load_agent("greedy", game)
    real = played(game, agent, 45)
    views = real.take(np.flatnonzero(real.states["phase"] == 0)).views()

    def holding(tables):
        rivals = 1 - tables.player
        fits = [
            fitting(state, game.rules[0], rival) for state, rival in zip(tables.states, rivals, strict=True)
        ]
        return np.mean(
            (tables.states["hands"][np.arange(len(tables)), rivals] & np.array(fits)[:, None]).any(axis=1)
        )

    keys = np.arange(20 * len(views)).reshape(len(views), -1)
    uniform, read = (
        believed(views, keys, reading, agent).tables for reading in (None, reading_for(game, [agent]))
    )
    assert read.views().records.tobytes() == uniform.views().records.tobytes()
    assert holding(read) < holding(uniform) / 3


@pytest.mark.slow
@every_table
def test_values_come_from_the_view_and_its_history_alone(game, players):
    env = started(game, 1, players=players)
    for _ in random_steps(env, limit=5):
        pass
    view = env.view()
    first, *others = (
        value_moves(each, "heuristic", samples=8).summary()
        for each in (view, view.resampled(3).view(), pickle.loads(pickle.dumps(view)))
    )
    assert others == [first, first]
    assert {move["actions"][0] for move in first["moves"]} <= set(view.legal_actions)
    assert value_moves(view, "heuristic", samples=8, seed=1).summary()["moves"] != first["moves"]


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("reward", ["margin", "win"])
def test_every_position_of_a_round_gets_ordered_values_and_reasons_in_both_languages(game, reward):
    env = started(game, 2, rounds=1)
    for _ in random_steps(env, 2, limit=45):
        moves = value_moves(env.view(), "greedy", samples=4, reward=reward).moves
        others = [move for move in moves[1:] if not move.verdict]  # the first is the natural one of the best
        figures = [move.margin.value if reward == "margin" else round(move.match.value, 4) for move in others]
        assert figures == sorted(figures, reverse=True)
        assert moves[0].loss == (0, 0, 0)
        for move in moves[1:]:
            assert move.loss.value == pytest.approx(moves[0].margin.value - move.margin.value)
            assert move.reason.text("en") != move.reason.text("ru")


def test_a_small_position_is_valued_as_by_playing_out_every_deal():
    game = make_game("dovolno", **SMALL)
    agent = load_agent("greedy", game)
    view = played(game, agent, 0, 3).views()[1]
    deals, chances = every_deal(view.batch, 360, agent)
    assert len(deals) == 15 * 24  # two of six unseen cards in the rival's hand, and the rest in any order
    for move in value_moves(view, "greedy", samples=3000).moves:
        tables = deals.take(np.arange(len(deals)))
        tables.play(np.full(len(tables), move.actions[0]))
        while tables.counts.any():
            tables.play(ask_agents(tables, np.where(tables.counts > 0, 0, UNSEATED), [(0, agent)]))
        exact = chances @ (tables.scores[:, view.seat] - tables.scores[:, 1 - view.seat])
        assert move.margin.value == pytest.approx(exact, abs=2 * move.margin.half_width)


def test_playing_to_win_never_stops_into_a_lost_match():
    position = {
        "hand": "Titmouse, Thaw, Nightingale, Grasshopper, Boar, Fox, Hare",
        "captures": "Hive, Bee, Birch Sap, Birch 1",
        "table": "Spruce 1, Lilac 1, Jasmine 1, Maple 1, Oak 1, Rowan 1",
    }
    behind, ahead = (
        value_moves(typed_view("dovolno", position | {"round": 12, "totals": totals}), reward="win").moves
        for totals in ("0, 6", "0, 4")  # Harvest pays 5
    )
    assert [move.name for move in behind] == ["continue", "stop"]
    assert (behind[1].match, behind[1].margin) == ((0, 0, 0), (5, 5, 5))
    assert "ends the match, and loses it" in str(behind[1].reason)
    assert (ahead[0].name, ahead[0].match) == ("stop", (1, 1, 1))


def test_a_whole_play_is_one_move_however_its_cards_are_ordered():
    view = typed_view(
        "seasons", {"phase": "play", "hand": "C1 C2 C3 C4 C5 M9", "rival": "P9 S9 C9 W", "holds": 3}
    )
    valued = value_moves(view, "heuristic", samples=16)
    names = {move.name for move in valued.moves}
    plays = {f"meld the run {cards}" for cards in ("C1 C2 C3 C4", "C2 C3 C4 C5", "C1 C2 C3 C4 C5")}
    assert plays < names
    # Six discards and three runs; the M9 can be laid off on the set, or pay for its Wild.
    assert (len(valued.moves), len(names), valued.complete) == (11, 11, True)
    few = whole_moves(view.batch, load_agent("heuristic", view.game), 2, valued.moves[-1].actions)
    assert (len(few.moves), few.moves[-1], few.complete) == (3, valued.moves[-1].actions, False)


@pytest.mark.slow
def test_bad_arguments_are_named():
    env = started("prigorok")
    for arguments, cause in [
        ((env,), "takes a view"),
        ((env.view(f"player_{1 - env.view().seat}"),), "not to move"),
        ((env.view(), None, None, 1), "samples should be"),
        ((env.view(), None, None, 8, 0, "equity"), "unknown reward"),
    ]:
        with pytest.raises(InputError, match=cause):
            value_moves(*arguments)
    assert value_moves(env.view(), "expert", samples=2).basis.agent == "hard"


def test_two_wilds_of_one_back_make_no_move_twice():
    view = typed_view("seasons", {"phase": "play", "hand": "C4 W W SB S3 M9", "holds": 4})
    names = [move.name for move in value_moves(view, "greedy", samples=2).moves]
    assert "meld the run W SB C4 W" in names and len(set(names)) == len(names)


def test_a_users_file_does_not_replace_the_default_adviser(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hard").write_text("not an agent")
    view = started("koikoi", starting_points=31).view()
    assert value_moves(view, samples=2, reward="win").basis.agent == "hard"
    assert value_moves(view, "search", samples=2).basis.agent == "heuristic"


@pytest.mark.slow
def test_a_dataset_can_hold_the_value_of_every_legal_move(tmp_path):
    write_dataset([a_win_thrown_away()], tmp_path / "data.npz", values=ActionValues("greedy", 8))
    data = np.load(tmp_path / "data.npz")
    assert (np.isfinite(data["values"]) == data["masks"]).all()
    assert data["values"][data["actions"] == 49][0, 48] == 5  # stopping with Harvest
