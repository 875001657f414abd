"""`greedy` follows its definition, and `heuristic` does better."""

import numpy as np
import pytest

from sunwise.agents import load_agent
from sunwise.envs import make_game
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.rewards import win_shares
from sunwise.envs.core.tables import Tables, checked_actions
from sunwise.envs.seasons.cards import card_names
from sunwise.envs.seasons.positions import env_at

pytestmark = pytest.mark.rules

GAME = make_game("seasons")
RIVAL = "S1 P3 M5 C7 S9 P11 M1 C3"


def turn(name, hand, rival=RIVAL, **position):
    """The names of an agent's actions in one turn as spring, and the environment after them."""
    env = env_at(GAME, hands=[hand, rival], **position)
    agent, names = load_agent(name, env, seed=0), []
    while not names or not names[-1].startswith("discard"):
        action = agent.act(env.view())
        names.append(env.action_name(action).replace("@spring", ""))
        env.step(action)
    return names, env


def area(env, seat):
    return sorted(card_names(meld.cards, 0) for meld in env.view().melds if meld.owner == seat)


def test_greedy_draws_from_its_stock_when_no_discard_helps():
    assert turn("greedy", "C8 M8 S2", piles=["P8", "S8"])[0][0] == "draw from the spring stock"


def test_greedy_takes_the_draw_that_tables_most():
    names, _ = turn("greedy", "C8 M8 P8 S1 S2 S3 S5 P11", piles=["S8", "S4 C10"])
    assert names[0] == "take S4@summer"


@pytest.mark.parametrize(
    ("above", "stock", "digs"), [(5, "...", True), (6, "...", False), (6, "", True)], ids=str
)
def test_greedy_digs_six_deep_until_its_stock_is_empty(above, stock, digs):
    pile = ["S8", *["C1", "M3", "P5", "S10", "C12", "M6"][:above]]
    names, _ = turn("greedy", "C8 M8 P8 S2", piles=[pile, ""], stocks=[stock, "..."])
    assert (names[0] == "take S8") == digs


def test_greedy_splits_cards_so_as_to_table_them_all():
    _, env = turn("greedy", "C3 C4 C5 C6 C7 M7 P7 S7 P1 S10", drawn=True)
    assert area(env, 0) == ["C3 C4 C5 C6", "C7 M7 P7 S7"]


def test_greedy_bridges_a_gap_with_a_wild_while_it_may():
    _, env = turn("greedy", "C3 C4 C5 C6 W C8 P1 S10", drawn=True)
    assert area(env, 0) == ["C3 C4 C5 C6 W C8"]


def test_greedy_lays_off_on_its_own_meld_before_a_rivals():
    _, env = turn("greedy", "C8 P1 S10", areas=[["M8 P8 S8 C8@summer"], ["C9 C10 C11 C12"]], drawn=True)
    assert area(env, 0) == ["C8 C8@summer M8 P8 S8"]


def test_greedy_steals_when_it_has_no_other_play():
    names, _ = turn("greedy", "P5 P1 S10", areas=[[], ["P4 W P6 P7"]], drawn=True)
    assert names[:2] == ["steal W@summer", "play P5"]


def test_greedy_discards_its_least_connected_card():
    assert turn("greedy", "C3 C4 M9 P9 S6 W", drawn=True)[0] == ["discard S6"]
    assert turn("greedy", "C3 C4 S7 NY", drawn=True)[0] == ["discard NY"]


def test_heuristic_digs_deep_for_points():
    names, env = turn("heuristic", "C8 M8 P8 S12 P1", piles=["S8 M2 M3 M4 M5 M6 M7 P10", ""])
    assert names[0] == "take S8"
    assert len(area(env, 0)) == 2


def test_heuristic_does_not_feed_a_rivals_meld():
    for fitting, other in (("C2", "P10"), ("P10", "C2")):
        meld = " ".join(suit + fitting[1:] for suit in "CMPS")
        names, _ = turn("heuristic", "C2 P10 S7 S8 M7 M8", areas=[[], [meld]], drawn=True)
        assert names == [f"discard {other}"]


def test_heuristic_goes_out_to_win_and_not_to_lose():
    position = {"areas": [["C8 M8 P8 S8"], []], "drawn": True, "rival": "S1 S5"}
    _, ahead = turn("heuristic", "C8@summer P1", scores=[350, 200], **position)
    assert ahead.view().over
    position["areas"][1] = ["M2 M3 M4 M5 M6 M7"]
    _, behind = turn("heuristic", "C8@summer P1", scores=[200, 360], **position)
    assert not behind.view().over


def win_rate(name, rivals, players, matches):
    """Of `name` against a table of `rivals`, with each deal played from every seat."""
    game = make_game("seasons", players=players)
    tables, lanes = Tables(game, matches), np.arange(matches)
    tables.begin(lanes, derive_keys(5000, lanes // players))
    agents = load_agent(rivals, game, seed=0), load_agent(name, game, seed=0)
    while tables.counts.any():
        actions, moves = np.full(matches, WAIT), tables.player == lanes % players
        for side, agent in enumerate(agents):
            which = np.flatnonzero((tables.counts > 0) & (moves == side))
            if len(which):
                views = tables.views(which)
                actions[which] = checked_actions(agent.act_batch(views), views)
        tables.play(actions)
        tables.deal()
    return win_shares(tables.states["winners"], players)[lanes, lanes % players].mean()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rivals", "players", "least"),
    [
        ("greedy", "random", 2, 0.95),
        ("heuristic", "greedy", 2, 0.75),
        ("heuristic", "greedy", 3, 1 / 3 + 0.1),
        ("heuristic", "greedy", 4, 1 / 4 + 0.1),
    ],
)
def test_strength(name, rivals, players, least):
    assert win_rate(name, rivals, players, 960 // players) >= least
