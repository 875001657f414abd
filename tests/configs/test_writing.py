"""Every kind of output on a full disk, and text in each encoding that is read."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mishaps import fill_disk, forked
from places import FIXTURES
from sunwise.app.cli import main
from sunwise.configs.errors import InputError, short_list
from sunwise.configs.io.json_files import read_lines
from sunwise.configs.io.writing import write_atomically, write_new
from sunwise.configs.io.yaml_files import read_text
from sunwise.envs.records import as_line, read_records, write_records
from sunwise.evaluation import tournament


@pytest.fixture(scope="module")
def matches(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "matches.jsonl"
    tournament("dovolno", ["greedy", "heuristic"], matches=2, rounds=2, workers=1, records=path)
    return path


def with_room(room, work):
    def limited():
        fill_disk(room)
        work()

    return forked(limited)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "calls review matches.jsonl --samples 2 --agent greedy --resume --out",
        "replay matches.jsonl --round 1 --gif",
        "import koikoi-ai exhausted.json --out",
    ],
)
def test_a_full_disk_leaves_no_file_and_the_retry_works(command, matches, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(matches, tmp_path)
    shutil.copy(FIXTURES / "koikoi-ai-exhausted.json", "exhausted.json")
    words = [*command.split(), "out/result"]
    assert with_room(300, lambda: main(words)) == 2
    assert {path.name for path in Path("out").iterdir()} <= {"result.unfinished"}
    with pytest.raises(SystemExit, match="0"):
        main(words)
    assert Path("out/result").stat().st_size > 300
    assert len(list(Path("out").iterdir())) == 1


def test_records_written_before_the_disk_filled_are_whole(matches, tmp_path):
    records, path = list(read_records(matches)), tmp_path / "copy.jsonl"

    def write():
        with pytest.raises(InputError, match="cannot write"):
            write_records(path, records)

    assert with_room(len(as_line(records[0])) + 50, write) == 0
    assert path.read_text() == as_line(records[0])


def test_a_failed_replacement_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    (path := tmp_path / "kept").write_text("old")
    assert with_room(10, lambda: write_atomically(path, "x" * 100, tmp_path / "previous")) == 1
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept", "old")]


def test_a_new_file_replaces_nothing_not_even_a_broken_link(tmp_path):
    (link := tmp_path / "link").symlink_to("nowhere")
    with pytest.raises(InputError, match="already exists"):
        write_new(link, "text")
    assert link.is_symlink()


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_output_redirected_to_a_full_disk_is_reported(flag, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command = [sys.executable, "-B", "-m", "sunwise.app", flag]
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, preexec_fn=lambda: fill_disk(3))
    assert done.returncode == 2
    assert done.stderr.decode() == f"sunwise: cannot write the output: {os.strerror(errno.EFBIG)}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_or_odd_text_is_never_misread(encoding, tmp_path):
    for text in "a: «Я»", "Ё", "name: §±°", "# coding: cp1251\nимя: Яя", "x" * 9000 + "й":
        (path := tmp_path / "typed").write_bytes(text.encode(encoding))
        assert read_text(path) == text
        assert [line for _, line in read_lines(path)] == text.split("\n")


def test_a_long_list_of_names_is_counted():
    assert (short_list("abc", 3), short_list("abcde", 3)) == ("a, b, c", "a, b, c and 2 more")
