"""The few dozen sentences that the policy chooses among, with everything fixed about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pithwise.methods.policy.flaws import Flaws, alludes, leaning
from pithwise.methods.policy.grammar import doubts
from pithwise.methods.policy.mentions import gather, starts_of_runs
from pithwise.methods.policy.network import product, sigmoid, table
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.values import PAIR_LEVELS, PAIR_PADDING, WORD_LEVELS, Values
from pithwise.text.terms import Floats, Ints
from pithwise.text.unit import Unit

# A pair is worth this many stems. A pair is matched less often, and says more.
PAIR_WEIGHT = 3.0
# Tokens added to a sentence's length in its merit, so that the shortest do not win for brevity alone.
MERIT_PADDING = 6
_SAME_OPENING = 0.42
# Two documents tell one fact in different words, so what they share counts for more.
_RETOLD = 1.15


@dataclass(frozen=True, eq=False)
class Appraisal:
    """An input with its values. Concepts are its stems, then its pairs."""

    reading: Reading
    values: Values
    bias: Floats  # by sentence: a user's taste, added to the policy's scores

    def worth(self, concepts: Ints) -> Floats:
        """By ascending concept and by how often the summary has it already: the worth of saying it again."""
        words = self.values.words
        stems = int(np.searchsorted(concepts, len(words)))
        worth = np.zeros((len(concepts), WORD_LEVELS + 1), np.float32)
        worth[:stems, :WORD_LEVELS] = words[concepts[:stems]]
        worth[stems:, :PAIR_LEVELS] = self.values.pairs(concepts[stems:] - len(words))
        return worth

    def in_full(self) -> "Appraisal":
        """With every pair valued now, which is cheaper when many shortlists will follow."""
        pairs = self.values.pairs(np.arange(len(self.reading.pairs)))
        return replace(self, values=self.values._replace(pairs=pairs.__getitem__))

    @cached_property
    def alone(self) -> Floats:
        """By sentence: its worth to an empty summary, with the sentence network's estimate for its pairs."""
        reading, values = self.reading, self.values
        pairs = sigmoid(values.salience[:, 1]) * (reading.tokens + PAIR_PADDING)
        return reading.words.by_sentence(values.words[:, 0]) + PAIR_WEIGHT * pairs

    @cached_property
    def merit(self) -> Floats:
        """By sentence: worth for its length, less for a flaw. It decides what is shortlisted."""
        flaws = self.reading.flaws
        discount = (1 - 0.98 * flaws.fragment) * (1 - 0.15 * flaws.leaning) * (1 - 0.1 * flaws.rough)
        merit: Floats = (
            self.alone
            / (self.reading.tokens + MERIT_PADDING)
            * discount
            * np.exp(0.2 * self.bias.clip(-200, 200))
        )
        return merit

    @cached_property
    def reference_tokens(self) -> float:
        """A reference's length: values run at half of a probability, and miss a fifth of its words."""
        return 2.5 * float(self.values.words.sum()) + 1

    @cached_property
    def described(self) -> Floats:
        """By sentence: what the policy sees of it whatever the state."""
        reading, values = self.reading, self.values
        prose = reading.prose_position
        columns = [
            values.salience, values.salience - values.salience.max(axis=0), values.query_match,
            np.log1p(prose), prose == 0, 1 / (1 + reading.document), reading.flaws.rough,
            np.log(min(30, len(reading.document_starts))), np.log(min(800, reading.size)),
            np.log(self.reference_tokens), reading.query is not None,
        ]  # fmt: skip
        return table(columns, reading.size)


class Shortlist:
    """Candidate `i` is `forms[i]`: the sentence `rows[i]`, whole or trimmed, at the cost `costs[i]`.

    Their grammar is checked only if they are read `closely`.
    """

    def __init__(
        self, appraisal: Appraisal, rows: Ints, forms: Sequence[Unit], costs: Floats, *, closely: bool
    ) -> None:
        reading = appraisal.reading
        self.appraisal, self.rows, self.forms, self.costs = appraisal, rows, forms, costs.astype(np.float32)
        size = len(rows)
        concepts, segments = self._mentions()
        self.concepts, local = np.unique(concepts, return_inverse=True)
        width = len(self.concepts)
        keys = np.sort(segments * width + local)
        # Segment 2i holds candidate i's stems and 2i + 1 its pairs; `repeat` counts earlier mentions in it.
        segments, self.mentions = np.divmod(keys, max(1, width))
        starts = starts_of_runs(keys)
        self.repeat = (np.arange(len(keys)) - np.repeat(starts, np.diff(starts, append=len(keys)))).astype(
            np.int32
        )
        self.edges = np.searchsorted(segments, np.arange(2 * size + 1))
        cells = np.bincount(segments // 2 * width + self.mentions, minlength=size * width)
        self.counts = cells.reshape(size, width).astype(np.int32)
        self.tokens = np.diff(self.edges)[::2].astype(np.float32)
        self.worth = appraisal.worth(self.concepts)
        self.stem_count = int(np.searchsorted(self.concepts, len(reading.words)))

        self.flaws = Flaws(*(flaw[rows] for flaw in reading.flaws))
        for index, form in enumerate(forms):
            if form.shortened:
                self.flaws.leaning[index] = leaning(form, reading.source.languages[form.document])
        self.doubt = doubts(forms, reading.source.languages) if closely else np.zeros(size, np.float32)
        self.alludes = np.array([alludes(form, reading.source.languages[form.document]) for form in forms])
        self.is_same = rows[:, None] == rows
        # `precedes[i, j]`: i stands right before j in their document.
        self.precedes = ((rows[:, None] + 1 == rows) & (reading.position[rows] > 0)).astype(np.float32)
        self.overlap = self._overlap()
        self.mending = self._mending()

    def __len__(self) -> int:
        return len(self.rows)

    def _mentions(self) -> tuple[Ints, Ints]:
        reading = self.appraisal.reading
        whole = np.flatnonzero([not form.shortened for form in self.forms])
        concepts, segments = [], []
        for kind, mentions in enumerate((reading.words, reading.pairs)):
            places, owners = gather(mentions.offsets, self.rows[whole])
            concepts.append(mentions.concepts[places] + kind * len(reading.words))
            segments.append(2 * whole[owners] + kind)
        for index, form in enumerate(self.forms):
            for kind, ids in enumerate(reading.concepts_of(form.text) if form.shortened else ()):
                concepts.append(ids[ids >= 0] + kind * len(reading.words))
                segments.append(np.full(len(concepts[-1]), 2 * index + kind))
        return np.concatenate(concepts), np.concatenate(segments)

    def _mending(self) -> Floats:
        """For a candidate that cannot open a summary, the cost of the cheapest before it that can; else 0."""
        can_open = self.flaws.leaning + self.flaws.fragment + self.doubt == 0
        costs = np.where(can_open & (self.rows < self.rows[:, None]), self.costs, np.inf)
        return np.where(self.flaws.leaning > 0, np.maximum(costs.min(axis=1), 1e-6), 0)

    def _overlap(self) -> Floats:
        """For two candidates, the share of the shorter one's content that the other holds too."""
        content = self.appraisal.reading.content[self.concepts[: self.stem_count]].astype(np.float32)
        holds = (self.counts[:, : self.stem_count] > 0).astype(np.float32)
        shared = product(holds * content, holds.T)
        own = shared.diagonal()
        openings = np.array(
            [" ".join(form.text.split(" ", 3)[:3]) if not form.speaker else form.text for form in self.forms]
        )
        documents = self.appraisal.reading.document[self.rows]
        shared = shared * np.where(documents[:, None] == documents, 1, _RETOLD)
        # Two sentences that open alike read as a repeat, whatever follows.
        overlap: Floats = np.maximum(
            shared / (np.minimum(own[:, None], own) + 1), _SAME_OPENING * (openings[:, None] == openings)
        )
        return overlap.astype(np.float32)
