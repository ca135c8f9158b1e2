"""The flags that `summarize`, `batch` and `evaluate` share."""

import argparse
import os
from typing import Any

from pithwise.methods import DEFAULT, NAMES

_KEYWORDS = "words bytes chars sentences ratio tokens tokenizer method policy language compress seed units"


def typed_text(argument: str) -> str:
    """An argument as typed: under a C locale, UTF-8 arrives as escaped bytes."""
    if any("\udc80" <= character <= "\udcff" for character in argument):
        return os.fsencode(argument).decode(errors="replace")
    return argument


def add_summary_options(parser: argparse.ArgumentParser, *, many_methods: bool = False) -> None:
    length = parser.add_argument_group("length (at most one; without one it follows from the input)")
    length.add_argument("--words", type=int, metavar="N", help="at most N words")
    length.add_argument("--bytes", type=int, metavar="N", help="at most N bytes of UTF-8")
    length.add_argument("--chars", type=int, metavar="N", help="at most N characters")
    length.add_argument("--sentences", type=int, metavar="N", help="exactly N sentences")
    length.add_argument("--ratio", type=float, metavar="R", help="at most this share of the words, up to 1")
    length.add_argument("--tokens", type=int, metavar="N", help="at most N tokens of --tokenizer")
    length.add_argument("--tokenizer", metavar="FILE", help="a tokenizer.json file")
    how = parser.add_argument_group("how to summarize")
    how.add_argument("--query", type=typed_text, metavar="TEXT", help="a question to focus on")
    how.add_argument(
        "--method",
        action="append" if many_methods else "store",
        metavar="M",
        help=f"{', '.join(NAMES)} (default: {DEFAULT})",
    )
    how.add_argument("--policy", metavar="FILE", help="a file from pithwise train; it picks its method")
    how.add_argument("--language", metavar="CODE", help="such as en or zh (default: detect it)")
    how.add_argument("--compress", action="store_true", help="allow sentences to be trimmed")
    how.add_argument("--units", default="sentences", help="sentences (default), paragraphs, lines or words")
    how.add_argument("--seed", type=int, default=0, metavar="N", help="for methods that sample (default: 0)")


def summary_options(args: argparse.Namespace) -> dict[str, Any]:
    """The flags as keywords for `Summarizer`: all but the query."""
    return {keyword: getattr(args, keyword) for keyword in _KEYWORDS.split()}
