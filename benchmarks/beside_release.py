"""Measures speed beside an earlier commit, and whether search has kept its strength and its intervals.

python benchmarks/beside_release.py [--commit f8b2af0] [--only expert hint] [--games koikoi]

The two versions take turns, so that a drift in the machine touches both alike. Each turn gives one ratio.
"""

import argparse
import copy
import os
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from at_commit import Version, installed, on_request, report, seconds
from sunwise.agents import load_agent
from sunwise.agents.search.valuation import Model, reading_for, sample_moves
from sunwise.envs import GAMES, make, make_game
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.odds import odds_of
from sunwise.evaluation import tournament
from sunwise.evaluation.reports.formatting import margin
from sunwise.evaluation.statistics import mean, ratio
from sunwise.evaluation.tournaments.running import against_table
from table_latency import table_served

SEED = 24001
TRAINING_SEEDS = 0, 1, 2
EVALUATION_SEED, CLOSER_MATCHES = 1000, 20_000
SAMPLES = 768  # deals on which two versions' moves are compared

# Each defines `work`, which does a fraction of a second's work and says how many decisions that was.
WORKLOADS = {
    "batch": """
from sunwise.evaluation.speed import batch_workload
steps = batch_workload(game)
work = lambda: sum(steps() for _ in range(20))
""",
    "aec": """
from sunwise.envs import make
from sunwise.evaluation.speed import aec_workload
match = aec_workload(make(game))
work = lambda: sum(match() for _ in range(20))
""",
    "selfplay": """
import torch
from sunwise.training import SelfPlayPPO, load_config
torch.set_num_threads(1)
model = SelfPlayPPO(load_config(game + "-quick", {"imitation.steps": 0, "steps": 10**12, "threads": 1}))
updates = model.updates()
def work():
    before = model.num_timesteps
    next(updates)
    return model.num_timesteps - before
""",
}
# Free decisions from all stages of matches by version 2 of `hard`, which are the same in every version.
POSITIONS = f"""
import numpy as np
from sunwise.agents import load_agent
from sunwise.envs import make_batch
def positions(game, number, count):
    batch = make_batch(game, 64, {SEED} + number)
    batch.reset()
    hard = load_agent("ppo,reward=win,version=2", batch.game, 0)
    random, found = np.random.default_rng(number), []
    for _ in range(600):
        views = batch.views()
        free = (views.counts > 1) & ~(WHOLE_MOVES & batch.game.is_midway(batch.tables.states))
        lanes = np.flatnonzero(free & (random.random(64) < 0.01))
        found += [views[lane] for lane in lanes.tolist()]
        batch.step(hard.act_batch(views))
    return [found[at] for at in random.permutation(len(found))[:count]]
views, WHOLE_MOVES = [], False
def work(*given):
    if given:
        views[:] = positions(game, *given)
    return given or [answer(view) for view in views]
"""
EXPERT = f"""{POSITIONS}
answer = load_agent("expert", make_batch(game, 1).game, 0).act
"""
HINT = f"""{POSITIONS}
from inspect import signature
from sunwise.app.table.advice import advise
WHOLE_MOVES = True
first = {{"draft": 0}} if "draft" in signature(advise).parameters else {{}}
def answer(view):
    moves = advise(None, view, "win", **first)["moves"]
    return np.mean([move[name][2] - move[name][1] for move in moves for name in ("match", "match_loss")])
"""


class Comparison:
    """Each public method prints the rows of one part."""

    def __init__(self, versions: tuple[Version, Version], games: list[str], turns: int, folder: Path) -> None:
        self.versions, self.games, self.turns, self.folder = versions, games, turns, folder

    def _workload(self, part: str) -> None:
        for game in self.games:
            earlier, own = (on_request(WORKLOADS[part], game, version) for version in self.versions)
            with earlier as one, own as other:
                found = np.array([[one(), other()] for _ in range(self.turns + 1)])[1:]
            report(f"{game}, {part}, a decision", 1e6 * found[..., 0] / found[..., 2], "CPU-µs")

    def _on_positions(self, program: str, game: str, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Milliseconds a position, as turns × versions × (CPU, wall); and answers, with positions last."""
        earlier, own = (on_request(program, game, version) for version in self.versions)
        found = []
        with earlier as one, own as other:
            for turn in range(self.turns + 1):  # the first compiles
                one(turn, count), other(turn, count)
                found.append([one(), other()])
        times = np.array([[each[:2] for each in pair] for pair in found[1:]])
        return 1000 * times / count, np.array([[each[2] for each in pair] for pair in found[1:]])

    def batch(self) -> None:
        self._workload("batch")

    def aec(self) -> None:
        self._workload("aec")

    def selfplay(self) -> None:
        self._workload("selfplay")

    def expert(self) -> None:
        """A move's gain is what it adds to the chance of the match over `hard`'s, in fresh rollouts."""
        shared: dict[str, Any] = {}
        exec(POSITIONS, shared)
        for name in self.games:
            count, game = 40 if name == "seasons" else 150, make_game(name)
            times, actions = self._on_positions(EXPERT, name, count)
            report(f"{name}, `expert`, a free move", times[..., 0], "CPU-ms")
            hard, gains = load_agent("hard", game, 0), list[np.ndarray]()
            model = Model([hard], reading_for(game, [hard]), odds_of(game))
            for turn, chosen in enumerate(actions, 1):
                for view, pair in zip(shared["positions"](name, turn, count), chosen.T, strict=True):
                    moves, places = np.unique([hard.act(view), *pair], return_inverse=True)
                    values = np.zeros(1)
                    if len(moves) > 1:
                        keys = derive_keys(len(gains), np.arange(SAMPLES))[None]
                        tried, _ = sample_moves(view.batch, [(move,) for move in moves], model, keys)
                        values = tried.match[0].mean(axis=0)
                    gains.append(100 * (values[places[1:]] - values[places[0]]))
            earlier, own = np.transpose(gains)
            cells = (
                "{:+.3f} [{:+.3f}, {:+.3f}]".format(*mean(each)) for each in (earlier, own, own - earlier)
            )
            print("| its gain a move, in % of a match | {} | {} | by {} | {} |".format(*cells, len(gains)))

    def hint(self) -> None:
        for game in self.games:
            times, widths = self._on_positions(HINT, game, 4)
            report(f"{game}, a hint's first figures", times[..., 1], "ms")
            report("its CPU time", times[..., 0], "CPU-ms")
            earlier, own = widths.mean(axis=2).T
            print(
                "| its intervals' width, beside the earlier | | | {:.2f} [{:.2f}, {:.2f}] | |".format(
                    *ratio(own, earlier)
                )
            )

    def _command(self, name: str, words: list[str]) -> None:
        turns = max(self.turns // 2, 2) + 1
        report(
            name, np.array([[seconds(words, each) for each in self.versions] for _ in range(turns)])[1:], "s"
        )

    def review(self) -> None:
        for game in self.games:
            records = self.folder / f"{game}.jsonl"
            tournament(make_game(game), ["ppo", "greedy"], 2, SEED, records=records)
            records.write_bytes(records.read_bytes().splitlines()[0])
            self._command(f"{game}, `sunwise review` of one match", ["review", str(records)])

    def start(self) -> None:
        for words in "score dovolno Hive Maslenitsa", "tournament dovolno heuristic greedy --matches 2":
            self._command(f"`sunwise {words}`", words.split())

    def clone(self) -> None:
        for game in self.games:
            env = make(game)
            env.reset(seed=0)
            for _ in range(40):
                env.step(env.view().legal_actions[0])
            ways = partial(copy.deepcopy, env), env.clone
            times = np.array([[timeit.timeit(way, number=500) for way in ways] for _ in range(self.turns)])
            report(f"{game}, this version's `deepcopy` and `clone`", 2000 * times, "µs")

    def _train(self, version: Version, setting: str) -> tuple[float, Path]:
        run = Path(tempfile.mkdtemp(dir=self.folder))
        return seconds(["train", "dovolno-quick", "--set", setting, "--out", str(run)], version), run

    def quick(self) -> None:
        for version in self.versions:
            self._train(version, "steps=100_000")  # compiles
        runs = [
            [self._train(version, f"seed={seed}") for version in self.versions] for seed in TRAINING_SEEDS
        ]
        report(
            "`sunwise train dovolno-quick`", np.array([[taken for taken, _ in pair] for pair in runs]), "s"
        )
        for seed, pair in zip(TRAINING_SEEDS, runs, strict=True):
            cells = (
                margin(
                    against_table(make_game("dovolno"), str(run), "greedy", CLOSER_MATCHES, EVALUATION_SEED)
                )
                for _, run in pair
            )
            print("| seed {}, over `greedy` | {} | {} | | |".format(seed, *cells))

    def cold(self) -> None:
        """The time that an empty cache adds, by the wall clock."""

        def dealt(version: Version) -> float:
            began = time.perf_counter()
            with table_served(version) as client:
                client.ask("menu")
                client.prepare("dovolno")
                client.ask("matches", {"game": "dovolno", "opponents": ["hard"], "seat": 1})
                return time.perf_counter() - began

        def trained(version: Version) -> float:
            return self._train(version, "steps=100_000")[0]

        for name, timed in ("a trained agent", trained), ("a dealt table", dealt):
            times = []
            for version in self.versions * 3:
                empty = version | {"SUNWISE_CACHE_DIR": tempfile.mkdtemp(dir=self.folder)}
                times.append(timed(empty) - timed(empty))
            report(f"Compiling, to {name}", np.reshape(times, (-1, 2)), "s")


def main() -> None:
    parts = [name for name in vars(Comparison) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--commit", default="f8b2af0", help="the earlier version; by default release 0.2.0")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--games", choices=list(GAMES), nargs="+", default=["dovolno", "seasons"])
    parser.add_argument("--turns", type=int, default=8)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep that version, compiled")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        kept = (given.keep or Path(folder)).resolve() / given.commit
        versions = installed(kept, given.commit), dict(os.environ)
        print(f"Means, and 95% intervals of the ratios. Positions and matches have seed {SEED}.\n")
        print(f"| What | {given.commit} | Now | Times as fast | Turns |\n|---|--:|--:|--:|--:|")
        for part in given.only:
            getattr(Comparison(versions, given.games, given.turns, Path(folder)), part)()


if __name__ == "__main__":
    main()
