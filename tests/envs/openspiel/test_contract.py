"""What OpenSpiel's own tools expect of a game."""

import random
from collections import Counter
from itertools import combinations

import pytest

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms.generate_playthrough import playthrough  # noqa: E402

from sunwise.envs.openspiel import load_game  # noqa: E402
from sunwise.envs.openspiel.counting import Group, Month, completions  # noqa: E402


def test_a_playthrough_is_written():
    assert "IsTerminal() = True" in playthrough("sunwise_dovolno(rounds=1)", None, seed=0)


def test_the_tensor_that_it_lacks_is_an_error():
    game = load_game("dovolno", rounds=1)
    for ask in game.information_state_tensor_size, game.new_initial_state().information_state_tensor:
        with pytest.raises(ValueError, match="no information state tensor"):
            ask()


def is_lucky(hand):
    counts = Counter(card // 4 for card in hand).values()
    return 4 in counts or sum(count >= 2 for count in counts) >= 4


@pytest.mark.parametrize(("lucky", "size", "cards"), [(False, 4, 12), (True, 4, 12), (True, 8, 16)])
def test_deals_are_counted_as_by_listing_them(lucky, size, cards):
    """The first hand has card 1, and may take any higher one."""
    firsts = [(1, *rest) for rest in combinations(range(2, cards), size - 1)]
    deals = ((a, b) for a in firsts for b in combinations(sorted(set(range(cards)) - set(a)), size))
    allowed = sum(not (all if lucky else any)(map(is_lucky, hands)) for hands in deals)
    months = [Month(3, 2, 1)] + [Month(4, 4, 0)] * (cards // 4 - 1)
    assert completions(months, (Group(size, lucky),) * 2) == allowed


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{}, {"style": "nintendo"}])
@pytest.mark.parametrize("end", [0, -1])
def test_koikoi_deals_once_even_for_the_most_lopsided_outcomes(rules, end):
    state = load_game("koikoi", rounds=1, dealer=0, **rules).new_initial_state()
    for _ in range(8 + 2 * 8 + 16):  # the table, two hands, and the cards that will be turned up
        state.apply_action(state.chance_outcomes()[end][0])
    assert not state.is_chance_node()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "rules"), [("dovolno", {"players": 3}), ("koikoi", {}), ("seasons", {})])
def test_a_resampled_state_is_one_that_the_game_itself_reaches(name, rules):
    game, chance = load_game(name, rounds=2, **rules), random.Random(0)
    state, changed = game.new_initial_state(), 0
    for step in range(260):
        if state.is_terminal():
            break
        if state.is_chance_node():
            state.apply_action(chance.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            continue
        if step % 6 == 0:
            seat = chance.randrange(game.num_players())
            other, again = state.resample_from_infostate(seat, chance.random), game.new_initial_state()
            for action in other.history():
                again.apply_action(action)
            told = [
                [each.information_state_string(at) for at in (seat, (seat + 1) % 2)]
                for each in (state, other, again)
            ]
            assert told[0][0] == told[1][0] and told[1] == told[2]
            changed += told[0][1] != told[1][1]
        state.apply_action(chance.choice(state.legal_actions()))
    assert changed >= 3
