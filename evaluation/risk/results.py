"""What a fit of attitudes found, as DataFrames, as text and as JSON."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sunwise.evaluation.reports.formatting import TextTable, estimate_in, interval, json_records, plain
from sunwise.evaluation.risk.choices import Choices
from sunwise.evaluation.statistics import Estimate, ratio

FORMAT = 1
PARAMETERS = {"curvature": "curvature", "loss_aversion": "loss aversion", "noise": "noise"}
FEW_PLAYERS = 5


@dataclass
class Fit:
    """Attitudes to risk, from `fit_attitudes`. Columns that end in `_low` and `_high` are 95% intervals."""

    players: pd.DataFrame  # `unidentified` names the parameters that a player's own answers leave open
    population: dict[str, Estimate]  # its median player's parameters
    models: pd.DataFrame  # the log-likelihood of a held-out answer, and its distance behind prospect theory's
    choices: Choices
    seed: int

    def lacking(self, parameter: str) -> pd.Series:
        """Whose own answers do not identify it."""
        return self.players["unidentified"].str.contains(parameter)

    def wider_of_pairs(self) -> Estimate | None:
        """Of two calls with equal means, how much more often the wider one was continued."""
        each, (_, names, player, gamble, continued) = self.choices.gambles.each, self.choices
        answers = np.full((len(names), len(each)), np.nan)
        answers[player, gamble] = continued
        paired = sorted((one.pair, one.spread, at) for at, one in enumerate(each) if one.pair is not None)
        pairs = [(one[2], other[2]) for one, other in itertools.pairwise(paired) if one[0] == other[0]]
        more = np.diff(answers[:, pairs], axis=2)[..., 0] if pairs else answers[:, :0]
        counts = np.isfinite(more).sum(axis=1)
        return ratio(np.nansum(more, axis=1)[counts > 0], counts[counts > 0]) if counts.any() else None

    @property
    def heading(self) -> str:
        count = len(self.players)
        return (
            f"Attitudes to risk: {count:,} player{'s' * (count > 1)}, {len(self.choices.player):,} calls, "
            f"seed {self.seed}"
        )

    def _attitude(self) -> str:
        known = {name: self.population[name] for name in PARAMETERS if not self.lacking(name).all()}
        who, told = "The typical player" if len(self.players) > 1 else "A player like this one", []
        if aversion := known.get("loss_aversion"):
            told.append(f"{who} weighs a loss {interval(aversion, '.2f')} times as much as an equal gain.")
        if curvature := known.get("curvature"):
            double = Estimate(*(2**end for end in curvature))
            told.append(
                f"Twice the points feel {interval(double, '.2f')} times as good, a curvature of "
                f"{curvature.value:.2f}."
            )
        return " ".join(told) or "These answers cannot tell how the players feel about risk."

    def _best_model(self) -> str:
        rival = self.models[1:].nsmallest(1, "behind").to_dict("records")[0]
        if rival["behind_low"] > 0:
            return (
                "These attitudes predict held-out answers better than any simpler model. The next best is "
                f"{rival['model']}."
            )
        if rival["behind_high"] < 0:
            return (
                f"However, {rival['model']} predicts held-out answers better, so the attitudes may describe "
                "these players badly."
            )
        return (
            f"However, {rival['model']} predicts held-out answers about as well, so these data do not need "
            "the attitudes."
        )

    def conclusion(self) -> list[str]:
        lines, count = [self._attitude(), self._best_model()], len(self.players)
        for name, words in PARAMETERS.items():
            if lacking := int(self.lacking(name).sum()):
                whom = "any of the players" if lacking == count else f"{lacking} of the {count} players"
                lines.append(
                    f"The data cannot identify the {words} of {whom}: their own answers say too little. "
                    "Those figures are marked, and come mostly from the group and the priors."
                )
        if (more := self.wider_of_pairs()) is not None:
            shown = interval(Estimate(*(100 * end for end in more)), "+.0f")
            lines.append(
                "Between two calls of equal mean, a wider spread changed how often they continued by "
                f"{shown} percentage points."
            )
        if count < FEW_PLAYERS:
            lines.append(
                "With so few players, read each one's own row: they say little about people in general."
            )
        return lines

    def tables(self) -> list[TextTable]:
        def shown(row: dict[Any, Any], name: str) -> str:
            return interval(estimate_in(row, name), ".2f") + " (unidentified)" * (name in row["unidentified"])

        players = [
            [
                row["name"],
                f"{row['calls']:,}",
                f"{row['continued'] / row['calls']:.0%}",
                *(shown(row, name) for name in PARAMETERS),
            ]
            for row in self.players.to_dict("records")
        ]
        models = [
            [
                row["model"],
                interval(estimate_in(row, "held_out"), ".3f"),
                interval(estimate_in(row, "behind"), "+.3f") if at else "",
            ]
            for at, row in enumerate(self.models.to_dict("records"))
        ]
        return [
            TextTable(
                "Players",
                "Medians and 95% credible intervals. A neutral caller has a curvature and a loss "
                "aversion of 1.",
                ["player", "calls", "continued", *PARAMETERS.values()],
                players,
            ),
            TextTable(
                "Models",
                "Each was fitted to four fifths of every player's answers, and scored on the rest, five "
                "times over. Higher is better, and a coin toss scores −0.693.",
                ["model", "held-out log-likelihood a call", "behind prospect theory"],
                models,
            ),
        ]

    def summary(self) -> dict[str, Any]:
        """Ready for JSON."""
        players = [row | {"unidentified": row["unidentified"].split()} for row in json_records(self.players)]
        found = {
            "population": self.population,
            "wider_of_pairs": self.wider_of_pairs(),
            "conclusion": self.conclusion(),
        }
        head = {"format": FORMAT, "seed": self.seed, "calls": len(self.choices.player)}
        return head | {"players": players, "models": json_records(self.models)} | plain(found)
