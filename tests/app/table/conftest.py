"""Shared fixtures."""

import io
import sys

import pytest

from sunwise.app.cli import main


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """In place of the user's own."""
    monkeypatch.setenv("SUNWISE_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def quick_hints(monkeypatch):
    monkeypatch.setattr("sunwise.evaluation.moves.values.ROLLOUTS", 800)
    monkeypatch.setattr("sunwise.evaluation.moves.values.DRAFTS", [(60, 2)])
    monkeypatch.setattr("sunwise.evaluation.moves.values.SAMPLES", (8, 2000))


@pytest.fixture
def sunwise(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, checks its status, and gives its output or its error."""
    monkeypatch.chdir(tmp_path)

    def run(command, keys="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(keys))
        with pytest.raises(SystemExit) as ended:
            main(command.split())
        assert ended.value.code == status
        return capsys.readouterr()[bool(status)]

    return run
