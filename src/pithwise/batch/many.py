"""`summarize` over any iterable."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pithwise.batch.example import Example, is_missing
from pithwise.batch.parallel import CRASH, parallel_map
from pithwise.errors import InputError, PithwiseWarning, UsageError
from pithwise.summary import Length, Summary

if TYPE_CHECKING:
    from pithwise.summarizer import Summarizer
    from pithwise.text.source import Input

_SPENT = object()


def summarize_many(
    inputs: "Iterable[Input | Example]",
    *,
    query: str | Iterable[str | None] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    errors: Literal["raise", "warn"] = "raise",
    **options: Any,
) -> Iterator[Summary]:
    """One summary for each input, lazily and in order. `options` are those of `summarize`.

    `query` is one question for all, or one for each input. With `errors="warn"`, an input that cannot be
    summarized gives a warning and an empty summary, so that the results stay in step with the inputs.
    """
    from pithwise.summarizer import Summarizer

    # Iterating over a text gives its letters, and over a table the names of its columns.
    is_whole = isinstance(inputs, str | bytes | Mapping) or hasattr(type(inputs), "columns")
    if is_whole or not (isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")):
        raise UsageError(f"summarize_many takes a list or a column of texts, not {type(inputs).__name__}")
    if not isinstance(query, Iterable | None) and not hasattr(query, "__getitem__"):
        raise UsageError(f"query must be a str, or one for each input, not {type(query).__name__}")
    if errors not in ("raise", "warn"):
        raise UsageError(f'errors must be "raise" or "warn", not {errors!r}')
    work = _Work(Summarizer(**options), errors)
    return parallel_map(work, _items(inputs, query), jobs=jobs, scheduler=scheduler, on_crash=work.crashed)


class _Item(NamedTuple):
    documents: Any
    query: Any
    origin: str


def _items(inputs: Iterable[Any], query: str | Iterable[Any] | None) -> Iterator[_Item]:
    queries = None if query is None or isinstance(query, str) else iter(query)
    for index, given in enumerate(inputs):
        question = query if queries is None else next(queries, _SPENT)
        if question is _SPENT:
            raise UsageError(f"there are {index} queries but more inputs")
        if isinstance(given, Example):
            yield _Item(given.documents, given.query or _plain(question), given.origin or f"input {index}")
        else:
            documents = _plain(given)
            yield _Item("" if documents is None else documents, _plain(question), f"input {index}")
    if queries is not None and next(queries, _SPENT) is not _SPENT:
        raise UsageError("there are more queries than inputs")


def _plain(cell: Any) -> Any:
    """A cell of an Arrow or pandas column as a Python value; None if it is empty."""
    if hasattr(cell, "as_py"):
        cell = cell.as_py()
    if is_missing(cell) or type(cell).__name__ == "NAType":
        return None
    return list(cell) if isinstance(cell, Iterator) else cell


@dataclass(frozen=True)
class _Work:
    summarizer: "Summarizer"
    errors: str

    def __call__(self, item: _Item) -> Summary:
        try:
            return self.summarizer(item.documents, item.query)
        except (InputError, UsageError) as error:
            return self._failed(item, error)

    def crashed(self, item: _Item) -> Summary:
        return self._failed(item, InputError(CRASH))

    def _failed(self, item: _Item, error: InputError | UsageError) -> Summary:
        message = f"{item.origin}: {error}"
        if self.errors == "raise":
            raise (InputError if isinstance(error, InputError) else UsageError)(message) from error
        warnings.warn(message, PithwiseWarning, stacklevel=2)
        return Summary([], self.summarizer.method.name, "und", None, Length("words", 0, None))
