"""The table's web server."""

import mimetypes
import socket
import sys
from collections.abc import Callable
from typing import Literal

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from sunwise.agents.user_bot import BotError
from sunwise.app.table.guard import Guard, refusal_reply
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.replays import Shelf
from sunwise.app.table.routes import lobby_routes, match_routes, shelf_routes
from sunwise.app.table.words import STATIC, RefusalError, page_labels
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number

HOST = "127.0.0.1"
# Python asks the Windows registry for these, where other programs leave types that a browser refuses.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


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

    @app.get("/words/labels-{language}.json")
    def labels(language: Literal["en", "ru"]) -> Response:
        return JSONResponse(page_labels(language))

    lobby = source if isinstance(source, Lobby) else Lobby()
    app.include_router(lobby_routes(source) if isinstance(source, Lobby) else shelf_routes(source, lobby))
    app.include_router(match_routes(lobby))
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
