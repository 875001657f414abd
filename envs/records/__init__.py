"""Match records: one JSON Lines format for every game, checked by replaying it."""

from sunwise.envs.records.datasets import Decisions, dataset, write_dataset
from sunwise.envs.records.files import FORMAT, as_line, read_records, record_writer, write_records
from sunwise.envs.records.record import Positions, Record, Round

__all__ = [
    "FORMAT",
    "Decisions",
    "Positions",
    "Record",
    "Round",
    "as_line",
    "dataset",
    "read_records",
    "record_writer",
    "write_dataset",
    "write_records",
]
