"""The call as a study of risk: calls for participants, and the attitudes that fit their answers."""

from sunwise.evaluation.risk.fits import Fit, fit_attitudes
from sunwise.evaluation.risk.simulation import simulate_responses

__all__ = ["Fit", "fit_attitudes", "simulate_responses"]
