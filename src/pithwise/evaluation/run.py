"""`evaluate`: from a corpus and some systems to an `Evaluation`."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from inspect import signature
from numbers import Integral
from pathlib import Path
from typing import Any

from pithwise.batch import parallel_map
from pithwise.errors import PithwiseWarning, UsageError
from pithwise.evaluation.inputs import (
    Corpus,
    Methods,
    Summaries,
    choose_baseline,
    load_examples,
    load_summaries,
    name_methods,
)
from pithwise.evaluation.judge import Item, Judge
from pithwise.evaluation.report import as_html
from pithwise.evaluation.results import Results, sum_up
from pithwise.evaluation.statistics import RESAMPLES, source_groups
from pithwise.evaluation.tables import MEASURES, as_text
from pithwise.rouge import Scorer
from pithwise.rouge.perl_mode import unread_script
from pithwise.summarizer import Summarizer

_BUDGETS = ("words", "bytes", "chars", "sentences", "ratio", "tokens", "budget")


class Evaluation:
    """What `evaluate` found. `str()` gives the table; `measure` is "f", "recall" or "precision"."""

    def __init__(self, results: Results) -> None:
        self._results = results

    def __str__(self) -> str:
        return self.to_text()

    def to_text(self, measure: str = "f") -> str:
        return as_text(self._results, _known(measure))

    def to_html(self, measure: str = "f") -> str:
        return as_html(self._results, _known(measure))

    def to_dict(self, *, per_example: bool = False) -> dict[str, Any]:
        return self._results.to_dict(per_example)


def evaluate(
    corpus: Corpus,
    methods: Methods = (),
    *,
    summaries: Summaries = (),
    baseline: str | None = None,
    rouge: Mapping[str, Any] | None = None,
    query: str | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
    jobs: int = 1,
    scheduler: str | None = None,
    name: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Evaluation:
    """Score `methods`, and `summaries` made elsewhere, against the references of a corpus.

    `rouge` holds keywords of `rouge.score`, and `options` are those of `summarize`. `name` titles the
    output. `progress` is called with the examples done and their total.
    """
    for keyword, value, least in (("seed", seed, 0), ("resamples", resamples, 1)):
        if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
            raise UsageError(f"{keyword} must be a whole number of at least {least}, not {value!r}")
    judge = _judge(methods, bool(summaries), query, dict(rouge or {}), {**options, "seed": seed})
    is_file = isinstance(corpus, str | os.PathLike)
    name = name or (Path(str(corpus)).name if is_file else "corpus")
    examples = load_examples(corpus, name)
    given = load_summaries(summaries, examples, judge.summarizers)
    names = [*judge.summarizers, *given]
    baseline = choose_baseline(baseline, names)

    items = (Item(each, {key: texts[i] for key, texts in given.items()}) for i, each in enumerate(examples))
    cases = []
    with closing(parallel_map(judge, items, jobs=jobs, scheduler=scheduler, on_crash=judge.crashed)) as done:
        for case in done:
            cases.append(case)
            if progress:
                progress(len(cases), len(examples))

    groups = source_groups(example.documents for example in examples)
    results = Results(
        corpus=name,
        options=_described({**options, "query": query}),
        perl=bool(judge.rouge.get("perl")),
        seed=int(seed),
        resamples=int(resamples),
        groups=groups,
        baseline=baseline,
        systems={system: sum_up(system, cases, groups, baseline, seed, resamples) for system in names},
        cases=cases,
    )
    for caution in _cautions(results, judge.rouge):
        warnings.warn(caution, PithwiseWarning, stacklevel=2)
    return Evaluation(results)


def _judge(
    methods: Methods, has_summaries: bool, query: str | None, rouge: dict[str, Any], options: dict[str, Any]
) -> Judge:
    """Every option is checked here, before the corpus is read."""
    if unknown := sorted(rouge.keys() - (signature(Scorer).parameters.keys() - {"references"})):
        raise UsageError(f"unknown ROUGE option {unknown[0]!r}")
    if not rouge.get("perl"):
        rouge.setdefault("language", options.get("language"))
    Scorer("", **rouge)
    if "method" in options:
        raise UsageError("evaluate takes methods, not method")
    named = name_methods(methods, options.pop("policy", None), has_summaries)
    ruler = Summarizer(method="lead", **options)
    has_budget = any(options.get(key) is not None for key in _BUDGETS)
    summarizers = {name: Summarizer(method=method, **options) for name, method in named.items()}
    return Judge(summarizers, ruler if has_budget else None, query, rouge)


def _described(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were set, as JSON can hold them."""
    described: dict[str, Any] = {}
    for key, value in options.items():
        if value is None or value is False or (key, value) == ("units", "sentences"):
            continue
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        elif not isinstance(value, str | int | float):
            value = int(value) if isinstance(value, Integral) else "custom"
        described[key] = value
    return described


def _cautions(results: Results, rouge: Mapping[str, Any]) -> Iterable[str]:
    total, systems = len(results.cases), results.systems.values()
    if results.perl and (problem := unread_script([case.references[0] for case in results.cases])):
        yield problem
    for name in [system.name for system in systems if system.failed]:
        failed = [case for case in results.cases if case.outcomes[name].error is not None]
        yield (
            f"{name} failed on {len(failed):,} of {total:,} examples, which score 0; "
            f"the first is {failed[0].id!r}: {failed[0].outcomes[name].error}"
        )
    too_long = [system.name for system in systems if system.over_budget]
    if too_long and not rouge.get("words") and not rouge.get("bytes"):
        yield (
            f"summaries from {', '.join(too_long)} exceed the budget and were scored whole; "
            "--limit-words or --limit-bytes cuts them"
        )


def _known(measure: str) -> str:
    if measure not in MEASURES:
        raise UsageError(f"measure must be one of {', '.join(MEASURES)}, not {measure!r}")
    return measure
