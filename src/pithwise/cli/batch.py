"""`pithwise batch`."""

import argparse
import sys
import time
from typing import TYPE_CHECKING

from pithwise.cli.corpus_options import add_corpus_options, add_parallel_options, corpus_options
from pithwise.cli.options import add_summary_options, summary_options
from pithwise.cli.terminal import report

if TYPE_CHECKING:
    from pithwise.batch.output import Output

_ERRORS_SHOWN = 20
_REDRAW_SECONDS = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a file of examples, or - for standard input")
    parser.add_argument(
        "--out", required=True, metavar="FILE", help="JSON Lines (.gz and .xz too), .parquet, or - to print"
    )
    parser.add_argument("--restart", action="store_true", help="start over rather than resume FILE.partial")
    add_summary_options(parser)
    add_corpus_options(parser)
    add_parallel_options(parser)


def run(args: argparse.Namespace) -> int:
    from pithwise.batch.run import Batch

    batch = Batch(args.corpus, query=args.query, options=summary_options(args), **corpus_options(args))
    progress = _Progress(is_drawn=sys.stderr.isatty() and args.out != "-")
    try:
        output = batch.run(
            args.out,
            jobs=args.jobs,
            scheduler=args.scheduler,
            restart=args.restart,
            on_start=progress.start,
            on_record=progress.advance,
        )
    finally:
        progress.clear()
    if not output.records:
        report(f"warning: {args.corpus} holds no examples")
    if output.errors > progress.errors_shown:
        report(f'{output.errors:,} of {output.records:,} examples failed; their records have an "error"')
    return int(output.errors > 0)


class _Progress:
    def __init__(self, is_drawn: bool) -> None:
        self._is_drawn, self._width, self._resumed = is_drawn, 0, 0
        self._started = self._drawn = time.monotonic()
        self.errors_shown = 0

    def start(self, output: "Output") -> None:
        self._resumed, self._started = output.records, time.monotonic()
        if output.records:
            report(f"resuming after {output.records:,} records")

    def advance(self, output: "Output", problem: str | None) -> None:
        if problem and self.errors_shown < _ERRORS_SHOWN:
            self.errors_shown += 1
            self.clear()
            report(problem)
        if self._is_drawn and (now := time.monotonic()) - self._drawn > _REDRAW_SECONDS:
            rate = (output.records - self._resumed) / max(now - self._started, 1e-3)
            line = f"{output.records:,} examples, {output.errors:,} failed, {rate:,.1f} a second"
            print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._drawn, self._width = now, max(self._width, len(line))

    def clear(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0
