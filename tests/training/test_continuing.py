"""Going on from an agent or from a checkpoint keeps what was there."""

import copy
import json
import random
from collections import Counter, UserList, defaultdict, deque
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import torch
from stable_baselines3.common.callbacks import StopTrainingOnMaxEpisodes

from sunwise.agents import load_agent
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs import make_batch
from sunwise.training import Algorithm, SelfPlay, SelfPlayPPO, load_config, make_gym_env, train
from sunwise.training.config import as_written, read_config
from sunwise.training.continuing import SAFE_RATES, WITHOUT_CRITIC
from sunwise.training.runs import state
from sunwise.training.runs.trees import Trees
from tiny_runs import TINY, no_pictures  # noqa: F401

SAFE, SAFER = SAFE_RATES["ppo.learning_rate"], WITHOUT_CRITIC["ppo.learning_rate"]


@pytest.mark.parametrize("name", ["ppo", "hard", "ppo,version=1"])
@pytest.mark.parametrize("network", [{}, {"network": {"width": 96, "head": 48}}])
def test_a_run_begins_with_the_very_agent_that_it_names(name, network):
    model = SelfPlay(load_config(TINY | network | {"start_from": name}))
    for key, array in load_agent(name, model.games[0]).network.weights.items():
        assert np.array_equal(model.policy.arrays()[key], array), key


def test_a_preset_gives_way_to_safe_rates_but_the_user_does_not(tmp_path):
    config = load_config("seasons-quick", {"start_from": "hard"})
    assert (config.ppo.learning_rate, config.imitation.steps, config.reward) == (SAFER, 0, "equity")
    assert config.ppo.gae_lambda == 1  # search taught it, so it has no critic to lean on
    config = load_config("seasons-quick", {"start_from": "hard,version=2"})
    assert (config.ppo.learning_rate, config.ppo.gae_lambda < 1) == (SAFE, True)
    config = load_config(
        "dovolno-quick", {"start_from": "hard", "PPO.learning_rate": 0.5, "reward": "margin"}
    )
    assert (config.ppo.learning_rate, config.reward) == ([0.5], "margin")
    assert load_config({"game": "dovolno", "start_from": "ppo", "ppo": {"entropy": 1}}).ppo.entropy == [1]
    assert load_config("ppo-dovolno-start").ppo.learning_rate == [1.5e-3, 0]  # a recipe, as it is written
    (printed := tmp_path / "mine.yaml").write_text(load_config("dovolno-quick").to_yaml())
    assert load_config(printed, {"start_from": "ppo"}).ppo.learning_rate == SAFER


def test_a_run_that_silently_began_with_version_1_is_read_so(tmp_path):
    text = load_config(TINY | {"start_from": "ppo,version=1"}).to_yaml()
    (tmp_path / "config.yaml").write_text(text.replace("ppo,version=1", "ppo"))
    assert load_config(tmp_path).to_yaml() == text


def wins(ended):
    return ended.winners * 1.0


def points_and_wins(ended):
    return ended.points + 5.0 * ended.winners


def points(ended):
    return ended.points * 1.0


def test_a_reward_for_the_match_reaches_every_round():
    horizons = [load_config(TINY | {"reward": each}).ppo.horizon for each in (wins, points_and_wins, points)]
    assert horizons == ["match", "match", "round"]
    with pytest.raises(InputError, match=r"needs ppo\.horizon: match"):
        load_config(TINY | {"reward": wins}, {"ppo.horizon": "round"})


class Orthogonal(torch.nn.Module):
    def __init__(self, observation_size, num_actions):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.linalg.qr(torch.randn(observation_size, num_actions + 1))[0])
        assert not self.weight.is_contiguous()

    def forward(self, observation):
        out = observation @ self.weight
        return out[:, 1:], out[:, 0]


class Seen(NamedTuple):
    size: int


class Buffer:
    def __init__(self):
        self.batches, self.copies = deque(maxlen=3), deque(maxlen=3)


class Remembers(Algorithm):
    def __init__(self):
        self.counts, self.lists, self.nested = (
            Counter(),
            defaultdict(list),
            defaultdict(lambda: defaultdict(int)),
        )
        self.buffer, self.chance, self.sizes = Buffer(), np.random.default_rng(1), set()

    def start(self):
        self.heads = [torch.nn.Linear(2, 2)]

    def loss(self, batch):
        size = len(batch.actions)
        self.counts[size] += 1
        self.lists[size].append(Seen(size))
        self.nested[size][len(self.sizes)] += 1
        self.sizes.add(np.float32(self.chance.random()))
        self.heads[0].bias.data += 1
        self.buffer.batches.append(batch)
        self.buffer.copies.append(batch.observations.situations.clone())
        return -(self.policy.evaluate_actions(batch.observations, batch.actions)[1] * batch.returns).mean()


def test_a_resumed_run_has_all_that_its_algorithm_had(caplog):
    config = load_config(TINY | {"network": Orthogonal, "algorithm": Remembers})
    unbroken, resumed = SelfPlay(config), SelfPlay(config)
    unbroken.update()
    state.restore(resumed, state.capture(unbroken))
    for model in unbroken, resumed, unbroken, resumed:
        model.update()
    assert np.array_equal(unbroken.policy.arrays()["weight"], resumed.policy.arrays()["weight"])
    for name in "counts", "lists", "nested", "sizes":
        assert repr(sorted(getattr(resumed.algorithm, name))) == repr(
            sorted(getattr(unbroken.algorithm, name))
        )
        assert getattr(resumed.algorithm, name) == getattr(unbroken.algorithm, name)
    assert torch.equal(resumed.algorithm.heads[0].bias, unbroken.algorithm.heads[0].bias) and not caplog.text


def test_a_minibatch_that_is_kept_stays_as_it_was():
    buffer = SelfPlay(load_config(TINY | {"algorithm": Remembers})).learn().algorithm.buffer
    assert all(
        torch.equal(b.observations.situations, c) for b, c in zip(buffer.batches, buffer.copies, strict=True)
    )


def test_saved_tensors_move_to_the_runs_device():
    saving = Trees({}, torch.device("cpu"), {}, None)
    tree = json.loads(json.dumps(saving.flatten({"kept": [torch.ones(2)], "chance": random.Random(3)})))
    back = Trees(saving.arrays, torch.device("meta"), {}, None).rebuilt(tree)
    assert back["kept"][0].device.type == "meta" and back["chance"].random() == random.Random(3).random()


def test_training_goes_on_while_a_spreadsheet_holds_the_curve(tmp_path, monkeypatch):
    replace = Path.replace

    def as_on_windows(draft, path):
        if path.name == "curve.csv" and path.exists():
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    run = train(TINY, out=tmp_path / "run")
    assert run.curve["steps"].tolist() == [0, run.steps]


def test_a_run_may_only_imitate_and_says_so(tmp_path, capsys):
    (path := tmp_path / "tiny.yaml").write_text(json.dumps(TINY | {"steps": 0, "imitation": {"steps": 200}}))
    with pytest.raises(SystemExit) as ended:
        main(["train", str(path), "--rule", "penalty=2", "--out", str(tmp_path / "run")])
    printed = capsys.readouterr().out
    assert not ended.value.code and "Imitated heuristic for 2" in printed and "--rule penalty=2" in printed


def test_a_run_that_its_callback_stops_is_interrupted(tmp_path):
    def stop(stage, done, total):
        if done:
            raise StopIteration

    with pytest.raises(StopIteration):
        train(TINY, out=tmp_path, progress=stop)
    assert json.loads((tmp_path / "run.json").read_text())["status"] == "interrupted"


def test_any_sequence_is_a_list():
    assert load_config(TINY | {"players": UserList([2, 3]), "rules": {"months": range(1, 13)}}).players == [
        2,
        3,
    ]
    assert make_gym_env("dovolno", opponent=UserList(["greedy", "random"])).reset(seed=0)[1]["round"] == 1


def test_callbacks_are_told_of_episodes_as_in_stable_baselines():
    model = SelfPlayPPO(TINY | {"steps": 10**6, "reward": "win", "ppo": TINY["ppo"] | {"horizon": "match"}})
    model.learn(callback=StopTrainingOnMaxEpisodes(30))
    assert 30 <= len(model.ep_info_buffer) < 30 + model.n_envs
    assert {-1, 1} <= {episode["r"] for episode in model.ep_info_buffer} <= {-1, 0, 1}


def test_a_model_keeps_stable_baselines_seed_parameters_and_devices(tmp_path):
    model, other = SelfPlayPPO(TINY).learn(), SelfPlayPPO(TINY | {"seed": 1})
    step = make_batch("dovolno", 64, 0, encoder="rich", rounds=2).reset()

    def predicted(by):
        by.set_random_seed(5)
        return by.predict(step.observation, action_masks=step.action_mask)[0].tolist()

    model.save(tmp_path / "model")
    for source in tmp_path / "model", model.get_parameters():
        other.policy.load_arrays({name: 0 * array for name, array in other.policy.arrays().items()})
        other.set_parameters(source)
        assert all(
            np.array_equal(array, other.policy.arrays()[key]) for key, array in model.policy.arrays().items()
        )
    assert predicted(other) == predicted(model)
    with pytest.raises(InputError, match="finds no CUDA GPU cuda:99"):
        SelfPlayPPO.load(tmp_path / "model", device=torch.device("cuda:99"))


class Anneals:
    def __init__(self):
        self.rounds = 0

    def __call__(self, ended):
        self.rounds += len(ended.points)
        return ended.points / self.rounds


class Lazy(Remembers):
    target = None

    def update(self, rollout):
        self.target = self.target or copy.deepcopy(self.policy)
        self.target.logits(rollout.inputs(slice(2)))
        return super().update(rollout)


def test_a_reward_that_counts_and_a_target_that_is_made_late_resume_too():
    unbroken, resumed = (
        SelfPlay(load_config(TINY | {"reward": Anneals(), "algorithm": Lazy})) for _ in range(2)
    )
    assert unbroken.config.ppo.horizon == "round"
    unbroken.update()
    state.restore(resumed, state.capture(unbroken))
    for model in unbroken, resumed:
        model.update()
    assert resumed.config.reward.rounds == unbroken.config.reward.rounds
    assert np.array_equal(*(model.policy.arrays()["score_weight"] for model in (unbroken, resumed)))


def test_a_run_of_release_0_2_resumes_by_the_call_that_began_it(tmp_path):
    """It took `ppo` for version 1, the rates as they were, and returns that stop with the round."""
    asked = TINY | {"start_from": "ppo", "network": {"width": 96, "head": 48}, "reward": wins}
    first = train(as_written(read_config(asked)), out=tmp_path)
    record = json.loads((tmp_path / "run.json").read_text())
    del record["preset_digest"]
    (tmp_path / "run.json").write_text(json.dumps(record))
    assert train(asked, out=tmp_path, resume=True).config == first.config
    assert (first.config.start_from, first.config.ppo.horizon) == ("ppo,version=1", "round")
