import json
from statistics import fmean

import pytest

import pithwise
from pithwise import InputError, PithwiseWarning, UsageError, rouge
from pithwise.evaluation import evaluate
from pithwise.evaluation.statistics import interval, paired_test
from pithwise.methods import Lead


def by_name(evaluation):
    return {system["name"]: system for system in evaluation.to_dict()["systems"]}


def test_the_figures_are_those_of_summarize_rouge_and_the_statistics(examples):
    theirs = [example["references"][0] for example in examples]
    found = evaluate(examples, "lead", summaries={"theirs": theirs}, words=20, seed=3)
    ours = [pithwise.summarize(each["documents"], method="lead", words=20).text for each in examples]
    lead, other = (
        [
            rouge.score(text, each["references"])["rouge2"].recall
            for text, each in zip(texts, examples, strict=True)
        ]
        for texts in (ours, theirs)
    )
    groups, systems = [index // 2 for index in range(12)], by_name(found)
    assert found.to_dict()["groups"] == 6
    assert systems["lead"]["scores"]["rouge2"]["recall"] == pytest.approx(
        interval(lead, groups, seed=3)._asdict()
    )
    assert systems["theirs"]["against_baseline"]["rouge2"]["recall"] == pytest.approx(
        paired_test(other, lead, groups, seed=3)._asdict()
    )
    assert systems["lead"]["against_baseline"] is None
    assert systems["lead"]["length"]["words"] == fmean(len(text.split()) for text in ours)
    assert systems["lead"]["seconds"] > 0
    assert systems["theirs"]["seconds"] is None
    assert f"{100 * fmean(lead):.2f}" in found.to_text("recall")
    assert f"{100 * fmean(lead):.2f}" not in str(found)


def test_a_method_gets_each_examples_query_or_else_the_common_one(examples):
    seen = []

    class Spy(Lead):
        def choose(self, task):
            seen.append(task.query)
            return super().choose(task)

    evaluate([examples[0], {**examples[1], "query": None}], Spy(), query="When?", words=12)
    assert seen == ["What stops?", "When?"]


def test_a_failure_scores_zero_rather_than_dropping_out(examples):
    class Picky(Lead):
        def choose(self, task):
            if task.query == "Who pays?":
                raise RuntimeError("no idea")
            return super().choose(task)

    with pytest.warns(PithwiseWarning, match="picky failed on 6 of 12 .*'Arlow-1'.*no idea"):
        systems = by_name(evaluate(examples, {"lead": "lead", "picky": Picky()}, words=12))
    half = by_name(evaluate(examples[::2], "lead", words=12))["lead"]["scores"]["rouge1"]["f"]["mean"] / 2
    assert systems["picky"]["failed"] == 6
    assert systems["picky"]["scores"]["rouge1"]["f"]["mean"] == pytest.approx(half)


def test_summaries_over_the_budget_are_flagged_unless_they_are_cut(examples):
    whole = {"whole": [example["documents"][0] for example in examples]}
    with pytest.warns(PithwiseWarning, match="whole exceed the budget"):
        found = evaluate(examples, summaries=whole, chars=50)
    assert by_name(found)["whole"]["over_budget"] == 12
    assert "chars  too long" in str(found)
    cut = evaluate(examples, summaries=whole, words=9, rouge={"words": 9})
    lead = evaluate(examples, "lead", sentences=1, rouge={"words": 9})
    assert by_name(cut)["whole"]["scores"] == by_name(lead)["lead"]["scores"]


def test_one_source_text_gives_means_alone(examples):
    found = evaluate(examples[:2], "lead", summaries={"short": ["ferry", "council"]})
    system = json.loads(json.dumps(found.to_dict(), allow_nan=False))["systems"][1]
    assert system["scores"]["rouge1"]["precision"] == {"mean": 0.75, "low": None, "high": None}
    assert system["against_baseline"]["rouge1"]["f"]["p"] is None
    assert "nan" not in str(found) + found.to_html()


def test_the_signature_names_the_stemmer_unless_it_varies(examples):
    french = {
        "documents": "Le bac ne part plus.",
        "references": "Le bac ne partira plus pendant tout l'hiver.",
    }
    assert "|stem:fr|" in str(evaluate([french], "lead"))
    assert "|stem:auto|" in str(evaluate([french, *examples], "lead"))
    assert "|stem:de|" in str(evaluate([french], "lead", language="de"))


def test_by_default_the_default_method_meets_lead(examples):
    default = pithwise.summarize("One line.").method
    assert set(by_name(evaluate(examples[:2]))) == {default, "lead"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "nearest"}, "unknown method"),
        ({"methods": [Lead(), "lead"]}, "two methods are called lead"),
        ({"baseline": "ilp"}, "'ilp' is not among"),
        ({"rouge": {"stemming": True}}, "unknown ROUGE option 'stemming'"),
        ({"rouge": {"words": 0}}, "above 0"),
        ({"method": "lead"}, "methods"),
        ({"words": 5, "bytes": 9}, "one budget"),
        ({"summaries": {"few": ["a"]}}, "must list 12 texts"),
        ({"summaries": {"lead": [""] * 12}}, "both a method"),
        ({"resamples": 0}, "resamples"),
    ],
)
def test_wrong_calls_are_named(examples, options, message):
    with pytest.raises(UsageError, match=message):
        evaluate(examples, **{"methods": "lead", **options})


def test_an_unusable_corpus_is_refused_by_line(examples, write_records):
    examples[2]["references"] = [" "]
    with pytest.raises(InputError, match=r"bad\.jsonl, line 3: no reference"):
        evaluate(write_records("bad.jsonl", examples), "lead")
    with pytest.raises(InputError, match=r"empty\.jsonl holds no examples"):
        evaluate(write_records("empty.jsonl", []), "lead")


def test_published_figures_on_duc_2004(corpus_path):
    settings = {"perl": True, "words": 100, "metrics": ["rouge1", "rouge2"]}
    found = evaluate(corpus_path("duc2004.test"), summaries=corpus_path("duc2004.systems"), rouge=settings)
    assert found.to_dict()["baseline"] == "Lead"
    for name, expected in {"CLASSY04": [37.66, 8.98], "DPP": [39.82, 9.61]}.items():
        scores = by_name(found)[name]["scores"].values()
        assert [round(100 * score["recall"]["mean"], 2) for score in scores] == expected
