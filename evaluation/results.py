"""What a tournament found, as DataFrames and as JSON."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from sunwise.envs import Game
from sunwise.evaluation.matches import Played
from sunwise.evaluation.statistics import Estimate, proportion, ratio, ratio_difference
from sunwise.evaluation.tally import Tally

FORMAT = 1


def _columns(name: str, estimate: Estimate, stem: str | None = None) -> dict[str, float]:
    stem = stem or name
    return {name: estimate.value, f"{stem}_low": estimate.low, f"{stem}_high": estimate.high}


def _margin(totals: np.ndarray, rounds: np.ndarray) -> dict[str, float]:
    return _columns("margin_per_round", ratio(totals, rounds), "margin")


def standing(tally: Tally, agent: int) -> dict[str, Any]:
    """One agent's row of `Results.table`."""
    wins, matches, margin = tally.wins[:, agent], tally.matches[:, agent], tally.margin[:, agent]
    mirror = not margin.any() and not tally.truncated[:, agent].any()  # the rotations cancel exactly
    return (
        {"matches": int(matches.sum())}
        | _columns("win_rate", (ratio if mirror else proportion)(wins, matches))
        | _margin(margin, tally.rounds[:, agent])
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

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each agent, in the order named. A truncated match is won by nobody."""
        return pd.DataFrame({"agent": name} | standing(self.tally, a) for a, name in enumerate(self.agents))

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """Bradley–Terry ratings on the Elo scale."""
        from sunwise.evaluation.ratings import ratings  # choix is slow to import

        fitted = zip(self.agents, ratings(self.tally, self.seed), strict=True)
        return pd.DataFrame({"agent": name} | _columns("rating", rating) for name, rating in fitted)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """For each pair, the first one's margin a round less the other's, and whether that is only noise."""
        t, rows = self.tally, []
        for a, b in combinations(range(len(self.agents)), 2):
            gap = ratio_difference((t.margin[:, a], t.rounds[:, a]), (t.margin[:, b], t.rounds[:, b]))
            pair = {"agent": self.agents[a], "rival": self.agents[b]}
            rows.append(pair | _columns("difference", gap) | {"within_noise": not gap.excludes_zero})
        return pd.DataFrame(rows)

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """For each agent and rival at one table: how often it finished above, and its lead a round."""
        t, rows = self.tally, []
        for a, b in permutations(range(len(self.agents)), 2):
            lead = ratio(t.lead[:, a, b], t.met_rounds[:, a, b])
            rows.append(
                {"agent": self.agents[a], "rival": self.agents[b]}
                | _columns("above", proportion(t.above[:, a, b], t.meetings[:, a, b]))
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
        return (
            f"{self.game.title}, {self.game.players} players, "
            f"{self.matches_per_lineup:,} matches{each}, seed {self.seed}"
        )

    def verdicts(self) -> list[str]:
        """Each difference in words."""
        lines = []
        for row in self.differences.to_dict("records"):
            first, second = row["agent"], row["rival"]
            if row["within_noise"]:
                lines.append(f"The difference between {first} and {second} is within noise.")
            else:
                ahead, behind = (first, second) if row["difference"] > 0 else (second, first)
                lines.append(f"{ahead} is ahead of {behind}.")
        return lines

    def summary(self) -> dict[str, Any]:
        """Everything but the single matches, ready for JSON. An end that cannot be given is None."""
        sections = ("differences", "head_to_head", "seats", "turn_order", "combinations")
        standings = json_records(self.table.join(self.ratings.drop(columns="agent")))
        for row in standings:  # the other sections name an agent by its label, which tells repeats apart
            row["label"], row["agent"] = row["agent"], re.sub(r" #\d+$", "", row["agent"])
        return {
            "format": FORMAT,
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
