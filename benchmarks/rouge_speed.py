"""Pairs per second of ROUGE-1, 2 and L together, beside rouge-score and rouge-score-rs.

    python -m benchmarks.rouge_speed --data DIR

A pair is one published system's summary of a DUC 2004 cluster and one reference, about 100 words each.
Every measurement is a fresh process, so each tool starts with empty caches. Times are CPU time, the
best of a few interleaved rounds. Exits with 1 if pithwise is under 20 times as fast as rouge-score.
"""

import argparse
import json
import lzma
import multiprocessing
import sys
import time
from importlib import import_module

from benchmarks.corpora import add_data_argument, corpus_file
from pithwise import rouge

TARGET = 20
CASES = {
    "stemmed": ("rougeL", True),
    "not stemmed": ("rougeL", False),
    "stemmed, summary-level L": ("rougeLsum", True),
}
TOOLS = ["rouge_score", "pithwise", "pithwise, language given", "pithwise.Scorer", "rouge_score_rs"]


def read_pairs(data):
    def records(name):
        with lzma.open(corpus_file(data, f"duc2004.{name}")) as file:
            return [json.loads(line) for line in file]

    references = {example["id"]: example["references"] for example in records("test")}
    return [(row["summary"], reference) for row in records("systems") for reference in references[row["id"]]]


def scoring_function(tool, metrics, stem):
    if tool == "pithwise.Scorer":
        scorers = {}

        def prepared(summary, reference):
            if reference not in scorers:
                scorers[reference] = rouge.Scorer(reference, metrics=metrics, stem=stem, language="en")
            return scorers[reference].score(summary)

        return prepared
    if tool.startswith("pithwise"):
        language = None if tool == "pithwise" else "en"
        return lambda *pair: rouge.score(*pair, metrics=metrics, stem=stem, language=language)
    scorer = import_module(f"{tool}.rouge_scorer").RougeScorer(metrics, use_stemmer=stem)
    return lambda summary, reference: scorer.score(reference, summary)


def measure(tool, metric, stem, pairs):
    """Pairs per second, and the mean F of L as a check that the tools do the same work."""
    score = scoring_function(tool, ["rouge1", "rouge2", metric], stem)
    # Imports and models load here, untimed. Plain English would not load the language detector.
    score("Le bac part demain.", "Le bac part ce soir.")
    start = time.process_time()
    results = [score(*pair) for pair in pairs]
    seconds = time.process_time() - start
    return len(pairs) / seconds, sum(result[metric][2] for result in results) / len(pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_data_argument(parser)
    parser.add_argument("--pairs", type=int, default=500, help="how many of the 2,600 pairs to score")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    pairs = read_pairs(args.data)[: args.pairs]
    met = True
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for case, (metric, stem) in CASES.items():
            rounds = [
                {tool: pool.apply(measure, (tool, metric, stem, pairs)) for tool in TOOLS}
                for _ in range(args.rounds)
            ]
            best = {tool: max(each[tool] for each in rounds) for tool in TOOLS}
            print(f"\n{case + f' ({len(pairs)} pairs)':40}{'pairs/s':>9}{'ratio':>8}{'mean L':>8}")
            for tool, (speed, mean) in best.items():
                print(f"{tool:40}{speed:9,.0f}{speed / best['rouge_score'][0]:8.1f}{100 * mean:8.2f}")
            met &= best["pithwise"][0] >= TARGET * best["rouge_score"][0]
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
