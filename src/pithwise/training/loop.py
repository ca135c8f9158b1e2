"""The loop that every learner shares: learn, score, keep the best, checkpoint."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pithwise.training.checkpoint import Checkpoint, Run
from pithwise.training.progress import Progress

# A checkpoint waits this many seconds at least, and this many times as long as the last one took.
_LEAST_WAIT, _WAIT_FACTOR = 2.0, 50


def run_loop(
    run: Run,
    total: int,
    dev_every: int,
    training_data: list[dict[str, Any]],
    checkpoint: Checkpoint,
    progress: Progress,
) -> None:
    result = run.result

    def score() -> None:
        result.dev_scores[result.episodes] = float(run.learner.dev_score())
        if result.best_episode == result.episodes:
            run.best = replace(run.learner.policy(), training_data=training_data).to_bytes()
        progress.scored(result)

    if not result.dev_scores:
        score()
    due = time.monotonic() + _LEAST_WAIT
    with _deferred_interrupt() as interrupted:
        while (done := result.episodes) < total:
            result.rewards.extend(run.learner.learn(run.random, done, total))
            progress.advance(result.episodes - done)
            if result.episodes >= total or result.episodes // dev_every > done // dev_every:
                score()
            if (now := time.monotonic()) >= due or interrupted.is_set():
                checkpoint.save(run)
                if interrupted.is_set():
                    raise KeyboardInterrupt
                due = time.monotonic() + max(_LEAST_WAIT, _WAIT_FACTOR * (time.monotonic() - now))


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event, since half an update cannot be saved. A second acts at once."""
    interrupted = threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield interrupted
        return

    def note(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
