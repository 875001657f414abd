"""A training run ends with the same weights, whatever stopped it on the way."""

import json
import os
import random
import shlex
import shutil
import signal
import threading
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from mishaps import TINY, at_report, contents, fill_disk, forked, signal_at, weights
from places import FIXTURES
from playing import every_game
from sunwise.app.cli import main
from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.evaluation.jobs import checkpoints
from sunwise.evaluation.jobs.checkpoints import LATEST, PREVIOUS, Checkpoints, fill_fields, read_checkpoint
from sunwise.training import SelfPlay, SelfPlayPPO, exploit, load_config, train
from sunwise.training.runs import state
from tiny_runs import no_pictures  # noqa: F401


def run(out, changes=None, **arguments):
    return train("dovolno-quick", TINY | (changes or {}), out=out, **arguments)


def interrupted(out, changes=None, report=8):
    with pytest.raises(KeyboardInterrupt):
        run(out, changes, progress=signal_at(report))
    return out


def steps_saved(folder):
    facts = Checkpoints(folder).load().facts
    return facts["steps"] + facts["imitation_steps"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"))


@pytest.mark.slow
@every_game
def test_a_model_restored_after_every_update_ends_as_an_unbroken_one(game, tmp_path):
    torch.set_num_threads(1)
    ppo = TINY["ppo"] | {"horizon": "match", "games": 16}
    config = load_config(f"{game}-quick", TINY | {"players": 2, "steps": 1400, "ppo": ppo})
    model, store = SelfPlayPPO(config), Checkpoints(tmp_path)
    while model.progress < 1:
        model.imitate() if model.is_imitating else model.update()
        store.save(state.capture(model))
        state.restore(model := SelfPlayPPO(config), store.load())
    np.testing.assert_equal(state.capture(model).arrays, state.capture(SelfPlayPPO(config).learn()).arrays)


@pytest.mark.slow
def test_twenty_kills_at_random_moments_change_nothing(tmp_path, monkeypatch):
    longer, out, chance = {"steps": 14_000}, tmp_path / "killed", random.Random(0)
    whole = run(tmp_path / "whole", longer)
    monkeypatch.setattr(checkpoints, "SECONDS", 0)  # so that many kills land inside a write

    def doomed():
        def kill():
            os.kill(os.getpid(), signal.SIGKILL)

        timer, calls = threading.Timer(delay, kill), count(1)

        def progress(*_):
            if (call := next(calls)) == armed_at:
                timer.start()
            if call == 7:  # a very quick machine must not finish the run
                kill()

        if not armed_at:
            timer.start()
        run(out, longer, resume=True, progress=progress)

    reached = [0]
    for _ in range(20):
        armed_at, delay = chance.randrange(6), chance.uniform(0, 0.04)
        assert forked(doomed) == -signal.SIGKILL
        reached.append(steps_saved(out) if Checkpoints(out).load() else 0)
    assert reached == sorted(reached) and len(set(reached)) > 5
    resumed = run(out, longer, resume=True)
    assert weights(out) == weights(whole.folder)
    assert resumed.curve.equals(whole.curve) and resumed.results.equals(whole.results)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sent", "raised"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
def test_a_signal_inside_an_update_waits_for_its_end_and_saves_it(
    sent, raised, unbroken, tmp_path, monkeypatch
):
    before, learn, update, seen = signal.getsignal(sent), SelfPlay._learn_from, SelfPlay.update, []

    def signalled(model, rollout):
        if len(seen) == 2:
            os.kill(os.getpid(), sent)
        learn(model, rollout)

    def counted(model):
        update(model)
        seen.append(model.num_timesteps + model.imitated)

    monkeypatch.setattr(SelfPlay, "_learn_from", signalled)
    monkeypatch.setattr(SelfPlay, "update", counted)
    with pytest.raises(raised) as stop:
        run(tmp_path)
    assert "--resume" in stop.value.__notes__[0] and signal.getsignal(sent) is before
    assert steps_saved(tmp_path) == seen[2] == seen[-1]
    assert json.loads((tmp_path / "run.json").read_bytes())["status"] == "interrupted"
    run(tmp_path, resume=True)
    assert weights(tmp_path) == weights(unbroken.folder)
    resumed, whole = (
        [(event.step, event.value) for event in log.Scalars("train/loss")]
        for log in (
            EventAccumulator(str(folder / "tensorboard")).Reload() for folder in (tmp_path, unbroken.folder)
        )
    )
    assert resumed == whole != []


@pytest.mark.slow
def test_a_full_disk_leaves_the_last_checkpoint(unbroken, tmp_path):
    saved = steps_saved(interrupted(tmp_path))

    def crowded():
        with pytest.raises(InputError, match="make room, and resume"):
            run(tmp_path, resume=True, progress=at_report(0, lambda: fill_disk(10_000)))

    assert forked(crowded) == 0
    assert steps_saved(tmp_path) == saved
    assert weights(run(tmp_path, resume=True).folder) == weights(unbroken.folder)


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b'last_id\\": ', b'last_id\\":9'),
    ],
    ids=["cut off", "a bit of an array", "a digit of the header"],
)
def test_a_damaged_checkpoint_gives_way_to_the_one_before(damage, unbroken, tmp_path, caplog):
    latest = interrupted(tmp_path) / LATEST
    latest.write_bytes(damage(latest.read_bytes()))
    assert weights(run(tmp_path, resume=True).folder) == weights(unbroken.folder)
    assert "is damaged" in caplog.text


def test_with_no_good_checkpoint_or_a_newer_one_nothing_is_overwritten(tmp_path, monkeypatch):
    store = Checkpoints(interrupted(tmp_path))
    with monkeypatch.context() as later:
        saved = store.load()
        del saved.facts["format"]
        later.setattr(checkpoints, "FORMAT", 2)
        store.save(saved)
    with pytest.raises(InputError, match="has format 2"):
        run(tmp_path, resume=True)
    for name in LATEST, PREVIOUS:
        (tmp_path / name).write_bytes(b"")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="every checkpoint is damaged"):
        run(tmp_path, resume=True)
    assert contents(tmp_path) == before


def test_resuming_a_finished_run_changes_nothing(unbroken, capsys):
    before = contents(unbroken.folder)
    again = run(unbroken.folder, {"threads": 2, "device": "auto"}, resume=True)
    assert again.results.equals(unbroken.results) and again.steps == unbroken.steps
    with pytest.raises(SystemExit) as ended:
        main(["train", str(unbroken.folder), "--resume"])
    assert ended.value.code == 0 and "greedy" in capsys.readouterr().out
    assert contents(unbroken.folder) == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 1}, "seed was 0 and is now 1"),
        ({"rules.doubling": True}, "rules.doubling was false and is now true"),
        ({"opponents": {"random": 1, "snapshots": 2, "current": 1}}, "order of opponents"),
    ],
)
def test_a_changed_config_is_refused_by_its_key(changes, message, unbroken):
    with pytest.raises(InputError, match=message):
        run(unbroken.folder, changes, resume=True)


@pytest.mark.slow
def test_a_changed_deck_or_opponent_is_refused_and_a_moved_folder_is_not(unbroken, tmp_path):
    deck, rival = tmp_path / "deck.yaml", tmp_path / "rival.safetensors"
    text = (DECKS / "colours-of-the-year.yaml").read_text("utf-8")
    deck.write_text(text, "utf-8")
    shutil.copy(unbroken.folder / "agent.safetensors", rival)
    changes = {"rules.deck": str(deck), "opponents": {str(rival): 1}}
    out = interrupted(tmp_path / "run", changes)
    shutil.copy(out / "agent.safetensors", rival)
    with pytest.raises(InputError, match=r"weights\..*rival\.safetensors at 2 was"):
        run(out, changes, resume=True)
    shutil.copy(unbroken.folder / "agent.safetensors", rival)
    deck.unlink()
    assert train(out.rename(tmp_path / "moved"), resume=True).steps >= 3000

    deck.write_text(text.replace("points: 5", "points: 6"), "utf-8")
    with pytest.raises(InputError, match="deck was"):
        run(unbroken.folder, {"rules.deck": str(deck)}, resume=True)


def test_a_second_process_is_refused(unbroken, tmp_path):
    def intrude():
        for resume in True, False:
            with pytest.raises(InputError, match="in use by another process"):
                run(tmp_path, resume=resume)

    statuses = []
    run(tmp_path, progress=at_report(5, lambda: statuses.append(forked(intrude))))
    assert statuses == [0] and weights(tmp_path) == weights(unbroken.folder)


def test_someone_elses_folder_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match=r"no config\.yaml to resume from"):
        run(tmp_path, resume=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.slow
def test_without_a_folder_resume_finds_this_configs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in 0, 1, 1:
        interrupted(None, {"seed": seed}, report=1)
    assert run(None, resume=True).folder == Path("runs/dovolno-quick")
    with pytest.raises(InputError, match=r"quick-2 and runs/dovolno-quick-3 are unfinished"):
        run(None, {"seed": 1}, resume=True)
    with pytest.raises(InputError, match="seed was 1 and is now 2"):
        run(None, {"seed": 2}, resume=True)


@pytest.mark.slow
def test_resume_begins_a_new_run_when_all_others_have_finished(unbroken, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(unbroken.folder, "runs/dovolno-quick")
    assert run(None, {"seed": 1}, resume=True).folder == Path("runs/dovolno-quick-2")
    assert run(None, resume=True).folder == Path("runs/dovolno-quick")


@pytest.mark.slow
def test_an_exploiter_resumes_by_the_same_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def against(agent, **arguments):
        small = {key: TINY[key] for key in ("rules.rounds", "network", "ppo")}
        return exploit(agent, steps=1500, matches=4, overrides=small, resume=True, **arguments)

    with pytest.raises(KeyboardInterrupt) as stop:
        against("greedy", progress=signal_at(3))
    assert stop.value.__notes__ == ["The run is saved. To go on, repeat this command with --resume."]
    assert against("greedy").folder == Path("runs/exploit-dovolno")
    assert weights(Path("runs/exploit-dovolno")) == weights(against("greedy", out="whole").folder)
    assert against("heuristic").folder == Path("runs/exploit-dovolno-2")


def test_a_finished_run_needs_its_opponent_no_more(unbroken, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own").mkdir()
    rival = Path(shutil.copy(unbroken.folder / "agent.safetensors", "own/rival.safetensors"))
    Path("own/mine.yaml").write_text("game: dovolno\nopponents: {rival.safetensors: 1}")
    settings = {key: value for key, value in TINY.items() if key != "opponents"}
    first = train("own/mine.yaml", settings)
    rival.unlink()
    assert train(first.folder, resume=True).results.equals(first.results)
    assert train("own/mine.yaml", settings, resume=True).folder == first.folder
    for changes in {"seed": 1}, {"opponents": {"other/rival.safetensors": 1}}:
        with pytest.raises(InputError, match="no run folder or agent file"):
            train("own/mine.yaml", settings | changes, resume=True)


def test_the_advised_command_can_be_pasted_into_a_shell(tmp_path):
    out = tmp_path / "my run"
    with pytest.raises(KeyboardInterrupt) as stop:
        run(out, progress=signal_at(1))
    with pytest.raises(InputError) as refusal:
        run(out, {"seed": 1}, resume=True)
    for advice in stop.value.__notes__[0], str(refusal.value):
        assert shlex.split(advice.partition("sunwise ")[2]) == ["train", str(out), "--resume"]


def test_cuda_is_refused_where_there_is_none(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no CUDA GPU"):
        run(tmp_path / "run", {"device": "CUDA"})
    assert not (tmp_path / "run").exists()
    assert SelfPlayPPO(load_config("dovolno-quick", TINY | {"device": "auto"})).device.type == "cpu"


def test_fields_are_matched_by_name():
    records = np.ones(2, [("new", "i1"), ("cards", "i8", (3,)), ("key", "i8")])
    fill_fields(records, {"key": np.array([7, 8], "i4"), "cards": np.full((2, 3), 5), "gone": np.ones(2)})
    assert (records["key"].tolist(), records["new"].tolist(), records["cards"].sum()) == ([7, 8], [0, 0], 30)
    with pytest.raises(InputError, match="'cards' has another shape"):
        fill_fields(records, {"cards": np.full((2, 1), 5)})


def test_run_folders_of_format_1_still_resume_and_read(tmp_path):
    out = shutil.copytree(FIXTURES / "run-1-interrupted", tmp_path / "interrupted")
    saved, model = read_checkpoint(out / LATEST), SelfPlayPPO(load_config(out))
    state.restore(model, saved)
    arrays = state.capture(model).arrays
    for name, array in safetensors.numpy.load_file(out / LATEST).items():
        assert np.array_equal(arrays[name], array), name
    told = []
    train(out, resume=True, progress=lambda *report: told.append(report))
    assert ("training", saved.facts["steps"], 3000) == told[1] != ("training", 0, 3000)

    finished = train(shutil.copytree(FIXTURES / "run-1-finished", tmp_path / "finished"), resume=True)
    assert finished.results[["players", "matches"]].to_numpy().tolist() == [[2, 12], [3, 12]]
