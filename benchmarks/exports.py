"""Checks exports against Python, and measures their size, speed and memory. It needs Node and Chromium.

python benchmarks/exports.py [--agent hard] [--matches 1000]
"""

import argparse
import gzip
import json
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents import Agent, load_agent
from sunwise.app.export.exporting import export
from sunwise.app.export.functions import library_of
from sunwise.app.export.machine_code import offsets_of
from sunwise.app.export.matches import Match
from sunwise.app.export.opponent import opponent_of
from sunwise.envs import GAMES, make_game
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.evaluation.statistics import mean

SEED = 27000
CHURN = 100_000
LOADS = 7
TIMING = """async () => {
  const began = performance.now();
  const game = await (await import("./index.js")).load();
  const first = game.newMatch({ seed: 0 });
  first.choose();
  const ready = performance.now() - began;
  let [decisions, spent] = [0, 0];
  for (let seed = 0; decisions < 2000; seed++) {
    const [match, start] = [game.newMatch({ seed }), performance.now()];
    for (; !match.over; match.play(match.choose())) decisions += match.legalActions().length > 1;
    spent += performance.now() - start;
  }
  return [ready, spent / decisions];
}"""


class Comparison(NamedTuple):
    equal_matches: int  # in every state
    states: int
    free_decisions: int
    gaps: list[float]  # between the logits of the two actions, wherever the export chose another
    memory: list[int] | None  # bytes, after a thousand matches and after the rest


def compared(folder: Path, agent: Agent, matches: int, at_random: float, churn: int = 0) -> Comparison:
    """Match n has seed n. Each move is random with this chance, and otherwise the agent's."""
    game, lanes, random = agent.game, np.arange(matches), np.random.default_rng(SEED)
    keys = np.array([derive(derive(seed_key(seed, "deals"), 0), 0) for seed in range(matches)])
    tables, digests, steps = Tables.dealt(game, keys), np.zeros(matches, np.uint32), []
    factors = np.arange(1, game.state_dtype.itemsize // 2, 2, dtype=np.uint32) * np.uint32(0x9E3779B1)
    while len(playing := np.flatnonzero(tables.counts)):
        own, actions = np.full((2, matches), WAIT)
        actions[playing] = tables.options[playing, random.integers(tables.counts[playing])]
        if at_random < 1:
            own[playing] = agent.decide(tables.views(playing))
            actions = np.where(random.random(matches) < at_random, actions, own)
        steps.append(np.array([actions, own, tables.counts], np.int16))
        tables.play(actions)
        tables.deal()
        words = tables.states.view(np.uint32).reshape(matches, -1)[playing]
        digests[playing] = 31 * digests[playing] + words @ factors
    actions, own, counts = np.transpose(steps, (1, 2, 0))

    task = {
        "matches": [row[row != WAIT].tolist() for row in actions],
        "stateAt": offsets_of(library_of(opponent_of(agent), packs=False))[Match._fields.index("states")],
        "stateBytes": game.state_dtype.itemsize,
        "choosing": at_random < 1,
        "churn": churn,
    }
    command = ["node", "--expose-gc", str(Path(__file__).with_suffix(".mjs")), str(folder)]
    found = json.loads(
        subprocess.run(command, input=json.dumps(task), text=True, stdout=subprocess.PIPE, check=True).stdout
    )
    gaps = []
    for lane, match in enumerate(found["matches"]):
        for move in np.flatnonzero(match["choices"] != own[lane, : len(match["choices"])]):
            table = Tables.dealt(game, keys[[lane]])
            for action in actions[lane, :move].tolist():
                table.play(np.array([action]))
                table.deal()
            logits = agent.log_probs(table.views())
            gaps.append(float(logits.max() - logits[table.options[0].tolist().index(match["choices"][move])]))
    equal = sum(
        match["over"] and match["digest"] == digests[lane]
        for lane, match in zip(lanes, found["matches"], strict=True)
    )
    return Comparison(equal, int((counts > 0).sum()), int((counts > 1).sum()), gaps, found["memory"] or None)


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def hosted(folder: Path) -> Iterator[str]:
    """The address of a static host for this folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def in_chromium(folder: Path) -> np.ndarray:
    """Loads × (milliseconds until the first decision, milliseconds a free decision), with nothing cached."""
    from playwright.sync_api import sync_playwright

    with hosted(folder) as address, sync_playwright() as playwright:
        browser, times = playwright.chromium.launch(executable_path=shutil.which("chromium")), []
        for _ in range(LOADS):
            with browser.new_context() as context:
                (page := context.new_page()).goto(f"{address}page/")
                times.append(page.evaluate(TIMING.replace("./", address)))
    return np.array(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--agent", default="hard")
    parser.add_argument("--matches", type=int, default=1000, help="a fifth as many for the agent")
    given = parser.parse_args()
    print("| Game | Equal matches | States | Equal decisions | Widest gap | Gzipped | Ready, ms ", end="")
    print("| A decision, µs | Memory grown |")
    for name, kind in GAMES.items():
        with tempfile.TemporaryDirectory() as folder:
            sizes = []
            for players in sorted({2, min(3, kind.table_sizes[-1]), kind.table_sizes[-1]}):
                made = export(given.agent, Path(folder, str(players)), name, players)
                files = (path for path in made.rglob("*") if path.is_file() and path.parent.name != "cards")
                size = sum(len(gzip.compress(path.read_bytes())) for path in files)
                sizes.append(f"{size / 1000:.0f} kB for {players}")
            made, agent = Path(folder, "2"), load_agent(given.agent, make_game(name), 0)
            rules, moves = (
                compared(made, agent, given.matches, 1, CHURN),
                compared(made, agent, given.matches // 5, 0.1),
            )
            assert rules.memory
            ready, each = (
                "{:.0f} [{:.0f}, {:.0f}]".format(*mean(times)) for times in (in_chromium(made) * [1, 1000]).T
            )
        same = f"{moves.free_decisions - len(moves.gaps):,} of {moves.free_decisions:,}"
        cells = (
            f"{rules.equal_matches:,} of {given.matches:,}",
            f"{rules.states:,}",
            same,
            f"{max(moves.gaps, default=0):.1g}",
        )
        grown = f"{(rules.memory[1] - rules.memory[0]) / 1000:+.0f} kB"
        print("|", " | ".join([kind.title, *cells, ", ".join(sizes), ready, each, grown]), "|", flush=True)


if __name__ == "__main__":
    main()
