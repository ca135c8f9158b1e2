"""Grammatical trims: shorter forms of a sentence that claim nothing that it did not.

A rule proposes spans to drop. `guards` has the last word on each.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from pithwise.process.trims import asides, clauses, speech
from pithwise.process.trims.guards import may_drop
from pithwise.text.blocks import NUMBERING, SPEAKER
from pithwise.text.document import Span
from pithwise.text.source import Source
from pithwise.text.unit import Unit, identity
from pithwise.text.words import count_words

__all__ = ["trim_source", "trims"]

Rule = Callable[[str], Iterable[Span]]

# Each stage gives one form, and goes on from the one before: noise, then asides, then clauses.
_ENGLISH: tuple[tuple[Rule, ...], ...] = (
    (asides.dateline, speech.sounds, speech.fillers, speech.stutters, speech.opening, asides.citations),
    (asides.parentheses, asides.dashes, clauses.connectives, clauses.attribution, speech.intensifiers),
    (clauses.inner_modifier, clauses.trailing_modifier, clauses.attribution, speech.wordiness),
)
_ANY_LANGUAGE: tuple[tuple[Rule, ...], ...] = ((asides.dateline, asides.closing_citations),)
_FEWEST_WORDS = 3
# The rules reason about one sentence. A unit longer than this, in characters, is none.
_LONGEST = 1500


def trims(unit: Unit, language: str) -> list[Unit]:
    """A few distinct shortened forms, the most trimmed last; none if nothing can safely go."""
    if unit.is_heading or len(unit.text) > _LONGEST:
        return []
    forms = [unit]
    for stage in _ENGLISH if language == "en" else _ANY_LANGUAGE:
        form = forms[-1]
        for rule in stage:
            form = _apply(rule, form)
        if form is not forms[-1]:
            forms.append(form)
    return forms[1:]


def trim_source(source: Source) -> Source:
    """The same source, with every unit in its most trimmed form that is no other unit's text."""
    taken = {identity(unit.text) for unit in source.units}
    shortest: dict[int, Unit] = {}
    occurrences = []
    for unit in source.occurrences:
        forms = trims(unit, source.languages[unit.document])
        if unit.number not in shortest:
            free = (form for form in reversed(forms) if identity(form.text) not in taken)
            shortest[unit.number] = next(free, unit)
            taken.add(identity(shortest[unit.number].text))
        wanted = identity(shortest[unit.number].text)
        occurrences.append(next((form for form in forms if identity(form.text) == wanted), unit))
    return replace(source, occurrences=occurrences)


def _apply(rule: Rule, unit: Unit) -> Unit:
    # A speaker's name or an item's number stays, and the sentence starts after it.
    label = (SPEAKER if unit.speaker else NUMBERING).match(unit.text)
    offset = label.end() if label else 0
    text = unit.text[offset:]
    edges = [0]
    for start, end in rule(text):
        if start >= edges[-1] and may_drop(text, start, end, is_attribution=rule is clauses.attribution):
            edges += [start, end]
    if len(edges) == 1:
        return unit
    kept = list(zip(edges[::2], [*edges[1::2], len(text)], strict=True))
    words = [word for start, end in kept for word in text[start:end].split() if any(map(str.isalnum, word))]
    if count_words(" ".join(words)) < _FEWEST_WORDS:
        return unit
    # "mRNA" and "iPhone" keep their spelling.
    capitalize = not label and not text[0].islower() and words[0].islower()
    spans = [(0, offset), *((offset + start, offset + end) for start, end in kept)]
    return unit.keep(spans, capitalize=capitalize)
