"""Early stopping: a choice is sampled in blocks, and only for as long as its mean gain is in doubt."""

import numpy as np


class Race:
    """The running mean gain of each of several choices. Those that are still `open` get more samples."""

    def __init__(self, choices: int) -> None:
        self.open = np.arange(choices)
        self.samples = 0  # that each open choice has had
        self.totals = np.zeros(choices)
        self._squares = np.zeros(choices)

    def add(self, gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Takes a block of open choices × samples. Returns their means so far, and the standard errors."""
        self.samples += gains.shape[1]
        self.totals[self.open] += gains.sum(axis=1)
        self._squares[self.open] += (gains**2).sum(axis=1)
        means = self.totals[self.open] / self.samples
        variances = np.maximum(self._squares[self.open] / self.samples - means**2, 0)
        return means, np.sqrt(variances / self.samples)

    def keep(self, still_open: np.ndarray) -> None:
        self.open = self.open[still_open]
