"""What a call study measured."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from sunwise.agents.calls.rule import CallRule
from sunwise.agents.calls.table import CallTable
from sunwise.evaluation.calls.fitting import fit_table
from sunwise.evaluation.calls.sampling import Trials
from sunwise.evaluation.calls.tasks import Setting

SAMPLES, CHOOSING_SAMPLES = 48, 24  # for each call of the main setting


@dataclass
class Study:
    """All that a study of the call measured. Each dictionary is keyed by the name of a setting."""

    seed: int
    settings: dict[str, Setting]
    calls: dict[str, pd.DataFrame]  # a row for each call
    fitting: dict[str, Trials]  # on which tables, rules and thresholds are chosen
    testing: dict[str, Trials]  # other deals, on which they are measured
    rules: dict[str, CallRule]

    @cached_property
    def tables(self) -> dict[str, CallTable]:
        """A lookup table for each setting that has a rule."""
        return {name: fit_table(trials) for name, trials in self.fitting.items()}
