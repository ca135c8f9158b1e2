"""The page's files and its own routes, which are no part of the public API."""

import asyncio
import secrets
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from pithwise import render
from pithwise.errors import InputError
from pithwise.summary import Summary
from pithwise.text.document import Document
from pithwise.text.words import count_words
from pithwise.training.preferences.feedback import FeedbackFile, Preference
from pithwise.web.engine import Engine, Order, Upload, characters
from pithwise.web.limits import MAX_DOCUMENTS, Refusal, ServerLimits
from pithwise.web.recent import Recent
from pithwise.web.responses import Answer
from pithwise.web.schema import NamedText, Strict, check_counts
from pithwise.web.workers import Workers

# Not from `mimetypes`: on Windows it follows the registry, which may call a script plain text.
_MEDIA_TYPES = {
    "html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml",
    "md": "text/markdown", "txt": "text/plain",
}  # fmt: skip
_FULL_INPUTS_HELD = 4
_OPEN_PAIRS = 64


class _Settings(Strict):
    ids: list[str]
    query: str | None = None
    words: int | None = None
    method: str | None = None
    seed: int = 0


class _Verdict(Strict):
    pair: str
    better: Literal[0, 1]


class _Shelf:
    """The documents that pages have open, in memory, under ids that cannot be guessed."""

    def __init__(self, engine: Engine, limits: ServerLimits) -> None:
        self._engine = engine
        self._documents = Recent[Document](2 * MAX_DOCUMENTS, _FULL_INPUTS_HELD * limits.max_chars)

    def add(self, document: Document) -> Answer:
        self._engine.check_size([document])
        if not any(map(str.isalnum, document.text)):
            raise Refusal(422, f"{document.name}: no words to summarize")
        token = secrets.token_urlsafe()
        self._documents.put(token, document, len(document.text) + len(document.name or ""))
        shown = {"text": document.text, "headings": document.headings, "words": count_words(document.text)}
        return Answer({"id": token, **shown})

    def order(self, settings: _Settings) -> Order:
        check_counts(len(settings.ids), settings.query)
        documents = [document for token in settings.ids if (document := self._documents.get(token))]
        if len(documents) < len(settings.ids):
            raise Refusal(410, "the server no longer holds these sources; add them again")
        self._engine.check_size(documents)
        options = settings.model_dump(include={"words", "method", "seed"})
        return Order(documents, settings.query, options, tuple(settings.ids))


def page_routes(
    engine: Engine, workers: Workers, limits: ServerLimits, feedback: FeedbackFile | None
) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    shelf = _Shelf(engine, limits)
    static = {file.name: file.read_bytes() for file in files(__package__).joinpath("static").iterdir()}

    @router.get("/static/{name}")
    async def static_file(name: str) -> Response:
        if name not in static:
            raise Refusal(404, "no such file")
        return Response(static[name], media_type=_MEDIA_TYPES.get(name.rpartition(".")[2]))

    @router.api_route("/", methods=["GET", "HEAD"])
    async def index() -> Response:
        return await static_file("index.html")

    @router.get("/page/setup")
    async def setup() -> Answer:
        choices = feedback.count if feedback else None
        return Answer({"methods": engine.methods, "choices": choices, "max_body": limits.max_body})

    @router.post("/page/text")
    async def add_text(text: NamedText) -> Answer:
        return shelf.add(text.document())

    @router.post("/page/file")
    async def add_file(request: Request, name: str) -> Answer:
        upload = Upload(name, await request.body())
        return shelf.add(await workers.run(partial(Engine.read, upload=upload), is_slow=True))

    @router.post("/page/summary")
    async def summarize(settings: _Settings) -> Answer:
        order = shelf.order(settings)
        summary = await workers.run(
            partial(Engine.summarize, order=order), is_slow=order.is_slow, key=order.key
        )
        return Answer(_shown(summary))

    if feedback:
        router.include_router(_teaching_routes(shelf, workers, limits, feedback))
    return router


def _teaching_routes(
    shelf: _Shelf, workers: Workers, limits: ServerLimits, feedback: FeedbackFile
) -> APIRouter:
    router = APIRouter()
    # The server keeps what it offered, so a request can pick a side but never write its own record.
    offers = Recent[tuple[Order, Sequence[Summary]]](_OPEN_PAIRS, _FULL_INPUTS_HELD * limits.max_chars)

    @router.post("/page/pair")
    async def offer(settings: _Settings) -> Answer:
        order = shelf.order(settings)
        pair = await workers.run(partial(Engine.pair, order=order), is_slow=order.is_slow, key=order.key)
        token = secrets.token_urlsafe()
        offers.put(token, (order, pair), characters(order.documents))
        return Answer({"id": token, "summaries": [_shown(summary) for summary in pair]})

    @router.post("/page/choice")
    async def choose(verdict: _Verdict) -> Answer:
        if (offered := offers.pop(verdict.pair)) is None:
            raise Refusal(410, "these two summaries are no longer on offer")
        order, pair = offered
        preference = Preference.between(
            order.documents, order.query, pair[verdict.better], pair[1 - verdict.better]
        )
        try:
            await asyncio.to_thread(feedback.append, preference)
        except InputError as error:
            raise Refusal(507, str(error)) from error
        return Answer({"choices": feedback.count})

    return router


def _shown(summary: Summary) -> dict[str, Any]:
    return summary.to_dict() | {"rewards": summary.rewards, "markdown": render.markdown(summary)}
