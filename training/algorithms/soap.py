"""SOAP (Vyas et al., 2024): Adam, along the principal axes of each matrix's recent gradients.

A network's features are strongly correlated, so it learns more from each example than by Adam. A step costs
more, which pays where the examples are dear.
"""

from collections.abc import Iterable
from typing import Any

import torch

MOMENTUM, SQUARES, AXES = 0.1, 0.01, 0.02  # how fast each running mean forgets
LONGEST = 1024  # a longer side of a matrix keeps its own axes
_EARLY, _EVERY = (9, 25, 49), 100  # the steps at which the axes are found anew


class Soap(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[torch.Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for weight in self.param_groups[0]["params"]:
            if weight.grad is not None:
                weight.sub_(_direction(weight.grad, self.state[weight]), alpha=self.param_groups[0]["lr"])


def _direction(slope: torch.Tensor, state: dict[str, torch.Tensor]) -> torch.Tensor:
    if not state:
        state.update(step=torch.zeros(()), mean=torch.zeros_like(slope), squares=torch.zeros_like(slope))
    step = int(state["step"].add_(1))
    for side, rows in (("left", slope), ("right", slope.T)) if slope.dim() == 2 else ():
        if len(rows) <= LONGEST and step % 4 == 1:
            spread = state.setdefault(f"{side}_spread", rows.new_zeros(len(rows), len(rows)))
            spread.lerp_(rows @ rows.T, AXES)
            if step in _EARLY or step % _EVERY == 1:
                state[side] = torch.linalg.eigh(spread.double()).eigenvectors.float().contiguous()

    def turned(matrix: torch.Tensor, back: bool = False) -> torch.Tensor:
        if "left" in state:
            matrix = (state["left"] if back else state["left"].T) @ matrix
        return matrix @ (state["right"].T if back else state["right"]) if "right" in state else matrix

    mean, squares = (
        state["mean"].lerp_(slope, MOMENTUM),
        state["squares"].lerp_(turned(slope).square(), SQUARES),
    )
    sizes = (squares / (1 - (1 - SQUARES) ** step)).sqrt_()
    # Just after the axes have changed, a size may be far too small.
    return turned((turned(mean) / (sizes + 1e-8)).clamp_(-1, 1), back=True)
