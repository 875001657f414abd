"""A pass through every game and every dependency but torch. `.ci/versions` runs it on other versions."""

import json
from urllib.request import Request, urlopen

import gymnasium
import numpy as np
import pytest

from playing import every_game
from serving import served
from sunwise.agents import load_agent
from sunwise.app.cli import main
from sunwise.app.table.lobby import Lobby
from sunwise.envs import make, make_batch
from sunwise.envs.records import read_records


@pytest.fixture
def sunwise(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        with pytest.raises(SystemExit) as ended:
            main(command.split())
        printed = capsys.readouterr()
        assert ended.value.code == 0, printed.err
        return printed.out

    return run


@every_game
def test_a_match_is_played_and_drawn(game):
    env, paid = make(game, rounds=1, render_mode="rgb_array"), {}
    env.reset(seed=0)
    first, bots = env.render(), [load_agent(name, env, 0) for name in ("ppo", "heuristic")]
    for name in env.agent_iter():
        _, reward, terminated, truncated, info = env.last()
        paid[name] = paid.get(name, 0) + reward
        view = env.view(name)
        last = env.render() if terminated else first
        env.step(None if terminated or truncated else bots[view.seat].act(view))
    assert paid["player_0"] == info["scores"][0] - info["scores"][1] == -paid["player_1"]
    assert len(view.history) > 2
    assert len(np.unique(first)) > 100
    assert not np.array_equal(first, last)


@every_game
def test_a_batch_and_a_gymnasium_environment_deal_alike(game):
    batch, env = make_batch(game, 4, seed=0, rounds=1), gymnasium.make(f"sunwise/{game}-v0", rounds=1)
    step = batch.reset()
    assert np.array_equal(
        gymnasium.make(env.spec, seat=int(step.player[0])).reset(seed=0)[0], step.observation[0]
    )
    while not step.terminated.any():
        step = batch.step(batch.sample_actions())
    assert not step.rewards.sum(axis=1).any()


@pytest.mark.slow
def test_a_tournament_writes_its_report_and_records(sunwise, tmp_path):
    command = "tournament dovolno ppo heuristic greedy --matches 8 --workers 1 --rule rounds=1"
    assert "heuristic" in sunwise(f"{command} --out out --records matches.jsonl")
    assert "data:image/png" in (tmp_path / "out/report.html").read_text("utf-8")
    assert len(list(read_records("matches.jsonl"))) == 3 * 8
    sunwise("records dataset matches.jsonl --out matches.npz --encoder rich")
    assert np.load("matches.npz")["observations"].any()
    sunwise("replay matches.jsonl --gif match.gif")
    assert (tmp_path / "match.gif").read_bytes().startswith(b"GIF89a")


def test_help_and_a_file_in_windows_1251(sunwise, tmp_path):
    assert "«Довольно!»" in sunwise("--help")
    position = """
        hand: Синица, Капель, Соловей, Кузнечик, Кабан, Лис, Заяц
        captures: Hive, Bee, Birch Sap, Birch 1
        table: Spruce 1, Lilac 1, Jasmine 1, Maple 1, Oak 1, Rowan 1
    """
    (tmp_path / "call.yaml").write_bytes(position.encode("cp1251"))
    assert (
        json.loads(sunwise("calls advise call.yaml --samples 50 --json"))["value"]["points"] == 5
    )  # Harvest


def test_the_small_game_is_solved_and_its_agent_plays(sunwise):
    rules = "--rule months=2,4,8 --rule hand_size=2 --rule table_size=4 --rule rounds=1"
    solved = json.loads(sunwise(f"solve dovolno {rules} --tolerance 0.01 --out perfect.safetensors --json"))
    assert solved["value"] == pytest.approx(0.2595, abs=0.02)
    played = sunwise(
        f"tournament dovolno perfect.safetensors search,samples=4 {rules} --matches 8 --workers 1"
    )
    assert "perfect" in played


@pytest.mark.slow
def test_the_table_serves_its_page_and_a_match():
    with served(Lobby()) as address:
        assert b"<html" in urlopen(address).read()
        wanted = json.dumps({"game": "dovolno", "opponents": ["greedy"]}).encode()
        reply = urlopen(Request(f"{address}api/matches", wanted, {"Content-Type": "application/json"}))
        assert json.load(urlopen(f"{address}api/matches/{json.load(reply)['id']}/hint"))["choices"]
