"""The little English grammar that the rules need. Where it cannot tell, a sentence stays whole."""

import re


def any_of(words: str) -> str:
    """A pattern for one of these words or phrases; "_" stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + r")\b"


AUXILIARIES = frozenset(
    "is are was were am has have had do does did will would can could may might must shall should".split()
)
_FINITE = AUXILIARIES | frozenset(
    """said told became began broke brought bought built came caught chose drew drove fell felt fled flew
    fought found gave got grew held kept knew led left lost made meant met paid ran rose sang sat saw sent
    sold sought spent spoke stood struck took taught thought threw went won wore wrote
    says tells becomes begins brings comes gives goes gets grows holds keeps knows makes means pays sees seems
    sells takes thinks wants writes allows appears believes contains continues provides remains requires
    includes offers owns expects argues agrees explains describes achieves enables improves outperforms
    consists involves occurs affects reduces represents serves plays lives
    isn aren wasn weren hasn haven hadn don doesn didn wouldn couldn cannot""".split()
)
# After a comma these are nearly always participles.
PARTICIPLES = frozenset(
    """based located known called named dubbed titled founded born aged headquartered compared followed
    combined coupled accompanied armed dressed related associated situated""".split()
)
PREPOSITIONS = frozenset(
    """about above across after against along amid among around as at before behind below between beyond by
    despite during for from in inside into like near of on outside over per since through throughout to toward
    under unlike until upon via with within without""".split()
)
SUBORDINATORS = frozenset(
    "although though because if unless when whenever where whereas whether while once given according".split()
)
DETERMINERS = frozenset(
    "a an the this that these those his her its their our my your some each every".split()
)
PRONOUNS = frozenset("i we you he she it they there".split())
CONJUNCTIONS = frozenset("and or but nor so yet than".split())
FUNCTION_WORDS = AUXILIARIES | PREPOSITIONS | SUBORDINATORS | DETERMINERS | PRONOUNS | CONJUNCTIONS

_WORD = re.compile(r"[^\W_]+")
_ADVERBS = frozenset("also now then later still never often once already first soon".split())
_CLAUSE_START = re.compile(r"[,;:] |\b(?:said|says|that|but|when|because|after) ")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def first_word(text: str) -> str:
    found = _WORD.search(text)
    return found[0].lower() if found else ""


def last_word(text: str) -> str:
    return ["", *words(text[-40:])][-1]


def _is_past(word: str) -> bool:
    return len(word) > 3 and word.islower() and word.endswith("ed") and not word.endswith(("eed", "undred"))


def _takes_object(word: str, following: str) -> bool:
    """Verbs that look like nouns show themselves before an article: "hit the", "hides a"."""
    is_present = word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "is", "times"))
    could_be = word in ("hit", "put", "set", "cut", "beat") or (is_present and word not in FUNCTION_WORDS)
    return could_be and following in ("a", "an", "the")


def has_verb(text: str) -> bool:
    """Whether the text seems to hold a finite verb."""
    tokens = ["", *re.findall(r"[^\W_]+|[,:;]", text), ""]
    for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        before = before.lower()
        if before in ("who", "which", "to"):
            return False
        if before in PRONOUNS - {"it", "there"} or word in AUXILIARIES:
            return True
        if before in ("a", "an", "the") or before in PREPOSITIONS or not before or after == "by":
            continue
        if word in _FINITE or (_is_past(word) and word not in PARTICIPLES) or _takes_object(word, after):
            return True
    return False


def may_have_verb(text: str) -> bool:
    return any(word in _FINITE or _is_past(word) for word in words(text))


def opens_with_verb(text: str) -> bool:
    """Whether the text reads as a predicate: "also said that…"."""
    if not text[:1].islower():
        return False
    word, following, third, *_ = [*words(text[:60]), "", ""]
    if word in _ADVERBS or word.endswith("ly"):
        word, following = following, third
    if _takes_object(word, following) and f"{word} {following}" in text:
        return True
    return word in _FINITE or (_is_past(word) and word not in PARTICIPLES and following != "by")


def is_introduction(text: str) -> bool:
    """Whether the text opens as a phrase or clause that needs a main clause to follow."""
    word = first_word(text.removeprefix("But ").removeprefix("And "))
    return word in PREPOSITIONS or word in SUBORDINATORS or word.endswith(("ing", "ed", "ly"))


def ends_with_subject(text: str) -> bool:
    """Whether the text ends in a noun phrase that still waits for its verb."""
    phrase = _CLAUSE_START.split(text)[-1]
    if not words(phrase) or last_word(phrase).lower() in FUNCTION_WORDS | {"me", "us", "him", "them"}:
        return False
    return not is_introduction(phrase) and not may_have_verb(phrase)


def is_whole_clause(text: str) -> bool:
    """Whether the text could end here: it has a main verb, and does not stop on a word that leans on."""
    parts = re.split("[,;:] ", text)
    if last_word(text).lower() in FUNCTION_WORDS or len(words(parts[-1])) < 3:
        return False
    if first_word(parts[-1]) in ("who", "which", "whose"):
        return False
    return has_verb(parts[-1]) and not is_introduction(parts[-1])
