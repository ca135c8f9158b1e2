"""The flags of the commands that read a corpus."""

import argparse
from typing import Any

from pithwise.cli.options import typed_text


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("corpus (JSON Lines, JSON, CSV or Parquet; usual names are found)")
    name: dict[str, Any] = {"metavar": "NAME", "type": typed_text}
    group.add_argument("--text-column", action="append", help="repeat it for several documents", **name)
    group.add_argument("--reference-column", action="append", help="repeat it for several references", **name)
    group.add_argument("--query-column", help="each example's question; it wins over --query", **name)
    group.add_argument("--id-column", help="default: id, or else the record's number", **name)
    group.add_argument("--encoding", metavar="NAME", help="of the corpus (default: detect it)")
    group.add_argument("--max-bytes", type=int, metavar="N", help="most text in one record (default: 50 MB)")


def corpus_options(args: argparse.Namespace) -> dict[str, Any]:
    """The flags as keywords for `read_corpus`."""
    from pithwise.batch import Columns
    from pithwise.readers import Limits

    return {
        "columns": Columns(args.text_column, args.reference_column, args.query_column, args.id_column),
        "encoding": args.encoding,
        "limits": Limits() if args.max_bytes is None else Limits(args.max_bytes),
    }


def add_parallel_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where to run (the result is the same)")
    group.add_argument("--jobs", type=int, default=1, metavar="N", help="worker processes (default: 1)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster, such as tcp://host:8786")
