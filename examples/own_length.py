"""Measure the budget in your own way: here, the lines that the summary fills on a narrow screen."""

import textwrap
from pathlib import Path

import pithwise

reports = [pithwise.read(path) for path in sorted(Path(__file__).with_name("texts").iterdir())]


def screen_lines(text):
    return len(textwrap.wrap(text, width=40))


summary = pithwise.summarize(reports, budget=pithwise.Budget(8, length=screen_lines), method="asrl")
print(textwrap.fill(summary.text, width=40))
