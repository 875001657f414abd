"""Other writers, forks, workers and devices."""

import os
import pickle
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
import torch

from mishaps import forked
from playing import started
from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import write_new
from sunwise.envs import make_batch
from sunwise.evaluation.jobs import cluster
from sunwise.training.sweeps.devices import Devices


def test_of_two_writers_one_is_refused_and_no_draft_is_left(tmp_path):
    path = tmp_path / "out"
    (tmp_path / ".out.0123abcd.draft").write_text("from a killed writer")

    def slowly(file):
        file.write(b"the slow one")
        assert [each.name for each in tmp_path.iterdir()] == [".out.0123abcd.draft"]  # a kill would add none
        write_new(path, b"the quick one")

    with pytest.raises(InputError, match="already exists"):
        write_new(path, slowly)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"the quick one"


def test_a_threaded_batch_goes_on_in_a_forked_child():
    batch = make_batch("dovolno", 64, 0, threads=2)
    batch.reset()
    assert forked(lambda: batch.step(batch.sample_actions())) == 0


@pytest.mark.parametrize("mode", [None, "sync", "async"])
def test_the_lanes_of_a_vector_environment_get_their_own_deals(mode):
    envs = gymnasium.make_vec("sunwise/koikoi-v0", 3, mode, seed=4, rounds=1)
    alone = [gymnasium.make("sunwise/koikoi-v0", seed=4 + lane, rounds=1).reset()[0] for lane in range(3)]
    assert np.array_equal(envs.reset()[0], alone) and len(np.unique(alone, axis=0)) == 3
    with pytest.raises(ValueError, match=r"illegal action 49.*action_mask"):
        envs.step(np.full(3, 49))
    envs.close(**{"terminate": True} if mode == "async" else {})


def test_an_illegal_action_names_the_mask_and_survives_a_pipe():
    with pytest.raises(ValueError, match="action_mask") as refusal:
        started("dovolno").step(49)
    for again in pickle.loads(pickle.dumps(refusal.value)), type(refusal.value)(refusal.value):
        assert str(again) == str(refusal.value)


@pytest.mark.parametrize(("mode", "kind"), [("rgb_array_list", np.ndarray), ("ansi_list", str)])
def test_gymnasium_collects_frames(mode, kind):
    env = gymnasium.make("sunwise/koikoi-v0", rounds=1, render_mode=mode)
    env.reset(seed=0)
    env.step(int(env.unwrapped.action_masks().argmax()))
    assert [type(frame) for frame in env.render()] == [kind, kind]


def test_each_run_of_a_sweep_has_a_gpu_of_its_own_or_none(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    devices = Devices(SimpleNamespace(is_single=False, cluster=None))
    assert [devices.take(run, wanted) for run, wanted in enumerate(["cuda", "auto", "cuda"])] == [
        "cuda:0",
        "cpu",
        "cuda:1",
    ]
    assert not devices.has_room("cuda")
    devices.give_back(0)
    assert devices.take(3, "cuda") == "cuda:0"


def test_a_ray_task_that_reserved_no_gpu_sees_none(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1")
    monkeypatch.setattr(cluster, "perform", lambda *_: os.environ["CUDA_VISIBLE_DEVICES"])
    assert (cluster.perform_without_gpus(b"", b""), os.environ["CUDA_VISIBLE_DEVICES"]) == ("", "0,1")
