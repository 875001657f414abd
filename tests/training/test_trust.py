"""No stored file has code imported, by any road, until the user says `trust=true`."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import safetensors.numpy
import yaml

from places import FIXTURES
from sunwise.agents import load_agent
from sunwise.agents.networks.agent_file import read_agent
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.training import SelfPlayPPO, exploit, load_config, sweep, train
from tiny_runs import TINY, no_pictures  # noqa: F401

PARTS = {"network": {"model": "theirs:Net"}, "encoder": "theirs_too:encode"}


@pytest.fixture(autouse=True)
def their_modules(tmp_path, monkeypatch):
    """Two modules in the working folder, which are not imported yet."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name in "theirs", "theirs_too":
        (tmp_path / f"{name}.py").write_text("from own_parts import *\nfrom bots import Lowest")
    yield
    forget()


def forget():
    return [name for name in ("theirs", "theirs_too") if sys.modules.pop(name, None)]


def refused(act, *names):
    with pytest.raises(InputError, match=r"trust=[Tt]rue") as refusal:
        act()
    assert all(name in str(refusal.value) for name in names)
    assert forget() == []


def stored_with(changes):
    """A run folder whose config has been edited."""
    folder = shutil.copytree(FIXTURES / "run-1-interrupted", Path("got"))
    config = yaml.safe_load((folder / "config.yaml").read_bytes())
    (folder / "config.yaml").write_text(yaml.safe_dump(config | changes))
    return folder


def test_an_agent_that_needs_code_is_refused_wherever_an_agent_is_named(capsys):
    game, run = make_game("dovolno"), str(train(TINY, PARTS, out="run").folder)
    assert forget() == ["theirs", "theirs_too"]
    for act in (
        lambda: load_agent(run, game),
        lambda: load_agent(f"{run}/agent.safetensors,trust=false", game),
        lambda: load_agent(f"search,policy={run}", game),
        lambda: exploit(run, steps=1),
        lambda: load_config(TINY, {"start_from": run}),
        lambda: load_config(TINY, {"opponents": {run: 1}}),
        lambda: load_config(TINY, {"evaluation.baselines": run}),
        lambda: load_config(TINY, {"imitation": {"agent": run, "steps": 1}}),
    ):
        refused(act, "theirs:Net", "theirs_too:encode")
    refused(lambda: load_agent(f"{run},model=own_parts:Net", game), "theirs_too:encode")
    with pytest.raises(SystemExit, match="2"):
        main(["tournament", "dovolno", run, "greedy"])
    assert "name it as run,trust=true" in capsys.readouterr().err
    load_agent(f"{run},trust=true", game)
    assert forget() == ["theirs", "theirs_too"]


def test_every_stored_agent_takes_the_setting():
    for name in "ppo", FIXTURES / "run-1-finished":
        assert load_agent(f"{name},trust=true", make_game("dovolno")).temperature == 0


@pytest.mark.parametrize(
    "changes",
    [
        {"game": "theirs:Game"},
        {"encoder": "theirs:encode"},
        {"reward": "theirs:cautious"},
        {"network": {"MODEL": "theirs:Net"}},
        {"algorithm": "theirs:Reinforce"},
        {"algorithm": "ppo", "opponents": {"theirs:Lowest": 1}},
        {"opponents": {"theirs:Lowest,skip=1": 1}},
        {"opponents": {"search,policy=theirs:Lowest": 1}},
        {"opponents": {"exec:/theirs": 1}},
        {"opponents": {"exec:theirs": 1}},
        {"evaluation": {"baselines": ["theirs,trust=true"]}},
        {"imitation": {"agent": "theirs,model=theirs:Net", "steps": 1}},
        {"start_from": "theirs,TRUST=yes"},
    ],
    ids=json.dumps,
)
def test_a_run_folders_config_runs_no_code(changes):
    folder = stored_with(changes)
    for act in (
        lambda: train(folder, resume=True),
        lambda: train(folder / "config.yaml", out="other"),
        lambda: load_config(folder),
        lambda: sweep(folder, seeds=1),
    ):
        refused(act, "theirs")


def test_a_folder_cannot_grant_trust_by_its_own_name():
    folder = stored_with({"reward": "theirs:cautious"})
    refused(lambda: load_config(shutil.copytree(folder, "got,trust=true")), "theirs:cautious")


def test_a_run_folder_is_not_taken_for_a_sweep_file():
    folder = stored_with({})
    (folder / "config.yaml").write_text("base: dovolno-quick\nset: {reward: 'theirs:cautious'}")
    with pytest.raises(InputError, match="unknown key"):
        sweep(folder, seeds=1)
    assert forget() == []


def test_a_stored_bot_needs_trust_in_a_config_of_any_age_and_when_an_override_wakes_it():
    folder = stored_with({"opponents": {"theirs:Lowest": 1}, "imitation": {"agent": "theirs_too:Lowest"}})
    refused(lambda: load_config(folder), "theirs:Lowest")
    refused(
        lambda: load_config(folder, {"opponents": {"random": 1}, "imitation.steps": 9}), "theirs_too:Lowest"
    )
    assert list(load_config(f"{folder},trust=true").opponents) == ["theirs:Lowest"]


def test_a_file_takes_the_name_of_no_preset():
    Path("dovolno-ppo").write_text("game: dovolno\nopponents: {'theirs:Lowest': 1}")
    assert "current" in load_config("dovolno-ppo").opponents and forget() == []
    assert list(load_config("./dovolno-ppo").opponents) == ["theirs:Lowest"]


def test_an_agent_files_game_is_not_imported():
    weights, metadata = read_agent(FIXTURES / "run-1-finished")
    header = metadata | {"game": "theirs:Game", "config": {"game": "theirs:Game"}}
    safetensors.numpy.save_file(weights, "got.safetensors", {"sunwise": json.dumps(header)})
    refused(lambda: exploit("got.safetensors", steps=1), "theirs:Game")


def test_a_saved_model_needs_trust_too():
    SelfPlayPPO(load_config(TINY, PARTS)).save("model")
    forget()
    refused(lambda: SelfPlayPPO.load("model"), "theirs:Net")
    assert SelfPlayPPO.load("model", trust=True).config.encoder == "theirs_too:encode"
