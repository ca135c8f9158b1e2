"""Progress on standard error: a bar if tqdm is installed, or else a line for each dev score."""

import sys
from importlib.util import find_spec
from typing import Any

from pithwise.training.result import Result


class Progress:
    def __init__(self, done: int, total: int, shown: bool) -> None:
        self._total, self._shown = total, shown
        self._bar: Any = None
        if shown and find_spec("tqdm"):
            from tqdm import tqdm

            self._bar = tqdm(total=total, initial=done, unit=" episodes", smoothing=0.05)

    def advance(self, episodes: int) -> None:
        if self._bar is not None:
            self._bar.update(episodes)

    def scored(self, result: Result) -> None:
        scores = f"dev {result.dev_scores[result.episodes]:.4f}, best {result.best_score:.4f}"
        if self._bar is not None:
            self._bar.set_postfix_str(scores)
        elif self._shown:
            print(f"{result.episodes:,} of {self._total:,} episodes: {scores}", file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
