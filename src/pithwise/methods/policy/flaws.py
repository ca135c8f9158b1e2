"""What a reader would mind in a sentence that is taken out of its place."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pithwise.text.blocks import is_closed
from pithwise.text.datelines import DATELINE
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
    r"|at the same time|(?:to|towards?) (?:this|that) end"
    r"|to (?:do|address|solve|overcome|achieve) (?:this|so|these|that)"
    r"|(?:despite|after|with|from|based on|using|given) (?:this|that|these)|which|another"
    r"|the (?:former|latter|others?|same|rest)|the (?:first|second|third|next|last) (?:one|thing|is|was)"
    r"|(?:one|all|some|most|many|none|each|both|part) of (?:them|these|those|this|that|it)|others"
    r"|(?:earlier|later|there),|afterwards?|'?cause|after all|if (?:so|not),|moving on|once (?:again|more)"
    r"|more(?: specifically| importantly| precisely)"
    r"|together,? they|in these|(?:in )?section \d+|in (?:each|both|either) cases?|in (?:a|the) second"
    r"|we (?:then|also|further|next|now)|under the (?:first|second)"
    r"|he|she|they|his|her|their|its|him|them|such|neither|both(?= (?:are|were|have|had|men|sides))"
    r"|here(?: is| are|['’]s)|yes,|no,|in th(?:is|e next) (?:section|step)"
    r"|it(?! (?:is|was|has been) (?:\w+ ){1,3}(?:that|to|whether)\b)"
    r"|(?:this|these|that|those)(?! (?:paper|study|work|article|report|review|document|chapter|guide|manual"
    r"|book|year|week|month|morning|who)\b)",
    "es": r"pero|sin embargo|además|no obstante|por (?:eso|ello|tanto|su parte)|también|así|y"
    r"|él|ella|ell[oa]s|esto|eso|(?:ést|est|es)[ae] (?:es|fue|era)",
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
_HESITATION = (
    r"(?:u[hm]|mm|oh|okay|ok|well|yeah|now|(?:al|all )?right|actually|basically|anyway"
    r"|i mean|you know|of course|\w+(?=[}\]]))"
)
_HESITATIONS = re.compile(rf"^(?:(?:{_HESITATION}|and|but|so)\W+)+", re.IGNORECASE)
_PRONOUNS = {
    "en": re.compile(r" (he|she|him|his|her|they|them)(?![^ ,])"),
    "fr": re.compile(r" (ils|elles?|lui|eux)(?![^ ,])"),
}
# Speakers point at what everyone in the room has in mind.
_POINTING = re.compile(
    r"\b(?:it|they|them|th[eo]se|this|that ?(?:['’]s|is|was|would|one|[,.?])|the other)(?!\w)"
)
# A bare surname speaks, or nobody does.
_UNINTRODUCED = re.compile(
    r"[A-Z][a-z]+(?<!s)(?<!Police) (?:said|says|added|told)\b|(?:[\"“]|``)[^\"“”`]*[.?!](?:[\"”]|'')?$"
)
# Early words that take something as already said. They pass inside a summary, but make a poor start.
_ALLUSIONS = {
    "en": re.compile(
        r"(?:\S+ ){0,3}(?:also|again|another|other|second|third|related|similar|same|further|first and)\b"
        r"|(?:\S+ ){0,9}(?:in|of|on|for|to|with|by|from|at|about) (?:that|th[eo]se|such|this)\b"
        r"(?! (?:paper|study|work|article|report|year|week|month|morning|who)\b)"
    ),
    "fr": re.compile(r"(?:\S+ ){0,6}(?:également|aussi|lui|eux|cela|cet|cette|ces|autres?)\b"),
    "es": re.compile(r"(?:\S+ ){0,6}(?:también|tampoco|ell[oa]s?|es[ae]|es[oa]s|dich[oa]s?|otr[oa]s?)\b"),
}
_NAME = re.compile(r"[a-z,] [A-Z][a-z]|^[A-Z]\w+ (?:[A-Z]|said|was|is|has|had)|^[A-Z]\w+['’]s")
_PLURAL = re.compile(r"\w\w[^su\W]s\b|people|police|men\b|children")
_APPARATUS = re.compile(
    r"\[\d+\]|(?:By|BY) [A-Z]\S+ [A-Z]\S+(?:$|,| [A-Z|])"
    r"|(?:Figure|Fig\.|Table|Photo|Image|Source|Credit)s? ?[\d.]*[:.]"
    r"|(?:Click|See|For more (?:information|details)|Subscribe|Sign up|Read more"
    r"|Follow us|Share this|Copyright)\b|[(\[].*[)\]]\W*$"
    r"|[A-Z][\w-]+, (?:[A-Z]\. ?)+(?:,|and |& |\()"
)
_BACK_MATTER = re.compile(
    r"[\d. ]*(?:references|bibliography|works cited|acknowledge?ments?|see also|external links"
    r"|further reading"
    r"|références|bibliographie|referencias|literatur(?:verzeichnis)?|литература|参考文献)\W*$",
    re.IGNORECASE,
)
_APPARATUS_ANYWHERE = (
    "©",
    "://",
    "ll rights reserved",
    "contributed to this report",
    "Getty Images",
    "(AP Photo",
)
_FIGURE = re.compile(r"(?:Figure|Fig\.|Table|[Ss]ection|Equation|Eqs?\.|Chapter) \(?\d")
_DIGIT = re.compile("[0-9]")
# A quick sign of an English verb, to tell a line without its stop from a title. grammar.py reads closer.
_VERB = re.compile(
    r"\b(?:is|are|was|were|am|has|have|had|can|cannot|could|will|would|may|might|must|should|shall|do|does|did"
    r"|[Ww]e|I|[Yy]ou|[Hh]e|[Ss]he|[Tt]hey|said|took|made|came|went|fell|rose|won|lost|met|left|found|gave|got"
    r"|ran|saw|told|began|became|grew|held|kept|led|paid|sent|sold|stood|broke|hit|put|set|cut|lit|hid)\b"
    r"|['’](?:re|ll|ve|d|m|t)\b|(?:[Ii]t|hat|here) ?['’]s|[a-z]ed\b(?! (?:by|with|to|on|in|for)\b)"
)
_FRENCH_VERB = (
    r"a|ont|est|sont|va|vont|fait|peut|doit|vient|se|ne|[sn]['’]\w+|\w+(?:[ae]it|aient|ra|ront|sent)"
)
# A phrase or a lone subordinate clause, in languages that have no grammar network; or a mere lead-in.
_AFTERTHOUGHTS = {
    "en": re.compile(r".{0,80} as follows\.$"),
    "fr": re.compile(
        r"(?:Avant de?|Afin de?|Sans|Parce que?|Alors que?|Tandis que?|De quoi|Ce qu[ie]?)\b[^,]*$"
        rf"|(?:Une?|Des) (?:(?!\b(?:{_FRENCH_VERB})\b).)*?(?:$| (?:qu[ie]?|dont|selon)\b)"
    ),
    "es": re.compile(r"(?:Porque|Aunque|Mientras que|(?:Lo|Algo|Una?(?: \w+){1,2}) que)\b[^,]*$"),
}
_BROKEN_OFF = re.compile(r"(?:[,;:—–}]|\w-|--)[ .]*[\"”']*$")


class Flaws(NamedTuple):
    """By sentence, from 0 to 1."""

    fragment: Floats  # no sentence at all: a heading, a byline, a caption, a reference, a stump, filler
    leaning: Floats  # needs the sentence before it
    rough: Floats  # a question, half of a quotation, a missing stop, little content


@cache
def _leaning_pattern(language: str) -> re.Pattern[str] | None:
    if language not in _LEANING:
        return None
    end = "" if language in ("ja", "zh") else r"(?:(?<=,)|(?![\w-]))"
    return re.compile(rf"\W*(?:{_HESITATION}\W+){{0,4}}(?:{_LEANING[language]}){end}")


def find_flaws(
    units: Sequence[Unit], languages: Sequence[str], tokens: Floats, content: Floats, unwordy: Floats
) -> Flaws:
    """By unit: `tokens` is their count, `content` their weight by rarity, and `unwordy` the share of them
    that are capitalised or numbers."""
    texts = [spoken(unit) for unit in units]
    labels = np.array([unit.text.count(" ", 0, -len(text)) for unit, text in zip(units, texts, strict=True)])
    tokens, content = tokens - labels, content - 0.6 * labels
    unclosed = np.array([text[-1] != "." and not is_closed(text) for text in texts])
    lowercase = np.array([text[0] in ",;:)" or text.partition(" ")[0].islower() for text in texts])
    # A transcript with no capitals or stops has no such flaw: only a departure from the input's habit is one.
    unclosed &= unclosed.mean() < 0.7
    lowercase &= lowercase.mean() < 0.7
    # A line may just lack its stop; but where nearly all speech has one, its speaker has broken off.
    cut_short = unclosed & (unclosed.mean() < 0.4) & [unit.speaker is not None for unit in units]
    stump = [
        _is_stump(text, languages[unit.document], is_unclosed)
        for unit, text, is_unclosed in zip(units, texts, unclosed.tolist(), strict=True)
    ]
    apparatus = np.array([bool(_APPARATUS.match(text)) for text in texts])
    for sign in filter("\n".join(texts).__contains__, _APPARATUS_ANYWHERE):
        apparatus |= [sign in text for text in texts]
    is_empty = (tokens < 4) | (content < min(1.5, 0.5 * content.mean()))
    fragment = (
        lowercase | cut_short | stump | apparatus | _outside_the_body(units) | is_empty | (unwordy > 0.8)
    )
    leans = [leaning(unit, languages[unit.document]) for unit in units]
    rough = np.array(list(map(_is_rough, texts))) | unclosed | (tokens < 7)
    return Flaws(fragment.astype(np.float32), np.array(leans, np.float32), rough.astype(np.float32))


def spoken(unit: Unit) -> str:
    """The unit's text without a speaker's label or a dateline."""
    if unit.position < 3 and (dateline := DATELINE.match(unit.text)):
        return unit.text[dateline.end() :]
    if unit.speaker and unit.text.startswith(unit.speaker):
        return unit.text.removeprefix(unit.speaker).lstrip(" :：") or unit.text
    return unit.text


def without_hesitation(text: str) -> str:
    return _HESITATIONS.sub("", text, count=1)


def _is_stump(text: str, language: str, is_unclosed: bool) -> bool:
    if is_unclosed and (language != "en" or not _VERB.search(text)):
        return True
    if not (text[-1] == "." and text[-2:-1].isalpha()) and _BROKEN_OFF.search(text[-6:]):
        return True
    return language in _AFTERTHOUGHTS and bool(_AFTERTHOUGHTS[language].match(text))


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
    """1 for an opening that points back; less for an early pronoun with nothing before it to stand for."""
    text, pattern = spoken(unit), _leaning_pattern(language)
    if pattern and pattern.match(text[:60].lower()):
        return 1.0
    if unit.speaker and language == "en" and _POINTING.search(text[:50].lower()):
        return 0.3
    # Nothing comes before a text's first sentence, so a pronoun in it can only point forward.
    if unit.position == 0:
        return 0.0
    if _UNINTRODUCED.match(text):
        return 0.3
    pronoun = _PRONOUNS[language].search(text) if language in _PRONOUNS else None
    if not pronoun:
        return 0.0
    before = text[: pronoun.start()].replace(",", " ,")
    first = before.count(" ") + 1
    if pronoun[1] in ("they", "them"):
        return 0.0 if first > 8 or _PLURAL.search(before) else 0.6
    # A noun well before the pronoun will do, unless the pronoun is who speaks.
    has_referent = _NAME.search(before) or (first > 8 and pronoun[1] not in ("he", "she"))
    return 0.0 if has_referent else 0.6


def alludes(unit: Unit, language: str) -> bool:
    pattern = _ALLUSIONS.get(language)
    return bool(pattern and unit.position > 0 and pattern.match(spoken(unit)[:100].lower()))


def _is_rough(text: str) -> bool:
    count = text.count
    quotes = count('"') + count("``") + count("''") + (0 if text.isascii() else sum(map(count, "“”„«»")))
    if quotes % 2 or count("(") != count(")") or "?" in text[-2:]:
        return True
    digit = _DIGIT.search(text)
    return bool(digit and _FIGURE.search(text, max(0, digit.start() - 10)))
