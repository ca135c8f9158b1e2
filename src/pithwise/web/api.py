"""The public routes."""

import sys
from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.formparsers import MultiPartException, MultiPartParser

from pithwise import __version__
from pithwise.text.document import Document
from pithwise.web.engine import Engine, Order, Upload
from pithwise.web.limits import MAX_DOCUMENTS, Refusal
from pithwise.web.responses import Answer
from pithwise.web.schema import ErrorAnswer, Options, SummarizeRequest, SummaryAnswer
from pithwise.web.workers import Workers

_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"model": SummaryAnswer, "description": "The summary."},
    400: {"model": ErrorAnswer, "description": "The body cannot be parsed."},
    403: {"model": ErrorAnswer, "description": "A foreign Host or Origin header."},
    413: {"model": ErrorAnswer, "description": "Too large, or too much work."},
    422: {"model": ErrorAnswer, "description": "A wrong option, or an input that cannot be used."},
    429: {"model": ErrorAnswer, "description": "The queue is full."},
}


def api_routes(engine: Engine, workers: Workers) -> APIRouter:
    router = APIRouter()

    async def answer(order: Order) -> Answer:
        summary = await workers.run(partial(Engine.summarize, order=order), is_slow=order.is_slow)
        return Answer(summary.to_dict())

    @router.post("/v1/summarize", operation_id="summarize", responses=_ANSWERS)
    async def summarize(request: SummarizeRequest) -> Answer:
        """Summarize one text or several. Nothing is kept."""
        documents = [
            Document(item) if isinstance(item, str) else item.document() for item in request.documents
        ]
        engine.check_size(documents)
        return await answer(request.order(documents))

    @router.post("/v1/upload", operation_id="upload", responses=_ANSWERS, openapi_extra=_form_description())
    async def upload(request: Request) -> Answer:
        """Summarize files: plain text, Markdown, HTML, PDF, DOCX, EPUB, SRT or WebVTT. Nothing is kept."""
        uploads, options = await _read_form(request)
        return await answer(options.order(uploads))

    @router.get("/healthz", operation_id="health")
    async def health() -> dict[str, str]:
        """Answers at once, however busy the workers are."""
        return {"status": "ok", "version": __version__}

    return router


class _InMemoryParser(MultiPartParser):
    # FastAPI's own form handling spools large files to disk.
    spool_max_size = sys.maxsize


async def _read_form(request: Request) -> tuple[list[Upload], Options]:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise Refusal(415, "send the files as multipart/form-data, as curl -F files=@report.pdf does")
    try:
        form = await _InMemoryParser(request.headers, request.stream(), max_files=MAX_DOCUMENTS).parse()
    except (MultiPartException, ValueError) as error:
        cause = str(getattr(error, "message", error))
        status = 413 if cause.startswith(("Too many", "Part exceeded")) else 400
        raise Refusal(status, f"the form cannot be read: {cause}") from error
    uploads, fields = [], {}
    for name, value in form.multi_items():
        if not isinstance(value, str):
            if name not in ("files", "file"):
                raise Refusal(422, f"{name}: only the field files takes a file")
            uploads.append(Upload(value.filename or None, await value.read()))
        elif value:
            fields[name] = value
    await form.close()
    if not uploads:
        raise Refusal(422, "files: attach at least one file")
    try:
        return uploads, Options.model_validate(fields, strict=False)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error


def _form_description() -> dict[str, Any]:
    schema: dict[str, Any] = Options.model_json_schema() | {"title": "UploadRequest", "required": ["files"]}
    schema["properties"]["files"] = {"type": "array", "items": {"type": "string", "format": "binary"}}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}
