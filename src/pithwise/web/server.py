"""The application, and the socket that it listens on."""

import socket
from collections.abc import Callable
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from pithwise import __version__
from pithwise.errors import InputError
from pithwise.training.preferences.feedback import FeedbackFile
from pithwise.web.api import api_routes
from pithwise.web.engine import Engine
from pithwise.web.guard import Guard, is_loopback
from pithwise.web.limits import Refusal, ServerLimits
from pithwise.web.page import page_routes
from pithwise.web.responses import Answer, error_answer
from pithwise.web.workers import Workers


def serve(
    host: str,
    port: int,
    engine: Engine,
    limits: ServerLimits,
    feedback: FeedbackFile | None,
    announce: Callable[[str, bool], None],
) -> None:
    """Run until interrupted. `announce` gets the page's URL, and whether only this machine can reach it."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_local = is_loopback(address)
        workers = Workers(engine, limits)
        try:
            app = Guard(
                _application(engine, workers, limits, feedback), limits, host.lower() if is_local else None
            )
            config = uvicorn.Config(
                app, log_level="warning", ws="none", lifespan="off", server_header=False, proxy_headers=False
            )
            announce(f"http://{f'[{address}]' if ':' in address else address}:{port}", is_local)
            _Server(config, workers).run([listener])
        finally:
            workers.close()


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workers: Workers) -> None:
        super().__init__(config)
        self._workers = workers

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Otherwise Ctrl-C would wait for every slow request in the queue.
        self._workers.close()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(addresses, key=lambda found: found[0] != socket.AF_INET)
        listener = socket.create_server(address[:2], family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise InputError(
            f"cannot listen on {host}:{port}: {cause}; choose another --host or --port"
        ) from error
    # Connections inherit this. Without it each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _application(
    engine: Engine, workers: Workers, limits: ServerLimits, feedback: FeedbackFile | None
) -> FastAPI:
    app = FastAPI(
        title="pithwise",
        version=__version__,
        summary="The few sentences that matter, within a length you set.",
        # These two pages load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        exception_handlers=dict.fromkeys(
            [Refusal, HTTPException, RequestValidationError, Exception], _explain
        ),
    )
    app.include_router(api_routes(engine, workers))
    app.include_router(page_routes(engine, workers, limits, feedback))
    return app


async def _explain(request: Request, error: Any) -> Answer:
    if isinstance(error, Refusal):
        return error_answer(error.status, error.cause)
    if isinstance(error, HTTPException):
        answer = error_answer(
            error.status_code, f"{request.method} {request.url.path}: {error.detail.lower()}"
        )
        answer.headers.update(error.headers or {})
        return answer
    if isinstance(error, RequestValidationError):
        return _explain_invalid(error)
    return error_answer(500, "a fault in pithwise; the server's log has the details")


def _explain_invalid(error: RequestValidationError) -> Answer:
    if isinstance(error.body, bytes):
        return error_answer(415, "send the body as JSON, with the header Content-Type: application/json")
    # Of a union's failures, the deepest is the one for the form that was meant.
    problem = max(error.errors(), key=lambda problem: len(problem["loc"]))
    if problem["type"] == "json_invalid":
        return error_answer(400, f"the body is not JSON: {problem['ctx']['error']} at {problem['loc'][-1]}")
    place = ".".join(str(part)[:80] for part in problem["loc"] if part not in ("body", "str", "NamedText"))
    cause = "unknown field" if problem["type"] == "extra_forbidden" else problem["msg"]
    if problem["type"] == "value_error":
        return error_answer(422, cause.removeprefix("Value error, "))
    return error_answer(422, f"{place or 'the body'}: {cause[0].lower()}{cause[1:]}")
