"""Where the benchmark corpora are, and the length at which each is scored."""

import argparse
from pathlib import Path

WORDS = {
    "bioasq": 50, "chinese": 150, "cnndm": 50, "duc2004": 100, "duc2006": 250, "french": 50, "gum": 50,
    "multinews": 220, "news": 50, "opinosis": 25, "papers": 100, "qmsum": 70, "scitldr": 30,
    "spanish": 120, "squality": 240, "tac": 100,
}  # fmt: skip


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the folder of corpora")


def corpus_file(data: Path, name: str) -> Path:
    """The file of a corpus such as "tac.dev"."""
    return data / f"{name}.jsonl.xz"


def budget_words(name: str) -> int:
    return WORDS[name.partition(".")[0]]
