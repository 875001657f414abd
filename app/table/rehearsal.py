"""Plays a little of everything, so that all that a match needs is compiled before a person waits for it."""

from collections.abc import Iterator, Sequence

from sunwise.agents import load_agent
from sunwise.agents.warm_up import compiled_beside
from sunwise.app.table.advice import preferences
from sunwise.app.table.match import start_match
from sunwise.app.table.moves import Gesture
from sunwise.app.table.turns import moves_of
from sunwise.envs import CardEnv, Game
from sunwise.envs.core.odds import odds_of


def rehearse(game: Game, agents: Sequence[str]) -> Iterator[str]:
    """Yields the stage that it has come to. The first of `agents` is the usual rival."""
    with compiled_beside(game, agents[0]) as helper:
        env = CardEnv(game)
        env.reset(seed=0)
        view = env.view()
        yield "moves"
        env.step(view.legal_actions[0])
        env.record()
        yield "rivals"
        start_match(game, ["greedy"], 1 - view.seat, None, 0).as_json()
        if helper:
            odds_of(game)  # which networks read, and the helper comes to last
            helper.wait()
    start_match(game, agents[:1], 1 - view.seat, None, 0).as_json()
    yield "ready"
    match = start_match(game, ["greedy"], 0, None, 0)
    match.hint()
    yield "ready"
    player, moves = load_agent("greedy", game, 0), moves_of(game)
    awaits_call = moves.has_calls(game)
    while not match.view.over and (awaits_call or not match.sheet):  # until a call and a scorepad are seen
        match.as_json()
        if awaits_call and moves.is_call(match.view):
            awaits_call = False
            match.hint()
        match.move(Gesture(**preferences(player, match.view)[0]["move"]), match.turn)
        yield "ready"
    for agent in agents:
        load_agent("search,samples=2" if agent == "search" else agent, game, 0).act(view)
        yield "ready"
