"""A tournament so far: its tally, its files and its checkpoints, which always agree on the chunks played."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from sunwise.agents.user_bot import BotError
from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import NO_ROOM
from sunwise.evaluation.jobs.append_only import START, GrowingFile, Mark
from sunwise.evaluation.jobs.checkpoints import LATEST, PREVIOUS, Checkpoint, Checkpoints
from sunwise.evaluation.jobs.folders import LOCK
from sunwise.evaluation.jobs.interrupts import STOPS, Interrupts
from sunwise.evaluation.jobs.plans import PLAN, planned_folder
from sunwise.evaluation.jobs.transcripts import TRANSCRIPTS, Transcripts
from sunwise.evaluation.tournaments.matches import Played
from sunwise.evaluation.tournaments.monitor import Moves
from sunwise.evaluation.tournaments.schedule import Finished
from sunwise.evaluation.tournaments.tally import Tally

WRITTEN = ".written.json"  # each file's mark after the latest chunk, which may be ahead of the checkpoint
_OWN_FILES = (
    "matches.csv",
    "summary.json",
    "report.html",
    PLAN,
    LATEST,
    PREVIOUS,
    LOCK,
    WRITTEN,
    TRANSCRIPTS,
)

log = logging.getLogger(__name__)


class Output:
    """With no folder it has no checkpoints."""

    def __init__(self, folder: Path | None, records: Path | None) -> None:
        if folder and records and records.resolve() in [(folder / name).resolve() for name in _OWN_FILES]:
            raise InputError(f"{records} is one of the report's own files; choose another name")
        self.folder = folder
        paths = {"matches": folder and folder / "matches.csv", "records": records}
        self.files = {name: GrowingFile(path) for name, path in paths.items() if path}
        self.checkpoints = folder and Checkpoints(folder)
        self.transcripts = Transcripts(folder)
        self.saved: Checkpoint | None = None
        self.tally: Tally | None = None
        self.deals = self.chunks = self._saved_chunks = 0
        self.moves: dict[str, Moves] = {}  # of each chunk that is under way
        self._saved_moves: dict[str, Moves] = {}
        self._resumed = self._bot_failed = False
        self._interrupts = Interrupts()

    @contextmanager
    def opened(self, plan: Mapping[str, Any], resume: bool) -> Iterator[None]:
        """Takes up what the folder holds, and saves if an error ends the block."""
        with ExitStack() as stack:
            if self.folder and stack.enter_context(
                planned_folder(self.folder, plan, resume, ["records"], self._start_over)
            ):
                self._take_up()
            else:
                self._begin(stack)
            stack.enter_context(self._interrupts)
            try:
                yield
            except BaseException as error:
                if not self.folder and self.files and isinstance(error, OSError) and error.errno in NO_ROOM:
                    (records := self.files["records"]).discard()  # nothing could ever complete it
                    raise InputError(
                        f"cannot write {records.path}: {error.strerror}. With --out, a tournament can resume"
                    ) from None
                if isinstance(error, BotError):  # its mended self should make them anew
                    self.moves, self._bot_failed = {}, True
                with suppress(OSError):  # the first error says more
                    if self._interrupts.whole:
                        self.save()
                kept = ["finished matches"] * bool(self._saved_chunks) + ["moves so far"] * bool(
                    self._saved_moves or self.transcripts.are_saved
                )
                if kept and isinstance(error, (*STOPS, InputError)):
                    error.add_note(
                        f"The {' and the '.join(kept)} are kept in {self.folder}. To go on, add --resume."
                    )
                raise

    def _begin(self, stack: ExitStack) -> None:
        made: list[GrowingFile] = []

        def clear_if_empty() -> None:
            """A tournament that fails at once leaves nothing in the way of the next try."""
            if not self.chunks and not self._saved_moves and not self.transcripts.are_saved:
                for file in made:
                    file.discard()
                if self.folder:
                    for name in WRITTEN, PREVIOUS, LATEST, PLAN:
                        (self.folder / name).unlink(missing_ok=True)

        stack.callback(clear_if_empty)
        for file in self.files.values():
            file.create()
            made.append(file)

    def _start_over(self) -> bool:
        """For a bot that failed and has been mended. Its matches stay, and it must play them as before."""
        assert self.checkpoints
        if not (saved := self.checkpoints.load()) or not saved.facts.get("bot_failed"):
            return False
        log.warning(
            "The code has changed, so the finished matches are played again, and must come out alike."
        )
        self.checkpoints.clear()
        return True

    def _take_up(self) -> None:
        assert self.checkpoints
        self._resumed, self.saved = True, self.checkpoints.load()
        if self.saved:
            self.deals = self.saved.facts["deals"]
            self.chunks = self._saved_chunks = self.saved.facts["chunks"]
            self._saved_moves = self.saved.facts.get("under_way", {})
            self.moves = dict(self._saved_moves)

    def start(self, deals: int, chunks: int, tally: Tally) -> None:
        """Takes an empty tally for that many deals and chunks, and fills in what was saved."""
        self.deals, self.tally = deals, tally
        for name, array in self.saved.arrays.items() if self.saved else ():
            getattr(tally, name)[...] = array
        if self.chunks == chunks:  # the files are the user's now, to add to or to move
            for file in self.files.values():
                if not file.path.exists():
                    log.warning("The tournament is finished, so %s is not written again.", file.path)
        elif self._resumed:
            marks: dict[str, Mark] = self.saved.facts["files"] if self.saved else {}
            written = self._last_written()
            for name, file in self.files.items():
                file.go_back(marks.get(name, START), written.get(name))

    def _last_written(self) -> dict[str, Mark]:
        assert self.folder
        try:
            return dict(json.loads((self.folder / WRITTEN).read_bytes()))
        except (OSError, ValueError, TypeError):  # without it, nothing is cut
            return {}

    def add(self, finished: Finished) -> None:
        """Enters the next chunks."""
        assert self.tally
        texts = finished.texts
        self.transcripts.add(finished.exchanges)
        with self._interrupts.step():
            for name in reversed(list(texts)):  # the records first, since they are the likelier to fail
                self.files[name].add(texts[name])
            if self.folder:
                marks = {name: file.written for name, file in self.files.items()}
                (self.folder / WRITTEN).write_text(json.dumps(marks))
            if isinstance(finished.result, Played):
                self.tally.add(finished.result)
            else:
                self.tally.merge(finished.result)
            self.chunks += len(finished.chunks)
        self.keep(finished.chunks[0], None)  # where there are several, none has moves

    def keep(self, chunk: str, moves: Moves | None) -> None:
        """Notes a chunk's moves, or that it has none to keep, and saves if it is time."""
        if moves:
            self.moves[chunk] = moves
        else:
            self.moves.pop(chunk, None)
        if self.checkpoints and self.checkpoints.due:
            self.save()

    def save(self) -> None:
        is_news = (self.chunks, self.moves) != (self._saved_chunks, self._saved_moves)
        if self.checkpoints and self.tally and (is_news or (self._bot_failed and self.chunks)):
            with self._interrupts.step():
                marks = {name: file.mark() for name, file in self.files.items()}
                facts = {"deals": self.deals, "chunks": self.chunks, "files": marks, "under_way": self.moves}
                facts["bot_failed"] = self._bot_failed
                self.checkpoints.save(Checkpoint(self.tally.sums(), facts))
                self._saved_chunks, self._saved_moves = self.chunks, dict(self.moves)
                self.checkpoints.latest.with_name(WRITTEN).unlink(missing_ok=True)
