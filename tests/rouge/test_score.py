import random
import unicodedata
from collections import Counter

import pytest

from pithwise import rouge
from pithwise.errors import UsageError

BOTH_MODES = pytest.mark.parametrize("perl", [False, True])


def test_a_case_worked_by_hand():
    scores = rouge.score("red boats leave port", "red boats never leave this port")
    assert scores["rouge1"] == pytest.approx((4 / 4, 4 / 6, 0.8))
    assert scores["rouge2"] == pytest.approx((1 / 3, 1 / 5, 0.25))
    assert scores["rougeL"] == scores["rougeLsum"] == scores["rouge1"]
    assert scores["rougeSU4"][:2] == pytest.approx((10 / 10, 10 / 21))
    assert list(scores.to_dict()) == ["rouge1", "rouge2", "rougeL", "rougeLsum", "rougeSU4"]
    assert scores.to_dict()["rouge2"] == pytest.approx({"precision": 1 / 3, "recall": 0.2, "f": 0.25})


def test_su4_skips_at_most_four_words():
    def hits(gap):
        return rouge.score("red port", "red " + "x " * gap + "port")["rougeSU4"].precision * 3

    assert (hits(4), hits(5)) == pytest.approx((3, 2))


def test_sentence_order_costs_at_sentence_level_only():
    pair = "tolls rise\nboats leave", "boats leave\ntolls rise"
    assert [rouge.score(*pair)[metric].f for metric in ("rougeL", "rougeLsum")] == [0.5, 1]


def test_in_perl_mode_both_names_give_the_scripts_rouge_l():
    scores = rouge.score("tolls rise\nboats leave", "boats leave\ntolls rise", perl=True)
    assert scores["rougeL"].f == scores["rougeLsum"].f == 1


def test_references_are_averaged_pooled_or_the_best_taken():
    def recall(**options):
        return rouge.score("a b c", ["a", "a b c d e"], **options)["rouge1"].recall

    assert recall() == pytest.approx(0.8)
    assert recall(perl=True) == 0.66667
    assert recall(combine="best") == 0.6  # by F
    assert recall(combine="best", perl=True) == 1  # by recall


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Паром уходит утром", "Паром уходит вечером"),
        ("渡轮早上出发", "渡轮晚上出发"),
        ("フェリーは朝に出る", "フェリーは夜に出る"),
        ("تغادر العبارة صباحا", "تغادر العبارة مساء"),
        ("नाव सुबह जाती है", "नाव रात जाती है"),
        ("เรือออกตอนเช้า", "เรือออกตอนเย็น"),
        ("배는 아침에 떠난다", "배는 저녁에 떠난다"),
    ],
)
def test_any_script_is_scored(text, other):
    assert set(rouge.score(text, text).values()) == {(1, 1, 1)}
    assert 0.5 < rouge.score(text, other)["rouge1"].f < 1


def test_stemming_follows_the_language_of_the_references():
    pair = "chantait", "Les marins du port chantaient tous les soirs devant la mer."
    scores = rouge.score(*pair)
    assert scores["rouge1"].precision == 1
    assert "|stem:fr|" in scores.signature
    assert rouge.score(*pair, language="en")["rouge1"].precision == 0
    assert rouge.score(*pair, stem=False)["rouge1"].precision == 0


@pytest.mark.parametrize("limit", [{}, {"words": 4}, {"bytes": 24}])
def test_case_and_unicode_form_do_not_matter(limit):
    text = "Le café ferme très tôt en été"
    other = unicodedata.normalize("NFD", text.upper())
    assert rouge.score(other, text, **limit)["rouge2"].f == 1


@BOTH_MODES
@pytest.mark.parametrize("blank", ["", " \n", "?! … --", "\ud800"])
def test_text_without_words_scores_zero(blank, perl):
    for pair in [(blank, "boats leave"), ("boats leave", blank), (blank, blank)]:
        assert set(rouge.score(*pair, perl=perl).values()) == {(0, 0, 0)}


@BOTH_MODES
@pytest.mark.parametrize("limit", [{"words": 2}, {"bytes": 11}])
def test_a_limit_cuts_the_summary_and_the_references(limit, perl):
    assert rouge.score("boats leave today", "boats leave at dawn", perl=perl, **limit)["rouge1"].f == 1


def test_limits_count_as_budgets_do():
    assert rouge.score("渡轮早上", "渡轮晚间", words=2)["rouge1"].f == 1
    assert rouge.score("渡轮早上", "渡轮晚间", bytes=8)["rouge1"].f == 1


def test_every_setting_shows_in_the_signature():
    settings = [
        {},
        {"stem": False},
        {"language": "de"},
        {"words": 9},
        {"bytes": 9},
        {"combine": "best"},
        {"perl": True},
        {"perl": True, "drop_stopwords": True},
    ]
    signatures = {rouge.score("boats", "The boats leave at dawn.", **each).signature for each in settings}
    assert len(signatures) == len(settings)


@BOTH_MODES
def test_a_scorer_gives_the_same_scores_and_only_those_asked_for(perl):
    references = ["boats leave\nat dawn", "the boats are leaving"]
    scorer = rouge.Scorer(references, metrics=["rouge3", "rougeLsum"], perl=perl)
    for text in ["boats leave at dawn", "at dawn\nthe boats", "", "boats leave at dawn"]:
        alone = {
            name: rouge.score(text, references, metrics=name, perl=perl)[name] for name in scorer.score("")
        }
        assert scorer.score(text) == alone
        assert list(alone) == ["rouge3", "rougeLsum"]


def common_positions(reference, summary):
    """The textbook table and its traceback."""
    table = [[0] * (len(summary) + 1) for _ in range(len(reference) + 1)]
    for i, theirs in enumerate(reference):
        for j, ours in enumerate(summary):
            table[i + 1][j + 1] = table[i][j] + 1 if ours == theirs else max(table[i][j + 1], table[i + 1][j])
    i, j, positions = len(reference), len(summary), set()
    while i and j:
        if reference[i - 1] == summary[j - 1]:
            i, j = i - 1, j - 1
            positions.add(i)
        elif table[i - 1][j] >= table[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return positions


def test_both_kinds_of_l_agree_with_the_textbook_table():
    chance = random.Random(0)
    for _ in range(400):
        letters = "abcdefghijklmnopqrstuvwxyz"[: chance.choice([2, 6, 26])]
        ours, theirs = (
            [
                "".join(chance.choices(letters, k=chance.choice([1, 2, 5, 9, 40])))
                for _ in range(chance.randint(1, 4))
            ]
            for _ in range(2)
        )
        union = Counter(
            line[i]
            for line in theirs
            for i in set().union(*(common_positions(line, other) for other in ours))
        )
        scores = rouge.score(*("\n".join(map(" ".join, lines)) for lines in (ours, theirs)), stem=False)
        summary, reference = "".join(ours), "".join(theirs)
        assert scores["rougeL"].recall == len(common_positions(reference, summary)) / len(reference)
        assert scores["rougeLsum"].recall == (union & Counter(summary)).total() / len(reference)


@pytest.mark.parametrize(("perl", "separator"), [(False, " "), (True, "\n")])
def test_texts_of_20000_words(perl, separator):
    chance = random.Random(1)
    lines = [[f"w{chance.randrange(3000)}" for _ in range(20)] for _ in range(1000)]
    reference = separator.join(map(" ".join, lines))
    summary = separator.join(" ".join([*line[:15], *["other"] * 5]) for line in lines)
    scores = rouge.score(summary, reference, perl=perl)
    assert scores["rouge1"].f == scores["rougeL"].f == scores["rougeLsum"].f == 0.75


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"references": []}, "at least one reference"),
        ({"references": None}, "reference must be a str"),
        ({"text": ["a"]}, "summary must be a str"),
        ({"metrics": ["rougeW"]}, "unknown metric 'rougeW'"),
        ({"metrics": []}, "at least one"),
        ({"words": 5, "bytes": 5}, "not both"),
        ({"words": 0}, "above 0"),
        ({"bytes": 2.5}, "whole number"),
        ({"combine": "max"}, "'average' or 'best'"),
        ({"drop_stopwords": True}, "Perl mode"),
        ({"perl": True, "language": "fr"}, "only English"),
        ({"language": "not a language"}, "language"),
    ],
)
def test_wrong_calls_are_named(options, message):
    with pytest.raises(UsageError, match=message):
        rouge.score(**{"text": "a", "references": "a", **options})


@pytest.mark.parametrize("size", [1, 3, 60, 499, 502])
def test_ngrams_agree_with_plain_counting_on_short_and_long_references(size):
    chance = random.Random(size)
    summary, reference = chance.choices("abcde", k=80), chance.choices("abcdef", k=size)
    for n in (1, 2, 3, 4):
        ours, theirs = (
            Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))
            for words in (summary, reference)
        )
        hits = (ours & theirs).total()
        found = rouge.score(" ".join(summary), " ".join(reference), metrics=f"rouge{n}")[f"rouge{n}"]
        assert found[:2] == (hits / ours.total(), hits / max(1, theirs.total()))
