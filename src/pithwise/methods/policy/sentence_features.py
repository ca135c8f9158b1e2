"""What can be said of a sentence without naming a word: place, shape, centrality, match to the query."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pithwise.methods.policy.mentions import Mentions
from pithwise.methods.policy.network import Rows, table
from pithwise.methods.policy.reading import Reading
from pithwise.text.terms import Floats
from pithwise.text.tokens import tokenize

_TINY = 1e-6
_WINDOWS = (2, 8, 30)  # in sentences, either side
# Cue slots: a sentence's first word, its second, its opening words as a bag, and the query's as a bag.
CUE_GROUPS = (1, 1, 22, 8)
# Every table of features ends in this many that describe the whole input.
OVERALL_WIDTH = 25


class SentenceFeatures(NamedTuple):
    rows: Rows
    signals: Floats  # the few columns that are handed on to a sentence's words and pairs
    overall: Floats  # of the whole input
    query_match: Floats


def describe_sentences(reading: Reading) -> SentenceFeatures:
    idf = np.log((reading.size + 1) / (reading.words.sentence_frequency + 0.5)) / np.log(reading.size + 2)
    weight = reading.content * (0.5 + 0.5 * idf)
    norm = np.sqrt(reading.words.by_sentence(weight**2)) + 0.5
    place, shape = _place(reading), _shape(reading)
    central, asked = _centrality(reading, weight, norm), _query(reading, idf, weight, norm)
    overall = _overall(reading, shape, central, asked)
    graded = [*central, *asked]
    columns = [*place, *shape, *graded, *map(_relative, graded), overall[None]]
    signals = [shape[0], shape[1], shape[2], *map(_relative, (central[0], *asked[:6]))]
    return SentenceFeatures(
        Rows(table(columns, reading.size), _cues(reading)),
        table(signals, reading.size),
        overall,
        _relative(asked[0]),
    )


def _relative(values: Floats) -> Floats:
    result: Floats = values / (values.max() + _TINY)
    return result


def _place(reading: Reading) -> list[Floats]:
    """Paragraph breaks are left out: they tell more of how a file was saved than of what it says."""
    units, document, position = reading.source.occurrences, reading.document, reading.position
    size, prose = reading.document_sizes[document], reading.prose_position
    is_heading = np.array([unit.is_heading for unit in units])
    section_start = np.maximum.accumulate(np.where(is_heading | (position == 0), np.arange(reading.size), 0))
    tokens_before = np.cumsum(reading.tokens) - reading.tokens
    tokens_before -= tokens_before[reading.document_starts][document]
    return [
        np.log1p(prose), 1 / (1 + prose), prose == 0, prose == 1, prose == 2, position / size,
        np.log(size - position), np.log(size), np.log1p(tokens_before / 20),
        np.log1p(np.arange(reading.size) - section_start), 1 / (1 + document), document / (document[-1] + 1),
    ]  # fmt: skip


def _shape(reading: Reading) -> list[Floats]:
    units, words = reading.source.occurrences, reading.words
    marks = np.array(
        [
            (
                '"' in text or "``" in text or "“" in text or "«" in text or "「" in text,
                unit.is_heading,
                text[0] in "\"`“«'‘",
                "?" in text,
                "!" in text,
                "(" in text,
                ":" in text,
                text.count(","),
                unit.speaker is not None,
            )
            for unit in units
            for text in [unit.text]
        ],
        np.float32,
    ).T
    numbers = np.array([unit.number for unit in units])
    distinct = np.maximum(words.by_sentence(np.ones(len(words))), 1)
    tokens = np.maximum(reading.tokens, 1)
    return [
        marks[0], marks[1], reading.flaws.fragment, *marks[2:7], marks[7] / tokens, marks[8],
        reading.flaws.leaning, reading.flaws.rough, np.append(reading.flaws.leaning[1:], 0),
        np.log(tokens), np.log(tokens / tokens.mean()), np.log(smooth(tokens, 3)), distinct / tokens,
        reading.capitals, reading.digits, np.log(np.bincount(numbers)[numbers]),
        words.by_sentence(reading.content) / tokens, words.by_sentence(reading.zipf) / distinct,
        words.by_sentence(1.0 * (reading.zipf < 3)) / distinct,
        words.by_sentence(reading.stem_capitals) / distinct,
    ]  # fmt: skip


def _likeness(words: Mentions, weight: Floats, norm: Floats, share: Floats) -> Floats:
    """Each sentence's cosine with the other sentences, each counted by its `share`."""
    pooled = words.by_concept(share)
    others = np.sqrt(np.maximum(pooled[words.entry_concept] - share[words.entry_sentence], 0))
    dot = words.entries_by_sentence(others * weight[words.entry_concept] ** 2)
    result: Floats = dot / norm / (np.sqrt((pooled * weight**2).sum()) + _TINY)
    return result


def _centrality(reading: Reading, weight: Floats, norm: Floats) -> list[Floats]:
    words, pairs, concept = reading.words, reading.pairs, reading.words.entry_concept
    mass = words.by_sentence(weight) + 0.5
    is_prose = 1 - reading.flaws.fragment
    is_heading = np.array([unit.is_heading for unit in reading.source.occurrences])
    whole = _likeness(words, weight, norm, np.ones(reading.size))
    in_document, firsts = words.within(reading.document)
    documents = np.bincount(concept[firsts], minlength=len(words))
    pair_documents = np.bincount(pairs.entry_concept[pairs.within(reading.document)[1]], minlength=len(pairs))
    pair_weight = np.maximum(weight[reading.pair_stems[0]], weight[reading.pair_stems[1]])
    pair_mass = pairs.by_sentence(pair_weight) + 0.5
    repeats = np.log1p((words.sentence_frequency - 1) * reading.scale)
    is_new = np.zeros(len(concept))
    is_new[firsts] = 1
    follows = np.append(False, (np.diff(concept) == 0) & (np.diff(words.entry_sentence) == 1))
    with_previous = words.entries_by_sentence(follows * weight[concept] ** 2) / norm / np.roll(norm, 1)
    other_documents = max(1, len(reading.document_starts) - 1)
    return [
        whole,
        smooth(whole, 4),
        _likeness(words, weight, norm, _relative(whole) ** 4),
        _likeness(words, weight, norm, is_prose * (reading.prose_position == 0)),
        _likeness(words, weight, norm, is_prose / (1 + reading.prose_position)),
        _likeness(words, weight, norm, is_heading / (1 + reading.position)),
        words.by_sentence(weight * repeats) / mass,
        words.by_sentence(weight * (documents - 1) / other_documents) / mass,
        words.entries_by_sentence(weight[concept] * np.log1p((in_document - 1) * reading.scale)) / mass,
        words.entries_by_sentence(is_new * (weight * repeats)[concept]) / mass,
        words.by_sentence(reading.stem_capitals * repeats) / mass,
        pairs.by_sentence(pair_weight * np.log1p((pairs.sentence_frequency - 1) * reading.scale)) / pair_mass,
        pairs.by_sentence(pair_weight * (pair_documents - 1) / other_documents) / pair_mass,
        with_previous,
        np.append(with_previous[1:], 0),
    ]


def _query(reading: Reading, idf: Floats, weight: Floats, norm: Floats) -> list[Floats]:
    if not reading.query:
        return [np.zeros(reading.size)] * (9 + len(_WINDOWS))
    words, document = reading.words, reading.document
    wanted = reading.word_asked * np.sqrt(reading.content) * idf
    wanted /= wanted.sum() + _TINY
    match = words.by_sentence(wanted)
    # A passage matches when it holds many different words of the query, not one word many times.
    windows = [np.zeros(reading.size) for _ in _WINDOWS]
    for stem in np.argsort(-wanted, kind="stable")[: min(16, int(reading.word_asked.sum()))].tolist():
        holds = np.zeros(reading.size)
        holds[words.entry_sentence[words.first_entry[stem] :][: words.sentence_frequency[stem]]] = 1
        for window, radius in zip(windows, _WINDOWS, strict=True):
            hits = smooth(holds, radius) * radius
            window += wanted[stem] * idf[stem] * hits / (hits + 0.7)
    focus = _relative(windows[1] + windows[2]) ** 6
    # Words that crowd around the best matches stand in for words that the question left out.
    crowding = words.by_concept(focus) / (words.sentence_frequency + 2)
    pair_match = reading.pairs.by_sentence(reading.pair_asked * weight[reading.pair_stems[1]])
    behind = np.convolve(match**2, 0.9 ** np.arange(30))[: reading.size]
    return [
        match,
        *windows,
        _likeness(words, weight, norm, focus),
        _asked_speaker(reading),
        match / norm,
        pair_match,
        smooth(pair_match, _WINDOWS[1]),
        behind,
        smooth(words.by_sentence(crowding * weight) / norm, 4),
        (np.bincount(document, match) / np.sqrt(reading.document_sizes))[document],
    ]


def _asked_speaker(reading: Reading) -> Floats:
    """For each sentence, whether the query names its speaker."""
    speakers = [unit.speaker for unit in reading.source.occurrences]
    asked = set(tokenize(reading.query or ""))
    named = {
        name: np.mean([word in asked for word in tokenize(name)] or 0) ** 2 for name in set(speakers) if name
    }
    return np.array([named[name] if name else 0.0 for name in speakers])


def smooth(values: Floats, radius: int) -> Floats:
    kernel = radius + 1.0 - np.abs(np.arange(-radius, radius + 1))
    return np.convolve(values, kernel / kernel.sum())[radius:-radius]


def _overall(reading: Reading, shape: list[Floats], central: list[Floats], asked: list[Floats]) -> Floats:
    tokens = max(1.0, float(reading.tokens.sum()))
    return np.array(
        [
            np.log(tokens * reading.scale), np.log(min(30, len(reading.document_starts))),
            np.log(tokens / reading.size), len(reading.document_starts) / reading.size,
            *(shape[column].mean() for column in (0, 2, 4, 6, 9, 10, 17, 18, 20, 22)),
            central[0].mean(), central[7].mean(), reading.has_rarity.sum() / max(1, len(reading.words)),
            reading.has_cues, reading.query is not None, np.log1p(reading.query_tokens), reading.query_found,
            asked[0].max(), asked[2].max(), _relative(asked[3]).mean(), asked[5].max(),
        ],
        np.float32,
    )  # fmt: skip


def _cues(reading: Reading) -> NDArray[np.int16]:
    offsets, bag, query = reading.words.offsets, CUE_GROUPS[2], CUE_GROUPS[3]
    places = offsets[:-1, None] + np.array([0, 1, *range(bag)])
    own = np.append(reading.token_cues, 0)[np.where(places < offsets[1:, None], places, -1)]
    asked = np.broadcast_to((reading.query_cues + [0] * query)[:query], (reading.size, query))
    return np.concatenate([own, asked], axis=1).astype(np.int16)
