"""Draw dev summaries for a blind reading, mixed with lead's and sumy's; then count the ratings."""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from benchmarks.corpora import add_data_argument, budget_words, corpus_file
from benchmarks.quality import write_summary
from pithwise.batch import read_corpus
from pithwise.text.words import count_words

CORPORA = ("tac.dev", "cnndm.dev", "papers.dev", "french.dev", "scitldr.dev", "qmsum.dev", "squality.dev")
SYSTEMS = {"policy": 100, "lead": 25, "sumy LexRank": 25}
FLAWS = {"D": "opens on a dangling word", "N": "holds a non-sentence", "R": "holds a near-duplicate pair"}


def draw(data: Path, seed: int) -> list[tuple[str, str, int]]:
    """(system, corpus, example) in a shuffled order. The corpora take turns."""
    shuffle = random.Random(seed)
    unused = {}
    for corpus in CORPORA:
        examples = enumerate(read_corpus(corpus_file(data, corpus)))
        unused[corpus] = [
            i for i, one in examples if count_words(" ".join(one.documents)) > budget_words(corpus)
        ]
        shuffle.shuffle(unused[corpus])
    systems = [system for system, count in SYSTEMS.items() for _ in range(count)]
    corpora = [CORPORA[turn % len(CORPORA)] for turn in range(len(systems))]
    items = [(system, corpus, unused[corpus].pop()) for system, corpus in zip(systems, corpora, strict=True)]
    shuffle.shuffle(items)
    return items


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--seed", type=int, default=2, help="default: that of the published ratings")
    parser.add_argument("--ratings", type=Path, help='JSON such as {"seed": 0, "flaws": {"17": "DN"}}')
    args = parser.parse_args()
    if not args.ratings:
        examples = {corpus: list(read_corpus(corpus_file(args.data, corpus))) for corpus in CORPORA}
        for number, (system, corpus, index) in enumerate(draw(args.data, args.seed)):
            print(f"#{number}\n{write_summary(system, corpus, examples[corpus][index])}", flush=True)
        return
    ratings = json.loads(args.ratings.read_text("utf-8"))
    counts = Counter[tuple[str, str]]()
    for number, (system, _, _) in enumerate(draw(args.data, ratings["seed"])):
        found = ratings["flaws"].get(str(number), "")
        counts.update((system, flaw) for flaw in [*found, *["any"] * bool(found)])
    print(f"| system | summaries | {' | '.join(FLAWS.values())} | any |\n" + "|---" * 6 + "|")
    for system, total in SYSTEMS.items():
        print(f"| {system} | {total} | {' | '.join(str(counts[system, flaw]) for flaw in [*FLAWS, 'any'])} |")


if __name__ == "__main__":
    main()
