"""What a reader would mind in a sentence that is taken out of its place."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pithwise.text.blocks import is_closed
from pithwise.text.terms import Floats
from pithwise.text.unit import Unit

# Openings that point back to what was said before.
_LEANING = {
    "en": r"however|but|and|or|nor|also|so|yet|thus|therefore|moreover|furthermore|further,|meanwhile|instead"
    r"|still|then|nevertheless|nonetheless|besides|otherwise|consequently|additionally|hence|similarly"
    r"|likewise|finally|lastly|second(?:ly)?,|third(?:ly)?,|next,|indeed|accordingly|conversely|rather,"
    r"|specifically|namely|plus,|again|anyway|because of th\w+|even so|in (?:addition,|contrast,|particular"
    r"|fact|turn|other words|doing so|that case|this (?:way|case|context|setting)|response,)|by contrast"
    r"|for (?:example|instance|this|that)|as (?:a result,|such)|on the (?:other hand|contrary)"
    r"|at the same time|(?:to|towards?) (?:this|that) end|to (?:do|address|solve|overcome|achieve) (?:this|so|these|that)"
    r"|(?:despite|after|with|from|based on|using|given) (?:this|that|these)|which|another|the (?:latter|other)"
    r"|he|she|they|his|her|their|its|him|them|such|neither|both(?= (?:are|were|have|had|men|sides))"
    r"|it(?! (?:is|was|has been) (?:\w+ ){1,3}(?:that|to|whether)\b)"
    r"|(?:this|these|that|those)(?! (?:paper|study|work|article|report|review|document|chapter|guide|manual"
    r"|book|year|week|month|morning|who)\b)",
    "es": r"pero|sin embargo|además|no obstante|por (?:eso|ello|tanto|su parte)|también|así|y|él|ella|ell[oa]s|esto|eso",
    "fr": r"mais|cependant|toutefois|pourtant|ainsi|donc|et|car|puis|en (?:outre|effet|revanche)|de plus"
    r"|par ailleurs|ils|elles?|il(?! (?:y|faut|s['’]agit)\b)|cela|ce dernier|celui|celle",
    "de": r"aber|doch|jedoch|außerdem|zudem|deshalb|daher|dennoch|trotzdem|dabei|dann|denn|und|er|dies",
    "pt": r"mas|porém|contudo|no entanto|além disso|por isso|também|assim|e|el[ea]s?|isso|isto",
    "it": r"ma|però|tuttavia|inoltre|quindi|infatti|perciò|e|lui|lei|loro|ciò",
    "nl": r"maar|echter|bovendien|daarom|toch|dus|ook|en|hij|zij|ze",
    "ru": r"но|однако|кроме того|поэтому|также|при этом|и|а|он[аи]?|это",
    "tr": r"ama|ancak|fakat|ayrıca|bu nedenle|ve",
    "ar": r"و?لكن|لذلك|كما",
    "hi": r"लेकिन|हालांकि|इसलिए|और|वह",
    "ko": r"그러나|하지만|그리고|또한|그래서|따라서",
    "ja": r"しかし|また|そして|だが|一方|そのため|さらに",
    "zh": r"但是|然而|而且|此外|因此|所以|然后|另外|不过",
}
_PRONOUN = re.compile(r"\b(?:he|she|him|his|her)\b")
_NAME = re.compile(r"[a-z,] [A-Z][a-z]|^[A-Z]\w+ (?:[A-Z]|said|was|is|has|had)|^[A-Z]\w+'s")
_APPARATUS = re.compile(
    r"\[\d+\]|(?:By|BY) [A-Z]\S+ [A-Z]\S+(?:$|,| [A-Z|])|(?:Figure|Fig\.|Table|Photo|Image|Source|Credit)s? ?[\d.]*[:.]"
    r"|(?:Click|Subscribe|Sign up|Read more|Follow us|Share this|Copyright)\b|[(\[].*[)\]]\W*$"
    r"|[A-Z][\w-]+, (?:[A-Z]\. ?)+(?:,|and |& |\()"
)
_APPARATUS_ANYWHERE = ("©", "ll rights reserved", "contributed to this report", "Getty Images", "(AP Photo")
_BACK_MATTER = re.compile(
    r"[\d. ]*(?:references|bibliography|works cited|acknowledge?ments?|see also|external links|further reading"
    r"|références|bibliographie|referencias|literatur(?:verzeichnis)?|литература|参考文献)\W*$",
    re.IGNORECASE,
)
_ENGLISH_VERB = re.compile(
    r"(?:\b(?:is|are|was|were|has|have|had|can|could|will|would|may|might|must|should|do|does|did|we|I)"
    r"|[a-z]ed(?! (?:by|with|to|on|in|for)\b))\b"
)


class Flaws(NamedTuple):
    """By sentence, from 0 to 1."""

    fragment: Floats  # no sentence at all: a heading, a byline, a caption, a reference, a stump
    leaning: Floats  # needs the sentence before it
    rough: Floats  # a question, half of a quotation, a missing capital or stop


@cache
def _leaning_pattern(language: str) -> re.Pattern[str] | None:
    if language not in _LEANING:
        return None
    end = "" if language in ("ja", "zh") else r"(?:(?<=,)|(?![\w-]))"
    return re.compile(rf"\W*(?:{_LEANING[language]}){end}")


def find_flaws(units: Sequence[Unit], languages: Sequence[str], tokens: Floats, unwordy: Floats) -> Flaws:
    """`tokens` counts each unit's tokens; `unwordy` is the share of them that are capitalised or numbers."""
    texts = [_spoken(unit) for unit in units]
    is_english = np.array([languages[unit.document] == "en" for unit in units])
    unclosed = np.array([not is_closed(text) for text in texts])
    lowercase = np.array([text[:1] in ",;:)" or text.partition(" ")[0].islower() for text in texts])
    # A transcript with no capitals or stops has no such flaw: only a departure from the input's habit is one.
    unclosed &= unclosed.mean() < 0.7
    lowercase &= lowercase.mean() < 0.7
    verbless = unclosed.copy()
    for index in np.flatnonzero(unclosed & is_english).tolist():
        verbless[index] = not _ENGLISH_VERB.search(texts[index]) or texts[index][-1] in ",;:-"
    apparatus = [
        bool(_APPARATUS.match(text)) or any(map(text.__contains__, _APPARATUS_ANYWHERE)) for text in texts
    ]
    fragment = verbless | lowercase | apparatus | _outside_the_body(units) | (tokens < 4) | (unwordy > 0.8)
    leans = [leaning(unit, languages[unit.document]) for unit in units]
    rough = np.array([_is_unbalanced(text) or "?" in text[-2:] for text in texts]) | unclosed | (tokens < 7)
    return Flaws(fragment.astype(np.float32), np.array(leans, np.float32), rough.astype(np.float32))


def _spoken(unit: Unit) -> str:
    if unit.speaker and unit.text.startswith(unit.speaker):
        return unit.text.removeprefix(unit.speaker).lstrip(" :：") or unit.text
    return unit.text


def _outside_the_body(units: Sequence[Unit]) -> list[bool]:
    outside, in_back_matter = [], False
    for unit in units:
        if unit.is_heading or unit.position == 0:
            # A numbered reference can look like a heading, so only a short one ends the back matter.
            stays = in_back_matter and unit.position > 0 and unit.text.count(" ") > 3
            in_back_matter = stays or (unit.position > 0 and bool(_BACK_MATTER.match(unit.text)))
        outside.append(in_back_matter or unit.is_heading)
    return outside


def leaning(unit: Unit, language: str) -> float:
    """1 for an opening that points back; less for a later pronoun with no name before it."""
    text, pattern = _spoken(unit), _leaning_pattern(language)
    if pattern and pattern.match(text[:60].lower()):
        return 1.0
    pronoun = _PRONOUN.search(text) if language == "en" else None
    return 0.6 if pronoun and not _NAME.search(text, 0, pronoun.start()) else 0.0


def _is_unbalanced(text: str) -> bool:
    count = text.count
    quotes = (
        count('"')
        + count("``")
        + count("''")
        + count("“")
        + count("”")
        + count("„")
        + count("«")
        + count("»")
    )
    return bool(quotes % 2) or count("(") != count(")")
