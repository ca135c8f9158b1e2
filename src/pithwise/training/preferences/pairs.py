"""Two different summaries of one input, for a person to choose between."""

from dataclasses import dataclass, replace

import numpy as np

from pithwise.errors import InputError
from pithwise.methods.policy import Policy
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.shortlist import Appraisal
from pithwise.summarizer import Summarizer
from pithwise.summary import Summary
from pithwise.text.source import Source

# In logits, by attempt. It grows while the summaries come out the same.
_NOISE = (6, 6, 6, 10, 10, 10, 16, 16, 24, 24)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Exploring(Policy):
    """The policy with a random liking for each sentence."""

    whims: np.random.Generator
    noise: float

    def appraise(self, reading: Reading) -> Appraisal:
        appraisal = super().appraise(reading)
        bias = appraisal.bias + self.noise * self.whims.gumbel(size=reading.size)
        return replace(appraisal, bias=bias.astype(np.float32))


def two_summaries(
    policy: Policy, source: Source, query: str | None, words: int | None, random: np.random.Generator
) -> list[Summary]:
    """Both are drawn near the policy's own summary, and come in a random order."""
    found: dict[str, Summary] = {}
    for noise in _NOISE:
        exploring = _Exploring(policy.values, policy.actions, taste=policy.taste, whims=random, noise=noise)
        summary = Summarizer(method=exploring, words=words)(source, query)
        found[summary.text] = summary
        if len(found) == 2:
            return list(found.values())[:: random.choice([1, -1])]
    raise InputError(
        "these sources have only one summary at this length: change the length, or add more text"
    )
