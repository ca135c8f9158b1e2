"""How ROUGE-1.5.5 reads text and combines references, with every quirk that moves a figure."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from pithwise.files import package_file
from pithwise.rouge.overlap import Passage
from pithwise.rouge.porter import porter
from pithwise.rouge.scores import Overlap, Score
from pithwise.rouge.settings import Settings

_TOKEN = re.compile("[a-z0-9]+")


def release_file(*parts: str) -> Path:
    return package_file("rouge_metric", "RELEASE-1.5.5", *parts)


def irregular_form_files() -> list[Path]:
    """WordNet's lists in a fixed order. They disagree on "best", "better" and "testes": the last wins."""
    folder = release_file("data", "WordNet-2.0-Exceptions")
    return [folder / f"{part}.exc" for part in ("noun", "adv", "verb", "adj")]


class PerlPassage(Passage):
    def skip_unigrams(self) -> list[str]:
        # The script's loop ends one token early.
        return self.tokens[:-1]


def read(text: str, settings: Settings) -> Passage:
    lines = [line for line in text.encode(errors="surrogatepass").lower().split(b"\n") if line]
    if settings.words:
        lines = _first_words(lines, settings.words)
    if not settings.bytes:
        return PerlPassage([_tokens(line, settings) for line in lines])
    return PerlPassage(
        [_tokens(line, settings) for line in _through_first_long_line(lines, settings.bytes)],
        _tokens(b" ".join(_first_bytes(lines, settings.bytes)), settings),
    )


def combine(overlaps: Sequence[Overlap], metric: str, settings: Settings) -> Score:
    """Counts are pooled over references, "best" goes by recall, and F comes from rounded parts."""
    if settings.combine == "best":
        recalls = [hits / in_reference if hits else 0.0 for hits, _, in_reference in overlaps]
        if metric != "rougeLsum":
            recalls = [round(recall, 5) for recall in recalls]
        overlaps = [overlaps[recalls.index(max(recalls))]]
    hits, in_summary, in_reference = map(sum, zip(*overlaps, strict=True))
    if not hits:
        return Score(0.0, 0.0, 0.0)
    precision, recall = round(hits / in_summary, 5), round(hits / in_reference, 5)
    mean = (precision + recall) / 2
    return Score(precision, recall, round(precision * recall / mean, 5) if mean else 0.0)


def unread_script(references: Sequence[str]) -> str | None:
    """A warning for references whose letters the script mostly drops."""
    letters = [letter for text in references for letter in text if letter.isalpha()]
    if 2 * sum(map(str.isascii, letters)) < len(letters):
        return "the Perl mode reads only A to Z and digits, so it ignores most of these references"
    return None


def _first_words(lines: list[bytes], limit: int) -> list[bytes]:
    kept = []
    for line in lines:
        words = line.split()
        if words and line[:1].isspace():
            words.insert(0, b"")  # Perl's split counts an indent as a word.
        kept.append(b" ".join(words[:limit]))
        limit -= len(words)
        if limit <= 0:
            break
    return kept


def _first_bytes(lines: list[bytes], limit: int) -> list[bytes]:
    """Line breaks are free, and the cut can fall inside a word."""
    kept = []
    for line in lines:
        kept.append(line[:limit])
        limit -= len(line)
        if limit <= 0:
            break
    return kept


def _through_first_long_line(lines: list[bytes], limit: int) -> list[bytes]:
    """For ROUGE-L the script keeps no running total, so only a line that alone fills the limit is cut."""
    for index, line in enumerate(lines):
        if len(line) >= limit:
            return [*lines[:index], line[:limit]]
    return lines


def _tokens(line: bytes, settings: Settings) -> list[str]:
    tokens = _TOKEN.findall(line.decode("latin-1"))
    if settings.drop_stopwords:
        stopwords = _stopwords()
        tokens = [token for token in tokens if token not in stopwords]
    return list(map(_stem, tokens)) if settings.stem else tokens


@lru_cache(maxsize=1 << 16)
def _stem(token: str) -> str:
    return token if len(token) <= 3 else _irregular_forms().get(token) or porter(token)


@cache
def _irregular_forms() -> dict[str, str]:
    rows = (line.split() for path in irregular_form_files() for line in path.read_text("ascii").splitlines())
    return {row[0]: row[1] for row in rows}


@cache
def _stopwords() -> frozenset[str]:
    return frozenset(release_file("data", "smart_common_words.txt").read_text("ascii").split("\n"))
