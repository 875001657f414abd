"""Recorded matches as arrays, for offline learning. Only one match is in memory at a time."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy

from sunwise.configs.code.parts import part_name
from sunwise.configs.errors import InputError, short_list
from sunwise.configs.io.writing import new_path, write_new, writing
from sunwise.envs.core.encoders import Encoder, EncoderSpec, make_encoder
from sunwise.envs.core.rewards import Reward, RewardSpec, make_reward
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.view import Views
from sunwise.envs.records.files import read_records
from sunwise.envs.records.record import Record

FORMAT = 1
ROWS = 512  # at most, in one batch
LEAST_DEALT = 16  # cards in a match. With fewer, matches repeat by chance, and how often is part of the data

Records = str | Path | Iterable[Record]


class Decisions(NamedTuple):
    """A row for each action, in the order of play. Forced ones are included."""

    observations: np.ndarray  # float32, rows × features: what the mover saw
    masks: np.ndarray  # bool, rows × actions
    actions: np.ndarray
    seats: np.ndarray
    returns: np.ndarray  # float32: the mover's rewards from this action to the record's end
    round_returns: np.ndarray  # float32: its reward for this round alone
    matches: np.ndarray  # which record, from 0
    rounds: np.ndarray  # from 1
    finished: np.ndarray  # bool: False where the record breaks off, so that `returns` lacks the rest


def dataset(
    records: Records, encoder: EncoderSpec = "cards", reward: RewardSpec = "margin", player: str | None = None
) -> Iterator[Decisions]:
    """Yields the decisions of recorded matches as arrays, in batches, for offline learning.

    A match that repeats an earlier one, card for card and move for move, is left out.

    Args:
        records: a file of records, or any records. All must be of one game and table size.
        encoder: what makes the observations, as for `make`.
        reward: what the returns add up, as for `make`.
        player: keeps only the decisions that were made under this name.
    """
    return (decisions for decisions, _ in _batches(records, encoder, reward, player))


def _batches(
    records: Records, encoder: EncoderSpec, reward: RewardSpec, player: str | None
) -> Iterator[tuple[Decisions, Views]]:
    names: set[str] = set()
    first: Encoder | None = None
    seen: set[bytes] = set()
    for number, record in enumerate(read_records(records) if isinstance(records, str | Path) else records):
        game = record.game
        if first is None:
            first = own = make_encoder(encoder, game)
            payer = make_reward(reward, game)
        own = make_encoder(own, game)
        if (game.name, game.players, own.layout.size) != (
            first.game.name,
            first.game.players,
            first.layout.size,
        ):
            raise InputError(
                f"record {number + 1} is {_describe(own)}, but the first is {_describe(first)}; "
                "a dataset holds one kind of table, so split the file by its lines"
            )
        if len(names) < 100 or player in record.names:
            names.update(record.names)
        seats = [seat for seat, name in enumerate(record.names) if player in (None, name)]
        if record.actions and (seats := _unrepeated(record, seats, seen)):
            yield from _decisions(record, number, own, payer, seats)
    if player is not None and player not in names:
        raise InputError(f"nobody is named {player!r} in these records, only {short_list(sorted(names))}")


def _unrepeated(record: Record, seats: list[int], seen: set[bytes]) -> list[int]:
    """Those seats whose match has not come before, as it does when two agents play a deal alike."""
    dealt = re.findall(r"\w+", str([each.deal.cards for each in record.rounds]))
    if len(dealt) < LEAST_DEALT:
        return seats
    match = repr((record.rounds, record.game.rules.tobytes()))
    keys = {seat: hashlib.sha256(f"{seat} {match}".encode()).digest()[:12] for seat in seats}
    new = [seat for seat in seats if keys[seat] not in seen]
    seen.update(keys.values())
    return new


def _describe(encoder: Encoder) -> str:
    return f"{encoder.game.name} for {encoder.game.players}, with {encoder.layout.size} features"


def _round_rewards(record: Record, tables: Tables, payer: Reward) -> np.ndarray:
    """Rounds × seats. A round that the record leaves unfinished pays nothing."""
    played = [each.actions for each in record.rounds if each.actions]
    ends = tables.take(np.cumsum([len(actions) for actions in played]) - 1)
    outcome = ends.play(np.array([actions[-1] for actions in played], np.int64))
    rewards = np.zeros((len(played), record.game.players))
    if len(lanes := np.flatnonzero(outcome.status)):
        rewards[lanes] = payer.pay(ends, lanes, outcome.points[lanes])
    return rewards


def _decisions(
    record: Record, number: int, encoder: Encoder, payer: Reward, seats: list[int]
) -> Iterator[tuple[Decisions, Views]]:
    tables, actions = record.tables(), np.array(record.actions, np.int64)
    rewards = _round_rewards(record, tables, payer)
    returns = rewards[::-1].cumsum(axis=0)[::-1]
    kept = np.flatnonzero(np.isin(tables.player, seats))
    for start in range(0, len(kept), ROWS):
        views = tables.views(rows := kept[start : start + ROWS])
        places = views.round - 1, views.seat
        decisions = Decisions(
            observations=encoder.encode(views),
            masks=views.action_mask.view(bool),
            actions=actions[rows],
            seats=views.seat,
            returns=returns[places].astype(np.float32),
            round_returns=rewards[places].astype(np.float32),
            matches=np.full(len(rows), number),
            rounds=views.round,
            finished=np.full(len(rows), record.finished),
        )
        yield decisions, views


def write_dataset(
    records: Records,
    out: str | Path,
    encoder: EncoderSpec = "cards",
    reward: RewardSpec = "margin",
    player: str | None = None,
    values: Callable[[Views], np.ndarray] | None = None,
) -> int:
    """Writes `dataset` to a new file for `numpy.load`, whole or not at all, and counts its rows.

    `values`, such as an `ActionValues`, makes one more array of that name.
    """
    rows, sample = 0, {}
    with writing(path := new_path(out)), ExitStack() as stack:
        path.parent.mkdir(parents=True, exist_ok=True)
        # An array's header holds its length, which is known only at the end.
        fields = [*Decisions._fields, *["values"] * bool(values)]
        columns = {name: stack.enter_context(TemporaryFile(dir=path.parent)) for name in fields}
        for decisions, views in _batches(records, encoder, reward, player):
            rows, sample = (
                rows + len(views),
                decisions._asdict() | ({"values": values(views)} if values else {}),
            )
            for name, column in columns.items():
                column.write(sample[name].tobytes())
        if not sample:
            raise InputError("these records hold no decisions")
        names = [
            part if isinstance(part, str) else getattr(part, "name", part_name(part))
            for part in (encoder, reward)
        ]
        facts = {"format": FORMAT, "encoder": names[0], "reward": names[1]}
        write_new(path, partial(_pack, columns, sample, rows, facts))
    return rows


def _pack(
    columns: Mapping[str, IO[bytes]],
    sample: Mapping[str, np.ndarray],
    rows: int,
    facts: dict[str, object],
    file: IO[bytes],
) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in sample.items():
            header = npy.header_data_from_array_1_0(array) | {"shape": (rows, *array.shape[1:])}
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, header)
                columns[name].seek(0)
                shutil.copyfileobj(columns[name], member)
        for name, fact in facts.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, np.array(fact))
