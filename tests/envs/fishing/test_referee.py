"""The engine against the referee, step by step."""

import random
from collections import Counter
from itertools import chain, product

import numpy as np
import pytest

from fishing_deals import house_deal, stacked_deal
from referee import CONTINUE, NAMED, SNOW, STOP, TRIOS, Referee, house_rules, margins
from sunwise.agents import load_agent
from sunwise.envs import BatchEnv, game_class, make_game

pytestmark = pytest.mark.rules

RARE_IN_BOTH = [
    "choice for a hand card",
    "choice for a stock card",
    "triple take from the hand",
    "triple take from the stock",
    "shared win",
]
RARE_IN_DOVOLNO = [
    *NAMED,
    *["Land", "Creatures", "Bark", "High Time", "Summer", "Year", "Sunwise", "Month"],
    *["Reaping", "Reaping declined", "two seats may reap", "doubled", "drawn round"],
    *["stop on the last turn", "continue on the last turn"],
]
RARE_BY_SNOW_RULE = {
    "hand": ["call freed by First Snow", "First Snow found", "First Snow ruled out"],
    "captures": ["call with no more points"],
    "never": [],
}


def choose(rng, referee):
    """Half greedy, so that combinations form, and slow to stop or to play First Snow, so that they grow."""
    if CONTINUE in referee.legal():
        return STOP if rng.random() < (0.25 if referee.hands[referee.player] else 0.6) else CONTINUE
    action = referee.greedy() if rng.random() < 0.5 else rng.choice(referee.legal())
    return rng.choice(referee.legal()) if action == SNOW else action


def compare_view(view, referee):
    seat, seats = referee.player, range(referee.players)
    assert (view.seat, view.player, view.round) == (seat, seat, referee.round)
    assert (view.phase, view.pending, view.dealer) == (referee.phase, referee.pending, referee.dealer)
    assert view.scores == referee.scores
    assert (view.hand, view.table) == (sorted(referee.hands[seat]), sorted(referee.table))
    assert view.captures == [sorted(pile) for pile in referee.captures]
    assert (view.hand_sizes, view.stock_size) == ([len(hand) for hand in referee.hands], len(referee.stock))
    pending = [] if view.pending is None else [view.pending]
    assert sorted(chain(view.hand, view.table, view.unseen, pending, *view.captures)) == [
        card for card in range(48) if card // 4 + 1 in referee.months
    ]
    if referee.phase == "call" or len(referee.stock) % 5 == 1:  # slow to read, so not at every step
        assert view.combinations == [referee.combinations(each, public=each != seat) for each in seats]
        assert view.points == [referee.points(each, public=each != seat) for each in seats]
    if referee.phase == "call":
        stake = referee.stake(seat, referee.points(seat))
        assert view.stakes[seat] == stake == sum(view.game.payment(view.record, seat).values())
    assert view.continued == referee.continued
    assert view.trump_month == (
        referee.trump if referee.game == "dovolno" or referee.cards_of_the_month else None
    )
    if referee.game == "dovolno":
        holder = [] if view.first_snow_holder is None else [view.first_snow_holder]
        assert dict.fromkeys(view.first_snow_ruled_out, False) | dict.fromkeys(holder, True) == referee.proved


def game_for(name, rain_spoils=False, cards_of_the_month=False, **options):
    if not (rain_spoils or cards_of_the_month):
        return make_game(name, **options)
    deck = make_game(name).deck.model_dump()
    for section in deck["koikoi"], deck["nintendo"]:
        for combination in section["combinations"]:
            if rain_spoils and combination["name"].endswith("Viewing"):
                combination["spoiled_by"] = "Rain Man"
        if cards_of_the_month:
            section["combinations"].append(
                {"name": "Cards of the Month", "ru": "-", "trump": True, "points": 4}
            )
    return game_class(name)(deck, **options)


def compare_matches(rng, game, matches, stacked=True, **options):
    """Plays both rewards' batches beside a referee for each lane, and counts what happened."""
    players, rules = options["players"], house_rules(game, **options)
    setups = [
        {
            "dealer": rng.randrange(players),
            "deals": [
                stacked_deal(rng, game, players) if stacked else house_deal(rng, game, players, rules)
                for _ in range(rules["rounds"])
            ],
        }
        for _ in range(matches)
    ]
    playing = {lane: Referee(game, **setup, **options) for lane, setup in enumerate(setups)}
    batch, twin = (BatchEnv(game_for(game, **options), matches, 0, reward=name) for name in ("margin", "win"))
    greedy = load_agent("greedy", batch, seed=0)
    step, _ = batch.reset(options=setups), twin.reset(options=setups)
    seen = Counter()
    while playing:
        views, actions, lanes = batch.views(), batch.sample_actions(), list(playing)
        masks, movers, greedy_actions = step.action_mask, step.player, greedy.act_batch(views)
        paid, shares = [], []
        for lane, referee in playing.items():
            assert (movers[lane], masks[lane].nonzero()[0].tolist()) == (referee.player, referee.legal())
            assert greedy_actions[lane] == referee.greedy()
            compare_view(views[lane], referee)
            actions[lane] = action = choose(rng, referee)
            paid.append(margins(referee.step(action)))
            shares.append(margins(referee.win_shares()))
        step, twin_step = batch.step(actions), twin.step(actions)
        np.testing.assert_allclose(step.rewards[lanes], paid, atol=1e-3)
        np.testing.assert_allclose(twin_step.rewards[lanes], shares, atol=1e-6)
        assert step.terminated[lanes].tolist() == [playing[lane].phase == "over" for lane in lanes]
        assert not step.truncated.any()
        for lane in lanes:
            if step.terminated[lane]:
                assert step.final_scores[lane].tolist() == playing[lane].scores
                seen += playing.pop(lane).seen
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("first_snow", ["hand", "captures", "never"])
@pytest.mark.parametrize("players", [2, 3])
def test_dovolno_agrees_with_the_referee(players, first_snow):
    rng, seen = random.Random(f"{players} {first_snow}"), Counter()
    table = {"players": players, "first_snow": first_snow}
    seen += compare_matches(rng, "dovolno", 4, rounds=12, **table)
    seen += compare_matches(rng, "dovolno", 150, rounds=1, **table)
    for doubling, next_dealer in product([False, True], ["rotate", "winner"]):
        options = {"doubling": doubling, "next_dealer": next_dealer, "first_month": rng.randint(9, 12)}
        seen += compare_matches(rng, "dovolno", 40, rounds=3, **table, **options)
    rare = RARE_IN_BOTH + RARE_IN_DOVOLNO + ["Long Reaping"] * (players == 2)
    rare += RARE_BY_SNOW_RULE[first_snow]
    assert [event for event in rare if not seen[event]] == []


@pytest.mark.slow
@pytest.mark.parametrize("players", range(2, 8))
def test_prigorok_agrees_with_the_referee(players):
    rng = random.Random(players)
    seen = compare_matches(rng, "prigorok", 3, players=players, rounds=12)
    seen += compare_matches(rng, "prigorok", 150, players=players, rounds=1)
    seen += compare_matches(rng, "prigorok", 60, players=players, rounds=3, next_dealer="winner")
    assert [event for event in [*RARE_IN_BOTH, *TRIOS, "tied round"] if not seen[event]] == []


def random_house_rules(rng, game):
    players = rng.randint(2, {"dovolno": 3, "prigorok": 7, "koikoi": 2}[game])
    months = rng.sample(range(1, 13), rng.choice([12, 12, rng.randint((players + 1) // 2, 11)]))
    most = 2 * len(months) // players
    hand = rng.choice([rng.randint(1, most), rng.randint((most + 1) // 2, most)])
    table = rng.randint(0, min(4 * len(months) - 2 * players * hand, 2 * len(months)))
    options = {"players": players, "months": months, "hand_size": hand, "table_size": table}
    choices = {"rounds": [1, 2, 4]}
    if game != "koikoi":
        choices["next_dealer"] = ["rotate", "winner"]
    if game != "prigorok":
        choices |= {
            "continue_bonus": [0, 1, 5],
            "doubling_from": [None, 1, 4, 7],
            "penalty": [1, 2, 3],
            "max_continues": [None, 0, 1, 2],
        }
    if game == "dovolno":
        choices |= {"first_month": range(1, 13), "first_snow": ["captures", "never"], "doubling": [True]}
    if game == "koikoi":
        options["style"] = rng.choice(["recorded", "nintendo"])
        choices["continue_bonus"].append(None)
        choices |= {"lucky_hand": [0, 6, 9], "loser_pays": [False], "starting_points": [5, 100]}
        choices |= {"draw_passes_deal": [False, True], "rain_spoils": [True], "cards_of_the_month": [True]}
    options["rounds"] = 3
    return options | {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.6}


RARE_AT_CALLS = ["bonus", "doubled", "penalty", "stop at the limit", "drawn round"]
RARE_IN_KOIKOI = [
    *["Four of a Month", "Four Pairs", "stop with no cards left", "Three Lights", "Boar-Deer-Butterflies"],
    *["Flower Viewing", "Moon Viewing", "Red Ribbons", "Blue Ribbons", "Animals", "Ribbons", "Plains"],
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rare"),
    [
        ("dovolno", [*RARE_AT_CALLS, "Reaping", "Month", "Harvest", "Land"]),
        ("prigorok", ["tied round", "Spring"]),
        ("koikoi", [*RARE_AT_CALLS, *RARE_IN_KOIKOI, "rained off", "Cards of the Month"]),
    ],
)
def test_random_house_rules_agree_with_the_referee(game, rare):
    rng, seen = random.Random(game), Counter()
    for _ in range(15 if game == "prigorok" else 40):
        seen += compare_matches(rng, game, 6, stacked=False, **random_house_rules(rng, game))
    assert [event for event in rare if not seen[event]] == []


@pytest.mark.slow
@pytest.mark.parametrize("style", ["recorded", "nintendo"])
def test_koikoi_agrees_with_the_referee(style):
    seen = compare_matches(random.Random(style), "koikoi", 25, stacked=False, players=2, style=style)
    rare = [*RARE_IN_KOIKOI, "penalty", "doubled", "stop at the limit"] if style == "nintendo" else ["bonus"]
    assert [event for event in [*rare, "drawn round"] if not seen[event]] == []
