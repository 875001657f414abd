"""Records as arrays."""

import re
import tracemalloc
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from places import FIXTURES
from playing import every_game, margin_of, random_steps, started, transcript
from sunwise.app.cli import main
from sunwise.envs.records import Decisions, dataset, read_records, write_dataset, write_records
from sunwise.evaluation import tournament


def joined(batches):
    return Decisions(*map(np.concatenate, zip(*batches, strict=True)))


@every_game
@pytest.mark.parametrize("encoder", ["cards", "history"])
def test_rows_are_what_the_mover_saw_did_and_went_on_to_gain(game, encoder):
    env = started(game, encoder=encoder)
    live = [(env.last()[0], env.view(), action) for action in random_steps(env)]
    record = env.record()
    rows = joined(dataset([record], encoder))
    assert len(rows.actions) == len(live)
    for index, (seen, view, action) in enumerate(live):
        assert np.array_equal(rows.observations[index], seen["observation"])
        assert np.array_equal(rows.masks[index], seen["action_mask"])
        assert (rows.actions[index], rows.seats[index], rows.rounds[index]) == (action, view.seat, view.round)
        gains = [margin_of(view.seat, points) for points in record.scores[view.round - 1 :]]
        assert (rows.returns[index], rows.round_returns[index]) == (sum(gains), gains[0])
    totals = record.totals
    won = joined(dataset([record], reward="win")).returns
    assert won.tolist() == [np.sign(totals[seat] - totals[1 - seat]) for seat in rows.seats]


def test_a_record_that_breaks_off_is_marked_and_pays_nothing_for_its_open_round():
    env = started("prigorok")
    transcript(env, limit=5)
    rows = joined(dataset([started("prigorok").record(), env.record()]))
    assert rows.matches.tolist() == [1] * 5
    assert not rows.finished.any() and not rows.returns.any()


@pytest.fixture
def records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    played = [started("dovolno", seed) for seed in range(3)]
    for env in played:
        transcript(env)
    write_records("played.jsonl", [env.record(["Аня", "Ben"]) for env in played])


def run(command, capsys, status=0):
    with pytest.raises(SystemExit) as ended:
        main(["records", "dataset", *command.split()])
    assert ended.value.code == status
    return capsys.readouterr().err


def test_the_command_writes_what_python_gives(records, capsys):
    run("played.jsonl --out data/ben.npz --player Ben --encoder rich", capsys)
    stored, everyone = np.load("data/ben.npz"), joined(dataset("played.jsonl", "rich"))
    for name, array in everyone._asdict().items():
        assert np.array_equal(stored[name], array[everyone.seats == 1])
    assert (stored["format"], stored["encoder"], stored["reward"]) == (1, "rich", "margin")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("played.jsonl --out played.jsonl", "already exists"),
        ("played.jsonl --out new.npz --player Bob", "nobody is named 'Bob' in these records, only Ben, Аня"),
        ("played.jsonl --out new.npz --encoder ritch", "did you mean 'rich'"),
        ("mixed.jsonl --out new.npz", "record 2 is .* but the first is"),
        ("cut.jsonl --out new.npz", "line 3"),
    ],
)
def test_mistakes_are_named_and_leave_no_file(records, capsys, command, message):
    Path("mixed.jsonl").write_bytes((FIXTURES / "records-1.jsonl").read_bytes())
    Path("cut.jsonl").write_bytes(Path("played.jsonl").read_bytes()[:-20])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert re.search(message, run(command, capsys, status=2))
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.slow
def test_memory_does_not_grow_with_the_file(records):
    tournament("dovolno", ["random", "random"], 200, rounds=2, records="many.jsonl")
    peaks = []
    for count in 2, 40, 200:
        tracemalloc.start()
        write_dataset(islice(read_records("many.jsonl"), count), f"{count}.npz")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1] < np.load("200.npz")["observations"].nbytes


def test_a_stored_dataset_of_version_1_is_what_its_record_still_gives():
    stored = np.load(FIXTURES / "dataset-1.npz")
    rows = joined(dataset([next(read_records(FIXTURES / "records-1.jsonl"))]))
    assert stored["format"] == 1
    for name, array in rows._asdict().items():
        assert np.array_equal(stored[name], array)


@pytest.mark.parametrize(
    ("agents", "players"), [(["greedy"] * 2, 2), (["greedy"] * 2, 3), (["greedy", "greedy", "heuristic"], 2)]
)
def test_an_agent_that_is_named_twice_records_distinct_matches(agents, players, tmp_path):
    tournament("dovolno", agents, 12, rounds=2, players=players, records=(path := tmp_path / "mirror.jsonl"))
    matches = [
        (str(each.rounds), str([name.split()[0] for name in each.names])) for each in read_records(path)
    ]
    assert len(set(matches)) == len(matches) >= 12


def test_a_match_that_two_agents_play_alike_is_in_a_dataset_once(tmp_path):
    tournament(
        "dovolno", ["greedy", "greedy,calls=own"], 6, rounds=1, records=(path := tmp_path / "alike.jsonl")
    )
    assert {int(batch.matches[0]) for batch in dataset(path)} == {0, 2, 4}
    assert len({int(batch.matches[0]) for batch in dataset(path, player="greedy")}) == 6  # in either seat
