"""Porter's 1980 stemmer as ROUGE-1.5.5 varies it, which no stemming library matches.

The variation is in step 4: it can strip up to three suffixes in a row, where Porter strips one.
"""

_STEP_2 = {
    "ational": "ate", "ization": "ize", "iveness": "ive", "fulness": "ful", "ousness": "ous",
    "tional": "tion", "biliti": "ble", "entli": "ent", "ousli": "ous", "ation": "ate", "alism": "al",
    "aliti": "al", "iviti": "ive", "enci": "ence", "anci": "ance", "izer": "ize", "alli": "al",
    "ator": "ate", "logi": "log", "bli": "ble", "eli": "e",
}  # fmt: skip
_STEP_3 = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ness": "", "ful": ""}
_STEP_4 = dict.fromkeys([
    "ement", "ance", "ence", "able", "ible", "ant", "ism", "ate", "iti", "ous", "ive", "ize", "al", "er",
    "ic", "ou",
], "")  # fmt: skip


def porter(word: str) -> str:
    """The stem of a lower-case ASCII word."""
    word = _strip_inflection(word)
    word = _replace_suffix(word, _STEP_2, least_measure=1)
    word = _replace_suffix(word, _STEP_3, least_measure=1)
    word = _replace_suffix(word, _STEP_4, least_measure=2)
    word = _replace_suffix(word, {"ment": ""}, least_measure=2)
    word = _replace_suffix(word, {"ion" if word.endswith(("sion", "tion")) else "ent": ""}, least_measure=2)
    if word.endswith("e") and _measure(word[:-1]) > 0 and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _strip_inflection(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith("eed"):
        word = _replace_suffix(word, {"eed": "ee"}, least_measure=1)
    elif word.endswith(("ed", "ing")):
        stem = word[: -2 if word.endswith("ed") else -3]
        if "v" in _shape(stem):
            doubled = stem[-2:] == stem[-1] * 2 and stem[-1] not in "aeiouylsz"
            needs_e = stem.endswith(("at", "bl", "iz")) or _is_short(stem)
            word = stem[:-1] if doubled else stem + "e" if needs_e else stem
    return word[:-1] + "i" if word.endswith("y") and "v" in _shape(word[:-1]) else word


def _replace_suffix(word: str, rules: dict[str, str], least_measure: int) -> str:
    """Only the first suffix that fits is tried, so `rules` lists the longest first."""
    for suffix, replacement in rules.items():
        if word.endswith(suffix):
            stem = word.removesuffix(suffix)
            return stem + replacement if _measure(stem) >= least_measure else word
    return word


def _shape(word: str) -> str:
    """A "v" for each vowel and a "c" for each consonant. Y is a vowel after a consonant."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(stem: str) -> int:
    return _shape(stem).count("vc")


def _is_short(stem: str) -> bool:
    shape = _shape(stem)
    return shape.endswith("cvc") and shape.count("v") == 1 and stem[-1] not in "wxy"
