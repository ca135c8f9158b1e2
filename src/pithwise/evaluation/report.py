"""An evaluation as one HTML page that loads nothing and runs no script."""

from html import escape
from importlib.resources import files

import numpy as np

from pithwise.evaluation.plots import dot_plot
from pithwise.evaluation.results import Case, Outcome, Results
from pithwise.evaluation.tables import MEASURES, Table, comparison_table, heading, label, notes, score_table

_PREVIEW = 90
_LOAD_NOTHING = "default-src 'none'; style-src 'unsafe-inline'"


def as_html(results: Results, measure: str) -> str:
    style = files("pithwise.evaluation").joinpath("report.css").read_text("utf-8")
    title = escape(f"Evaluation on {results.corpus}")
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_LOAD_NOTHING}">',
        f"<title>{title}</title><style>{style}</style></head><body>",
        f"<h1>{title}</h1><p>{escape(heading(results))}</p>",
        f'<ul class="soft">{"".join(f"<li>{escape(note)}</li>" for note in notes(results))}</ul>',
        _table(score_table(results, measure)),
        f'<div class="plots">{_score_plots(results, measure)}{_length_plot(results)}</div>',
    ]
    if comparisons := comparison_table(results, measure):
        parts += [_table(comparisons), f'<div class="plots">{_comparison_plots(results, measure)}</div>']
    parts.append(
        f'<h2>Summaries beside their references</h2><p class="soft">Scores are {MEASURES[measure]}.</p>'
    )
    metrics = results.metrics
    parts += [_case(case, metrics, measure) for case in results.cases]
    return "\n".join([*parts, "</body></html>\n"])


def _table(table: Table) -> str:
    head = "".join(f'<th scope="col">{escape(column)}</th>' for column in ["System", *table.columns])
    rows = [
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{escape(figure)}<small>{escape(small)}</small></td>" for figure, small in cells)
        + "</tr>"
        for name, cells in table.rows
    ]
    return (
        f'<h2>{escape(table.title)}</h2><div class="scroll"><table>'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def _score_plots(results: Results, measure: str) -> str:
    return "".join(
        dot_plot(
            f"{label(metric)} {MEASURES[measure]}",
            {name: _points(*system.scores[metric][measure]) for name, system in results.systems.items()},
        )
        for metric in results.metrics
    )


def _comparison_plots(results: Results, measure: str) -> str:
    tests = {name: each.against_baseline for name, each in results.systems.items() if each.against_baseline}
    return "".join(
        dot_plot(
            f"{label(metric)} minus {results.baseline}",
            {name: _points(*test[metric][measure][:3]) for name, test in tests.items()},
            line=0,
        )
        for metric in results.metrics
    )


def _length_plot(results: Results) -> str:
    unit = results.unit
    rows = {}
    for name in results.systems:
        lengths = [case.outcomes[name].length.get(unit, 0) for case in results.cases]
        rows[name] = tuple(np.quantile(lengths, [0.5, 0, 1]).tolist())
    return dot_plot(f"{unit.capitalize()}: median and range", rows, line=results.options.get(unit))


def _points(value: float, low: float, high: float) -> tuple[float, float, float]:
    return 100 * value, 100 * low, 100 * high


def _case(case: Case, metrics: list[str], measure: str) -> str:
    query = f"<p><b>Query:</b> <bdi>{escape(case.query)}</bdi></p>" if case.query else ""
    summaries = "".join(_outcome(name, each, metrics, measure) for name, each in case.outcomes.items())
    references = "".join(
        f"<article><h3>Reference {number}</h3>{_lines(text)}</article>"
        for number, text in enumerate(case.references, 1)
    )
    return (
        f"<details><summary><b>{escape(str(case.id))}</b> "
        f'<span class="soft" dir="auto">{escape(_preview(case.query or case.references[0]))}</span></summary>'
        f'{query}<div class="beside"><div>{summaries}</div>'
        f'<div class="references">{references}</div></div></details>'
    )


def _preview(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _PREVIEW else text[:_PREVIEW].rsplit(" ", 1)[0] + "…"


def _outcome(name: str, outcome: Outcome, metrics: list[str], measure: str) -> str:
    if outcome.error is not None:
        body = f'<p class="failed">Failed: {escape(outcome.error)}</p>'
    else:
        figures = [
            f"R-{metric.removeprefix('rouge')}&nbsp;{100 * getattr(outcome.scores[metric], measure):.1f}"
            for metric in metrics
        ]
        figures.append(f"{outcome.length['words']}&nbsp;words")
        body = f"<small>{' · '.join(figures)}</small>{_lines(outcome.summary)}"
    return f"<article><h3>{escape(name)}</h3>{body}</article>"


def _lines(text: str) -> str:
    return "".join(f'<p dir="auto">{escape(line)}</p>' for line in text.splitlines() if line.strip())
