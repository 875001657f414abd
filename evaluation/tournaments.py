"""Runs a tournament: chunks of deals on worker threads, tallied in a fixed order."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from sunwise.agents import Agent, load_agent
from sunwise.agents.search import cores
from sunwise.agents.user_bot import BotError
from sunwise.configs.errors import InputError
from sunwise.configs.files import claim_folder
from sunwise.configs.schema import whole_number
from sunwise.envs import Game, make_game
from sunwise.envs.records import Record, record_writer
from sunwise.envs.streams import derive, seed_key
from sunwise.evaluation.matches import Chunk, Lineup, Played, lineups, play_chunk
from sunwise.evaluation.results import Results, match_rows, standing
from sunwise.evaluation.statistics import groups_needed, ratio
from sunwise.evaluation.tally import Tally

DEFAULT_MATCHES = 2000
MAX_AGENTS = 32
MAX_MATCHES = 10**10
PILOT_DEALS = 200
OUT_FILES = ("matches.csv", "summary.json", "report.html")

# Told the stage ("pilot" or "matches"), the matches played and the matches due.
Progress = Callable[[str, int, int], None]


def tournament(
    game: str | Game,
    agents: Sequence[Any],
    matches: int | None = None,
    seed: int = 0,
    *,
    precision: float | None = None,
    workers: int | None = None,
    out: str | Path | None = None,
    records: str | Path | None = None,
    keep_matches: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Results:
    """Plays every deal once in each rotation of each line-up. The result depends on the seed alone.

    Args:
        game: a name, with its rule options as further keywords, or a Game.
        agents: anything that `load_agent` takes.
        matches: for each line-up, rounded up to whole rotations (default 2,000).
        precision: instead of `matches`, the half-width wanted of each agent's margin a round.
        workers: threads (default: all cores). Users' bots are only ever called from one.
        out: a new folder for matches.csv, summary.json and report.html.
        records: a new file for a record of each match, in the order of matches.csv.
        keep_matches: whether to hold a row for each match in memory, as `Results.matches`.
    """
    if isinstance(game, Game) and options:
        raise InputError(f"a Game already has its options, so {', '.join(options)} cannot be set")
    game = game if isinstance(game, Game) else make_game(game, **options)
    if isinstance(agents, str) or not 2 <= len(agents) <= MAX_AGENTS:
        raise InputError(f"a tournament takes a list of 2 to {MAX_AGENTS} agents")
    if precision is not None and matches is not None:
        raise InputError("give either a number of matches or a precision, not both")
    if precision is not None and not 0 < precision < np.inf:
        raise InputError(f"precision should be a number above 0, not {precision}")
    matches = whole_number("matches", DEFAULT_MATCHES if matches is None else matches, 1, MAX_MATCHES)
    workers = whole_number("workers", cores() if workers is None else workers, 1, 1024)
    seed = whole_number("seed", seed, 0)
    players = _load(game, agents, seed)
    tables = lineups(len(players), game.players)
    names = _distinct([player.name for player in players])

    def run(stage: str, deals: int, each: Callable[[Played], None] | None = None) -> Tally:
        tally, done = Tally(deals, len(players), game.players, len(game.lines)), 0
        total = deals * game.players * len(tables)
        report = progress or (lambda *_: None)
        report(stage, done, total)
        key, recorded = seed_key(seed, stage), records is not None and each is not None
        try:
            with closing(_play(game, players, tables, key, deals, workers, recorded)) as chunks:
                for played in chunks:
                    tally.add(played)
                    if each:
                        each(played)
                    report(stage, done := done + len(played.deal), total)
        except BotError as error:
            raise BotError(f"in the tournament with seed {seed}, {error}") from error.__cause__
        return tally

    rows: list[Any] = []

    def keep(played: Played) -> None:
        for lane, history in enumerate(played.history or ()):
            write(Record.from_history(game, history, [names[agent] for agent in played.agent[lane]]))
        if not keep_matches and out is None:
            return
        frame = match_rows(played, names)
        if keep_matches:
            rows.append(frame)
        if out is not None:
            from sunwise.evaluation.report import append_matches

            append_matches(Path(out), frame)

    with ExitStack() as files:
        if out is not None:
            if records is not None and Path(records).resolve() in [Path(out, n).resolve() for n in OUT_FILES]:
                raise InputError(f"{records} is one of the report's own files; choose another name")
            claim_folder(out := Path(out))
        if records is not None:
            write = files.enter_context(record_writer(records))
        deals = -(-matches // game.players)
        # The pilot has deals of its own and is thrown away, so that sizing the run cannot bias it.
        if precision:
            deals = _deals_for(precision, run("pilot", PILOT_DEALS), game)
        tally = run("matches", deals, keep)
    results = Results(
        game, names, seed, deals * game.players, len(tables), tally, rows if keep_matches else None
    )
    if out is not None:
        from sunwise.evaluation.report import write_report

        write_report(Path(out), results)
    return results


def _load(game: Game, agents: Sequence[Any], seed: int) -> list[Agent]:
    key = seed_key(seed, "bots")
    return [load_agent(name, game, derive(key, index) % 2**32) for index, name in enumerate(agents)]


def _distinct(names: list[str]) -> list[str]:
    """Numbers the repeats of a name, so that tables can tell them apart."""
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return labels


def _deals_for(precision: float, pilot: Tally, game: Game) -> int:
    estimates = [ratio(pilot.margin[:, a], pilot.rounds[:, a]) for a in range(pilot.margin.shape[1])]
    widest = max(estimates, key=lambda estimate: estimate.half_width)
    if not widest.half_width <= precision * (MAX_MATCHES / game.players / PILOT_DEALS) ** 0.5:
        raise InputError(f"a precision of {precision} would take over {MAX_MATCHES:,} matches")
    return max(groups_needed(widest, pilot.groups, precision), PILOT_DEALS // 2)


def _play(
    game: Game,
    players: list[Agent],
    tables: list[Lineup],
    key: int,
    deals: int,
    workers: int,
    recorded: bool = False,
) -> Generator[Played, None, None]:
    """Every chunk's matches, in order, with only a few chunks in memory at once."""

    def chunks() -> Iterator[Chunk]:
        for number, lineup in enumerate(tables):
            most = max(min(players[index].lanes for index in lineup.agents) // game.players, 1)
            size = min(most, max(-(-deals // 4), 64))  # so that a short tournament is shared out too
            for start in range(0, deals, size):
                yield Chunk(key, number, lineup, range(start, min(start + size, deals)))

    if workers == 1 or not all(player.threadsafe for player in players):
        yield from filter(None, (play_chunk(game, players, chunk, None, recorded) for chunk in chunks()))
        return
    stop = Event()
    waiting: deque[Future[Any]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        try:
            for chunk in chunks():
                waiting.append(pool.submit(play_chunk, game, players, chunk, stop, recorded))
                if len(waiting) > 2 * workers:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            stop.set()


def against_table(game: Game, agent: Any, rival: Any, matches: int, seed: int) -> dict[str, Any]:
    """The first row of `tournament(game, [agent, rival], ...).table`, without playing for the second."""
    players = _load(game, [agent, rival], seed)
    deals = -(-matches // game.players)
    tally = Tally(deals, 2, game.players, len(game.lines))
    for played in _play(
        game, players, lineups(2, game.players)[:1], seed_key(seed, "matches"), deals, cores()
    ):
        tally.add(played)
    return standing(tally, 0)
