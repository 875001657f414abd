"""What a tournament found, as DataFrames and as JSON."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from sunwise.envs import Game
from sunwise.evaluation.reports.formatting import json_records
from sunwise.evaluation.statistics import columns
from sunwise.evaluation.tournaments.matches import Played
from sunwise.evaluation.tournaments.measures import combination, difference, meeting, seat, standing, turn
from sunwise.evaluation.tournaments.tally import Tally

FORMAT = 1


def match_rows(played: Played, names: list[str]) -> pd.DataFrame:
    """A row for each match. Rows that share a `deal` saw the same shuffles."""
    seats = played.scores.shape[1]
    cells: dict[str, Any] = {
        "lineup": played.chunk.number,
        "deal": played.deal,
        "rotation": np.arange(len(played.deal)) % seats,
        "first_seat": played.first_starter,
        "rounds": played.rounds,
        "truncated": played.truncated,
    }
    for at in range(seats):
        cells[f"agent_{at}"] = np.array(names, object)[played.agent[:, at]]
        cells[f"score_{at}"] = played.scores[:, at]
        cells[f"win_{at}"] = played.shares[:, at]
    if played.luck is not None:
        for at in range(seats):
            cells[f"margin_luck_{at}"], cells[f"win_luck_{at}"] = played.luck[:, :, at].round(4)
    return pd.DataFrame(cells)


@dataclass
class Results:
    """A tournament's results, as DataFrames.

    Columns that end in `_low` and `_high` are 95% intervals. All the matches of one deal count as one sample.
    """

    game: Game
    agents: list[str]
    seed: int
    matches_per_lineup: int
    lineups: int
    tally: Tally = field(repr=False)
    rows: list[pd.DataFrame] | None = field(default=None, repr=False)
    mirror: bool = False  # whether all the agents are one
    weights: list[str | None] | None = None  # a digest for each agent that plays by a network
    remarks: list[str] = field(default_factory=list)  # such as that an agent was trained on another deck
    luck: str | None = None  # a digest of the value function, if results are adjusted for luck

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each agent, in the order named. A truncated match is won by nobody."""
        return pd.DataFrame(
            {"agent": name} | standing(self.tally, a, self.mirror) for a, name in enumerate(self.agents)
        )

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """Bradley–Terry ratings on the Elo scale."""
        from sunwise.evaluation.tournaments.ratings import ratings  # choix is slow to import

        fitted = zip(self.agents, ratings(self.tally), strict=True)
        return pd.DataFrame({"agent": name} | columns("rating", rating) for name, rating in fitted)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """For each pair, the first one's margin a round less the other's, and likewise their win rates.

        `margin_difference` subtracts two rows of `table`. With two agents, whose margins are opposites, it is
        twice `head_to_head_lead`: the points a round by which the first outscores the other at one table.
        """
        return self._by_pair(difference, combinations(range(len(self.agents)), 2))

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """For each agent and rival at one table: how often it finished above, and its lead a round."""
        return self._by_pair(meeting, permutations(range(len(self.agents)), 2))

    def _by_pair(self, row: Callable[..., dict[str, Any]], pairs: Iterable[tuple[int, int]]) -> pd.DataFrame:
        return pd.DataFrame(
            {"agent": self.agents[a], "rival": self.agents[b]} | row(self.tally, a, b, self.mirror)
            for a, b in pairs
        )

    @cached_property
    def seats(self) -> pd.DataFrame:
        """Whole matches, by seat counted from the one that began the first round (place 1)."""
        return pd.DataFrame({"place": at + 1} | seat(self.tally, at) for at in range(self.game.players))

    @cached_property
    def turn_order(self) -> pd.DataFrame:
        """Single rounds, by place in that round's turn order. Place 1 is the dealer's advantage."""
        return pd.DataFrame({"place": at + 1} | turn(self.tally, at) for at in range(self.game.players))

    @cached_property
    def combinations(self) -> pd.DataFrame:
        """The share of each agent's rounds in which it scored each combination, if the game has any."""
        rows = [
            {"agent": name, "combination": line} | combination(self.tally, a, k)
            for a, name in enumerate(self.agents)
            for k, line in enumerate(self.game.lines)
        ]
        return pd.DataFrame(rows, columns=["agent", "combination", "rate", "rate_low", "rate_high"])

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
        """Each difference in words. Points and matches won need not agree.

        Where luck was measured, they go by the adjusted figures.
        """
        rows = self.differences.to_dict("records")
        return [
            f"With luck taken out: {_verdict(_adjusted(row))}" if self.luck else _verdict(row) for row in rows
        ]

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
            "remarks": self.remarks,
            "seed": self.seed,
            **({"luck": self.luck} if self.luck else {}),
            "matches_per_lineup": self.matches_per_lineup,
            "lineups": self.lineups,
            "results": standings,
            **{name: json_records(getattr(self, name)) for name in sections},
        }


def _adjusted(row: dict[Any, Any]) -> dict[Any, Any]:
    for key, noise, name in (
        ("margin_difference", "within_noise", "adjusted_margin_difference"),
        ("win_difference", "wins_within_noise", "adjusted_win_difference"),
    ):
        row = row | {key: row[name], noise: not (row[f"{name}_low"] > 0 or row[f"{name}_high"] < 0)}
    return row


def _verdict(row: dict[Any, Any]) -> str:
    measures = [
        ("points", 0 if row["within_noise"] else row["margin_difference"]),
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
