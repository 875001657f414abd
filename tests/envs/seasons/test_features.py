"""The features of positions and of legal actions."""

import numpy as np
import pytest

from sunwise.agents import load_agent
from sunwise.envs import make_batch, make_game
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.positions import env_at, tables_at

pytestmark = pytest.mark.rules

GAME = make_game("seasons")


def unscaled(feature, typical):
    return pytest.approx(typical * feature / (2 - abs(feature)), abs=1e-3)


def named(layout, values):
    return {name: float(values[at][0]) for name, at in layout.items()}


def move(view, action):
    return named(GAME.move_layout, view.batch.features().moves[view.legal_actions.index(action)])


def test_a_dig_shows_what_it_tables_and_for_whom():
    view = env_at(
        GAME, hands=["C8 M8 P8 P1", "S1 S2"], piles=["S8 M7 C2", ""], areas=[[], ["M3 M4 M5 M6"]]
    ).view()
    dig = move(view, actions.take("S8@spring"))
    assert (dig["take"], dig["rivals"], unscaled(dig["depth"], 5)) == (1, 0, 2)
    assert unscaled(dig["own.gain"], 30) == 20
    assert unscaled(dig["own.cards"], 6) == 3
    # M7 on summer's run: a month card, of its season, and captured.
    assert (dig["bound.gift"], unscaled(dig["every.gift"], 10)) == (0, 5 + 2 + 1)
    assert (unscaled(dig["every.cards"], 6), dig["every.out"]) == (2, 0)


def test_an_opener_shows_that_it_can_go_out():
    view = env_at(GAME, hands=["C3 C4 C5 C6 C7 P1", "S1 S2"], drawn=True).view()
    opener = move(view, actions.new_run("C3"))
    assert unscaled(opener["own.gain"], 30) == 25 + 10 + 8
    assert (opener["new_run"], opener["bound.out"], opener["own.out"]) == (1, 0, 1)


def test_a_discard_shows_what_it_would_feed():
    view = env_at(
        GAME,
        hands=["M7 C9 C10 P1", "S1 M1 C1"],
        known=["", "S1 M1 C1"],
        areas=[[], ["M3 M4 M5 M6"]],
        drawn=True,
    ).view()
    rows = [move(view, actions.discard(f"{name}@spring")) for name in ("M7", "C9", "P1")]
    assert [(row["card.fits_rival"], row["card.wanted"], row["card.run_links"]) for row in rows] == [
        (1, 0, 0),
        (0, 0, 0.5),
        (0, 1, 0),
    ]


def test_a_stock_shows_its_odds():
    view = env_at(GAME, hands=["P1", "S1"], stocks=["S8 C2 C3", "..."], areas=[["C8 M8 P8 W"], []]).view()
    # Its own hand aside, the deck's unseen cards are those three.
    assert unscaled(move(view, actions.stock("spring"))["stock.fits_own"], 0.4) == 1 / 3


def test_the_position_holds_totals_and_threats():
    view = env_at(GAME, hands=["C1 W", "S1"], areas=[["C8 M8 P8 S8"], []], scores=[100, 250]).view()
    position = named(GAME.position_layout, view.batch.features().positions[0])
    assert unscaled(position["lead"], 150) == -150
    assert unscaled(position["margin"], 100) == 20 - 30 + 5
    assert (position["rival_1.nearly_out"], position["rival_2.in_match"], position["last_round"]) == (1, 0, 0)


def test_only_the_critic_sees_hidden_cards():
    plain, wild = (tables_at(GAME, hands=["C1 C2", rival], piles=["", "S5"]) for rival in ("S1 S2", "S1 W"))
    for one, other in zip(plain.views().features(), wild.views().features(), strict=True):
        assert np.array_equal(one, other)
    lane = np.arange(1)
    assert named(GAME.hidden_layout, plain.hidden_features(lane)[0])["rival_1.wilds"] == 0
    assert unscaled(named(GAME.hidden_layout, wild.hidden_features(lane)[0])["rival_1.wilds"], 2) == 1


def test_every_feature_is_used_and_bounded_and_the_best_move_is_the_heuristics():
    batch = make_batch("seasons", 64, seed=0, players=4, rounds=2)
    batch.reset()
    heuristic, found = load_agent("heuristic", batch), []
    for step in range(400):
        views = batch.views()
        features, chosen = views.features(), heuristic.act_batch(views)
        legal = np.nonzero(views.action_mask)[1]
        assert legal[features.moves[:, GAME.move_layout["best"].start] == 1].tolist() == chosen.tolist()
        found.append((features.positions, features.moves, batch.tables.hidden_features(np.arange(64))))
        batch.step(chosen if step % 3 else batch.sample_actions())
    layouts = GAME.position_layout, GAME.move_layout, GAME.hidden_layout
    for layout, arrays in zip(layouts, zip(*found, strict=True), strict=True):
        largest = np.abs(np.concatenate(arrays)).max(axis=0)
        assert [name for name, at in layout.items() if not 0 < largest[at].min() <= 2] == []
