"""Playing to win: match equity, its reward, and the agents from easy to expert."""

import json
from pathlib import Path

import numpy as np
import pytest

from playing import every_game, every_table, started
from sunwise.agents import LEVELS, load_agent
from sunwise.agents.hard import HardAgent
from sunwise.agents.networks.scorer import Network
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs import GAMES, make_batch, make_game
from sunwise.envs.core.odds import MatchOdds, odds_of
from sunwise.envs.core.verbs import NOBODY, TERMINATED
from sunwise.envs.fishing.calls import at_call, stopped
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.positions import env_at
from sunwise.evaluation.exact import exploitability
from sunwise.evaluation.local_response import local_best_response

pytestmark = pytest.mark.rules


def test_the_table_is_backward_induction_over_its_rounds():
    """Every round is won by 2 points, by either seat alike."""
    odds = object.__new__(MatchOdds)
    odds.game, odds.one_sided = make_game("prigorok", rounds=3), False
    odds._sample = np.array([[2, 0], [0, 2]]), np.full((2, 2), NOBODY)
    totals = np.array([[0, 0], [2, 0], [1, 0], [4, 0], [0, 2], [7, 0]])
    found = odds.before(totals, np.array([3, 1, 2, 2, 3, 3]), np.full(6, NOBODY))[:, 0]
    assert found == pytest.approx([1 / 2, 3 / 4, 3 / 4, 7 / 8, 1 / 8 + 3 / 16, 1], abs=1e-6)


@pytest.mark.slow
@every_table
def test_chances_are_fair_when_level_and_grow_with_the_lead(game, players):
    table = make_game(game, players=players)
    totals = np.full((4, players), table.starting_points, float)
    totals[:, 0] += np.array([0, 0.5, 1, 2]) * odds_of(table).table.spread
    chances = odds_of(table).before(totals, np.full(4, 2), np.full(4, NOBODY))
    assert chances[0] == pytest.approx(1 / players)
    assert chances.sum(axis=1) == pytest.approx(1) and (np.diff(chances[:, 0]) > 0).all()


@pytest.mark.slow
@every_table
def test_a_matchs_equity_adds_up_to_its_win_and_is_paid_as_rounds_end(game, players):
    sums, paid_early = {}, False
    for reward in "win", "equity":
        batch = make_batch(game, 6, seed=0, players=players, reward=reward, rounds=3)
        agent, going, sums[reward] = load_agent("greedy", batch), np.ones(6, bool), np.zeros((6, players))
        batch.reset()
        while going.any():
            step = batch.step(agent.act_batch(batch.views()))
            assert not step.rewards[~step.round_ended].any()
            paid_early |= bool(step.rewards[~step.terminated].any())
            sums[reward][going] += step.rewards[going]
            going &= ~step.terminated
    assert paid_early
    assert sums["equity"] == pytest.approx(sums["win"], abs=1e-5)


def contrary(game):
    """`hard`'s guards over the opposite of its network, so that they alone can be right."""
    network = load_agent("hard", game).network
    return HardAgent(
        game, Network(network.weights | {"score_weight": -network.weights["score_weight"]}, network.inputs)
    )


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("dovolno", 2), ("dovolno", 3), ("koikoi", 2)])
def test_hard_takes_a_sure_win_and_no_sure_loss(game, players):
    batch = make_batch(game, 256, seed=0, players=players, rounds=2)
    batch.reset()
    agents, seen = (
        [load_agent("hard", batch), contrary(batch.game), load_agent("expert,budget=64", batch)],
        np.zeros(2, int),
    )
    player = load_agent("heuristic", batch)
    for _ in range(50):
        views = batch.views()
        if len(calls := views.take(np.flatnonzero(at_call(views)))):
            ended = stopped(calls)[0].states
            wins = ended["winners"] == 1 << calls.seat
            loses = (
                (ended["status"] == TERMINATED)
                & (ended["winners"] >> calls.seat & 1 == 0)
                & calls.hand.any(axis=1)
            )
            for agent in agents:
                chosen = agent.act_batch(calls.take(decisive := np.flatnonzero(wins | loses)))
                assert chosen.tolist() == np.where(wins, STOP, CONTINUE)[decisive].tolist()
            seen += wins.sum(), loses.sum()
        batch.step(player.act_batch(views))
    assert seen.min() > 5


@pytest.mark.parametrize(("totals", "goes_out"), [([350, 0], True), ([0, 364], False)])
def test_in_seasons_hard_goes_out_to_win_and_not_to_lose(totals, goes_out):
    """The run pays 20 and more. The rival has 20 and more on the table, and one card of −5 in hand."""
    game = make_game("seasons")
    for agent in load_agent("hard", game), contrary(game):
        env = env_at(
            game,
            ["C1 C2 C3 C4 M9", "S5"],
            areas=[[], ["P5 P6 P7 P8"]],
            known=["", "S5"],
            scores=totals,
            drawn=True,
        )
        while not env.view().over and env.view().seat == 0:
            env.step(agent.act(env.view()))
        assert env.view().over == goes_out


def test_in_seasons_hard_does_not_stall():
    game = make_game("seasons")
    env = env_at(game, ["C1 C2 M9", "S5"], piles=["C3", "W"], scores=[0, 364], quiet_turns=2)
    assert {load_agent("hard", game).act(env.view()), contrary(game).act(env.view())} == {
        actions.stock("spring")
    }


@pytest.mark.slow
@every_game
def test_every_level_plays_every_table_from_its_view_alone(game):
    for players in GAMES[game].table_sizes:
        env = started(game, players=players)
        names = [f"{name},budget=32" if name == "expert" else name for name in LEVELS]
        for name in 2 * names:
            view = env.view()
            action, again = (load_agent(name, env, 5).act(each) for each in (view, view.resampled(1).view()))
            assert action == again
            env.step(action)


def test_the_levels_take_their_own_settings_and_no_file_takes_their_names(tmp_path, monkeypatch):
    game = make_game("dovolno")
    for name, cause in (
        ("easy,budget=3", "takes no settings"),
        ("expert,budget=0", "budget"),
        ("ppo,version=4", "version"),
    ):
        with pytest.raises(InputError, match=cause):
            load_agent(name, game)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hard").write_text("not an agent")
    (tmp_path / "ppo,version=1").write_text("nor this")
    assert [load_agent(name, game).name for name in ("hard", "ppo,version=1")] == ["hard", "ppo,version=1"]
    for name in "./hard", Path("hard"):
        with pytest.raises(InputError, match="hard is damaged"):
            load_agent(name, game)


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["greedy", "random"])
def test_search_finds_nearly_all_of_the_exact_exploitability(agent):
    game = make_game("dovolno", months=[4, 8], hand_size=2, table_size=0, rounds=1)
    found, exact = local_best_response(agent, game, 600, workers=1), exploitability(agent, game).gain
    half = (found["gain_high"] - found["gain_low"]) / 2
    assert 0.8 * exact - 1.5 * half < found["gain"] < exact + 1.5 * half
    assert half < exact / 3


def test_the_command_plays_to_win_against_an_agent_that_does(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(
            ["exploit", "hard", "--method=search", "--matches=4", "--budget=32", "--rule=rounds=1", "--json"]
        )
    found = json.loads(capsys.readouterr().out)
    assert (found["reward"], found["matches"]) == ("win", 4)
    assert found["gain"] == pytest.approx(found["adjusted_win_rate"] - 0.5)
    assert found["gain_ci"][0] < found["gain"] < found["gain_ci"][1]
