"""Runs any review of recorded matches on a runner's workers, and keeps each finished match to resume from."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from sunwise.agents.copies import fresh, seeded_globals, weights_id
from sunwise.agents.identity import code_of
from sunwise.agents.search.valuation import Model, has_long_rounds
from sunwise.configs.errors import InputError, short_list
from sunwise.configs.io.schema import fold, whole_number
from sunwise.configs.io.writing import write_atomically
from sunwise.envs import Game
from sunwise.envs.core.rewards import check_reward
from sunwise.envs.records import Record, as_line, read_records
from sunwise.evaluation.jobs.interrupts import STOPS
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.plans import planned_folder
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.moves.models import MAX_SAMPLES, model_of

FORMAT = 1
FEW_PLAYERS = 8  # as many as a message or a short table lists

Records = str | Path | Iterable[Record]
Result = TypeVar("Result")


def matches_of(records: Records, player: str | None) -> tuple[list[Record], str]:
    """The records, and what to call them. `player` must be among their names."""
    source = str(records) if isinstance(records, str | Path) else "the records"
    matches = list(read_records(records) if isinstance(records, str | Path) else records)
    names = list(dict.fromkeys(name for record in matches for name in record.names))
    if player is not None and player not in names:
        listed = short_list(map(repr, names), FEW_PLAYERS)
        raise InputError(f"nobody in {source} is named {player!r}; the players are {listed}")
    return matches, source


def seats_of(record: Record, player: str | None) -> list[int]:
    return [seat for seat, name in enumerate(record.names) if player in (None, name)]


def _rules_of(game: Game) -> tuple[str, bytes]:
    return game.name, game.rules.tobytes()


class Reviewer(ABC, Generic[Result]):
    """A job that reviews a match in one or more tasks. A task's result depends on that task alone."""

    job: str  # its name in plan.json
    unit: str  # what its tasks are, for a progress bar
    lend: bool  # whether an agent that searches lends its policy to the rollouts, or is refused

    def __init__(
        self, games: Iterable[Game], policy: Any, samples: int | None, seed: int, reward: str
    ) -> None:
        self.samples = None if samples is None else whole_number("samples", samples, 2, MAX_SAMPLES)
        self.seed = whole_number("seed", seed, 0)
        self.reward = check_reward(fold(str(reward)))
        distinct = {_rules_of(game): game for game in games}
        self._models = {
            rules: model_of(game, policy, None, self.reward, self.lend) for rules, game in distinct.items()
        }
        self.agents = [model.agents[0] for model in self._models.values()]
        self.name = " or ".join(dict.fromkeys(agent.name for agent in self.agents))
        self.threadsafe = all(agent.threadsafe for agent in self.agents)

    @contextmanager
    def model_for(self, game: Game, key: int) -> Iterator[Model]:
        """A user's bot is copied and seeded, so that one task cannot change its play in another."""
        model = self._models[_rules_of(game)]
        if not self.threadsafe:
            model = model._replace(agents=[fresh(model.agents[0], key)])
        with seeded_globals(model.agents, key):
            yield model

    @abstractmethod
    def __call__(self, task: Any) -> Result: ...

    @abstractmethod
    def join(self, results: Sequence[Result]) -> Result:
        """A match's result, from those of its tasks."""

    @abstractmethod
    def as_json(self, result: Result) -> dict[str, Any]: ...

    @abstractmethod
    def from_json(self, data: dict[str, Any]) -> Result: ...

    def _read(self, path: Path) -> Result | None:
        """None for a file that is missing or damaged."""
        try:
            return self.from_json(json.loads(path.read_bytes()))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    @contextmanager
    def holding(
        self, folder: Path | None, matches: Sequence[Record], player: str | None, resume: bool
    ) -> Iterator[None]:
        """Locks the review's folder, if it has one. Only the same review can resume there."""
        if folder is None:
            if resume:
                raise InputError("only a review that writes its results can resume; name them with --out")
            yield
            return
        digest = hashlib.sha256()
        for record in matches:
            digest.update(as_line(record).encode(errors="replace"))
        plan = {
            "job": self.job,
            "records": digest.hexdigest()[:16],
            "agents": [agent.name for agent in self.agents],
            "weights": [weights_id(agent) for agent in self.agents],
            **{name: getattr(self, name) for name in ("samples", "seed", "reward")},
            "player": player,
            "code": code_of((record.game for record in matches), self.agents),
        }
        if any(has_long_rounds(record.game) for record in matches):
            plan["rollouts"] = (
                "to the end of the round"  # not to be mixed with values that ended in a forecast
            )
        with planned_folder(folder, plan, resume):
            (folder / "matches").mkdir(exist_ok=True)
            yield

    def run(
        self,
        tasks: Mapping[int, Sequence[Any]],
        runner: Runner,
        folder: Path | None,
        progress: Progress | None,
    ) -> tuple[dict[int, Result], bool]:
        """Each match's result by its number, and whether any is new. Those in `folder` are not done again."""
        paths = {number: folder / "matches" / f"{number}.json" for number in tasks} if folder else {}
        found = {number: result for number, path in paths.items() if (result := self._read(path))}
        missing = [number for number in tasks if number not in found]
        waiting = [task for number in missing for task in tasks[number]]
        results = runner.map(self, waiting, len(waiting), self.threadsafe)
        report, total = progress or (lambda *_: None), sum(map(len, tasks.values()))
        done = total - len(waiting)
        report(self.unit, done, total)
        try:
            for number in missing:
                parts = []
                for part in islice(results, len(tasks[number])):
                    parts.append(part)
                    done += 1
                    report(self.unit, done, total)
                result = self.join(parts)
                if folder:
                    write_atomically(paths[number], json.dumps({"format": FORMAT, **self.as_json(result)}))
                found[number] = result
        except STOPS as stop:
            if folder and found:
                stop.add_note(f"The finished matches are kept in {folder}. To go on, add --resume.")
            raise
        return {number: found[number] for number in tasks}, bool(missing)
