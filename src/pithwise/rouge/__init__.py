"""ROUGE (Lin, 2004) for any script, with a mode that gives ROUGE-1.5.5's exact figures."""

from pithwise.rouge.scorer import Scorer, score
from pithwise.rouge.scores import Score, Scores

__all__ = ["Score", "Scorer", "Scores", "score"]
