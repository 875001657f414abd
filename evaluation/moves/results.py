"""What a review found, as DataFrames, as tables of text and as JSON."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from sunwise.envs.records import Record
from sunwise.evaluation.moves.matches import GRADES, NO_LOSS, Decision, MatchReview
from sunwise.evaluation.moves.reviewing import FORMAT
from sunwise.evaluation.moves.values import with_text_reason
from sunwise.evaluation.reports.formatting import (
    TextTable,
    estimate_in,
    flatten,
    interval,
    json_records,
    percent,
)
from sunwise.evaluation.statistics import Estimate, columns, proportion, ratio, skew_variance, skewed_ratio

MOST_LISTED = 20  # players in a table of text; the files have them all
_WHOSE = ["match", "round", "seat"]
_NAMES = {
    "played": "played_actions",
    "best": "better_actions",
    "played_name": "played",
    "best_name": "better",
}


def _shown(row: dict[Any, Any], name: str, stem: str, style: str) -> str:
    shown = interval(estimate_in(row, name, stem), style)
    return shown.replace("no interval", "too few rounds")


def _as_chance(found: Estimate) -> Estimate:
    """An interval as wide as all chances says nothing."""
    if found.high - found.low >= 1:
        return Estimate(min(found.value, 1.0), np.nan, np.nan)
    return Estimate(*np.clip(found, -1, 1).tolist())


@dataclass
class Review:
    """The review of a file of records, as DataFrames.

    Columns that end in `_low` and `_high` are 95% intervals. A player's intervals are taken over its rounds.
    """

    matches: dict[int, tuple[Record, MatchReview]]  # by their number in the file, from 1
    agent: str
    seed: int
    reward: str
    player: str | None = None  # whose decisions these are, if not everyone's

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """A row for each decision. Moves count from 1, so `record.after(move - 1)` is the position."""

        def row(number: int, record: Record, decision: Decision) -> dict[str, Any]:
            told = {name: " ".join(map(str, getattr(decision, name))) for name in ("played", "best")}
            own = flatten(with_text_reason(decision) | told | {"move": decision.move + 1})
            return {"match": number, "game": record.game.name, "player": record.names[decision.seat], **own}

        rows = [
            row(n, record, each) for n, (record, match) in self.matches.items() for each in match.decisions
        ]
        names = flatten(
            dict.fromkeys(Decision._fields) | {"loss": NO_LOSS.margin, "match_loss": NO_LOSS.match}
        )
        return pd.DataFrame(rows, columns=["match", "game", "player", *names]).rename(columns=_NAMES)

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """A row for each reviewed seat of each round, with its chance of the match as the round ends."""
        rows = []
        for number, (record, match) in self.matches.items():
            for (at, seat), margin in np.ndenumerate(match.margins):
                if self.player in (None, record.names[seat]):
                    whose = number, record.game.name, record.names[seat], at + 1, seat
                    fortunes = np.array([margin, match.luck[at, seat], match.match_luck[at, seat]])
                    unscored = np.nan if record.rounds[at].scores is None else 0
                    rows.append((*whose, *fortunes + unscored, match.chances[at, seat]))
        names = ["match", "game", "player", "round", "seat", "margin", "luck", "match_luck", "chance"]
        losses = self.decisions.groupby(_WHOSE)[["loss", "match_loss"]].sum().astype(float)
        return (
            pd.DataFrame(rows, columns=names).join(losses, on=_WHOSE).fillna({"loss": 0.0, "match_loss": 0.0})
        )

    def _by_round(
        self, rounds: pd.DataFrame, values: pd.Series, decisions: pd.DataFrame | None = None
    ) -> np.ndarray:
        """Sums for each of these rounds. Seats that share a name and a round are one observation."""
        keys = ["match", "round"]
        sums = (
            values.astype(float)
            .groupby([(rounds if decisions is None else decisions)[key] for key in keys])
            .sum()
        )
        return sums.reindex(
            pd.MultiIndex.from_frame(rounds[keys].drop_duplicates()), fill_value=0.0
        ).to_numpy()

    def _player(
        self, game: str, name: str, rounds: pd.DataFrame, own: pd.DataFrame
    ) -> tuple[dict[str, Any], list[Any]]:
        counts = self._by_round(rounds, pd.Series(1, rounds.index))

        def lost(column: str, among: pd.DataFrame) -> Estimate:
            sums = self._by_round(rounds, among[column], among)
            found = skewed_ratio(sums, counts, float(np.sqrt((sums**2).mean())))
            return _as_chance(found) if column == "match_loss" else found

        def mean(values: pd.Series) -> Estimate:
            known = rounds[values.notna()]
            sums, seats = (self._by_round(known, each[known.index]) for each in (values, rounds["round"] > 0))
            return ratio(sums, seats, skew_variance(sums, seats))

        calls = own[own["continued"].notna()]
        made, asked = (
            self._by_round(rounds, each, calls) for each in (calls["continued"], pd.Series(1, calls.index))
        )
        row = (
            {
                "name": name,
                "game": game,
                "matches": rounds["match"].nunique(),
                "rounds": len(rounds),
                "decisions": len(own),
            }
            | columns("loss_per_round", lost("loss", own), "loss")
            | columns("match_loss_per_round", lost("match_loss", own), "match_loss")
            | columns("luck_per_round", mean(rounds["luck"]), "luck")
            | columns("margin_per_round", mean(rounds["margin"]), "margin")
            | columns("adjusted_margin_per_round", mean(rounds["margin"] - rounds["luck"]), "adjusted_margin")
            | {f"{grade}s": int((own["grade"] == grade).sum()) for grade in GRADES[2:]}
            | {"calls": len(calls)}
            | columns("continue_rate", proportion(made[asked > 0], asked[asked > 0]))
        )
        kinds = [
            {"name": name, "game": game, "kind": kind, "decisions": len(some)}
            | columns("loss_per_round", lost("loss", some), "loss")
            | columns("match_loss_per_round", lost("match_loss", some), "match_loss")
            | {"wrong": int(some["grade"].isin(GRADES[2:]).sum())}
            for kind, some in own.groupby("kind")
        ]
        return row, kinds

    @cached_property
    def _by_player(self) -> list[tuple[dict[str, Any], list[Any]]]:
        own = dict(iter(self.decisions.groupby(["game", "player"])))
        return [
            self._player(str(game), str(name), rounds, own.get((game, name), self.decisions[:0]))
            for (game, name), rounds in self.rounds.groupby(["game", "player"], sort=False)
        ]

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each name in each game."""
        return pd.DataFrame(row for row, _ in self._by_player)

    @cached_property
    def kinds(self) -> pd.DataFrame:
        """Each player's loss a round, by kind of decision."""
        return pd.DataFrame(row for _, kinds in self._by_player for row in kinds)

    def costliest(self, count: int = 10) -> pd.DataFrame:
        """Mistakes and blunders, by the low end of their loss, so that noise does not pick them."""
        wrong = self.decisions[self.decisions["grade"].isin(GRADES[2:])]
        by = "loss_low" if self.reward == "margin" else "match_loss_low"
        return wrong.sort_values(by, ascending=False, kind="stable").head(count)

    def summary(self, count: int = 10) -> dict[str, Any]:
        """Ready for JSON. A figure that cannot be given is None."""
        players = json_records(self.players)
        for player, (_, kinds) in zip(players, self._by_player, strict=True):
            player["by_kind"] = {
                row["kind"]: {key: row[key] for key in list(row)[3:]}
                for row in json_records(pd.DataFrame(kinds))
            }
        facts = {name: getattr(self, name) for name in ("agent", "seed", "reward", "player")}
        head = {"format": FORMAT, "sunwise": version("sunwise"), **facts, "matches": len(self.matches)}
        return head | {"players": players, "costliest": json_records(self.costliest(count))}

    @property
    def heading(self) -> str:
        count, goal = len(self.matches), "for points" if self.reward == "margin" else "to win the match"
        whose = "" if self.player is None else f" by {self.player}"
        matches = f"{count:,} match{'es' * (count > 1)}"
        return f"Decisions{whose} in {matches}, judged {goal} by {self.agent}, seed {self.seed}"

    def label(self, row: dict[Any, Any]) -> str:
        return row["name"] if self.players["game"].nunique() == 1 else f"{row['name']} ({row['game']})"

    def loss(self, row: dict[Any, Any]) -> str:
        """A player's loss a round, in the unit of the reward."""
        stem, style = ("loss", "z.2f") if self.reward == "margin" else ("match_loss", "z.1%")
        return _shown(row, f"{stem}_per_round", stem, style)

    def tables(self, count: int = 10) -> list[TextTable]:
        """Players, kinds of decision, and the costliest decisions. One with no rows is left out."""
        listed = self.players.nlargest(MOST_LISTED, "decisions").sort_index().to_dict("records")
        more = f" These are the {MOST_LISTED} with the most decisions." * (len(self.players) > MOST_LISTED)
        unit = "points of margin" if self.reward == "margin" else "the chance of winning the match"
        has_calls = any(row["calls"] for row in listed)
        players = TextTable(
            "Players",
            f"A loss is in {unit}. Luck and margins are points a round. "
            f"Brackets hold 95% intervals over rounds.{more}",
            [
                "player",
                "decisions",
                "loss a round",
                "mistakes",
                "blunders",
                "luck",
                "margin",
                "margin less luck",
            ]
            + ["continues at calls"] * has_calls,
            [
                [
                    self.label(row),
                    f"{row['decisions']:,}",
                    self.loss(row),
                    f"{row['mistakes']:,}",
                    f"{row['blunders']:,}",
                ]
                + [
                    _shown(row, f"{stem}_per_round", stem, "+z.2f")
                    for stem in ("luck", "margin", "adjusted_margin")
                ]
                + [percent(row, "continue_rate")] * has_calls
                for row in listed
            ],
        )
        shown = {(row["game"], row["name"]) for row in listed}
        kinds = TextTable(
            "Loss by kind of decision",
            "",
            ["player", "kind", "decisions", "mistakes and blunders", "loss a round"],
            [
                [self.label(row), row["kind"], f"{row['decisions']:,}", f"{row['wrong']:,}", self.loss(row)]
                for row in self.kinds.to_dict("records")
                if (row["game"], row["name"]) in shown
            ],
        )
        costliest = TextTable(
            "The costliest decisions",
            "Matches count from 1 in the file, and moves from 1 in the match.",
            ["where", "player", "played", "better", "loss in points", "loss in match chance", "why"],
            [
                [
                    f"match {row['match']}, round {row['round']}, move {row['move']}",
                    row["player"],
                    row["played"],
                    row["better"],
                    _shown(row, "loss", "loss", "z.2f"),
                    percent(row, "match_loss"),
                    row["reason"],
                ]
                for row in self.costliest(count).to_dict("records")
            ],
        )
        return [table for table in (players, kinds, costliest) if table.rows]
