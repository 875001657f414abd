"""Keeps other sites' pages, and oversized requests, away from the table."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sunwise.app.table.words import RefusalError

MAX_BODY = 8192
_LOCAL = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")  # any port, since ssh may forward another
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal_reply(error: RefusalError) -> JSONResponse:
    return JSONResponse({"error": str(error), "code": error.code}, error.status)


def _check(scope: Scope) -> None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    if not _LOCAL.fullmatch(host):  # another site's name can be made to resolve to this machine
        raise RefusalError("host", 403)
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if headers.get("origin", f"http://{host}") != f"http://{host}" or (foreign and scope["path"] != "/"):
        raise RefusalError("origin", 403)
    if scope["method"] == "POST" and headers.get("content-type", "").split(";")[0] != "application/json":
        raise RefusalError("not_json", 415)


async def _read_body(receive: Receive) -> bytes:
    """Counts what arrives, as a request need not declare its length."""
    body, more = b"", True
    while more:
        message = await receive()
        body, more = body + message.get("body", b""), message.get("more_body", False)
        if len(body) > MAX_BODY:
            raise RefusalError("too_large", 413)
    return body


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        try:
            _check(scope)
            unread: list[Message] = [{"type": "http.request", "body": await _read_body(receive)}]
        except RefusalError as error:
            return await refusal_reply(error)(scope, receive, send_with_headers)
        await self.app(scope, receive_again, send_with_headers)
