"""What a seat knows, and resampling what it does not."""

from collections import Counter

import numpy as np
import pytest

from sunwise.envs import make, make_batch, make_game
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import PLAYING
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.cards import FACE_NAMES, SEASONS, card_name, card_names, listed, parse_card
from sunwise.envs.seasons.positions import env_at

pytestmark = pytest.mark.rules

GAME = make_game("seasons")


def resamples(view, count):
    return Tables.resampled(view.batch.take(np.zeros(count, np.int64)), np.arange(count)).states


def stock_of(state, seat):
    return state["stocks"][state["stock_top"][seat] : state["stock_end"][seat]].tolist()


def cards_of(state):
    held = [card for field in ("hands", "areas") for cards in state[field] for card in listed(cards)]
    return Counter(held + [card for seat in range(4) for card in stock_of(state, seat)])


def test_a_view_reads_as_the_table():
    env = env_at(
        GAME,
        hands=["C8 M8 W", "S1 S2 P5@spring"],
        known=["", "S2"],
        stocks=["C1@summer C2", "..."],
        piles=["S8 C3", "HB"],
        areas=[["C10 M10 W@summer P10"], ["SB M4 W M6 SV"]],
        scores=[40, -5],
    )
    view = env.view("player_0")
    assert card_names(view.hand, 0) == "C8 M8 W"
    assert view.hand_backs == [{"spring": 3, "summer": 0}, {"spring": 1, "summer": 2}]
    assert [card_names(cards) for cards in view.known] == ["", "S2@summer"]
    assert [card_names(pile) for pile in view.piles] == ["S8@spring C3@spring", "HB@summer"]
    assert view.stock_backs[0] == ["summer", None]
    assert card_names(view.unseen[0], 0) == "C1@summer C2"
    assert {parse_card("P5@spring"), parse_card("S1@summer")} < set(view.unseen[1])
    assert [(meld.owner, meld.kind, meld.suit, meld.month) for meld in view.melds] == [
        (0, "set", None, 10),
        (1, "run", "moon", 4),
    ]
    assert card_names(view.melds[1].cards, 1) == "SB M4 W M6 SV"
    assert [wild.month for meld in view.melds for wild in meld.wilds] == [10, 5]
    assert (view.scores, view.points) == ([40, -5], [15 + 1 - 35, 10 + 20 + 4])
    assert "S2, 1 spring face down, 1 summer face down" in str(view)


@pytest.mark.parametrize("run", ["NY {}", "{} NY"])
def test_a_holiday_keeps_its_end_of_a_full_year(run):
    run = run.format(" ".join(FACE_NAMES[:12]))
    view = env_at(GAME, hands=["M1", "M1"], areas=[[run], []]).view()
    assert card_names(view.melds[0].cards, 0) == run


def test_cards_taken_face_up_stay_known_until_they_are_played():
    env = env_at(GAME, hands=["C8 M8 P8 S1", "S1"], piles=["S8 C2 C3", ""])
    env.step(actions.take("S8@spring"))
    assert card_names(env.view("player_1").known[0], 0) == "C2 C3 S8"
    env.step(actions.new_set(8))
    for name in ("S8", "C8", "M8", "P8"):
        env.step(actions.play(f"{name}@spring"))
    env.step(actions.COMMIT)
    env.step(actions.discard("C3@spring"))
    view = env.view("player_1")
    assert card_names(view.known[0], 0) == "C2"
    assert all(parse_card("C2@spring") in listed(state["hands"][0]) for state in resamples(view, 20))


def test_cards_moved_under_a_stock_keep_their_backs():
    whole = [*FACE_NAMES, "W"]
    env = make("seasons")
    mixed = [*whole[:12], "C1@summer", "C2@summer", *whole[12:], "C3@summer"]
    env.reset(seed=0, options={"decks": [mixed, whole[3:]]})
    view = env.view("player_1")
    assert view.stock_backs[0] == ["spring", *[None] * 42, "summer", "summer"]
    bottoms = {frozenset(map(card_name, stock_of(state, 0)[-2:])) for state in resamples(view, 60)}
    assert len(bottoms) == 3
    assert set().union(*bottoms) == {"C1@summer", "C2@summer", "C3@summer"}


def test_a_card_from_a_rivals_stock_is_one_of_that_deck():
    env = env_at(GAME, hands=["C8 M8", "S1"], stocks=["P1 P2", "C5@spring C6@spring S3"], piles=["", "S4"])
    env.step(actions.stock("summer"))
    hands = Counter(
        card_names(listed(state["hands"][0]), 0) for state in resamples(env.view("player_1"), 300)
    )
    # Two of its own deck's C8 M8 P1 P2, and either C5 or C6.
    assert len(hands) == 6 * 2
    assert all(("C5" in hand) != ("C6" in hand) for hand in hands)


def twin_wilds(own, foreign):
    """Spring has drawn one card from each deck, both of which hold a spring Wild, and discards a Wild."""
    rest = {"W": "C1", "C1": "W", "W@spring": "C2@spring", "C2@spring": "W@spring"}
    env = env_at(
        GAME,
        hands=[f"{own} M8@summer", "S1 S2"],
        stocks=[rest[own], f"{foreign} {rest[foreign]} S3"],
        known=["M8@summer", ""],
        piles=["", "S4"],
    )
    env.step(actions.stock("summer"))
    env.step(actions.discard("W@spring"))
    return env


def test_a_shown_wild_does_not_give_away_its_deck():
    from_own, from_rivals = twin_wilds("W", "C2@spring"), twin_wilds("C1", "W@spring")
    view = from_own.view("player_1")
    assert view == from_rivals.view("player_1")
    assert from_own.view("player_0") != from_rivals.view("player_0")
    states = resamples(view, 100)
    assert {card_names(listed(state["hands"][0]), 0) for state in states} == {
        "C1 M8@summer",
        "C2 M8@summer",
        "M8@summer W",
    }
    assert all(cards_of(state) == cards_of(from_own._tables.states[0]) for state in states)


def test_a_shown_wild_is_traced_once_its_twin_appears():
    env = twin_wilds("W", "C2@spring")
    env.step(actions.stock("summer"))
    assert {stock_of(state, 0)[0] for state in resamples(env.view("player_1"), 20)} == {
        parse_card("C1@spring")
    }
    env.step(actions.discard("W@spring"))
    assert card_names(env.view("player_1").unseen[0], 0) == "C1"


@pytest.mark.parametrize("players", [2, 3, 4])
def test_resampling_keeps_the_view_and_the_cards_through_captures(players):
    batch = make_batch("seasons", 24, seed=players, players=players, target_score=5000)
    batch.reset()
    changed = 0
    for step in range(2400):
        batch.step(batch.sample_actions())
        if step % 80:
            continue
        seats = np.full(24, step // 80 % players)
        views = batch.views(seats)
        again = Tables.resampled(views, np.arange(24) + step)
        assert again.views(seats=seats).records.tobytes() == views.records.tobytes()
        assert (again.states["held"] == np.bitwise_count(again.states["hands"])).all()
        assert cards_of(again.states[0]) == cards_of(batch.tables.states[0])
        changed += (again.states["hands"] != batch.tables.states["hands"]).any()
    assert batch.tables.states["round"].min() > 1
    assert changed > 25


@pytest.mark.slow
def test_a_rivals_move_tells_no_more_than_it_shows():
    """In two states that a seat cannot tell apart, the same face-up move leaves it the same view."""
    batch = make_batch("seasons", 64, seed=1, players=3, target_score=5000)
    batch.reset()
    compared, lanes = 0, np.arange(64)
    for step in range(1500):
        chosen, seats = batch.sample_actions(), (batch.tables.player + 1) % 3
        other = Tables.resampled(batch.views(seats), lanes + 64 * step)
        same = other.views().action_mask[lanes, chosen].astype(bool) & (chosen >= actions.TAKE)
        same &= other.play(np.where(same, chosen, WAIT)).status == PLAYING
        batch.step(chosen)
        which = np.flatnonzero(same)
        views = (tables.views(which, seats[which]).records.tobytes() for tables in (other, batch.tables))
        assert next(views) == next(views)
        compared += len(which)
    assert compared > 30_000


def test_a_later_shuffle_follows_the_deck_and_not_the_play():
    def next_round(hand, stock):
        env = env_at(GAME, hands=[hand, "S1"], stocks=[stock, "..."], drawn=True, seed=5)
        env.step(actions.discard(f"{hand}@spring"))
        return env._tables.states[0]

    one, other = next_round("C1", "C2 ..."), next_round("M5", "S9 P3 ...")
    assert one["stocks"].tolist() == other["stocks"].tolist()
    assert one["hands"].tolist() == other["hands"].tolist()


def test_the_observation_names_its_parts():
    env = env_at(
        GAME, hands=["C8 W W", "S1 S2"], known=["", "S2"], piles=["S8 C3", ""], areas=[[], ["M3 M4 M5 M6"]]
    )
    observation, layout = env.observe("player_0")["observation"], env.layout

    def entries(name):
        part = observation[layout[name]]
        return {int(at): float(part[at]) for at in np.flatnonzero(part)}

    assert entries("hand") == {7: 1, 53: 2}
    assert entries("known") == {37: 1}
    assert entries("piles") == {2: 1, 43: 0.5}
    assert entries("areas") == dict.fromkeys(range(54 + 14, 54 + 18), 1)
    assert entries("phase") == entries("to_move") == {0: 1}
    assert observation[layout["unseen"]].sum() == 110 - 3 - 1 - 2 - 4
    assert env.observe("player_1")["observation"][layout["to_move"]].tolist() == [0, 1]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_encoders_fill_their_layouts(players):
    env = make("seasons", players=players)
    env.reset(seed=0)
    game, out = env.game, np.zeros(10_000, np.float32)
    assert game.verbs.encode(env.view().record, game.rules[0], out) == game.cards_layout.size
    assert game.verbs.encode_state(env._tables.states[0], game.rules[0], out) == game.state_layout.size


def test_a_hand_of_nearly_every_card_stays_in_bounds():
    game = make_game("seasons", players=4)
    everything = [f"{face}@{season}" for season in SEASONS for face in (*FACE_NAMES[1:], "W")]
    env = env_at(
        game, hands=[["C1", *everything], "C1", "C1", "C1"], known=[everything, "", "", ""], drawn=True
    )
    assert len(env.view().legal_actions) == 213 + 48 + 12  # discards, runs and sets
    for name in env.agents:
        assert env.observation_space(name).contains(env.observe(name))
    assert env.state_space.contains(env.state())
