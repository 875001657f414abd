"""`sunwise play` and `sunwise replay`, as typed."""

import dataclasses
import io
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from PIL import Image, ImageDraw

from playing import started, transcript
from serving import before_a_dig, played
from sunwise.agents.user_bot import BotError
from sunwise.app.table.match import start_match
from sunwise.app.table.replays import Replay, Shelf
from sunwise.app.table.server import listen
from sunwise.app.table.terminal_table import TerminalTable
from sunwise.configs import DECKS
from sunwise.envs import make_game
from sunwise.envs.records import read_records, write_records
from sunwise.evaluation.moves.models import default_policy
from sunwise.training import train
from tiny_runs import TINY


@pytest.fixture
def typed(sunwise):
    env = started("dovolno")
    transcript(env)
    write_records("old.jsonl", [env.record()])
    return sunwise


@pytest.mark.slow
def test_a_match_in_the_terminal_is_saved(typed):
    command = "play prigorok greedy random --terminal --rule rounds=1 --seed 0 --save new.jsonl"
    printed = typed(command, "hint\n99\n" + "1\n" * 30)
    (record,) = read_records("new.jsonl")
    assert record.names == ["human", "greedy", "random"]
    assert (
        "To win the match. These figures are for play by hard" in printed
        and f"total {record.totals[0]}" in printed
    )


@pytest.mark.parametrize("keys", ["1\nquit\n", "1\n", ""])
def test_a_match_that_is_left_is_saved_unfinished(typed, keys):
    printed = typed("play dovolno greedy --terminal --seed 0 --save new.jsonl", keys)
    (record,) = read_records("new.jsonl")
    assert "Wrote new.jsonl, with the match unfinished." in printed and not record.finished
    assert sum(env.view().seat == 0 for env, _ in record.replay()) == keys.count("1")
    assert "Wrote" in typed("replay new.jsonl --gif new.gif")


@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt(), 130), (BotError("it broke"), 2)])
def test_a_match_is_saved_when_a_rivals_move_is_cut_off(typed, monkeypatch, fault, status):
    def ask(agent, view):
        if view.round == 2:
            raise fault
        return agent.act(view)

    monkeypatch.setattr("sunwise.app.table.match.ask", ask)
    typed("play prigorok greedy --terminal --seed 0 --save new.jsonl", "1\n" * 60, status)
    (record,) = read_records("new.jsonl")
    assert len(record.actions) > 10 and not record.finished


@pytest.mark.parametrize("game", ["dovolno", "seasons"])
def test_every_move_of_a_record_has_its_step(game):
    env = started(game)
    transcript(env, limit=300)
    record = env.record()
    replay, starts = Replay(record, None), []
    for number, (at, _) in enumerate(record.replay(), 1):
        step, view = replay.step_before(number), at.view()
        position = replay.position(step)
        board = position["board"]
        assert (board["round"], board["mover"]) == (view.round, view.seat)
        if step not in starts:  # a meld's later actions share the step of its first
            starts.append(step)
            assert position["move"] == number
            assert sorted(board["seats"][view.seat]["hand"]) == sorted(view.hand)
    assert game == "seasons" or len(starts) == len(record.actions)


def test_seasons_in_the_terminal_takes_typed_cards(monkeypatch, capsys):
    game = make_game("seasons", rounds=1)
    keys = ["back", "c8 m8 p8", "1", "back", "c8 m8 p8", "1", "C9", "m5 m7", "m5", "1", "m7", "1", "1"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(keys)))
    assert TerminalTable(start_match(game, ["greedy"], 0, default_policy(game), 0, before_a_dig)).play()
    printed = capsys.readouterr().out
    for words in "dug for S8@spring", "you hold no C9", "Keep a card", "stole W@summer", "laid off M7@spring":
        assert words in printed
    assert printed.count("no move to take back") == 1 and printed.count("dug for S8@spring") == 2
    assert "player_0 went out" in printed


@pytest.mark.slow
def test_a_round_is_exported_as_a_gif(typed):
    frames = int(typed("replay old.jsonl --gif out/one.gif --round 2 --seat 0").split()[-2])
    with Image.open("out/one.gif") as gif:
        assert gif.n_frames == frames > 5
        assert gif.convert("L").getextrema()[1] > 230


@pytest.mark.slow
def test_a_gif_tells_equal_names_apart_and_cuts_nothing_off(typed, monkeypatch):
    name, written = "runs/" + "a-long-experiment/" * 4 + "seed-1", []
    write_records("seven.jsonl", [record := played("prigorok", 7).record([name] * 7)])
    draw = ImageDraw.ImageDraw.text

    def spy(pen, place, text, fill, font, anchor):
        if pen.im.size[0] == 960:  # and not a card's own label
            written.append((text, place[0] + font.getlength(text)))
        draw(pen, place, text, fill, font, anchor)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", spy)
    typed("replay seven.jsonl --gif seven.gif")
    titles = [text for text, _ in written if ": total" in text][-7:]
    for seat, (title, total) in enumerate(zip(titles, record.totals, strict=True), 1):
        assert f"seed-1 {seat}: total {total} ({total:+d})" in title
        assert ("win" in title) == (total == max(record.totals))
    assert all(right <= 960 and not text.endswith("…") for text, right in written)
    captured = [int(text.split()[1].strip(",")) for text, _ in written if text.startswith("captured")][-7:]
    assert sum(captured) == 48


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("replay old.jsonl --gif old.jsonl", "already exists"),
        ("replay old.jsonl --gif new.gif --round 3", "from 1 to 2"),
        ("replay old.jsonl --match 2", "from 1 to 1"),
        ("replay old.jsonl --seat 2 --port 0", "seat"),
        ("replay old.jsonl --gif old.jsonl/new.gif", "cannot make the folder"),
        ("replay old.jsonl --move 0", "--move should be"),
        ("replay old.jsonl --move 999", "--move should be"),
        ("replay old.jsonl --move 1 --gif new.gif", "choose a --round"),
        ("play dovlno --terminal", "unknown game 'dovlno'; did you mean 'dovolno'"),
        ("play runs/dovolno --terminal", "runs/dovolno"),
        ("replay missing.jsonl", "cannot read"),
        ("play --terminal --save old.jsonl", "already exists"),
        ("play --terminal --players 2 greedy greedy", "too many"),
        ("play --save new.jsonl", "--terminal"),
        ("play gredy --port 0", "did you mean 'greedy'"),
        ("play --port 70000", "--port"),
    ],
)
def test_mistakes_are_named_and_overwrite_nothing(typed, command, words):
    assert words in typed(command, status=2)
    assert next(read_records("old.jsonl")).finished


def test_a_busy_port_is_named(typed):
    with listen(0) as taken:
        assert "choose another --port" in typed(f"play --port {taken.getsockname()[1]}", status=2)


@pytest.mark.slow
def test_play_prints_an_address_that_answers_saves_its_matches_and_stops_quietly(data_folder):
    command = [sys.executable, "-m", "sunwise.app", "play", "seasons", "--players", "3", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            menu = httpx.get(f"{address}api/menu", trust_env=False, timeout=30).json()
            wanted = {"game": "dovolno", "opponents": ["greedy"]}
            match = httpx.post(f"{address}api/matches", json=wanted, trust_env=False, timeout=300).json()
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()
    assert [path.name for path in (data_folder / "matches").iterdir()] == [f"{match['id']}.match"]
    assert address.startswith("http://127.0.0.1:")
    assert [game["players"] for game in menu["games"] if game["name"] == menu["first"]] == [3]


@pytest.mark.slow
def test_play_gives_a_run_its_own_deck(typed):
    deck = (
        (DECKS / "colours-of-the-year.yaml")
        .read_text("utf-8")
        .replace("name: Bee,", "name: Wasp,")
        .replace("Bee", "Wasp")
    )
    Path("deck.yaml").write_text(deck, "utf-8")
    train(TINY, {"rules.deck": "deck.yaml"}, out="run")
    Path("deck.yaml").unlink()
    typed("play run --terminal --rule rounds=1 --seed 0 --save own.jsonl", "1\n" * 30)
    assert "Wasp" in [card.name for card in next(read_records("own.jsonl")).game.deck.cards]


def test_a_replay_checks_every_match_of_its_file():
    record = played("dovolno", rounds=1).record()
    other = dataclasses.replace(record, game=type("Other", (type(record.game),), {"engine": "other"})())
    with pytest.raises(ValueError, match="match 2"):
        Shelf([record, other], lambda _: None, 0, None)
