"""The tables and notes that the terminal and the HTML report both show, and their plain-text form."""

import math
from typing import NamedTuple

from pithwise.evaluation.results import Results, System
from pithwise.evaluation.statistics import CONFIDENCE

MEASURES = {"f": "F1", "recall": "recall", "precision": "precision"}
FEW_GROUPS = 30


class Table(NamedTuple):
    """A row is a name and its cells. A cell is a figure and the smaller print that goes under it."""

    title: str
    columns: list[str]
    rows: list[tuple[str, list[tuple[str, str]]]]


def label(metric: str) -> str:
    return "ROUGE-" + metric.removeprefix("rouge")


def score_table(results: Results, measure: str) -> Table:
    systems = results.systems.values()
    extras = {
        unit: [f"{system.length.get(unit, 0):.1f}" for system in systems] for unit in ("words", results.unit)
    }
    if any(system.seconds is not None for system in systems):
        extras["median time"] = [_time(system) for system in systems]
    if any(system.over_budget for system in systems):
        extras["too long"] = [str(system.over_budget) for system in systems]
    if any(system.failed for system in systems):
        extras["failed"] = [str(system.failed) for system in systems]
    rows = []
    for system, *more in zip(systems, *extras.values(), strict=True):
        figures = [system.scores[metric][measure] for metric in results.metrics]
        cells = [(f"{100 * mean:.2f}", _span(low, high, "")) for mean, low, high in figures]
        rows.append((system.name, cells + [(text, "") for text in more]))
    title = f"Mean {MEASURES[measure]} × 100, with {CONFIDENCE:.0%} intervals"
    return Table(title, [*map(label, results.metrics), *extras], rows)


def comparison_table(results: Results, measure: str) -> Table | None:
    rows = []
    for system in results.systems.values():
        if system.against_baseline:
            tests = [system.against_baseline[metric][measure] for metric in results.metrics]
            cells = [(f"{100 * gain:+.2f}{_p(p)}", _span(low, high, "+")) for gain, low, high, p in tests]
            rows.append((system.name, cells))
    title = f"Difference from {results.baseline}, paired by example"
    return Table(title, list(map(label, results.metrics)), rows) if rows else None


def heading(results: Results) -> str:
    options = "".join(f", {name}={value}" for name, value in results.options.items())
    return (
        f"{_count(len(results.cases), 'example')} in {_count(results.group_count, 'source group')}{options}"
    )


def notes(results: Results) -> list[str]:
    lines = []
    if results.group_count == 1:
        lines.append("With one source group there are no intervals or tests.")
    else:
        lines.append(f"{results.resamples:,} resamples of source groups, seed {results.seed}.")
        if results.baseline is not None:
            lines.append("p is two-sided and not corrected for multiple comparisons.")
        if results.group_count < FEW_GROUPS:
            lines.append(f"With under {FEW_GROUPS} source groups the intervals tend to be too narrow.")
    if any(system.failed for system in results.systems.values()):
        lines.append("A failed example scores 0.")
    return [*lines, results.signature]


def as_text(results: Results, measure: str) -> str:
    tables = [score_table(results, measure), comparison_table(results, measure)]
    blocks = [f"{results.corpus}: {heading(results)}", *map(_aligned, filter(None, tables))]
    return "\n\n".join([*blocks, "\n".join(notes(results))])


def _aligned(table: Table) -> str:
    grid = [["", *table.columns]]
    for name, cells in table.rows:
        grid.append([" ".join(name.split()), *(figure for figure, _ in cells)])
        if any(small for _, small in cells):
            grid.append(["", *(small for _, small in cells)])
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in grid]
    return "\n".join([table.title, *map(str.rstrip, lines)])


def _span(low: float, high: float, sign: str) -> str:
    return "" if math.isnan(low) else f"[{100 * low:{sign}.2f}, {100 * high:{sign}.2f}]"


def _p(p: float) -> str:
    return "" if math.isnan(p) else " p<0.001" if p < 0.001 else f" p={p:.3f}"


def _time(system: System) -> str:
    if system.seconds is None:
        return "-"
    return f"{system.seconds:.2f} s" if system.seconds >= 1 else f"{1000 * system.seconds:.1f} ms"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
