"""Grammatical trims: shorter forms of a sentence that say the same thing."""

import re
from dataclasses import replace

from pithwise.text.source import Source
from pithwise.text.unit import Unit

_CITATION = re.compile(r" \[\d+(?:[,–-] ?\d+)*\](?=[.,;])")


def trims(unit: Unit, language: str) -> list[Unit]:
    """A few distinct shortened forms, the most trimmed last; none if nothing can safely go."""
    edges = [0, *(edge for found in _CITATION.finditer(unit.text) for edge in found.span()), len(unit.text)]
    return [unit.keep(zip(edges[::2], edges[1::2], strict=True))] if len(edges) > 2 else []


def trim_source(source: Source) -> Source:
    """The same source, with every unit in its most trimmed form."""
    shortest = [[unit, *trims(unit, source.languages[unit.document])][-1] for unit in source.occurrences]
    return replace(source, occurrences=shortest)
