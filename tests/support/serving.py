"""A table served on loopback, a browser to visit it, and positions to start from."""

import shutil
import threading
from contextlib import contextmanager

from fishing_deals import start
from playing import started
from sunwise.agents import load_agent
from sunwise.app.table.server import address_of, listen, make_server
from sunwise.envs import make_game
from sunwise.envs.seasons.positions import env_at

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def served(source):
    """The address of a server that runs in a thread."""
    with listen(0) as listener:
        server = make_server(source)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def played(game, players=2, moves=10**6, agent="heuristic", seed=0, **rules):
    """A match of one round, unless `rules` say otherwise, after an agent's moves in every seat."""
    env = started(game, seed, players=players, **{"rounds": 1} | rules)
    bot = load_agent(agent, env, seed)
    while not (view := env.view()).over and (moves > 0 or view.phase in ("building", "stealing")):
        env.step(bot.act(view))
        moves -= 1
    return env


def before_a_call(game):
    """Seat 0 makes Harvest in two turns, with Hive and then Birch Sap. The rival can take neither's match."""
    hands = ["Hive Sap 1a 2a 3a 5a 6a 7a", "9a 9b 10a 10b 12a 12b 6b 7b"]
    table = "8a 4a 1b Titmouse 2b 3b 5b 11a"
    return start("dovolno", hands, table, "Boar Fox Bullfinch", **game.changed_rules())


def a_win_thrown_away():
    """The record of one round, in which seat 0 plays on at its third move, though stopping wins the match."""
    env = before_a_call(make_game("dovolno", rounds=1))
    bot = load_agent("greedy", env)
    own = [28, 12, 49]  # Hive, Birch Sap, «Продолжаем»
    while not (view := env.view()).over:
        env.step(own.pop(0) if own and view.seat == 0 else bot.act(view))
    return env.record(["Anna", "Boris"])


def before_a_dig(game):
    """Spring can dig for S8 and meld its 8s, steal summer's Wild with M5, lay M7 off and go out."""
    return env_at(
        game,
        hands=["C8 M8 P8 M5", "S1 S2 P11"],
        piles=["P3 S8 M7", "C12"],
        areas=[[], ["M3 M4 W M6"]],
    )
