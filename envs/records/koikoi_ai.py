"""Converts the match files of the KoiKoi-AI project, checking every turn against our engine."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from sunwise.configs.errors import InputError
from sunwise.configs.io.json_files import MAX_LINE, parse_object
from sunwise.configs.io.schema import Schema, Whole, whole_number
from sunwise.configs.io.writing import new_path
from sunwise.configs.io.yaml_files import read_text
from sunwise.configs.machine import user_path
from sunwise.envs import make_game
from sunwise.envs.compile.bits import members
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import TERMINATED
from sunwise.envs.fishing.state import CALL, CONTINUE, MONTHS, OVER, STOP, TAKE
from sunwise.envs.records.files import write_records
from sunwise.envs.records.record import Record, Round, deal_round


def _card_id(card: Any) -> int:
    if not isinstance(card, list) or len(card) != 2:
        raise ValueError(f"a card should be [month, rank], not {card!r:.60}")
    return 4 * (whole_number("a month", card[0], 1, MONTHS) - 1) + whole_number("a rank", card[1], 1, 4) - 1


Card = Annotated[int, BeforeValidator(_card_id)]
Player = Annotated[Whole, Field(ge=1, le=2)]


class _Part(Schema):
    """Their keys, in lower case. Those that we have no use for are passed over."""

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        return {key.lower(): value for key, value in data.items()} if isinstance(data, Mapping) else data


class _Info(_Part):
    player1name: str = "player_0"
    player2name: str = "player_1"
    player1initpts: Whole = 30
    player2initpts: Whole = 30
    numround: Whole = 8


class _Result(_Part):
    isover: bool
    player1endpts: Whole | None = None
    player2endpts: Whole | None = None


class _Match(_Part):
    info: _Info
    result: _Result
    record: dict[str, dict[str, Any]]


class _Basic(_Part):
    dealer: Player
    inithand1: Annotated[list[Card], Field(min_length=8, max_length=8)]
    inithand2: Annotated[list[Card], Field(min_length=8, max_length=8)]
    initboard: Annotated[list[Card], Field(min_length=8, max_length=8)]
    initpile: list[Card]  # its top is last
    roundwinner: Whole  # if nobody stopped, their data set has 0 and their program writes the dealer
    player1roundpts: Whole
    player2roundpts: Whole


class _Turn(_Part):
    playerinturn: Player
    discardcard: Card
    collectcard: list[Card]
    drawcard: Card
    collectcard2: list[Card]
    iskoikoi: bool | None


def import_matches(path: str | Path, out: str | Path, skipped: Callable[[str], None]) -> int:
    """Writes a record of a match file, or of each `*.json` in a folder, and counts them.

    `skipped` is told the name and fault of each file that is unfinished or damaged.
    """

    def records() -> Iterator[Record]:
        for file in _match_files(user_path(path)):
            try:
                yield read_match(file)
            except InputError as error:
                skipped(str(error))

    target = new_path(out)
    try:
        count = write_records(target, records())
    except BaseException:  # a part of the matches would pass for all, and block a second try
        with suppress(OSError):
            target.unlink()
        raise
    if not count:
        raise InputError(f"{path} holds no finished, undamaged match, so {out} was not written")
    return count


def _match_files(path: Path) -> list[Path]:
    """In the order of their numbers: 2.json comes before 10.json."""
    try:
        files = [file for file in path.iterdir() if file.suffix.lower() == ".json"]
    except NotADirectoryError:
        return [path]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), file.name))


def read_match(path: Path) -> Record:
    """One file as a record. An InputError names the first capture, call or score that the rules deny."""
    match = _Match.parse(parse_object(read_text(path, MAX_LINE), str(path)), str(path))
    try:
        return _convert(match)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@lru_cache(maxsize=8)
def _game(rounds: int, starting_points: int) -> Game:
    return make_game("koikoi", rounds=rounds, starting_points=starting_points)


def _convert(match: _Match) -> Record:
    info, result = match.info, match.result
    if not result.isover:
        raise InputError("the match is unfinished")
    if info.player1initpts != info.player2initpts:
        raise InputError("the players start with unequal points, which koikoi does not offer")
    table, rounds = Tables(_game(info.numround, info.player1initpts), 1), []
    for name, parts in _numbered(match.record, "round"):
        try:
            rounds.append(_play_round(table, parts))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if table.states["status"].item() != TERMINATED:
        raise InputError(f"the match is marked as over, but after {len(rounds)} rounds it goes on")
    _expect("the final points", [result.player1endpts, result.player2endpts], table.scores[0].tolist())
    return Record(table.game, [info.player1name, info.player2name], rounds, finished=True)


def _numbered(parts: dict[str, Any], word: str) -> Iterator[tuple[str, Any]]:
    """`round1`, `round2` and so on, in whatever order the file has them."""
    folded = {key.lower(): value for key, value in parts.items()}
    for number in range(1, 1 + sum(key.startswith(word) for key in folded)):
        if f"{word}{number}" not in folded:
            raise InputError(f"{word}{number} is missing")
        yield f"{word}{number}", folded[f"{word}{number}"]


def _expect(what: str, given: Any, due: Any) -> None:
    if given != due:
        raise InputError(f"{what}: the file has {given}, but the rules give {due}")


def _play_round(table: Tables, parts: dict[str, Any]) -> Round:
    basic = _Basic.parse({key.lower(): value for key, value in parts.items()}.get("basic", {}), "basic")
    deal = Deal(basic.dealer - 1, basic.inithand1 + basic.inithand2 + basic.initboard + basic.initpile[::-1])
    deal_round(table, deal)
    before, actions, winner = table.scores[0], [], 0
    for name, data in _numbered(parts, "turn"):
        turn = _Turn.parse(data, name)
        try:
            actions += _play_turn(table, turn)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        winner = turn.playerinturn if turn.iskoikoi is False else 0
    if table.states["phase"].item() != OVER:
        raise InputError("its turns end before the round does")
    points = (table.scores[0] - before).tolist()
    if winner or basic.roundwinner != basic.dealer:
        _expect("roundWinner", basic.roundwinner, winner)
    _expect("the round's points", [basic.player1roundpts, basic.player2roundpts], points)
    return Round(deal, actions, points)


def _play_turn(table: Tables, turn: _Turn) -> list[int]:
    state, seat, actions = table.states[0], turn.playerinturn - 1, []

    def names(cards: Any) -> str:
        return ", ".join(map(table.game.action_name, sorted(cards))) or "nothing"

    def act(what: str, *given: int) -> None:
        """Takes the one legal action among `given`."""
        legal = table.options[0, : table.counts.item()].tolist()
        chosen = [action for action in given if action in legal]
        if len(chosen) != 1:
            raise InputError(f"{what}: the file has {names(given)}, but the rules give one of {names(legal)}")
        actions.append(chosen[0])
        table.play(np.array(chosen, np.int64))

    if state["phase"] == OVER:
        raise InputError("the round is already over")
    _expect("playerInTurn", turn.playerinturn, int(state["player"]) + 1)
    earlier = int(state["captures"][seat])
    act("discardCard", turn.discardcard)
    if state["phase"] == TAKE and state["pending"] == turn.discardcard:
        act("collectCard", *turn.collectcard)
    _expect("drawCard", names([turn.drawcard]), names([int(state["drawn_card"])]))
    if state["phase"] == TAKE:
        act("collectCard2", *turn.collectcard2)
    taken = members(int(state["captures"][seat]) & ~earlier)
    _expect("the captures", names(turn.collectcard + turn.collectcard2), names(taken))
    if state["phase"] == CALL:
        act("isKoiKoi", *{True: [CONTINUE], False: [STOP], None: []}[turn.iskoikoi])
    else:  # on a last turn the engine stops by itself, and then a combination has scored
        stopped = int(state["made"][seat]) & int(table.game.rules["combinations"][0])
        _expect("isKoiKoi", turn.iskoikoi, False if stopped else None)
    return actions
