"""Times Sunwise and its peers in one run: one core, CPU time, random legal play, observation and mask.

pip install -e ".[peers]"
python benchmarks/peers.py
"""

import argparse
import os
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from at_commit import on_request
from sunwise.app.terminal import print_table, progress_bars
from sunwise.envs import GAMES, make
from sunwise.evaluation.reports.formatting import TextTable
from sunwise.evaluation.speed import LARGE_BATCH, Workload, aec_workload, batch_workload, rate, repeat
from sunwise.evaluation.statistics import mean, ratio

OPEN_SPIEL, PGX, HOLDEM, RLCARD = (
    "OpenSpiel gin rummy",
    "Pgx sparrow_mahjong",
    "texas_holdem",
    "RLCard gin rummy",
)


def open_spiel_workload(seed: int) -> Workload:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, uniform = pyspiel.load_game("gin_rummy"), random.Random(seed).random
    observation = make_observation(game)  # one buffer, reused

    def work() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                observation.set_from(state, state.current_player())
                state.legal_actions_mask()
                decisions += 1
            legal = state.legal_actions()  # chance is uniform over these too
            state.apply_action(legal[int(uniform() * len(legal))])
        return decisions

    return work


def pgx_workload(seed: int, size: int = 1024) -> Workload:
    import jax
    import pgx
    from pgx.experimental import act_randomly

    # Pgx's auto_reset deals in every lane on every step, which halves its speed. So a batch is played
    # to its end instead, and steps of lanes that have finished are counted in Pgx's favour.
    env = pgx.make("sparrow_mahjong")
    init, step = jax.jit(jax.vmap(env.init)), jax.vmap(env.step)

    @jax.jit
    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, for_actions, for_steps = jax.random.split(key, 3)
        actions = act_randomly(for_actions, state.legal_action_mask)
        return step(state, actions, jax.random.split(for_steps, size)), key

    key = jax.random.PRNGKey(seed)

    def work() -> int:
        nonlocal key
        state, steps = init(jax.random.split(key, size)), 0
        while not state.terminated.all():
            state, key = advance(state, key)
            steps += 1
        return steps * size

    return work


def rlcard_workload(seed: int) -> Workload:
    import rlcard

    env, uniform = rlcard.make("gin-rummy", config={"seed": seed}), random.Random(seed).random

    def work() -> int:
        (state, _), decisions = env.reset(), 0
        while not env.is_over():
            legal = list(state["legal_actions"])
            state, _ = env.step(legal[int(uniform() * len(legal))])
            decisions += 1
        return decisions

    return work


def on_cores(cores: list[int], measure: Callable[[], Any]) -> Any:
    """Runs a measurement with every thread of this process held to these cores (Linux only)."""
    if hasattr(os, "sched_setaffinity"):
        for thread in os.listdir("/proc/self/task"):  # noqa: PTH208
            os.sched_setaffinity(int(thread), cores)
    return measure()


def two_processes(game: str, seconds: float, seed: int, stack: ExitStack) -> Callable[[], float]:
    """What two threads might reach: the large batch split between processes, by the wall clock."""
    program = f"""
from sunwise.evaluation.speed import batch_workload, rate
steps = batch_workload(game, {LARGE_BATCH // 2}, {seed})
work = lambda: rate(steps, {seconds}, time.perf_counter)
"""
    pair = [stack.enter_context(on_request(program, game, dict(os.environ))) for _ in range(2)]
    pool = stack.enter_context(ThreadPoolExecutor(2))

    def measure() -> float:
        return sum(pool.map(lambda ask: ask()[2], pair))

    measure()
    return measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=1.0, help="for each repeat of each measurement")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []

    import pettingzoo

    from sunwise.training.speed import self_play_rate, stock_rate

    # The peers' thread pools size themselves to the cores that they find.
    on_cores(cores[:1], float)
    workloads = {
        OPEN_SPIEL: open_spiel_workload(args.seed),
        PGX: pgx_workload(args.seed),
        HOLDEM: aec_workload(pettingzoo.make("aec", "classic/texas_holdem"), args.seed),
        RLCARD: rlcard_workload(args.seed),
    }
    for game in GAMES:
        workloads[f"{game} batch"] = batch_workload(game, 1024, args.seed)
        workloads[f"{game} int8 batch"] = batch_workload(game, 1024, args.seed, dtype="int8")
        workloads[f"{game} AEC"] = aec_workload(make(game), args.seed)
    timed = {name: partial(rate, work, args.seconds) for name, work in workloads.items()}
    for game in GAMES:
        timed[f"{game} self-play"] = partial(self_play_rate, game, 2 * args.seconds, args.seed)
        timed[f"{game} stock MaskablePPO"] = partial(stock_rate, game, args.seconds, args.seed)
    measures: dict[str, Callable[[], float]] = {
        name: partial(on_cores, cores[:1], m) for name, m in timed.items()
    }

    pairs, stack = [], ExitStack()
    for game in GAMES:
        for threads in 1, 2:
            work = batch_workload(game, LARGE_BATCH, args.seed, threads)
            by_wall_clock = partial(rate, work, args.seconds, time.perf_counter)
            measures[f"{game} large batch, threads={threads}"] = partial(on_cores, cores, by_wall_clock)
        both = partial(two_processes, game, args.seconds, args.seed, stack)
        measures[f"{game} two processes"] = on_cores(cores, both)
        pairs += [
            (f"{game} batch", OPEN_SPIEL),
            (f"{game} batch", PGX),
            (f"{game} int8 batch", OPEN_SPIEL),
            (f"{game} int8 batch", PGX),
            (f"{game} large batch, threads=2", f"{game} large batch, threads=1"),
            (f"{game} large batch, threads=2", f"{game} two processes"),
            (f"{game} AEC", HOLDEM),
            (f"{game} AEC", RLCARD),
            (f"{game} self-play", f"{game} stock MaskablePPO"),
        ]
    with stack, progress_bars() as progress:
        rates: dict[str, np.ndarray] = repeat(measures, args.repeats, progress)

    note = (
        f"95% intervals over {args.repeats} repeats, seed {args.seed}. Large batches are by the wall clock."
    )
    speeds = [
        [name, f"{mean(each).value:,.0f} ± {mean(each).half_width:,.0f}"] for name, each in rates.items()
    ]
    print_table(TextTable("Decisions a second", "", ["system", "speed"], speeds))
    times = [(ours, theirs, ratio(rates[ours], rates[theirs])) for ours, theirs in pairs]
    rows = [[ours, theirs, f"{factor.value:.2f} ± {factor.half_width:.2f}"] for ours, theirs, factor in times]
    print_table(TextTable("Ratios", note, ["this", "over this", "times"], rows))


if __name__ == "__main__":
    main()
