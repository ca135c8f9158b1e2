"""The work on one example: summarize it with each method, and score every summary."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pithwise.batch import Example
from pithwise.batch.parallel import CRASH
from pithwise.errors import InputError, PithwiseError
from pithwise.evaluation.results import Case, Outcome
from pithwise.evaluation.summaries import Given
from pithwise.process.budget import count_bytes
from pithwise.rouge import Scorer
from pithwise.summarizer import Summarizer
from pithwise.text.words import count_words


class Item(NamedTuple):
    example: Example
    given: dict[str, Given]


@dataclass(frozen=True)
class Judge:
    summarizers: Mapping[str, Summarizer]
    ruler: Summarizer | None  # holds the budget, if there is one, to measure given summaries with
    query: str | None
    rouge: Mapping[str, Any]

    def __call__(self, item: Item) -> Case:
        example = item.example
        scorer = Scorer(example.references, **self.rouge)
        made = {name: self._summarize(each, example, scorer) for name, each in self.summarizers.items()}
        outcomes = made | self._score_given(item, scorer)
        return Case(example.id, example.query or self.query, example.references, outcomes)

    def crashed(self, item: Item) -> Case:
        raise InputError(f"{item.example.origin or item.example.id}: {CRASH}")

    def _summarize(self, summarizer: Summarizer, example: Example, scorer: Scorer) -> Outcome:
        start = time.perf_counter()
        try:
            summary = summarizer(example.documents, example.query or self.query)
        except (ImportError, OSError):
            raise  # the machine's fault, not the example's
        except Exception as error:
            problem = str(error) if isinstance(error, PithwiseError) else repr(error)
            return replace(_outcome("", scorer), error=problem)
        seconds = time.perf_counter() - start
        used = {summary.length.unit: summary.length.used}
        return replace(_outcome(summary.text, scorer, used), seconds=seconds)

    def _score_given(self, item: Item, scorer: Scorer) -> dict[str, Outcome]:
        budget = None
        if self.ruler and item.given:
            with suppress(InputError):  # An input without words has no budget to measure by.
                budget = self.ruler.task(item.example.documents).budget
        outcomes = {}
        for name, (text, error) in item.given.items():
            used = {budget.unit: budget.length(text.strip())} if budget else {}
            is_over = budget is not None and used[budget.unit] > budget.limit
            outcomes[name] = replace(_outcome(text, scorer, used), error=error, over_budget=is_over)
        return outcomes


def _outcome(text: str, scorer: Scorer, used: Mapping[str, float] | None = None) -> Outcome:
    length = {"words": count_words(text), "bytes": count_bytes(text.strip()), **(used or {})}
    return Outcome(text, scorer.score(text), length)
