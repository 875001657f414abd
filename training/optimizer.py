"""SOAP (Vyas et al., 2024, arXiv:2409.11321): Adam, run in the eigenbasis of each matrix's gradients.

The features overlap heavily, which slows plain Adam down. For matrices this small the rotation
costs little, and training needs far fewer steps.
"""

from collections.abc import Iterable
from typing import Any

import torch

BETAS = 0.9, 0.99
EPSILON = 1e-8
REFRESH = 16  # steps between eigendecompositions


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[torch.Tensor], lr: float = 1e-3) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    weight.sub_(self._direction(weight.grad, self.state[weight]), alpha=group["lr"])

    def _direction(self, grad: torch.Tensor, state: dict[str, Any]) -> torch.Tensor:
        is_matrix = grad.dim() == 2
        if not state:
            state.update(step=0, mean=torch.zeros_like(grad), square=torch.zeros_like(grad))
            if is_matrix:
                state["spreads"] = [torch.zeros(size, size) for size in grad.shape]
                state["bases"] = [torch.eye(size) for size in grad.shape]
        state["step"] += 1
        step, mean, square = state["step"], state["mean"], state["square"]
        mean.lerp_(grad, 1 - BETAS[0])
        if is_matrix:
            left, right = state["bases"]
            state["spreads"][0].addmm_(grad, grad.T, beta=BETAS[1])
            state["spreads"][1].addmm_(grad.T, grad, beta=BETAS[1])
            grad, mean = left.T @ grad @ right, left.T @ mean @ right
        square.mul_(BETAS[1]).addcmul_(grad, grad, value=1 - BETAS[1])
        direction = (
            mean / (square.sqrt() + EPSILON) * ((1 - BETAS[1] ** step) ** 0.5 / (1 - BETAS[0] ** step))
        )
        if not is_matrix:
            return direction
        if step % REFRESH == 0:
            self._refresh_bases(state)
        return left @ direction @ right.T

    @staticmethod
    def _refresh_bases(state: dict[str, Any]) -> None:
        """Finds the eigenvectors again, and carries Adam's second moments over to them."""
        old = state["bases"]
        state["bases"] = new = [torch.linalg.eigh(spread.double())[1].float() for spread in state["spreads"]]
        state["square"] = (new[0].T @ old[0]).square() @ state["square"] @ (old[1].T @ new[1]).square()
