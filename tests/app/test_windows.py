"""What Windows does differently, as far as it can be simulated here."""

import io
import mimetypes
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest
import typer

from places import FIXTURES
from serving import served
from sunwise.app.cli import app, main
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.words import STATIC
from sunwise.envs.records import record_writer


def command_names(command, words=()):
    yield words
    for name, below in getattr(command, "commands", {}).items():
        yield from command_names(below, (*words, name))


@pytest.fixture
def redirected(monkeypatch, tmp_path):
    """Runs a command with the streams that Windows gives to pipes: strict, in a code page."""
    monkeypatch.chdir(tmp_path)

    def run(words, typed=""):
        streams = {"stdin": typed.encode(), "stdout": b"", "stderr": b""}
        with monkeypatch.context() as patch:
            for name, data in streams.items():
                patch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(data), "cp1252", write_through=True))
            with pytest.raises(SystemExit) as ended:
                main(list(words))
            return ended.value.code, (sys.stdout.buffer.getvalue() + sys.stderr.buffer.getvalue()).decode()

    return run


def test_every_commands_help_can_be_redirected(redirected):
    for words in command_names(typer.main.get_command(app)):
        status, printed = redirected([*words, "--help"])
        assert (status, printed.split()[: 2 + len(words)]) == (0, ["Usage:", "sunwise", *words])


@pytest.mark.parametrize(
    ("command", "status", "text"),
    [
        ("tournament dovolno greedy random --matches 2 --workers 1 --out турнир", 0, "турнир"),
        ("records check матчи.jsonl", 0, "матчи.jsonl"),
        ("calls advise позиция.yaml --samples 10 --agent greedy", 0, "«Довольно!»"),
        ("play --terminal --seed 0", 0, "«Довольно!»"),
        ("tournament дурак greedy random", 2, "unknown game 'дурак'"),
    ],
)
def test_redirected_output_is_utf8(command, status, text, redirected):
    shutil.copy(FIXTURES / "records-1.jsonl", "матчи.jsonl")
    shutil.copy(FIXTURES / "position-1.yaml", "позиция.yaml")
    ended, printed = redirected(command.split(), typed="снегирь\nq\n")
    assert ended == status, printed
    assert text in printed


def test_the_real_command_under_a_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-m", "sunwise.app", "--help"], env=environment, capture_output=True
    )
    assert "«Пригорок»" in done.stdout.decode()


def test_the_page_loads_whatever_the_registry_says_of_its_files(monkeypatch):
    kinds = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}
    mimetypes.guess_type("x.js")  # loads the table
    for suffix in kinds:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    with served(Lobby()) as address:
        for file in filter(Path.is_file, STATIC.iterdir()):
            assert urlopen(address + file.name).headers.get_content_type() == kinds[file.suffix]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs a list of open files")
def test_an_unused_file_of_records_is_closed_before_it_is_removed(tmp_path, monkeypatch):
    unlink = Path.unlink

    def as_on_windows(path, missing_ok=False):
        if str(path) in map(os.path.realpath, Path("/proc/self/fd").iterdir()):
            raise PermissionError(f"{path} is open")
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    with record_writer(tmp_path / "empty.jsonl"):
        assert (tmp_path / "empty.jsonl").exists()
    assert not list(tmp_path.iterdir())
