"""The call tools under house rules, against the rules worked by hand and against plain play."""

import numpy as np
import pytest

from call_samples import finish, real_calls, typed
from sunwise.agents import load_agent
from sunwise.configs.errors import InputError
from sunwise.envs import make, make_game
from sunwise.envs.core.rewards import margins, win_shares
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.positions import parse_position
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.evaluation.calls import advise, make_call_batch, review, study, value_call, value_calls
from sunwise.evaluation.calls.findings import heading, summary

HOUSES = {
    "stakes": ("dovolno", {"penalty": 3, "continue_bonus": 2, "doubling_from": 6}),
    "one call": ("dovolno", {"players": 3, "max_continues": 1, "penalty": 2}),
    "long stock": ("dovolno", {"hand_size": 4, "table_size": 6}),
    "long hand": ("dovolno", {"hand_size": 11, "table_size": 0}),
    "small": ("dovolno", {"months": "2,4,8", "hand_size": 2, "table_size": 4}),
    "nintendo": ("koikoi", {"style": "nintendo"}),
    "nobody pays": ("koikoi", {"loser_pays": False, "starting_points": 2, "continue_bonus": 3}),
}
every_house = pytest.mark.parametrize(("name", "rules"), HOUSES.values(), ids=HOUSES)

# Harvest is 5. The rival has the three red letters, so it has continued.
HARVEST = {
    "hand": "Maslenitsa, Nightingale, Hare, Jasmine 1, Rowan 2",
    "table": "Lilac 1, Oak 1, Sunflower 1, Chestnut 1, Lilac 2, Maple 1, Oak Bark, Boar",
    "captures": "Hive, Buckwheat 1, Birch Sap, Birch 2, Grasshopper, Sunflower 2",
    "rival": "Cranberry Letter, Cranberry 1, Spruce Letter, Spruce 2, Snowdrop Letter, Snowdrop 1",
}


def test_advice_adds_up_the_payment_in_the_rules_order():
    view = parse_position({**HARVEST, "continued": "1, 1", "rules": HOUSES["stakes"][1]})
    advice = advise(view, "heuristic", samples=2)
    assert advice.value.points == (5 + 2) * 2 * 3
    assert "(Harvest 5, Continue Bonus 2, Doubling 7, Penalty 28)" in advice.reasons[0]
    assert "If you continue, you add 2 points to a later win." in advice.reasons


def test_advice_says_what_a_first_call_puts_at_stake():
    view = parse_position({**HARVEST, "rules": {"penalty": 2, "max_continues": 1}})
    assert (
        "If you continue, a rival who wins this round scores 2 times as much, and your next combination ends "
        "the round with no call."
    ) in advise(view, "heuristic", samples=2).reasons


def test_a_penalty_multiplies_only_what_the_rival_wins():
    """With no card left the caller cannot score again, so all that continuing brings is the rival's win."""
    views = real_calls().views()
    last = views.take(np.flatnonzero(views.records["hand_sizes"][:, :2].sum(axis=1) == 1))
    position = typed(next(view for view in last if not view.hand and view.combinations[1 - view.seat] == {}))
    plain, tripled = (
        value_call(parse_position({**position, "rules": {"penalty": n}}), "greedy", samples=500, infer=False)
        for n in (1, 3)
    )
    assert plain.continue_margin.value < 0
    assert tripled.continue_margin.value == pytest.approx(3 * plain.continue_margin.value)
    assert tripled.points == plain.points


@pytest.mark.slow
@every_house
def test_a_typed_call_is_valued_as_it_plays_out(name, rules):
    real = real_calls(name, rounds=3, **rules)
    players = real.game.players
    for number in 1, 3:
        lanes = np.flatnonzero((real.states["round"] == number) & (real.states["snow_holder"] < 0))
        view = real.views(lanes[:1])[0]
        read = parse_position({**typed(view), "rules": {**rules, "rounds": 3}})
        value = value_call(read, "heuristic", samples=2000, infer=False)
        answers = {
            STOP: (value.stop_margin, value.match_if_stop),
            CONTINUE: (value.continue_margin.value, value.match_if_continue.value),
        }
        for action, (margin, chance) in answers.items():
            copies = view.batch.take([0] * 2000), np.arange(2000)
            played = margins(finish(Tables.resampled(*copies), action, view.seat))[:, view.seat]
            assert margin == pytest.approx(played.mean(), abs=5 * played.std() / 1000**0.5 + 1e-6)
            finish(tables := Tables.resampled(*copies), action, view.seat, match=True)
            won = win_shares(tables.states["winners"], players)[:, view.seat].mean()
            assert chance == pytest.approx(won, abs=0.045)


@pytest.mark.slow
@every_house
def test_the_call_environment_pays_what_the_values_say(name, rules):
    batch = make_call_batch(name, 500, seed=0, pool=300, **rules)
    batch.reset()
    values = value_calls(batch.views(), "heuristic", samples=2)
    step = batch.step(np.full(500, STOP))
    assert step.terminated.all()
    assert step.rewards[:, 0] == pytest.approx(values["stop_margin"])
    for _ in range(3):
        step = batch.step(np.full(500, CONTINUE))
        assert (step.action_mask.nonzero()[1].reshape(-1, 2) == [STOP, CONTINUE]).all()


@pytest.mark.slow
@every_house
def test_a_review_values_the_free_calls_and_no_forced_one(name, rules):
    env, records, stops = make(name, **rules), [], []
    bot = load_agent("heuristic,calls=rule", env)
    for seed in range(3):
        env.reset(seed=seed)
        while not (view := env.view()).over:
            env.step(action := bot.act(view))
            if view.legal_actions == [STOP, CONTINUE]:
                paid = env.view().scores[view.seat] - view.scores[view.seat]
                stops.append(paid if action == STOP else 0)
        records.append(env.record())
    calls = review(records, "heuristic", samples=2).calls
    assert (calls["points"] * (calls["called"] == "stop")).tolist() == stops


def test_a_study_leaves_out_the_settings_that_its_rules_do_not_allow():
    rules = {**HOUSES["small"][1], "doubling_from": 9, "rounds": 1}
    found = study("dovolno", "heuristic", 200, workers=1, **rules)
    assert {"3 players", "doubling"}.isdisjoint(found.settings)
    assert "against greedy" in summary(found)["findings"]["robustness"]
    assert "hand_size=2" in heading(found)


@pytest.mark.parametrize("name", ["dovolno", "koikoi"])
def test_rules_with_no_call_are_refused_by_cause(name):
    with pytest.raises(InputError, match="max_continues=0 allows none"):
        study(make_game(name, max_continues=0), "heuristic", 100)
