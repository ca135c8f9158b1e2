"""The Perl mode against the real ROUGE-1.5.5.pl, digit for digit."""

import json
import lzma
import random

import pytest

from pithwise import rouge
from pithwise.rouge import perl_script

pytestmark = pytest.mark.skipif(not perl_script.is_available(), reason=perl_script.NEEDS)

METRICS = ["rouge1", "rouge2", "rouge3", "rougeLsum", "rougeSU4"]
WORDS = (
    "the a of is was were be mice mouse geese goose better good well best testes testis ran run running "
    "Harbour harbours toll-free U.S. $40 3.5% don't agreement agreed agree nationalization national "
    "café Straße 港口 İzmir K - -- ... (ferry) ferry's environmental environment _x_ yearly"
)
GAPS = [" "] * 12 + ["\n", "\n", "  ", "\t", " \n", "\n ", "\r\n", "\n\n", "\n \n", "\u00a0", "\x0b", "\x1c"]


def differences(cases, flags, metrics=METRICS, **options):
    expected = perl_script.run_script(cases, flags)
    found = [dict(rouge.score(*case, perl=True, metrics=metrics, **options)) for case in cases]
    return [row for row in zip(cases, found, expected, strict=True) if row[1] != row[2]]


def awkward_text(chance):
    words = WORDS.split()[: chance.choice([3, 12, None])]
    return "".join(chance.choice(GAPS) + chance.choice(words) for _ in range(chance.randrange(45)))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-m", {}),
        ("", {"stem": False}),
        ("-m -l 20", {"words": 20}),
        ("-m -b 90", {"bytes": 90}),
        ("-m -b 25", {"bytes": 25}),
        ("-m -f B", {"combine": "best"}),
        ("-m -s -b 90 -f B", {"drop_stopwords": True, "bytes": 90, "combine": "best"}),
    ],
)
def test_awkward_texts(flags, options):
    chance = random.Random(flags)
    cases = [
        (awkward_text(chance), [awkward_text(chance) for _ in range(chance.randint(1, 3))])
        for _ in range(120)
    ]
    assert differences(cases, f"-n 3 -2 4 -u {flags}", **options) == []


def test_every_suffix_rule():
    roots = ["hop", "sky", "rat", "form", "gener", "control", "troubl", "yay", "fizz", "agre", "adopt", "s"]
    suffixes = (
        "s sses ies eed ed ing ping y ational tional ency ancy izer bly ally ently ely ously ization ation "
        "ator alism iveness fulness ousness ality ivity bility logy icate ative alize icity ical ful ness al "
        "ance ence er ic able ible ant ement ment ent ion sion ou ism ate ity ous ive ize e le mental "
        "ionate entally ated izing"
    )
    families = [[root, *(root + suffix for suffix in suffixes.split())] for root in roots]
    cases = [(" ".join([word] * len(family)), [" ".join(family)]) for family in families for word in family]
    assert differences(cases, "-n 1 -x -m", metrics=["rouge1"]) == []


@pytest.mark.parametrize(("flags", "options"), [("-l 100", {"words": 100}), ("-b 665", {"bytes": 665})])
def test_published_systems_on_duc_2004(corpus_path, flags, options):
    def records(name):
        with lzma.open(corpus_path(name)) as file:
            return [json.loads(line) for line in file]

    references = {example["id"]: example["references"] for example in records("duc2004.test")}
    cases = [(record["summary"], references[record["id"]]) for record in records("duc2004.systems")]
    assert len(cases) == 650
    metrics = ["rouge1", "rouge2", "rougeLsum", "rougeSU4"]
    assert differences(cases, f"-n 2 -2 4 -u -m {flags}", metrics, **options) == []
