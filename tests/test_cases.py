"""Small inputs of the kinds on which summarizers commonly fail, through the default method."""

import pytest

import pithwise

NEWS = [
    "The county will close the old stone bridge in October, officials said on Tuesday.",
    "Work on the cracked arches is expected to last five months.",
    "Drivers will be sent along the valley road through two villages.",
    "Farmers on the east bank worry about getting their milk to market.",
    "The county has budgeted 1.8 million pounds for the work.",
    "Walkers can still cross on a temporary wooden footway.",
]
ARTICLE = " ".join(NEWS)


def summarize(documents, **options):
    """The summary's lines, checked for offsets, order and repeats."""
    summary = pithwise.summarize(documents, **options)
    for sentence in summary.sentences:
        text = documents if isinstance(documents, str) else documents[sentence.document]
        assert " ".join(text[start:end] for start, end in sentence.spans).split() == sentence.text.split()
    places = [(sentence.document, sentence.start) for sentence in summary.sentences]
    assert places == sorted(set(places))
    return summary.text.split("\n")


WHOLE = {
    "abbreviations": [
        "Some trees, e.g. alder and willow, like wet soil.",
        "Prof. Nakamura shows why in Eq. 5 and Fig. 1 of her paper.",
        "Planting grew 2.5 percent in the U.K. that spring.",
    ],
    "citation": ["The drift was noted by Moreau et al. [2009] in old clocks.", "Newer clocks show it too."],
    "German": [
        "Der Turm ist ca. 80 Meter hoch und wurde am 9. Juni geweiht.",
        "»Das war viel Arbeit«, sagte der Pfarrer.",
        "Es fehlte z. B. lange das Geld für die Glocken.",
    ],
    "French": ["M. Lefèvre a ouvert la séance à neuf heures.", "Les élus se reverront au mois de juin."],
    "dots": ["They knocked . . . and knocked....", "No one came to the door."],
    "emoji and marks": ["The cre\u0302perie 🥞 reopens today.", "It shuts at ten 🌙.", "Cards are welcome."],
    "one word": ["Postponed"],
}


@pytest.mark.parametrize("kind", WHOLE)
def test_sentences_come_back_whole(kind):
    assert summarize(" ".join(WHOLE[kind]), ratio=1) == WHOLE[kind]


def test_chinese():
    sentences = ["县里决定十月关闭老石桥。", "维修预计需要五个月，费用约两百万元。", "行人仍可走临时木桥。"]
    assert summarize("".join(sentences), ratio=1) == sentences


def test_hard_wrapped_lines():
    text = "The school will move to the\nnew site in May. Classes end\na week early.\n\nParents were\ntold."
    assert summarize(text, ratio=1) == [
        "The school will move to the new site in May.",
        "Classes end a week early.",
        "Parents were told.",
    ]


def test_missing_space_after_a_full_stop():
    sentences = ["The survey closed on Sunday.", "Its answers are in survey.csv on example.com for all."]
    assert summarize("".join(sentences), ratio=1) == sentences


def test_a_repeated_sentence_appears_once():
    documents = [f"{NEWS[0]} {NEWS[1]} {NEWS[0]}", f"{NEWS[0]} {NEWS[2]}"]
    assert summarize(documents, ratio=1) == NEWS[:3]


def test_a_small_ratio_does_not_round_to_nothing():
    [line] = summarize(ARTICLE, ratio=0.001)
    assert len(line.split()) == 1


def test_a_ratio_is_a_ceiling():
    lines = summarize(ARTICLE, ratio=0.5)
    assert 12 <= len(" ".join(lines).split()) <= len(ARTICLE.split()) // 2
    assert set(lines) <= set(NEWS)


@pytest.mark.parametrize(
    ("text", "asked", "given"),
    [
        (ARTICLE, 4, 4),
        (ARTICLE, 40, 6),
        ("Ferns like shade. Iron rusts quickly. Violins need tuning.", 2, 2),
        ("That is how it was. We had been there. You are not.", 1, 1),
    ],
    ids=["exact", "more than exist", "no shared word", "only common words"],
)
def test_number_of_sentences(text, asked, given):
    assert len(summarize(text, sentences=asked)) == given


def test_no_sentence_fits():
    [sentence] = pithwise.summarize(ARTICLE, words=4).sentences
    assert sentence.shortened
    assert sentence.text.split() in [whole.split()[:4] for whole in NEWS]


@pytest.mark.parametrize("nothing", ["", "\t\n *** … \n", [], ["", " "]])
def test_no_words(nothing):
    with pytest.raises(pithwise.InputError, match="no words"):
        pithwise.summarize(nothing, words=20)


def test_one_empty_document_among_others():
    assert set(summarize(["", ARTICLE], words=30)) <= set(NEWS)


def test_transcript_without_punctuation():
    talk = (
        "right the first thing is the van it failed its test again and the garage wants nine hundred for the "
        "brakes so either we pay that or we lease a new one from april well leasing costs more over three "
        "years but we would not lose delivery days okay then ask two dealers for a price and we decide on "
        "friday and someone should tell the drivers that the old van stays off the road until then"
    )
    assert 15 <= len(" ".join(summarize(talk, words=40)).split()) <= 40


def test_japanese_under_a_byte_budget():
    text = "県は古い石橋を十月に閉鎖すると発表した。工事には五か月かかる。歩行者は仮の橋を渡れる。"
    summary = pithwise.summarize(text, bytes=120)
    assert summary.language == "ja"
    assert summary.text.endswith("。") and len(summary.text.encode()) <= 120


def test_the_question_picks_the_sentence():
    assert summarize(ARTICLE, query="How much has the county budgeted?", sentences=1) == [NEWS[4]]


def test_a_question_that_matches_nothing():
    summary = pithwise.summarize(ARTICLE, query="Penguin saxophone?", words=30)
    assert summary.query_matched is False
    assert set(summary.text.split("\n")) <= set(NEWS)


def test_a_heading_is_not_the_summary():
    text = f"Overview\n\nContext\n\n{ARTICLE}\n\nBibliography\n\n[1] Roads Office. Arch inspection. 2021."
    assert set(summarize(text, sentences=2)) <= set(NEWS)


def test_a_summary_does_not_open_on_a_dangling_word():
    text = (
        "The library received an early atlas of the islands from a donor. However, it cannot lend the early "
        "atlas of the islands from the library until the donor agrees. It was printed in 1712."
    )
    assert summarize(text, sentences=1)[0].startswith("The library")
