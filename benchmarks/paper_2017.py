"""The 2017 paper's agent and its extensions on BioASQ, beside simple baselines.

Policies are trained on bioasq.train, chosen on a split of it, and kept in --work. One that is already
there is not trained again, and a run that was cut short resumes.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.corpora import add_data_argument, corpus_file
from pithwise import rouge
from pithwise.batch import read_corpus
from pithwise.evaluation.statistics import paired_test, source_groups
from pithwise.methods import Reinforce
from pithwise.methods.encoder import OnnxEncoder
from pithwise.summarizer import Summarizer
from pithwise.text.source import Source
from pithwise.training import train

FIRST_N = {"summary": 6, "list": 3, "factoid": 2, "yesno": 2}
RANDOM_DRAWS = 20
SHORT = [15_000] * 3
EXTENDED = {"position": True, "length": True, "similarity": True, "baseline": True}

# By name: the settings, and the episodes of each seed.
RUNS = {
    "untrained": ({}, [0, 0, 0]),
    "paper": ({}, [300_000, 40_000, 40_000]),
    "paper-short": ({}, SHORT),
    "position-length": ({"position": True, "length": True}, SHORT),
    "baseline": ({"baseline": True}, SHORT),
    "similarity": ({"similarity": True}, SHORT),
    "encoder": ({"encoder": True}, SHORT),
    "extended": ({**EXTENDED, "vocabulary": 300}, [50_000] * 3),
    "extended-encoder": ({**EXTENDED, "encoder": True}, [50_000] * 3),
}


class CachedEncoder:
    """Encodes each text once for all runs, and keeps the vectors in a file."""

    def __init__(self, folder, work):
        self._encode, self._path = OnnxEncoder(folder), work / f"vectors-{folder.resolve().name}.npz"
        self._known = {}
        if self._path.exists():
            with np.load(self._path) as saved:
                texts = saved["texts"].tobytes().decode().split("\0")
                self._known = dict(zip(texts, saved["vectors"], strict=True))

    def __call__(self, texts):
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, self._encode(new), strict=True))
        return [self._known[text] for text in texts]

    def save(self):
        texts = np.frombuffer("\0".join(self._known).encode(), np.uint8)
        np.savez(self._path, texts=texts, vectors=np.array(list(self._known.values())))


class TestSet:
    def __init__(self, path):
        self.examples = list(read_corpus(path))
        self.sources = [Source.parse(example.documents, "en") for example in self.examples]
        self.groups = source_groups(example.documents for example in self.examples)
        options = {"metrics": "rougeL", "language": "en", "combine": "best"}
        self._scorers = [rouge.Scorer(example.references, **options) for example in self.examples]

    def rewards(self, texts):
        return np.array([one.score(text)["rougeL"].f for one, text in zip(self._scorers, texts, strict=True)])

    def of_rule(self, choose):
        """`choose` is given an example and its first 30 sentences."""
        pairs = zip(self.examples, self.sources, strict=True)
        return self.rewards(
            "\n".join(unit.text for unit in choose(one, source.units[:30])) for one, source in pairs
        )

    def of_agent(self, agent, shuffle_seed=None):
        queries = [example.query for example in self.examples]
        if shuffle_seed is not None:
            queries = np.random.default_rng(shuffle_seed).permutation(queries).tolist()
        return self.rewards(summary.text for summary in map(Summarizer(policy=agent), self.sources, queries))

    def difference(self, ours, theirs):
        test = paired_test(ours, theirs, self.groups)
        return f"{test.difference:+.3f} ({test.low:+.3f} to {test.high:+.3f})"


def baselines(test):
    random = np.random.default_rng(0)

    def by_coin(_, units):
        return [unit for unit in units if random.random() < 0.5]

    return {
        "random": np.mean([test.of_rule(by_coin) for _ in range(RANDOM_DRAWS)], axis=0),
        "first-n": test.of_rule(lambda example, units: units[: FIRST_N[example.meta["type"]]]),
        "first sentence": test.of_rule(lambda _, units: units[:1]),
        "first two": test.of_rule(lambda _, units: units[:2]),
    }


def trained(name, seed, episodes, settings, args):
    path = args.work / f"{name}-{seed}.safetensors"
    if not path.exists():
        started, corpus = time.process_time(), corpus_file(args.data, "bioasq.train")
        options = {"episodes": episodes, "seed": seed, "plot": path.with_suffix(".png"), **settings}
        options["dev_every"] = min(7500, max(1, episodes // 10))
        result = train(corpus, path, method="reinforce", progress=sys.stderr.isatty(), **options)
        best = f"dev {result.best_score:.3f} after {result.best_episode:,} of {episodes:,} episodes"
        print(f"{path.name}: {best}; {time.process_time() - started:.0f} s of CPU", file=sys.stderr)
    return Reinforce.load(path, settings.get("encoder"))


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--work", type=Path, default=Path("build/paper-2017"), metavar="DIR")
    parser.add_argument("--encoder", type=Path, metavar="DIR", help="without it, its rows are left out")
    parser.add_argument("--only", action="append", choices=RUNS, help="these agents alone")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    encoder = args.encoder and CachedEncoder(args.encoder, args.work)
    test = TestSet(corpus_file(args.data, "bioasq.test"))
    rules = baselines(test)
    first = rules["first sentence"]

    row("System", "Reward", "By seed", "Against the first sentence", "Change with shuffled questions")
    row(*["---"] * 5)
    for name, rewards in rules.items():
        row(
            name, f"{rewards.mean():.3f}", "", "" if rewards is first else test.difference(rewards, first), ""
        )
    by_seed = {}
    for name in args.only or RUNS:
        settings, lengths = RUNS[name]
        if "encoder" in settings:
            if not encoder:
                continue
            settings = settings | {"encoder": encoder}
        agents = [trained(name, seed, episodes, settings, args) for seed, episodes in enumerate(lengths)]
        by_seed[name] = np.array([test.of_agent(agent) for agent in agents])
        mean = by_seed[name].mean(axis=0)
        shuffled = np.mean([test.of_agent(agent, seed) for seed, agent in enumerate(agents)], axis=0)
        seeds = ", ".join(f"{rewards.mean():.3f}" for rewards in by_seed[name])
        row(name, f"{mean.mean():.3f}", seeds, test.difference(mean, first), test.difference(shuffled, mean))
        if "encoder" in settings:
            encoder.save()

    if {"paper", "untrained"} <= by_seed.keys():
        print()
        row("The paper's agent", "Against the untrained one", "Against random", "Against first-n")
        row(*["---"] * 4)
        pairs = {
            f"seed {seed}": pair
            for seed, pair in enumerate(zip(by_seed["paper"], by_seed["untrained"], strict=True))
        }
        pairs["mean"] = by_seed["paper"].mean(axis=0), by_seed["untrained"].mean(axis=0)
        for label, (ours, untrained) in pairs.items():
            row(
                label,
                *(test.difference(ours, other) for other in (untrained, rules["random"], rules["first-n"])),
            )


if __name__ == "__main__":
    main()
