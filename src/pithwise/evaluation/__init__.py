"""Scoring methods and other tools' summaries on a corpus, with intervals and paired tests."""

from pithwise.evaluation.run import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
