"""What can be said of a stem or a pair of stems, from where and how often it occurs."""

import numpy as np

from pithwise.methods.policy.mentions import Mentions
from pithwise.methods.policy.network import Rows, sigmoid, table
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.sentence_features import SentenceFeatures, smooth
from pithwise.text.terms import Floats, Ints

_OPENINGS = (1, 3, 8)  # sentences


def describe_words(reading: Reading, sentences: SentenceFeatures, salience: Floats) -> Rows:
    """`salience` is the sentence network's output."""
    words = reading.words
    share = np.log(words.count / max(1, len(words.concepts)))
    weighted = words.count * reading.content
    columns = [
        *_spread(reading, words, sentences, salience),
        reading.word_asked, reading.zipf, reading.content, share - np.log(10) * (reading.zipf - 9),
        weighted / weighted.max(initial=1), reading.stem_capitals, reading.stem_digits,
        np.log(reading.stem_letters), reading.has_rarity,
        *(np.bincount(side, minlength=len(words)) / words.count for side in reading.pair_stems),
        *_neighbours(words, [reading.zipf, reading.stem_capitals, np.log(weighted + 1), reading.word_asked]),
        sentences.overall[None],
    ]  # fmt: skip
    return Rows(table(columns, len(words)), reading.stem_cues[:, None])


def describe_pairs(
    reading: Reading, sentences: SentenceFeatures, salience: Floats, words: Floats, wanted: Ints | None = None
) -> Rows:
    """Of all pairs, or those `wanted`. `words` is the word network's output."""
    pairs, (left, right) = reading.pairs, reading.pair_stems
    asked = reading.pair_asked
    neighbours = _neighbours(pairs, [np.log(pairs.count), words[left, 0], words[right, 0]], wanted)
    if wanted is not None:
        pairs, left, right, asked = pairs.only(wanted), left[wanted], right[wanted], asked[wanted]
    stems = table(
        [words[:, :2], reading.zipf, reading.stem_capitals, reading.stem_digits, reading.word_asked],
        len(words),
    )
    columns = [
        *_spread(reading, pairs, sentences, salience), asked, *neighbours,
        stems.T.take(left, axis=1).T, stems.T.take(right, axis=1).T, left == right,
        np.log(pairs.count / reading.words.count[left]), np.log(pairs.count / reading.words.count[right]),
        sentences.overall[None],
    ]  # fmt: skip
    return Rows(
        table(columns, len(pairs)), np.stack([reading.stem_cues[left], reading.stem_cues[right]], axis=1)
    )


def _neighbours(mentions: Mentions, properties: list[Floats], wanted: Ints | None = None) -> list[Floats]:
    """How early in a sentence a concept comes, and the mean of each property just before and after it.

    The company that a word keeps stands in for its part of speech.
    """
    offsets, sentences = mentions.offsets, mentions.sentences
    at, owners = mentions.places_of(wanted)
    place, has_after = at - offsets[sentences[at]], at + 1 < offsets[sentences[at] + 1]
    before, after = mentions.concepts[at - 1], mentions.concepts[at + has_after]
    by_mention = [np.log1p(place), has_after]
    for values in properties:
        by_mention += [values[before] * (place > 0), values[after] * has_after]
    counts = np.bincount(owners)
    return [np.bincount(owners, column) / counts for column in by_mention]


def _spread(
    reading: Reading, mentions: Mentions, sentences: SentenceFeatures, salience: Floats
) -> list[object]:
    concept, sentence, first = mentions.entry_concept, mentions.entry_sentence, mentions.first_entry
    frequency, documents = mentions.sentence_frequency, len(reading.document_starts)
    in_documents = mentions.within(reading.document)[1]
    opening = reading.prose_position[sentence[in_documents]]
    held = concept[in_documents]
    holders = np.bincount(held, minlength=len(mentions))
    chances = sigmoid(salience)
    focus = np.exp(2 * (salience[:, -1] - salience[:, -1].max()))
    around = [smooth(focus, 3), smooth(focus, 15)]
    signals = table([salience, *around, 1 / (1 + reading.prose_position), sentences.signals], reading.size)
    # Most concepts occur once, and need no pooling.
    by_signal = signals.T
    highest = by_signal.take(sentence[first], axis=1)
    average = highest.copy()
    recurring = np.flatnonzero(frequency > 1)
    if len(recurring):
        entries = by_signal.take(sentence[(frequency > 1)[concept]], axis=1)
        starts = np.cumsum(frequency[recurring]) - frequency[recurring]
        highest[:, recurring] = np.maximum.reduceat(entries, starts, axis=1)
        average[:, recurring] = np.add.reduceat(entries, starts, axis=1) / frequency[recurring]
    in_focus = mentions.by_concept(focus) / focus.sum()
    return [
        np.log1p(mentions.count * reading.scale), np.log1p(frequency * reading.scale), frequency == 1,
        np.log(frequency / reading.size), np.log(holders), holders / documents,
        *(np.bincount(held, opening < size, len(mentions)) / documents for size in _OPENINGS),
        sentence[first] / reading.size,
        (sentence[first + frequency - 1] - sentence[first]) / reading.size,
        np.log(in_focus + 1e-4), in_focus,
        *(np.log(mentions.by_concept(chance) * reading.scale + 1e-3) for chance in chances.T),
        highest.T, average.T, highest[: salience.shape[1]].T - salience.max(axis=0),
    ]  # fmt: skip
