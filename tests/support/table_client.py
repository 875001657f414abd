"""Plays at the table's server without a browser."""

from fastapi.testclient import TestClient

from sunwise.app.table.lobby import Lobby
from sunwise.app.table.server import make_app

LOBBY = Lobby()  # whose catalogue the others borrow, as it takes a while to make


def visit(source=None, **settings):
    if source is None:
        source = Lobby(seed=0, **settings)
        vars(source)["catalogue"] = LOBBY.catalogue
    return TestClient(make_app(source), base_url="http://127.0.0.1:8765")


def opened(client, game="dovolno", players=2, seat=0, rival="greedy", **rules):
    wanted = {"game": game, "opponents": [rival] * (players - 1), "seat": seat, "rules": rules}
    state = client.post("/api/matches", json=wanted).raise_for_status().json()
    return f"/api/matches/{state.pop('id')}", state


def moved(client, path, state, move):
    return client.post(f"{path}/moves", json={"turn": state["turn"], "move": move}).raise_for_status().json()


class Declines:
    def act(self, view):
        return view.legal_actions[-1] if view.phase == "reaping" else min(view.legal_actions)
