"""Printing. A source's control characters never reach the terminal as commands."""

import io
import re
import sys
from typing import Any

# Controls but for tab and line feed, the direction overrides, and lone surrogates.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]"


def use_utf8() -> None:
    """Write UTF-8 whatever the locale or code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def show(text: str) -> None:
    """Print a result. An unsafe character becomes "?", which keeps the text within its budget."""
    print(re.sub(_UNSAFE, "?", text))


def show_json(value: Any) -> None:
    import json

    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text))


def report(message: str) -> None:
    """One line on standard error."""
    print("pithwise:", re.sub(_UNSAFE, "?", " ".join(message.splitlines())), file=sys.stderr)
