"""The trims against people's compressions, and what `--compress` does to whole summaries.

python -m benchmarks.compression --data DIR [--split dev] [--summaries]
"""

import argparse
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.corpora import add_data_argument, budget_words, corpus_file
from pithwise import rouge
from pithwise.batch.corpus import read_corpus
from pithwise.evaluation.statistics import paired_test, source_groups
from pithwise.process.naive_compressor import NaiveCompressor
from pithwise.process.tfidf import TfIdf
from pithwise.process.trims import trims
from pithwise.summarizer import Summarizer
from pithwise.text.source import Source
from pithwise.text.tokens import tokenize

# Written apart from the trims' own guard, which cannot be its own judge.
NEGATION = re.compile(
    r"(?i)\b(?:no|not|never|none|nor|neither|nobody|nothing|nowhere|cannot|without)\b|n['’]t\b"
)
METRICS = ["rouge1", "rouge2", "rougeL"]
SUMMARY_CORPORA = ["tac.dev", "cnndm.dev", "papers.dev", "qmsum.dev", "scitldr.dev"]


def token_f1(text: str, reference: str) -> float:
    ours, theirs = Counter(tokenize(text)), Counter(tokenize(reference))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def loses_negation(sentence: str, text: str) -> bool:
    return len(NEGATION.findall(text)) < len(NEGATION.findall(sentence))


def compare_sentences(data: Path, split: str) -> None:
    examples = list(read_corpus(corpus_file(data, f"compression.{split}")))
    # One input, so that the naive compressor's tf-idf has the whole corpus to draw on.
    source = Source.parse([example.documents[0] for example in examples], "en", lambda text: [text])
    units = source.occurrences
    references = [examples[unit.document].references for unit in units]
    naive = NaiveCompressor(TfIdf(source))
    sentences = [unit.text for unit in units]
    systems = {
        "no compression": sentences,
        "naive (2012)": [naive.shorten(unit).text for unit in units],
        "trims": [[unit, *trims(unit, "en")][-1].text for unit in units],
        "first reference": [own[0] for own in references],
    }
    scorers = [rouge.Scorer(own, metrics=METRICS, language="en") for own in references]
    negated = sum(bool(NEGATION.search(sentence)) for sentence in sentences)
    print(f"compression.{split}: {len(units)} sentences, {negated} with a negation\n")
    print("| system | token F1 | ROUGE-1 | ROUGE-2 | ROUGE-L | tokens kept | changed | negation lost |")
    print("|---" * 8 + "|")
    f1 = {}
    for name, texts in systems.items():
        pairs = list(zip(sentences, texts, strict=True))
        f1[name] = [
            fmean(token_f1(text, one) for one in own) for text, own in zip(texts, references, strict=True)
        ]
        scores = [scorer.score(text) for scorer, text in zip(scorers, texts, strict=True)]
        means = [fmean(f1[name]), *(fmean(score[metric].f for score in scores) for metric in METRICS)]
        cells = ["" if name == "first reference" else f"{100 * mean:.1f}" for mean in means]
        kept = sum(len(tokenize(text)) for text in texts) / sum(len(tokenize(text)) for text in sentences)
        changed = fmean(tokenize(sentence) != tokenize(text) for sentence, text in pairs)
        lost = sum(loses_negation(*pair) for pair in pairs)
        print(f"| {name} | {' | '.join(cells)} | {kept:.0%} | {changed:.0%} | {lost} |")
    print("\nToken F1, trims less no compression:", difference(f1["trims"], f1["no compression"]))


def compare_summaries(data: Path, most: int) -> None:
    print("| corpus | examples | ROUGE-1 / 2 | with --compress | change in ROUGE-1 | in ROUGE-2 | trimmed |")
    print("|---" * 7 + "|")
    for name in SUMMARY_CORPORA:
        examples = list(islice(read_corpus(corpus_file(data, name)), most))
        whole, trimming = (Summarizer(words=budget_words(name), compress=flag) for flag in (False, True))
        before, after, shortened = [], [], []
        for example in examples:
            source = whole.parse(example.documents)
            scorer = rouge.Scorer(example.references, metrics=METRICS[:2], language="en")
            summary = trimming(source, example.query)
            before.append(scorer.score(whole(source, example.query).text))
            after.append(scorer.score(summary.text))
            shortened += [sentence.shortened for sentence in summary.sentences]
        groups = source_groups(example.documents for example in examples)
        old, new = (
            [[score[metric].f for score in side] for metric in METRICS[:2]] for side in (before, after)
        )
        cells = [" / ".join(f"{100 * fmean(values):.1f}" for values in side) for side in (old, new)]
        cells += [difference(*pair, groups) for pair in zip(new, old, strict=True)]
        print(f"| {name} | {len(examples)} | {' | '.join(cells)} | {fmean(shortened):.0%} |", flush=True)


def difference(values: list[float], baseline: list[float], groups: list[int] | None = None) -> str:
    test = paired_test(values, baseline, groups)
    return f"{100 * test.difference:+.1f} ({100 * test.low:+.1f} to {100 * test.high:+.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument(
        "--summaries", action="store_true", help="score whole summaries of dev corpora instead"
    )
    parser.add_argument(
        "--most", type=int, default=300, metavar="N", help="examples a corpus, with --summaries"
    )
    args = parser.parse_args()
    if args.summaries:
        compare_summaries(args.data, args.most)
    else:
        compare_sentences(args.data, args.split)


if __name__ == "__main__":
    main()
