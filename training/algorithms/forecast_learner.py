"""A forecast as torch trains it, for `fit-luck` and for expert iteration."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from sunwise.agents.networks.forecast import FORMAT, OUTPUTS, Forecast, row_size
from sunwise.agents.networks.scorer import actor_shapes
from sunwise.envs import Game
from sunwise.envs.core.odds import odds_of
from sunwise.training.algorithms.precision import as_rows, product_type
from sunwise.training.algorithms.soap import Soap

WIDTH, HEAD = 128, 64
FAR_OFF = (
    6.0  # an error that counts less than its square, since a stalled round may end hundreds of points off
)


class Examples(NamedTuple):
    """Arrays by position; all but the first are then by seat."""

    positions: np.ndarray
    rows: np.ndarray
    points: np.ndarray  # still to come, in the forecast's units
    spreads: np.ndarray  # whose mean is how far a margin may be off

    def part(self, which: slice | np.ndarray) -> "Examples":
        return Examples(*(each[which] for each in self))


class ForecastLearner:
    """It goes on from `start` if that can read the game's deck, and otherwise begins at random."""

    def __init__(self, game: Game, start: Forecast | None, key: int) -> None:
        self.game, self.width = game, row_size(game)
        if start and start.width != row_size(game, start.facts.format == 1):
            start = None
        self.scale = start.facts.scale if start else odds_of(game).table.spread / 2
        self.start = start and start.digest
        sizes = (
            [len(start.network.weights[f"{at}_bias"]) for at in ("position", "head")]
            if start
            else [WIDTH, HEAD]
        )
        shapes = actor_shapes(2 * self.width, self.width, sizes[0], sizes[1]) | {
            "score_weight": (OUTPUTS, sizes[1])
        }
        self.weights = nn.ParameterDict({name: torch.zeros(shape) for name, shape in shapes.items()})
        generator = torch.Generator().manual_seed(key % 2**63)
        for name, weight in self.weights.items():
            if start:
                weight.data.copy_(torch.tensor(self._widened(name, start)))
            elif weight.dim() == 2:
                nn.init.orthogonal_(weight, 0.1 if name == "score_weight" else 1.0, generator)
        self.optimizer = Soap(self.weights.values())

    def _widened(self, name: str, start: Forecast) -> np.ndarray:
        """Features that it did not read begin with no say."""
        array = start.network.weights[name]
        if name not in ("position_weight", "move_weight"):
            return array
        rows = array.reshape(-1, start.width, array.shape[1])
        return np.pad(rows, [(0, 0), (0, self.width - start.width), (0, 0)]).reshape(-1, array.shape[1])

    def frozen(self, decks: list[str], history: Mapping[str, Any] | None = None) -> Forecast:
        arrays = {name: weight.detach().numpy().copy() for name, weight in self.weights.items()}
        facts = {"format": FORMAT, "game": self.game.name, "decks": decks, "scale": self.scale}
        return Forecast(arrays, facts | {"fitted": {"start": self.start, **(history or {})}})

    def learn(self, batch: Examples, learning_rate: float) -> float:
        """One step. Gives the loss."""
        self.optimizer.param_groups[0]["lr"] = learning_rate
        self.optimizer.zero_grad()
        (loss := self._loss(batch)).backward()
        self.optimizer.step()
        return loss.item()

    def _loss(self, batch: Examples) -> torch.Tensor:
        positions, rows, points, spreads = map(torch.from_numpy, batch)
        products = product_type("auto", positions.device)
        w = {name: weight.to(products) for name, weight in self.weights.items()}
        hidden = torch.addmm(w["position_bias"], as_rows(positions, products), w["position_weight"]).relu_()
        context = torch.addmm(w["context_bias"], hidden, w["context_weight"])
        hidden = (as_rows(rows, products) @ w["move_weight"]).add_(context[:, None]).relu_()
        hidden = (hidden @ w["head_weight"]).add_(w["head_bias"]).relu_()[: len(points)]
        outputs = hidden.float() @ self.weights["score_weight"].T
        errors = outputs[..., 0] - points
        common = errors.mean(dim=1, keepdim=True)  # it cancels in a margin, and matters only near a target
        pairs = (1.0, errors, common), (0.2, common, common.new_zeros(())), (0.05, outputs[..., 1], spreads)
        huber = nn.functional.huber_loss
        return torch.stack(
            [share * huber(one, other.expand_as(one), delta=FAR_OFF) for share, one, other in pairs]
        ).sum()
