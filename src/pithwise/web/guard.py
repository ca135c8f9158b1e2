"""What every request passes first: who sent it, whether there is room, and how large it is."""

import asyncio
import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pithwise.web.limits import Refusal, ServerLimits
from pithwise.web.responses import error_answer

_BODY_SECONDS = 120
_DRAIN_SECONDS = 5
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _Inbox:
    """A request's messages, and whether more of its body is to come."""

    def __init__(self, receive: Receive) -> None:
        self._receive, self.has_more = receive, True

    async def __call__(self) -> Message:
        message = await self._receive()
        self.has_more = message.get("more_body", False)
        return message


class Guard:
    """`local_name` is the name of the loopback address that the server listens on, if it does."""

    def __init__(self, app: ASGIApp, limits: ServerLimits, local_name: str | None) -> None:
        self._app, self._limits, self._local_name = app, limits, local_name
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        inbox = _Inbox(receive)
        try:
            self._check_sender(Headers(scope=scope))
            handle = self._admit if scope["method"] == "POST" else self._app
            await handle(scope, inbox, send_with_headers)
        except Refusal as refusal:
            await _refuse(refusal, inbox, send_with_headers)
        except ClientDisconnect:
            pass

    def _check_sender(self, headers: Headers) -> None:
        # A foreign Host is how a web site reaches a local server, by pointing its own name at it.
        name, port = _address("//" + headers.get("host", ""))
        if self._local_name and not self._is_local(name):
            raise Refusal(403, "the Host header must name this machine, such as localhost")
        if "origin" in headers:
            origin_name, origin_port = _address(headers["origin"])
            is_same = self._is_local(origin_name) if self._local_name else name and origin_name == name
            if not is_same or origin_port != port:
                raise Refusal(403, "the Origin header names another site, which may not use this server")

    def _is_local(self, name: str) -> bool:
        return is_loopback(name) or name == self._local_name

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A request is counted before its body is read, so the queue bounds memory too.
        if self._admitted >= self._limits.workers + self._limits.max_queue:
            raise Refusal(429, "the server is busy and its queue is full; try again shortly")
        self._admitted += 1
        try:
            body = await self._read_body(Request(scope, receive))
            await self._answer_while_connected(scope, body, receive, send)
        finally:
            self._admitted -= 1

    async def _read_body(self, request: Request) -> bytes:
        limit = self._limits.max_body
        too_large = f"the request is larger than the limit of {limit:,} bytes (--max-body)"
        if int(request.headers.get("content-length", 0)) > limit:
            raise Refusal(413, too_large)
        body = bytearray()
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        raise Refusal(413, too_large)
        except TimeoutError:
            raise Refusal(408, f"the request took more than {_BODY_SECONDS} seconds to arrive") from None
        return bytes(body)

    async def _answer_while_connected(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        answer = asyncio.ensure_future(self._app(scope, replay, send))
        hang_up = asyncio.ensure_future(receive())
        try:
            await asyncio.wait([answer, hang_up], return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                answer.result()
        finally:
            answer.cancel()
            hang_up.cancel()


def _address(url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(url)
        is_plain = parts.username is None and not (parts.path or parts.query or parts.fragment)
        return (parts.hostname or "", parts.port) if is_plain else ("", None)
    except ValueError:
        return "", None


async def _refuse(refusal: Refusal, inbox: _Inbox, send: Send) -> None:
    answer = error_answer(refusal.status, refusal.cause)
    await send({"type": "http.response.start", "status": answer.status_code, "headers": answer.raw_headers})
    await send({"type": "http.response.body", "body": answer.body, "more_body": True})
    # Closing on a client that is still sending would reset the connection before it reads the cause.
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while inbox.has_more:
                await inbox()
    await send({"type": "http.response.body", "body": b""})
