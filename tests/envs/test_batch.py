"""The batch contract, on every game."""

import copy
import pickle

import numpy as np
import pytest

from playing import every_game, every_table, is_over, started
from sunwise.agents import load_agent
from sunwise.envs import make, make_batch
from sunwise.envs.core import buffer_pool

pytestmark = pytest.mark.rules
FIELDS = (
    "observation",
    "action_mask",
    "player",
    "rewards",
    "terminated",
    "truncated",
    "final_scores",
    "final_observation",
)


def arrays(step):
    return [getattr(step, field) for field in FIELDS]


@every_table
@pytest.mark.parametrize(("encoder", "reward"), [("cards", "margin"), ("rich", "win")])
def test_a_lane_equals_a_single_game_across_restarts(game, players, encoder, reward):
    options = {"players": players, "rounds": 2, "encoder": encoder, "reward": reward}
    batch, env = make_batch(game, 3, seed=4, **options), started(game, 4, **options)
    step, bot, matches = batch.reset(), load_agent("greedy", batch), 0
    while matches < 2:
        seen, mover = env.observe(env.agent_selection), env.agent_selection
        assert mover == f"player_{step.player[0]}"
        assert np.array_equal(step.observation[0], seen["observation"])
        assert np.array_equal(step.action_mask[0], seen["action_mask"])
        assert batch.views()[0] == env.view()
        assert np.array_equal(batch.state()[0], env.state())
        actions = batch.sample_actions()
        actions[0] = bot.act(env.view())
        step = batch.step(actions)
        env.step(actions[0])
        assert step.rewards[0] == pytest.approx(list(env.rewards.values()))
        assert step.terminated[0] == is_over(env)
        if is_over(env):
            assert step.final_scores[0].tolist() == env.infos[mover]["scores"]
            assert np.array_equal(step.final_observation[0], env.observe(mover)["observation"])
            assert np.array_equal(step.final_observation_for(1)[0], env.observe("player_1")["observation"])
            env.reset()
            matches += 1


@every_game
def test_threads_change_nothing_and_returned_arrays_never_change(game):
    one, two = (make_batch(game, 9, seed=0, rounds=1, threads=threads) for threads in (1, 2))
    one.reset(), two.reset()
    bot, kept, late = load_agent("greedy", one), [], []
    for _ in range(200):
        actions = bot.act_batch(one.views())
        kept.append(copy.deepcopy(arrays(one.step(actions))))
        late.append(two.step(actions))
    assert any(step.terminated.any() and not step.terminated.all() for step in late)
    for expected, step in zip(kept, late, strict=True):
        assert all(map(np.array_equal, arrays(step), expected))
    two.close()


@every_game
def test_one_illegal_action_changes_no_lane(game):
    batch = make_batch(game, 4, seed=0)
    step, before = batch.reset(), batch.state()
    good = batch.sample_actions()
    for wrong in step.action_mask[3].argmin(), -1, 2**16 + good[3]:
        step.action_mask[:] = 1  # the caller's copy is not what actions are checked against
        with pytest.raises(ValueError, match="lane 3; the legal ones are"):
            batch.step([*good[:3], wrong])
    for misshapen in good[:3], good.astype(float), good[:, None], None:
        with pytest.raises(ValueError, match="expected 4 integer actions"):
            batch.step(misshapen)
    assert np.array_equal(batch.state(), before)


@every_game
def test_neighbouring_seeds_and_lanes_share_no_deal(game):
    batches = [make_batch(game, 50, seed=seed) for seed in (0, 1)]
    states = [
        row.tobytes() for batch in batches for _ in range(2) for row in (batch.reset(), batch.state())[1]
    ]
    assert len(set(states)) == 200
    batches[1].reset(seed=0)
    assert [row.tobytes() for row in batches[1].state()] == states[:50]


@every_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_copies_have_the_same_future(game, clone):
    batch = make_batch(game, 4, seed=0, rounds=1, threads=2)
    batch.reset()
    batch.step(batch.sample_actions())
    twin = clone(batch)
    futures = [[arrays(each.step(each.sample_actions())) for _ in range(50)] for each in (twin, batch)]
    np.testing.assert_equal(*futures)


@every_game
def test_views_keep_no_trace_of_another_seats_options(game):
    batch = make_batch(game, 20, seed=0)
    batch.reset()
    for _ in range(30):
        batch.step(batch.sample_actions())
        views = batch.views()
        assert not views.options[np.arange(views.options.shape[1]) >= views.counts[:, None]].any()


def test_sampled_actions_are_uniform_over_the_legal_ones():
    batch = make_batch("dovolno", 8000, seed=0)
    deal = [4 * (index % 12) + index // 12 for index in range(48)]
    batch.reset(options={"dealer": 0, "deals": [deal]})
    cards, counts = np.unique(batch.sample_actions(), return_counts=True)
    assert cards.tolist() == deal[:8]
    assert np.abs(counts - 1000).max() < 4 * (8000 * 1 / 8 * 7 / 8) ** 0.5


def test_fixed_deals_are_by_lane_and_end_with_their_match():
    deal = [4 * (index % 12) + index // 12 for index in range(48)]
    options = [{"dealer": 1, "deals": [deal]}, {"dealer": 0, "deals": [deal[::-1]]}]
    batch, env = make_batch("prigorok", 2, seed=0, rounds=1), make("prigorok", rounds=1)
    step = batch.reset(options=options)
    for lane, each in enumerate(options):
        env.reset(options=each)
        assert batch.views()[lane] == env.view()
    first = batch.state()[0]
    while not step.terminated[0]:
        step = batch.step(batch.sample_actions())
    assert not np.array_equal(batch.state()[0, :96], first[:96])


@pytest.mark.parametrize(
    ("size", "options", "message"),
    [(0, {}, "batch size"), (10**9, {}, "GiB"), (2, {"seed": -1}, "seed"), (2, {"threads": 0}, "threads")],
)
def test_bad_arguments_are_refused(size, options, message):
    with pytest.raises(ValueError, match=message):
        make_batch("dovolno", size, **options)


def test_memory_is_reused_only_once_nothing_refers_to_it(monkeypatch):
    monkeypatch.setattr(buffer_pool, "SMALL", 0)
    batch = make_batch("dovolno", 8, seed=0)
    row = batch.reset().observation[3, 1:]
    kept, addresses = row.copy(), set()
    for _ in range(12):
        step = batch.step(batch.sample_actions())
        addresses.add(step.observation.ctypes.data)
        assert np.array_equal(step.observation, batch.views().observation())
    assert np.array_equal(row, kept)
    assert len(addresses) == 2


def test_a_batch_of_many_parts_plays_as_one(monkeypatch):
    whole = make_batch("dovolno", 50, seed=0, rounds=1)
    whole.reset()
    monkeypatch.setattr("sunwise.envs.batch.PART", 7)
    parted = make_batch("dovolno", 50, seed=0, rounds=1, threads=3)
    parted.reset()
    for _ in range(60):
        actions = whole.sample_actions()
        first, second = whole.step(actions), parted.step(actions)
        for name in "observation", "action_mask", "rewards", "final_scores", "final_observation":
            assert np.array_equal(getattr(first, name), getattr(second, name))


@pytest.mark.slow
@every_table
def test_bytes_are_the_floats_scaled_and_rounded(game, players):
    floats, small = (
        make_batch(game, 37, 5, dtype=dtype, players=players, rounds=1) for dtype in ("float32", "int8")
    )
    wide, narrow, scale = floats.reset(), small.reset(), small.encoder.scale
    for _ in range(300):
        assert narrow.observation.dtype == np.int8
        assert np.array_equal(narrow.observation, np.rint(wide.observation * scale))
        assert np.array_equal(narrow.final_observation, np.rint(wide.final_observation * scale))
        assert small.single_observation_space.contains(narrow.observation[0])
        actions = floats.sample_actions()
        wide, narrow = floats.step(actions), small.step(actions)
    hand = small.layout["hand"]
    assert np.array_equal(narrow.observation[:, hand] / scale[hand], wide.observation[:, hand])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"dtype": "uint8"}, "float32 or int8"), ({"dtype": np.int8, "encoder": "rich"}, "cards, not rich")],
)
def test_bytes_are_for_the_cards_encoder_alone(options, message):
    with pytest.raises(ValueError, match=message):
        make_batch("dovolno", 2, **options)
