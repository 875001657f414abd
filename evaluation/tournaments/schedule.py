"""Cuts a tournament into chunks of deals, and plays them on a runner's workers in a fixed order."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

from sunwise.agents import Agent
from sunwise.agents.external.chat import Exchange
from sunwise.agents.user_bot import BotError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.records import Record, as_line
from sunwise.evaluation.jobs.runner import Hear, Runner
from sunwise.evaluation.jobs.transcripts import Exchanged, Transcripts, transcribing
from sunwise.evaluation.reports.formatting import as_csv
from sunwise.evaluation.tournaments.entrants import Entrants
from sunwise.evaluation.tournaments.lineups import Chunk, Lineup, lineups, without_repeats
from sunwise.evaluation.tournaments.luck import Luck
from sunwise.evaluation.tournaments.matches import Played, play_chunk
from sunwise.evaluation.tournaments.monitor import Monitor, Moves
from sunwise.evaluation.tournaments.results import match_rows
from sunwise.evaluation.tournaments.tally import Sparse, Tally

TASK_SECONDS = 10.0  # on a cluster, whose driver spends some milliseconds on a task of any size

Job = tuple[Chunk, Moves | None, list[Exchange]]  # with what an earlier try at the chunk has kept
Task = tuple[int, list[Job]]  # a line-up's deals, and some of its chunks


class Finished(NamedTuple):
    """A task's result."""

    chunks: list[str]
    matches: int
    result: Played | Sparse  # the matches of one chunk, or the sums of several
    texts: dict[str, str]  # for each file
    seconds: float
    exchanges: list[Exchanged]


@dataclass(frozen=True)
class Schedule:
    """All that a worker needs to play any chunk of a tournament."""

    game: Game
    players: list[Agent]
    names: list[str]
    tables: list[Lineup]
    seed: int
    lanes: list[int]  # how many matches each player plays at once
    copied: bool = True
    move_limit: float | None = None
    luck: Luck | None = None
    files: tuple[str, ...] = ()  # whose text the workers should write, so that merging stays cheap
    merging: bool = False  # whether a task may be several chunks, of which only the sums come back
    mirror: bool = False  # whether one agent plays each deal from every seat

    @classmethod
    def of(
        cls, game: Game, entrants: Entrants, seed: int, chunk: int | None = None, distinct: bool = False
    ) -> Self:
        """`chunk` limits the matches that are played together. If `distinct`, none repeats another."""
        lanes = [player.lanes for player in entrants.players]
        if chunk is not None:
            lanes = [min(each, whole_number("chunk", chunk, 1)) for each in lanes]
        tables, kinds = lineups(len(lanes), game.players), entrants.kinds
        if distinct and len(set(kinds)) < len(kinds):
            tables = without_repeats(tables, kinds)
        return cls(
            game,
            entrants.players,
            entrants.names,
            tables,
            seed,
            lanes,
            mirror=entrants.are_one and not distinct,
        )

    def __call__(self, task: Task) -> Finished:
        began, (deals, chunks) = time.perf_counter(), task
        result: Played | Sparse
        exchanges: list[Exchanged] = []
        if len(chunks) == 1:
            result, texts = self._play_one(*chunks[0], exchanges)
        else:
            tally, written = self.tally(deals), []
            for job in chunks:
                played, texts = self._play_one(*job, exchanges)
                tally.add(played)
                written.append(texts)
            result, texts = tally.sparse(), {name: "".join(each[name] for each in written) for name in texts}
        matches = sum(len(chunk.deals) for chunk, *_ in chunks) * self.game.players
        names = [chunk.name for chunk, *_ in chunks]
        return Finished(names, matches, result, texts, time.perf_counter() - began, exchanges)

    def _play_one(
        self, chunk: Chunk, kept: Moves | None, earlier: list[Exchange], exchanges: list[Exchanged]
    ) -> tuple[Played, dict[str, str]]:
        texts = {}
        monitor = Monitor(chunk.name, self.move_limit, kept)
        recorded = "records" in self.files
        with transcribing(chunk.name, earlier, exchanges):
            played = play_chunk(self.game, self.players, chunk, recorded, self.copied, monitor, self.luck)
        if "matches" in self.files:
            texts["matches"] = as_csv(match_rows(played, self.names), not chunk.number + chunk.deals.start)
        if played.history:
            texts["records"] = "".join(
                as_line(Record.from_history(self.game, history, [self.names[index] for index in seated]))
                for history, seated in zip(played.history, played.agent, strict=True)
            )
        return played._replace(history=None), texts

    def starts(self, lineup: Lineup, deals: int) -> range:
        """The first deal of each of a line-up's chunks."""
        most = max(min(self.lanes[index] for index in lineup.agents) // self.game.players, 1)
        return range(0, deals, min(most, max(-(-deals // 4), 64)))  # so that a short one is shared out too

    def count(self, deals: int) -> int:
        """Of all the chunks."""
        return sum(len(self.starts(lineup, deals)) for lineup in self.tables)

    def chunks(self, key: int, deals: int) -> Iterator[Chunk]:
        for number, lineup in enumerate(self.tables):
            for start in (starts := self.starts(lineup, deals)):
                yield Chunk(key, number, lineup, range(start, min(start + starts.step, deals)))

    def play(
        self,
        runner: Runner,
        stage: str,
        deals: int,
        hear: Hear,
        skipped: int,
        kept: Mapping[str, Moves] | None,
        transcripts: Transcripts,
    ) -> Iterator[Finished]:
        """Every chunk after the first `skipped`, in order. With `kept`, bots' moves are worth keeping."""
        chunks = islice(self.chunks(seed_key(self.seed, stage), deals), skipped, None)
        jobs = (
            (chunk, None if kept is None else kept.get(chunk.name, {}), transcripts.earlier(chunk.name))
            for chunk in chunks
        )
        count, threadsafe = self.count(deals) - skipped, all(player.threadsafe for player in self.players)
        size = 1  # of a task, by how long the latest took

        def tasks(left: int) -> Iterator[Task]:
            """Towards the end they shrink, so that no core is left to finish alone."""
            while some := list(islice(jobs, max(min(size, left // (2 * runner.cores)), 1))):
                left -= len(some)
                yield deals, some

        try:
            for finished in runner.map(self, tasks(count), count, threadsafe, hear):
                if self.merging and runner.cluster and threadsafe and not runner.waits:  # which cannot fail
                    size = max(int(TASK_SECONDS * len(finished.chunks) / finished.seconds), 1)
                yield finished
        except BotError as error:
            where = "the pilot of the tournament" if stage == "pilot" else "the tournament"
            raise BotError(f"in {where} with seed {self.seed}, {error}") from error.__cause__

    def tally(self, deals: int) -> Tally:
        return Tally(deals, len(self.players), self.game.players, len(self.game.lines), self.luck is not None)
