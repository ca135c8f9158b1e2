"""Any unit will do. Over words, with a reward for long ones that recur, ASRL picks keywords."""

from collections import Counter
from pathlib import Path

import pithwise

reports = [pithwise.read(path) for path in sorted(Path(__file__).with_name("texts").iterdir())]
uses = Counter(word for report in reports for word in report.text.split())


def weight(draft):
    return sum(uses[word.text] for word in draft if len(word.text) > 4)


method = pithwise.ASRL(reward=weight, episodes=1000, cooling=0.996, learning_rate=0.02)
summary = pithwise.summarize(reports, units="words", words=6, method=method)
print(*summary.text.split())
