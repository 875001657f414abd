"""Partial pooling: each player's parameters are drawn from a population's, which is fitted with them.

A player's parameters lie on a grid, so they are summed out exactly. What is left is the population's means
and spreads, which emcee samples (Foreman-Mackey et al., 2013). For cross-validation SciPy finds their mode.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from sunwise.evaluation.risk.choices import Choices, Gambles

WALKERS, STEPS, KEPT = 24, 500, 240  # the first half of the steps is thrown away
_CELLS_AT_ONCE = 4_000_000


class Parameter(NamedTuple):
    """It is normal in the population, on the scale of its `grid`."""

    name: str
    grid: np.ndarray
    shown: Callable[[np.ndarray], np.ndarray]  # from that scale to its own
    centre: float  # the population's mean is normal around this, beforehand
    doubt: float  # with this standard deviation
    spread: float  # and the population's own is half-normal, with this scale

    @property
    def step(self) -> float:
        return float(self.grid[1] - self.grid[0])

    def weights(self, means: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        """Populations × grid. No spread is so small as to fall between two points."""
        scores = (self.grid - means[:, None]) / np.hypot(spreads[:, None], self.step / 2)
        return softmax(-(scores**2) / 2, axis=1).astype(np.float32) + np.float32(1e-9)

    def unpooled(self) -> np.ndarray:
        """Its weights for a player of whom nothing is known."""
        return self.weights(np.array([self.centre]), np.array([np.hypot(self.doubt, self.spread)]))[0]


class Model(NamedTuple):
    name: str
    parameters: Sequence[Parameter]
    logits: Callable[..., np.ndarray]  # of continuing, from the gambles and each parameter as an axis

    def logits_for(self, gambles: Gambles) -> np.ndarray:
        """Points of the whole grid × gambles."""
        axes = np.meshgrid(*(each.shown(each.grid) for each in self.parameters), indexing="ij", sparse=True)
        return self.logits(gambles, *axes).reshape(-1, len(gambles)).astype(np.float32, copy=False)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(each.grid) for each in self.parameters)


def log_likelihoods(model: Model, choices: Choices, chosen: np.ndarray) -> np.ndarray:
    """Players × points of the grid, of the answers that are `chosen`."""
    counts = np.zeros((2, len(choices.names), len(choices.gambles)), np.float32)
    np.add.at(counts, (1 * choices.continued[chosen], choices.player[chosen], choices.gamble[chosen]), 1)
    used, total = (
        np.flatnonzero(counts.any(axis=(0, 1))),
        np.zeros((counts.shape[1], np.prod(model.shape)), np.float32),
    )
    for part in np.array_split(used, -(-len(used) * total.shape[1] // _CELLS_AT_ONCE)) if len(used) else ():
        logits = model.logits_for(choices.gambles.take(part)).clip(-60, 60)
        total += counts[1][:, part] @ logits.T - counts.sum(axis=0)[:, part] @ np.log1p(np.exp(logits)).T
    return total


class Pool:
    """A model's posterior, given each player's log-likelihoods. A population is its means and then its
    spreads.
    """

    def __init__(self, model: Model, logs: np.ndarray) -> None:
        self.model = model
        logs = logs - logs.max(axis=1, keepdims=True)
        self.likelihoods = np.where(
            logs > -40, np.exp(logs), np.float32(0)
        )  # smaller ones would only be slow
        self._centre = np.array([*(each.centre for each in model.parameters), *(0 for _ in model.parameters)])
        self._scales = np.array(
            [*(each.doubt for each in model.parameters), *(each.spread for each in model.parameters)]
        )

    def weights(self, populations: np.ndarray) -> list[np.ndarray]:
        means, spreads = np.split(populations.T, 2)
        return [
            each.weights(*pair) for each, *pair in zip(self.model.parameters, means, spreads, strict=True)
        ]

    def evidence(self, weights: Sequence[np.ndarray]) -> np.ndarray:
        """Players × populations: the chance of each player's answers, up to a factor."""
        sums = self.likelihoods.reshape(-1, weights[-1].shape[1]) @ weights[-1].T
        for each in weights[-2::-1]:
            sums = np.einsum("agp,pg->ap", sums.reshape(-1, *each.T.shape), each)
        return sums.astype(float) + 1e-300

    def log_density(self, populations: np.ndarray) -> np.ndarray:
        before = -(((populations - self._centre) / self._scales) ** 2).sum(axis=1) / 2
        return before + np.log(self.evidence(self.weights(populations))).sum(axis=0)

    def mode(self) -> np.ndarray:
        """One population, as an array of them."""
        steps = 0.01 * np.vstack([np.zeros(len(self._scales)), np.diag(self._scales), -np.diag(self._scales)])

        def cost(population: np.ndarray) -> tuple[float, np.ndarray]:
            here, *around = -self.log_density(population + steps)
            up, down = np.split(np.array(around), 2)
            return here, (up - down) / (0.02 * self._scales)

        first = np.where(np.arange(len(self._centre)) < len(self._centre) / 2, self._centre, self._scales)
        return minimize(cost, first, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x[None]

    def sampled(self, random: np.random.Generator) -> np.ndarray:
        """Populations, from their posterior."""
        import emcee

        moves = [(emcee.moves.DEMove(), 0.8), (emcee.moves.StretchMove(), 0.2)]
        sampler = emcee.EnsembleSampler(
            WALKERS, len(self._centre), self.log_density, moves=moves, vectorize=True
        )
        first = self.mode() + 0.05 * self._scales * random.normal(size=(WALKERS, len(self._centre)))
        sampler.run_mcmc(
            emcee.State(first, random_state=np.random.RandomState(random.integers(2**32)).get_state()), STEPS
        )
        chain = sampler.get_chain(discard=STEPS // 2, flat=True)
        return chain[random.choice(len(chain), KEPT, replace=False)]

    def posteriors(self, populations: np.ndarray) -> np.ndarray:
        """Players × points of the grid, averaged over these populations."""
        weights = self.weights(populations)
        priors = weights[0]
        for each in weights[1:]:
            priors = (priors[:, :, None] * each[:, None]).reshape(len(populations), -1)
        found = self.likelihoods * ((1 / self.evidence(weights)) @ priors)
        return found / found.sum(axis=1, keepdims=True)

    def marginals(self, posteriors: np.ndarray) -> list[np.ndarray]:
        """For each parameter: players × its grid."""
        shaped, axes = posteriors.reshape(-1, *self.model.shape), set(range(1, 1 + len(self.model.shape)))
        return [shaped.sum(axis=tuple(axes - {axis})) for axis in sorted(axes)]
