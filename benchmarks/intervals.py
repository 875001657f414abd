"""Checks by simulation that each kind of 95% interval covers its true value.

python benchmarks/intervals.py

A large pool of matches is played once, and its own figures are the truth. A trial draws a few of its deals at
random, and works out its intervals with the code that the commands use.
"""

import argparse
import math
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents import load_agent
from sunwise.agents.search.rollouts import view_keys
from sunwise.agents.search.valuation import sample_keys, sample_moves
from sunwise.envs import View, Views, make_game
from sunwise.envs.core.rewards import margins
from sunwise.envs.fishing.calls import margin_of, stopped
from sunwise.envs.fishing.state import CONTINUE, REAPING
from sunwise.evaluation import tournament
from sunwise.evaluation.calls import review
from sunwise.evaluation.calls.sampling import GROUP, Trials, sample_calls, try_calls
from sunwise.evaluation.calls.tabulate import mean_over
from sunwise.evaluation.calls.values import make_model, margin_swing
from sunwise.evaluation.moves.trials import MATCH_SWING
from sunwise.evaluation.statistics import Estimate, proportion, row_means, share
from sunwise.evaluation.tournaments import measures
from sunwise.evaluation.tournaments.ratings import ratings
from sunwise.evaluation.tournaments.tally import MAX_GROUPS, Tally
from sunwise.training.sweeps.results import across_seeds

SEED = 10_000
SIZES = (4, 20, 200)
NEEDED = 0.93
# Game, seats, rounds and agents. Short matches are the harder case: their results are the least normal.
TABLES = {
    "equal": [
        ("dovolno", 2, 3, "random random"),
        ("dovolno", 2, 3, "greedy greedy,calls=threshold-3"),
        ("dovolno", 2, 1, "NoReaping greedy"),
        ("dovolno", 3, 1, "random random random"),
        ("prigorok", 4, 1, "heuristic greedy"),
        ("koikoi", 2, 1, "ppo heuristic"),
        ("seasons", 2, 1, "random random"),
    ],
    "lopsided": [
        ("dovolno", 2, 12, "heuristic random"),
        ("dovolno", 2, 3, "ppo heuristic greedy random"),
        ("dovolno", 3, 3, "heuristic greedy random"),
        ("prigorok", 2, 3, "heuristic random"),
        ("prigorok", 7, 1, "greedy random"),
        ("koikoi", 2, 1, "heuristic random"),
        ("seasons", 2, 1, "heuristic greedy"),
    ],
}
Figures = dict[str, list[Estimate]]  # by kind of interval


class Case(NamedTuple):
    name: str
    figures: Callable[[np.ndarray], Figures]  # from some of the pool's units, such as deals
    units: int
    matches: float = 1  # in a unit
    effort: float = 1  # the share of the trials that it gets, for a slow one


class NoReaping:
    """`greedy` but for one rare choice, so that nearly every duplicate deal is a tie."""

    def __init__(self) -> None:
        self.greedy = load_agent("greedy", make_game("dovolno"))

    def act(self, view: View) -> int:
        return int(self.act_batch(view.batch)[0])

    def act_batch(self, views: Views) -> np.ndarray:
        return np.where(views.records["phase"] == REAPING, CONTINUE, self.greedy.act_batch(views))


def taken(row: dict[str, Any], stem: str) -> Estimate:
    return Estimate(
        row["margin_per_round" if stem == "margin" else stem], row[f"{stem}_low"], row[f"{stem}_high"]
    )


@cache
def pool(
    game: str, seats: int, rounds: int, agents: str, deals: int = MAX_GROUPS, adjusted: bool = False
) -> Tally:
    """A tally in which each group is one deal."""
    players = [NoReaping() if name == "NoReaping" else name for name in agents.split()]
    return tournament(
        game, players, deals * seats, SEED, workers=1, adjust_luck=adjusted, players=seats, rounds=rounds
    ).tally


def rating_figures(whole: Tally, deals: np.ndarray) -> Figures:
    return {"Rating": ratings(whole.take(deals))}


def table_figures(whole: Tally, deals: np.ndarray) -> Figures:
    """Never as a mirror, whose intervals lean on its symmetry: the pool's truth has some luck in it."""
    tally = whole.take(deals)
    standing, seat = measures.standing(tally, 0), measures.seat(tally, 0)
    difference, meeting = measures.difference(tally, 0, 1), measures.meeting(tally, 0, 1)
    lines = range(tally.made.shape[2])
    return {
        "Win rate": [taken(standing, "win_rate")],
        "Margin": [taken(standing, "margin")],
        "Difference in win rate": [taken(difference, "win_difference")],
        "Difference in margin": [taken(difference, "margin_difference")],
        "Head to head: finishing above": [taken(meeting, "above")],
        "Head to head: lead": [taken(meeting, "margin")],
        "Seat's win rate": [taken(seat, "win_rate")],
        "Seat's and turn's margin": [taken(seat, "margin"), taken(measures.turn(tally, 0), "margin")],
        "Combination's rate": [taken(measures.combination(tally, 0, line), "rate") for line in lines],
    }


def tournament_cases(balance: str) -> Iterator[Case]:
    for table in TABLES[balance]:
        for figures, effort in (table_figures, 1), (rating_figures, 0.25):
            yield Case(str(table), partial(figures, pool(*table)), MAX_GROUPS, table[1], effort)


def luck_figures(whole: Tally, deals: np.ndarray) -> Figures:
    row, stem = measures.standing(whole.take(deals), 0), "adjusted_margin"
    return {
        "Luck-adjusted win rate": [taken(row, "adjusted_win_rate")],
        "Luck-adjusted margin": [Estimate(*(row[f"{stem}_{end}"] for end in ("per_round", "low", "high")))],
    }


def luck_cases(balance: str, deals: int = 1024) -> Iterator[Case]:
    for table in TABLES[balance]:
        if table[0] == "seasons":  # where random players draw every card, which is slow to adjust
            table = (*table[:3], "ppo heuristic" if balance == "equal" else table[3])
        yield Case(str(table), partial(luck_figures, pool(*table, deals, True)), deals, table[1])


def sweep_cases(balance: str) -> Iterator[Case]:
    """Agents of different temperatures stand for a setting's seeds, and a trial draws three of them."""
    baseline, rounds = ("heuristic", 3) if balance == "equal" else ("random", 12)
    agents = [f"ppo,temperature={value:.3f} {baseline}" for value in np.linspace(0.3, 1, 100)]
    tallies = [pool("dovolno", 2, rounds, pair, 200) for pair in agents]
    by_deal = np.array([[tally.wins[:, 0] / 2, tally.margin[:, 0] / 2 / rounds] for tally in tallies])
    random = np.random.default_rng(SEED + 1)

    def figures(deals: np.ndarray) -> Figures:
        """The truth is the mean of all seeds on these deals, so each interval is measured from that."""
        rates, points = by_deal[:, :, deals].mean(axis=2).T
        seeds = random.integers(len(agents), size=3)
        row = across_seeds(rates[seeds], points[seeds], 2 * len(deals))
        return {
            "Sweep's win rate": [Estimate(0, *(taken(row, "win_rate")[1:] - rates.mean()))],
            "Sweep's margin": [Estimate(0, *(taken(row, "margin")[1:] - points.mean()))],
        }

    yield Case(baseline, figures, 200, 2)


def review_cases(balance: str) -> Iterator[Case]:
    """A player who calls as the reviewer does, or one who always continues."""
    player = "heuristic" if balance == "equal" else "heuristic,calls=continue"
    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "records.jsonl")
        tournament("dovolno", [player, "greedy"], 600, SEED, workers=1, records=records, rounds=3)
        calls = review(records, "heuristic", 100, SEED, player=player).calls
    calls = calls.assign(agrees=calls["best"] == calls["called"])[["match", "agrees", "cost", "gain"]]
    rows = [np.flatnonzero(calls["match"] == number) for number in calls["match"].unique()]

    def figures(matches: np.ndarray) -> Figures:
        drawn = [rows[match] for match in matches]
        numbers = np.repeat(np.arange(len(drawn)), list(map(len, drawn)))
        part = calls.take(np.concatenate(drawn)).reset_index(drop=True).assign(match=numbers)
        agrees, cost, gain = (mean_over(part, part[name], 1) for name in ("agrees", "cost", "gain"))
        return {"Rate over calls": [agrees], "Mean cost or gain over calls": [cost, gain]}

    yield Case(player, figures, len(rows), effort=0.5)


def policy_cases(balance: str) -> Iterator[Case]:
    """A study's policies: the agent's own calls, against a threshold or against always continuing."""
    game = make_game("dovolno")
    trials = try_calls(game, [load_agent("heuristic", game, SEED)], 1000, SEED)
    continues = trials.calls["points"].to_numpy() < (4 if balance == "equal" else np.inf)
    own, other = trials.totals(trials.calls["own"].to_numpy()), trials.totals(continues)

    def gains(groups: np.ndarray) -> Figures:
        part: Trials = trials._replace(rounds=trials.rounds[groups])
        return {"Call policy's gain": [part.gain(other[groups]), part.lead(other[groups], own[groups])]}

    def shares(groups: np.ndarray) -> Figures:
        return {"Share of a gain, with 12 times the matches": [share(other[groups], own[groups])]}

    yield Case("dovolno", gains, len(own), GROUP)
    yield Case("dovolno", shares, len(own), GROUP / 12)


def value_figures(margin: np.ndarray, match: np.ndarray, stop: np.ndarray, samples: np.ndarray) -> Figures:
    return {
        "One call's margin": list(map(Estimate, *row_means(margin[:, samples], margin_swing(stop)))),
        "One call's chance of the match": list(map(Estimate, *row_means(match[:, samples], MATCH_SWING))),
    }


def value_cases(balance: str, calls: int = 60, samples: int = 2000) -> Iterator[Case]:
    """The closest or the clearest quarter of some calls. Samples take the place of matches."""
    for name in "dovolno", "koikoi":
        model = make_model(game := make_game(name, rounds=3), "heuristic", None)
        views = sample_calls(game, model.agents, calls, SEED)[0].views().take(np.arange(calls))
        found, _ = sample_moves(
            views, [(CONTINUE,)], model, sample_keys(view_keys(views, SEED), range(samples))
        )
        margin, match, stop = (
            found.margin[..., 0],
            found.match[..., 0],
            margin_of(views.seat, stopped(views)[1]),
        )
        chosen = np.split(np.abs(margin.mean(axis=1) - stop).argsort(), 4)[0 if balance == "equal" else -1]
        yield Case(name, partial(value_figures, margin[chosen], match[chosen], stop[chosen]), samples)


def coverage(case: Case, matches: int, trials: int) -> dict[str, float]:
    """For each kind, how often its worst figure was covered, of the times that it had an interval."""
    size = int(trials * case.effort), math.ceil(round(matches / case.matches, 6))
    drawn, worst = list(map(case.figures, np.random.default_rng(SEED).integers(case.units, size=size))), {}
    for kind, whole in case.figures(np.arange(case.units)).items():
        truth, (_, low, high) = (
            np.array(whole)[:, 0],
            np.array([each[kind] for each in drawn]).transpose(2, 0, 1),
        )
        given, held = (~np.isnan(low)).sum(axis=0), (low <= truth + 1e-9) & (truth - 1e-9 <= high)
        worst[kind] = min(held.sum(axis=0)[given > 0] / given[given > 0], default=np.nan)
    return worst


def print_coverage(families: list[str], trials: int) -> bool:
    """Says whether every kind covers enough."""
    found = pd.DataFrame(
        (kind, balance, matches, case.name, covered)
        for family in families
        for balance in TABLES
        for case in FAMILIES[family](balance)
        for matches in SIZES
        for kind, covered in coverage(case, matches, trials).items()
    )
    print(f"The lowest coverage of any case, in {trials:,} trials with seed {SEED}.\n")
    print("| Interval | Equal, 4 | 20 | 200 | Lopsided, 4 | 20 | 200 |\n|---|" + "--:|" * 6)
    for kind, rows in found.groupby(0, sort=False):
        lowest = rows.groupby([1, 2])[4].min()
        print(f"| {kind} | {' | '.join('none' if np.isnan(each) else f'{each:.1%}' for each in lowest)} |")
    if len(short := found[found[4] < NEEDED]):
        print(f"\nBelow {NEEDED:.0%}:\n{short.to_string(header=False, index=False)}")
    print(flush=True)
    return short.empty


def print_narrowing() -> None:
    """A margin's interval with duplicate deals, over its width with as many matches on separate deals."""
    print("| Table | Width with duplicate deals |\n|---|--:|")
    for name, players, rounds in ("dovolno", 2, 3), ("dovolno", 3, 3), ("prigorok", 4, 1), ("seasons", 2, 1):
        game, random = make_game(name, players=players, rounds=rounds), np.random.default_rng(SEED)
        matches = tournament(game, ["heuristic", "greedy"], 5000 * players, SEED, keep_matches=True).matches
        matches = matches[matches["lineup"] == 0]
        own = matches.filter(like="agent_").to_numpy() == "heuristic"
        by_deal = margins(matches.filter(like="score_").to_numpy())[own].reshape(-1, players)
        draws = (by_deal[random.integers(len(by_deal), size=len(by_deal))] for _ in range(300))
        widths = [deals.mean(axis=1).std() * players**0.5 / deals.std() for deals in (by_deal, *draws)]
        low, high = np.quantile(widths[1:], [0.025, 0.975])
        print(f"| {name}, {players} players, rounds={rounds} | {widths[0]:.2f} [{low:.2f}, {high:.2f}] |")


def print_precision(trials: int, precision: float = 0.2) -> None:
    """Whole tournaments, since each one's pilot decides its size."""
    game, seeds = make_game("dovolno", rounds=3), range(SEED + 1, SEED + 1 + trials)
    sized = pd.DataFrame(
        tournament(game, ["heuristic", "greedy"], seed=seed, precision=precision).table.iloc[0]
        for seed in seeds
    )
    truth = np.average(sized["margin_per_round"], weights=sized["matches"])
    print(f"\n{trials} tournaments with precision={precision}:")
    for what, hits in (
        ("covered", (sized["margin_low"] <= truth) & (truth <= sized["margin_high"])),
        ("that narrow", sized["margin_high"] - sized["margin_per_round"] <= precision),
    ):
        print(
            "  {}: {:.1%} [{:.1%}, {:.1%}]".format(what, *proportion(hits.to_numpy(float), np.ones(trials)))
        )


FAMILIES = {
    "tournaments": tournament_cases,
    "luck": luck_cases,
    "sweeps": sweep_cases,
    "reviews": review_cases,
    "policies": policy_cases,
    "values": value_cases,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=4000, help="for each case and size")
    parser.add_argument("--only", nargs="+", choices=FAMILIES, help="print only these rows of the coverage")
    args = parser.parse_args()
    enough = print_coverage(args.only or list(FAMILIES), args.trials)
    if not args.only:
        print_narrowing()
        print_precision(args.trials // 10)
    raise SystemExit(not enough)


if __name__ == "__main__":
    main()
