"""Describe a summary to the learner with your own numbers. It sees the empty summary too."""

from pathlib import Path

import pithwise

reports = [pithwise.read(path) for path in sorted(Path(__file__).with_name("texts").iterdir())]


def features(draft):
    openings = sum(sentence.position == 0 for sentence in draft)
    return [1, len(draft), openings, draft.used / draft.budget.limit]


method = pithwise.ASRL(features=features, learning_rate=0.01, keep_best=False)
summary = pithwise.summarize(reports, words=80, method=method)
print(summary)
