"""JSON answers, errors included."""

import json
from typing import Any

from starlette.responses import JSONResponse


class Answer(JSONResponse):
    def render(self, content: Any) -> bytes:
        # A lone surrogate has no UTF-8 form, and its backslash form is its JSON escape.
        return json.dumps(content, ensure_ascii=False, allow_nan=False).encode(errors="backslashreplace")


def error_answer(status: int, cause: str) -> Answer:
    return Answer({"error": cause}, status, {"Retry-After": "1"} if status == 429 else None)
