"""What punctuation sets apart: datelines, citations, parentheses and pairs of dashes."""

import re
from collections.abc import Iterator

from pithwise.process.trims import english
from pithwise.process.trims.english import any_of
from pithwise.process.trims.guards import has_quotation
from pithwise.text.datelines import DATELINE
from pithwise.text.document import Span

# A label in capitals looks like a place, but is part of the message.
_LABEL = re.compile(any_of("WARNING CAUTION DANGER FALSE MYTH FAKE RUMOU?R OPINION SATIRE CORRECTION DRAFT"))

_NUMBERS = r"\[\d{1,3}(?: ?[,;–-] ?\d{1,3})*\]"
_AUTHOR_YEAR = r"[(\[](?:e\.g\.,? |see )?[A-ZÀ-Þ][^()\[\]]{1,200}[, ] ?(?:19|20)\d\d[a-z]?[)\]]"
_CITATION = re.compile(rf" ?(?:{_NUMBERS}(?:,? ?{_NUMBERS})*| {_AUTHOR_YEAR})(?= |[.,;:。]|$)")
_PARENTHESIS = re.compile(r" \(((?:[^()]|\([^()]*\))+)\)(?= |[.,;:]|$)")
# After these, what is in brackets is the object: "as in [3]", "we follow (Lee, 2001)".
_TAKES_OBJECT = re.compile(
    r"(?i)" + any_of(r"see cf follow\w* us(?:e|es|ed|ing) extend\w* include\w* including e?g i?e both namely")
    + "|" + any_of(r"equations? eqs? formulas? examples? sentences? refs? references? interval range")
)  # fmt: skip
_ILLUSTRATION = re.compile(
    any_of(r"e\.g i\.e see cf such_as for_example for_instance including also_\w+ who which")
)
_NOT_SIGNIFICANT = re.compile(r"(?i)\bp ?(?:>|= ?0?[.·](?:0[5-9]|[1-9]))|\bn\.?s\b")
_ACRONYM = re.compile(r"\w*[A-Z][\w-]*")
_DASHES = re.compile(r" ?(?:--|—) ?| [–_] ")
_DASHED_ASIDE = re.compile(any_of("an? the one_of including such_as like which who whose"))


def dateline(text: str) -> Iterator[Span]:
    """ "OSLO (Wire) -- ", before the first sentence of a news story."""
    found = DATELINE.match(text)
    if found and not _LABEL.match(text) and len(text[found.end() :].split()) >= 6:
        # Between two dashes lies an aside to a subject in capitals.
        is_subject = "(" not in found[0] and "," not in found[0] and _DASHES.search(text, found.end(), 70)
        if not is_subject:
            yield found.span()


def citations(text: str) -> Iterator[Span]:
    """ "[3, 4]" and "(Lee, 2001)", unless the grammar needs one or it is a quotation's source."""
    for found in _CITATION.finditer(text):
        before = text[: found.start()]
        # Without a space before it, a bracket is an index, unless it follows the sentence's own mark.
        is_index = found[0][0] != " " and not before.endswith((".", ","))
        if not is_index and not has_quotation(text) and _stands_without(before, text[found.end() :]):
            yield found.span()


def closing_citations(text: str) -> Iterator[Span]:
    """Note numbers after the full stop, which no language's grammar needs."""
    for found in _CITATION.finditer(text):
        is_after_stop = found.end() == len(text) and text[: found.start()].endswith((".", "。", "।"))
        if is_after_stop and not has_quotation(text):
            yield found.span()


def parentheses(text: str) -> Iterator[Span]:
    for found in _PARENTHESIS.finditer(text):
        inner, before = found[1].strip(), text[: found.start()]
        if not _stands_without(before, text[found.end() :]) or not _is_aside(inner):
            continue
        if not has_quotation(before):
            yield found.span()


def dashes(text: str) -> Iterator[Span]:
    """ "Methane -- a greenhouse gas -- leaks"."""
    marks = list(_DASHES.finditer(text))
    if len(marks) != 2:
        return
    first, second = marks
    before, inner, after = text[: first.start()], text[first.end() : second.start()], text[second.end() :]
    is_phrase = inner.startswith("wh") or not english.has_verb(inner)
    resumes = english.opens_with_verb(after) or english.first_word(after) in {*english.PREPOSITIONS, "and"}
    if _DASHED_ASIDE.match(inner) and is_phrase and resumes and _stands_without(before, after):
        yield first.start(), second.end()


def _stands_without(before: str, after: str) -> bool:
    """Whether the words before an aside do not lean on it."""
    word = english.last_word(before)
    if not word or word.lower() in english.FUNCTION_WORDS or _TAKES_OBJECT.fullmatch(word):
        return False
    if before.endswith((",", ";", ":", "=", "∈")) or before.count("(") > before.count(")"):
        return False
    # In "earlier work showed [3] is wrong", the brackets are a subject.
    return not (english.opens_with_verb(after.lstrip()) and english.opens_with_verb(word))


def _is_aside(inner: str) -> bool:
    """Not a label, a formula, an acronym that later sentences use, or a word that narrows the claim."""
    if _NOT_SIGNIFICANT.search(inner):
        return False
    if _ILLUSTRATION.match(inner):
        return True
    if re.fullmatch(r"\w{1,3}|[\d.]{1,3}\w?|\w{1,2}(?:, ?\w{1,2})+", inner) or _ACRONYM.fullmatch(inner):
        return False
    opening = english.first_word(inner)
    if opening in english.FUNCTION_WORDS - english.DETERMINERS - {"about"}:
        return False
    return (
        not inner.islower() or any(map(str.isdigit, inner)) or "," in inner or opening in ("a", "an", "the")
    )
