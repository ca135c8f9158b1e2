"""Seeded intervals and paired tests on plain arrays of per-example scores.

Examples with the same label in `groups` are resampled together, since scores from one source text
are not independent. With a single group nothing can be inferred, and bounds and p-values are NaN.
"""

import hashlib
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pithwise.errors import UsageError

RESAMPLES = 10_000
CONFIDENCE = 0.95

Groups = Iterable[Hashable] | None


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


class Comparison(NamedTuple):
    """A mean difference from the baseline, its interval, and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def source_groups(examples: Iterable[Iterable[str]]) -> list[int]:
    """A label for each example, given its documents. Examples linked by a shared document get one label."""
    parents: list[int] = []
    first_seen: dict[bytes, int] = {}

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = index = parents[parents[index]]
        return index

    for index, documents in enumerate(examples):
        parents.append(index)
        for document in documents:
            if text := " ".join(unicodedata.normalize("NFC", document).split()):
                digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
                earlier, later = sorted((root(first_seen.setdefault(digest, index)), root(index)))
                parents[later] = earlier
    return [root(index) for index in range(len(parents))]


def interval(
    values: ArrayLike, groups: Groups = None, *, seed: int = 0, resamples: int = RESAMPLES
) -> Interval:
    """The mean over examples, with its 95% percentile bootstrap interval."""
    return intervals(np.asarray(values)[None], groups, seed=seed, resamples=resamples)[0]


def intervals(
    rows: ArrayLike, groups: Groups = None, *, seed: int = 0, resamples: int = RESAMPLES
) -> list[Interval]:
    """`interval` for each row of a table whose columns are examples, from one set of resamples."""
    sums, sizes = _by_group(rows, groups)
    count = len(sizes)
    random = np.random.default_rng(seed)
    means = []
    for draws in _blocks(resamples, count):
        picks = random.integers(count, size=(draws, count)) + count * np.arange(draws)[:, None]
        times = np.bincount(picks.ravel(), minlength=draws * count).reshape(draws, count).astype(float)
        means.append(times @ sums / (times @ sizes)[:, None])
    tail = (1 - CONFIDENCE) / 2
    bounds = np.quantile(np.concatenate(means), [tail, 1 - tail], axis=0)
    if count == 1:
        bounds[:] = np.nan
    return [Interval(*row) for row in np.vstack([sums.sum(axis=0) / sizes.sum(), bounds]).T.tolist()]


def paired_test(
    values: ArrayLike,
    baseline: ArrayLike,
    groups: Groups = None,
    *,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Comparison:
    """Compare two systems on the same examples.

    The interval is a bootstrap of the differences. The p-value is from a randomisation test that
    swaps the two systems within whole groups, which holds its level however few groups there are.
    """
    rows = np.asarray(values)[None], np.asarray(baseline)[None]
    return paired_tests(*rows, groups, seed=seed, resamples=resamples)[0]


def paired_tests(
    rows: ArrayLike, baselines: ArrayLike, groups: Groups = None, *, seed: int = 0, resamples: int = RESAMPLES
) -> list[Comparison]:
    """`paired_test` for each row of two tables whose columns are examples."""
    if np.shape(rows) != np.shape(baselines):
        raise UsageError("a paired test needs both systems' scores on the same examples")
    differences = np.subtract(rows, baselines, dtype=float)
    groups = None if groups is None else list(groups)
    sums, sizes = _by_group(differences, groups)
    # The margin keeps rounding from turning a tie into a win.
    observed = np.abs(sums.sum(axis=0)) - 1e-12 * np.abs(sums).sum(axis=0)
    random = np.random.default_rng([seed, 1])
    as_extreme = np.zeros(len(observed))
    for draws in _blocks(resamples, len(sizes)):
        signs = random.integers(2, size=(draws, len(sizes))) * 2.0 - 1.0
        as_extreme += (np.abs(signs @ sums) >= observed).sum(axis=0)
    p_values = (as_extreme + 1) / (resamples + 1) if len(sizes) > 1 else as_extreme * np.nan
    spans = intervals(differences, groups, seed=seed, resamples=resamples)
    return [Comparison(*span, p) for span, p in zip(spans, p_values.tolist(), strict=True)]


def _by_group(rows: ArrayLike, groups: Groups) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each group's total in each row (groups by rows), and each group's size."""
    table = np.asarray(rows, dtype=float)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise UsageError("statistics need one finite score for each example, and at least one example")
    numbers: dict[Hashable, int] = {}
    labels = range(table.shape[1]) if groups is None else groups
    members = [numbers.setdefault(label, len(numbers)) for label in labels]
    if len(members) != table.shape[1]:
        raise UsageError(f"{len(members)} group labels for {table.shape[1]} examples")
    sums = np.zeros((len(numbers), len(table)))
    np.add.at(sums, members, table.T)
    return sums, np.bincount(members).astype(float)


def _blocks(resamples: int, groups: int) -> Iterator[int]:
    """The resamples in blocks of about a million draws, so that memory stays flat."""
    if resamples < 1:
        raise UsageError(f"resamples must be above 0, not {resamples}")
    size = max(1, 1_000_000 // groups)
    for start in range(0, resamples, size):
        yield min(size, resamples - start)
