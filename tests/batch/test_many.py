import itertools

import numpy as np
import pytest

import pithwise
from pithwise import Budget, Document, InputError, PithwiseWarning, UsageError
from pithwise.batch import Example, summarize_many

TEXT = "The ferry stopped on Monday. The bridge stayed open. Tolls will rise in spring."
OPTIONS = {"method": "lead", "language": "en"}


def test_each_summary_is_that_of_summarize(where):
    inputs = [TEXT, [TEXT[29:], "Rain fell."], Document(TEXT, name="ferry.txt"), np.array([TEXT, "More."])]
    queries = ["ferry", None, "comet", "tolls"]
    options = OPTIONS | {"budget": Budget(9, length=lambda text: len(text.split()))}
    expected = [pithwise.summarize(i, query=q, **options) for i, q in zip(inputs, queries, strict=True)]
    assert list(summarize_many(iter(inputs), query=queries, **options, **where)) == expected


def test_it_is_lazy_but_checks_its_options_at_once():
    summaries = summarize_many(itertools.repeat(TEXT), sentences=1, **OPTIONS)
    assert next(summaries).text == "The ferry stopped on Monday."
    with pytest.raises(UsageError, match="one budget"):
        summarize_many([], words=5, sentences=1)


def test_an_examples_own_query_wins():
    examples = [Example(1, [TEXT], "ferry"), Example(2, [TEXT])]
    assert [s.query_matched for s in summarize_many(examples, query="comet", **OPTIONS)] == [True, False]


def test_empty_cells_raise_or_keep_their_place():
    column = [TEXT, float("nan"), None, "...", TEXT]
    with pytest.raises(InputError, match=r"input 1: .*no words"):
        list(summarize_many(column, **OPTIONS))
    with pytest.warns(PithwiseWarning, match="input [123]: "):
        texts = [summary.text for summary in summarize_many(column, errors="warn", **OPTIONS)]
    assert list(map(bool, texts)) == [True, False, False, False, True]


def test_an_arrow_column_but_not_its_table():
    table = pytest.importorskip("pyarrow").table({"text": [TEXT], "ask": ["bridge"]})
    [summary] = summarize_many(table["text"], query=table["ask"], **OPTIONS)
    assert summary == pithwise.summarize(TEXT, query="bridge", **OPTIONS)
    with pytest.raises(UsageError, match="a column"):
        summarize_many(table)


@pytest.mark.parametrize(
    ("inputs", "query"), [(TEXT, None), ({"text": TEXT}, None), (3, None), ([TEXT], []), ([TEXT], ["a", "b"])]
)
def test_wrong_calls(inputs, query):
    with pytest.raises(UsageError):
        list(summarize_many(inputs, query=query, **OPTIONS))
