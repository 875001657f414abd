"""Whether hints talk about the cards, and whether what they say is true.

python benchmarks/reasons.py [--positions 300] [--game GAME] [--samples N] [--read 30]
"""

import argparse
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from reason_checker import false_facts, is_sure_loss
from sunwise import load_agent, make
from sunwise.envs import GAMES
from sunwise.evaluation.moves import value_moves
from sunwise.evaluation.reports.formatting import interval
from sunwise.evaluation.statistics import proportion

SEED = 29000
KEPT = 0.15  # of a match's free decisions
VAGUE = "level", "unexplained", "match_over_points"  # these name no card, combination or outcome


def positions(game: str, seed: int = SEED) -> Iterator[Any]:
    """From matches of `medium` against `hard`. Every call is kept."""
    env: Any = make(game)
    random = np.random.default_rng(seed)
    agents = [load_agent(name, env, seed) for name in ("medium", "hard")]
    for number in count():
        env.reset(seed=seed + number)
        while not (view := env.view()).over:
            is_free = len(view.legal_actions) > 1 and view.phase not in ("building", "stealing")
            if is_free and (random.random() < KEPT or view.phase == "call"):
                yield view
            env.step(agents[(view.seat + number) % 2].act(view))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--positions", type=int, default=300)
    parser.add_argument("--game", action="append")
    parser.add_argument("--samples", type=int, help="for each move; by default as many as a hint has")
    parser.add_argument("--read", type=int, default=0, help="print so many positions with their advice")
    parser.add_argument("--seed", type=int, default=SEED)
    given, rows = parser.parse_args(), []
    for game in given.game or GAMES:
        named: list[bool] = []
        others: list[bool] = []
        facts = false = losses = misranked = 0
        for number, view in enumerate(islice(positions(game, given.seed), given.positions)):
            found = value_moves(view, samples=given.samples, seed=given.seed, reward="win")
            reasons = [move.reason for move in found.moves if move.reason]
            if found.moves[0].clear and reasons:
                named.append(reasons[0].facts[0].key not in VAGUE)
            shown = (found.moves[group[0]] for group in found.shortlist[1:])
            others += [move.reason.facts[0].key not in VAGUE for move in shown if move.clear and move.reason]
            for reason in reasons:
                wrong = false_facts(view, reason)
                facts, false = facts + len(reason.facts), false + len(wrong)
                if wrong:
                    print(f"Not true: {wrong}, in {reason.plain()!r} about {reason.moves} at\n{view}")
            lost = [is_sure_loss(view, move.actions) for move in found.moves]
            losses, misranked = losses + any(lost), misranked + (lost != sorted(lost))
            if number < given.read:
                for move in (found.moves[group[0]] for group in found.shortlist[:2]):
                    print(f"{game} {number}: {move.name}: {move.reason and move.reason.plain()}")
        shares = [
            interval(proportion(np.array(each, float), np.ones(len(each))), (".0%"))
            for each in (named, others)
        ]
        rows.append(
            f"| {game} | {len(named)} | {' | '.join(shares)} | {false} of {facts:,} | {misranked} of "
            f"{losses} |"
        )
    print(
        "| Game | Clear advice | Of it, specific | Of clearly worse alternatives | False facts | Sure "
        "losses misranked |"
    )
    print("|---|--:|--:|--:|--:|--:|", *rows, sep="\n")


if __name__ == "__main__":
    main()
