"""Text in, Summary out. The promises that every method shares are kept here."""

import math
import numbers
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pithwise.errors import PithwiseWarning, UsageError
from pithwise.files import StrPath
from pithwise.methods.loading import resolve_method
from pithwise.methods.method import Choice, Method, Task
from pithwise.process.budget import LENGTHS, UNLIMITED, Budget, TokenCount, default_budget, ratio_budget
from pithwise.process.cut import cut_to_fit
from pithwise.process.draft import join
from pithwise.summary import Length, Sentence, Summary
from pithwise.text.language import language_code
from pithwise.text.source import Input, Source
from pithwise.text.splitting import UNIT_NAMES, Splitter
from pithwise.text.unit import Unit


def summarize(
    documents: Input,
    *,
    query: str | None = None,
    words: int | None = None,
    bytes: int | None = None,
    chars: int | None = None,
    sentences: int | None = None,
    ratio: float | None = None,
    tokens: int | None = None,
    tokenizer: Any = None,
    budget: Budget | None = None,
    method: str | Method | None = None,
    policy: StrPath | Method | None = None,
    language: str | None = None,
    compress: bool = False,
    seed: int | None = 0,
    units: str | Splitter = "sentences",
) -> Summary:
    """Summarize one text or several, within at most one budget, focused on `query` if there is one.

    A `str` is always text; open a file with `pithwise.read`. docs/usage.md describes each option.
    """
    summarizer = Summarizer(
        words=words, bytes=bytes, chars=chars, sentences=sentences, ratio=ratio, tokens=tokens,
        tokenizer=tokenizer, budget=budget, method=method, policy=policy, language=language,
        compress=compress, seed=seed, units=units,
    )  # fmt: skip
    return summarizer(documents, query)


class Summarizer:
    """The options of `summarize`, checked and loaded once, for use on many inputs."""

    def __init__(
        self,
        *,
        tokenizer: Any = None,
        method: str | Method | None = None,
        policy: StrPath | Method | None = None,
        language: str | None = None,
        compress: bool = False,
        seed: int | None = 0,
        units: str | Splitter = "sentences",
        **budgets: Any,
    ) -> None:
        self._budget = _one_budget(budgets, tokenizer)
        if not callable(units) and units not in UNIT_NAMES:
            raise UsageError(f"units must be a function or one of {', '.join(UNIT_NAMES)}, not {units!r}")
        if compress not in (True, False, None):
            raise UsageError(f"compress must be True or False, not {compress!r}")
        self._language = None if language is None else language_code(language)
        self._seed = 0 if seed is None else _whole_number("seed", seed, least=0)
        self._compress, self._units = bool(compress), units
        self.method = resolve_method(method, policy)

    def parse(self, documents: Input) -> Source:
        """The part of the work that does not depend on the budget, the query or the method."""
        return Source.parse(documents, self._language, self._units)

    def task(self, documents: Input | Source, query: str | None = None) -> Task:
        if query is not None and not isinstance(query, str):
            raise UsageError(f"query must be a str, not {type(query).__name__}")
        source = documents if isinstance(documents, Source) else self.parse(documents)
        if isinstance(self._budget, Budget):
            budget = self._budget
        elif self._budget is not None:
            budget = ratio_budget(self._budget, source.occurrences)
        else:
            budget = default_budget(source.units) if self.method.needs_budget else UNLIMITED
        return Task(source, budget, (query or "").strip() or None, self._compress, self._seed)

    def __call__(self, documents: Input | Source, query: str | None = None) -> Summary:
        task = self.task(documents, query)
        source, budget = task.source, task.budget
        choice = _choose(self.method, task)
        limit = None if math.isinf(budget.limit) else budget.limit
        return Summary(
            sentences=[_sentence(source, unit, choice.scores.get(unit.number)) for unit in choice.units],
            method=self.method.name,
            language=source.language,
            query_matched=source.matches(task.query) if task.query else None,
            length=Length(budget.unit, budget.length(join(choice.units)), limit),
            rewards=tuple(choice.rewards),
        )


def _choose(method: Method, task: Task) -> Choice:
    units, budget = task.source.units, task.budget
    if budget is not UNLIMITED and method.keeps_all_that_fits and _all_fit(units, budget):
        return Choice(units)
    # A method that trims for itself still needs one whole sentence to start from.
    if task.compress and not (method.compresses and _prose_fits(task)):
        from pithwise.process.trims import trim_source

        task = replace(task, source=trim_source(task.source))
        units = task.source.units
    if _prose_fits(task):
        choice = method.choose(task)
        if choice.units:
            return choice
    # A user's reward is promised only summaries within the budget, so it cannot rank these sentences.
    one = replace(task, budget=Budget.of("sentences", 1))
    best = method.choose(one) if method.keeps_all_that_fits else Choice([])
    cut = cut_to_fit([*best.units, *units], budget)
    if cut is None:
        warnings.warn("the budget fits no word of the input, so the summary is empty", PithwiseWarning, 4)
    return replace(best, units=[cut] if cut else [])


def _all_fit(units: Sequence[Unit], budget: Budget) -> bool:
    # The first few nearly always settle it, which saves measuring the whole input.
    if budget.is_additive and budget.length(join(units[:32])) > budget.limit:
        return False
    return budget.length(join(units)) <= budget.limit


def _prose_fits(task: Task) -> bool:
    units = task.source.units
    prose = [unit for unit in units if not unit.is_heading] or units
    return any(task.budget.length(unit.text) <= task.budget.limit for unit in prose)


def _sentence(source: Source, unit: Unit, score: float | None) -> Sentence:
    return Sentence(
        text=unit.text,
        document=unit.document,
        source=source.documents[unit.document].name,
        location=source.locate(unit),
        start=unit.start,
        end=unit.end,
        spans=[list(span) for span in unit.spans],
        shortened=unit.shortened,
        score=None if score is None else round(float(score), 4),
    )


def _one_budget(budgets: dict[str, Any], tokenizer: Any) -> Budget | float | None:
    """The budget that was asked for; a bare number is a ratio."""
    if unknown := sorted(budgets.keys() - {*LENGTHS, "ratio", "tokens", "budget"}):
        raise UsageError(f"unknown option {unknown[0]!r}")
    given = {name: value for name, value in budgets.items() if value is not None}
    if len(given) > 1:
        raise UsageError(f"give one budget, not {' and '.join(given)}")
    if ("tokens" in given) != (tokenizer is not None):
        raise UsageError("tokens and tokenizer go together: give both or neither")
    if not given:
        return None
    [(name, value)] = given.items()
    if name == "budget":
        if not isinstance(value, Budget):
            raise UsageError(f"budget must be a pithwise.Budget, not {value!r}")
        return value
    if name == "ratio":
        if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 < float(value) <= 1:
            raise UsageError(f"ratio must be above 0 and at most 1, not {value!r}")
        return float(value)
    limit = _whole_number(name, value, least=1)
    return (
        Budget(limit, TokenCount.load(tokenizer), unit=name) if name == "tokens" else Budget.of(name, limit)
    )


def _whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise UsageError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)
