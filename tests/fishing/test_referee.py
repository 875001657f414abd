"""The engine against the referee, step by step."""

import random
from collections import Counter
from itertools import chain, product

import numpy as np
import pytest

from fishing.deals import stacked_deal
from fishing.referee import CONTINUE, NAMED, SNOW, STOP, TRIOS, Referee, margins
from sunwise.agents import load_agent
from sunwise.envs import make_batch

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
    if referee.phase in ("call", "reaping"):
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
    assert sorted(chain(view.hand, view.table, view.unseen, pending, *view.captures)) == list(range(48))
    if referee.phase == "call" or len(referee.stock) % 5 == 1:  # slow to read, so not at every step
        assert view.combinations == [referee.combinations(each, public=each != seat) for each in seats]
        assert view.points == [referee.points(each, public=each != seat) for each in seats]
    if referee.game == "dovolno":
        assert view.trump_month == referee.trump
        holder = [] if view.first_snow_holder is None else [view.first_snow_holder]
        assert dict.fromkeys(view.first_snow_ruled_out, False) | dict.fromkeys(holder, True) == referee.proved


def compare_matches(rng, game, matches, **options):
    """Plays both rewards' batches beside a referee for each lane, and counts what happened."""
    players = options["players"]
    setups = [
        {
            "dealer": rng.randrange(players),
            "deals": [stacked_deal(rng, game, players) for _ in range(options["rounds"])],
        }
        for _ in range(matches)
    ]
    playing = {lane: Referee(game, **setup, **options) for lane, setup in enumerate(setups)}
    batch, twin = (make_batch(game, matches, seed=0, reward=name, **options) for name in ("margin", "win"))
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


@pytest.mark.parametrize("players", range(2, 8))
def test_prigorok_agrees_with_the_referee(players):
    rng = random.Random(players)
    seen = compare_matches(rng, "prigorok", 3, players=players, rounds=12)
    seen += compare_matches(rng, "prigorok", 150, players=players, rounds=1)
    seen += compare_matches(rng, "prigorok", 60, players=players, rounds=3, next_dealer="winner")
    assert [event for event in [*RARE_IN_BOTH, *TRIOS, "tied round"] if not seen[event]] == []
