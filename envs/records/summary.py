"""What a file of records holds."""

from collections.abc import Iterable
from typing import Any

from sunwise.envs.records.record import Record

COUNTS = ("matches", "unfinished", "rounds", "moves")


def summarise(records: Iterable[Record]) -> list[dict[str, Any]]:
    """For each game and table size, in order of appearance: `game`, `players` and COUNTS."""
    rows: dict[tuple[str, int], dict[str, Any]] = {}
    for record in records:
        name, players = record.game.name, record.game.players
        row = rows.setdefault((name, players), {"game": name, "players": players, **dict.fromkeys(COUNTS, 0)})
        row["matches"] += 1
        row["unfinished"] += not record.finished
        row["rounds"] += len(record.rounds)
        row["moves"] += len(record.actions)
    return list(rows.values())
