"""Checks printed values against rounds that are played out, and typed calls against the same with history.

python benchmarks/played_out.py seasons calls

`seasons` takes decisions from all stages of `ppo`'s rounds. Each checked move is made on fresh deals of the
hidden cards, and `ppo` plays every seat to the round's end. `calls` types real calls in again.
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
from rich.progress import track
from scipy.stats import binomtest

from sunwise.agents import Agent, load_agent
from sunwise.agents.search.belief import believed
from sunwise.envs import View, make
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.positions import typed_view
from sunwise.evaluation.calls import advise
from sunwise.evaluation.moves import value_moves
from sunwise.evaluation.reports.formatting import interval
from sunwise.evaluation.statistics import mean


def decisions(game: str, seed: int) -> Iterator[list[View]]:
    """Those of each first round of `ppo` against itself."""
    env = make(game)
    player = load_agent("ppo", env)
    while True:
        env.reset(seed=(seed := seed + 1))
        views = []
        while (view := env.view()).round == 1 and not view.over:
            if len(view.legal_actions) > 1 and not view.game.is_midway(view.batch.records)[0]:
                views.append(view)
            env.step(player.act(view))
        yield views


def played_out(view: View, move: tuple[int, ...], player: Agent, deals: int, key: int) -> np.ndarray:
    """The mover's margin on each deal, by a plain loop. The deals follow the same belief, in small pools."""
    keys = derive_keys(key, np.arange(deals)).reshape(-1, 100)
    tables = believed(view.batch.take(np.zeros(len(keys), np.int64)), keys, np.zeros(0), player).tables
    before = tables.scores
    for action in move:
        tables.play(np.where(tables.counts > 0, action, WAIT))
    while len(lanes := np.flatnonzero(tables.counts)):
        actions = np.full(deals, WAIT)
        actions[lanes] = player.act_batch(tables.views(lanes))
        tables.play(actions)
    points = tables.scores - before
    return np.asarray(points[:, view.seat] - points[:, 1 - view.seat], float)


def share(name: str, held: list[bool]) -> None:
    found = binomtest(sum(held), len(held))
    low, high = found.proportion_ci()
    print(f"{name}: {sum(held)} of {len(held)}, {found.statistic:.1%} [{low:.1%}, {high:.1%}]")


def seasons(positions: int, deals: int, seed: int) -> None:
    """Checks the best move of each position, the second best, and two others at random."""
    random, rounds = np.random.default_rng(seed), decisions("seasons", seed)
    held: dict[str, list[bool]] = {name: [] for name in ("values", "best values", "losses", "clear losses")}
    for number in track(range(positions), "positions"):
        views = next(rounds)
        view = views[int(len(views) * (number + 0.5) / positions)]  # from the first move to the last
        moves, player = value_moves(view, seed=seed).moves, load_agent("ppo", view.game)
        checked = moves[:2] + [moves[2 + at] for at in random.permutation(max(len(moves) - 2, 0))[:2]]
        truths = [played_out(view, move.actions, player, deals, seed + number).mean() for move in checked]
        for move, truth in zip(checked, truths, strict=True):
            held["values"].append(move.margin.low - 1e-9 <= truth <= move.margin.high + 1e-9)
            if move is moves[0]:
                held["best values"].append(held["values"][-1])
                continue
            held["losses"].append(move.loss.low - 1e-9 <= truths[0] - truth <= move.loss.high + 1e-9)
            held["clear losses"] += [truths[0] > truth] * move.clear
    print(f"Seasons, {positions} positions, {deals:,} deals for each move, seed {seed}")
    for name in "values", "best values", "losses":
        share(f"Intervals of {name} that hold the played-out one", held[name])
    share("Clear losses that are losses when played out", held["clear losses"])


def typed_again(view: View, says_new: bool) -> View:
    """A two-player call as its caller would type it."""
    record, seat, cards = view.record, view.seat, view.game.deck.cards

    def names(bits: int) -> list[str]:
        return [cards[card].name for card in range(48) if bits >> card & 1]

    laid = sum(1 << int(record[field]) for field in ("turn_card", "drawn_card") if record[field] >= 0)
    position = {
        "phase": "call",
        "hand": names(record["hands"][seat]),
        "table": names(record["table"]),
        "captures": names(record["captures"][seat]),
        "rival": names(record["captures"][1 - seat]),
        "continued": [int(record["continued"][each]) for each in (seat, 1 - seat)],
    }
    return typed_view(view.game.name, position | ({"new": names(laid & record["table"])} if says_new else {}))


def calls(count: int, seed: int) -> None:
    rounds: Iterator[list[Any]] = decisions("dovolno", seed)
    real = (view for views in rounds for view in views if view.phase == "call" and view.hand)
    advice = [
        [advise(each, seed=seed) for each in (view, typed_again(view, False), typed_again(view, True))]
        for view in track((next(real) for _ in range(count)), "calls", total=count)
    ]
    print(f"«Довольно!», {count} calls, seed {seed}")
    for at, name in (1, "without `new`"), (2, "with `new`"):
        lean = mean(np.array([each[at].value.gain.value - each[0].value.gain.value for each in advice]))
        print(f"Typed {name}, the gain from continuing differs by {interval(lean, '+.2f')} points")
        both = [each for each in advice if each[0].clear and each[at].clear]
        share(
            "  Clear answers that are the opposite of a clear one with history",
            [each[0].choice != each[at].choice for each in both],
        )
    share("Calls at which it asks for `new`", ["`new`" in each[1].verdict for each in advice])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["seasons", "calls"])
    parser.add_argument("--positions", type=int, default=76)
    parser.add_argument("--deals", type=int, default=6000, help="for each played-out value, in hundreds")
    parser.add_argument("--calls", type=int, default=300)
    parser.add_argument("--seed", type=int, default=23000)
    arguments = parser.parse_args()
    if "seasons" in arguments.parts:
        seasons(arguments.positions, arguments.deals, arguments.seed)
    if "calls" in arguments.parts:
        calls(arguments.calls, arguments.seed)


if __name__ == "__main__":
    main()
