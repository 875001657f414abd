"""Runs the benchmark for one agent, on a runner's workers."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents import Agent, AgentSpec, load_agent
from sunwise.agents.copies import parts_of, use_one_thread
from sunwise.agents.external.chat import Exchange
from sunwise.agents.names import is_path, split_name
from sunwise.agents.user_bot import BotError
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import fold, whole_number
from sunwise.configs.io.writing import write_atomically
from sunwise.configs.machine import user_path
from sunwise.envs import game_class, make_game
from sunwise.evaluation.benchmark.matches import Meeting
from sunwise.evaluation.benchmark.positions import Quiz
from sunwise.evaluation.benchmark.results import (
    RESULT,
    Request,
    Result,
    digest_of,
    packed,
    read_result,
    unpacked,
)
from sunwise.evaluation.benchmark.suite import DEVELOPMENT, MATCHES, MOST_MATCHES, SCALES, SUITE
from sunwise.evaluation.jobs.identity import describe_table, prompt_version
from sunwise.evaluation.jobs.interrupts import STOPS, Interrupts
from sunwise.evaluation.jobs.news import Progress, tell
from sunwise.evaluation.jobs.plans import PLAN, planned_folder
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.jobs.transcripts import Exchanged, Transcripts, transcribing
from sunwise.evaluation.tournaments.monitor import Monitor, Moves, Reached, UnderWay, check_move_limit

Table = tuple[str, int]  # a game and its number of players


class Task(NamedTuple):
    part: Meeting | Quiz
    which: range  # of its deals or positions

    @property
    def name(self) -> str:
        return f"{self.part.name}-{self.which.start}"

    @property
    def size(self) -> int:
        """In matches or positions."""
        return len(self.which) * (self.part.players if isinstance(self.part, Meeting) else 1)


class Done(NamedTuple):
    task: str
    actions: str  # packed
    exchanges: list[Exchanged]


@dataclass(frozen=True)
class _Job:
    agents: Mapping[Table, Agent]
    copied: bool
    move_limit: float | None

    def __call__(self, given: tuple[Task, Moves | None, list[Exchange]]) -> Done:
        (task, kept, earlier), exchanges = given, list[Exchanged]()
        agent, monitor = (
            self.agents[task.part.game, task.part.players],
            Monitor(task.name, self.move_limit, kept),
        )
        try:
            with transcribing(task.name, earlier, exchanges):
                actions = task.part.play(agent, task.which, monitor, self.copied)
        except BotError as error:
            raise BotError(f"in {task.part.name}, {error}") from error.__cause__
        tell(done := Done(task.name, packed(actions), []))  # it is saved at once, whatever comes before it
        return done._replace(exchanges=exchanges)


class _Store:
    """Each task's actions, or a bot's moves so far. With a folder, each has a file until the end."""

    def __init__(self, folder: Path | None) -> None:
        self.folder, self.transcripts = folder and folder / "tasks", Transcripts(folder)
        self.actions: dict[str, str] = {}
        self.moves: dict[str, Moves] = {}
        for path in self.folder.glob("*.json") if self.folder else ():
            with suppress(ValueError, KeyError, TypeError):  # a damaged one is done again
                saved = json.loads(path.read_bytes())
                if saved.pop("checksum") == digest_of(saved):
                    if "actions" in saved:
                        self.actions[path.stem] = saved["actions"]
                    else:
                        self.moves[path.stem] = saved["moves"]

    def _write(self, task: str, saved: dict[str, Any]) -> None:
        if self.folder:
            self.folder.mkdir(exist_ok=True)
            write_atomically(self.folder / f"{task}.json", json.dumps(saved | {"checksum": digest_of(saved)}))

    def keep(self, news: Reached) -> None:
        if news.moves and news.chunk not in self.actions:
            self.moves[news.chunk] = news.moves
            self._write(news.chunk, {"moves": news.moves})

    def add(self, done: Done) -> bool:
        """Whether it is new."""
        self.transcripts.add(done.exchanges)
        if is_new := done.task not in self.actions:
            self._write(done.task, {"actions": done.actions})
            self.actions[done.task] = done.actions
        return is_new

    @contextmanager
    def noting_how_to_resume(self) -> Iterator[None]:
        """A run that fails at once leaves nothing in the way of the next try."""
        try:
            yield
        except (InputError, *STOPS) as error:
            if self.folder and (self.actions or self.moves or self.transcripts.are_saved):
                error.add_note(f"What was finished is kept in {self.folder.parent}. To go on, add --resume.")
            elif self.folder:
                self.folder.with_name(PLAN).unlink()
            raise


def evaluate(
    agent: AgentSpec,
    games: Sequence[str] | None = None,
    *,
    matches: int | None = None,
    positions: int | None = None,
    development: bool = False,
    two_players: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    move_limit: float | None = None,
    progress: Progress | None = None,
) -> Result:
    """Scores an agent on the suite `sunwise-1`. The result does not depend on the workers.

    Args:
        agent: anything that `load_agent` takes.
        games: their names (default: all four).
        matches: how many against each of the panel at each table (default: 600).
        positions: instead of `matches`, how many of each game's positions. A larger number takes them all.
        development: whether to use the development set, which is for tuning.
        two_players: whether to leave the larger tables out of the matches.
        out: a new folder for result.json, report.html and a language model's transcripts.jsonl.
        workers: it and the rest are as for `tournament`.
    """
    request = _request(games, matches, positions, development, two_players)
    check_move_limit(move_limit)
    if resume and out is None:
        raise InputError("only an evaluation with a folder can resume; name it with --out")
    folder, agents = None if out is None else user_path(out), _loaded(agent, request)
    first = next(iter(agents.values()))
    is_object = not isinstance(agent, str | Path | type) and not first.threadsafe and not first.concurrency
    job = _Job(agents, workers is not None or ray is not None or not is_object, move_limit)
    tables = {
        f"{game}-{players}": describe_table(each.game, [each]) for (game, players), each in agents.items()
    }
    code = {place: digest for table in tables.values() for place, digest in table.pop("code").items()}
    plan = {"job": "evaluation", **request.model_dump(), "tables": tables, "code": code}
    with (
        Runner(workers if job.copied else 1, ray, first.concurrency) as runner,
        planned_folder(folder, plan, resume) if folder else nullcontext(),
    ):
        if folder and (folder / RESULT).exists():
            return read_result(folder)
        store, tasks = _Store(folder), _tasks(request, agents)
        with Interrupts(), store.noting_how_to_resume():
            _perform(job, tasks, runner, store, request.kind, progress or (lambda *_: None))
        by_part: dict[str, list[np.ndarray]] = {}
        for task in tasks:
            by_part.setdefault(task.part.name, []).append(unpacked(store.actions[task.name]))
        weights = sorted({digest for table in tables.values() for digest in table["weights"].values()})
        facts = _facts(agent, first, [sorted(code.values()), weights], store)
        result = Result.of(request, facts, {name: np.concatenate(each) for name, each in by_part.items()})
        if folder:
            from sunwise.evaluation.benchmark.report import write_report  # plotting is slow to import

            write_report(folder / "report.html", result)
            write_atomically(folder / RESULT, result.text().encode(errors="replace"))
            shutil.rmtree(folder / "tasks")
    return result


def _request(
    games: Sequence[str] | None,
    matches: int | None,
    positions: int | None,
    development: bool,
    two_players: bool,
) -> Request:
    named = [game_class(game).name for game in ([games] if isinstance(games, str) else games or SCALES)]
    if strange := [game for game in named if game not in SCALES]:
        raise InputError(unknown("game of the suite", strange[0], SCALES))
    if matches is not None and positions is not None:
        raise InputError("give either a number of matches or a number of positions, not both")
    suite, games = DEVELOPMENT if development else SUITE, [game for game in SCALES if game in named]
    if positions is None:
        size = whole_number("matches", MATCHES if matches is None else matches, 2, MOST_MATCHES)
        return Request(suite=suite, kind="matches", size=size, two_players=two_players, games=games)
    size = max(Quiz(suite, game).count(whole_number("positions", positions, 2)) for game in games)
    return Request(suite=suite, kind="positions", size=size, two_players=True, games=games)


def _loaded(agent: AgentSpec, request: Request) -> dict[Table, Agent]:
    """All are loaded first, so that a table that the agent cannot play is named before any work is done."""
    agents, faults = {}, {}
    for table in dict.fromkeys(
        (game, part.players) for game in request.games for part in request.parts(game)
    ):
        try:
            agents[table] = load_agent(agent, make_game(table[0], players=table[1]), 0)
        except InputError as error:
            faults[table] = error
    if not agents:
        raise next(iter(faults.values()))
    if faults:
        (game, players), fault = next(iter(faults.items()))
        able = " ".join(f"--game {name}" for name, size in agents if size == 2)
        advice = "Add --two-players" if (game, 2) in agents else f"Name the games that it plays: {able}"
        raise InputError(f"this agent cannot play {game} with {players} players: {fault}. {advice}")
    if isinstance(agent, str):
        for each in agents.values():
            use_one_thread(each)
    return agents


def _tasks(request: Request, agents: Mapping[Table, Agent]) -> list[Task]:
    """A stateful bot answers one view at a time anyway, so its tasks are small, and all workers get some."""
    tasks = []
    for part in (part for game in request.games for part in request.parts(game)):
        agent, count = agents[part.game, part.players], part.count(request.size)
        is_stateful = any(getattr(each, "stateful", False) for each in parts_of(agent))
        step = part.step(min(agent.lanes, 4) if is_stateful else agent.lanes)
        tasks += [Task(part, range(start, min(start + step, count))) for start in range(0, count, step)]
    return tasks


def _perform(
    job: _Job, tasks: list[Task], runner: Runner, store: _Store, stage: str, report: Progress
) -> None:
    sizes = {task.name: task.size for task in tasks}
    total, done = sum(sizes.values()), sum(sizes.get(name, 0) for name in store.actions)

    def on_progress(news: Reached) -> None:
        store.keep(news)
        report(stage, min(done + under_way.matches, total - 1), total)

    def hear(news: Any) -> None:
        nonlocal done
        if isinstance(news, Exchanged):
            store.transcripts.add([news])
        elif not isinstance(news, Done):
            under_way.hear(news)
        elif store.add(news):
            done += sizes[news.task]
            under_way.forget(news.task)
            report(stage, min(done + under_way.matches, total), total)

    under_way, left = UnderWay(on_progress), [task for task in tasks if task.name not in store.actions]
    given = (
        (task, store.moves.get(task.name, {}) if store.folder else None, store.transcripts.earlier(task.name))
        for task in left
    )
    report(stage, done, total)
    for finished in runner.map(
        job, given, len(left), all(each.threadsafe for each in job.agents.values()), hear
    ):
        hear(finished)


def _facts(given: AgentSpec, agent: Agent, contents: object, store: _Store) -> dict[str, Any]:
    """`contents` are the digests of its code and weights. Its settings count, but no path or label."""
    counts, prompt = dict(store.transcripts.counts), prompt_version(agent.game, [agent])
    base, settings = split_name(agent.name) if isinstance(given, str | Path) else (agent.name, {})
    settings = {fold(key): value for key, value in settings.items() if fold(key) not in ("label", "trust")}
    return {
        "version": metadata.version("sunwise"),
        "agent": agent.name,
        "label": agent.label or agent.name,
        "digest": digest_of([None if is_path(base) else base, settings, contents, prompt]),
        "prompt_version": prompt,
        "illegal": counts.pop("illegal"),
        "language_model": counts if counts["requests"] else None,
    }
