"""What an evaluation found: each system's results by example, their means, and the paired tests."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pithwise.evaluation.statistics import CONFIDENCE, Comparison, Interval, intervals, paired_tests
from pithwise.rouge import Score, Scores

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Outcome:
    """One system on one example. A failure has an `error` and counts as an empty summary."""

    summary: str
    scores: Scores
    length: dict[str, float]  # in words, in bytes, and in the budget's unit
    seconds: float | None = None
    error: str | None = None
    over_budget: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.summary,
            "scores": self.scores.to_dict(),
            "length": self.length,
            "seconds": self.seconds,
            "error": self.error,
        }


@dataclass(frozen=True)
class Case:
    """One example, without its documents, and each system's outcome on it."""

    id: str | int
    query: str | None
    references: Sequence[str]
    outcomes: dict[str, Outcome]


@dataclass(frozen=True)
class System:
    """One system over the corpus. `scores` and `against_baseline` go by metric, then measure."""

    name: str
    scores: dict[str, dict[str, Interval]]
    against_baseline: dict[str, dict[str, Comparison]] | None
    length: dict[str, float]
    seconds: float | None
    failed: int
    over_budget: int

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "scores": _plain(self.scores),
            "against_baseline": self.against_baseline and _plain(self.against_baseline),
            "length": self.length,
            "seconds": self.seconds,
            "failed": self.failed,
            "over_budget": self.over_budget,
        }


@dataclass(frozen=True)
class Results:
    corpus: str
    options: dict[str, Any]
    perl: bool
    seed: int
    resamples: int
    groups: list[int] = field(repr=False)
    baseline: str | None
    systems: dict[str, System]
    cases: list[Case] = field(repr=False)

    @property
    def metrics(self) -> list[str]:
        """Those to show. In the Perl mode the two names of ROUGE-L hold one figure, which is shown once."""
        metrics = list(next(iter(self.systems.values())).scores)
        is_doubled = self.perl and "rougeL" in metrics
        return [metric for metric in metrics if not (is_doubled and metric == "rougeLsum")]

    @property
    def group_count(self) -> int:
        return len(set(self.groups))

    @property
    def unit(self) -> str:
        """The unit of the budget."""
        units = [unit for system in self.systems.values() for unit in system.length]
        usual = "bytes" if "bytes" in self.options else "words"
        return next((unit for unit in units if unit not in ("words", "bytes")), usual)

    @property
    def signature(self) -> str:
        """Where the examples' languages differ, the stemmer is given as "auto"."""
        first, *others = {
            outcome.scores.signature for case in self.cases for outcome in case.outcomes.values()
        }
        return re.sub(r"\|stem:\w+", "|stem:auto", first) if others else first

    def to_dict(self, per_example: bool) -> dict[str, Any]:
        figures = {
            "format_version": FORMAT_VERSION,
            "corpus": self.corpus,
            "examples": len(self.cases),
            "groups": self.group_count,
            "options": self.options,
            "signature": self.signature,
            "confidence": CONFIDENCE,
            "resamples": self.resamples,
            "seed": self.seed,
            "baseline": self.baseline,
            "systems": [system.to_dict() for system in self.systems.values()],
        }
        if per_example:
            figures["per_example"] = [
                {
                    "id": case.id,
                    "group": group,
                    "systems": {name: each.to_dict() for name, each in case.outcomes.items()},
                }
                for case, group in zip(self.cases, self.groups, strict=True)
            ]
        return figures


def sum_up(
    name: str, cases: Sequence[Case], groups: Sequence[int], baseline: str | None, seed: int, resamples: int
) -> System:
    outcomes = [case.outcomes[name] for case in cases]
    metrics = list(outcomes[0].scores)

    def by_metric(flat: Sequence[Any]) -> dict[str, dict[str, Any]]:
        items = iter(flat)
        return {metric: {measure: next(items) for measure in Score._fields} for metric in metrics}

    table, comparisons = _table(name, cases), None
    if baseline is not None and baseline != name:
        tests = paired_tests(table, _table(baseline, cases), groups, seed=seed, resamples=resamples)
        comparisons = by_metric(tests)
    times = [outcome.seconds for outcome in outcomes if outcome.seconds is not None]
    units = dict.fromkeys(unit for outcome in outcomes for unit in outcome.length)
    return System(
        name=name,
        scores=by_metric(intervals(table, groups, seed=seed, resamples=resamples)),
        against_baseline=comparisons,
        length={unit: fmean(outcome.length.get(unit, 0) for outcome in outcomes) for unit in units},
        # The median, because each process's first summary also loads the models.
        seconds=median(times) if times else None,
        failed=sum(outcome.error is not None for outcome in outcomes),
        over_budget=sum(outcome.over_budget for outcome in outcomes),
    )


def _table(name: str, cases: Sequence[Case]) -> NDArray[np.float64]:
    """A row for each metric and measure, a column for each example."""
    return np.array([list(case.outcomes[name].scores.values()) for case in cases]).reshape(len(cases), -1).T


def _plain(figures: dict[str, dict[str, Interval]] | dict[str, dict[str, Comparison]]) -> dict[str, Any]:
    """JSON has no NaN, and the last bits of a sum can vary with the processor's matrix routines."""
    return {
        metric: {
            measure: {key: None if math.isnan(x) else round(x, 10) for key, x in figure._asdict().items()}
            for measure, figure in measures.items()
        }
        for metric, measures in figures.items()
    }
