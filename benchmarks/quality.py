"""The quality table: the shipped policy against lead, BM25, ASRL, sumy and summa, with paired intervals."""

import argparse
import json
import sys
import warnings
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import rivals
from benchmarks.corpora import add_data_argument, budget_words, corpus_file
from pithwise import rouge, summarize
from pithwise.batch import Example, parallel_map, read_corpus
from pithwise.evaluation.statistics import paired_test, source_groups
from pithwise.files import write_atomically
from pithwise.methods import Lead

TARGETS = {
    "duc2004.test": (40.3, 11.0),
    "bioasq.test": (46.5, 36.5),
    "qmsum.test": (30.5, 8.0),
    "scitldr.test": (28.0, 8.5),
    "squality.test": (35.5, 7.3),
    "news.test": None,
    "spanish.test": None,
}
DEV = ("tac.dev", "cnndm.dev", "papers.dev", "french.dev", "chinese.dev")
OPENINGS = ("lead", "skipping lead", "first sentence")
METRICS = ("rouge1", "rouge2")
_LANGUAGES = {"spanish": "es", "french": "fr", "chinese": "zh"}


def language_of(corpus: str) -> str:
    return _LANGUAGES.get(corpus.partition(".")[0], "en")


@cache
def _queryless(system: str, documents: tuple[str, ...], language: str, words: int) -> str:
    """Several questions often share one input, and these systems read no question."""
    with warnings.catch_warnings(action="ignore"):
        return rivals.fill(rivals.QUERYLESS[system](documents, language), words)


def write_summary(system: str, corpus: str, example: Example) -> str:
    words, language = budget_words(corpus), language_of(corpus)
    if system in rivals.QUERYLESS:
        return _queryless(system, tuple(example.documents), language, words)
    if system == "BM25":
        return rivals.fill(rivals.rank_by_bm25(example.documents, example.query, language), words)
    method = {"skipping lead": Lead(skip=True), "first sentence": "lead"}.get(system, system)
    summary = summarize(example.documents, query=example.query, words=words, method=method)
    return summary.sentences[0].text if system == "first sentence" else summary.text


def summaries_of(
    system: str, corpus: str, examples: Sequence[Example], kept: Path | None, jobs: int = 1
) -> list[str]:
    """`kept` is a folder in which other tools' slow summaries last from run to run."""
    path = kept / f"{corpus}.{system}.json" if kept and system in (*rivals.QUERYLESS, "asrl") else None
    if path and path.exists():
        return json.loads(path.read_text("utf-8"))
    texts = list(parallel_map(partial(write_summary, system, corpus), examples, jobs=jobs))
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(texts).encode())
    return texts


def f_scores(texts: Sequence[str], examples: Sequence[Example], language: str) -> np.ndarray:
    """Examples by ROUGE-1 and ROUGE-2 F1, times 100."""
    scores = [
        rouge.score(text, example.references, metrics=METRICS, language=language)
        for text, example in zip(texts, examples, strict=True)
    ]
    return 100 * np.array([[score[metric].f for metric in METRICS] for score in scores])


def pair(values: Sequence[float], form: str = ".1f") -> str:
    return " / ".join(format(value, form) for value in values)


def _measure(corpus: str, args: argparse.Namespace) -> list[str]:
    """Print one corpus's table, and return what it misses."""
    examples, language = list(read_corpus(corpus_file(args.data, corpus))), language_of(corpus)
    groups = source_groups(example.documents for example in examples)
    systems = ["policy", *OPENINGS, "BM25", "asrl", *(rivals.QUERYLESS if language != "zh" else ())]
    texts = {system: summaries_of(system, corpus, examples, args.keep, args.jobs) for system in systems}
    scores = {system: f_scores(texts[system], examples, language) for system in systems}
    print(f"\n{corpus}: {len(examples)} examples, {budget_words(corpus)} words")
    print(
        "| system | ROUGE-1 / 2 F1 | budget used | policy's lead in ROUGE-1 | in ROUGE-2 |\n"
        + "|---" * 5
        + "|"
    )
    missed = []
    for system in systems:
        tests = [paired_test(scores["policy"][:, k], scores[system][:, k], groups) for k in range(2)]
        leads = [f"{t.difference:+.1f} ({t.low:+.1f} to {t.high:+.1f})" * (system != "policy") for t in tests]
        used = np.mean([rivals.count_words(text) for text in texts[system]]) / budget_words(corpus)
        print(f"| {system} | {pair(scores[system].mean(axis=0), '.2f')} | {used:.0%} | {' | '.join(leads)} |")
        if system in OPENINGS and any(test.high < 0 for test in tests):
            missed.append(f"{corpus}: worse than {system}")
    reached, target = scores["policy"].mean(axis=0), TARGETS.get(corpus)
    if target and (reached < target).any():
        missed.append(f"{corpus}: {pair(reached, '.2f')} for a target of {pair(target)}")
    if corpus == "duc2004.test":
        missed += _against_published(args.data, texts["policy"], examples)
    return missed


def _against_published(data: Path, texts: list[str], examples: Sequence[Example]) -> list[str]:
    from pithwise.evaluation import evaluate

    settings = {"perl": True, "words": 100, "metrics": METRICS}
    recalls = {}
    for summaries in ({"policy": texts}, [corpus_file(data, "duc2004.systems")]):
        for system in evaluate(examples, [], summaries=summaries, rouge=settings).to_dict()["systems"]:
            recalls[system["name"]] = [100 * system["scores"][metric]["recall"]["mean"] for metric in METRICS]
    own, best = recalls.pop("policy"), np.max(list(recalls.values()), axis=0)
    line = f"ROUGE-1.5.5 recall {pair(own, '.2f')}; best of {len(recalls)} published {pair(best, '.2f')}"
    print(line)
    return [] if (own > best).all() else [f"duc2004.test: {line}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("corpora", nargs="*", default=[*TARGETS, *DEV], help="such as tac.dev (default: all)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the slow systems' summaries here")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    missed = [line for corpus in args.corpora for line in _measure(corpus, args)]
    print("\nMissed:" if missed else "\nEvery target holds.", *missed, sep="\n")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
