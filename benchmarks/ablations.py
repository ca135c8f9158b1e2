"""What each part of the policy adds, on dev data: policy gradient, each corpus, and tuning to a domain."""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.corpora import add_data_argument, budget_words, corpus_file
from benchmarks.quality import f_scores, language_of, pair
from pithwise import load_policy, summarize
from pithwise.batch import Example, read_corpus
from pithwise.evaluation.statistics import paired_test, source_groups
from pithwise.methods import Policy
from pithwise.methods.policy import method
from pithwise.methods.policy.network import Network
from pithwise.training import train
from pithwise.training.policy.lessons import Course
from pithwise.training.policy.recipe import CUE_WORDS, from_scratch

DEV = ("tac", "cnndm", "papers", "french", "scitldr", "qmsum", "squality", "chinese")
TUNED = ("bioasq", "scitldr")
# Thirteen policies are trained, so each is a small one.
LESSONS, EFFORT, MOST_SCORED, TUNING_EXAMPLES = 200, 0.15, 300, 200


def scores_of(policy: Policy, corpus: str, examples: Sequence[Example]) -> np.ndarray:
    words = budget_words(corpus)
    texts = [summarize(one.documents, query=one.query, words=words, policy=policy).text for one in examples]
    return f_scores(texts, examples, language_of(corpus))


def change(after: np.ndarray, before: np.ndarray, examples: Sequence[Example]) -> str:
    groups = source_groups(example.documents for example in examples)
    tests = [paired_test(after[:, k], before[:, k], groups) for k in range(2)]
    intervals = " / ".join(f"{test.difference:+.1f} ({test.low:+.1f} to {test.high:+.1f})" for test in tests)
    return f"{pair(before.mean(axis=0))} | {pair(after.mean(axis=0))} | {intervals}"


def policy_gradient(data: Path) -> None:
    shipped = Policy.shipped()
    silent = {name: array * (name not in ("w2", "b2")) for name, array in shipped.actions.weights.items()}
    start = replace(shipped, actions=Network(silent))
    usual_beam = method.BEAM
    print("| dev set | beam | supervised start | with policy gradient | difference |\n" + "|---" * 5 + "|")
    for corpus in DEV:
        examples = list(read_corpus(corpus_file(data, f"{corpus}.dev")))[:MOST_SCORED]
        for method.BEAM in (1, usual_beam):
            row = change(scores_of(shipped, corpus, examples), scores_of(start, corpus, examples), examples)
            print(f"| {corpus} | {method.BEAM} | {row} |", flush=True)


def left_out(data: Path) -> None:
    training, dev = {}, {}
    for path in sorted(data.glob("*.train.jsonl.xz")):
        corpus, examples = path.name.partition(".")[0], list(read_corpus(path))
        if corpus in DEV:
            training[corpus], dev[corpus] = examples, list(read_corpus(corpus_file(data, f"{corpus}.dev")))
        else:
            training[corpus], dev[corpus] = [e for i, e in enumerate(examples) if i % 4], examples[::4]
    random, courses = np.random.default_rng(0), {}
    for corpus, examples in training.items():
        training[corpus] = [examples[index] for index in random.permutation(len(examples))[:TUNING_EXAMPLES]]
        courses[corpus] = Course(training[corpus][: LESSONS * 3 // 4], CUE_WORDS).lessons(random, LESSONS)
    whole = from_scratch(np.random.default_rng(0), list(courses.values()), EFFORT)
    print("\n| scored on | trained with it | trained without it | difference |\n" + "|---" * 4 + "|")
    tuned_rows = []
    for corpus in courses:
        others = [lessons for name, lessons in courses.items() if name != corpus]
        policy, examples = from_scratch(np.random.default_rng(0), others, EFFORT), dev[corpus][:MOST_SCORED]
        without = scores_of(policy, corpus, examples)
        print(f"| {corpus} | {change(without, scores_of(whole, corpus, examples), examples)} |", flush=True)
        if corpus in TUNED:
            tuned = scores_of(_tune(policy, corpus, training[corpus]), corpus, examples)
            tuned_rows.append(f"| {corpus} | {change(tuned, without, examples)} |")
    print(f"\n| scored on | trained without it | then on {TUNING_EXAMPLES} examples of it | difference |")
    print("|---" * 4 + "|", *tuned_rows, sep="\n")


def _tune(policy: Policy, corpus: str, examples: Sequence[Example]) -> Policy:
    with tempfile.TemporaryDirectory() as folder:
        start, tuned = Path(folder, "start"), Path(folder, "tuned")
        policy.to_file().save(start)
        train(examples, tuned, policy=start, words=budget_words(corpus))
        return load_policy(tuned)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("parts", nargs="*", help="of gradient and corpora (default: both)")
    args = parser.parse_args()
    parts = {"gradient": policy_gradient, "corpora": left_out}
    for part in args.parts or parts:
        parts[part](args.data)


if __name__ == "__main__":
    main()
