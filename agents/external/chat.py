"""A language model as a player, named `llm:MODEL,url=URL`: any server with OpenAI's chat API."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import cache, partial
from importlib.util import find_spec
from typing import Annotated, Any
from urllib.parse import urlsplit

import numpy as np
from pydantic import AfterValidator, Field

from sunwise.agents.base import Agent
from sunwise.agents.external.answers import Language, chosen_move
from sunwise.agents.names import CHAT_MODEL
from sunwise.agents.search.rollouts import view_keys
from sunwise.agents.user_bot import BotError
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import Real, Schema, Whole
from sunwise.envs import Game, View, Views

SHORTEST_KEY = 8  # a shorter one is a placeholder, such as "x", which replies may hold by chance

Exchange = dict[str, Any]  # one request and its reply, as a line of a transcript


class Transcript:
    """The exchanges of one task. Those of an earlier try at it stand in for asking again."""

    def __init__(self, earlier: Sequence[Exchange], on_new: Callable[[Exchange], None]) -> None:
        self._earlier = {each["request"]: each for each in earlier}
        self._on_new, self._count = on_new, 0

    def exchange(self, messages: list[dict[str, str]], ask: Callable[[], Exchange]) -> Exchange:
        self._count += 1
        request = f"{self._count}-{hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:16]}"
        if request in self._earlier:
            return self._earlier[request]
        self._on_new(exchange := {"request": request} | ask())
        return exchange


transcript: ContextVar[Transcript] = ContextVar("transcript")  # set by a job for each of its tasks


def _checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("should be an address such as http://127.0.0.1:8080/v1")
    if "@" in parts.netloc or parts.query:
        raise ValueError("should hold no password and no query; a key belongs in OPENAI_API_KEY")
    return url


def _checked_variable(name: str) -> str:
    if not os.environ.get(name):  # the name is not shown, since it may be the key itself
        raise ValueError("should name an environment variable that is set")
    return name


class ChatSettings(Schema):
    url: Annotated[str, AfterValidator(_checked_url)]
    language: Language = "en"
    retries: Annotated[Whole, Field(ge=0, le=100)] = 2  # after an illegal answer
    temperature: Annotated[Real, Field(ge=0)] | None = None
    max_tokens: Annotated[Whole, Field(ge=1)] | None = None
    concurrency: Annotated[Whole, Field(ge=1, le=1024)] = 8
    timeout: Annotated[Real, Field(gt=0, le=10**6)] = 300.0  # seconds for a request
    reconnects: Annotated[Whole, Field(ge=0, le=1000)] = (
        6  # after a rate limit, a timeout or a server's error
    )
    key_variable: Annotated[str, AfterValidator(_checked_variable)] | None = None


@cache
def _client(url: str, key: str, timeout: float, reconnects: int) -> Any:
    """Kept out of the agent, which is copied and sent to workers."""
    from openai import OpenAI

    return OpenAI(base_url=url, api_key=key or "none", timeout=timeout, max_retries=reconnects)


class ChatAgent(Agent):
    """Each decision is a conversation of its own, since the prompt holds all that the seat has seen."""

    lanes = 1

    def __init__(self, game: Game, name: str, settings: Mapping[str, Any], seed: int | None) -> None:
        super().__init__(game, seed)
        self.name, self.model = name, name[len(CHAT_MODEL) :].strip()
        if not self.model or not settings:
            raise InputError(
                f"name a model and its server, as in {CHAT_MODEL}MODEL,url=http://127.0.0.1:8080/v1"
            )
        self.settings = ChatSettings.parse(settings, f"the agent {name}")
        self.concurrency = self.settings.concurrency
        game.hook("prompter")
        if not find_spec("openai"):
            raise InputError(f'{name} needs the package openai: pip install -e ".[llm]"')

    def decide(self, views: Views) -> np.ndarray:
        actions = views.options[:, 0].astype(np.int64)
        for lane in np.flatnonzero(views.counts > 1).tolist():
            actions[lane] = self._move(views[lane])
        return actions

    def _move(self, view: View) -> int:
        prompter = view.game.hook("prompter")(view.game, self.settings.language)
        moves, kept = prompter.moves(view), transcript.get(Transcript((), lambda _: None))
        messages = [{"role": "user", "content": prompter.prompt(view)}]
        for attempt in range(self.settings.retries + 1):
            exchange = kept.exchange(messages, partial(self._ask, messages, moves, attempt))
            if exchange["action"] is not None:
                return exchange["action"]
            messages = [
                *messages,
                {"role": "assistant", "content": exchange["reply"] or "…"},
                {"role": "user", "content": prompter.retry(view)},
            ]
        return view.legal_actions[int(view_keys(view.batch, self._key)[0]) % len(moves)]

    def _ask(self, messages: list[dict[str, str]], moves: Mapping[int, str], attempt: int) -> Exchange:
        reply, usage = self._reply(messages)
        action = chosen_move(reply, moves)
        return {
            "agent": self.label or self.name,
            "attempt": attempt,
            "prompt": messages[-1]["content"],
            "reply": reply,
            "action": action,
            "replaced": action is None and attempt == self.settings.retries,
            **{name: int(getattr(usage, name, 0) or 0) for name in ("prompt_tokens", "completion_tokens")},
        }

    def _reply(self, messages: list[dict[str, str]]) -> tuple[str, Any]:
        """The text, and the tokens used. Whatever the server says is cleared of the key."""
        from openai import APIConnectionError, APITimeoutError, OpenAIError

        own, variable = self.settings, self.settings.key_variable or "OPENAI_API_KEY"
        key = os.environ.get(variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise BotError(f"the key in {variable} has characters that no key has")

        def cleared(text: str) -> str:
            return text.replace(key, "[key]") if len(key) >= SHORTEST_KEY else text

        sampling = {
            name: value for name in ("temperature", "max_tokens") if (value := getattr(own, name)) is not None
        }
        try:
            chat = _client(own.url, key, own.timeout, own.reconnects).chat.completions
            answer = chat.create(model=self.model, messages=messages, **sampling)
            return cleared(answer.choices[0].message.content or ""), answer.usage
        except APITimeoutError:
            cause = f"gave no answer within timeout={own.timeout:g} s"
        except APIConnectionError:
            cause = "cannot be reached"
        except OpenAIError as error:
            cause = f"refused the request: {cleared(str(error))[:300]}"
        except (AttributeError, LookupError, TypeError, ValueError):
            cause = "does not answer as OpenAI's chat API does; its url usually ends in /v1"
        raise BotError(f"the server of {self.name} at {own.url} {cause}")
