"""A bot in any language, named `exec:COMMAND`: it reads a line of JSON and writes an action's number."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from pathlib import Path
from threading import Thread
from typing import Annotated, Any
from weakref import WeakSet, finalize

from pydantic import Field

from sunwise.agents.external.answers import Language
from sunwise.agents.names import PROGRAM, is_path
from sunwise.agents.user_bot import UserBot
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import Real, Schema, Whole
from sunwise.envs import Game, View

LONGEST_ANSWER = 200  # bytes
GRACE = 2  # seconds that a program has to end by itself, once its input has ended
POSIX = os.name == "posix"
STATEFUL_LANES = 8  # matches at once, when each seat of each has a process


class ProgramSettings(Schema):
    timeout: Annotated[Real, Field(gt=0, le=10**6)] = 10.0  # seconds for a move; the first includes starting
    stateful: bool = False  # whether each seat of each match gets a process of its own
    concurrency: Annotated[Whole, Field(ge=1, le=1024)] | None = None
    prompt: Language | None = None  # in which each line also has the text that a language model gets


class _Running:
    """A program with all that it starts, which end when this is stopped or dropped, or when Python dies."""

    def __init__(self, words: list[str]) -> None:
        self.process = subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
        )
        watcher = None
        if POSIX:  # a killed Python runs no clean-up, but its end of this pipe closes
            command = ["sh", "-c", f"read _; sleep {GRACE}; kill -s KILL -- -{self.process.pid}"]
            watcher = subprocess.Popen(
                command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
            )
        self.stop = finalize(self, _stop, self.process, watcher)

    def exchange(self, line: bytes, timeout: float) -> bytes | None:
        """The answer, which is empty if the program has gone, or None if it is late."""
        answers: list[bytes] = []
        talk = Thread(target=_talk, args=(self.process, line, answers), daemon=True)
        talk.start()
        talk.join(timeout)
        return answers[0] if answers else None


def _talk(process: Any, line: bytes, answers: list[bytes]) -> None:
    with suppress(OSError, ValueError):  # it may have answered, or failed, without reading
        rest = memoryview(line)
        while rest:
            rest = rest[process.stdin.write(rest) :]
    with suppress(OSError, ValueError):
        answers.append(process.stdout.readline(LONGEST_ANSWER))


def _stop(process: Any, watcher: Any) -> None:
    """The program first sees the end of its input, so that it can write its log."""
    with suppress(OSError, subprocess.TimeoutExpired):
        process.stdin.close()
        process.wait(GRACE)
    if watcher:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        watcher.kill()
        watcher.communicate()
    elif process.poll() is None:
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    process.wait()
    process.stdout.close()


class Program:
    """Starts at its first decision. A copy starts a program of its own."""

    def __init__(
        self, command: str, timeout: float, stateful: bool = False, prompt: str | None = None
    ) -> None:
        try:
            self.words = [word if POSIX else word.strip('"') for word in shlex.split(command, posix=POSIX)]
        except ValueError as error:
            raise InputError(f"cannot read the command of {PROGRAM}{command}: {error}") from None
        if not self.words:
            raise InputError(f"{PROGRAM} should be followed by a command, as in `{PROGRAM}python bot.py`")
        if not (found := shutil.which(self.words[0])):
            here = os.path.join(os.curdir, self.words[0])  # noqa: PTH118 - a Path would drop the dot
            cause = (
                f"is not on the PATH; for the one in this folder, write {PROGRAM}{here}"
                if shutil.which(here)
                else "is not on the PATH, nor an executable file"
            )
            raise InputError(f"cannot run {PROGRAM}{command}: {self.words[0]} {cause}")
        if not POSIX:  # Windows starts a .cmd or .bat file only by its whole name
            self.words[0] = found
        self.timeout, self.stateful, self.prompt = timeout, stateful, prompt
        self._running: _Running | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_running": None}

    def act(self, view: View) -> int:
        try:
            return self._answer(view)
        except BaseException:  # after Ctrl-C too, its next line would answer an old question
            self.close()
            raise

    def _answer(self, view: View) -> int:
        try:
            running = self._running = self._running or _Running(self.words)
        except OSError as error:
            raise InputError(f"its program cannot start: {error.strerror}") from None
        line = view.as_json() | ({"prompt": view.prompt(self.prompt)} if self.prompt else {})
        answer = running.exchange(json.dumps(line).encode() + b"\n", self.timeout)
        if answer is None:
            raise InputError(
                f"its program gave no answer in {self.timeout:g} s. It should flush its output after each "
                "line; if it needs longer, add ,timeout=SECONDS to its name"
            )
        if not answer:
            with suppress(subprocess.TimeoutExpired):
                raise InputError(
                    f"its program ended with status {running.process.wait(1)}, without an answer"
                )
            raise InputError("its program closed its output, without an answer")
        text = answer.decode("utf-8-sig", errors="replace").strip()
        if not (text.isdecimal() and int(text) in view.legal_actions):
            raise InputError(
                f"its program answered {text!r:.60}, but should write one of {view.legal_actions} on a line. "
                "Anything else belongs on standard error"
            )
        return int(text)

    def close(self) -> None:
        if self._running:
            self._running.stop()
        self._running = None


class ProgramBot(UserBot):
    bot: Program

    def __init__(self, game: Game, name: str, settings: Mapping[str, Any]) -> None:
        chosen = ProgramSettings.parse(settings, f"the agent {name}")
        self._seats: WeakSet[Program] = WeakSet()  # a stateful one's copies, which end when dropped
        program = Program(name[len(PROGRAM) :].strip(), chosen.timeout, chosen.stateful, chosen.prompt)
        super().__init__(game, program, name)
        if chosen.concurrency:
            self.concurrency, self.lanes = chosen.concurrency, 1
        elif self.stateful:
            self.lanes = STATEFUL_LANES

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_seats": WeakSet()}

    def _new_copy(self, key: int) -> Program:
        self._seats.add(program := copy(self.bot))
        return program

    def files(self) -> list[Path]:
        """The program if it is named by its path, and its script: the first file among its arguments."""
        program, *arguments = map(Path, self.bot.words)
        is_named_by_path = self.bot.words[0] != program.name and not program.name.startswith("python")
        return [program] * is_named_by_path + [
            path for path in arguments if is_path(str(path)) and path.is_file()
        ][:1]

    def close(self) -> None:
        for program in self.bot, *self._seats:
            program.close()
