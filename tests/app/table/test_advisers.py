"""A user's bot as the table's adviser."""

import pytest

from sunwise.agents import load_agent
from sunwise.agents.user_bot import BotError
from sunwise.app.table.advice import advise
from sunwise.envs import make


class Lowest:
    def act(self, view):
        return view.legal_actions[0]


class Graded(Lowest):
    def __init__(self, weigh, stateful=False):
        self.preferences, self.stateful = weigh, stateful


def hint(bot, game="dovolno"):
    env = make(game)
    env.reset(seed=1)
    while len(env.view().legal_actions) < 2:
        env.step(env.view().legal_actions[0])
    return advise(load_agent(bot, env), env.view())


@pytest.mark.slow
@pytest.mark.parametrize(("game", "stateful"), [("dovolno", False), ("dovolno", True), ("seasons", False)])
def test_a_bots_preferences_are_shown_as_shares(game, stateful):
    found = hint(Graded(lambda view: {view.legal_actions[0]: 1, view.legal_actions[-1]: 3}, stateful), game)
    assert (found["graded"], [choice["share"] for choice in found["choices"]]) == (True, [0.75, 0.25])
    assert sorted(move["share"] for move in found["moves"] if move["share"]) == [0.25, 0.75]
    assert found["adviser"] == found["basis"]["agent"] == "Graded"


@pytest.mark.slow
def test_a_bot_with_no_preferences_names_its_one_move():
    found = hint(Lowest())
    assert (found["graded"], [choice["share"] for choice in found["choices"]]) == (False, [1.0])
    assert found["choices"][0]["move"]["cards"] == min(move["move"]["cards"] for move in found["moves"])


@pytest.mark.parametrize(
    ("weigh", "cause"),
    [
        (lambda view: [0.5, 0.5], "should map actions to weights"),
        (lambda view: dict.fromkeys(view.legal_actions, float("nan")), "should map actions to weights"),
        (lambda view: {view.legal_actions[0]: 2, view.legal_actions[1]: -1}, "weights of 0 or more"),
        (lambda view: {48: 1}, "illegal action 48"),
        (lambda view: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_bad_preferences_name_the_bot(weigh, cause):
    with pytest.raises(BotError, match=f"the bot Graded failed: .*{cause}"):
        hint(Graded(weigh))
