"""An input as the policy reads it: arrays over its sentences, stems and stem pairs."""

from collections.abc import Mapping
from itertools import repeat

import numpy as np

from pithwise.methods.policy.flaws import find_flaws
from pithwise.methods.policy.mentions import Mentions, starts_of_runs
from pithwise.text.source import Source
from pithwise.text.terms import Floats, Ints
from pithwise.text.tokens import tokenize

# Counts in a longer input are scaled down to this many tokens, the most that training shows.
_LARGEST_SEEN = 16_000


class Reading:
    """Sentences are `source.occurrences`, repeats included, since repetition is evidence.

    `cue_words` numbers the common English words that have embeddings. Training sometimes hides them,
    and the rarity prior, to prepare for languages that have neither.
    """

    def __init__(
        self, source: Source, query: str | None, cue_words: Mapping[str, int], *, use_rarity: bool = True
    ) -> None:
        self.source, terms, units = source, source.terms, source.occurrences
        self.size = len(units)
        self.document = np.array([unit.document for unit in units])
        self.document_starts = starts_of_runs(self.document)
        self.document_sizes = np.diff(self.document_starts, append=self.size)
        self.document = np.repeat(np.arange(len(self.document_starts)), self.document_sizes)
        self.position = np.arange(self.size) - self.document_starts[self.document]
        self.tokens = np.diff(terms.offsets).astype(np.float32)
        self.scale = min(1.0, _LARGEST_SEEN / max(1, len(terms.form_ids)))

        stems, sentences = terms.stem_ids, terms.sentence_ids
        self.words = Mentions(stems, sentences, self.size)
        self._stem_count = len(self.words)
        joined = np.flatnonzero(sentences[1:] == sentences[:-1])
        self._pair_keys, pairs = np.unique(
            stems[joined] * self._stem_count + stems[joined + 1], return_inverse=True
        )
        self.pairs = Mentions(pairs, sentences[joined], self.size)
        self.pair_stems = np.divmod(self._pair_keys, max(1, self._stem_count))

        self._describe_stems(use_rarity)
        is_english = np.array([source.languages[unit.document] == "en" for unit in units])
        cue_of_form = np.fromiter(map(cue_words.get, terms.words, repeat(0)), np.int16, len(terms.words))
        self.token_cues = cue_of_form[terms.form_ids] * is_english[sentences]
        self.has_cues = bool(self.token_cues.any())
        # A stem takes the cue of its commonest form in the language, which has the lowest number.
        lowest = np.full(self._stem_count, np.iinfo(np.int16).max, np.int16)
        known = np.flatnonzero(self.token_cues)
        np.minimum.at(lowest, stems[known], self.token_cues[known])
        self.stem_cues = np.where(lowest == np.iinfo(np.int16).max, 0, lowest).astype(np.int16)

        content = self.words.by_sentence(self.content)
        self.flaws = find_flaws(units, source.languages, self.tokens, content, self.capitals + self.digits)
        is_prose = 1 - self.flaws.fragment
        before = np.cumsum(is_prose) - is_prose
        # A title or byline does not push the opening sentence back.
        self.prose_position = before - before[self.document_starts][self.document]
        self._read_query(query, cue_words)

    def _describe_stems(self, use_rarity: bool) -> None:
        terms, count = self.source.terms, self.words.count
        stems, sentences = self.words.concepts, terms.sentence_ids
        initials = np.array(terms.forms, "U1")
        is_capital = np.strings.isupper(initials)[terms.form_ids]
        is_number = np.strings.isdigit(initials)[terms.form_ids]
        self.capitals = np.bincount(sentences, is_capital, self.size) / np.maximum(self.tokens, 1)
        self.digits = np.bincount(sentences, is_number, self.size) / np.maximum(self.tokens, 1)
        is_inner = np.diff(sentences, prepend=-1) == 0
        self.stem_capitals = np.bincount(stems, is_capital & is_inner) / (np.bincount(stems, is_inner) + 0.1)
        self.stem_digits = np.bincount(stems, is_number) / count
        self.stem_letters = np.bincount(stems, np.array(list(map(len, terms.words)))[terms.form_ids]) / count
        zipf = np.bincount(stems, terms.frequency[terms.form_ids]) / count
        self.has_rarity = np.isfinite(zipf) & use_rarity
        # Without a list, short words that turn up everywhere are taken to be the common ones.
        spread = self.words.sentence_frequency / (self.size + 8)
        guess = np.clip(6.2 - 0.3 * self.stem_letters + 4 * spread, 3, 7.5)
        self.zipf = np.where(self.has_rarity, zipf, guess)
        self.content: Floats = np.clip((6.4 - self.zipf) / 2.2, 0.02, 1)

    def _read_query(self, query: str | None, cue_words: Mapping[str, int]) -> None:
        # A question that matches nothing can only mislead, so the summary is then a general one.
        self.query = query if query and self.source.matches(query) else None
        stems, pairs = self.concepts_of(self.query or "")
        self.query_tokens, self.query_found = len(stems), float((stems >= 0).sum()) / max(1, len(stems))
        self.word_asked = np.bincount(stems[stems >= 0], minlength=len(self.words)).clip(max=1).astype(float)
        self.pair_asked = np.bincount(pairs[pairs >= 0], minlength=len(self.pairs)).clip(max=1).astype(float)
        self.query_cues = [cue_words.get(word, 0) * self.has_cues for word in tokenize(self.query or "")]

    def concepts_of(self, text: str) -> tuple[Ints, Ints]:
        """Another text's stems and pairs, by this input's numbers; -1 for those that it lacks."""
        stems = self.source.stem_ids(text) if text else np.zeros(0, np.int64)
        keys = np.where((stems[:-1] >= 0) & (stems[1:] >= 0), stems[:-1] * self._stem_count + stems[1:], -2)
        places = np.searchsorted(self._pair_keys, keys)
        return stems, np.where(np.append(self._pair_keys, -1)[places] == keys, places, -1)
