"""Every speed and memory target, as ratios from one run. Use an idle machine."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import sentencex
import Stemmer

from benchmarks import rivals, scale
from benchmarks.corpora import add_data_argument, corpus_file
from pithwise import summarize
from pithwise.batch import read_corpus

Row = tuple[str, str, bool]  # what was measured, the figure, whether its target holds

# Run in a process of its own, for its peak memory. A first summary takes loading out of the timing.
_LARGE_RUN = """
import json, resource, sys, time, pithwise
documents, options = json.load(open(sys.argv[1]))
pithwise.summarize(documents[0][:2000], words=20)
began = time.perf_counter()
summary = pithwise.summarize(documents, **options)
seconds = time.perf_counter() - began
before = [0]
for document in documents:
    before.append(before[-1] + len(document))
fifths = {5 * (before[s.document] + s.start) // before[-1] for s in summary.sentences}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps([seconds, peak, len(fifths), summary.length.used / summary.length.limit]))
"""


def _floor(documents: Sequence[str]) -> None:
    stemmer = Stemmer.Stemmer("english")
    for document in documents:
        for sentence in sentencex.segment("en", document):
            stemmer.stemWords(re.findall(r"\w+", sentence.lower()))


def clusters(data: Path) -> Iterator[Row]:
    inputs = [example.documents for example in read_corpus(corpus_file(data, "duc2004.test"))]
    systems: dict[str, Callable[[Sequence[str]], object]] = {
        "policy": lambda documents: summarize(documents, words=100),
        "asrl": lambda documents: summarize(documents, words=100, method="asrl"),
        "the floor: split and stem": _floor,
        **rivals.QUERYLESS,
    }
    seconds = dict.fromkeys(systems, 0.0)
    for system in systems.values():
        system(inputs[0])
    # The systems take turns of ten clusters, so a drift in the machine's speed touches them alike.
    for first in range(0, len(inputs), 10):
        for name, system in systems.items():
            began = time.perf_counter()
            for documents in inputs[first : first + 10]:
                system(documents)
            seconds[name] += time.perf_counter() - began
    for name, total in seconds.items():
        ratio, target = seconds["sumy LexRank"] / total, {"policy": 20, "asrl": 5}.get(name, 0)
        figure = f"{1000 * total / len(inputs):.1f} ms, {ratio:.1f} times LexRank's speed"
        yield f"a DUC 2004 cluster, {name}", figure + f" (target {target})" * bool(target), ratio >= target


def start_up(data: Path, folder: Path) -> Iterator[Row]:
    article = folder / "article.txt"
    article.write_text(" ".join(_prose(data).split()[:1000]), "utf-8")
    program = str(Path(sys.executable).with_name("pithwise"))

    def timed(*command: str) -> float:
        began = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    for name, arguments, target in (
        ("summarize, 1,000 words", ["summarize", str(article)], 4),
        ("--help", ["--help"], 1.5),
    ):
        runs = [(timed(program, *arguments), timed(sys.executable, "-c", "import numpy")) for _ in range(21)]
        ratio, seconds = statistics.median(a / b for a, b in runs), statistics.median(a for a, _ in runs)
        figure = f"{1000 * seconds:.0f} ms, {ratio:.2f} times `import numpy` (target {target})"
        yield f"a whole process: {name}", figure, ratio <= target


def _prose(data: Path) -> str:
    """Over a million words that do not repeat."""
    corpora = ("duc2006.train", "cnndm.train")
    examples = (example for name in corpora for example in read_corpus(corpus_file(data, name)))
    return "\n\n".join(dict.fromkeys(document for example in examples for document in example.documents))


def large_inputs(data: Path, folder: Path) -> Iterator[Row]:
    prose = _prose(data)
    ends = [word.end() for word in re.finditer(r"\S+", prose)]

    def tiny(text: str) -> list[str]:
        words = text.split()
        return [" ".join(words[start : start + 20]) for start in range(0, len(words), 20)]

    shapes = {
        "a book": (lambda text: [text], {"words": 250}),
        "one line": (lambda text: [" ".join(text.split())], {"words": 250}),
        "50,000 tiny documents": (tiny, {"words": 250}),
        "a book at ratio 0.3": (lambda text: [text], {"ratio": 0.3}),
    }
    for name, (shape, options) in shapes.items():
        results = []
        for words in (100_000, 1_000_000):
            path = folder / "large.json"
            path.write_text(json.dumps([shape(prose[: ends[words - 1]]), options]))
            command = [sys.executable, "-c", _LARGE_RUN, str(path)]
            results.append(sorted(json.loads(subprocess.check_output(command)) for _ in range(3))[1])
        seconds, peak, fifths, used = results[1]
        ratio = seconds / results[0][0]
        figure = (
            f"{seconds:.1f} s, {ratio:.1f} times 100,000 words (target 12); {peak:.0f} MB; "
            f"from {fifths} of its 5 fifths; {used:.0%} of the budget"
        )
        yield f"a million words: {name}", figure, ratio <= 12 and peak < 1000 and fifths == 5


def many_inputs(data: Path) -> Iterator[Row]:
    for name, value in scale.measure(data).items():
        yield name, f"{value:,.{0 if value >= 20 else 2}f}", "target 1.7" not in name or value >= 1.7


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("parts", nargs="*", help="of clusters, start, large and many (default: all)")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    all_hold = True
    print(f"| Measure, on {os.cpu_count()} cores | Figure |\n|---|---|")
    with tempfile.TemporaryDirectory() as name:
        parts = {
            "clusters": clusters(args.data),
            "start": start_up(args.data, Path(name)),
            "large": large_inputs(args.data, Path(name)),
            "many": many_inputs(args.data),
        }
        for part in args.parts or parts:
            for measure, figure, holds in parts[part]:
                print(f"| {measure} | {figure}{'' if holds else ' MISSED'} |", flush=True)
                all_hold &= holds
    return not all_hold


if __name__ == "__main__":
    sys.exit(main())
