"""Worker processes. Unlike a thread, one can be stopped at its time limit and never holds up the page."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from pithwise.errors import PithwiseError, PithwiseWarning
from pithwise.web.engine import Engine
from pithwise.web.limits import Refusal, ServerLimits

Result = TypeVar("Result")
Job = Callable[[Engine], Result]

_MEMORY_BYTES = 2 << 30
_POLL_SECONDS = 0.1
# A new process costs about this much, so a job whose client has left gets this long to finish.
_GRACE_SECONDS = 1.0
_STOPPING = Refusal(503, "the server is stopping")


class Workers:
    """Each job goes to one idle process, which holds a copy of `engine`."""

    def __init__(self, engine: Engine, limits: ServerLimits) -> None:
        self._all = [_Worker(engine, limits.max_seconds) for _ in range(limits.workers)]
        self._idle = list(self._all)
        self._threads = ThreadPoolExecutor(limits.workers)
        self._turn = asyncio.Semaphore(limits.workers)
        # Slow jobs leave one worker free for quick ones.
        self._slow_turn = asyncio.Semaphore(max(1, limits.workers - 1))

    async def run(self, job: Job[Result], *, is_slow: bool, key: Hashable = None) -> Result:
        """Jobs with one `key` prefer one worker, which has their input parsed."""
        async with self._slow_turn if is_slow else nullcontext(), self._turn:
            worker = max(self._idle, key=lambda idle: key is not None and idle.last_key == key)
            self._idle.remove(worker)
            worker.last_key = key or worker.last_key
            abandoned = threading.Event()
            outcome = asyncio.wrap_future(self._threads.submit(worker.call, job, abandoned))
            try:
                await asyncio.wait([outcome])
            except asyncio.CancelledError:
                abandoned.set()
                await asyncio.gather(outcome, return_exceptions=True)
                raise
            finally:
                self._idle.append(worker)
        result: Result = outcome.result()
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        """Jobs under way, and any that follow, are refused."""
        for worker in self._all:
            worker.close()


class _Worker:
    def __init__(self, engine: Engine, max_seconds: float) -> None:
        self._engine, self._max_seconds = engine, max_seconds
        self._is_closed = False
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, self._engine), daemon=True)
        self._process.start()
        far_end.close()
        self._is_ready = False
        self.last_key: Hashable = None

    def _restart(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
        if not self._is_closed:
            self._start()

    def close(self) -> None:
        self._is_closed = True
        self._process.kill()

    def call(self, job: Job[Any], abandoned: threading.Event) -> Any:
        """The job's result, or the error to raise."""
        if self._is_closed:
            return _STOPPING
        if not self._process.is_alive():
            self._restart()
        try:
            if not self._is_ready:
                self._is_ready = self._pipe.recv()
            self._pipe.send(job)
            if self._finishes(abandoned):
                return self._pipe.recv()
            refusal = Refusal(
                413,
                f"this takes longer than the limit of {self._max_seconds:g} seconds (--max-seconds); "
                "use less text, a shorter length or a faster method",
            )
        except (EOFError, OSError):
            refusal = Refusal(500, "the worker process ended before it had an answer")
        self._restart()
        return _STOPPING if self._is_closed else refusal

    def _finishes(self, abandoned: threading.Event) -> bool:
        start = time.monotonic()
        while not self._pipe.poll(min(_POLL_SECONDS, self._max_seconds)):
            if time.monotonic() - start >= (_GRACE_SECONDS if abandoned.is_set() else self._max_seconds):
                return False
        return True


def _work(pipe: Connection, engine: Engine) -> None:
    # Ctrl-C reaches the whole process group, and the server ends its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    warnings.simplefilter("ignore", PithwiseWarning)
    _limit_memory()
    with suppress(EOFError, OSError):
        engine.warm_up()
        pipe.send(True)
        while True:
            pipe.send(_attempt(pipe.recv(), engine))


def _attempt(job: Job[Any], engine: Engine) -> Any:
    try:
        return job(engine)
    except Refusal as refusal:
        return refusal
    except PithwiseError as error:
        return Refusal(422, str(error))
    except MemoryError:
        return Refusal(
            413, "this takes more memory than one request may use; use less text or another method"
        )
    except Exception as error:
        traceback.print_exc()
        return Refusal(500, f"a fault in pithwise ({type(error).__name__}); the server's log has the details")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
