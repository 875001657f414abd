"""Cuts a tournament into chunks of deals, and plays them on a runner's workers in a fixed order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from sunwise.agents import Agent
from sunwise.agents.user_bot import BotError
from sunwise.envs import Game
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.records import Record, as_line
from sunwise.evaluation.formatting import as_csv
from sunwise.evaluation.jobs.runner import Hear, Runner
from sunwise.evaluation.matches import Chunk, Lineup, Played, play_chunk
from sunwise.evaluation.results import match_rows
from sunwise.evaluation.tally import Tally
from sunwise.evaluation.watch import Moves, Watch


@dataclass(frozen=True)
class Contest:
    """All that a worker needs to play any chunk of a tournament."""

    game: Game
    players: list[Agent]
    names: list[str]
    tables: list[Lineup]
    seed: int
    lanes: list[int]  # how many matches each player plays at once
    copied: bool = True
    move_limit: float | None = None
    files: tuple[str, ...] = ()  # whose text the workers should write, so that merging stays cheap

    def __call__(self, task: tuple[Chunk, Moves | None]) -> tuple[Played, dict[str, str]]:
        (chunk, kept), texts = task, {}
        watch = Watch(chunk.name, self.move_limit, kept)
        played = play_chunk(self.game, self.players, chunk, "records" in self.files, self.copied, watch)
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
        skipped: int = 0,
        kept: Mapping[str, Moves] | None = None,
    ) -> Iterator[tuple[Played, dict[str, str]]]:
        """Every chunk after the first `skipped`, in order. With `kept`, bots' moves are worth keeping."""
        chunks = islice(self.chunks(seed_key(self.seed, stage), deals), skipped, None)
        tasks = ((chunk, None if kept is None else kept.get(chunk.name, {})) for chunk in chunks)
        threadsafe = all(player.threadsafe for player in self.players)
        try:
            yield from runner.map(self, tasks, self.count(deals) - skipped, threadsafe, hear)
        except BotError as error:
            where = "the pilot of the tournament" if stage == "pilot" else "the tournament"
            raise BotError(f"in {where} with seed {self.seed}, {error}") from error.__cause__

    def tally(self, deals: int) -> Tally:
        return Tally(deals, len(self.players), self.game.players, len(self.game.lines))
