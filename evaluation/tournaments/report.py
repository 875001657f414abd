"""A tournament's output folder: summary.json and a self-contained report.html."""

import json
from collections.abc import Callable
from itertools import combinations, pairwise
from pathlib import Path

from matplotlib.figure import Figure

from sunwise.configs.io.writing import write_atomically
from sunwise.envs.labels import rules_in_words
from sunwise.evaluation import plots
from sunwise.evaluation.plots import as_png
from sunwise.evaluation.reports import formatting
from sunwise.evaluation.reports.formatting import TextTable
from sunwise.evaluation.reports.glossary import TERMS
from sunwise.evaluation.reports.page import write_page
from sunwise.evaluation.tournaments import tables
from sunwise.evaluation.tournaments.lineups import lineups
from sunwise.evaluation.tournaments.results import Results

MOST_LISTED = 30  # line-ups; a sentence describes more than these


def _verdicts(results: Results) -> dict[tuple[int, int], str]:
    return dict(zip(combinations(range(len(results.agents)), 2), results.verdicts(), strict=True))


def conclusion(results: Results) -> list[str]:
    """How the best agent by margin compares with the next, its figures, and so on down the order."""
    by = "adjusted_margin_per_round" if results.luck else "margin_per_round"
    order = results.table.sort_values(by, ascending=False, kind="stable").index
    verdicts, best = _verdicts(results), results.table.to_dict("records")[order[0]]
    first, *rest = (verdicts[min(pair), max(pair)] for pair in pairwise(order))
    figures = (
        f"{best['agent']} did best: it scored {formatting.margin(best)} points a round more than its rivals. "
        f"It won {formatting.percent(best, 'win_rate')} of its {best['matches']:,} matches, "
        f"where equal players would each win {1 / results.game.players:.0%}. Brackets hold 95% intervals."
    )
    if results.luck:
        points, wins = (
            formatting.margin(best, "adjusted_margin"),
            formatting.percent(best, "adjusted_win_rate"),
        )
        figures = (
            f"With luck taken out, {best['agent']} did best: it scored {points} points a round more than its "
            f"rivals, and won {wins} of its matches. With the luck left in, those are "
            f"{formatting.margin(best)} and {formatting.percent(best, 'win_rate')}. "
            "Brackets hold 95% intervals."
        )
    return [first, figures, *([" ".join(rest)] if rest else []), *results.remarks]


def seating(results: Results) -> TextTable:
    names, seats = results.agents, results.game.players
    if len(names) < seats:
        who = (
            f"There were fewer agents than seats, so each sat alone against {seats - 1} copies of each other "
            "one. An agent's figures come only from the matches in which it sat alone."
        )
    elif len(names) == seats:
        who = "All the agents sat at one table."
    else:
        who = f"Each choice of {seats} of the {len(names)} agents made a line-up, and all met the same deals."
    deals, tally = results.matches_per_lineup // seats, results.tally
    played = "One deal" if deals == 1 else f"Each of {deals:,} deals"
    note = (
        f"{who} {played} was played in {seats} rotations of the seats. The mean number of rounds in a match "
        f"was {tally.all_rounds.sum() / tally.all_matches.sum():.3g}. {rules_in_words(results.game)}"
    )
    if results.lineups > MOST_LISTED:
        return TextTable("Who sat with whom", note)
    rows = [
        [" · ".join(names[agent] for agent in lineup.agents), f"{results.matches_per_lineup:,}"]
        for lineup in lineups(len(names), seats)
    ]
    return TextTable("Who sat with whom", note, ["line-up", "matches"], rows)


def _sections(results: Results) -> list[TextTable]:
    figures: dict[str, Callable[[Results], Figure]] = {
        "Results": plots.standings,
        "Head to head": plots.head_to_head,
        "Combinations": plots.combinations,
    }
    sections = [seating(results)]
    for table in tables.all_tables(results):
        draw = figures.get(table.title)
        sections.append(table._replace(images=[as_png(draw(results), dpi=110)] if draw else []))
    if len(results.agents) > 2:
        note = "Each verdict compares the two agents' margins, and their win rates, over all their matches."
        sections.append(TextTable("Every pair", note, ["verdict"], [[each] for each in results.verdicts()]))
    return sections


def write_report(folder: Path, results: Results) -> None:
    write_atomically(folder / "summary.json", json.dumps(results.summary(), indent=2, ensure_ascii=False))
    game, matches = results.game, results.matches_per_lineup * results.lineups
    heading = f"{game.title} tournament: {game.players} players, {matches:,} matches, seed {results.seed}"
    write_page(folder / "report.html", "tournament", heading, conclusion(results), _sections(results), TERMS)
