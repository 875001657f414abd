"""Language models in the benchmark and in tournaments, behind a server on loopback."""

import json
import threading
from itertools import count

import pytest

from chat_server import chat_server, first_move
from sunwise import load_agent, make, tournament
from sunwise.agents.user_bot import BotError
from sunwise.configs.errors import InputError
from sunwise.evaluation.benchmark import evaluate
from sunwise.evaluation.moves import value_moves

pytest.importorskip("openai")
pytestmark = pytest.mark.slow
KEY = "sk-not-a-real-key"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def scored(url, settings="", positions=6, **more):
    return evaluate(f"llm:org/model:1b,url={url}{settings}", ["koikoi"], positions=positions, **more)


def everything_in(folder):
    return "".join(
        path.read_text("utf-8")
        for path in folder.rglob("*")
        if path.suffix != ".safetensors" and path.is_file()
    )


def test_exchanges_and_tokens_are_saved_but_neither_the_key_nor_the_server(tmp_path):
    with chat_server(lambda messages: f"{KEY}. {first_move(messages)}") as (url, requests):
        summary = scored(url, ",language=RU,temperature=0", out=tmp_path).summary
    assert {(each["model"], each["key"], each["temperature"]) for each in requests} == {
        ("org/model:1b", f"Bearer {KEY}", 0)
    }
    assert (summary["illegal"], summary["prompt_version"]) == (0, 1)
    assert summary["language_model"] == {
        "requests": 6,
        "decisions": 6,
        "illegal_answers": 0,
        "prompt_tokens": 600,
        "completion_tokens": 18,
    }
    lines = [json.loads(line) for line in (tmp_path / "transcripts.jsonl").read_bytes().splitlines()]
    assert sorted(line["prompt"] for line in lines) == sorted(
        each["messages"][0]["content"] for each in requests
    )
    assert "Возможные ходы" in lines[0]["prompt"]
    assert KEY not in everything_in(tmp_path) and "127.0.0.1" not in everything_in(tmp_path)


@pytest.mark.parametrize(
    ("retries", "asked", "wrong", "replaced"), [(0, 6, 6, 6), (1, 12, 12, 6), (5, 18, 12, 0)]
)
def test_an_illegal_answer_is_retried_and_then_replaced_and_counted(retries, asked, wrong, replaced):
    with chat_server(lambda messages: first_move(messages) if len(messages) == 5 else "Move: 999") as (
        url,
        requests,
    ):
        summary = scored(url, f",retries={retries}").summary
    assert (len(requests), summary["language_model"]["illegal_answers"], summary["illegal"]) == (
        asked,
        wrong,
        replaced,
    )


@pytest.mark.parametrize("job", ["benchmark", "tournament"])
def test_the_other_requests_do_not_wait_for_a_slow_one(job):
    numbers, others_done, waits = count(), threading.Event(), []

    def answer(messages):
        if not (number := next(numbers)):
            waits.append(others_done.wait(60))
        elif number == 19:
            others_done.set()
        return first_move(messages)

    with chat_server(answer) as (url, _):
        if job == "benchmark":
            scored(url, ",concurrency=2", positions=20)
        else:
            tournament("koikoi", [f"llm:model,url={url},concurrency=2", "random"], 16, rounds=1)
    assert waits == [True]


@pytest.mark.parametrize("job", ["benchmark", "tournament"])
def test_a_server_that_fails_loses_no_answer_and_shows_no_key(job, tmp_path):
    def run(url, **more):
        if job == "benchmark":
            return scored(url, ",reconnects=1", positions=16, **more).choices
        found = tournament("koikoi", [f"llm:model,url={url},reconnects=1", "random"], 6, rounds=1, **more)
        return found.table.to_json(), found.remarks

    with chat_server() as (url, needed):
        whole = run(url)
    numbers = count()
    with (
        chat_server(lambda messages: first_move(messages) if next(numbers) < 9 else (500, f"bad {KEY}")) as (
            url,
            _,
        ),
        pytest.raises(BotError, match=r"(?s)bad \[key\].*add --resume"),
    ):
        run(url, out=tmp_path)
    with pytest.raises(BotError, match="cannot be reached"):
        run(url, out=tmp_path, resume=True)
    with (tmp_path / "transcripts.jsonl").open("a") as file:
        file.write('{"task": "cut sho')
    with chat_server() as (url, rest):
        assert run(url, out=tmp_path, resume=True) == whole
    assert len(rest) == len(needed) - 9


def test_a_rate_limit_is_waited_out_and_a_timeout_is_named():
    numbers = count()
    with chat_server(lambda messages: (429, "slow down") if next(numbers) < 3 else first_move(messages)) as (
        url,
        asked,
    ):
        assert scored(url).summary["language_model"]["requests"] == len(asked) - 3 == 6
    with (
        chat_server(lambda _: threading.Event().wait(0.5)) as (url, _),
        pytest.raises(BotError, match="no answer within timeout"),
    ):
        scored(url, ",timeout=0.05,reconnects=0", positions=2)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("", "name a model and its server"),
        (",url=localhost:8080", "such as http://"),
        (f",url=http://me:{KEY}@127.0.0.1/v1", "no password"),
        (f",url=http://127.0.0.1/v1,key_variable={KEY}", "environment variable"),
        (f",url=http://127.0.0.1/v1,api_key={KEY}", "unknown key 'api_key'"),
        (",url=http://127.0.0.1/v1,language=de", "'en' or 'ru'"),
        (",url=http://127.0.0.1/v1,label=hard", "built-in"),
    ],
)
def test_a_mistake_in_its_name_is_named_without_the_key(settings, words):
    with pytest.raises(InputError, match=words) as raised:
        load_agent(f"llm:model{settings}", make("koikoi"))
    assert KEY not in str(raised.value)


def test_it_never_plays_rollouts():
    env = make("koikoi")
    env.reset(seed=0)
    with chat_server() as (url, requests):
        assert value_moves(env.view(), f"llm:model,url={url}", samples=2).basis.agent == "heuristic"
    assert not requests


def test_a_label_names_an_agent_in_a_tournaments_results():
    assert tournament("koikoi", ["greedy,label=Old", "greedy"], 2, rounds=1).agents == ["Old", "greedy"]
