"""`pithwise summarize`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pithwise.cli.options import add_summary_options, summary_options, typed_text
from pithwise.cli.terminal import report, show, show_json
from pithwise.errors import InputError, UsageError

if TYPE_CHECKING:
    from pithwise.text.document import Document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files or folders (default: standard input)"
    )
    parser.add_argument("--format", choices=["text", "json", "markdown", "html"], default="text")
    parser.add_argument("--encoding", metavar="NAME", help="of text files (default: detect it)")
    parser.add_argument("--max-bytes", type=int, metavar="N", help="most text in one input (default: 50 MB)")
    add_summary_options(parser)


def run(args: argparse.Namespace) -> int:
    from pithwise.summarizer import Summarizer

    summarizer = Summarizer(**summary_options(args))
    documents, skipped = _read_inputs(args)
    if not documents:
        return 1
    summary = summarizer(documents, args.query)
    if summary.query_matched is False:
        report("warning: no word of the question occurs in the input")
    if args.format == "text":
        show(summary.text)
    elif args.format == "json":
        show_json(summary.to_dict())
    else:
        from pithwise import render

        page = render.markdown(summary) if args.format == "markdown" else render.html(summary, documents)
        show(page.rstrip("\n"))
    return int(skipped)


def _read_inputs(args: argparse.Namespace) -> tuple[list["Document"], bool]:
    """The documents, and whether a file in a folder had to be skipped."""
    from dataclasses import replace

    from pithwise.readers import Limits, find_files, read, read_stream

    limits = Limits() if args.max_bytes is None else Limits(args.max_bytes)
    documents, skipped = [], False
    for name in args.inputs or ["-"]:
        if name == "-":
            if sys.stdin is None or (not args.inputs and sys.stdin.isatty()):
                raise UsageError("name a file or folder, or pipe text in (see pithwise summarize --help)")
            documents.append(read_stream(sys.stdin.buffer, encoding=args.encoding, limits=limits))
        elif Path(name).is_dir():
            paths = find_files(Path(name))
            if not paths:
                raise InputError(f"{name}: the folder holds no files")
            for path in paths:
                try:
                    documents.append(read(path, encoding=args.encoding, limits=limits))
                except InputError as error:
                    report(f"skipped {error}")
                    skipped = True
        else:
            documents.append(read(name, encoding=args.encoding, limits=limits))
    named = [replace(document, name=document.name and typed_text(document.name)) for document in documents]
    return named, skipped
