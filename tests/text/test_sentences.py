"""Each example is its sentences, with "|" where one ends."""

import random
import textwrap
import unicodedata

import pytest

from pithwise.text.source import Source
from pithwise.text.words import count_words

ENGLISH = [
    "Dr. Amara met Prof. Lind at 9 a.m. on Friday.| They spoke for an hour.",
    "The talk ends at 5 p.m.| The doors close later.",
    "It opens at 5 p.m. Monday in the U.S. Senate building.| Bring a pass.",
    "She moved to the U.S.| Her brother stayed behind.",
    "J. R. Okoye and Mary A. Bell wrote it.| It lacks vitamin D.| The rest is fine.",
    "Mud was studied by Ruiz et al. [2011] in ponds and by Tam et al. (2015) in lakes.| Both agree.",
    "See Eq. 4, Fig. 7 and No. 12 on p. 30 for more.| Use oats, e.g. Scottish ones, i.e. the coarse kind.",
    "I said no.| Nobody listened.| No.| Please stop.",
    "We sat in the sun.| Clouds came later.",
    "We moved in May.| Classes were on TV.| Parents watched MR. LEE teach.",
    "Take 25 mg. per day.| Costs rose 3.5 percent to $4.20.| 12 shops closed.",
    "Acme Inc. President Lee resigned.| He joined Bolt Ltd.| The board agreed.",
    "Spc. Dana Hill of Calvert County (Md.) High School won.",
    "(Wire)Sen. Okoye left.| Oslo (Wire)U.S. ships docked (again).| They stay a week.",
    "Q. How did it start?| A. With a leak.",
    '"Stop!" the guard yelled.| "Why?" Tom asked.| Nobody knew.',
    '"It is over. We lost," she said.| "Go home."| They left.',
    "``It is over. We lost,'' she said.| ``Go home.''| They left.",
    "“It is over. We lost,” she said.| ‘Go home. Now,’ he added.",
    'He wiped his brow.| " My engine!" he cried.',
    'The gap is 5" wide.| It grew.| The other is 7" wide.',
    "It rained.| (It often does.)| We stayed in (see Sec. Two) all day.",
    "The town was founded in 1850.[3][4]| It grew fast.",
    "Well . . . maybe so....| Then we left... and slept.",
    "Yahoo! said it would sell.| Really?!| Yes.",
    "The vote ended on Monday.|The count is in tally.csv on example.net today.",
    "Call System.Console.WriteLine or ask node.js about it.",
    "We won! 🎉| The party starts at six 🥂.| Come early.",
    "the lid is late. |we ship in july. |is that fine? |yes it is.",
    "Yeah .| I don't know .| We 'll see if it 's done .| so that 's it .",
    "A bad byte \ud83d sits here.| Another \udc00 one follows.",
]
OTHERS = {
    "es": "El Sr. Ruiz llegó a EE. UU. en mayo.| ¿Cuándo vuelve?| ¡Nadie lo sabe!| La Dra. Paz lo espera.",
    "fr": "M. Petit est arrivé hier.| « Nous restons ici. Tout va bien ! »| Mme Roux part demain.",
    "de": "Am 4. Juli kamen ca. 80 Gäste, z. B. Dr. Weiß.| „Es war schön.“| Er wurde 3.| Die Feier endete.",
    "pt": "O Sr. Lima chegou ontem à cidade.| A Dra. Melo não veio à reunião.| Não há votação.",
    "it": "Il Sig. Neri è arrivato ieri.| La riunione dura due ore.| Parla il prof. Rossi.| Chi viene?",
    "nl": "Dhr. Smit komt o.a. voor de brug.| Het werk begint bijv. in mei.| Wie betaalt dat?",
    "ru": "А. С. Петров живёт на ул. Мира с 1990 г. и работает там.| «Мы рады», — сказал он.| Мост открыт.",
    "ar": "وصل د. سمير إلى المدينة أمس.| هل سيبقى طويلا؟| لا أحد يعرف.",
    "hi": "डॉ. शर्मा कल शहर पहुँचे।| पुल अगले साल खुलेगा।| क्या आप आएँगे?| हम तैयार हैं।",
    "tr": "Prof. Dr. Kaya 3. sınıfa ders verdi.| İstanbul'da köprü açıldı.| Kim geliyor?",
    "zh": "他说：“桥修好了。大家放心。”|居民很高兴！|费用是3.5万元吗？|是的。",
    "ja": "市長は「橋は安全です。」と述べた。|工事は春に終わる！|本当ですか？",
    "ko": "시는 새 다리를 열었다.| 공사비는 3.5억 원이다.|주민들은 기뻐했다.| 언제 가나요?",
    "el": "Η γέφυρα άνοιξε χθες το πρωί.| Οι κάτοικοι είναι χαρούμενοι.",
    "am": "ድልድዩ ትናንት ተከፈተ።| ነዋሪዎቹ ደስተኞች ናቸው።",
    "th": "เทศบาลประกาศว่าจะเปิดสะพานแห่งใหม่ข้ามแม่น้ำในเดือนมีนาคมปีหน้า| "
    "ชาวบ้านในพื้นที่กล่าวว่าการเดินทางไปตลาดจะสะดวกขึ้นมากกว่าเดิมหลายเท่า",
}
PROSE = [
    "The Harbour Board met Dr. Ines Vogel on 3 May to discuss the North Pier.",
    "Repairs will cost 2.4 million - a third more than planned - and take 9 weeks.",
    '"We had no choice. The piles are rotten," Vogel told the Evening Post.',
    "The board gave its reason: The Old Quay, built in 1902, can take only 12.",
    "Ferries to Great Holm and Little Holm will leave from Smith St. until June.",
]


def texts(text, language=None):
    source = Source.parse(text, language)
    for unit in source.occurrences:
        assert text[unit.start : unit.end].split() == unit.text.split()
    return [unit.text for unit in source.occurrences]


def parts(example):
    return [part.strip() for part in example.split("|")]


@pytest.mark.parametrize("example", ENGLISH, ids=ascii)
def test_english(example):
    assert texts(example.replace("|", ""), "en") == parts(example)


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_other_languages(language, form):
    example = unicodedata.normalize(form, OTHERS[language])
    assert texts(example.replace("|", "")) == parts(example)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n  ", "\u2028"])
def test_hard_wraps_change_nothing(line_end):
    for width in range(30, 140):
        lines = textwrap.wrap(" ".join(PROSE), width, break_on_hyphens=False)
        assert texts(line_end.join(lines)) == PROSE, width


@pytest.mark.parametrize("language", ["ar", "hi", "ko", "de", "ru"])
def test_hard_wraps_in_other_scripts(language):
    example = OTHERS[language].replace(".|주", ".| 주")
    for width in range(32, 70):
        assert texts(textwrap.fill(example.replace("|", ""), width), language) == parts(example), width


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009", "\t", "  "])
def test_other_spaces_change_nothing(space):
    assert texts(" ".join(PROSE).replace(" ", space)) == PROSE


def test_soft_hyphens_do_not_hide_an_end():
    assert len(texts("The coun\u00adcil met to\u00adday. It ad\u00adjourned.")) == 2


def test_a_long_quotation_is_opened_up():
    said = [f"We checked gate number {number} of the old dam and found no fault." for number in range(8)]
    assert [text.strip('"') for text in texts('"' + " ".join(said) + '"')] == said


def test_an_unmatched_mark_swallows_nothing():
    assert len(texts('He said "wait. The bus left (at last. We walked home. It was late.')) == 4


@pytest.mark.parametrize(
    ("words", "gap"), [("so we ship the lids in july okay".split(), " "), ("我们明天开会", "")]
)
def test_a_run_without_punctuation_is_cut_into_usable_units(words, gap):
    run = gap.join(random.Random(0).choices(words, k=1000))
    units = texts(run)
    assert gap.join(units) == run
    assert all(8 <= count_words(unit) <= 72 for unit in units)


def test_no_letter_is_lost_or_repeated():
    pieces = [
        *"\"'“”«»()[].!?…。\n\n  -•#:",
        "\r\n",
        "``",
        "Dr.",
        "word",
        "Word",
        "3",
        "字",
        "ก",
        "é",
        "🎉",
        "U.S.",
    ]
    for seed in range(500):
        text = "".join(random.Random(seed).choices(pieces, k=60)) + " end"
        assert [*filter(str.isalnum, "".join(texts(text, "en")))] == [*filter(str.isalnum, text)], seed


def test_one_enormous_line():
    assert texts(" ".join(PROSE * 2000)) == PROSE * 2000
