"""Words that only keep talk or prose moving: fillers, stutters, opening connectives."""

import re
from collections.abc import Iterator

from pithwise.process.trims import english
from pithwise.process.trims.english import any_of
from pithwise.process.trims.guards import NEGATION
from pithwise.text.document import Span

CONNECTIVES = """however moreover furthermore additionally in_addition meanwhile nevertheless nonetheless
    therefore thus hence consequently indeed in_fact of_course for_example for_instance in_particular
    on_the_other_hand in_contrast by_contrast similarly likewise in_other_words after_all"""
_OPENERS = """also still besides further finally lastly specifically more_specifically as_a_result even_so
    at_the_same_time to_this_end in_short in_summary in_conclusion interestingly importantly notably
    unfortunately fortunately surprisingly actually basically obviously frankly honestly anyway by_the_way
    first_of_all well now okay ok oh yeah alright all_right look so and but yet you_know i_mean"""
_OPENING = re.compile(
    rf"(?:{any_of(f'{CONNECTIVES} {_OPENERS}')} ?, "
    r"|(?:in this (?:paper|work|article)|here) ?, (?=we )"
    r"|(?:and|but) (?!(?:for|so|yet|then|if|what|how|why)\b)"
    r"|(?:so|yet|okay|well|thus|hence|i mean) (?=(?:i|we|he|she|they|you|it|the|there|this)\b))+",
    re.IGNORECASE,
)
_SOUND = re.compile(
    r"[{\[(<]"
    + any_of(r"\w*sound disf\w+ gap pause comment noise laugh\w* applause music cough\w* sighs? crosstalk")
    + r"[}\])>]",
    re.IGNORECASE,
)
_HESITATION = r"(?<![\w'’-])(?<!- )(?:[Uu]h+|[Uu]m+|[Ee]rm|er|[Hh]mm+|Mm+|[Aa]h)(?![\w'’-]| -)"
_FILLERS = re.compile(
    rf"(?:{_HESITATION}(?: ?,)? ?|(?<=, )(?:you know|I mean|like|well) ?, )+(?<![^ ,])"
    rf"|(?:{_HESITATION} ?)+(?=[.?!])"
)
_STUTTER = re.compile(
    r"(?<![\w'’-])((?:i|we|you|he|she|it|they|the|a|an|and|but|of|for|with|to|this|that|there|what|my|our)"
    r"(?: ?['’]\w+)?(?: [\w'’]+){0,3}?)( ?,| -+)? (?=\1(?![\w-]))",
    re.IGNORECASE,
)
# These can end one phrase and begin the next: "if you drop it, it breaks".
_MAY_DOUBLE = frozenset("it you that this there to for with of a".split())
_INTENSIFIER = re.compile(r"(?<=\w )(?:really|actually|basically|very) (?!(?:much|well|own|same)\b)(?=[a-z])")
_SUBJECT = any_of("i we he she they it there the an? his her its their")
_REPORTED = any_of("said says announced reported confirmed")
_OCCASION = r"(?: (?:on )?(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day| in a statement)"
_WORDY = re.compile(
    rf"\b{_REPORTED}(?:({_OCCASION}*(?: that)?)(?= {_SUBJECT})|({_OCCASION}+)(?= that | ?\.$))"
    r"|(?<!put)(?<!things)(?<!is)( in order)(?= to )|( a total of)(?= \$? ?\d)"
)


def sounds(text: str) -> Iterator[Span]:
    """A transcriber's notes of what is not speech: "[laughter]"."""
    for found in _SOUND.finditer(text):
        if not text[: found.start()][-1:].strip():
            yield _with_spare_comma(text, *found.span())


def fillers(text: str) -> Iterator[Span]:
    for found in _FILLERS.finditer(text):
        start, end = found.span()
        before, after = text[:start].rstrip(), text[end:]
        if before.endswith(",") and not _needs_comma(before[:-1], after):
            start = len(before) - 1
        yield start, end


def stutters(text: str) -> Iterator[Span]:
    """The first copy in "we we" or "it's a, it's a"."""
    for found in _STUTTER.finditer(text):
        is_ambiguous = found[1].lower() in _MAY_DOUBLE and (found[2] or found[1] in ("that", "you", "it"))
        is_name = text[found.end()].isupper() and english.first_word(found[1]) != "i"
        is_emphasis = (
            found[1].lower() == f"and {english.last_word(text[: found.start()])}"
        )  # on and on and on
        if not is_name and not is_emphasis and (found.start() == 0 or not is_ambiguous):
            yield found.span()


def opening(text: str) -> Iterator[Span]:
    """ "However, " and the like, which point at a sentence that the summary may lack."""
    found = _OPENING.match(text)
    if found and english.first_word(text[found.end() :]) not in english.CONJUNCTIONS | {"too"}:
        yield found.span()


def intensifiers(text: str) -> Iterator[Span]:
    # "Not very good" is not "not good", nor is "a very old" "a old".
    for found in _INTENSIFIER.finditer(text):
        before = english.last_word(text[: found.start()]).lower()
        if before not in english.DETERMINERS and not NEGATION.search(text):
            yield found.span()


def wordiness(text: str) -> Iterator[Span]:
    """ "said (on Monday that) it", "(in order) to", "(a total of) 12"."""
    for found in _WORDY.finditer(text):
        if found.lastindex and found[found.lastindex]:
            yield found.span(found.lastindex)


def _needs_comma(before: str, after: str) -> bool:
    """Whether a comma would stand between these if the filler had never been said."""
    leans_on = english.last_word(before).lower() in english.FUNCTION_WORDS - {"it", "that", "there"}
    if leans_on or english.opens_with_verb(after) or after[:1] in ".?!":
        return False
    goes_on = english.first_word(after) in english.DETERMINERS | english.PREPOSITIONS
    return not goes_on or english.has_verb(after) or not english.has_verb(before.rpartition(", ")[2])


def _with_spare_comma(text: str, start: int, end: int) -> Span:
    comma = re.match(r" ?[,.](?= )", text[end:])
    return start, end + (comma.end() if comma and text[:start].rstrip()[-1:] in ",.?!" else 0)
