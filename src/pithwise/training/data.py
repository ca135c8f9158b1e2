"""Training examples: read, checked, named by hash, and split."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pithwise.batch import Example, read_corpus
from pithwise.errors import InputError, UsageError
from pithwise.evaluation.statistics import source_groups
from pithwise.files import StrPath

Corpora = StrPath | Iterable[StrPath] | Iterable[Example]

_DEV_SHARE, _MOST_DEV = 0.2, 500


def listed(corpora: Corpora) -> list[Any]:
    is_one = isinstance(corpora, str | os.PathLike | Example) or not isinstance(corpora, Iterable)
    return [corpora] if is_one else list(corpora)  # type: ignore[arg-type]


def load_examples(
    corpora: Corpora, reading: Mapping[str, Any], need_references: bool = True
) -> tuple[list[Example], list[dict[str, Any]]]:
    """The examples, and the name and SHA-256 of each corpus. `reading` is passed to `read_corpus`."""
    items = listed(corpora)
    if not items:
        raise UsageError("there are no examples to learn from")
    if all(isinstance(item, Example) for item in items):
        return [_checked(item, need_references) for item in items], [
            {"name": "examples", "sha256": digest(items)}
        ]
    examples, names = [], []
    for path in items:
        if not isinstance(path, str | os.PathLike):
            raise UsageError(
                f"a corpus is a path or a list of pithwise.batch.Example, not {type(path).__name__}"
            )
        found = [_checked(example, need_references) for example in read_corpus(path, **reading)]
        if not found:
            raise InputError(f"{path}: no examples")
        examples += found
        names.append({"name": Path(path).name, "sha256": _file_digest(Path(path)) or digest(found)})
    return examples, names


def digest(examples: Iterable[Example]) -> str:
    """Of all that learning depends on."""
    sha = hashlib.sha256()
    for example in examples:
        sha.update(json.dumps([[*example.documents], example.query, [*example.references]]).encode())
    return sha.hexdigest()


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Hold out a fifth, up to 500. Examples that share a document stay on one side, if they can."""
    if len(examples) < 2:
        raise InputError("one example is too few to hold any out: add more, or give a dev corpus")
    wanted = min(_MOST_DEV, max(1, round(_DEV_SHARE * len(examples))))
    for groups in (source_groups(example.documents for example in examples), range(len(examples))):
        labels, sizes = np.unique(groups, return_counts=True)
        held, count = set(), 0
        for index in np.random.default_rng([seed, 2]).permutation(len(labels)):
            if count < wanted and count + sizes[index] <= len(examples) / 2:
                held.add(int(labels[index]))
                count += sizes[index]
        if count >= wanted / 2:
            break
    pairs = list(zip(examples, groups, strict=True))
    return [one for one, group in pairs if group not in held], [one for one, group in pairs if group in held]


def _checked(example: Example, need_references: bool) -> Example:
    origin = example.origin or f"example {example.id}"
    for role, texts in (("documents", example.documents), ("references", example.references)):
        if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
            raise UsageError(f"{origin}: {role} must be a list of texts")
    if not any(map(_has_words, example.documents)):
        raise InputError(f"{origin}: no words to summarize")
    if need_references and not any(map(_has_words, example.references)):
        raise InputError(f"{origin}: no reference summary to learn from (see --reference-column)")
    return example


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _file_digest(path: Path) -> str | None:
    """None for a pipe, which cannot be read twice."""
    if str(path) == "-" or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
