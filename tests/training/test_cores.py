"""One run on several cores, and learning from a share of its decisions."""

import numpy as np
import pytest
import torch

from sunwise.configs.errors import InputError
from sunwise.training import Algorithm, SelfPlay, SelfPlayPPO, load_config
from sunwise.training.runs import state
from tiny_runs import TINY, no_pictures  # noqa: F401

SHARED = {
    "steps": 6000,
    "keep_share": 0.5,
    "network.critic_sees_hidden": True,
    "league.snapshot_every": 2000,
    "ppo.games": 1024,
    "ppo.rollout": 2000,
    "ppo.batch_size": 512,
}


def same(first, second):
    others = second.policy.arrays()
    return all(np.array_equal(array, others[name]) for name, array in first.policy.arrays().items())


def collected(**changes):
    model = SelfPlay(load_config(TINY, SHARED | changes))
    model.collect_rollouts()
    return model, model.rollout_buffer


def test_the_key_shards_is_read_and_does_nothing():
    assert load_config(TINY, {"shards": 3}) == load_config(TINY)


def test_a_run_on_threads_resumes_exactly(tmp_path):
    config = load_config(TINY, SHARED | {"threads": "auto"})
    SelfPlayPPO(config).learn(2000).save(tmp_path / "half")
    assert same(SelfPlayPPO.load(tmp_path / "half").learn(), SelfPlayPPO(config).learn())


OVERLAPPING = SHARED | {"overlap": True, "steps": 10_000, "network.centring": 0.1}


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["ppo", "mmd", "dmc"])
def test_the_weights_depend_on_overlap_and_not_on_the_threads(algorithm):
    one, two, in_turn = (
        SelfPlay(load_config(TINY, OVERLAPPING | {"algorithm": algorithm} | changes)).learn()
        for changes in ({"threads": 1}, {"threads": 2}, {"overlap": False})
    )
    assert same(one, two) and not same(one, in_turn)


def test_an_overlapping_run_resumes_with_its_waiting_rollout():
    config = load_config(TINY, OVERLAPPING | {"threads": 2})
    first, resumed = SelfPlay(config).learn(1), SelfPlay(config)
    assert first.rollout_buffer.ready(False).sum() > 1000
    state.restore(resumed, state.capture(first))
    assert same(resumed.learn(), SelfPlay(config).learn())


def test_an_overlapping_run_learns_from_each_decision_once(monkeypatch):
    model, sizes = SelfPlay(load_config(TINY, OVERLAPPING | {"threads": 2})), []
    monkeypatch.setattr(model.algorithm, "update", lambda rollout: sizes.append(rollout.size))
    model.learn()
    waiting = len(model.rollout_buffer.unlearned().decisions)
    assert len(sizes) > 1 and sum(sizes) + waiting == model.num_timesteps


def test_a_run_of_one_rollout_learns_though_it_overlaps():
    config = load_config(TINY, OVERLAPPING | {"steps": 1})
    assert not same(SelfPlay(config).learn(), SelfPlay(config))


def test_a_failed_update_on_the_other_thread_stops_the_run():
    config = load_config(TINY, OVERLAPPING | {"threads": 2, "ppo.learning_rate": 1e20})
    with pytest.raises(InputError, match="training diverged"):
        SelfPlay(config).learn()


def test_centring_adds_the_gradient_of_its_penalty():
    policy = SelfPlay(load_config(TINY, {"network.centring": 0.3})).policy
    sums = torch.tensor([[1.0, -2.0], [3.0, 4.0], [-1.0, 7.0]], requires_grad=True)
    expected = torch.autograd.grad(sums.relu().sum() + 0.3 * (sums.mean(0).square() / 2).mean(), sums)
    torch.testing.assert_close(torch.autograd.grad(policy._relu(sums * 1).sum(), sums), expected)


def test_a_thinned_rollout_has_the_same_means_on_average():
    """Of an advantage times anything, as a gradient is, and of anything weighted, as the entropy is."""
    _, rollout = collected()
    whole, values, advantages = rollout._take(np.arange(rollout.size)), rollout.values, rollout.advantages
    found = []
    for _ in range(300):
        rollout.reset(whole)
        rollout.values, rollout.advantages = values, advantages
        rollout.thin(0.25)
        counts, sizes = rollout.decisions["count"][: rollout.size], np.abs(rollout.advantages)
        found.append([rollout.size, (sizes * counts).mean(), (rollout.weights * counts).mean()])
    counts = whole.decisions["count"]
    expected = [len(counts) / 4, (np.abs(advantages) * counts).mean(), counts.mean()]
    assert np.mean(found, axis=0) == pytest.approx(expected, rel=0.02)
    assert np.abs(rollout.advantages / rollout.weights).mean() > 1.2 * np.abs(advantages).mean()


class Freezing(Algorithm):
    def start(self):
        self.policy.weights["head_bias"].requires_grad_(False)

    def loss(self, batch):
        values = self.policy(batch.observations)[1]
        slope = torch.autograd.grad(
            values.mean(), self.policy.weights["critic_input_bias"], create_graph=True
        )
        return slope[0].square().sum()


def test_a_users_algorithm_may_freeze_weights_and_take_second_derivatives():
    model = SelfPlay(load_config(TINY, SHARED | {"algorithm": Freezing}))
    before = model.policy.arrays()
    after = model.learn(1).policy.arrays()
    assert not np.array_equal(before["critic_value_weight"], after["critic_value_weight"])


def test_stable_baselines_keywords_and_a_plain_config_are_taken(tmp_path):
    SelfPlayPPO(TINY).learn(1, log_interval=4, tb_log_name="mine", progress_bar=False).save(
        tmp_path / "model"
    )
    assert (
        SelfPlayPPO.load(tmp_path / "model", print_system_info=False, force_reset=True).num_timesteps >= 200
    )
