"""The 2017 paper's reward."""

from collections.abc import Sequence

from pithwise.process.draft import Reward
from pithwise.rouge import Scorer


def rouge_l_reward(references: Sequence[str], language: str) -> Reward:
    """ROUGE-L F of the whole summary, stemmed, against the reference that it matches best."""
    scorer = Scorer(references, metrics="rougeL", language=language, combine="best")
    return lambda draft: scorer.score(draft.text)["rougeL"].f
