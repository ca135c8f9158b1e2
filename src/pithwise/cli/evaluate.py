"""`pithwise evaluate`: methods and other tools' summaries, scored on a corpus."""

import argparse
import sys
from pathlib import Path

from pithwise.cli.corpus_options import add_corpus_options, add_parallel_options, corpus_options
from pithwise.cli.options import add_summary_options, summary_options, typed_text
from pithwise.cli.rouge import add_rouge_options, rouge_options
from pithwise.cli.terminal import show, show_json
from pithwise.errors import InputError, UsageError
from pithwise.files import write_atomically


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="examples with references, or - for standard input")
    parser.add_argument(
        "--summaries",
        action="append",
        default=[],
        metavar="FILE",
        help="batch output, JSON Lines of id, system and summary, or one summary a line; can be repeated",
    )
    parser.add_argument(
        "--baseline",
        type=typed_text,
        metavar="NAME",
        help="to test against (default: lead, or else the first)",
    )
    parser.add_argument(
        "--measure",
        choices=["f", "recall", "precision"],
        default="f",
        help="to show (default: f); JSON has all",
    )
    parser.add_argument("--resamples", type=int, default=10_000, metavar="N", help="default: 10000")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--per-example", action="store_true", help="add each summary and score to the JSON")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write a page with plots")
    add_summary_options(parser, many_methods=True)
    add_rouge_options(parser, limit_prefix="limit-")
    add_corpus_options(parser)
    add_parallel_options(parser)


def run(args: argparse.Namespace) -> int:
    from pithwise.batch import read_corpus
    from pithwise.batch.corpus import corpus_label
    from pithwise.evaluation import evaluate

    if args.per_example and args.format != "json":
        raise UsageError("--per-example needs --format json")
    if args.report:
        _check_target(args.report, [args.corpus, *args.summaries, args.policy, args.tokenizer])
    options = summary_options(args)
    try:
        evaluation = evaluate(
            read_corpus(args.corpus, **corpus_options(args)),
            options.pop("method") or (),
            summaries=args.summaries,
            baseline=args.baseline,
            rouge=rouge_options(args),
            query=args.query,
            resamples=args.resamples,
            jobs=args.jobs,
            scheduler=args.scheduler,
            name=Path(corpus_label(typed_text(args.corpus))).name,
            progress=_draw_progress if sys.stderr.isatty() else None,
            **options,
        )
    finally:
        if sys.stderr.isatty():
            _clear_progress()
    figures = evaluation.to_dict(per_example=args.per_example)
    # Neither a closed pipe nor a full disk may cost the other output.
    try:
        if args.format == "json":
            show_json(figures)
        else:
            show(evaluation.to_text(args.measure))
    finally:
        if args.report:
            write_atomically(args.report, evaluation.to_html(args.measure).encode(errors="replace"))
    return int(any(system["failed"] for system in figures["systems"]))


def _check_target(report: Path, inputs: list[str | None]) -> None:
    """Before the work, which can take hours."""
    if report.is_dir() or not report.parent.is_dir():
        raise InputError(
            f"{report}: cannot write: {'it is a folder' if report.is_dir() else 'no such folder'}"
        )
    for name in filter(None, inputs):
        if report.exists() and Path(name).exists() and report.samefile(name):
            raise UsageError(f"--report would overwrite the input {name}")


def _draw_progress(done: int, total: int) -> None:
    print(f"{done:,} of {total:,} examples", end="\r", file=sys.stderr, flush=True)
    if done == total:
        _clear_progress()


def _clear_progress() -> None:
    print(" " * 40, end="\r", file=sys.stderr, flush=True)
