import math
import unicodedata

import pytest

import pithwise
from pithwise.text.language import detect_language, detect_languages, language_code
from pithwise.text.rarity import FUNCTION_WORD, frequencies
from pithwise.text.source import Source
from pithwise.text.tokens import stem, tokenize

# A text; a very common word; a question that has a word of the text in another form.
LANGUAGES = {
    "en": ("The city will open two new bridges in the spring. Work has gone well.", "the", "Which bridge?"),
    "es": ("La ciudad abrirá dos puentes nuevos en primavera. Las obras van bien.", "la", "¿Qué puente?"),
    "fr": ("La ville ouvrira deux nouveaux ponts au printemps. Les travaux avancent.", "la", "Quel pont ?"),
    "de": ("Die Stadt eröffnet im Frühjahr zwei neue Brücken. Der Bau geht voran.", "die", "Welche Brücke?"),
    "pt": (
        "A cidade vai abrir duas pontes novas na primavera. As obras estão adiantadas.",
        "de",
        "Qual ponte?",
    ),
    "it": ("La città aprirà due nuovi ponti in primavera. I lavori procedono bene.", "di", "Quale ponte?"),
    "nl": (
        "De stad opent in het voorjaar twee nieuwe tunnels. Het werk is bijna klaar.",
        "het",
        "Welke tunnel?",
    ),
    "ru": ("Весной город откроет новые мосты через реку. Работы идут хорошо.", "и", "Какой мост?"),
    "ar": ("ستفتح المدينة الجسر الجديد في الربيع. الأعمال تسير بشكل جيد.", "في", "أي جسر؟"),
    "hi": ("शहर वसंत में दो नए पुलों को खोलेगा। काम अच्छा चल रहा है।", "है", "कौन सा पुल?"),
    "tr": ("Belediye ilkbaharda yeni köprüleri açacak. Çalışmalar iyi gidiyor.", "ve", "Hangi köprüler?"),
    "zh": ("市政府将在春天开通两座新桥。工程进展顺利。", "的", "哪座桥？"),
    "ja": ("市は春に新しい橋を二つ開通させる。工事は順調に進んでいる。", "の", "どの橋？"),
    "ko": ("시는 봄에 새 교량을 개통한다. 공사는 순조롭게 진행되고 있다.", "이", "교량은 어디?"),
}
THAI = "เทศบาลจะเปิดสะพานใหม่สองแห่งในฤดูร้อน"
SWAHILI = "Jiji litafungua madaraja mawili mapya mwaka ujao. Kazi ya ujenzi inaendelea vizuri sana kwa sasa."
INVENTED = "Zorv ukka tlemmi vash. Ukka brindo zorv quell. Fimmo tlemmi ukka drax. Plon yevvi skarn."


def zipf(word, language):
    return frequencies([word], stem([word], language), language)[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_is_detected_stemmed_and_weighed(language):
    text, common, question = LANGUAGES[language]
    for form in (text, text.upper(), unicodedata.normalize("NFD", text), text * 40):
        assert detect_language(form) == language
    source = Source.parse(text)
    assert len(source.units) == 2
    assert source.matches(question)
    assert not source.matches(common)
    assert zipf(common, language) >= FUNCTION_WORD > zipf("qzxv", language)


def test_documents_in_different_languages():
    texts = [text for text, _, _ in LANGUAGES.values()]
    assert detect_languages(texts) == list(LANGUAGES)
    source = Source.parse(texts)
    assert all(source.matches(question) for _, _, question in LANGUAGES.values())


def test_an_unclear_document_follows_the_others_only_in_their_script():
    found = detect_languages([LANGUAGES["es"][0] * 5, "Hotel normal", "", "Да, мост"])
    assert found[:3] == ["es"] * 3
    assert found[3] != "es"


@pytest.mark.parametrize("host", ["en", "ru", "zh", "ar"])
@pytest.mark.parametrize("guest", ["en", "ru", "hi", "ko", "zh"])
def test_another_script_inside_a_document(host, guest):
    text, common, question = LANGUAGES[guest]
    source = Source.parse(f"{LANGUAGES[host][0]} {text}", host)
    assert len(source.occurrences) == 4
    assert source.matches(question)
    assert zipf(common, host) >= FUNCTION_WORD


@pytest.mark.parametrize("text", [THAI, SWAHILI, INVENTED, "ᚠᚢᚦ ᚨᚱᚲ ᚷᚹ. ᚺᚾᛁ ᛃᛇ ᚠᚢᚦ.", "12 34. 56 78."])
def test_any_language_gets_a_summary(text):
    summary = pithwise.summarize(text, sentences=1, query=text.split()[0][:6])
    assert summary.text and summary.text in text


def test_a_language_without_lists():
    assert detect_language(THAI) == "th"
    assert stem(["madaraja"], "sw") == ["madaraja"]
    assert math.isnan(zipf("madaraja", "sw"))


def test_halves_of_contractions_and_traditional_characters_are_common():
    assert all(zipf(token, "en") >= FUNCTION_WORD for token in tokenize("didn't we'll"))
    assert zipf("這", "zh") == zipf("这", "zh")


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("cafe\u0301", "café"),
        ("har\u00adbour", "harbour"),
        ("ﬁnal\u00a0ＡＢ", "final a b"),
        ("Straße", "STRASSE"),
        ("جِسْر", "جسر"),
        ("won🎉today\ud800", "won today"),
    ],
    ids=ascii,
)
def test_spellings_that_give_the_same_tokens(written, plain):
    assert tokenize(written) == tokenize(plain)


def test_tokens():
    assert tokenize("IŞIK İzmir", "tr") == ["ışık", "izmir"]
    assert tokenize("पुलों को") == ["पुलों", "को"]
    assert tokenize("新桥GPS") == ["新", "桥", "gps"]


def test_language_codes():
    assert [language_code(tag) for tag in ("pt-BR", "zh_Hant", "EN")] == ["pt", "zh", "en"]
    with pytest.raises(pithwise.UsageError):
        language_code("english")
