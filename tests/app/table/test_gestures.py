"""Whole moves: Seasons gestures as engine steps, and fishing turns as scenes."""

import pytest

from fishing_deals import start
from playing import started
from referee import cards as fishing_cards
from sunwise.agents import load_agent
from sunwise.app.table.match import Match
from sunwise.app.table.moves import Gesture, seen
from sunwise.app.table.turns import make_move, moves_of
from sunwise.app.table.words import RefusalError
from sunwise.envs import make_game
from sunwise.envs.seasons.actions import NEW_RUN
from sunwise.envs.seasons.cards import card_names, parse_cards
from sunwise.envs.seasons.positions import env_at

pytestmark = pytest.mark.slow

GAME = make_game("seasons")
MOVES = moves_of(GAME)


def cards(typed):
    return parse_cards(typed, 0)


def position(hand, own=(), rival=(), drawn=True, **more):
    return env_at(GAME, [hand, "S1 S2"], areas=[list(own), list(rival)], drawn=drawn, **more)


def readings(env, typed):
    events = [offer.event for offer in MOVES.plays(env.view(), cards(typed))]
    return sorted((e["verb"], card_names(e["cards"], 0), *filter(None, e.get("stands", ()))) for e in events)


def test_each_meaning_of_a_wild_is_a_reading():
    env = position("C4 C5 C6 W W P9")
    assert readings(env, "C6 W C4 C5") == [("meld", "C4 C5 C6 W", 7), ("meld", "W C4 C5 C6", 3)]
    with pytest.raises(RefusalError, match="several ways"):
        MOVES.resolve(env.view(), Gesture(kind="meld", cards=cards("C4 C5 C6 W")))
    months = set()
    for reading in 0, 1:
        env = position("C4 C5 C6 W W P9")
        for action in MOVES.resolve(
            env.view(), Gesture(kind="meld", cards=cards("C4 C5 C6 W"), reading=reading)
        ):
            env.step(action)
        months.add(env.view().melds[0].month)
    assert months == {3, 4}


def test_plays_that_need_more_than_one_card_at_a_time():
    assert readings(position("C3 C4 C5 C6 W C8 P1"), "C3 C4 C5 C6 W C8") == [("meld", "C3 C4 C5 C6 W C8", 7)]
    assert readings(position("W C9 P1", rival=["C4 C5 C6 C7"]), "W C9") == [("lay", "W C9", 8)]
    assert readings(position("C11 C12 NY C1 P5"), "C1 NY C11 C12") == [("meld", "C11 C12 NY C1")]
    assert readings(position("M5 P1", rival=["M3 M4 W M6", "C5 P5 S5 M5"]), "M5") == [
        ("lay", "M5"),
        ("steal", "M5"),
    ]


def test_a_dig_and_its_meld_are_one_gesture():
    env = position("C8 M8 P8", drawn=False, piles=["S8 C2", ""])
    for action in MOVES.resolve(
        env.view(), Gesture(kind="meld", cards=cards("C8 M8 P8"), dig=cards("S8")[0])
    ):
        env.step(action)
    assert (env.view().hand, env.view().phase, len(env.view().melds[0].cards)) == (cards("C2"), "acting", 4)


def test_a_stolen_wild_is_refused_until_the_next_turn():
    env = position("M5 M7 P1", rival=["M3 M4 W M6"])
    for action in MOVES.resolve(env.view(), Gesture(kind="steal", cards=cards("M5"), target=0)):
        env.step(action)
    with pytest.raises(RefusalError, match="same turn"):
        MOVES.resolve(env.view(), Gesture(kind="lay", cards=cards("M7 W@summer"), target=0))


def test_the_limit_on_steps_ends_a_match_in_the_middle_of_a_gesture():
    game = make_game("seasons", max_steps=10)
    env = env_at(game, ["C4 C5 C6 C7 C8 C9 C10 P1 P2 P3 P4 S9", "S1 S2"], drawn=True)
    match = Match(env, 0, [load_agent("greedy", game)], load_agent("greedy", game))
    match.move(Gesture(kind="meld", cards=cards("P1 P2 P3 P4")), 0)
    match.move(Gesture(kind="meld", cards=cards("C4 C5 C6 C7")), 1)
    assert match.view.over and match.sheet[-1]["verb"] == "cut"


@pytest.mark.parametrize(
    ("hand", "kind", "selected", "code"),
    [
        ("C4 C5 C6 P9", "meld", "C4 C5 C6", "too_few"),
        ("C4 C5 C6 C8 P9", "meld", "C4 C5 C6 C8", "gap"),
        ("C4 C5 C6 P7 P9", "meld", "C4 C5 C6 P7", "mixed"),
        ("C4 C5 C6 NY P9", "meld", "C4 C5 C6 NY", "holiday"),
        ("C4 C5 C6 HB P9", "meld", "C4 C5 C6 HB", "birthday"),
        ("C4 C5 C6 C7", "meld", "C4 C5 C6 C7", "keep_one"),
        ("C4 C5 C6 P9", "meld", "C4 C5 C6 C7", "not_in_hand"),
        ("C5 P9", "steal", "C5", "steal"),
        ("W P9", "lay", "W", "lone_wild"),
        ("C5 P9", "draw", "", "already_drawn"),
    ],
)
def test_a_refusal_names_its_reason(hand, kind, selected, code):
    view = position(hand, rival=["M3 M4 W M6"]).view()
    with pytest.raises(RefusalError) as refused:
        MOVES.resolve(view, Gesture(kind=kind, cards=cards(selected), target=None if kind == "meld" else 0))
    assert refused.value.code == code


def test_every_play_that_the_engine_allows_can_be_made_by_a_gesture():
    def shape(event):
        return event["verb"], event["meld"], event.get("stands"), sorted(event["cards"])

    verbs = []
    for seed in range(3):
        env = started("seasons", seed, players=4, rounds=1)
        agent = load_agent("random", env, seed)
        while not env.view().over:
            move = make_move(env, agent.act)
            if move.actions[0] >= NEW_RUN:
                view = seen(move.before, move.mover)
                made = MOVES.offer(view, move.actions)
                assert shape(made.event) in [shape(o.event) for o in MOVES.plays(view, made.gesture.cards)]
                assert set(made.gesture.cards) & set(MOVES.usable(view))
                verbs.append(made.event["verb"])
    assert min(map(verbs.count, ("meld", "lay", "steal"))) >= 5


def test_a_fishing_turn_is_shown_one_card_at_a_time():
    hands = ["Hive Sap 1a 2a 3a 5a 6a 7a", "9a 9b 10a 10b 12a 12b 6b 7b"]
    env = start("dovolno", hands, "8a 4a 1b Titmouse 2b 3b 5b 11a", "Solstice")
    (laid,), (drawn,) = fishing_cards("6a"), fishing_cards("Solstice")
    first, second = make_move(env, lambda _: laid).scenes(1)
    assert (first.event["verb"], first.board["spot"], len(first.board["seats"][0]["hidden"])) == (
        "play",
        laid,
        7,
    )
    assert second.event == {"verb": "turn_take", "seat": 0, "cards": [drawn], "took": [laid]}
    assert laid in second.board["table"] and laid not in first.board["table"]


@pytest.mark.parametrize("game", ["dovolno", "prigorok", "koikoi", "seasons"])
def test_scenes_account_for_every_capture_and_point(game):
    env = started(game, rounds=4)
    agent, taken = load_agent("random" if game != "seasons" else "greedy", env, 0), [set(), set()]
    while not env.view().over:
        for board, event in make_move(env, agent.act).scenes(0):
            if event["verb"].endswith("_take"):
                taken[event["seat"]] |= {*event["cards"], *event["took"]}
            if "totals" in event:
                assert [sum(lines.values()) for lines in event["lines"]] == event["points"]
                assert taken == [set(seat.get("captures", ())) for seat in board["seats"]]
                taken = [set(), set()]
