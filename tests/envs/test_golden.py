"""A short `greedy` match of each game, frozen as text, so that a change of rules shows as a diff.

After a deliberate change: SUNWISE_UPDATE_GOLDEN=1 pytest tests/envs/test_golden.py, then read the diff.
"""

import os

import pytest

from places import TESTS
from sunwise.agents import load_agent
from sunwise.envs import GAMES, make

pytestmark = pytest.mark.rules

GOLDEN = TESTS / "golden"
MOVES_BETWEEN_PICTURES = 12
ROUNDS = {"seasons": 1}  # two for games with short rounds


def playthrough(game):
    env = make(game, rounds=ROUNDS.get(game, 2))
    env.reset(seed=0)
    greedy = load_agent("greedy", env, seed=0)
    lines, moves = [env.render(reveal=True), ""], 0
    while not env.view().over:
        view = env.view()
        action = greedy.act(view)
        lines.append(f"{env.agent_selection}: {env.action_name(action)}  [{action} of {view.legal_actions}]")
        env.step(action)
        moves += 1
        if env.view().round != view.round or env.view().over:
            lines += [f"rewards: {env.rewards}", "", env.render(reveal=True), ""]
            moves = 0
        elif moves % MOVES_BETWEEN_PICTURES == 0:
            lines += ["", env.render(), ""]
    return "\n".join(lines)


@pytest.mark.parametrize("game", GAMES)
def test_greedy_plays_as_frozen(game):
    path, text = GOLDEN / f"{game}.txt", playthrough(game)
    if os.environ.get("SUNWISE_UPDATE_GOLDEN"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
