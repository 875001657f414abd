"""Language models' exchanges in a job. Each is saved as it arrives, so that no answer is paid for twice."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sunwise.agents.external.chat import Exchange, Transcript, transcript
from sunwise.configs.io.writing import append_whole
from sunwise.evaluation.jobs.news import tell
from sunwise.evaluation.jobs.runner import stop_if_abandoned

TRANSCRIPTS = "transcripts.jsonl"
COUNTS = "requests", "decisions", "illegal_answers", "illegal", "prompt_tokens", "completion_tokens"


class Exchanged(NamedTuple):
    """A task's news."""

    task: str
    exchange: Exchange


@contextmanager
def transcribing(task: str, earlier: Sequence[Exchange], new: list[Exchanged]) -> Iterator[None]:
    """For the task's side. It adds to `new` too, since no news arrives from a cluster."""

    def on_new(exchange: Exchange) -> None:
        new.append(Exchanged(task, exchange))
        tell(new[-1])
        stop_if_abandoned()

    token = transcript.set(Transcript(earlier, on_new))
    try:
        yield
    finally:
        transcript.reset(token)


class Transcripts:
    """The job's side. With no folder it only counts."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder and folder / TRANSCRIPTS
        self._by_task: dict[str, dict[str, Exchange]] = defaultdict(dict)  # without their prompts
        self.counts = Counter(dict.fromkeys(COUNTS, 0))
        self._is_line_open = False
        if self._path and self._path.is_file():
            with self._path.open("rb") as file:
                for line in file:
                    self._is_line_open = not line.endswith(b"\n")
                    with suppress(ValueError, KeyError, TypeError):  # a kill may have cut it short
                        self._note(json.loads(line))

    def _note(self, line: Exchange) -> None:
        counts = (
            1,
            not line["attempt"],
            line["action"] is None,
            line["replaced"],
            *map(line.__getitem__, COUNTS[-2:]),
        )
        self._by_task[line["task"]][line["request"]] = {
            key: line[key] for key in ("request", "reply", "action")
        }
        self.counts.update(dict(zip(COUNTS, counts, strict=True)))

    @property
    def are_saved(self) -> bool:
        return bool(self._path and self.counts["requests"])

    def earlier(self, task: str) -> list[Exchange]:
        return list(self._by_task.get(task, {}).values())

    def add(self, news: Iterable[Exchanged]) -> None:
        """Those that it has already are passed over."""
        for task, exchange in news:
            if exchange["request"] not in self._by_task[task]:
                line = {"task": task} | exchange
                if self._path:
                    text = "\n" * self._is_line_open + json.dumps(line, ensure_ascii=False) + "\n"
                    append_whole(self._path, text.encode(errors="replace"))
                    self._is_line_open = False
                self._note(line)


def counts_in_words(counts: Mapping[str, int]) -> str:
    return (
        "Language models made {decisions:,} decisions in {requests:,} requests, with {prompt_tokens:,} "
        "tokens of "
        "prompt and {completion_tokens:,} of reply. Answers that gave no legal move: {illegal_answers:,}. "
        "Moves that a random one replaced: {illegal:,}."
    ).format(**counts)
