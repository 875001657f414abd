"""Makes the benchmark's positions: decisions from varied agents' matches, with every legal action valued.

python benchmarks/make_positions.py --out NEW_FOLDER

It takes about an hour of CPU time. The shipped files are frozen, so this is to check them or for a new suite.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from sunwise.agents import load_agent
from sunwise.agents.search.expert import ExpertAgent, usual_budget
from sunwise.agents.search.valuation import Model, has_long_rounds, sample_moves
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.app.terminal import progress_bars
from sunwise.configs.io.writing import new_path, write_new
from sunwise.envs import Game, make_game
from sunwise.envs.compile.streams import derive, derive_keys, seed_key
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.tables import Tables
from sunwise.evaluation.benchmark.position_sets import PositionSet, file_name
from sunwise.evaluation.benchmark.suite import DEVELOPMENT, REFERENCE, SCALES, SUITE
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.moves.reasons import reasons_of

PLAYERS = "greedy", "heuristic", "ppo,version=1", "ppo,version=2", "ppo,version=2,temperature=2", REFERENCE
SIZES = {SUITE: 5000, DEVELOPMENT: 1000}  # a fifth as many where rounds are long
SAMPLES = 400  # rollouts of each action; half as many where rounds are long
TRIES = 5  # decisions drawn from a match, of which those in one round count once
LEAST_SWING = 0.02  # by which a usual round must still move the chance of the match
CHUNK = 25


def collected(game: Game, size: int, key: int) -> PositionSet:
    """Free decisions, each at the start of a move, without their values."""
    count, random = size // 2, np.random.default_rng(key % 2**64)
    keys, lanes = derive_keys(key, np.arange(count)), np.arange(count)
    agents = [load_agent(name, game, 0) for name in PLAYERS]
    tables, seating = Tables.dealt(game, keys), random.integers(len(agents), size=(count, 2))
    steps, turns = [], np.zeros(count, np.int64)
    while tables.counts.any():
        states, player = tables.states, tables.player
        swings = odds_of(game).swings(game.totals(states), game.max_rounds - states["round"])[lanes, player]
        is_fit = (tables.counts > 1) & ~game.is_midway(states) & (swings >= LEAST_SWING)
        movers = np.where(tables.counts, seating[lanes, player], UNSEATED)
        actions = ask_agents(tables, movers, enumerate(agents))
        steps.append(np.array([actions, is_fit, states["round"], turns // 2 + 1], np.int16))
        ended = tables.play(actions).status
        turns = np.where(ended, 0, turns + (tables.player != player))
        tables.deal()
    played, fit, rounds, turn = np.transpose(steps, (1, 2, 0))

    found: list[tuple[int, int]] = []
    for lane in lanes.tolist():
        drawn = random.permutation(np.flatnonzero(fit[lane]))[:TRIES]
        found += [(lane, move) for move in drawn[np.unique(rounds[lane, drawn], return_index=True)[1]]]
    assert len(found) >= size
    match, move = random.permutation(found[:size]).T.astype(np.int32)
    lengths = np.zeros(match.max() + 1, np.int32)
    np.maximum.at(lengths, match, move)
    actions = np.concatenate([played[lane, :length] for lane, length in enumerate(lengths)])
    facts, later = {"game": game.name, "version": game.version, "players": PLAYERS}, [np.zeros(0)] * 5
    return PositionSet(facts, keys[: len(lengths)], lengths, actions, match, move, turn[match, move], *later)


def valued(positions: PositionSet, samples: int, key: int, which: range) -> list[tuple]:
    """The reference move is chosen on other samples than the values, so that noise does not swell losses."""
    views, rows = positions.views(which), []
    game, player = views.game, load_agent(REFERENCE, views.game, 0)
    search = ExpertAgent([player], "win", 2 * usual_budget(game), 0)
    model = Model([player], search.reading, odds_of(game))
    for number, view in zip(which, views, strict=True):
        moves, chosen = [(action,) for action in view.legal_actions], search.act(view)
        found, _ = sample_moves(
            view.batch, moves, model, derive_keys(derive(key, ~number), np.arange(samples))[None]
        )
        kind = reasons_of(game).kind(view, (chosen,))
        rows.append(
            (kind, len(moves), moves.index((chosen,)), found.match[0].mean(0), found.margin[0].mean(0))
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--games", choices=list(SCALES), nargs="+", default=list(SCALES))
    parser.add_argument("--suites", choices=list(SIZES), nargs="+", default=list(SIZES))
    given = parser.parse_args()
    with progress_bars() as progress, Runner() as runner:
        for suite, name in ((suite, name) for suite in given.suites for name in given.games):
            game, path = make_game(name), new_path(given.out / file_name(suite, name))
            size, samples = (
                (SIZES[suite] // 5, SAMPLES // 2) if has_long_rounds(game) else (SIZES[suite], SAMPLES)
            )
            key = seed_key(0, f"{suite} positions {name}")
            positions, rows = collected(game, size, key), []
            tasks = [range(start, min(start + CHUNK, size)) for start in range(0, size, CHUNK)]
            for done in runner.map(partial(valued, positions, samples, key), tasks, len(tasks), True):
                rows += done
                progress(path.stem, len(rows), size)
            kinds, counts, reference, chances, margins = zip(*rows, strict=True)
            names, kind = np.unique(kinds, return_inverse=True)
            positions = replace(
                positions,
                facts=positions.facts | {"kinds": names.tolist(), "samples": samples, "rollouts": REFERENCE},
                kind=kind.astype(np.int8),
                counts=np.array(counts, np.int16),
                reference=np.array(reference, np.int16),
                chance=np.concatenate(chances, dtype=np.float32),
                margin=np.concatenate(margins, dtype=np.float32),
            )
            write_new(path, positions.encoded())


if __name__ == "__main__":
    main()
