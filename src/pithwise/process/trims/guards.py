"""What no trim may drop, whichever rule proposes it."""

import re

from pithwise.process.trims.english import any_of

NEGATION = re.compile(
    r"n['’]t\b|\b" + any_of("no not never none nobody nothing nowhere neither nor cannot without non hardly"),
    re.IGNORECASE,
)
_CONDITION = """if unless until when whenever whether provided providing assuming depending pending except
    excluding only condition subject_to as_long_as in_case otherwise optional optionally
    but although though albeit"""
_HEDGE = r"""may(?!_\d) might could perhaps maybe possibl[ey] probabl[ey] (?:un)?likely apparent(?:ly)?
    presum\w+ suppos\w+ purport\w+ suspect\w* seem\w* unconfirmed unproven unverified disputed false(?:ly)?
    wrongly retracted scarcely barely rarely seldom den(?:y|ies|ied|ying)"""
_SOURCE = r"""said says? saying told tells according alleg\w+ accus\w+ claim\w* report(?:s|ed|edly) wrote
    writes testif\w+ quot\w+ cit(?:ed|ing) sources? believe[sd]? anonym\w+"""
_QUALIFIER = re.compile(r"\b" + any_of(f"{_CONDITION} {_HEDGE}"), re.IGNORECASE)
_ATTRIBUTION = re.compile(r"\b" + any_of(_SOURCE), re.IGNORECASE)
_DOUBLE_QUOTE = re.compile("``|''|[\"“”„«»「」]")
_SINGLE_QUOTATION = re.compile(
    r"(?<!\S)['‘`](?!(?:[smd]|re|ll|ve|em)\b)\w(?:.*['’](?!\w)|.*)|^.*[,.!?]['’](?!')"
)


def has_quotation(text: str) -> bool:
    return bool(_DOUBLE_QUOTE.search(text) or _SINGLE_QUOTATION.search(text))


def may_drop(text: str, start: int, end: int, *, is_attribution: bool = False) -> bool:
    dropped = text[start:end]
    # An opening "But" joins the sentence to another, and qualifies nothing in it.
    inner = re.sub(r"(?i)\bbut\b", "", dropped) if start == 0 else dropped
    if NEGATION.search(dropped) or _QUALIFIER.search(inner):
        return False
    if not is_attribution and _ATTRIBUTION.search(dropped):
        return False
    if any(dropped.count(left) != dropped.count(right) for left, right in ("()", "[]", "{}")):
        return False
    return not _is_quoted(text, start) and not _is_quoted(text, end)


def _is_quoted(text: str, position: int) -> bool:
    """A quotation's words stay as they were said. With an unmatched mark, any word may be quoted."""
    marks = [mark.start() for mark in _DOUBLE_QUOTE.finditer(text)]
    if len(marks) % 2 or sum(mark < position for mark in marks) % 2:
        return True
    return any(found.start() < position < found.end() for found in _SINGLE_QUOTATION.finditer(text))
