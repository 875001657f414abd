"""An interval goes from an estimate to columns, to JSON and back without loss."""

import json
import math

import pandas as pd

from sunwise.evaluation.reports.formatting import estimate_in, flatten, from_json_records, json_records
from sunwise.evaluation.statistics import Estimate


def test_an_interval_survives_columns_and_json():
    gain, lone = Estimate(2.0, 1.0, 3.0), Estimate(0.5, math.nan, math.nan)
    row = flatten({"name": "a", "gain": gain, "rate": lone})
    stored = json.loads(json.dumps(json_records(pd.DataFrame([row])), allow_nan=False))
    assert stored == [{"name": "a", "gain": 2, "gain_ci": [1, 3], "rate": 0.5, "rate_ci": [None, None]}]
    pd.testing.assert_frame_equal(from_json_records(stored), pd.DataFrame([row]))
    assert estimate_in(row, "gain") == gain
