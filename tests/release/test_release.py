"""A program written against release 0.1.0 keeps working, and gets the same numbers."""

from importlib import import_module

import pytest

from release.measures import feature_values, flags, pinned, routes, seeded_result
from sunwise.agents.agent_file import read_agent
from sunwise.agents.shipped import WEIGHTS, weights_as_in
from sunwise.envs import GAMES


def test_every_module_imports_by_its_released_path():
    for path in pinned("modules"):
        assert import_module(path).__name__.startswith("sunwise.")


def test_a_moved_module_is_the_same_module_by_either_path():
    import sunwise.envs.tables
    from sunwise.envs import jit
    from sunwise.training.selfplay import SelfPlayPPO

    assert sunwise.envs.tables is import_module("sunwise.envs.core.tables")
    assert sunwise.envs.tables.__spec__.name == "sunwise.envs.core.tables"
    assert jit is import_module("sunwise.envs.compile.jit")
    assert SelfPlayPPO is import_module("sunwise.training").SelfPlayPPO


def test_commands_keep_their_arguments_and_flags():
    now = flags()
    for command, released in pinned("flags").items():
        assert now[command]["argument"][: len(released["argument"])] == released["argument"], command
        assert set(released["option"]) <= set(now[command]["option"]), command


def test_the_table_keeps_its_routes():
    assert set(pinned("routes")) <= set(routes())


@pytest.mark.parametrize(("table", "released"), pinned("features").items(), ids=pinned("features"))
def test_features_keep_their_values_while_they_keep_their_version(table, released):
    game, players = table.split()
    assert GAMES[game].features_version == released["features_version"]
    now = feature_values(game, int(players))
    assert list(now) == list(released["parts"])
    for name, values in released["parts"].items():
        assert now[name] == pytest.approx(values, rel=1e-6), name


@pytest.mark.parametrize(("contest", "released"), pinned("agents").items(), ids=pinned("agents"))
def test_each_shipped_agent_plays_a_seed_as_released(contest, released):
    game, players, agent = contest.split()
    if "ppo" in agent:
        assert seeded_result(game, int(players), f"{agent},version=1") == released
    with weights_as_in(read_agent(WEIGHTS / "dovolno-2.safetensors").metadata["sha256"]):
        assert seeded_result(game, int(players), agent) == released
