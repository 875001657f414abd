"""What a tournament found, as DataFrames and as JSON."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from sunwise.envs import Game
from sunwise.evaluation.matches import Played
from sunwise.evaluation.statistics import Estimate, proportion, ratio, ratio_difference, unseen_variance
from sunwise.evaluation.tally import Tally

FORMAT = 1


def _columns(name: str, estimate: Estimate, stem: str | None = None) -> dict[str, float]:
    stem = stem or name
    return {name: estimate.value, f"{stem}_low": estimate.low, f"{stem}_high": estimate.high}


def _margin(totals: np.ndarray, rounds: np.ndarray, unseen: float = 0.0) -> dict[str, float]:
    return _columns("margin_per_round", ratio(totals, rounds, unseen), "margin")


def _typical_change(tally: Tally, agent: int) -> float:
    """By how much two unrelated matches of this agent differ in margin."""
    return max((2 * tally.margin_squares[:, agent].sum() / max(tally.matches[:, agent].sum(), 1)) ** 0.5, 1)


def _unseen(mirror: bool, differs: np.ndarray, size: float, counts: np.ndarray) -> float:
    return 0.0 if mirror else unseen_variance(differs, size, counts)


def standing(tally: Tally, agent: int, mirror: bool = False) -> dict[str, Any]:
    """One agent's row of `Results.table`. In a `mirror` one agent fills every seat, so a tie is no luck."""
    wins, matches, margin = tally.wins[:, agent], tally.matches[:, agent], tally.margin[:, agent]
    exact = mirror and not margin.any() and not tally.truncated[:, agent].any()
    seats, rounds = tally.wins_by_place.shape[1], tally.rounds[:, agent]
    for_wins = _unseen(mirror, ~np.isclose(wins * seats, matches), 1, matches)
    for_margin = _unseen(mirror, margin != 0, _typical_change(tally, agent), rounds)
    return (
        {"matches": int(matches.sum())}
        | _columns("win_rate", (ratio if exact else proportion)(wins, matches, for_wins))
        | _margin(margin, rounds, for_margin)
        | {"truncated": int(tally.truncated[:, agent].sum())}
    )


def match_rows(played: Played, names: list[str]) -> pd.DataFrame:
    """A row for each match. Rows that share a `deal` saw the same shuffles."""
    seats = played.scores.shape[1]
    columns: dict[str, Any] = {
        "lineup": played.chunk.number,
        "deal": played.deal,
        "rotation": np.arange(len(played.deal)) % seats,
        "first_seat": played.first_starter,
        "rounds": played.rounds,
        "truncated": played.truncated,
    }
    for seat in range(seats):
        columns[f"agent_{seat}"] = np.array(names, object)[played.agent[:, seat]]
        columns[f"score_{seat}"] = played.scores[:, seat]
        columns[f"win_{seat}"] = played.shares[:, seat]
    return pd.DataFrame(columns)


@dataclass
class Results:
    """Columns that end in `_low` and `_high` are 95% intervals, taken over whole rotations."""

    game: Game
    agents: list[str]
    seed: int
    matches_per_lineup: int
    lineups: int
    tally: Tally = field(repr=False)
    rows: list[pd.DataFrame] | None = field(default=None, repr=False)
    mirror: bool = False  # whether all the agents are one
    weights: list[str | None] | None = None  # a digest for each agent that plays by a network

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each agent, in the order named. A truncated match is won by nobody."""
        return pd.DataFrame(
            {"agent": name} | standing(self.tally, a, self.mirror) for a, name in enumerate(self.agents)
        )

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """Bradley–Terry ratings on the Elo scale."""
        from sunwise.evaluation.ratings import ratings  # choix is slow to import

        fitted = zip(self.agents, ratings(self.tally, self.seed), strict=True)
        return pd.DataFrame({"agent": name} | _columns("rating", rating) for name, rating in fitted)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """For each pair, the first one's margin a round less the other's, and likewise their win rates."""
        t, rows = self.tally, []
        for a, b in combinations(range(len(self.agents)), 2):
            gap = self._difference(t.margin, t.rounds, a, b, _typical_change(t, a))
            wins = self._difference(t.wins, t.matches, a, b, 1)
            rows.append(
                {"agent": self.agents[a], "rival": self.agents[b]}
                | _columns("difference", gap)
                | {"within_noise": not gap.excludes_zero}
                | _columns("win_difference", wins)
                | {"wins_within_noise": not wins.excludes_zero}
            )
        return pd.DataFrame(rows)

    def _difference(self, totals: np.ndarray, counts: np.ndarray, a: int, b: int, size: float) -> Estimate:
        """A match that goes otherwise gives one agent `size` and may take as much from the other."""
        unseen = _unseen(self.mirror, ~np.isclose(totals[:, a], totals[:, b]), 2 * size, counts[:, a])
        return ratio_difference((totals[:, a], counts[:, a]), (totals[:, b], counts[:, b]), unseen)

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """For each agent and rival at one table: how often it finished above, and its lead a round."""
        t, rows = self.tally, []
        for a, b in permutations(range(len(self.agents)), 2):
            leads, rounds, above, met = (
                each[:, a, b] for each in (t.lead, t.met_rounds, t.above, t.meetings)
            )
            lead = ratio(leads, rounds, _unseen(self.mirror, leads != 0, _typical_change(t, a), rounds))
            rows.append(
                {"agent": self.agents[a], "rival": self.agents[b]}
                | _columns("above", proportion(above, met, _unseen(self.mirror, 2 * above != met, 1, met)))
                | _columns("margin_per_round", lead, "margin")
                | {"within_noise": not lead.excludes_zero}
            )
        return pd.DataFrame(rows)

    @cached_property
    def seats(self) -> pd.DataFrame:
        """Whole matches, by seat counted from the one that began the first round (place 1)."""
        t = self.tally
        return pd.DataFrame(
            {"place": place + 1}
            | _columns("win_rate", proportion(t.wins_by_place[:, place], t.all_matches))
            | _margin(t.margin_by_place[:, place], t.all_rounds)
            for place in range(self.game.players)
        )

    @cached_property
    def turn_order(self) -> pd.DataFrame:
        """Single rounds, by place in that round's turn order. Place 1 is the dealer's advantage."""
        t = self.tally
        return pd.DataFrame(
            {"place": place + 1} | _margin(t.margin_by_turn[:, place], t.all_rounds)
            for place in range(self.game.players)
        )

    @cached_property
    def combinations(self) -> pd.DataFrame:
        """The share of each agent's rounds in which it scored each combination."""
        t = self.tally
        return pd.DataFrame(
            {"agent": name, "combination": line}
            | _columns("rate", proportion(t.made[:, a, k], t.rounds[:, a]))
            for a, name in enumerate(self.agents)
            for k, line in enumerate(self.game.lines)
        )

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each match."""
        if self.rows is None:
            raise RuntimeError("the matches were not kept; pass keep_matches=True")
        return pd.concat(self.rows, ignore_index=True)

    @property
    def heading(self) -> str:
        each = f" for each of {self.lineups} line-ups" if self.lineups > 1 else ""
        rules = "".join(
            f"{key}={str(value).lower() if isinstance(value, bool) else value}, "
            for key, value in self.game.changed_rules().items()
        )
        return (
            f"{self.game.title}, {self.game.players} players, {rules}"
            f"{self.matches_per_lineup:,} matches{each}, seed {self.seed}"
        )

    def verdicts(self) -> list[str]:
        """Each difference in words. Points and matches won need not agree."""
        return [_verdict(row) for row in self.differences.to_dict("records")]

    def summary(self) -> dict[str, Any]:
        """Everything but the single matches, ready for JSON. An end that cannot be given is None."""
        sections = ("differences", "head_to_head", "seats", "turn_order", "combinations")
        standings = json_records(self.table.join(self.ratings.drop(columns="agent")))
        for row in standings:  # the other sections name an agent by its label, which tells repeats apart
            row["label"], row["agent"] = row["agent"], re.sub(r" #\d+$", "", row["agent"])
        for row, digest in zip(standings, self.weights or [], strict=False):
            row["weights"] = digest
        return {
            "format": FORMAT,
            "sunwise": version("sunwise"),
            "game": self.game.name,
            "environment": f"sunwise/{self.game.name}-v{self.game.version}",
            "rules": self.game.options.model_dump(mode="json"),
            "deck": self.game.deck_id,
            "seed": self.seed,
            "matches_per_lineup": self.matches_per_lineup,
            "lineups": self.lineups,
            "results": standings,
            **{name: json_records(getattr(self, name)) for name in sections},
        }


def _verdict(row: dict[Any, Any]) -> str:
    measures = [
        ("points", 0 if row["within_noise"] else row["difference"]),
        ("matches won", 0 if row["wins_within_noise"] else row["win_difference"]),
    ]
    (measure, lead), (other, other_lead) = measures if measures[0][1] else measures[::-1]
    if not lead:
        return f"The difference between {row['agent']} and {row['rival']} is within noise."
    ahead, behind = (row["agent"], row["rival"]) if lead > 0 else (row["rival"], row["agent"])
    if not other_lead:
        return f"{ahead} is ahead of {behind} on {measure}; on {other} the difference is within noise."
    rest = " and" if lead * other_lead > 0 else ", but behind"
    return f"{ahead} is ahead of {behind} on {measure}{rest} on {other}."


def json_records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as dictionaries, with each `x_low` and `x_high` joined as `x_ci`."""

    def plain(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    def entries(row: dict[Any, Any]) -> Iterable[tuple[str, Any]]:
        for key, value in row.items():
            if key.endswith("_low"):
                stem = key.removesuffix("_low")
                yield f"{stem}_ci", [plain(value), plain(row[f"{stem}_high"])]
            elif not key.endswith("_high"):
                yield key, plain(value)

    return [dict(entries(row)) for row in frame.to_dict("records")]
