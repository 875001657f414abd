"""The table's web server."""

import mimetypes
import socket
import sys
from collections.abc import Callable
from typing import Annotated, Any, Literal

import uvicorn
from fastapi import APIRouter, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import Field

from sunwise.agents.user_bot import BotError
from sunwise.app.table.guard import Guard, refusal_reply
from sunwise.app.table.legend import legend
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.match import Match
from sunwise.app.table.moves import Cards, Gesture, Message
from sunwise.app.table.replays import Shelf
from sunwise.app.table.words import STATIC, RefusalError
from sunwise.configs.errors import InputError
from sunwise.configs.schema import whole_number
from sunwise.envs.records import as_line

HOST = "127.0.0.1"
# Python asks the Windows registry for these, where other programs leave types that a browser refuses.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
Language = Literal["en", "ru"]


class Choice(Message):
    game: str


class NewMatch(Choice):
    opponents: Annotated[list[str], Field(max_length=16)]
    seat: int = 0
    rules: dict[str, bool | int | str | list[int] | list[str] | None] = Field(default_factory=dict)


class Turn(Message):
    turn: int  # the state that the move answers
    move: Gesture


class Selection(Message):
    cards: Cards


def _with_scenes(match: Match, **more: Any) -> Response:
    # Replies are plain data already, and FastAPI's own encoder would take longer than the move.
    return JSONResponse(match.as_json() | {"scenes": [scene._asdict() for scene in match.scenes]} | more)


def _match_routes(lobby: Lobby) -> APIRouter:
    routes = APIRouter(prefix="/api/matches")

    @routes.post("")
    def open_match(wanted: NewMatch) -> Response:
        match = lobby.new_match(wanted.game, wanted.opponents, wanted.seat, wanted.rules)
        return _with_scenes(match, id=lobby.add(match))

    @routes.post("/prepare")
    def prepare(wanted: Choice) -> Response:
        return JSONResponse(lobby.prepare(wanted.game))

    @routes.get("/{key}")
    def state(key: str) -> Response:
        with lobby.match(key) as match:
            return JSONResponse(match.as_json())

    @routes.delete("/{key}")
    def close(key: str) -> Response:
        lobby.close(key)
        return JSONResponse({})

    @routes.get("/{key}/deck")
    def deck(key: str, language: Language = "en") -> Response:
        with lobby.match(key) as match:
            return JSONResponse(legend(match.game, language))

    @routes.post("/{key}/moves")
    def move(key: str, turn: Turn) -> Response:
        with lobby.match(key) as match:
            match.move(turn.move, turn.turn)
            return _with_scenes(match)

    @routes.post("/{key}/plays")
    def plays(key: str, selection: Selection) -> Response:
        with lobby.match(key) as match:
            offers = [offer.as_json() for offer in match.plays(selection.cards)]
            return JSONResponse({"offers": offers, "why": None if offers else match.why_not(selection.cards)})

    @routes.get("/{key}/hint")
    def hint(key: str) -> Response:
        with lobby.match(key) as match:
            return JSONResponse(match.hint())

    @routes.get("/{key}/record")
    def record(key: str) -> Response:
        with lobby.match(key) as match:
            saved = {"Content-Disposition": f'attachment; filename="{match.game.name}.jsonl"'}
            return Response(as_line(match.record()), headers=saved, media_type="application/jsonl")

    return routes


def _replay_routes(shelf: Shelf) -> APIRouter:
    routes = APIRouter(prefix="/api/replays")

    @routes.get("/{index}")
    def position(index: int, step: Annotated[int, Query(ge=0)] = 0, seat: int | None = None) -> Response:
        return JSONResponse(shelf.position(index, seat, step))

    @routes.get("/{index}/deck")
    def deck(index: int, language: Language = "en") -> Response:
        return JSONResponse(legend(shelf.record(index).game, language))

    return routes


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, BotError):  # its message shows the bot's hand
        print(f"sunwise: {error}", file=sys.stderr)
        error = RefusalError("bot", 502)
    if isinstance(error, RefusalError):
        return refusal_reply(error)
    message = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return JSONResponse({"error": message.encode(errors="replace").decode()}, 422)


def make_app(source: Lobby | Shelf) -> FastAPI:
    """The page over a lobby, to play, or over a shelf of records, to watch."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    for kind in InputError, RequestValidationError:
        app.add_exception_handler(kind, _explain)

    @app.get("/api/menu")
    def menu() -> Response:
        return JSONResponse(source.catalogue if isinstance(source, Lobby) else source.as_json())

    app.include_router(_match_routes(source) if isinstance(source, Lobby) else _replay_routes(source))
    for suffix, kind_of_file in MEDIA_TYPES.items():
        mimetypes.add_type(kind_of_file, suffix)
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def listen(port: int) -> socket.socket:
    """A socket on this machine alone. Port 0 takes any free one."""
    try:
        listener = socket.create_server((HOST, whole_number("--port", port, 0, 65535)))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}; choose another --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def make_server(source: Lobby | Shelf) -> uvicorn.Server:
    return uvicorn.Server(uvicorn.Config(make_app(source), log_level="warning", ws="none", lifespan="off"))


def serve(prepare: Callable[[], Lobby | Shelf], port: int) -> None:
    """Takes the port first, so that a busy one is reported before any compiling, and runs until Ctrl+C."""
    with listen(port) as listener:
        server = make_server(prepare())
        print(f"The table is at {address_of(listener)} (Ctrl+C stops it)", flush=True)
        try:
            server.run([listener])
        except KeyboardInterrupt:
            return
