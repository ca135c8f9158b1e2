"""`pithwise rouge`: one summary against its references."""

import argparse
import sys
import warnings
from pathlib import Path
from typing import Any

from pithwise.cli.terminal import show, show_json
from pithwise.errors import InputError, PithwiseWarning, UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("summary", metavar="SUMMARY", help="a text file, one sentence a line; - is stdin")
    parser.add_argument("references", metavar="REFERENCE", nargs="+", help="one text file for each reference")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--language", metavar="CODE", help="the stemmer's (default: that of the references)")
    add_rouge_options(parser, limit_prefix="")


def add_rouge_options(parser: argparse.ArgumentParser, limit_prefix: str) -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument("--perl", action="store_true", help="give the figures of ROUGE-1.5.5")
    group.add_argument(
        "--metric",
        action="append",
        metavar="NAME",
        help="rouge1 to rouge9, rougeL, rougeLsum or rougeSU4; repeat it for several",
    )
    for unit in ("words", "bytes"):
        group.add_argument(
            f"--{limit_prefix}{unit}",
            dest=f"limit_{unit}",
            type=int,
            metavar="N",
            help=f"score only the first N {unit} of each summary and reference",
        )
    group.add_argument("--no-stem", action="store_true", help="match words as they are written")
    group.add_argument(
        "--combine", choices=["average", "best"], default="average", help="over references (default: average)"
    )
    group.add_argument("--drop-stopwords", action="store_true", help="the script's -s; needs --perl")


def rouge_options(args: argparse.Namespace) -> dict[str, Any]:
    """The flags as keywords for `rouge.score`: all but the language."""
    return {
        **({"metrics": args.metric} if args.metric else {}),
        "perl": args.perl,
        "words": args.limit_words,
        "bytes": args.limit_bytes,
        "stem": not args.no_stem,
        "combine": args.combine,
        "drop_stopwords": args.drop_stopwords,
    }


def run(args: argparse.Namespace) -> int:
    from pithwise import rouge
    from pithwise.rouge.perl_mode import unread_script

    names = [args.summary, *args.references]
    if names.count("-") > 1:
        raise UsageError("standard input can be read only once")
    summary, *references = map(_read, names)
    scores = rouge.score(summary, references, language=args.language, **rouge_options(args))
    if args.perl and (problem := unread_script(references)):
        warnings.warn(problem, PithwiseWarning, 1)
    if args.format == "json":
        show_json({**scores.to_dict(), "signature": scores.signature})
    else:
        rows = [f"{name:10}" + "".join(f"{part:11.5f}" for part in score) for name, score in scores.items()]
        show("\n".join([f"{'':10}{'precision':>11}{'recall':>11}{'f':>11}", *rows, scores.signature]))
    return 0


def _read(name: str) -> str:
    """Only decoded: the tidying that documents get, such as joining broken words, would move the scores."""
    from pithwise.readers import formats
    from pithwise.readers.clean import unify_line_ends
    from pithwise.readers.encoding import decode
    from pithwise.readers.limits import Unreadable

    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        if formats.is_pdf(data) or data.startswith((formats.ZIP, formats.GZIP, formats.OLE)):
            raise Unreadable("a document or an archive")
        formats.refuse_binary(data)
    except OSError as error:
        raise InputError(f"{name}: cannot read: {error.strerror or error}") from error
    except Unreadable as error:
        raise InputError(f"{name}: not plain text, which is all that ROUGE reads") from error
    return unify_line_ends(decode(data, name))
