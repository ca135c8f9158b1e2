"""An extractive summarizer that learns what to keep by reinforcement learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pithwise.errors import InputError, MissingExtraError, PithwiseError, PithwiseWarning, UsageError

if TYPE_CHECKING:
    from pithwise.batch.many import summarize_many
    from pithwise.methods.asrl import ASRL
    from pithwise.methods.loading import load_policy
    from pithwise.process.budget import Budget
    from pithwise.readers import read
    from pithwise.summarizer import summarize
    from pithwise.summary import Sentence, Summary
    from pithwise.text.document import Document

__version__ = "0.1.0"
__all__ = [
    "ASRL",
    "Budget",
    "Document",
    "InputError",
    "MissingExtraError",
    "PithwiseError",
    "PithwiseWarning",
    "Sentence",
    "Summary",
    "UsageError",
    "load_policy",
    "read",
    "summarize",
    "summarize_many",
]

# Each name loads on first use, so that `pithwise --help` does not pay for NumPy.
_HOMES = {
    "ASRL": "methods.asrl",
    "Budget": "process.budget",
    "Document": "text.document",
    "Sentence": "summary",
    "Summary": "summary",
    "load_policy": "methods.loading",
    "read": "readers",
    "summarize": "summarizer",
    "summarize_many": "batch.many",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in ("methods", "rouge"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
