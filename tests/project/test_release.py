"""Features and seeded agents give the numbers that they gave in release 0.1.0."""

import pytest

from release_pins import feature_values, pinned, seeded_result
from sunwise.agents.networks.agent_file import read_agent
from sunwise.agents.networks.shipped import WEIGHTS, weights_as_in
from sunwise.envs import GAMES


@pytest.mark.parametrize(("table", "released"), pinned("features").items(), ids=pinned("features"))
def test_features_keep_their_values_while_they_keep_their_version(table, released):
    game, players = table.split()
    assert GAMES[game].features_version == released["features_version"]
    now = feature_values(game, int(players))
    assert list(now) == list(released["parts"])
    for name, values in released["parts"].items():
        assert now[name] == pytest.approx(values, rel=1e-6), name


@pytest.mark.slow
@pytest.mark.parametrize(("schedule", "released"), pinned("agents").items(), ids=pinned("agents"))
def test_each_shipped_agent_plays_a_seed_as_released(schedule, released):
    game, players, agent = schedule.split()
    if "ppo" in agent:
        assert seeded_result(game, int(players), f"{agent},version=1") == released
    with weights_as_in(read_agent(WEIGHTS / "dovolno-2.safetensors").metadata["sha256"]):
        assert seeded_result(game, int(players), agent) == released
