"""Regenerate the tables and figures of Ryang and Abekawa (2012) on DUC 2004.

python -m benchmarks.paper_2012 --data DIR [--figures docs/figures] [--cache FOLDER]
"""

import argparse
import json
import lzma
import sys
import time
import warnings
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.corpora import add_data_argument, corpus_file
from pithwise import rouge
from pithwise.batch import read_corpus
from pithwise.evaluation.statistics import paired_test
from pithwise.files import write_atomically
from pithwise.methods import ASRL, ILP, MCKP, Greedy
from pithwise.process.draft import join
from pithwise.process.paper_score import PaperScore
from pithwise.summarizer import Summarizer

BYTES = 665
METRICS = ("rouge1", "rouge2", "rouge3", "rougeL")
HEADS = ("R-1", "R-2", "R-3", "R-L")
ORACLE = "Oracle: ROUGE as the reward"

# Each system's options, and the number of seeds that it runs with.
SYSTEMS = {
    "ASRL": ({"method": ASRL()}, 10),
    "ASRLC": ({"method": ASRL(), "compress": True}, 10),
    "ILP": ({"method": ILP(time_limit=120)}, 1),
    "MCKP": ({"method": MCKP(time_limit=120)}, 1),
    "Greedy, stopping": ({"method": Greedy(skip=False)}, 1),
    "Greedy, skipping": ({"method": Greedy()}, 1),
    "GTD2": ({"method": ASRL(learner="gtd2")}, 3),
    "10 × the learning rate": ({"method": ASRL(learning_rate=0.01)}, 3),
    "Overflow on offer": ({"method": ASRL(overflow_penalty=1)}, 1),
    "Radial bases": ({"method": ASRL(radial_bases=5)}, 3),
    ORACLE: ({}, 1),
}


class Experiment:
    def __init__(self, data, cache, clusters):
        self.examples = list(read_corpus(corpus_file(data, "duc2004.test")))[:clusters]
        self.sources = [Summarizer(method="lead").parse(example.documents) for example in self.examples]
        self.scores = [PaperScore(source) for source in self.sources]
        self.scorers = [
            rouge.Scorer(example.references, metrics=METRICS, perl=True, bytes=BYTES)
            for example in self.examples
        ]
        self.cache = cache
        # results[system][seed][cluster] is one record.
        self.results = {
            name: [self.cached(name, seed) for seed in range(seeds)] for name, (_, seeds) in SYSTEMS.items()
        }
        with lzma.open(corpus_file(data, "duc2004.systems"), "rt") as lines:
            peer = {
                row["id"]: row["summary"] for row in map(json.loads, lines) if row["system"] == "CLASSY04"
            }
        self.results["PEER65"] = [
            [{"rouge": self.rouge(i, peer[example.id])} for i, example in enumerate(self.examples)]
        ]

    def cached(self, name, seed):
        stem = "".join(filter(str.isalnum, name))
        path = self.cache and self.cache / f"{stem}-{seed}-{len(self.examples)}.json"
        if path and path.exists():
            return json.loads(path.read_text())
        print(f"{name}, seed {seed}", file=sys.stderr)
        records = [self.run(name, seed, cluster) for cluster in range(len(self.examples))]
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, json.dumps(records).encode())
        return records

    def run(self, name, seed, cluster):
        options = (
            SYSTEMS[name][0] if name != ORACLE else {"method": oracle(self.examples[cluster].references)}
        )
        summarizer = Summarizer(bytes=BYTES, seed=seed, **options)
        task = summarizer.task(self.sources[cluster])
        with warnings.catch_warnings(record=True) as unproved:
            warnings.simplefilter("always")
            started = time.process_time()
            choice = summarizer.method.choose(task)
            seconds = time.process_time() - started
        return {
            "rouge": self.rouge(cluster, join(choice.units)),
            "objective": self.scores[cluster](choice.units),
            "units": [unit.number for unit in choice.units],
            "shortened": sum(unit.shortened for unit in choice.units),
            "bytes": len(join(choice.units).encode()),
            "rewards": list(choice.rewards),
            "seconds": seconds,
            "unproved": bool(unproved),
        }

    def rouge(self, cluster, text):
        scores = self.scorers[cluster].score(text)
        return [100 * scores[metric].recall for metric in METRICS]

    def get(self, name, field):
        """An array by seed and cluster."""
        return np.array([[record[field] for record in seed] for seed in self.results[name]])


def oracle(references):
    """It reads the references, so it is no summarizer."""
    scorer = rouge.Scorer(references, metrics=METRICS[:2], perl=True, bytes=BYTES)
    return ASRL(reward=lambda draft: sum(score.recall for score in scorer.score(draft.text).values()))


def table(title, heads, rows):
    print(f"\n## {title}\n")
    for row in [heads, ["---"] * len(heads), *rows]:
        print(
            "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |"
        )


def print_tables(run):
    systems = ["ASRL", "ASRLC", "MCKP", "PEER65", "ILP", "Greedy, stopping", "Greedy, skipping"]
    variants = ["GTD2", "Radial bases", "10 × the learning rate", "Overflow on offer"]
    means = {name: run.get(name, "rouge").mean(axis=(0, 1)) for name in run.results}
    table("Tables 1 and 3: ROUGE recall", ["System", *HEADS], [[name, *means[name]] for name in systems])
    by_seed = run.get("ASRL", "rouge").mean(axis=1)
    table("Table 2: ASRL by seed", ["Seed", *HEADS], [[seed, *row] for seed, row in enumerate(by_seed)])
    rows = [[name, *differences(run, name)] for name in systems[1:] + variants]
    table("Difference from ASRL, and its p-value", ["System", *HEADS], rows)
    table(
        "Learners: quality, and steadiness across seeds",
        ["Setting", "Seeds", "R-1", "R-2", "Score", "SD of R-1", "SD of score", "Shared sentences"],
        [
            [
                name,
                SYSTEMS[name][1],
                *means[name][:2],
                run.get(name, "objective").mean(),
                *steadiness(run, name),
            ]
            for name in ["ASRL", *variants]
        ],
    )
    table(
        "The paper's score, length and time",
        ["System", "Score", "Sentences", "Shortened", "Bytes", "CPU ms", "Not proved"],
        [
            [
                name,
                run.get(name, "objective").mean(),
                np.mean([len(record["units"]) for seed in run.results[name] for record in seed]),
                run.get(name, "shortened").mean(),
                round(run.get(name, "bytes").mean()),
                round(1000 * run.get(name, "seconds").mean()),
                run.get(name, "unproved").sum(),
            ]
            for name in SYSTEMS
        ],
    )
    table("Not ranked, for it reads the references", ["System", *HEADS], [[ORACLE, *means[ORACLE]]])
    # ASRLC is left out: shortened sentences are not among ILP's choices.
    rivals = np.vstack([run.get(name, "objective") for name in SYSTEMS if name not in ("ILP", "ASRLC")])
    solved = ~run.get("ILP", "unproved")[0]
    unbeaten = run.get("ILP", "objective")[0] >= rivals.max(axis=0) - 1e-6
    print(
        f"\nILP proved {solved.sum()} of {len(solved)} clusters, and scores best on {unbeaten[solved].sum()}."
    )


def differences(run, name):
    """Seeds are averaged first, so each cluster is one pair."""
    ours, baseline = (run.get(system, "rouge").mean(axis=0).T for system in (name, "ASRL"))
    tests = [paired_test(*pair) for pair in zip(ours, baseline, strict=True)]
    return [f"{test.difference:+.2f} ({'<0.001' if test.p < 0.001 else f'{test.p:.3f}'})" for test in tests]


def steadiness(run, name):
    """The spread of mean R-1 and of each cluster's score, and the Jaccard overlap of two seeds' picks."""
    if len(run.results[name]) == 1:
        return ["", "", ""]
    overlaps = [
        len({*a["units"]} & {*b["units"]}) / len({*a["units"], *b["units"]})
        for first, second in combinations(run.results[name], 2)
        for a, b in zip(first, second, strict=True)
    ]
    return [
        run.get(name, "rouge")[..., 0].mean(axis=1).std(ddof=1),
        np.sqrt(run.get(name, "objective").var(axis=0, ddof=1).mean()),
        f"{np.mean(overlaps):.0%}",
    ]


def draw_figures(run, folder):
    from matplotlib.figure import Figure

    def save(axes, name):
        axes.spines[["top", "right"]].set_visible(False)
        axes.figure.legend(frameon=False, loc="outside right center")
        axes.figure.savefig(folder / name, dpi=110)

    folder.mkdir(parents=True, exist_ok=True)
    axes = Figure((8, 4), layout="constrained").subplots()
    for name in ("ASRL", "GTD2", "Radial bases", "10 × the learning rate"):
        rewards = run.get(name, "rewards").mean(axis=(0, 1))
        axes.plot(np.arange(1, len(rewards) + 1), rewards, label=name, linewidth=2 if name == "ASRL" else 0.8)
    for name, style in {"ILP": "-", "Greedy, skipping": "--", "Greedy, stopping": ":"}.items():
        axes.axhline(
            run.get(name, "objective").mean(), color="black", linestyle=style, linewidth=1, label=name
        )
    axes.set(xlabel="Episode", ylabel="Mean reward (the paper's score)", ylim=0)
    save(axes, "paper-2012-reward.png")

    axes = Figure((8, 4), layout="constrained").subplots()
    sentences = np.array([len(source.units) for source in run.sources])
    span = np.linspace(sentences.min(), sentences.max())
    asrl, ilp = (1000 * np.median(run.get(name, "seconds"), axis=0) for name in ("ASRL", "ILP"))
    line, exponent = np.polyfit(sentences, asrl, 1), np.polyfit(sentences, np.log(ilp), 1)
    axes.scatter(sentences, asrl, s=12, label="ASRL")
    axes.plot(span, np.polyval(line, span), label="linear fit")
    axes.scatter(sentences, ilp, s=12, marker="x", label="ILP")
    axes.plot(span, np.exp(np.polyval(exponent, span)), label="exponential fit")
    axes.set(xlabel="Sentences in the cluster", ylabel="CPU milliseconds", ylim=0)
    save(axes, "paper-2012-time.png")
    print(f"\nASRL takes {line[1]:.0f} ms and {line[0]:.2f} ms a sentence.", end=" ")
    print(f"ILP takes {ilp.min():.0f} to {ilp.max():.0f} ms; its log's correlation with size is", end=" ")
    print(f"{np.corrcoef(sentences, np.log(ilp))[0, 1]:.2f}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_argument(parser)
    parser.add_argument("--figures", type=Path, default=Path("docs/figures"), metavar="FOLDER")
    parser.add_argument(
        "--cache", type=Path, metavar="FOLDER", help="keep each run here, and reuse any there"
    )
    parser.add_argument("--clusters", type=int, default=50, metavar="N", help="only the first N, for a trial")
    args = parser.parse_args()
    run = Experiment(args.data, args.cache, args.clusters)
    print_tables(run)
    draw_figures(run, args.figures)


if __name__ == "__main__":
    main()
