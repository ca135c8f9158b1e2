import math

import numpy as np
import pytest

from pithwise.errors import UsageError
from pithwise.evaluation.statistics import interval, intervals, paired_test, source_groups


def test_the_interval_agrees_with_the_normal_one_on_a_large_sample():
    values = np.random.default_rng(1).normal(0.3, 0.1, 400)
    found, margin = interval(values), 1.96 * values.std() / 20
    assert found.mean == pytest.approx(values.mean())
    assert (found.low, found.high) == pytest.approx((found.mean - margin, found.mean + margin), abs=0.0005)


def test_the_seed_fixes_the_result_whatever_else_is_in_the_table():
    rows = np.random.default_rng(2).random((3, 40))
    assert interval(rows[1], seed=5) == interval(rows[1], seed=5) != interval(rows[1], seed=6)
    assert intervals(rows, seed=5)[1] == pytest.approx(interval(rows[1], seed=5))


def test_copies_in_one_group_add_no_confidence():
    values, baseline = np.random.default_rng(3).random((2, 20))
    groups = np.repeat(np.arange(20), 9)
    copies = np.repeat(values, 9)
    assert interval(copies, groups) == pytest.approx(interval(values))
    assert paired_test(copies, np.repeat(baseline, 9), groups) == pytest.approx(paired_test(values, baseline))
    assert interval(copies).low > interval(values).low + 0.05


def test_the_mean_weighs_examples_and_not_groups():
    assert interval([1, 1, 1, 0], "aaab").mean == 0.75


def test_p_values_match_cases_that_can_be_counted():
    assert paired_test([0.3] * 5, [0.1] * 5).p == pytest.approx(2 / 2**5, abs=0.01)
    assert paired_test([0.3, 0.4], [0.3, 0.4]) == (0, 0, 0, 1)
    assert paired_test([0.0] * 40, [0.5] * 40) == (-0.5, -0.5, -0.5, 1 / 10_001)


def test_level_and_coverage_hold_on_clustered_scores():
    random = np.random.default_rng(4)
    groups = np.repeat(np.arange(40), random.integers(1, 9, 40))
    results = []
    for seed in range(400):
        values = random.normal(size=40)[groups] + random.normal(scale=0.3, size=len(groups))
        results.append(paired_test(values, np.zeros(len(groups)), groups, seed=seed, resamples=400))
    assert 0.02 < np.mean([result.p < 0.05 for result in results]) < 0.08
    assert 0.90 < np.mean([result.low < 0 < result.high for result in results]) < 0.98


def test_one_group_gives_no_interval_and_no_p_value():
    found = paired_test([0.5, 0.7], [0.1, 0.1], ["story", "story"])
    assert found.difference == pytest.approx(0.5)
    assert all(map(math.isnan, found[1:]))


def test_examples_are_linked_through_any_shared_document():
    examples = [["a b"], ["c"], ["d", ""], ["c", "a \n b"], ["e", " "], ["é"], ["e\u0301"]]
    assert source_groups(examples) == [0, 0, 2, 0, 4, 5, 5]


def test_long_chains_of_shared_documents_stay_one_group():
    links = [[str(n)] for n in range(30)] + [[str(n), str(n + 1)] for n in reversed(range(29))]
    assert set(source_groups(links)) == {0}


@pytest.mark.parametrize(
    "call",
    [
        lambda: interval([]),
        lambda: interval([1, math.nan]),
        lambda: interval([1, 2], [0]),
        lambda: interval([1, 2], resamples=0),
        lambda: paired_test([1, 2], [1]),
    ],
)
def test_unusable_arrays_are_refused(call):
    with pytest.raises(UsageError):
        call()
