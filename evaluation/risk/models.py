"""The models of a caller that are fitted and compared."""

import numpy as np
from scipy.special import expit

from sunwise.evaluation.risk.choices import Gambles
from sunwise.evaluation.risk.pooling import Model, Parameter


def _positive(
    name: str, ends: tuple[float, float], points: int, usual: float, doubt: float, spread: float
) -> Parameter:
    return Parameter(
        name, np.log(np.geomspace(ends[0], ends[1], points)), np.exp, np.log(usual), doubt, spread
    )


def _noise(points: int) -> Parameter:
    return _positive("noise", (0.02, 60), points, 1.0, 1.5, 0.8)


def _by_prospects(
    gambles: Gambles, curvature: np.ndarray, aversion: np.ndarray, noise: np.ndarray
) -> np.ndarray:
    return gambles.gains(curvature, aversion).astype(np.float32) / noise[..., None].astype(np.float32)


def _by_points(gambles: Gambles, threshold: np.ndarray, noise: np.ndarray) -> np.ndarray:
    points = np.array([each.stop if each.points is None else each.points for each in gambles.each])
    return (threshold[..., None] - points) / noise[..., None]


def _by_table(gambles: Gambles, agreement: np.ndarray) -> np.ndarray:
    signs = np.array([1 if each.table_continues else -1 for each in gambles.each])
    return np.log(agreement / (1 - agreement))[..., None] * signs


PROSPECT = Model(
    "prospect theory",
    [
        _positive("curvature", (0.1, 2.5), 56, 0.9, 0.5, 0.35),
        _positive("loss_aversion", (0.1, 15), 52, 1.3, 0.8, 0.6),
        _noise(40),
    ],
    _by_prospects,
)
_EXPECTED_VALUE = Model(
    "expected value with noise",
    [_noise(120)],
    lambda gambles, noise: gambles.gains(1.0, 1.0) / noise[:, None],
)
_THRESHOLD = Model(
    "a threshold on points",
    [Parameter("threshold", np.linspace(-20, 30, 101), np.positive, 3.0, 8.0, 5.0), _noise(40)],
    _by_points,
)
_TABLE = Model(
    "the call table", [Parameter("agreement", np.linspace(-3, 7, 101), expit, 1.0, 1.5, 1.0)], _by_table
)


def models_for(gambles: Gambles) -> list[Model]:
    """Prospect theory first. The call table needs to have seen the cards."""
    has_table = all(each.table_continues is not None for each in gambles.each)
    return [PROSPECT, _EXPECTED_VALUE, _THRESHOLD, *[_TABLE] * has_table]
