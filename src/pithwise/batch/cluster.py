"""Chunks on a Dask cluster.

Each thread of a Dask worker hands its chunk to a process of its own. So threads use all their cores,
and an example that crashes takes no Dask worker, and nobody else's tasks, with it.
"""

import hashlib
import logging
import os
import pickle
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from pithwise import __version__
from pithwise.batch.worker import Crew, WorkerDied
from pithwise.errors import InputError, PithwiseError, PithwiseWarning, UsageError
from pithwise.extras import require

_RECOUNT_SECONDS = 2
# A client that was killed cannot say that it is done, so its processes go after this long unused.
_IDLE_SECONDS = 60


class Cluster:
    """The client's side. The function travels through the scheduler to each worker that lacks it."""

    threads = 2048
    chunk_seconds = 0.5

    def __init__(self, function: bytes, address: str) -> None:
        require("cluster", "distributed")
        from distributed import Client

        self._function, self._address = function, address
        self._key = hashlib.sha256(function + os.urandom(16)).hexdigest()
        self._task = _by_value()
        self._slots, self._counted_at = 0, -float(_RECOUNT_SECONDS)
        # Its faults reach the caller as one line; the client would log each with a traceback too.
        logs = map(logging.getLogger, ("distributed.client", "distributed.batched"))
        self._log_levels = {log: log.level for log in logs}
        try:
            self._client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except (ValueError, TypeError) as error:
            raise UsageError(
                f"{address!r} is no scheduler address, such as tcp://host:8786: {error}"
            ) from error
        except (OSError, RuntimeError) as error:
            raise InputError(f"{address}: no Dask scheduler answers there") from error
        for log in self._log_levels:
            log.setLevel(logging.CRITICAL)
        self.window()
        if not self._slots:
            warnings.warn(f"{address} has no workers yet; waiting for one", PithwiseWarning, stacklevel=2)

    def window(self) -> int:
        if time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
            with suppress(Exception):  # `run` reports a lost scheduler
                self._slots = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return 4 * max(1, self._slots)

    def run(self, chunk: list[bytes]) -> bytes:
        return self._submit(None, chunk) or self._submit(self._function, chunk)

    def _submit(self, function: bytes | None, chunk: list[bytes]) -> bytes:
        from distributed import KilledWorker

        # As one string of bytes, Dask does not search the arguments for other tasks.
        request = pickle.dumps((self._key, function, chunk))
        name = f"pithwise-{os.urandom(16).hex()}"
        try:
            reply: bytes | str = self._client.submit(self._task, __version__, request, key=name).result()
        except KilledWorker:
            raise WorkerDied from None
        except (WorkerDied, PithwiseError):
            raise
        except (Exception, CancelledError) as error:
            raise InputError(f"{self._address}: lost the scheduler or its work: {error!r:.200}") from error
        if isinstance(reply, str):
            raise InputError(f"{self._address}: {reply}; install pithwise {__version__} on every worker")
        return reply

    def close(self) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.run(_dismiss, self._key, on_error="ignore", callback_timeout=2)
        with suppress(Exception):
            self._client.close(timeout=2)
        for log, level in self._log_levels.items():
            log.setLevel(level)


def _by_value() -> Callable[[str, bytes], bytes | str]:
    """A nested function is pickled whole, so the scheduler needs no pithwise to pass it on."""

    def task(version: str, request: bytes) -> bytes | str:
        try:
            import pithwise
        except ImportError:
            return "a worker has no pithwise"
        if pithwise.__version__ != version:
            return f"a worker has pithwise {pithwise.__version__}"
        from pithwise.batch.cluster import run_on_worker

        return run_on_worker(*pickle.loads(request))

    return task


# The Dask worker's side: the processes of each run that it serves.
_lock = threading.Lock()
_crews: dict[str, Crew] = {}
_busy: dict[str, int] = {}
_timers: dict[str, threading.Timer] = {}


def run_on_worker(key: str, function: bytes | None, chunk: list[bytes]) -> bytes:
    """The pickled reply, or nothing to ask for the function."""
    with _lock:
        if key not in _crews:
            if function is None:
                return b""
            _crews[key] = Crew(function)
        crew = _crews[key]
        _busy[key] = _busy.get(key, 0) + 1
        if timer := _timers.pop(key, None):
            timer.cancel()
    try:
        return crew.run(chunk)
    finally:
        with _lock:
            if still_busy := _busy.pop(key) - 1:
                _busy[key] = still_busy
            elif key in _crews:
                _timers[key] = timer = threading.Timer(_IDLE_SECONDS, _dismiss, [key])
                timer.daemon = True
                timer.start()


def _dismiss(key: str) -> None:
    with _lock:
        crew, timer = _crews.pop(key, None), _timers.pop(key, None)
    if timer:
        timer.cancel()
    if crew:
        crew.close()
