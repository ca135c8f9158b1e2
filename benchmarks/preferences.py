"""Simulated users with hidden tastes: after 50 choices, how often do they prefer the tuned policy?

    python -m benchmarks.preferences --data $DATA

Each user is a rule that scores a summary's text. It chooses between the pairs that the page would offer
for articles of cnndm.train, and the choices go through a feedback file and `train_on_feedback`. The rule
then compares the tuned and shipped policies on cnndm.dev. Exits with 1 if a target is missed.
"""

import argparse
import itertools
import re
import statistics
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.corpora import add_data_argument, budget_words, corpus_file
from pithwise import rouge
from pithwise.batch import read_corpus
from pithwise.errors import InputError
from pithwise.methods import Policy
from pithwise.summarizer import Summarizer
from pithwise.text.source import Source
from pithwise.training.preferences import train_on_feedback
from pithwise.training.preferences.feedback import FeedbackFile, Preference
from pithwise.training.preferences.pairs import two_summaries

WORDS = budget_words("cnndm")


def counter(words):
    pattern = re.compile(rf"\b(?:{'|'.join(words.split())})\b", re.IGNORECASE)
    return lambda text: len(pattern.findall(text))


USERS = {
    "figures and dates": counter(
        r"\d[\d,.]* \w+illion percent (?:mon|tues|wednes|thurs|fri|satur|sun)day "
        "january february april june july august september october november december"
    ),
    "short sentences": lambda text: -statistics.mean(len(line.split()) for line in text.splitlines()),
    "topic: crime": counter(
        r"police officers? arrest\w* court judge jury trial charge[ds] prison jail\w* sentenced guilty "
        r"murder\w* suspects? prosecut\w+ crim\w+ lawyers? attorneys?"
    ),
    "topic: health": counter(
        r"hospitals? doctors? patients? health\w* medic\w+ diseases? cancer surgery treat\w+ drugs? "
        r"nurses? diagnos\w+ injur\w+ symptoms? ill illness"
    ),
    "topic: sport": counter(
        r"games? match(?:es)? teams? players? coach\w* clubs? league season goals? scor\w+ champion\w* "
        r"cup tournament football\w* striker fans?"
    ),
}
# The share of choices that are flipped; whether a tie is skipped or settled by a coin; the target win rate.
HABITS = {
    "careful": (0.0, True, 0.7),
    "one in five flipped": (0.2, True, 0.5),
    "never skips": (0.0, False, None),
}


def offers(examples, seed):
    """The pairs that one run's users are offered, by number."""
    order = np.random.default_rng(seed).permutation(len(examples))

    @cache
    def offer(number):
        source = Source.parse(examples[order[number % len(order)]].documents)
        try:
            pair = two_summaries(Policy.shipped(), source, None, WORDS, np.random.default_rng([seed, number]))
        except InputError:
            return None
        return source.documents, pair

    return offer


def choose(user, flips, skips, offer, feedback, choices, random):
    """Fill the feedback file. Returns how many pairs that took."""
    for seen in itertools.count(1):
        if (offered := offer(seen)) is None:
            continue
        documents, (first, second) = offered
        lead = user(first.text) - user(second.text)
        if lead == 0 and skips:
            continue
        prefers_first = (lead or random.choice([1, -1])) > 0
        better, worse = (first, second) if prefers_first != (random.random() < flips) else (second, first)
        feedback.append(Preference.between(documents, None, better, worse))
        if feedback.count == choices:
            return seen


class NewArticles:
    def __init__(self, examples):
        self._sources = [Source.parse(example.documents) for example in examples]
        self._scorers = [rouge.Scorer(example.references, metrics=["rouge1"]) for example in examples]
        self.shipped = self.summarize(None)

    def summarize(self, policy):
        summarizer = Summarizer(policy=policy, words=WORDS)
        return [summarizer(source).text for source in self._sources]

    def rouge1(self, texts):
        return 100 * np.mean(
            [each.score(text)["rouge1"].f for each, text in zip(self._scorers, texts, strict=True)]
        )

    def compare(self, user, policy):
        """Wins, losses and ROUGE-1."""
        tuned = self.summarize(policy)
        leads = np.array(
            [user(ours) - user(theirs) for ours, theirs in zip(tuned, self.shipped, strict=True)]
        )
        return (leads > 0).sum(), (leads < 0).sum(), self.rouge1(tuned)


def trial(user, flips, skips, offer, new, choices, seed):
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "choices.jsonl"), Path(folder, "tuned.safetensors")
        seen = choose(user, flips, skips, offer, FeedbackFile(path), choices, np.random.default_rng(seed))
        train_on_feedback(path, out, seed=seed)
        return *new.compare(user, out), seen


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_argument(parser)
    parser.add_argument("--choices", type=int, default=50)
    parser.add_argument("--runs", type=int, default=3, help="for each user, each with other articles")
    args = parser.parse_args()
    examples = list(read_corpus(corpus_file(args.data, "cnndm.train")))
    new = NewArticles(list(read_corpus(corpus_file(args.data, "cnndm.dev"))))
    runs = [offers(examples, seed) for seed in range(args.runs)]
    print(f"Simulated users. The shipped policy's ROUGE-1 F1: {new.rouge1(new.shipped):.1f}\n")
    print("| Habit | Taste | Pairs seen | Won | Lost | Win rate | Worst run | ROUGE-1 |\n" + "|---" * 8 + "|")
    missed = False
    for (habit, (flips, skips, target)), (taste, user) in itertools.product(HABITS.items(), USERS.items()):
        trials = [
            trial(user, flips, skips, offer, new, args.choices, seed) for seed, offer in enumerate(runs)
        ]
        wins, losses, rouge1, seen = np.array(trials).T
        rate, worst = wins.sum() / max(1, (wins + losses).sum()), (wins / np.maximum(1, wins + losses)).min()
        missed |= target is not None and rate <= target
        counts = f"{seen.mean():.0f} | {wins.sum():.0f} | {losses.sum():.0f}"
        print(
            f"| {habit} | {taste} | {counts} | {rate:.0%} | {worst:.0%} | {rouge1.mean():.1f} |", flush=True
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
