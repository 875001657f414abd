"""The rows of a tournament's tables, each figure with its 95% interval, from a tally.

In a `mirror` one agent fills every seat, so an exact tie between its copies is no luck.
"""

from math import comb
from typing import Any

import numpy as np

from sunwise.evaluation.statistics import (
    Estimate,
    columns,
    correlation,
    proportion,
    proportion_difference,
    ratio,
    ratio_difference,
    repeated_proportion,
    skew_variance,
    unseen_variance,
)
from sunwise.evaluation.tournaments.tally import Tally

Row = dict[str, Any]


def _typical_change(tally: Tally, agent: int | slice = slice(None)) -> float:
    """By how much two unrelated matches of this agent, or of any, differ in margin."""
    return max((2 * tally.margin_squares[:, agent].sum() / max(tally.matches[:, agent].sum(), 1)) ** 0.5, 1)


def _unseen(gaps: np.ndarray, size: float, counts: np.ndarray, mirror: bool = False) -> float:
    """`gaps` are each group's distance from a tie. Groups that all give one other result show no spread."""
    differs = np.abs(gaps) > 1e-6
    if mirror and not differs.any():
        return 0.0
    return unseen_variance(differs & (np.abs(gaps - np.median(gaps)) > 1e-6), size, counts)


def _margin(totals: np.ndarray, rounds: np.ndarray, size: float, mirror: bool = False) -> Estimate:
    return ratio(totals, rounds, _unseen(totals, size, rounds, mirror))


def _share(
    wins: np.ndarray, matches: np.ndarray, among: int, mirror: bool = False, more: float = 0.0
) -> Estimate:
    """A rate that is 1 / `among` between equals. `more` is added to its variance."""
    gaps = wins * among - matches
    if mirror and np.abs(gaps).max() < 1e-6:
        return ratio(wins, matches)
    if 2 * ((wins == 0) | (wins == matches)).sum() > len(wins):  # `proportion` allows for rare exceptions
        return proportion(wins, matches, unseen_variance(np.abs(gaps) > 1e-6, 1, matches))
    return proportion(wins, matches, _unseen(gaps, 1, matches) + more)


def _win_rate(tally: Tally, agent: int, mirror: bool) -> Estimate:
    return _share(tally.wins[:, agent], tally.matches[:, agent], tally.wins_by_place.shape[1], mirror)


def _lead(tally: Tally, a: int, b: int, mirror: bool) -> Estimate:
    size = max(_typical_change(tally, a), _typical_change(tally, b))  # the same from either side
    return _margin(tally.lead[:, a, b], tally.met_rounds[:, a, b], size, mirror)


def standing(tally: Tally, agent: int, mirror: bool = False) -> Row:
    """A row of `Results.table`."""
    margin = _margin(tally.margin[:, agent], tally.rounds[:, agent], _typical_change(tally, agent), mirror)
    return (
        {"matches": int(tally.matches[:, agent].sum())}
        | columns("win_rate", _win_rate(tally, agent, mirror))
        | columns("margin_per_round", margin, "margin")
        | {"truncated": int(tally.truncated[:, agent].sum())}
        | (_adjusted_standing(tally, agent, mirror) if tally.is_adjusted else {})
    )


def _adjusted(tally: Tally, agent: int, mirror: bool) -> list[tuple[np.ndarray, np.ndarray, float]]:
    """For its margin and its wins, less luck: the totals, the counts, and the variance that may be unseen."""
    matches, found = tally.matches[:, agent], []
    fair = matches / tally.wins_by_place.shape[1]
    for totals, counts, level, squares, least in (
        (tally.margin - tally.margin_luck, tally.rounds, 0, tally.adjusted_margin_squares, 1),
        (tally.wins - tally.win_luck, tally.matches, fair, tally.adjusted_win_squares, 0.5),
    ):
        totals, counts = totals[:, agent], counts[:, agent]
        size = max((2 * squares[:, agent].sum() / max(matches.sum(), 1)) ** 0.5, least)
        # What the forecast did not see coming is rare and large, so a few groups may hold most of the spread.
        unseen = _unseen(totals - level, size, counts, mirror) + skew_variance(totals, counts)
        found.append((totals, counts, unseen))
    return found


def _adjusted_standing(tally: Tally, agent: int, mirror: bool) -> Row:
    margin, wins = (ratio(*each) for each in _adjusted(tally, agent, mirror))
    wins = Estimate(*np.clip(wins, 0, 1).tolist())
    return columns("adjusted_win_rate", wins) | columns(
        "adjusted_margin_per_round", margin, "adjusted_margin"
    )


def _adjusted_difference(tally: Tally, a: int, b: int, mirror: bool) -> Row:
    margin, wins = (
        ratio_difference(first[:2], second[:2], (first[2] ** 0.5 + second[2] ** 0.5) ** 2)
        for first, second in zip(_adjusted(tally, a, mirror), _adjusted(tally, b, mirror), strict=True)
    )
    wins = Estimate(*np.clip(wins, -1, 1).tolist())
    return columns("adjusted_margin_difference", margin) | columns("adjusted_win_difference", wins)


def difference(tally: Tally, a: int, b: int, mirror: bool = False) -> Row:
    """A row of `Results.differences`. A match that goes otherwise may move both agents."""
    margins, rounds, wins, matches = tally.margin.T, tally.rounds.T, tally.wins.T, tally.matches.T
    unseen = _unseen(margins[a] - margins[b], 2 * _typical_change(tally, a), rounds[a], mirror)
    gap = ratio_difference((margins[a], rounds[a]), (margins[b], rounds[b]), unseen)
    unseen = _unseen(wins[a] - wins[b], 1, matches[a], mirror)
    together = correlation((wins[a], matches[a]), (wins[b], matches[b]), unseen)
    win_gap = proportion_difference(_win_rate(tally, a, mirror), _win_rate(tally, b, mirror), together)
    return (
        columns("margin_difference", gap)
        | {"within_noise": not gap.excludes_zero}
        | columns("win_difference", win_gap)
        | {"wins_within_noise": not win_gap.excludes_zero}
        | columns("head_to_head_lead", _lead(tally, a, b, mirror))
        | (_adjusted_difference(tally, a, b, mirror) if tally.is_adjusted else {})
    )


def meeting(tally: Tally, a: int, b: int, mirror: bool = False) -> Row:
    """A row of `Results.head_to_head`."""
    lead = _lead(tally, a, b, mirror)
    return (
        columns("above", _share(tally.above[:, a, b], tally.meetings[:, a, b], 2, mirror))
        | columns("margin_per_round", lead, "margin")
        | {"within_noise": not lead.excludes_zero}
    )


def seat(tally: Tally, place: int) -> Row:
    """A row of `Results.seats`."""
    won, played = tally.wins_by_place[:, place], tally.all_matches
    # A good deal wins many of its replays for one seat, so a few deals hold most of the spread.
    wins = _share(won, played, tally.wins_by_place.shape[1], more=skew_variance(won, played))
    margin = _margin(tally.margin_by_place[:, place], tally.all_rounds, _typical_change(tally))
    return columns("win_rate", wins) | columns("margin_per_round", margin, "margin")


def turn(tally: Tally, place: int) -> Row:
    """A row of `Results.turn_order`."""
    margin = _margin(tally.margin_by_turn[:, place], tally.all_rounds, _typical_change(tally))
    return columns("margin_per_round", margin, "margin")


def combination(tally: Tally, agent: int, line: int) -> Row:
    """A row of `Results.combinations`. An agent is dealt the same hands in each of its line-ups."""
    others, seats = tally.matches.shape[1] - 1, tally.wins_by_place.shape[1]
    lineups = comb(others, seats - 1) or others  # with too few agents, it sits alone against each other one
    return columns("rate", repeated_proportion(tally.made[:, agent, line], tally.rounds[:, agent], lineups))
