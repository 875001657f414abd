"""Match records, on every game."""

import copy
import json
import random

import numpy as np
import pytest

from places import FIXTURES
from playing import every_game, every_table, random_steps, started, transcript
from sunwise.agents import load_agent
from sunwise.app.cli import main
from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.configs.io.json_files import MAX_LINE
from sunwise.envs import make
from sunwise.envs.records import as_line, read_records, write_records
from sunwise.envs.seasons.cards import FACE_NAMES
from sunwise.evaluation import tournament

pytestmark = pytest.mark.rules

FIXTURE = FIXTURES / "records-1.jsonl"
TEXT = FIXTURE.read_text("utf-8")
LINES = {json.loads(line)["game"]: line for line in TEXT.splitlines()}


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, encoding="utf-8"):
        path = tmp_path / "мои партии.jsonl"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return list(read_records(path))

    return saved_and_read


def play_out(env, agent="heuristic"):
    """Plays to the end, and gives each state, view and action on the way."""
    bot, steps = load_agent(agent, env, seed=0), []
    while not (view := env.view()).over:
        steps.append((env.state().tobytes(), view, bot.act(view)))
        env.step(steps[-1][2])
    return steps


@every_table
def test_a_record_gives_back_every_position_whatever_the_seed(game, players, read):
    env = started(game, seed=5, players=players, rounds=3)
    steps = play_out(env)
    [record] = read(as_line(env.record()))
    assert [(at.state().tobytes(), at.view(), action) for at, action in record.replay(seed=99)] == steps
    views, actions = record.positions()
    assert list(zip(views, actions, strict=True)) == [step[1:] for step in steps]
    assert [view.legal_actions for view in views] == [step[1].legal_actions for step in steps]
    assert (record.finished, record.names, record.totals) == (True, env.agents, env.view().scores)
    assert record.after().view() == env.view()
    assert record.after(3).view() == steps[3][1]


@every_game
@pytest.mark.parametrize("moves", [0, 7])
def test_an_unfinished_match_is_recorded_and_can_go_on(game, moves, read):
    env = started(game)
    transcript(env, limit=moves)
    early = env.record(["Аня", "<b>"])
    view = env.view()
    transcript(env, limit=5)
    [record] = read(as_line(early))
    assert (record.finished, len(record.actions), record.names) == (False, moves, ["Аня", "<b>"])
    resumed = record.after()
    assert resumed.view() == view
    play_out(resumed)
    assert read(as_line(resumed.record()))[0].actions[:moves] == record.actions


@every_game
def test_playing_otherwise_from_the_start_gives_a_sound_match(game):
    env = started(game)
    play_out(env)
    other = env.record().start()
    play_out(other, "greedy")
    other.record().check()
    assert other.record().rounds[0].deal == env.record().rounds[0].deal
    assert other.record().actions != env.record().actions


def test_a_truncated_round_has_no_scores(read):
    env = started("seasons", max_steps=20)
    list(random_steps(env))
    [record] = read(as_line(env.record()))
    assert (record.finished, record.scores, len(record.actions)) == (True, [], 20)


def test_a_seat_that_is_out_has_an_empty_deck(read):
    whole = [*FACE_NAMES, "W"]
    decks = [whole + [f"{face}@summer" for face in whole[13:]], whole[:13], whole]
    for seed in range(20):  # until seat 1 ends the first round with fewer than its 13 cards
        env = make("seasons", players=3, rounds=2, stalemate_laps=1)
        env.reset(seed=seed, options={"decks": decks})
        list(random_steps(env, seed))
        if 1 not in env.view().active:
            break
    [record] = read(as_line(env.record()))
    assert record.rounds[1].deal.cards[1] == ""
    assert record.after().view() == env.view()


@pytest.mark.parametrize(
    ("game", "file", "old", "new"),
    [
        ("prigorok", "colours-of-the-year.yaml", "value: 10", "value: 11"),
        ("koikoi", "hanafuda.yaml", "dealer_points: 1", "dealer_points: 0"),
        ("seasons", "seasons.yaml", "area_months: ", "area_months: 1"),
    ],
)
def test_a_custom_deck_travels_with_the_record(game, file, old, new, tmp_path, read):
    deck = tmp_path / file
    deck.write_text((DECKS / file).read_text("utf-8").replace(old, new), "utf-8")
    env = started(game, deck=deck)
    play_out(env)
    line = as_line(env.record())
    deck.unlink()
    [record] = read(line)
    assert record.game.deck_id == env.game.deck_id != make(game).game.deck_id
    assert as_line(record) == line
    assert file not in line


def test_what_cannot_be_recorded_is_refused():
    env = started("dovolno")
    with pytest.raises(RuntimeError, match="not from a deal"):
        env.resampled(seed=0).record()
    with pytest.raises(RuntimeError, match="reset"):
        make("dovolno").record()
    for names in ["one"], "ab", [1, 2]:
        with pytest.raises(InputError, match="names should be 2"):
            env.record(names)


@every_game
def test_a_tournament_records_its_matches_and_plays_as_without(game, tmp_path):
    arguments = {
        "game": game,
        "agents": ["greedy", "heuristic"],
        "matches": 6,
        "rounds": 2,
        "keep_matches": True,
    }
    matches = tournament(**arguments, records=tmp_path / "new" / "all.jsonl").matches
    assert matches.equals(tournament(**arguments).matches)
    records = list(read_records(tmp_path / "new" / "all.jsonl"))
    assert [record.totals for record in records] == matches[["score_0", "score_1"]].to_numpy().tolist()
    assert [record.names for record in records] == matches[["agent_0", "agent_1"]].to_numpy().tolist()


def test_neither_threads_nor_the_pilot_show_in_a_tournaments_records(tmp_path):
    for workers in 1, 2:
        path = tmp_path / f"{workers}.jsonl"
        results = tournament(
            "dovolno", ["greedy", "random"], precision=9, rounds=1, workers=workers, records=path
        )
    assert path.read_bytes() == (tmp_path / "1.jsonl").read_bytes()
    assert path.read_bytes().count(b"\n") == results.summary()["results"][0]["matches"]


def test_nothing_is_overwritten(tmp_path):
    path = tmp_path / "kept.jsonl"
    assert write_records(path, read_records(FIXTURE)) == 4
    with pytest.raises(InputError, match="already exists"):
        write_records(path, [])
    with pytest.raises(InputError, match="already exists"):
        tournament("dovolno", ["greedy", "random"], 2, records=path)
    with pytest.raises(InputError, match="report's own files"):
        tournament("dovolno", ["greedy", "random"], 2, out=tmp_path / "o", records=tmp_path / "o/report.html")
    assert path.read_text("utf-8") == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT, "utf-8-sig"),
        (TEXT.replace("\n", "\r\n"), "utf-16"),
        ("\ufeff" + TEXT, "utf-16-be"),
        (TEXT.replace("\n", "\r"), "utf-8"),
        (TEXT.replace("\n", " \t\n\n\ufeff ").replace(",", " , ").rstrip(), "utf-8"),
        (TEXT.replace('"dovolno"', '" «Довольно!»"').replace('"rounds"', '"Rounds"'), "utf-8"),
        (TEXT.replace('"rotate"', '"ROTATE"').replace(",7,", ',"7",').replace(" C7", " c7"), "utf-8"),
        (TEXT.replace(",7,", ",7.0,"), "utf-8"),
    ],
    ids=range(8),
)
def test_files_read_alike_however_they_were_saved(text, encoding, read):
    assert "".join(as_line(each.after().record(each.names)) for each in read(text, encoding)) == TEXT


def changed(game, path, change):
    """A line of the fixture, with the value at `path` replaced by `change`, or by what that makes of it."""
    data = inner = json.loads(LINES[game])
    *steps, last = (int(step) if step.lstrip("-").isdigit() else step for step in path.split())
    for step in steps:
        inner = inner[step]
    inner[last] = change(inner[last]) if callable(change) else change
    return json.dumps(data)


@pytest.mark.parametrize(
    ("game", "path", "change", "cause"),
    [
        ("dovolno", "rounds 1 actions 0", 49, r"round 2, move 1: illegal action 49; the legal ones are \d"),
        ("dovolno", "rounds 0 actions 2", 2**70, "round 1, move 3: illegal action"),
        ("dovolno", "rounds 0 actions", lambda moves: [*moves, 0], "round 1, move .*already over"),
        ("dovolno", "rounds 0 actions", lambda moves: moves[:2], "round 1, move 2: .*the rules give none"),
        ("prigorok", "rounds 0 scores 1", 1, r"round 1, move \d+: the scores are given as \[\d+, 1,"),
        ("koikoi", "rounds 1 scores", None, "round 2, .*scores are missing"),
        ("koikoi", "rounds 1 starter", lambda seat: 1 - seat, "round 2: the starter is given as"),
        ("koikoi", "rounds 1 starter", 2, "round 2: the starter should be"),
        ("koikoi", "rounds 1 deal", lambda cards: [cards[1], *cards[1:]], "round 2: the deal .* lacks"),
        ("koikoi", "rounds 0 deal 0", True, "rounds.#1.deal.#1: should be a card id"),
        ("koikoi", "rounds", lambda rounds: rounds[:1], "finished is true, but after round 1"),
        ("koikoi", "rounds", lambda rounds: rounds * 2, "round 3: the match is over"),
        ("koikoi", "rounds", [], "at least one round"),
        ("seasons", "rounds 1 deal 0", lambda deck: deck + " C7", "round 2: seat 0's deck has C7@spring"),
        ("seasons", "rounds 1 deal 1", lambda deck: deck.split(" ", 1)[1], "round 2: seat 1's deck lacks"),
        ("seasons", "rounds 1 starter", lambda seat: 1 - seat, "round 2: seat . cannot start"),
        ("dovolno", "format", 2, "has format 2, but .* upgrade"),
        ("dovolno", "format", "9" * 5000, "upgrade"),
        ("dovolno", "version", 1, "dovolno version 1, but"),
        ("dovolno", "game", "dovolna", "did you mean 'dovolno'"),
        ("dovolno", "name", [], "unknown key 'name'; did you mean 'names'"),
        ("dovolno", "GAME", "dovolno", "'game' is repeated"),
        ("dovolno", "names", ["one"], "names should be 2"),
        ("dovolno", "rules doubeling", True, "did you mean 'doubling'"),
        ("dovolno", "rules deck", "deck.yaml", "cannot name a deck file"),
        ("dovolno", "deck", {"format": 1}, "deck: months"),
    ],
    ids=lambda value: str(value)[:24] if isinstance(value, str) else "",
)
def test_the_first_fault_is_named_with_its_line(game, path, change, cause, read):
    with pytest.raises(InputError, match=f"мои партии.jsonl, line 3.*{cause}"):
        read(f"{LINES['koikoi']}\n\n{changed(game, path, change)}\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n \n", "holds no records"),
        (LINES["dovolno"][:200], "line 1: not valid JSON: it ends too soon"),
        (json.dumps(json.loads(LINES["dovolno"]), indent=1), "line 1: this is JSON over many lines"),
        ("[1]", "line 1 should hold a JSON object"),
        ('{"game": 1, "game": 2}', "line 1: the key 'game' is repeated"),
        ("[" * 100_000, "line 1 has more than 20 levels"),
        ('"\\' * 500_000, "line 1: not valid JSON"),
        (" " * (MAX_LINE + 2), "line 1 is longer than"),
        ('{"format": ' + "1" * 5000 + "}", "too many digits"),
        (b"\x98\xff", "is not text"),
    ],
    ids=range(10),
)
def test_what_is_no_record_is_refused(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_matches_are_yielded_before_a_later_fault_is_met(tmp_path):
    (tmp_path / "cut.jsonl").write_text(TEXT[:-50], "utf-8")
    records = read_records(tmp_path / "cut.jsonl")
    assert [next(records).game.name for _ in range(3)] == list(LINES)[:3]
    with pytest.raises(InputError, match="line 4"):
        next(records)


def mutated(data, chance):
    """Replaces, drops or repeats one value somewhere in `data`."""
    keys = list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else []
    if not keys or chance.random() < 0.1:
        odd = [None, True, -1, 0, 1, 47, 48, 790, 2**63, 0.5, np.nan, "", "x", "\ud800", "C7 W", [], [[]], {}]
        return chance.choice(odd)
    key = "rounds" if "rounds" in keys and chance.random() < 0.6 else chance.choice(keys)
    if (roll := chance.random()) < 0.1:
        del data[key]
    elif roll < 0.2 and isinstance(data, list):
        data.insert(key, copy.deepcopy(data[key]))
    else:
        data[key] = mutated(data[key], chance)
    return data


@pytest.mark.parametrize("game", LINES)
def test_a_damaged_record_is_refused_or_else_replays(game, read):
    chance, refused = random.Random(0), 0
    for trial in range(200):
        data = bytearray(LINES[game].encode())
        data[chance.randrange(len(data))] = chance.choice(b'0123456789"[]{},: \\\n\x00\xffW@')
        try:
            [record] = read(
                json.dumps(mutated(json.loads(LINES[game]), chance)) if trial % 4 else bytes(data)
            )
        except InputError as error:
            refused += "мои партии.jsonl" in str(error)
        else:
            assert record.after().view().scores == record.totals
    assert refused > 150


def test_the_commands(tmp_path, capsys):
    path = str(tmp_path / "played.jsonl")
    with pytest.raises(SystemExit, match="0"):
        main(["tournament", "prigorok", "greedy", "random", "--matches", "4", "--records", path])
    capsys.readouterr()
    with pytest.raises(SystemExit, match="0"):
        main(["records", "check", path, "--json"])
    [row] = json.loads(capsys.readouterr().out)["games"]
    assert (row["game"], row["matches"], row["rounds"], row["unfinished"]) == ("prigorok", 4, 4 * 12, 0)
    with pytest.raises(SystemExit, match="2"):
        main(["records", "check", path + "x"])
    assert "cannot read" in capsys.readouterr().err


def test_a_koikoi_ai_file_is_pointed_to_the_importer(read):
    with pytest.raises(InputError, match="sunwise import koikoi-ai"):
        read('{"info": {"numRound": 8}, "result": {"isOver": true}, "record": {}}')


def test_a_tilde_means_home_and_an_unknown_user_is_a_missing_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write_records("~/copy.jsonl", read_records(FIXTURE))
    assert (tmp_path / "home" / "copy.jsonl").exists()
    assert len(list(read_records("~/copy.jsonl"))) == len(LINES)
    with pytest.raises(InputError, match="cannot read ~nobodyx/a"):
        list(read_records("~nobodyx/a"))
