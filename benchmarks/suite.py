"""Checks that the benchmark's positions rank agents as its matches do, and how many decisions each needs.

python benchmarks/suite.py --out results
python benchmarks/suite.py --scales

`sunwise leaderboard results/* --out board` then makes docs/leaderboard.md and its plot. With --scales, it
measures the win rates that score 0 and 100, which are frozen in evaluation/benchmark/suite.py.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy import stats

from opponents import row
from sunwise.app.terminal import progress_bars
from sunwise.envs import make_game
from sunwise.evaluation.benchmark import Result, evaluate
from sunwise.evaluation.benchmark.matches import meetings
from sunwise.evaluation.benchmark.positions import Quiz
from sunwise.evaluation.benchmark.results import unpacked
from sunwise.evaluation.benchmark.suite import MATCHES, REFERENCE, SCALES, SUITE
from sunwise.evaluation.statistics import Estimate, mean, ratio

PAIR = "ppo,version=2", "heuristic"
AGENTS = [
    *(REFERENCE, *PAIR, "ppo,version=1", "ppo,version=2,temperature=2", "ppo,version=2,temperature=5"),
    *("hard,version=3", "ppo,version=3", "medium", "easy", "greedy", "random"),
]
SCALE_MATCHES = 1000
POWER = (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) ** 2  # to show a difference at 95%, four times in five


def scales() -> None:
    for agent in "random", REFERENCE:
        for game, entry in evaluate(agent, matches=SCALE_MATCHES, development=True).summary["games"].items():
            print(agent, game, {table["players"]: round(table["win_rate"], 3) for table in entry["tables"]})


def rank_agreement(matches: list[Estimate], positions: list[Estimate]) -> str:
    """Spearman's correlation, and its range as each score is drawn anew from its own interval."""
    values, lows, highs = np.transpose([matches, positions], (2, 0, 1))
    drawn = np.random.default_rng(0).normal(values, (highs - lows) / 3.92, (2000, *values.shape))
    low, high = np.percentile(
        [np.corrcoef(each)[0, 1] for each in stats.rankdata(drawn, axis=2)], [2.5, 97.5]
    )
    return f"{stats.spearmanr(*values).statistic:.2f} [{low:.2f}, {high:.2f}]"


def needed(gain: Estimate, decisions: float) -> str:
    """From a paired difference that took so many decisions of one agent. The range follows its interval."""
    sizes = [
        POWER * decisions * (gain.half_width / 1.96 / each) ** 2 for each in (gain.value, gain.high, gain.low)
    ]
    value, least, most = (f"{float(f'{size:.2g}'):,.0f}" for size in sizes)
    return f"{value} [{least}, {most if gain.low > 0 else '∞'}]"


def by_positions(game: str, pair: list[Result]) -> str:
    quiz = Quiz(SUITE, game)
    own, other = (
        quiz.positions.losses(quiz.positions.chance, quiz.slots(unpacked((each.choices or {})[game]), 5000))
        for each in pair
    )
    _, match, counts = np.unique(quiz.positions.match, return_inverse=True, return_counts=True)
    return needed(ratio(np.bincount(match, other - own), counts), len(own))


def by_matches(game: str, pair: list[Result]) -> str:
    """At the table of two."""
    own, other = (
        [
            part.replayed(unpacked((each.choices or {})[part.name]), each.request.size, False)
            for part in meetings(SUITE, game, True)
        ]
        for each in pair
    )
    gains = sum((one["wins"] - two["wins"]).sum(axis=1) for one, two in zip(own, other, strict=True))
    return needed(mean(np.array(gains)), sum(each["decisions"].sum() for each in own))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("results"), help="where finished results are kept")
    parser.add_argument("--matches", type=int, default=MATCHES)
    parser.add_argument("--scales", action="store_true")
    given = parser.parse_args()
    if given.scales:
        return scales()
    matches, positions = {}, {}
    with progress_bars() as progress:
        for done, agent in enumerate(AGENTS):
            progress("evaluating", done, len(AGENTS))
            out = given.out / f"{agent}-matches", given.out / f"{agent}-positions"
            matches[agent] = evaluate(agent, matches=given.matches, out=out[0], resume=out[0].exists())
            positions[agent] = evaluate(agent, positions=5000, out=out[1], resume=out[1].exists())
    row("Game", "Rank correlation", "Decisions, by positions", "Decisions, by matches")
    for game in SCALES:
        agreement = rank_agreement(
            *([each.scores[game] for each in found.values()] for found in (matches, positions))
        )
        sizes = (
            by_positions(game, [positions[name] for name in PAIR]),
            by_matches(game, [matches[name] for name in PAIR]),
        )
        row(make_game(game).title, agreement, *sizes)
    row(
        "Overall",
        rank_agreement(*([each.score for each in found.values()] for found in (matches, positions))),
        "",
        "",
    )


if __name__ == "__main__":
    main()
