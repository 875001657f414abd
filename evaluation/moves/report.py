"""A review's output folder: summary.json, decisions.csv, rounds.csv and a self-contained report.html."""

import json
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sunwise.configs.io.writing import write_atomically
from sunwise.envs.records import Record
from sunwise.evaluation.moves.matches import MatchReview
from sunwise.evaluation.moves.results import Review
from sunwise.evaluation.plots import as_png, short, styled
from sunwise.evaluation.reports.formatting import TextTable, for_spreadsheets
from sunwise.evaluation.reports.glossary import TERMS
from sunwise.evaluation.reports.page import write_page

MOST_DRAWN = 200  # matches; rounds.csv has the course of them all
LISTED = 30  # decisions
_PANELS = 4  # matches in one picture
_LOSS = {
    "margin": "Better moves would have earned {name} {loss} more points a round.",
    "win": "In each round, better moves would have added {loss} to the chance that {name} wins the match.",
}
_CHOICES = {
    "card": "which card to play",
    "capture": "which card to capture",
    "call": "whether to stop",
    "draw": "where to draw from",
    "play": "what to meld",
    "discard": "what to discard",
}


def _draw_course(axes: Axes, number: int, record: Record, match: MatchReview) -> None:
    """Each round is one unit wide."""
    lengths = [len(each.actions) for each in record.rounds if each.actions]
    steps = [at + np.arange(length) / length for at, length in enumerate(lengths)]
    places = np.concatenate([*steps, [len(lengths)]]) + 0.5
    colours = [f"C{at}" for at in np.argsort(np.argsort(record.names, kind="stable"))]  # by name, not by seat
    for seat, colour in enumerate(colours):
        axes.plot(places, match.course[:, seat], color=colour, lw=1.2)
    for grade, size in ("mistake", 3), ("blunder", 7):
        if marked := [each for each in match.decisions if each.grade == grade]:
            moves, seats = np.array([(each.move, each.seat) for each in marked]).T
            fills = [colours[seat] for seat in seats]
            axes.scatter(places[moves], match.course[moves, seats], size**2, fills, zorder=3, ec="k", lw=0.5)
    for edge in range(1, len(lengths)):
        axes.axvline(edge + 0.5, color="0.9", lw=0.8, zorder=0)
    axes.set_title(f"Match {number}", loc="left", fontsize=10)
    axes.set(xlim=(0.5, len(lengths) + 0.5), ylim=(-0.04, 1.04), xlabel="round", ylabel="chance to win")
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    totals = [f"{short(name)}: {total}" for name, total in zip(record.names, record.totals, strict=True)]
    axes.legend(axes.lines[: len(totals)], totals, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)


@styled
def courses(review: Review, numbers: list[int]) -> Figure:
    """Each seat's chance of winning these matches, move by move."""
    figure = Figure((9, 2.2 * len(numbers)))
    for axes, number in zip(figure.subplots(len(numbers), squeeze=False)[:, 0], numbers, strict=True):
        _draw_course(axes, number, *review.matches[number])
    return figure


def conclusion(review: Review) -> list[str]:
    """Who lost least by their decisions, where the others lost most, and how the luck fell."""
    stem = "loss" if review.reward == "margin" else "match_loss"
    players = review.players.nlargest(4, "decisions").sort_values(f"{stem}_per_round", kind="stable")
    losses, details = [], []
    for row in players.to_dict("records"):
        losses.append(_LOSS[review.reward].format(name=review.label(row), loss=review.loss(row)))
        lead = "more" if row["margin_per_round"] >= 0 else "fewer"
        told = (
            f"{review.label(row)} scored {abs(row['margin_per_round']):.2f} {lead} points a round than the "
            "rivals"
        )
        told += "." if np.isnan(luck := row["luck_per_round"]) else f", and luck gave it {luck:+z.2f}."
        if np.isnan(row["margin_per_round"]):
            told = f"{review.label(row)} played no round to its end."
        if wrong := row["mistakes"] + row["blunders"]:
            own = (review.kinds["name"] == row["name"]) & (review.kinds["game"] == row["game"])
            kinds = review.kinds[own]
            worst = kinds["kind"][kinds[f"{stem}_per_round"].idxmax()]
            told += f" {wrong:,} of {row['decisions']:,} decisions were mistakes or blunders."
            told += f" Most was lost in choosing {_CHOICES.get(worst, 'moves')}."
        details.append(told)
    return [" ".join(losses), *details, "Brackets hold 95% intervals."]


def write_review(folder: Path, review: Review) -> None:
    summary = json.dumps(review.summary(LISTED), indent=2, ensure_ascii=False)
    decisions = review.decisions.fillna({"reason": "", "continued": ""})
    write_atomically(folder / "summary.json", summary)
    write_atomically(folder / "decisions.csv", for_spreadsheets(decisions))
    write_atomically(folder / "rounds.csv", for_spreadsheets(review.rounds))
    sections = review.tables(LISTED)
    known = [number for number, (_, match) in review.matches.items() if np.isfinite(match.course).all()]
    if drawn := known[:MOST_DRAWN]:
        note = (
            "Each seat's chance of winning, as someone who sees every hand would put it. A small dot is a "
            "mistake, and a large one a blunder. The legend gives the final totals."
        )
        if len(known) > MOST_DRAWN:
            note += f" These are the first {MOST_DRAWN} matches; rounds.csv has them all."
        images = [
            as_png(courses(review, drawn[at : at + _PANELS]), dpi=100) for at in range(0, len(drawn), _PANELS)
        ]
        sections.append(TextTable("The course of each match", note, images=images))
    write_page(folder / "report.html", "review", review.heading, conclusion(review), sections, TERMS)
