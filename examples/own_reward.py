"""Learn from any function of a summary: here, different figures, multiplied by the reports drawn on."""

import re
from pathlib import Path

import pithwise

reports = [pithwise.read(path) for path in sorted(Path(__file__).with_name("texts").iterdir())]


def figures_from_every_report(draft):
    figures = set(re.findall(r"\d+(?:,\d+)*", draft.text))
    return len(figures) * len({sentence.document for sentence in draft})


summary = pithwise.summarize(reports, words=70, method=pithwise.ASRL(reward=figures_from_every_report))
print(summary)
print(f"reward: {summary.rewards[0]} in the first episode, {summary.rewards[-1]} in the last")
