"""Bytes to text, in whichever encoding they were saved."""

import codecs
import re

from pithwise.errors import InputError, UsageError

_SAMPLE = 65_536
# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_CONTROL = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_DECLARATION = re.compile(rb"""(?i)<(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*=\s*["']?([\w-]+)""")
_ACCENT = re.compile(rb"(?<=[A-Za-z]{2})[\x80-\xff]|[\x80-\xff](?=[A-Za-z]{2}| [A-Za-z]{2})")
_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257", "iso8859-2", "mac-roman")
_OTHER_SCRIPTS = (
    *("cp1251", "koi8-r", "cp866", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
# Windows writes these under the older names.
_SUPERSETS = {"iso8859-1": "cp1252", "shift_jis": "cp932", "euc_kr": "cp949", "gb2312": "gb18030"}
# A few accents fit many code pages equally well, and the Western one is by far the most used.
_WESTERN_PRIOR = 1.15
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of `data`, without its byte-order mark. `name` is for error messages."""
    codec = encoding or detect_encoding(data)
    try:
        text = data.decode(codec)
    except LookupError as error:
        raise UsageError(f"unknown encoding {encoding!r}; examples are utf-8, cp1252, shift_jis") from error
    except UnicodeError as error:
        if encoding is None and codec.startswith("utf-8"):
            text = _mend_utf8(data)
        else:
            where = f" at byte {error.start:,}" if isinstance(error, UnicodeDecodeError) else ""
            raise InputError(
                f"{name}: not valid {codec}{where}; name its encoding with --encoding"
            ) from error
    return text.removeprefix("\ufeff")


def detect_encoding(sample: bytes) -> str:
    """The name of a Python codec for a file that starts with `sample`, which may end mid-character."""
    for mark, codec in _MARKS:
        if sample.startswith(mark):
            return codec
    head = sample[:_SAMPLE]
    # UTF-16 in a Latin, Cyrillic or Arabic script is also valid UTF-8, but full of control characters.
    if _CONTROL.search(head) and (wide := _wide_encoding(head)):
        return wide
    if _is_utf8(sample):
        return "utf-8"
    return _wide_encoding(head) or _legacy_encoding(sample)


def _decode_start(sample: bytes, codec: str) -> str | None:
    try:
        return codecs.getincrementaldecoder(codec)().decode(sample)
    except UnicodeError:
        return None


def _is_utf8(sample: bytes) -> bool:
    """Also true of UTF-8 with a few stray bytes, as when a line from an older file was pasted in."""
    first = _NOT_ASCII.search(sample) if not sample.isascii() else None
    if first is None:
        return True
    window = sample[first.start() : first.start() + 16 * _SAMPLE]
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(window)
    stray = len(_STRAY_BYTE.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    return sound > 0 and sound >= 2 * stray


def _mend_utf8(data: bytes) -> str:
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(data)
    return _STRAY_BYTE.sub(lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), text)


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32 without a byte-order mark."""
    if len(head) < 4:
        return None
    for codec in ("utf-32-le", "utf-32-be"):
        if (text := _decode_start(head, codec)) and text.count("\0") <= len(text) // 10:
            return codec
    # Read in the wrong order, or from another encoding, text has no spaces or marks of punctuation
    # and is a jumble of rare characters.
    best, best_share = None, 0.02
    for codec in ("utf-16-le", "utf-16-be"):
        if text := _decode_start(head[:4096], codec):
            usual = len(re.findall("[\t\n -~。、，]", text)) / len(text)
            odd = sum(not c.isprintable() and not c.isspace() and c != "\xad" for c in text) / len(text)
            if usual > best_share and odd < 0.02 + usual / 10 and (usual > 0.3 or not _is_narrow(head)):
                best, best_share = codec, usual
    return best


def _is_narrow(head: bytes) -> bool:
    """Whether this is text of one byte a unit with a stray control character, going by its spaces."""
    return head.count(b" ") > 4 * len(_CONTROL.findall(head)) + len(head) // 20


def _declared_encoding(sample: bytes) -> str | None:
    """What a web page says of itself, if its bytes agree."""
    label = _DECLARATION.search(sample, 0, 4096)
    try:
        codec = codecs.lookup(label[1].decode()).name if label else None
        codec = _SUPERSETS.get(codec, codec) if codec else None
        reads_ascii = codec and b"<a>\\n+".decode(codec, "replace") == "<a>\\n+"
    except (LookupError, UnicodeError):
        return None
    return codec if codec and reads_ascii and _decode_start(sample, codec) is not None else None


def _legacy_encoding(sample: bytes) -> str:
    if declared := _declared_encoding(sample):
        return declared
    import chardet

    # Only lines with letters beyond ASCII tell one code page from another.
    first = _NOT_ASCII.search(sample)
    start = first.start() if first else 0
    start = max(sample.rfind(b"\n", 0, start) + 1, start - 1000)
    lines = sample[start : start + 16 * _SAMPLE].splitlines()
    evidence = b"\n".join(line for line in lines if not line.isascii())[:_SAMPLE]
    # Accents stand among ASCII letters, whereas other alphabets make whole words.
    accents = len(_ACCENT.findall(evidence)) > len(_NOT_ASCII.findall(evidence)) / 2
    candidates = _LATIN if accents else _LATIN + _OTHER_SCRIPTS
    guesses = chardet.detect_all(
        evidence,
        ignore_threshold=True,
        include_encodings=candidates,
        prefer_superset=True,
        compat_names=False,
    )
    scores = {
        _SUPERSETS.get(codec, codec): guess["confidence"]
        for guess in reversed(guesses)
        if guess["encoding"] and (codec := codecs.lookup(guess["encoding"]).name)
    }
    if "cp1252" in scores:
        scores["cp1252"] *= _WESTERN_PRIOR
    ranked = sorted(scores, key=lambda codec: -scores[codec])
    return next((codec for codec in ranked if _decode_start(sample, codec) is not None), "cp1252")
