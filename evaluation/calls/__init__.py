"""The call, «Довольно!» or «Продолжаем»: its value, advice on it, reviews of it and the study."""

from sunwise.evaluation.calls.values import CallValue, value_call, value_calls

__all__ = ["CallValue", "value_call", "value_calls"]
