"""What commas set apart: non-restrictive clauses, appositives and routine attributions."""

import re
from collections.abc import Iterator

from pithwise.process.trims import english
from pithwise.process.trims.english import any_of
from pithwise.process.trims.guards import NEGATION, has_quotation
from pithwise.process.trims.speech import CONNECTIVES
from pithwise.text.document import Span

# The text between two commas, within one sentence. A comma in a number does not count.
_PHRASE = (
    r"(?>(?!--| [_–] )[^,;:.?!—]|[,.:](?=\w)|\.(?=,)"
    r"|(?:(?<=\b[A-Z])|(?<=\b[A-Z][a-z])|(?<=\b[A-Z]\w\w))\.)+?"
)
_BETWEEN_COMMAS = re.compile(rf" ?, (?=({_PHRASE})( ?, ))")
_LAST_PHRASE = re.compile(rf" ?, ({_PHRASE})(?= ?\.$)")
_SECOND_PREDICATE = re.compile(", (?=[a-z])")
_CONNECTIVE = re.compile(rf" ?, {any_of(CONNECTIVES)}( ?, )")

_RELATIVE = re.compile(any_of("who whose whom which") + "(?! (?:is|was) (?:that|to) )")
_EXAMPLES = re.compile(any_of("including such_as"))
_DESCRIPTION = re.compile(
    any_of(r"an? the one_of his her its their former also_known_as known_as based_in located_in born founded")
    + r"|(?:aged? )?\d{1,2}$"
)
_ROLE = re.compile(
    r"(?:[a-z-]+ ){0,2}"
    + any_of(
        r"president director chair\w* head chief professor spokes\w+ manager founder owner author editor"
    )
)
_RESULT = re.compile(
    any_of("making leaving bringing prompting forcing sparking marking resulting_in leading_to")
)
_ENDS_IN_NAME = re.compile(r"\b[A-Z][\w.'’-]+ [A-Z][\w.'’-]+$")
_AFTER_SAID = re.compile(r"\b(?:said|says|according to)(?: [A-Z][\w.'’-]*){2,4}$")

# An attribution goes only when all agree: a routine source, a routine matter, and no word of blame.
_ATTRIBUTION = re.compile(
    r"according to .+|(?:\S+ ){1,8}(?:said|says?|announced|reported|shows?|showed)"
    r"(?: (?:on )?(?:\w+day)| in a (?:statement|(?:news|press) release))*"
)
_ROUTINE_SOURCE = re.compile(
    r"(?i)\b" + any_of(r"""officials? authorities company ministry department agency office bureau service
    council organi[sz]ers forecasters meteorologists spokes\w+ statement release figures statistics data""")
)  # fmt: skip
_PLANNED = any_of(
    """(?:re)?open(?:ed)? closed? start begin end resume meet visit arrive h[oe]ld launch(?:ed)? buil[dt] last
    continue completed? published released announced"""
)
_HAPPENED = any_of(
    """scheduled forecast (?:re)?opened began resumed arrived rose fell increased decreased grew totall?ed
    evacuated cancell?ed postponed delayed occurred happened injured hospitali[sz]ed"""
)
_ROUTINE_MATTER = re.compile(rf"\b(?:(?:will|expected to) (?:be )?{_PLANNED}|{_HAPPENED})")
_CONTESTED = re.compile(
    r"(?i)\b" + any_of(r"""police sheriff\w* prosecut\w+ court attorney\w* lawyer\w* military army rebels?
    troops forces militants? terror\w* alleg\w+ accus\w+ suspect\w* blam\w+ charge[sd] arrest\w* illegal\w*
    crim\w+ fraud\w* brib\w+ corrupt\w* st(?:eal|ole)\w* theft kill\w* murder\w* attack\w* assault\w* abus\w+
    sho(?:t|ot\w*) bomb\w* fire violat\w+ fail\w* neglig\w+ fault lied? lying secret\w* drunk\w* because after
    detain\w* confess\w* investigat\w+ when by due caus\w+ should must would
    i we you our my he she him his her""")
)  # fmt: skip


def connectives(text: str) -> Iterator[Span]:
    """ "The plan, however, failed"."""
    for found in _CONNECTIVE.finditer(text):
        before, after = text[: found.start()], text[found.end() :]
        parts_a_clause = (
            english.ends_with_subject(before) and english.opens_with_verb(after) and "," not in before
        )
        if parts_a_clause or english.last_word(before) in english.AUXILIARIES | {"and", "but"}:
            yield found.span()
        elif _is_opening_phrase(before):
            yield found.start(), found.start(1)


def inner_modifier(text: str) -> Iterator[Span]:
    """A clause or an appositive between a subject and its verb: "Lee, who is 40, resigned"."""
    for found in _BETWEEN_COMMAS.finditer(text):
        before, phrase, after = text[: found.start()], found[1], text[found.end(2) :]
        if not _modifies(phrase, before) or not english.ends_with_subject(before):
            continue
        # With a second predicate further on, this comma may not be the one that closes the clause.
        is_unsure = any(english.opens_with_verb(part) for part in _SECOND_PREDICATE.split(after)[1:])
        if english.opens_with_verb(after) and not is_unsure and _is_one_subject(before):
            yield found.start(), found.end(2)


def trailing_modifier(text: str) -> Iterator[Span]:
    """A clause, an appositive or examples after a whole sentence: "It hit Lima, which lies in Peru"."""
    found = _LAST_PHRASE.search(text)
    if found is None:
        return
    before, phrase = text[: found.start()], found[1]
    if _AFTER_SAID.search(before) and "," in before:
        fits = _modifies(phrase, before)
    elif not english.is_whole_clause(before):
        fits = False
    elif _RESULT.match(phrase):
        fits = not any(word.endswith("ing") for word in english.words(before))
    elif phrase.startswith("where "):
        fits = english.last_word(before).istitle() and len(english.last_word(before)) > 2
    else:
        is_appositive = _ENDS_IN_NAME.search(before) and not re.search(r"^the | (?:and|or) ", phrase)
        fits = _modifies(phrase, before) and bool(
            is_appositive or _RELATIVE.match(phrase) or _EXAMPLES.match(phrase)
        )
    if fits:
        yield _to_the_stop(text, found)


def attribution(text: str) -> Iterator[Span]:
    """ "The road reopened, officials said". The source of a quotation, an opinion or a charge stays."""
    found = _LAST_PHRASE.search(text)
    if found is None or not _ATTRIBUTION.fullmatch(found[1]) or not _ROUTINE_SOURCE.search(found[1]):
        return
    claim = text[: found.start()]
    if english.first_word(found[1]) in {*english.CONJUNCTIONS, *english.PREPOSITIONS, "who", "which"}:
        return
    is_contested = _CONTESTED.search(text) or NEGATION.search(text) or has_quotation(text)
    if _ROUTINE_MATTER.search(claim) and not is_contested and english.has_verb(claim):
        yield _to_the_stop(text, found)


def _modifies(phrase: str, before: str) -> bool:
    if _RELATIVE.match(phrase):
        return True
    is_role = _ROLE.match(phrase) and english.last_word(before).istitle()
    is_phrase = _EXAMPLES.match(phrase) or _DESCRIPTION.match(phrase) or is_role
    return bool(is_phrase) and not english.has_verb(phrase)


def _is_opening_phrase(before: str) -> bool:
    return english.first_word(before) in english.PREPOSITIONS and "," not in before


def _is_one_subject(before: str) -> bool:
    """Whether no earlier comma is left open, as in "Lee of Salem, Oregon, a nurse, said"."""
    *earlier, last = before.split(", ")
    if not earlier:
        return len(last.split()) > 1 or english.first_word(last) not in ("today", "yesterday", "now", "then")
    return len(earlier) == 1 and english.is_introduction(earlier[0]) and len(last.split()) > 1


def _to_the_stop(text: str, found: re.Match[str]) -> Span:
    # "Acme Inc." has a stop of its own.
    return found.start(), len(text) if text[: found.start()].endswith(".") else found.end()
