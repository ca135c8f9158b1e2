"""Give the learner one more action: cut the sentence that it has just added at its first comma."""

from pathlib import Path

import pithwise

reports = [pithwise.read(path) for path in sorted(Path(__file__).with_name("texts").iterdir())]


def cut_at_comma(draft):
    opening = draft.last.text.partition(", ")[0]
    return draft.replace(draft.last.keep([(0, len(opening))], closing="."))


summary = pithwise.summarize(reports, words=60, method=pithwise.ASRL(edits=[cut_at_comma]))
for sentence in summary.sentences:
    print("cut:  " if sentence.shortened else "whole:", sentence.text)
