"""A tournament cuts and deletes only what it wrote, and says how large it is."""

import signal

import pytest

from bots import Lowest
from mishaps import contents, fill_disk, forked, signal_at
from sunwise.app.cli import main
from sunwise.configs.errors import InputError
from sunwise.envs.records import read_records
from sunwise.evaluation import tournament
from sunwise.evaluation.tournaments.output import WRITTEN

FOREIGN = b"somebody's own line\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "sunwise.evaluation.tournaments.report.write_report", lambda out, _: (out / "report.html").touch()
    )


@pytest.fixture
def records(tmp_path):
    return tmp_path / "all.jsonl"


def play(agent="greedy", out="t", records="all.jsonl", **arguments):
    """Three chunks."""
    files = {"out": out, "records": records, "resume": bool(out)}
    return tournament("dovolno", [agent, "random"], 300, workers=1, rounds=1, **files, **arguments)


def killed_after(chunks, agent="greedy"):
    """Too soon for any checkpoint."""
    assert forked(lambda: play(agent, progress=signal_at(chunks, signal.SIGKILL))) == -signal.SIGKILL


def append(path):
    with path.open("ab") as file:
        file.write(FOREIGN)
    return path.read_bytes()


def test_a_finished_tournament_changes_nothing_wherever_its_records_are(records, tmp_path, caplog):
    first = play().table
    for path in records, tmp_path / "t" / "matches.csv":
        append(path)
    before = contents(tmp_path)
    assert play().table.equals(first) and contents(tmp_path) == before
    records.rename("moved.jsonl")
    before = contents(tmp_path)
    assert play(records="moved.jsonl").table.equals(first) and "not written again" not in caplog.text
    assert play().table.equals(first) and "all.jsonl is not written again" in caplog.text
    assert contents(tmp_path) == before
    with pytest.raises(InputError, match="records was"):
        play(records=None)


@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_records_added_to_an_unfinished_tournaments_are_left_and_named(stop, records, tmp_path):
    if stop == "kill":
        killed_after(1)
    else:
        with pytest.raises(KeyboardInterrupt):
            play(progress=signal_at(1))
    own, mixed = records.read_bytes(), append(records)
    with pytest.raises(InputError, match=r"from line 129 on, all\.jsonl holds what this job did not write"):
        play()
    assert records.read_bytes() == mixed
    records.unlink()
    (tmp_path / "moved.jsonl").write_bytes(own)
    play(records="moved.jsonl")
    play(out=None)
    assert records.read_bytes() == (tmp_path / "moved.jsonl").read_bytes()


@pytest.mark.parametrize("chunks", [0, 1])
def test_an_unrelated_file_is_not_wiped_after_an_early_kill(chunks, records):
    killed_after(chunks)
    records.write_bytes(FOREIGN)
    with pytest.raises(InputError, match="from line 1 on"):
        play()
    assert records.read_bytes() == FOREIGN


def test_a_killed_tournament_of_the_first_release_resumes_from_half_a_line(records, tmp_path):
    killed_after(2)
    (tmp_path / "t" / WRITTEN).unlink()  # which that release did not keep
    records.write_bytes(records.read_bytes()[:-50])
    play()
    play(out="whole", records="whole.jsonl")
    assert records.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
    assert (tmp_path / "t/matches.csv").read_bytes() == (tmp_path / "whole/matches.csv").read_bytes()


def test_a_killed_tournament_does_not_resume_with_a_bot_that_now_plays_otherwise(records):
    before, after = Lowest(), Lowest()
    after.act = lambda view: view.legal_actions[-1]
    killed_after(1, before)
    with pytest.raises(ValueError, match="the code or data of bots has changed"):
        play(after)
    play(before)
    assert len(list(read_records(records))) == 300


def test_a_failing_tournament_deletes_no_file_that_another_wrote_to(records):
    bot = Lowest()
    bot.act = lambda _: append(records) / 0
    with pytest.raises(InputError, match="TypeError"):
        play(bot)
    assert records.read_bytes() == FOREIGN


@pytest.mark.parametrize("share", [0.1, 0.6])
def test_a_full_disk_without_a_folder_leaves_no_records(share, records):
    play(out=None)
    room = int(share * records.stat().st_size)
    records.unlink()

    def crowded():
        fill_disk(room)
        with pytest.raises(InputError, match=r"cannot write all\.jsonl"):
            play(out=None)

    assert forked(crowded) == 0 and not records.exists()


def test_an_absurd_tournament_is_refused_with_its_size(capsys, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        main(["tournament", "prigorok", *["random"] * 32, "--players=7", "--out=t"])
    message = capsys.readouterr().err  # C(32, 7) line-ups of 286 rotations
    assert "3,365,856 line-ups, and so 6,738,443,712 matches" in message and "Name fewer agents" in message
    assert not list(tmp_path.iterdir())


def test_a_large_tournament_says_its_size_before_it_plays(caplog):
    with pytest.raises(ZeroDivisionError):
        tournament("prigorok", ["random"] * 10, players=5, progress=lambda *_: 1 / 0)
    assert "252 line-ups, and so 504,000 matches" in caplog.text
