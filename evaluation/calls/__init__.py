"""The call, «Довольно!» or «Продолжаем»: its value, advice on it, reviews of it and the study."""

from sunwise.evaluation.calls.advice import Advice, advise
from sunwise.evaluation.calls.environments import make_call_batch, make_call_env
from sunwise.evaluation.calls.results import Study
from sunwise.evaluation.calls.reviews import Review, review
from sunwise.evaluation.calls.studies import study
from sunwise.evaluation.calls.values import CallValue, value_call, value_calls

__all__ = [
    "Advice",
    "CallValue",
    "Review",
    "Study",
    "advise",
    "make_call_batch",
    "make_call_env",
    "review",
    "study",
    "value_call",
    "value_calls",
]
