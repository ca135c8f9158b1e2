"""Bad input gets one line that names the file, the cause and what to do."""

import contextlib
import gzip
import io
import random
import tracemalloc
import warnings
import zipfile
import zlib

import pytest

import pithwise
from pithwise.readers import Limits, read_bytes, read_stream

SMALL = Limits(max_bytes=1000)


def word(body):
    return {"word/document.xml": f"<document><body>{body}</body></document>"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(30), "image.*OCR"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "image.*OCR"),
        (b'<?xml version="1.0"?><svg><path d="M0 0"/></svg>', "image"),
        (b"\0\0\0\x18ftypmp42", "video.*subtitles"),
        (b"{\\rtf1 Hello}", "RTF.*save it"),
        (b"\xfd7zXZ\0\0", "archive; unpack"),
        (b"%PDF-1.7\n1 0 obj", "PDF is corrupt"),
        (b"PK\x03\x04 cut short", "corrupt"),
        (gzip.compress(b"The pier is shut. " * 50)[:-12], "gzip file is corrupt"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ],
)
def test_the_cause_is_named(data, cause):
    with pytest.raises(pithwise.InputError, match=rf"^report\.txt: .*{cause}[^\n]*$"):
        read_bytes(data, "report.txt")


@pytest.mark.parametrize(
    ("member", "cause"),
    [("a.txt", "zip archive"), ("content.xml", "OpenDocument"), ("[Content_Types].xml", "only Word")],
)
def test_other_zip_files_are_named(zipped, member, cause):
    with pytest.raises(pithwise.InputError, match=cause):
        read_bytes(zipped({member: "text"}))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.pdf", tmp_path):
        with pytest.raises(pithwise.InputError, match=f"{path.name}: cannot read"):
            pithwise.read(path)


@pytest.mark.parametrize(
    "text", ["BMW makes boats.", "%PDF-1.7 is how such a file starts.", "ID3 tags name a song."]
)
def test_text_that_starts_like_another_format_is_text(text):
    assert read_bytes(text.encode(), "a.txt").text == text


def test_the_limit_is_on_text_and_can_be_raised(zipped, drawn_pdf):
    text = "The pier is shut. " * 100
    lines = [(72, 100 + 12 * index, text[:90]) for index in range(20)]
    files = [
        text.encode(),
        f"<html><p>{text}".encode(),
        zipped(word(f"<p><t>{text}</t></p>")),
        drawn_pdf(lines),
    ]
    for data in files:
        with pytest.raises(pithwise.InputError, match=r"limit of 1,000 bytes.*--max-bytes"):
            read_bytes(data, limits=SMALL)
        assert read_bytes(data, limits=Limits(2000)).text.count("pier") == 100
    assert read_bytes(b"a" * 1000, limits=SMALL).text == "a" * 1000
    assert read_bytes(f"<html><script>{text}</script><p>Short.".encode(), limits=SMALL).text == "Short."


def test_what_expands_or_never_ends_is_refused_in_bounded_memory(zipped, drawn_pdf):
    class Endless(io.RawIOBase):
        def read(self, size):
            return b"y\n" * (size // 2)

    filler = b" " * 60_000_000
    understated = bytearray(zipped({"word/document.xml": filler}))
    size = understated.rindex(b"PK\x01\x02") + 24
    understated[size : size + 4] = (100).to_bytes(4, "little")
    packed, deflated = gzip.compress(filler, 1), zlib.compress(filler, 1)
    inputs = [
        (packed, "expands past"),
        (gzip.compress(packed), "expands past"),
        (zipped({"word/document.xml": filler}), "expands past"),
        (understated, "corrupt"),
        (zipped(word("<p/>"), zipfile.ZIP_BZIP2), "unusual compression"),
        (drawn_pdf([], stream=deflated, extra=b"/Filter/FlateDecode"), "expands past"),
        (
            drawn_pdf([], stream=zlib.compress(deflated), extra=b"/Filter[/FlateDecode/FlateDecode]"),
            "expands past",
        ),
    ]
    read_bytes(drawn_pdf([(72, 300, "Load the libraries first.")]))
    tracemalloc.start()
    try:
        for stream, cause in [
            (Endless(), "larger than"),
            *((io.BytesIO(data), cause) for data, cause in inputs),
        ]:
            with pytest.raises(pithwise.InputError, match=cause):
                read_stream(stream, limits=SMALL)
        assert tracemalloc.get_traced_memory()[1] < len(filler) / 2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("depth", [1500, 100_000])
def test_nesting_without_end_is_refused(zipped, depth):
    layers = b"Text."
    for _ in range(5):
        layers = gzip.compress(layers)
    inputs = [
        (b"<html>" + b"<div>" * depth + b"Text.", "a.html"),
        (b">" * depth + b" Text.", "a.md"),
        (zipped(word("<tbl>" * depth + "</tbl>" * depth)), "a.docx"),
        (b"[" * depth + b"Text.", "a.md"),
        (layers, "a.gz"),
    ]
    for data, name in inputs:
        with pytest.raises(pithwise.InputError, match="nested past the limit"):
            read_bytes(data, name)


def test_a_damaged_file_is_read_or_refused_and_its_places_stay_in_order(article, zipped, drawn_pdf):
    samples = {
        "a.md": article.read_bytes(),
        "a.html": b"<html><title>T</title><h1>A</h1><p>1<sup>2</sup> b.<table><tr><td>x<td>y</table><pre>z",
        "a.vtt": b"WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v A>One-\n\n00:02.000 --> 00:03.000\n- B: two.\n",
        "a.docx": zipped(word("<tbl><tr><tc><p><r><t>One.</t></r></p></tc></tr></tbl>"), zipfile.ZIP_STORED),
        "a.pdf": drawn_pdf(
            [(72, 90, "1 A title", 18), (72, 120, "One two th-"), (72, 132, "ree."), (300, 132, "4")]
        ),
        "a.gz": gzip.compress("Un été chaud.".encode("utf-16")),
    }
    rng = random.Random(0)
    for name, sample in samples.items():
        for _ in range(150):
            data = bytearray(sample)
            for _ in range(rng.randint(1, 4)):
                at = rng.randrange(len(data))
                data[at : at + rng.randint(0, 2)] = rng.choice(
                    [b"", bytes([rng.choice(sample)]), rng.randbytes(1)]
                )
            with contextlib.suppress(pithwise.InputError), warnings.catch_warnings(action="ignore"):
                document = read_bytes(bytes(data), name)
                starts = [mark.start for mark in document.marks]
                assert starts == sorted(set(starts))
                assert all(document.text[start:end].strip() for start, end in document.headings)
