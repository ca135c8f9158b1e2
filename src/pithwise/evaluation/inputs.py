"""The examples and systems of an evaluation, from each form in which a caller can give them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pithwise.batch import BadRecord, Columns, Example, read_corpus
from pithwise.batch.example import to_example
from pithwise.errors import InputError, UsageError
from pithwise.evaluation.summaries import Given, read_summaries
from pithwise.files import StrPath
from pithwise.methods import DEFAULT
from pithwise.methods.loading import resolve_method
from pithwise.methods.method import Method

Corpus = StrPath | Iterable[Example | Mapping[str, Any]]
Methods = str | Method | Sequence[str | Method] | Mapping[str, str | Method]
Summaries = StrPath | Sequence[StrPath] | Mapping[str, Iterable[str]]


def name_methods(methods: Methods, policy: Any, has_summaries: bool) -> dict[str, str | Method]:
    """A policy stands for the method that it was trained for, and joins the others if that is not named."""
    named: dict[str, str | Method] = {}
    if isinstance(methods, Mapping):
        named |= methods
    else:
        for method in [methods] if isinstance(methods, str | Method) else methods:
            name = method if isinstance(method, str) else resolve_method(method, None).name
            if named.setdefault(name, method) != method:
                raise UsageError(f"two methods are called {name}: pass a dict that gives each a name")
    is_default = not named and not has_summaries
    if policy is not None:
        trained = resolve_method(None, policy)
        keys = [key for key, method in named.items() if method == trained.name]
        if not keys and trained.name in named:
            raise UsageError("give a method object or a policy, not both")
        named |= dict.fromkeys(keys or [trained.name], trained)
    return {**(named or {DEFAULT: DEFAULT}), "lead": "lead"} if is_default else named


def load_examples(corpus: Corpus, name: str) -> list[Example]:
    examples = []
    records = read_corpus(corpus) if isinstance(corpus, str | os.PathLike) else corpus
    for number, record in enumerate(records, 1):
        origin = f"example {number}"
        example = record if isinstance(record, Example) else to_example(record, Columns(), number, origin)
        if isinstance(example, BadRecord):
            raise InputError(f"{origin}: {example.problem}")
        if not example.references:
            raise InputError(
                f"{example.origin or origin}: no reference; add one, or name it with --reference-column"
            )
        examples.append(
            replace(example, documents=_several(example.documents), references=_several(example.references))
        )
    if not examples:
        raise InputError(f"{name} holds no examples")
    return examples


def _several(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def load_summaries(
    summaries: Summaries, examples: list[Example], methods: Iterable[str]
) -> dict[str, list[Given]]:
    given: dict[str, list[Given]] = {}
    if isinstance(summaries, Mapping):
        for name, column in summaries.items():
            texts = [] if isinstance(column, str | Mapping) else list(column)
            if len(texts) != len(examples) or not all(isinstance(text, str) for text in texts):
                raise UsageError(
                    f"summaries[{name!r}] must list {len(examples):,} texts, one for each example"
                )
            if name in methods:
                raise UsageError(f"{name} names both a method and some summaries")
            given[name] = list(map(Given, texts))
        return given
    for path in dict.fromkeys([summaries] if isinstance(summaries, str | os.PathLike) else summaries):
        for name, found in read_summaries(path, examples).items():
            given[f"{name} ({path})" if name in given or name in methods else name] = found
    return given


def choose_baseline(chosen: str | None, names: list[str]) -> str | None:
    if chosen is not None and chosen not in names:
        raise UsageError(f"the baseline {chosen!r} is not among those scored: {', '.join(names)}")
    if len(names) == 1:
        return None
    return chosen or next((name for name in names if name.lower() == "lead"), names[0])
