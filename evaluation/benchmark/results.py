"""A result of the benchmark: its file, its scores from the recorded choices, and the check of both."""

import base64
import hashlib
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import Schema, Whole, check_format
from sunwise.configs.machine import user_path
from sunwise.evaluation.benchmark.matches import Meeting, meetings, scored_matches
from sunwise.evaluation.benchmark.positions import Quiz, scored_positions
from sunwise.evaluation.benchmark.suite import DEVELOPMENT, MOST_MATCHES, SCALES, SUITE, mean_score
from sunwise.evaluation.reports.formatting import plain
from sunwise.evaluation.statistics import Estimate

FORMAT = 1
RESULT = "result.json"
MOST_BYTES = 2**28  # of one part's actions, unpacked


class Request(Schema):
    """What was asked of the agent."""

    suite: str
    kind: Literal["matches", "positions"]
    size: Whole = Field(ge=2, le=MOST_MATCHES)
    two_players: bool
    games: list[str] = Field(min_length=1)

    def parts(self, game: str) -> Sequence[Meeting | Quiz]:
        return (
            [Quiz(self.suite, game)]
            if self.kind == "positions"
            else meetings(self.suite, game, self.two_players)
        )

    def scores(self, choices: Mapping[str, np.ndarray], checking_rivals: bool = False) -> dict[str, Any]:
        """The figures of a result, from each part's recorded actions."""
        games = {}
        for game in self.games:
            results = {}
            for part in self.parts(game):
                try:
                    actions = choices.get(part.name, np.zeros(0, np.int64))
                    if isinstance(part, Quiz):
                        games[game] = scored_positions(part.positions, part.slots(actions, self.size))
                    else:
                        results[part] = part.replayed(actions, self.size, checking_rivals)
                except InputError as error:
                    raise InputError(f"in {part.name}, {error}") from None
            if results:
                games[game] = scored_matches(results)
        return _as_json({"score": mean_score([each["score"] for each in games.values()]), "games": games})


class _Header(Schema):
    """What a leaderboard reads of a result, beside its request."""

    agent: str
    label: str
    digest: str
    version: str
    illegal: Whole
    score: float
    score_ci: tuple[float | None, float | None]


def _as_json(data: Any) -> Any:
    """An estimate `x` becomes `x` and `x_ci`."""
    if isinstance(data, list):
        return list(map(_as_json, data))
    if not isinstance(data, dict):
        return data
    entries: dict[str, Any] = {}
    for key, value in data.items():
        is_estimate = isinstance(value, Estimate)
        entries |= (
            {key: plain(value.value), f"{key}_ci": plain([*value[1:]])}
            if is_estimate
            else {key: _as_json(value)}
        )
    return entries


def estimate(entry: Mapping[str, Any], name: str) -> Estimate:
    """Reads back what `_as_json` wrote."""
    return Estimate(*np.array([entry[name], *entry[f"{name}_ci"]], float).tolist())


def packed(actions: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(actions.astype("<i2").tobytes())).decode()


def unpacked(text: str) -> np.ndarray:
    data = zlib.decompressobj().decompress(base64.b64decode(text), MOST_BYTES)
    return np.frombuffer(data, "<i2").astype(np.int64)


def digest_of(data: Any) -> str:
    """The same however a tool lays the JSON out, or writes 1.0."""
    canonical = json.dumps(json.loads(json.dumps(data), parse_int=float), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def _are_close(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_are_close(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_are_close, one, other))
    return (
        abs(one - other) < 1e-6 if isinstance(one, float) and isinstance(other, int | float) else one == other
    )


@dataclass(frozen=True)
class Result:
    """One agent's result, from `evaluate` or `read_result`."""

    summary: dict[str, Any]  # what `--json` prints
    choices: dict[str, str] | None  # each part's actions, packed

    @classmethod
    def of(cls, request: Request, facts: Mapping[str, Any], choices: Mapping[str, np.ndarray]) -> Self:
        texts = {name: packed(actions) for name, actions in choices.items()}
        summary = {
            "format": FORMAT,
            **request.model_dump(exclude={"games"}),
            **facts,
            **request.scores(choices),
        }
        summary["choices_digest"] = digest_of(texts)
        return cls(summary | {"checksum": digest_of(summary)}, texts)

    @property
    def request(self) -> Request:
        asked = {key: self.summary[key] for key in Request.model_fields}
        return Request.parse(asked | {"games": list(asked["games"])}, "its request")

    @property
    def score(self) -> Estimate:
        """The mean of its games' scores, with a 95% interval."""
        return estimate(self.summary, "score")

    @property
    def scores(self) -> dict[str, Estimate]:
        """By game."""
        return {game: estimate(entry, "score") for game, entry in self.summary["games"].items()}

    def text(self) -> str:
        return json.dumps(self.summary | {"choices": self.choices}, indent=2, ensure_ascii=False) + "\n"

    def verify(self) -> None:
        """Replays the recorded choices. An InputError says where they do not give these figures."""
        if self.choices is None:
            raise InputError(f"it holds no choices; use the {RESULT} that --out writes")
        try:
            choices = {name: unpacked(text) for name, text in self.choices.items()}
        except (ValueError, TypeError, AttributeError, zlib.error):
            raise InputError("its choices cannot be read") from None
        found = self.request.scores(choices, checking_rivals=True)
        for game, entry in found["games"].items():
            if not _are_close(entry, self.summary["games"][game]):
                raise InputError(
                    f"its figures for {game} are not what its choices give: a score of {entry['score']:.2f}"
                )
        if not _are_close(found, {key: self.summary[key] for key in found}):
            raise InputError(
                f"its score is {self.score.value:.2f}, but its choices give {found['score']:.2f}"
            )


def read_result(path: str | Path, verify: bool = False) -> Result:
    """Reads a result file, or the one in a folder. Nothing that it names is loaded or asked.

    An edited file is refused by its checksum. Anyone can renew that, so `verify` replays its choices too.
    """
    file = user_path(path) / RESULT if user_path(path).is_dir() else user_path(path)
    try:
        data = json.loads(file.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not valid JSON: {error}") from None
    if not isinstance(data, dict) or "suite" not in data:
        raise InputError(f"{file} is no result of `sunwise evaluate`: it names no suite")
    if data["suite"] not in (SUITE, DEVELOPMENT):
        raise InputError(
            f"{file} is a result of the suite {data['suite']!r:.40}, but this Sunwise has {SUITE}"
        )
    check_format(data, FORMAT, str(file))
    choices, summary = data.pop("choices", None), dict(data)
    is_whole = data.pop("checksum", None) == digest_of(data)
    if not is_whole or (choices is not None and data.get("choices_digest") != digest_of(choices)):
        raise InputError(f"{file} has been edited or damaged: it does not match its checksum")
    result = Result(summary, choices)
    try:
        _Header.parse({key: summary[key] for key in _Header.model_fields}, "its header")
        if not set(result.request.games) == set(result.scores) <= set(SCALES):
            raise InputError("it names a game that the suite does not have")
        if verify:
            result.verify()
    except InputError as error:
        raise InputError(f"{file} does not hold up: {error}") from None
    except (LookupError, TypeError, AttributeError, ValueError):
        raise InputError(f"{file} has been edited: a figure is missing or is no number") from None
    return result
