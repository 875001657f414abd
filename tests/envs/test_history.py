"""What a seat remembers: its history, its information state and its tokens."""

import json
import pickle
import random
from collections import defaultdict

import numpy as np
import pytest

from fishing_deals import play, start
from playing import every_game, every_table, random_steps, started, transcript
from referee import NAME
from seasons_moves import at, do
from sunwise.envs import Event, make, make_batch
from sunwise.envs.core.tables import Tables
from sunwise.envs.seasons.cards import card_name

pytestmark = pytest.mark.rules


def in_words(events, name=NAME.__getitem__):
    return [" ".join([event.kind, str(event.seat), *map(name, event.cards)]) for event in events]


def remembered(view):
    """All that tells of the past, in every form that an agent can get."""
    tokens = view.observation("history").tolist()
    return view.history, view.information_state, tokens, json.dumps(view.as_json())


def test_a_fishing_round_is_told_in_the_order_of_play():
    hands = ["Hive Sap 1a 1b 2a 2b 3a 3b", "5a 5b 6a 6b 7a 7b 9a 9b"]
    env = start("dovolno", hands, "8a 8b 4a Fox 10a Bullfinch 12a Thaw", "blank5 Nightingale flowers")
    play(env, "Hive 8b 5a Sap stop")
    history = env.view("player_1").history
    assert in_words(history[:16]) == [
        "deal 0",
        "trump None Titmouse letter1 1a 1b",
        "hand 1 5a 5b 6a 6b 7a 7b 9a 9b",
        "table None Thaw 4a 8a 8b Fox 10a Bullfinch 12a",
        *("play 0 Hive", "choose 0 8b", "capture 0 Hive 8b", "draw 0 blank5"),
        *("play 1 5a", "capture 1 blank5 5a", "draw 1 Nightingale"),
        *("play 0 Sap", "capture 0 Sap 4a", "draw 0 flowers", "asked 0", "stop 0"),
    ]
    harvest = env.game.lines.index("Harvest")
    scored = Event("score", 0, value=5), Event("line", 0, value=harvest), Event("score", 1, value=0)
    assert history[16:20] == (*scored, Event("deal", 1, value=2))
    assert [event.action for event in history if event.action is not None] == env.record().actions


def test_a_card_drawn_in_seasons_is_told_to_its_drawer_alone():
    env = at("C1 C2 C3 C4 M9", "P1 P5 P9", stocks=["S7 S8", "S1"], piles=["M1 M2", ""], drawn=False)
    do(env, "stock spring; run C1 C2 C3 C4; discard M9; take M9@spring")
    own, rival = (in_words(env.view(name).history, card_name) for name in env.agents)
    plays = [f"play 0 C{month}@spring" for month in range(1, 5)]
    public = ["top 0", "open 0", *plays, "commit 0", "discard 0 M9@spring", "take 1 M9@spring"]
    assert own[own.index("draw 0") :] == ["draw 0", "hand 0 S7@spring", *public]
    assert rival[rival.index("draw 0") :] == ["draw 0", *public]
    assert not any("S7" in words or "S8" in words for words in rival)


@pytest.mark.parametrize("dealer", range(3))
def test_a_rival_that_declines_reaping_leaves_no_trace(dealer):
    watcher, table = "7a 7b 8a 8b 9a 9b 10a", "10b 11a 12a 12b Hive Boar"
    reapers = ["Titmouse letter1 1a 1b 5a 5b 6a", "Maslenitsa letter2 2a 2b 3a 3b 4a"]
    mixed = ["Titmouse letter1 2a 2b 5a 5b 6a", "Maslenitsa letter2 1a 1b 3a 3b 4a"]
    asked, unasked = (start("dovolno", [*hands, watcher], table, dealer=dealer) for hands in (reapers, mixed))
    first = ["letter1", "letter2", "7a"][dealer]
    for moves, others in ("", ""), ("continue", ""), ("continue", ""), (first, first):
        play(asked, moves), play(unasked, others)
        views = asked.view("player_2"), unasked.view("player_2")
        assert remembered(views[0]) == remembered(views[1])
        assert pickle.dumps(views[0].batch.told()) == pickle.dumps(views[1].batch.told())
        imagined = [view.resampled(1).view("player_0") for view in views]
        assert remembered(imagined[0]) == remembered(imagined[1])
    for seat in 0, 1:
        calls = [
            event for event in asked.view(f"player_{seat}").history if event.kind in ("asked", "decline")
        ]
        assert calls == [Event("asked", seat), Event("decline", seat, 49)]


def test_the_order_of_moves_tells_equal_views_apart():
    hands = ["1a 2a 3a 3b 4a 4b 9a 9b", "5a 5b 6a 6b 7a 7b 10a 10b"]
    table, stock = "8a 8b Hive 12a 12b Bullfinch Snow Hare", "Fox Boar Sap Thaw flowers blank7"
    envs = [start("prigorok", [f"{hands[0]} 1b 2b", f"{hands[1]} 11a Bee"], table, stock) for _ in range(2)]
    play(envs[0], "1a 5a 2a 6a"), play(envs[1], "2a 5a 1a 6a")
    first, second = (env.view() for env in envs)
    assert (first.hand, first.table, first.captures) == (second.hand, second.table, second.captures)
    assert first.information_state != second.information_state


def test_information_states_are_equal_exactly_when_the_seat_has_seen_the_same():
    """One table and hand meet random rival's hands and stocks, so that many matches look alike."""
    chance, by_state, by_seen = random.Random(0), defaultdict(set), defaultdict(set)
    env = make("dovolno", months=[2, 4, 8], hand_size=2, table_size=4, rounds=1)
    for match in range(300):
        hidden = chance.sample([6, 7, 14, 15, 30, 31], 6)
        env.reset(options={"dealer": match % 2, "deals": [[4, 12, *hidden[:2], 5, 13, 28, 29, *hidden[2:]]]})
        seen = (env.view("player_0").record.tobytes(),)
        for action in random_steps(env, match):
            view = env.view("player_0")
            seen += (view.record.tobytes(),)
            by_state[view.information_state].add(seen), by_seen[seen].add(view.information_state)
            seen += (action,)
    assert {len(each) for each in [*by_state.values(), *by_seen.values()]} == {1}
    assert 100 < len(by_state) < 1000


@pytest.mark.slow
@every_table
def test_history_shows_no_hidden_card(game, players):
    """Worlds that differ in hidden cards are told alike, for as long as the seat's views stay alike."""
    env, compared = started(game, players=players), 0
    for step, action in enumerate(random_steps(env, limit=80)):
        name = env.agents[step % players]
        real, twin = env.clone(), env.view(name).resampled(step)
        assert remembered(twin.view(name)) == remembered(real.view(name))
        if twin.agent_selection == real.agent_selection and action in twin.view().legal_actions:
            real.step(action), twin.step(action)
            if real.view(name) == twin.view(name) and real.view(name).round == env.view().round:
                compared += not np.array_equal(real.state(), twin.state())
                assert remembered(twin.view(name)) == remembered(real.view(name))
    assert compared or game != "seasons"


@every_table
def test_a_resampled_rival_remembers_its_made_up_hand_and_not_the_viewers(game, players):
    env = started(game, players=players)
    viewer = env.view("player_0")
    rival = viewer.resampled(3).view("player_1")
    hands = [(event.seat, sorted(event.cards)) for event in rival.history if event.kind == "hand"]
    assert hands == [(1, sorted(rival.hand))]


@every_game
def test_a_pickled_view_holds_its_own_history_and_nothing_more(game):
    env = started(game)
    transcript(env, limit=9)
    view, twin = env.view(), env.resampled(seed=1).view()
    assert pickle.dumps(view) == pickle.dumps(twin)
    assert remembered(pickle.loads(pickle.dumps(view))) == remembered(view)


@every_table
def test_history_only_grows_and_earlier_views_keep_theirs(game, players):
    env = started(game, players=players, **({"max_steps": 400} if game == "seasons" else {}))
    views = [env.view("player_0") for _ in random_steps(env)]
    last = env.view("player_0").history
    env.reset()
    transcript(env)
    histories = [view.history for view in views[::7]]
    assert all(history == last[: len(history)] for history in histories)
    assert len(histories[0]) < len(histories[-1])
    assert last[-1].kind == "end"


@every_game
def test_history_adds_up_to_the_scores_and_agrees_with_the_record(game):
    env = started(game, rounds=3)
    live = [env.view().history for _ in random_steps(env)]
    record, history = env.record(), env.view().history
    assert [event.value for event in history if event.kind == "score"] == np.ravel(record.scores).tolist()
    views = record.positions().views
    assert [views[index].history for index in range(0, len(views), 11)] == live[::11]


@every_game
@pytest.mark.parametrize("threads", [1, 2])
def test_a_lane_of_a_batch_remembers_as_one_environment_does(game, threads):
    options = {"rounds": 2, "encoder": "history", **({"max_steps": 150} if game == "seasons" else {})}
    batch, env, ends = make_batch(game, 4, seed=5, threads=threads, **options), started(game, 5, **options), 0
    batch.reset()
    for number in range(400):
        actions, before = batch.sample_actions(), env.last_round
        step = batch.step(actions)
        env.step(actions[0])
        assert step.round_ended[0] == (env.last_round is not before)
        if step.terminated[0] or step.truncated[0]:
            assert np.array_equal(step.final_observation[0], env.view().observation("history"))
            env.reset()
            ends += 1
        if number % 13 == 0:
            assert batch.views()[0].history == env.view().history
            assert np.array_equal(step.observation[0], env.last()[0]["observation"])
    assert ends >= 2


@every_game
def test_saved_tables_go_on_with_their_histories(game):
    batch = make_batch(game, 3, seed=0)
    batch.reset()
    for _ in range(30):
        batch.step(batch.sample_actions())
    saved, restored = batch.tables.saved(), Tables(batch.game, 3)
    restored.restore(saved)
    actions = batch.sample_actions()
    restored.play(actions), batch.tables.play(actions)
    assert [view.history for view in restored.views()] == [view.history for view in batch.views()]
    restored.restore({name: array for name, array in saved.items() if name not in ("tape", "marks")})
    assert {view.history[0].kind for view in restored.views()} == {"position"}


def test_tokens_are_the_present_round_from_the_viewers_seat():
    hands = ["Hive Sap 1a 1b 2a 2b 3a 3b", "5a 5b 6a 6b 7a 7b 9a 9b"]
    table, stock = "8a 4a Fox 10a Bullfinch 12a Thaw Titmouse", "blank5 Nightingale flowers"
    env = start("dovolno", hands, table, stock, encoder="history")
    play(env, "Hive 5a Sap stop 6a")
    tokens = env.observe("player_0")["observation"]
    names = [env.encoder.token_name(token) for token in tokens]
    assert names[0] == "+1 deal"  # of the second round
    opening = 1 + 4 + 8 + 8  # the deal, the trump month, the hand and the table
    drawn = NAME.index("blank5")
    assert names[opening : opening + 3] == [
        f"+1 {env.action_name(NAME.index('6a'))}",
        f"+1 draw {drawn}",
        "padding",
    ]
    assert tokens.max() < env.encoder.vocabulary


@every_table
def test_a_batchs_arrays_agree_with_its_single_views(game, players):
    batch = make_batch(game, 6, seed=1, players=players)
    batch.reset()

    def as_listed(name, row):
        if name in ("hand", "table", "unseen", "active"):
            return np.repeat(np.arange(len(row)), row).tolist()
        if name in ("captures", "played", "known"):
            return [as_listed("hand", each) for each in row]
        if name == "piles":
            return [each[each >= 0].tolist() for each in row]
        return (
            None
            if (name, row.tolist()) in (("pending", -1), ("dug", -1), ("trump_month", 0))
            else row.tolist()
        )

    for _ in range(8):
        for _ in range(7):
            batch.step(batch.sample_actions())
        views = batch.views()
        names = {name for name in views[0].fields if hasattr(views, name)} - {"players"}
        assert {"seat", "round", "scores", "phase", "hand", "hand_sizes"} <= names
        for name in names:
            for row, view in zip(getattr(views, name), views, strict=True):
                value = getattr(view, name)
                value = {"hand": sorted, "known": lambda it: list(map(sorted, it))}.get(name, lambda it: it)(
                    value
                )
                assert as_listed(name, row) == value, name
        assert views.from_viewer(views.scores)[:, 0].tolist() == [view.scores[view.seat] for view in views]
