"""Attitudes to risk, as in prospect theory (Kahneman and Tversky, 1979). Chances are taken as they are."""

from typing import Any, NamedTuple

import numpy as np


class Attitude(NamedTuple):
    """How a caller feels about margins. The default is neutral to risk, and never slips.

    A margin x is worth x^curvature if x ≥ 0, and otherwise −loss_aversion · (−x)^curvature. The chance of
    continuing is logistic((mean value of continuing − value of stopping) / noise).
    """

    curvature: float = 1.0
    loss_aversion: float = 1.0
    noise: float = 0.0

    def value(self, margins: Any) -> np.ndarray:
        """What each margin is worth to it."""
        return np.where(np.less(margins, 0), -self.loss_aversion, 1.0) * np.abs(margins) ** self.curvature

    def chance(self, gains: np.ndarray) -> np.ndarray:
        """Of continuing, where that is worth so much more than stopping."""
        return (1 + np.tanh(gains / (2 * self.noise))) / 2 if self.noise else 1.0 * (gains > 0)

    @property
    def policy_name(self) -> str:
        """As `calls=` takes it."""
        return "prospect-" + "-".join(f"{number:g}" for number in self)


TYPICAL = Attitude(0.88, 2.25)  # the medians of Tversky and Kahneman (1992)
