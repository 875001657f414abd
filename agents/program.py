"""A bot in any language, named `exec:COMMAND`: it reads a line of JSON and writes an action's number."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import weakref
from collections.abc import Mapping
from contextlib import suppress
from threading import Thread
from typing import Annotated, Any

from pydantic import Field

from sunwise.agents.user_bot import UserBot
from sunwise.configs.errors import InputError
from sunwise.configs.schema import Real, Schema
from sunwise.envs import Game, View

PREFIX = "exec:"
LONGEST_ANSWER = 200  # bytes
POSIX = os.name == "posix"


class ProgramSettings(Schema):
    timeout: Annotated[Real, Field(gt=0, le=10**6)] = 10.0  # seconds for a move; the first includes starting


class _Running:
    """A program with all that it starts, which end when this is stopped or dropped, or when Python dies."""

    def __init__(self, words: list[str]) -> None:
        self.process = subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
        )
        watcher = None
        if POSIX:  # a killed Python runs no clean-up, but its end of this pipe closes
            command = ["sh", "-c", f"read _; kill -s KILL -- -{self.process.pid}"]
            watcher = subprocess.Popen(
                command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
            )
        self.stop = weakref.finalize(self, _stop, self.process, watcher)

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
    if watcher:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        watcher.kill()
        watcher.communicate()
    elif process.poll() is None:
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    process.wait()
    process.stdin.close()
    process.stdout.close()


class Program:
    """Starts at its first decision. A copy starts a program of its own."""

    def __init__(self, command: str, timeout: float) -> None:
        try:
            self.words = [word if POSIX else word.strip('"') for word in shlex.split(command, posix=POSIX)]
        except ValueError as error:
            raise InputError(f"cannot read the command of {PREFIX}{command}: {error}") from None
        if not self.words:
            raise InputError(f"{PREFIX} should be followed by a command, as in `{PREFIX}python bot.py`")
        if not shutil.which(self.words[0]):
            raise InputError(
                f"cannot run {PREFIX}{command}: {self.words[0]} is not on the PATH, nor an executable file"
            )
        self.timeout = timeout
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
        answer = running.exchange(json.dumps(view.as_json()).encode() + b"\n", self.timeout)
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
        timeout = ProgramSettings.parse(settings, f"the agent {name}").timeout
        super().__init__(game, Program(name[len(PREFIX) :].strip(), timeout), name)

    def close(self) -> None:
        self.bot.close()
