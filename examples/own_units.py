"""Choose among your own units: here, clauses. A splitter gives (start, end) pairs, or the pieces."""

import re

import pithwise

TEXT = "the ferry is late; fog closed the harbour; the cafe has soup; the harbour opens when the fog lifts"


def clauses(text):
    return [match.span() for match in re.finditer(r"[^;]+", text)]


summary = pithwise.summarize(TEXT, units=clauses, sentences=2, method="asrl")
print(summary)
