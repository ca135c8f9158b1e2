"""One example of a corpus, and how a record's columns become one."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pithwise.errors import InputError

FORMAT_VERSION = 1

# The columns that are found without being named. The first of each is the corpus format's own.
USUAL_NAMES = {
    "text": ("documents", "document", "text", "texts", "article", "articles", "content", "body"),
    "reference": ("references", "reference", "summary", "summaries", "highlights", "target"),
    "query": ("query", "question"),
    "id": ("id",),
}


@dataclass(frozen=True)
class Example:
    """`id` is the record's own, or else its number from 1. `origin` names its file and line."""

    id: str | int
    documents: Sequence[str]
    query: str | None = None
    references: Sequence[str] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)
    origin: str = field(default="", compare=False)


@dataclass(frozen=True)
class BadRecord:
    """A record that is no example, and why."""

    id: str | int
    problem: str
    origin: str


@dataclass(frozen=True)
class Columns:
    """Which columns hold what. Several text columns are several documents; references likewise."""

    text: str | Sequence[str] | None = None
    reference: str | Sequence[str] | None = None
    query: str | None = None
    id: str | None = None

    def __post_init__(self) -> None:
        for role, names in vars(self).items():
            if names is not None and not isinstance(names, str):
                object.__setattr__(self, role, tuple(names))

    def named(self, role: str) -> tuple[str, ...]:
        names = getattr(self, role)
        return (names,) if isinstance(names, str) else names or ()

    def has_text(self, header: Iterable[str]) -> bool:
        wanted = self.named("text") or USUAL_NAMES["text"]
        return not {*map(fold, wanted)}.isdisjoint(map(fold, header))

    def check_named(self, header: Sequence[str]) -> None:
        present = {*map(fold, header)}
        for role in USUAL_NAMES:
            for name in self.named(role):
                if fold(name) not in present:
                    raise InputError(f"no column {name!r} for --{role}-column; found {listing(header)}")

    def check(self, header: Sequence[str]) -> None:
        """For a table, where what the header lacks every row lacks."""
        self.check_named(header)
        self.text_columns(tuple(header))

    def text_columns(self, header: tuple[str, ...]) -> tuple[str, ...]:
        found = _find(self, header)["text"]
        if not found:
            wanted = repr((self.named("text") or USUAL_NAMES["text"])[0])
            raise InputError(f"no {wanted} among {listing(header)}; name the text with --text-column")
        if len(found) > 1 and not self.text:
            raise InputError(f"the text could be any of {listing(found)}; name it with --text-column")
        return found


def fold(name: str) -> str:
    """Column names match whatever their case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold())) or name


def listing(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names[:12]] + ["…"] * (len(names) > 12)
    return ", ".join(shown) or "no columns"


@lru_cache(maxsize=64)
def _find(columns: Columns, header: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    def spelled(name: str) -> list[str]:
        return [name] if name in header else [key for key in header if fold(key) == fold(name)][:1]

    found = {
        role: tuple(key for name in columns.named(role) for key in spelled(name)) for role in USUAL_NAMES
    }
    taken = {key for role, keys in found.items() if role != "id" for key in keys}
    for role, names in USUAL_NAMES.items():
        if not columns.named(role):
            keys = [key for name in names for key in spelled(name) if key not in taken]
            is_ambiguous = role == "text" and keys and fold(keys[0]) != names[0]
            found[role] = tuple(keys if is_ambiguous else keys[:1])
    return found | {"meta": tuple(spelled("meta")), "version": tuple(spelled("format_version"))}


def to_example(record: Any, columns: Columns, number: int, origin: str) -> Example | BadRecord:
    if not isinstance(record, dict):
        return BadRecord(number, f'a record is an object with "documents", not {_kind(record)}', origin)
    if not columns.text and _is_bioasq(record):
        record = _from_bioasq(record)
    header = tuple(record)
    found = _find(columns, header)

    def value(role: str) -> Any:
        return next((record[key] for key in found[role] if not is_missing(record[key])), None)

    given_id = value("id")
    identifier = number if given_id is None else given_id if type(given_id) is int else str(given_id)
    try:
        if (version := value("version")) not in (None, FORMAT_VERSION, str(FORMAT_VERSION)):
            raise InputError(f"format_version {version!r:.20} is not known; upgrade pithwise")
        documents = [text for key in columns.text_columns(header) for text in _texts(record[key], key)]
        if not any(text and not text.isspace() for text in documents):
            raise InputError(f"no words to summarize in {listing(found['text'])}")
        if not isinstance(query := value("query"), str | None):
            raise InputError(f"{found['query'][0]!r} must be text, not {_kind(query)}")
        references = [text for key in found["reference"] for text in _texts(record[key], key) if text.strip()]
    except InputError as error:
        return BadRecord(identifier, str(error), origin)
    meta = value("meta")
    if not isinstance(meta, dict):
        meta = {} if meta is None else {"meta": meta}
    return Example(identifier, documents, query, references, meta, origin)


def is_missing(value: Any) -> bool:
    """Tables spell an empty cell as null, NaN or blank."""
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and math.isnan(value))


def _texts(value: Any, key: str) -> list[str]:
    if is_missing(value):
        return []
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and "text" not in item:
            raise InputError(f'{key!r} holds an object with no "text"')
        text = item["text"] if isinstance(item, dict) else item
        if not isinstance(text, str):
            raise InputError(f"{key!r} must be text or a list of texts, but holds {_kind(text)}")
        texts.append(text)
    return texts


def _is_bioasq(record: dict[str, Any]) -> bool:
    has_addresses = "documents" in record and record.get("type") in ("yesno", "factoid", "list", "summary")
    return "body" in record and (has_addresses or "snippets" in record or "ideal_answer" in record)


def _from_bioasq(question: dict[str, Any]) -> dict[str, Any]:
    """BioASQ's own `documents` are addresses; the text is in the snippets."""
    return question | {
        "documents": question.get("snippets"),
        "query": question["body"],
        "references": question.get("ideal_answer"),
        "meta": {"type": question.get("type")},
    }


def _kind(value: Any) -> str:
    kinds = {dict: "an object", list: "a list", str: "text", int: "a number", float: "a number"}
    return "null" if value is None else kinds.get(type(value), f"a {type(value).__name__} value")
