"""What a call study found, in sentences. Each says no more than its interval allows."""

import math
from collections.abc import Mapping
from typing import Any

from sunwise.evaluation.calls.findings import GAINED, OF_OWN, by_threat, fitted_row
from sunwise.evaluation.calls.results import Study
from sunwise.evaluation.calls.settings import MAIN
from sunwise.evaluation.calls.tabulate import Finding
from sunwise.evaluation.reports.formatting import interval
from sunwise.evaluation.statistics import Estimate


def _worth(gain: Estimate, unit: str) -> str:
    noise = "" if gain.excludes_zero else ", which is within noise"
    return f"{interval(gain, '+.2f')} {unit}{noise}"


def _policy(name: str, policies: Mapping[str, Mapping[str, Any]], row: str) -> str:
    """A share is given only with an interval, and of a gain that is clearly there."""
    gain, share = policies[row][GAINED], policies[row][OF_OWN]
    sentence = f"{name} earns {_worth(gain, 'points a round')}."
    if isinstance(share, Estimate) and not math.isnan(share.low) and policies["own"][GAINED].low > 0:
        sentence += f" That is {interval(share, '.0%')} of what the agent's own calls gain."
    return sentence


def _rival(study: Study) -> list[str]:
    threatened, safe = by_threat(study)
    if math.isnan(threatened.value) or math.isnan(safe.value):
        return []
    advice = "Look at what a rival can take before you call. " if threatened.high < safe.low else ""
    return [
        f"{advice}If one card would let a rival score from the table, the gain from continuing is "
        f"{_worth(threatened, 'points')}. If none would, it is {_worth(safe, 'points')}. "
        "Both are means over the calls with two or more turns left."
    ]


def conclusion(study: Study, found: Mapping[str, Finding]) -> list[str]:
    policies, agent = found["policies"].cells, study.settings[MAIN].model.agents[0].name
    threshold = next(row for row in policies if row.startswith("threshold"))
    table, rule = (fitted_row(kind) if fitted_row(kind) in policies else kind for kind in ("table", "rule"))
    return [
        f"Knowing when to play on earns the agent {agent} "
        f"{_worth(policies['own'][GAINED], 'points a round')} "
        "more than if it always stopped. Brackets hold 95% intervals.",
        _policy(f"Looking the answer up in a table of {len(study.tables[MAIN].answers)}", policies, table),
        _policy("Working it out by a rule that counts eight things", policies, rule),
        _policy(
            f"Simply stopping at {threshold.partition('-')[2]} points or more ({threshold})",
            policies,
            threshold,
        ),
        *_rival(study),
    ]
