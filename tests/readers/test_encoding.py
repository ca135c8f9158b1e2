"""However a text was saved, it reads as the clean file does."""

import codecs
import os
import random
import subprocess
import sys
import unicodedata

import pytest

import pithwise
from pithwise.readers import read_bytes
from pithwise.readers.encoding import decode, detect_encoding

TEXTS = {
    "en": "The café’s fine office floor is finished.\nIt opens in March — at last.\n",
    "en, one accent": "The ferry stops at the café on the pier.\n",
    "en, one price": "The ticket costs £4 on weekdays.\n",
    "fr": "Le marché couvert a été fermé après la tempête.\nIl rouvrira à Noël.\n",
    "de": "Die Fähre über den Fluss fällt wegen Hochwasser aus.\nDie Straße bleibt geöffnet.\n",
    "es": "El puerto cerrará mañana por la tormenta.\n¿Cuándo volverá a abrir?\n",
    "pt": "A construção da ponte começará em março.\nNão haverá pedágio.\n",
    "it": "Il porto è chiuso da lunedì.\nLa città riaprirà più tardi.\n",
    "pl": "Prom przez rzekę będzie nieczynny do końca miesiąca.\nMieszkańcy mogą jeździć autobusem.\n",
    "tr": "Köprü inşaatı gelecek yıl başlayacak.\nBaşkan çalışmaların iki yıl süreceğini açıkladı.\n",
    "ru": "Паром через реку не будет ходить до конца месяца.\nЖители могут ездить на автобусе.\n",
    "ar": "سيتوقف العمل في الميناء حتى نهاية الشهر.\nويمكن للسكان استخدام الحافلة.\n",
    "hi": "नदी पर नया पुल अगले साल बनेगा।\nलोग तब तक बस से जा सकते हैं।\n",
    "ja": "港の渡し船は今月末まで運休する。\n住民は代わりのバスを利用できる。\n",
    "zh": "港口的渡轮将停运到本月底。\n居民可以改乘公共汽车。\n",
    "zh, one line": "港口的渡轮将停运到本月底，居民可以改乘公共汽车。",
    "ko": "항구의 여객선은 이달 말까지 운항하지 않는다.\n주민들은 버스를 이용할 수 있다.\n",
}
LEGACY = [
    *((name, "cp1252") for name in TEXTS if name[:2] in ("en", "fr", "de", "es", "pt", "it")),
    *[("pl", "cp1250"), ("tr", "cp1254"), ("ru", "cp1251"), ("ru", "koi8-r"), ("ar", "cp1256")],
    *[("ja", "shift_jis"), ("ja", "euc_jp"), ("zh", "gb18030"), ("zh, one line", "gb18030"), ("ko", "cp949")],
]
CLEAN = TEXTS["en"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_unicode_with_or_without_a_mark(codec, mark):
    for text in [*TEXTS.values(), "Plain words only.", "Fine 🎉 weather."]:
        assert read_bytes((mark + text).encode(codec)).text == text


@pytest.mark.parametrize(("name", "codec"), LEGACY)
def test_legacy_encodings(name, codec):
    assert read_bytes(TEXTS[name].encode(codec)).text == TEXTS[name]


@pytest.mark.parametrize(("name", "codec"), [("fr", "cp1252"), ("ru", "cp1251"), ("ja", "shift_jis")])
def test_the_first_accent_may_come_late(name, codec):
    text = "Nothing but plain letters on this line.\n" * 10_000 + TEXTS[name]
    assert read_bytes(text.encode(codec)).text == text


@pytest.mark.parametrize(("name", "codec"), [("ru", "utf-8"), ("ja", "shift_jis"), ("zh", "utf-16-le")])
def test_a_sample_may_end_inside_a_character(name, codec):
    data = (TEXTS[name] * 3).encode(codec)
    for cut in range(1, 5):
        assert data.decode(detect_encoding(data[:-cut])) == TEXTS[name] * 3


def test_utf8_with_a_stray_byte_loses_nothing():
    assert decode(TEXTS["fr"].encode() + b"Voil\xe0 tout.", "a.txt") == TEXTS["fr"] + "Voilà tout."


def test_a_page_that_declares_its_encoding_is_believed():
    page = '<html><meta charset="iso-8859-15"><p>Le prix est de 4 €.</p>'
    assert read_bytes(page.encode("iso-8859-15")).text == "Le prix est de 4 €."
    assert read_bytes(page.encode("utf-8")).text == "Le prix est de 4 €."


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", "\u2028"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(" ", "\u202f"),
        CLEAN.replace("finished", "fin\xadi\u200bshed"),
        CLEAN.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("March", "\x1b[1;31mMarch\x1b[0m\x1b]0;title\x07"),
        CLEAN + "\x1a",
        CLEAN + "\0" * 500,
    ],
)
def test_invisible_differences_vanish(variant):
    assert read_bytes(variant.encode()).text == CLEAN


def test_the_encoding_can_be_named(cli, tmp_path):
    path = tmp_path / "note.txt"
    path.write_bytes("Äpfel für alle.".encode("cp850"))
    assert cli("summarize", path, "--encoding", "cp850", "--method", "lead").stdout == "Äpfel für alle.\n"
    with pytest.raises(pithwise.InputError, match=r"note\.txt: not valid utf-8 at byte 0"):
        pithwise.read(path, encoding="utf-8")
    for name in ("klingon", "hex"):
        with pytest.raises(pithwise.UsageError, match="unknown encoding"):
            pithwise.read(path, encoding=name)
    assert decode(codecs.BOM_UTF8 + b"Hello", "a", "utf-8") == "Hello"


@pytest.mark.parametrize("setting", [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}])
@pytest.mark.parametrize("output", ["text", "html"])
def test_output_is_utf8_whatever_the_locale(cli, setting, output):
    options = ["--method", "lead", "--sentences", "1", "--format", output]
    done = cli("summarize", *options, stdin=TEXTS["ru"].encode("cp1251"), env=os.environ | setting)
    assert (done.returncode, done.stderr) == (0, "")
    assert TEXTS["ru"].splitlines()[0] in done.stdout


def test_a_closed_pipe_is_no_error(article):
    command = [sys.executable, "-m", "pithwise", "summarize", article, "--method", "lead"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_random_bytes_are_refused():
    for seed in range(20):
        with pytest.raises(pithwise.InputError, match="binary data"):
            read_bytes(random.Random(seed).randbytes(2000), "noise.txt")


def test_a_pile_of_accents_is_dropped():
    assert read_bytes(("Pier" + "\u0301\u0323" * 100_000 + " shut.").encode()).text == "Pier shut."
