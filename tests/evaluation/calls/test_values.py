"""Estimates against exact enumeration, and against plain play through the engine."""

from itertools import permutations

import numpy as np
import pytest

from call_samples import finish, real_calls
from sunwise.agents import load_agent
from sunwise.agents.fishing.reading import _class_of, guessed, learn_reading
from sunwise.configs.errors import InputError
from sunwise.envs import make, make_batch
from sunwise.envs.compile.bits import to_bits
from sunwise.envs.core.rewards import margins, win_shares
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.calls import call_features
from sunwise.envs.fishing.positions import parse_position
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.evaluation.calls import value_call, value_calls
from sunwise.evaluation.calls.values import make_model

pytestmark = pytest.mark.rules
TABLES = [("dovolno", 2), ("dovolno", 3), ("koikoi", 2)]


def every_deal(real, lane, reading):
    """Each placing of the hidden cards that will be played, and its weight."""
    view = real.views(np.array([lane]))[0]
    owners = [seat for seat, size in enumerate(view.hand_sizes) if seat != view.seat for _ in range(size)]
    placings = list(permutations(view.unseen, len(owners) + sum(view.hand_sizes)))
    tables, weights = real.take(np.full(len(placings), lane)), np.ones(len(placings))
    odds = {
        (seat, card): 1
        if reading is None
        else reading[_class_of(view.record, view.game.rules[0], seat, card)]
        for seat in owners
        for card in view.unseen
    }
    for index, placing in enumerate(placings):
        for seat, card in zip(owners, placing, strict=False):  # no rival holds more than one
            tables.states["hands"][index, seat] = 1 << card
            weights[index] *= odds[seat, card]
        stock = [*(card for card in view.unseen if card not in placing), *placing[len(owners) :]]
        tables.states["stock"][index, : len(stock)] = stock
    return view, tables, weights / weights.sum()


@pytest.mark.slow
@pytest.mark.parametrize("infer", [False, True])
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_late_positions_match_exact_enumeration(name, players, infer):
    real = real_calls(name, players)
    states = real.states
    late = (states["hand_sizes"][:, :players] == 1).all(axis=1)
    lanes = np.flatnonzero(late & (states["snow_holder"] < 0) & (states["snow_ruled_out"] == 0))[:4]
    reading = make_model(real.game, "heuristic", "greedy").reading if infer else None
    assert len(lanes) == 4
    for lane in lanes:
        view, tables, weights = every_deal(real, lane, reading)
        points = finish(tables, CONTINUE, view.seat, others="greedy")
        value = value_call(view, "heuristic", "greedy", samples=12_000, infer=infer)
        exact = weights @ margins(points)[:, view.seat]
        assert value.continue_margin.value == pytest.approx(exact, abs=2 * value.gain.half_width + 1e-9)
        stops = points > (name == "koikoi") * (np.arange(players) == view.dealer)
        if name == "koikoi":  # a dealer's single point may be a stop's too
            stops |= (tables.states["made"][:, :2] & real.game.rules["combinations"]) != 0
        won, drawn = stops[:, view.seat], ~stops.any(axis=1)
        chances = [weights @ won, weights @ (~won & ~drawn), weights @ drawn]
        assert [value.caller_wins, value.rival_wins, value.drawn] == pytest.approx(chances, abs=0.018)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_match_chances_agree_with_matches_played_out(name, players):
    views = real_calls(name, players, rounds=4).views()
    for number in 2, 3, 4:
        view = views[int(np.flatnonzero(views.records["round"] == number)[3])]
        value = value_call(view, "heuristic", samples=4000, infer=False)
        for action, chance in (STOP, value.match_if_stop), (CONTINUE, value.match_if_continue.value):
            tables = Tables.resampled(view.batch.take([0] * 4000), np.arange(4000))
            finish(tables, action, view.seat, match=True)
            played = win_shares(tables.states["winners"], players)[:, view.seat].mean()
            assert chance == pytest.approx(played, abs=0.03)


def test_a_koikoi_stop_that_ruins_the_rival_wins_the_match():
    views = real_calls("koikoi").views()
    values = value_calls(views, "heuristic", samples=2)
    left = views.records["scores"][np.arange(len(views)), 1 - views.records["seat"]] - values["points"]
    early = views.records["round"] < 8
    assert set(values["match_if_stop"][(left <= 0) & early]) == {1}
    assert values["match_if_stop"][(left > 0) & early].max() < 1
    assert (values["stop_margin"] == 2 * values["points"]).all()


@pytest.mark.parametrize(("months", "doubling", "points"), [(1, False, 6), (2, False, 13), (2, True, 26)])
def test_reaping_is_valued_like_declining_it_in_play(months, doubling, points):
    hand, table = [*range(4 * months), 8, 12, 16, 20][:8], [9, 13, 17, 24, 28, 32, 36, 44]
    options = {"rounds": 1, "doubling": doubling}
    names = [card.name for card in make("dovolno").game.deck.cards]
    typed = {"hand": [names[card] for card in hand], "table": [names[card] for card in table]}
    value = value_call(parse_position({**typed, "rules": options}), "heuristic", samples=3000)

    rng, rest = np.random.default_rng(0), [card for card in range(48) if card not in hand + table]
    orders = [rng.permutation(rest).tolist() for _ in range(1500)]
    batch = make_batch("dovolno", len(orders), **options)
    batch.reset(options=[{"dealer": 0, "deals": [hand + o[:8] + table + o[8:]]} for o in orders])
    played = margins(finish(batch.tables, CONTINUE, 0))[:, 0]
    assert (value.points, value.match_if_stop) == (points, 1)
    assert value.continue_margin.value == pytest.approx(played.mean(), abs=4 * played.std() / 1000**0.5)


def test_a_value_depends_on_its_view_and_seed_alone():
    views = real_calls().views(np.arange(5))
    rows, single = value_calls(views, "heuristic", samples=64), value_call(views[3], "heuristic", samples=64)
    assert rows["gain"][3] == single.gain.value
    assert rows["gain"].tolist() != value_calls(views, "heuristic", samples=64, seed=1)["gain"].tolist()


def test_reading_removes_most_of_the_bias_of_uniform_deals():
    real = real_calls(agent="greedy,calls=threshold-6")
    views, lanes = real.views(), np.arange(len(real))
    reading = learn_reading(real.game, [load_agent("greedy", real.game)])

    def matching(tables):
        """How many table cards the rival's hand could take."""
        hands = tables.states["hands"][lanes, 1 - real.player]
        pairs = zip(views.take(lanes[:400]), hands.tolist(), strict=False)
        return np.mean([sum(hand & 15 << (card & ~3) > 0 for card in view.table) for view, hand in pairs])

    truth, uniform, read = map(matching, (real, guessed(views, lanes, None), guessed(views, lanes, reading)))
    assert abs(read - truth) < 0.3 * (uniform - truth)


def test_guessed_deals_give_the_same_view_and_keep_what_calls_proved():
    real = real_calls(players=3)
    views, keys = real.views(), np.arange(len(real))
    tables = guessed(views, keys, np.linspace(0.1, 5, 12))
    assert tables.views().records.tobytes() == views.records.tobytes()
    snow = real.game.rules["snow"][0]
    holds = (tables.states["hands"][:, :3] & snow != 0) @ [1, 2, 4]
    assert views.records["snow_ruled_out"].any()
    assert not (holds & views.records["snow_ruled_out"]).any()
    for view, state in zip(views.take(keys[:50]), tables.states, strict=False):
        hidden = int(state["hands"].sum()) | to_bits(state["stock"][: view.stock_size].tolist())
        assert hidden == to_bits(view.unseen + view.hand)


def test_features_of_a_position_worked_out_by_hand():
    view = parse_position(
        {
            "hand": "Maslenitsa, Nightingale, Hare, Jasmine 1, Rowan 2, Maple 1",
            "table": "Spruce 1, Snowdrop 1, Lilac 1, Oak 1, Sunflower 1, Chestnut 1",
            "new": "Oak 1",
            "captures": "Hive, Buckwheat 1, Birch Sap, Birch 2, Grasshopper, Sunflower 2",
            "rival": "Cranberry Letter, Cranberry 1, Spruce Letter, Spruce 2",
        }
    )
    mine = {
        "points": 5,
        "held": 5,
        "reaping": 0,
        "turns": 6,
        "need": 1,
        "useful": 1,
        "ready": 1,
        "helpers": 1,
        "safe_ready": 1,
        "prospects": 5,
        "hand_gain": 5 + 1,  # Revels, and Land with ten plain cards
        "month_gain": 5 + 6 + 2 + 8,  # Revels, Land with 15, Creatures with 6, and Summer
    }
    # The rival lacks Snowdrop Letter alone, and has already left Snowdrop 1 on the table.
    rival = {"rival_need": 1, "rival_outs": 1, "rival_new_outs": 0, "rival_points": 0, "rival_threat": 6}
    rival |= {"rival_prospects": 6}
    assert {name: column[0] for name, column in call_features(view.batch).items()} == mine | rival


def test_bad_arguments_are_named():
    env, view = make("dovolno"), real_calls().views()[0]
    env.reset(seed=0)
    other = make("prigorok")
    other.reset(seed=0)
    for arguments, cause in [
        ((env.view(),), "not at a call"),
        ((other.view(),), "prigorok has no call"),
        ((env,), "takes a view"),
        ((view, "search"), "too slow"),
        ((view, load_agent("greedy", other)), "another game"),
        ((view, "greedy", None, 1), "samples should be"),
    ]:
        with pytest.raises(InputError, match=cause):
            value_call(*arguments)
