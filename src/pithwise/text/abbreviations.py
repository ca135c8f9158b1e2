"""Whether a full stop ends a sentence, or only a short form, an initial or an ordinal."""

import re
import unicodedata
from functools import lru_cache

import sentencex

from pithwise.text.rarity import frequencies
from pithwise.text.tokens import fold

# These lead into what follows, so they end no sentence.
_LEADING = frozenset(
    """Mr Mrs Ms Messrs Dr Drs Prof Gov Sen Sens Rep Reps Gen Lt Col Sgt Capt Cpl Maj Adm Cmdr Rev Mt Hon
    Spc Pfc Pvt Mme Mmes MM Mlle Mgr Pr Dra Sr Sra Srta Sig Dott Avv Ing Dhr dhr Mevr mevr Hr Doç Sn
    dr prof sig dott mr mrs
    e.g E.g i.e I.e vs cf Cf viz bzw vgl Vgl ggf inkl sog z.B d.h bijv o.a ул им проф डॉ श्री प्रो د""".split()
)
# These are short forms before a number or a bracket, in any case, and may be words elsewhere.
_BEFORE_NUMBER = frozenset(
    """al no nos nr vol art ch chap ref refs p pp pág eq eqs eqn fig figs sec sect tab abb abs ca approx
    ex def thm alg jan feb mar apr jun jul aug sep sept oct nov dec стр рис""".split()
)
# These may end a sentence. They are common enough to be taken for ordinary words.
_COMMON_FORMS = frozenset("al etc ecc usw enz inc co ca mio jan feb aug sept oct nov calif ee uu ud".split())
_ORDINAL_STOP = frozenset("bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr".split())
_ENGLISH_OPENERS = frozenset(
    """A After Also Although An And As At Because Before But Each For He Her Here His How However I If In It
    Its Many Meanwhile Most My Now On Our She Since So Some That The Their Then There These They This Those
    Thus To We What When While Why With Yet You""".split()
)
_LONGEST = 7
# Zipf frequencies: a word this common opens sentences; one this common is no short form.
_OPENER, _ORDINARY = 6.2, 4.3
_LAST_WORD = re.compile(r"(?:[^\s()\[\"'`’“„‘«»¿¡/–—]|\)(?!\w))*$")
_FIRST_WORD = re.compile(r"\W*(\w*)(\.?)")
_VOWEL = re.compile("[aeiouAEIOU]")
_NO_VOWEL = re.compile(r"(?!Hm|Mm|Sh)[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]{1,2}")


def ends_sentence(before: str, after: str, language: str) -> bool:
    """Whether a stop ends the sentence, given a little of the text on each side and a space after it."""
    word = before.rpartition(" ")[2]
    if not (word.isascii() and word.isalpha()):
        word = unicodedata.normalize("NFC", _LAST_WORD.findall(word)[0].replace("\u00ad", ""))
    if word in _LEADING:
        return False
    if word.lower() in _BEFORE_NUMBER and (after[0].isdigit() or after[0] in "[("):
        return False
    is_short_form = len(word) <= _LONGEST and _is_short_form(word, language)
    if after[0].islower():
        # Text typed without capitals, or tokenised, with a space before the stop.
        is_plain = word.isalpha() and word.islower() and (len(word) > 3 or before.islower())
        return not word or (is_plain and not is_short_form and _is_known(word, language))
    return not is_short_form or _opens_sentence(after, language)


@lru_cache(maxsize=4096)
def _is_short_form(word: str, language: str) -> bool:
    if word.isdigit():
        return language in _ORDINAL_STOP and len(word) <= 2
    if len(word) == 1 and word.lower() != word.upper():
        return word.isupper() or word == "v" or language != "en"
    if _DOTTED.fullmatch(word) or word.lower() in _COMMON_FORMS or _NO_VOWEL.fullmatch(word):
        return True
    if word.isupper() or not word:
        return word.title() in _LEADING or word in ("ST", "FT")
    # sentencex lists many plain words, such as "May" and Italian "ore".
    if _VOWEL.search(word) and _zipf(word, language) >= _ORDINARY:
        return False
    # sentencex knows the short forms of many languages, but does not export its lists.
    return len(sentencex.segment(language, f"Xxxx xxxx {word}. Xxxx xxxx.")) == 1


def _is_known(word: str, language: str) -> bool:
    return len(word) > 4 or not _zipf(word, language) < _ORDINARY


def _opens_sentence(after: str, language: str) -> bool:
    word, stop = _FIRST_WORD.findall(unicodedata.normalize("NFC", after))[0]
    if not word[:1].isupper():
        return False
    if stop:
        return word in _LEADING and word[0] == "M"
    return word in _ENGLISH_OPENERS or (language != "en" and _zipf(word, language) >= _OPENER)


def _zipf(word: str, language: str) -> float:
    folded = [fold(word, language)]
    return frequencies(folded, folded, language)[0]
