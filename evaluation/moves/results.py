"""What a review found, as DataFrames, as tables of text and as JSON."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from sunwise.envs.records import Record
from sunwise.evaluation.moves.matches import NO_LOSS, WRONG, Decision, MatchReview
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


def _by_round(rounds: pd.DataFrame, rows: pd.DataFrame, values: pd.Series | int) -> np.ndarray:
    """The sum of the rows' values in each of `rounds`. Seats that share a name and a round count as one."""
    keys = ["match", "round"]
    sums = rows[keys].assign(value=values).astype({"value": float}).groupby(keys)["value"].sum()
    return sums.reindex(pd.MultiIndex.from_frame(rounds[keys].drop_duplicates()), fill_value=0.0).to_numpy()


def _losses(rounds: pd.DataFrame, decisions: pd.DataFrame) -> dict[str, Any]:
    """The columns of the loss a round, in both units."""
    seats = _by_round(rounds, rounds, 1)
    row: dict[str, Any] = {}
    for stem in "loss", "match_loss":
        sums = _by_round(rounds, decisions, decisions[stem])
        loss = skewed_ratio(sums, seats, float(np.sqrt((sums**2).mean())))
        row |= columns(f"{stem}_per_round", loss if stem == "loss" else _as_chance(loss), stem)
    return row


def _player_row(rounds: pd.DataFrame, decisions: pd.DataFrame) -> dict[str, Any]:
    row = {"matches": rounds["match"].nunique(), "rounds": len(rounds), "decisions": len(decisions)}
    row |= _losses(rounds, decisions)
    luck, margin = rounds["luck"], rounds["margin"]
    for stem, values in ("luck", luck), ("margin", margin), ("adjusted_margin", margin - luck):
        known = rounds[values.notna()]
        sums, seats = _by_round(known, known, values.dropna()), _by_round(known, known, 1)
        row |= columns(f"{stem}_per_round", ratio(sums, seats, skew_variance(sums, seats)), stem)
    row |= {f"{grade}s": int((decisions["grade"] == grade).sum()) for grade in WRONG}
    calls = decisions[decisions["continued"].notna()]
    continued, asked = _by_round(rounds, calls, calls["continued"]), _by_round(rounds, calls, 1)
    continue_rate = proportion(continued[asked > 0], asked[asked > 0])
    return row | {"calls": len(calls)} | columns("continue_rate", continue_rate)


def _kind_row(rounds: pd.DataFrame, decisions: pd.DataFrame) -> dict[str, Any]:
    wrong = int(decisions["grade"].isin(WRONG).sum())
    return {"decisions": len(decisions), **_losses(rounds, decisions), "wrong": wrong}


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

    @cached_property
    def _by_player(self) -> list[tuple[dict[str, Any], list[Any]]]:
        """Each player's row of `players`, and its rows of `kinds`."""
        by_player, found = dict(iter(self.decisions.groupby(["game", "player"]))), []
        for (game, name), rounds in self.rounds.groupby(["game", "player"], sort=False):
            own, who = by_player.get((game, name), self.decisions[:0]), {"name": name, "game": game}
            kinds = [who | {"kind": kind} | _kind_row(rounds, some) for kind, some in own.groupby("kind")]
            found.append((who | _player_row(rounds, own), kinds))
        return found

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each name in each game."""
        return pd.DataFrame(row for row, _ in self._by_player)

    @cached_property
    def kinds(self) -> pd.DataFrame:
        """Each player's loss a round, by kind of decision."""
        return pd.DataFrame(row for _, kinds in self._by_player for row in kinds)

    def costliest(self, count: int = 10) -> pd.DataFrame:
        """Mistakes and blunders, the largest loss first. Its low end picks them, so noise does not."""
        wrong = self.decisions[self.decisions["grade"].isin(WRONG)]
        by = "loss" if self.reward == "margin" else "match_loss"
        picked = wrong.sort_values(f"{by}_low", ascending=False, kind="stable").head(count)
        return picked.sort_values(by, ascending=False, kind="stable")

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
        tables = self._players_table(listed), self._kinds_table(listed), self._costliest_table(count)
        return [table for table in tables if table.rows]

    def _players_table(self, listed: list[dict[Any, Any]]) -> TextTable:
        has_calls, rows = any(row["calls"] for row in listed), []
        for row in listed:
            cells = {"player": self.label(row), "decisions": f"{row['decisions']:,}"}
            cells["loss a round"] = self.loss(row)
            cells |= {grade: f"{row[grade]:,}" for grade in ("mistakes", "blunders")}
            for name, stem in ("luck", "luck"), ("margin", "margin"), ("margin less luck", "adjusted_margin"):
                cells[name] = _shown(row, f"{stem}_per_round", stem, "+z.2f")
            if has_calls:
                cells["continues at calls"] = percent(row, "continue_rate")
            rows.append(cells)
        unit = "points of margin" if self.reward == "margin" else "the chance of winning the match"
        note = f"A loss is in {unit}. Luck and margins are points a round. "
        note += "Brackets hold 95% intervals over rounds."
        if len(self.players) > MOST_LISTED:
            note += f" These are the {MOST_LISTED} with the most decisions."
        return TextTable("Players", note, list(rows[0]), [list(cells.values()) for cells in rows])

    def _kinds_table(self, listed: list[dict[Any, Any]]) -> TextTable:
        shown = {(row["game"], row["name"]) for row in listed}
        header = ["player", "kind", "decisions", "mistakes and blunders", "loss a round"]
        rows = [
            [self.label(row), row["kind"], f"{row['decisions']:,}", f"{row['wrong']:,}", self.loss(row)]
            for row in self.kinds.to_dict("records")
            if (row["game"], row["name"]) in shown
        ]
        return TextTable("Loss by kind of decision", "", header, rows)

    def _costliest_table(self, count: int) -> TextTable:
        header = ["where", "player", "played", "better", "loss in points", "loss in match chance", "why"]
        rows = []
        for row in self.costliest(count).to_dict("records"):
            where = f"match {row['match']}, round {row['round']}, move {row['move']}"
            losses = _shown(row, "loss", "loss", "z.2f"), percent(row, "match_loss")
            rows.append([where, row["player"], row["played"], row["better"], *losses, row["reason"]])
        note = "Matches count from 1 in the file, and moves from 1 in the match."
        return TextTable("The costliest decisions", note, header, rows)
