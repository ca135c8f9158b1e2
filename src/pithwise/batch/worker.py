"""Worker processes. Each is sent one function, then chunks of items to apply it to.

They are fresh interpreters on pipes, not a `multiprocessing` pool: a death is pinned on one chunk and
disturbs no other worker, a script needs no main guard, and a worker ends when its parent does.
Pickles pass only between a run's own processes; none is stored.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from pithwise.errors import PithwiseError, UsageError

_START = "import sys; sys.path[:] = sys.argv[1:]; from pithwise.batch.worker import serve; serve()"
_START_ATTEMPTS = 5


class WorkerDied(Exception):
    """The process ended while it held a chunk."""


class Reply(NamedTuple):
    """The results of a chunk, each with the warnings it gave, as far as the first exception."""

    results: list[tuple[Any, list[Warning]]]
    error: Exception | None
    seconds: float


class Crew:
    """The workers of one function. There are as many as there are threads calling `run` at once."""

    def __init__(self, function: bytes) -> None:
        self._function = function
        self._lock = threading.Lock()
        self._all: set[subprocess.Popen[bytes]] = set()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._is_closed = False

    def run(self, chunk: list[bytes]) -> bytes:
        """The pickled `Reply` to pickled items."""
        with self._lock:
            process = self._idle.pop() if self._idle else None
        process = process or self._start()
        reply = self._exchange(process, pickle.dumps(chunk))
        with self._lock:
            self._idle.append(process)
        return reply

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            busy, idle, self._idle = self._all.difference(self._idle), self._idle, []
        for process in busy:
            process.kill()  # the thread that waits for its reply clears up
        for process in idle:
            self._stop(process)

    def _start(self) -> "subprocess.Popen[bytes]":
        for _ in range(_START_ATTEMPTS):
            with self._lock:
                if self._is_closed:
                    raise WorkerDied
                process = subprocess.Popen(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
                    start_new_session=True,  # Ctrl-C is for the parent
                )
                self._all.add(process)
            with contextlib.suppress(WorkerDied):
                if not (problem := self._exchange(process, self._function)):
                    return process
                self._stop(process)
                raise UsageError(f"a worker cannot load its work: {problem.decode()}")
        raise PithwiseError(f"worker processes die as they start (exit status {process.returncode})")

    def _exchange(self, process: "subprocess.Popen[bytes]", message: bytes) -> bytes:
        assert process.stdin and process.stdout
        try:
            _send(process.stdin, message)
            return _receive(process.stdout)
        except (OSError, EOFError):
            self._stop(process)
            raise WorkerDied from None

    def _stop(self, process: "subprocess.Popen[bytes]") -> None:
        process.kill()
        for pipe in filter(None, (process.stdin, process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
        process.wait()
        with self._lock:
            self._all.discard(process)


class LocalWorkers(Crew):
    """A fixed number of processes on this machine."""

    chunk_seconds = 0.05

    def __init__(self, function: bytes, jobs: int) -> None:
        super().__init__(function)
        self.threads = jobs

    def window(self) -> int:
        return 8 * self.threads


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    header = pipe.read(8)
    if len(header) < 8 or len(message := pipe.read(int.from_bytes(header))) < int.from_bytes(header):
        raise EOFError
    return message


def serve() -> None:
    """The life of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the function reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    messages: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with contextlib.suppress(OSError, EOFError):
            while True:
                messages.put(_receive(requests))
        os._exit(0)  # the parent is gone, so even work in progress is of no use

    threading.Thread(target=listen, daemon=True).start()
    with contextlib.suppress(BrokenPipeError):
        try:
            function = pickle.loads(messages.get())
        except Exception as error:
            _send(replies, repr(error).encode(errors="replace"))
        else:
            _send(replies, b"")
            while True:
                _send(replies, _apply(function, pickle.loads(messages.get())))
    os._exit(0)


def _apply(function: Callable[[Any], Any], chunk: list[bytes]) -> bytes:
    import cloudpickle

    results, failure, start = [], None, time.perf_counter()
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            for item in chunk:
                result = function(pickle.loads(item))
                results.append((result, [w.message for w in caught if isinstance(w.message, Warning)]))
                caught.clear()
        except Exception as error:
            failure = _portable(error)
    sys.stdout.flush()
    try:
        return bytes(cloudpickle.dumps(Reply(results, failure, time.perf_counter() - start)))
    except Exception as error:
        return pickle.dumps(Reply([], UsageError(f"a result cannot be sent back from a worker: {error}"), 0))


def _portable(error: Exception) -> Exception:
    """The exception, or a stand-in if it would not survive the pipe, with its traceback as a note."""
    import cloudpickle

    trace = "".join(traceback.format_exception(error))
    try:
        pickle.loads(cloudpickle.dumps(error))
    except Exception:
        error = RuntimeError(repr(error))
    if not isinstance(error, PithwiseError):
        error.add_note(f"In a worker:\n{trace}")
    return error
