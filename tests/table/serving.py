"""A table served on loopback, a browser to visit it, and positions to start from."""

import shutil
import threading
from contextlib import contextmanager

from fishing.deals import start
from sunwise.app.table.server import address_of, listen, make_server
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


def before_a_call(game):
    """Seat 0 makes Harvest in two turns, with Hive and then Birch Sap. The rival can take neither's match."""
    hands = ["Hive Sap 1a 2a 3a 5a 6a 7a", "9a 9b 10a 10b 12a 12b 6b 7b"]
    table = "8a 4a 1b Titmouse 2b 3b 5b 11a"
    return start("dovolno", hands, table, "Boar Fox Bullfinch", rounds=game.options.rounds)


def before_a_dig(game):
    """Spring can dig for S8 and meld its 8s, steal summer's Wild with M5, lay M7 off and go out."""
    return env_at(
        game,
        hands=["C8 M8 P8 M5", "S1 S2 P11"],
        piles=["P3 S8 M7", "C12"],
        areas=[[], ["M3 M4 W M6"]],
    )
