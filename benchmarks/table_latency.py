"""Measures how soon `sunwise play` answers a move, with the rivals' replies and the saving.

It starts a server of its own on 127.0.0.1, and plays the hint's first choice in each match in turn.

python benchmarks/table_latency.py
python benchmarks/table_latency.py --agent expert --moves 200
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

AGENTS = "easy", "medium", "hard", "expert", "ppo", "search", "heuristic", "greedy", "random"


class Client:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.milliseconds = 0.0  # of the last request

    def ask(self, path: str, body: Any = None, method: str = "GET") -> Any:
        began = time.perf_counter()
        method, data = (method, None) if body is None else ("POST", json.dumps(body))
        self.connection.request(method, f"/api/{path}", data, {"Content-Type": "application/json"})
        reply = self.connection.getresponse()
        answer = json.loads(reply.read())
        self.milliseconds = 1000 * (time.perf_counter() - began)
        if reply.status != 200:
            raise RuntimeError(f"{path}: {answer}")
        return answer

    def prepare(self, game: str) -> None:
        """Waits until the game is compiled."""
        while self.ask("matches/prepare", {"game": game})["stage"] != "ready":
            time.sleep(0.3)


@contextmanager
def table_served(environment: Mapping[str, str] | None = None) -> Iterator[Client]:
    command = [sys.executable, "-m", "sunwise.app", "play", "--port", "0", "--seed", "0"]
    with TemporaryDirectory() as data:  # matches are saved, but not among the user's own
        environment = {**(environment or os.environ), "SUNWISE_DATA_DIR": data}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                assert server.stdout is not None
                yield Client(int(server.stdout.readline().split("127.0.0.1:")[1].split("/")[0]))
            finally:
                server.terminate()


def tables_of(client: Client, agent: str) -> list[tuple[str, list[str]]]:
    """Each game at its smallest and largest table, wherever this agent can sit."""
    return [
        (game["name"], [agent] * (size - 1))
        for game in client.ask("menu")["games"]
        for size in sorted({min(map(int, game["agents"])), max(map(int, game["agents"]))})
        if agent in game["agents"][str(size)]
    ]


def measure(client: Client, agent: str, matches: int, moves: int) -> dict[str, list[float]]:
    def open_match(game: str, opponents: list[str]) -> Any:
        return client.ask("matches", {"game": game, "opponents": opponents})

    tables = list(islice(cycle(tables_of(client, agent)), matches))
    states = [open_match(*table) for table in tables]
    times: dict[str, list[float]] = defaultdict(list)
    for index in islice(cycle(range(matches)), moves):
        state, (game, opponents) = states[index], tables[index]
        path = f"matches/{state['id']}"
        move = client.ask(f"{path}/hint")["choices"][0]["move"]
        times["hints"].append(client.milliseconds)
        state |= client.ask(f"{path}/moves", {"turn": state["turn"], "move": move})
        for row in "all moves", f"{game}, {len(opponents) + 1} players":
            times[row].append(client.milliseconds)
        if state["board"]["over"]:
            states[index] = open_match(game, opponents)
    for state in states:
        client.ask(f"matches/{state['id']}", method="DELETE")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--agent", default="hard", choices=AGENTS)
    parser.add_argument("--matches", type=int, default=20, choices=range(1, 61), metavar="1-60")
    parser.add_argument("--moves", type=int, default=1000)
    options = parser.parse_args()
    with table_served() as client:
        for game in client.ask("menu")["games"]:
            client.prepare(game["name"])
        measure(client, options.agent, options.matches, min(options.moves, 200))  # loads the hints too
        times = measure(client, options.agent, options.matches, options.moves)
    print(f"| {options.matches} matches against {options.agent} | Requests | Median, ms | 95% | Most |")
    print("|---|--:|--:|--:|--:|")
    for row, values in times.items():
        figures = " | ".join(f"{value:.1f}" for value in np.percentile(values, [50, 95, 100]))
        print(f"| {row} | {len(values):,} | {figures} |")


if __name__ == "__main__":
    main()
