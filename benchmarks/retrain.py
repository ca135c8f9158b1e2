"""Train the shipped policy again, from nothing, on every *.train corpus."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.corpora import add_data_argument
from pithwise.methods.policy.method import SHIPPED
from pithwise.training.data import load_examples
from pithwise.training.policy.recipe import from_scratch, make_lessons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the file inside the package")
    parser.add_argument("--seed", type=int, default=1, help="default: that of the shipped file")
    args = parser.parse_args()
    paths = sorted(args.data.glob("*.train.jsonl*"))
    if not paths:
        parser.error(f"{args.data} holds no *.train corpus")
    began, random = time.monotonic(), np.random.default_rng(args.seed)
    courses, names = [], []
    for path in paths:
        examples, named = load_examples([path], {})
        courses.append(make_lessons(random, examples))
        names += named
        print(f"{path.name}: {len(courses[-1])} lessons", flush=True)
    replace(from_scratch(random, courses), training_data=names).to_file().save(args.out)
    print(f"wrote {args.out.name} after {(time.monotonic() - began) / 60:.1f} minutes")


if __name__ == "__main__":
    main()
