"""One ordered, streaming map: in this process, in worker processes, or on a Dask cluster."""

import numbers
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pithwise.errors import InputError, UsageError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pithwise.batch.worker import Reply

Item = TypeVar("Item")
Result = TypeVar("Result")

# One death may be chance, or another program's doing.
ATTEMPTS_ALONE = 3
CRASH = f"it killed its worker process {ATTEMPTS_ALONE} times running; it may need more memory than there is"
_CHUNK_BYTES = 1 << 20
_CHUNK_ITEMS = 1000


class Workers(Protocol):
    """Somewhere to run chunks."""

    threads: int  # the most calls of `run` at once
    chunk_seconds: float  # long enough to hide the cost of handing a chunk over

    def window(self) -> int:
        """How many chunks to have under way, so that one slow chunk leaves no worker idle."""

    def run(self, chunk: list[bytes]) -> bytes: ...

    def close(self) -> None: ...


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    on_crash: Callable[[Item], Result] | None = None,
) -> Generator[Result, None, None]:
    """As `map`, reading only a bounded way ahead. Closing the generator stops the workers.

    `function` is sent to each worker once. Its exceptions and warnings, and an exception from `items`,
    come where they would in `map`. An item that kills its worker every time gives `on_crash(item)`.
    """
    if isinstance(jobs, bool) or not isinstance(jobs, numbers.Integral) or jobs < 1:
        raise UsageError(f"jobs must be a whole number of at least 1, not {jobs!r}")
    if scheduler is None and jobs == 1:
        return (function(item) for item in items)
    return _spread(_dumps(function), iter(items), int(jobs), scheduler, on_crash or _refuse)


def _refuse(item: object) -> Any:
    raise InputError(f"{getattr(item, 'origin', None) or 'an input'}: {CRASH}")


def _dumps(value: object) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise UsageError(f"the work cannot be sent to other processes ({error}); use one job") from error


def _dumps_item(item: object) -> bytes:
    """Plain pickle is several times quicker, and does for all but a script's own classes and lambdas."""
    try:
        data = pickle.dumps(item)
    except (pickle.PicklingError, TypeError, AttributeError):
        return _dumps(item)
    return _dumps(item) if b"__main__" in data else data


def _spread(
    function: bytes, items: Iterator[Any], jobs: int, scheduler: str | None, on_crash: Callable[[Any], Result]
) -> Generator[Result, None, None]:
    from concurrent.futures import ThreadPoolExecutor

    workers = _connect(function, jobs, scheduler)
    threads = ThreadPoolExecutor(workers.threads)
    chunks = _Chunks(items, workers.chunk_seconds)
    pending: deque[Future[list[Reply | bytes]]] = deque()
    try:
        while pending or not chunks.is_spent:
            if chunks.is_spent or (pending and (len(pending) >= workers.window() or pending[0].done())):
                for reply in pending.popleft().result():
                    if isinstance(reply, bytes):
                        yield on_crash(pickle.loads(reply))
                    else:
                        chunks.pace(len(reply.results), reply.seconds)
                        yield from _deliver(reply)
            elif chunk := chunks.take():
                pending.append(threads.submit(_run, workers, chunk))
        if chunks.error:
            raise chunks.error
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()


def _connect(function: bytes, jobs: int, scheduler: str | None) -> Workers:
    if scheduler is None:
        from pithwise.batch.worker import LocalWorkers

        return LocalWorkers(function, jobs)
    from pithwise.batch.cluster import Cluster

    return Cluster(function, scheduler)


def _run(workers: Workers, chunk: list[bytes]) -> "list[Reply | bytes]":
    """Replies in order, and in their place the items that no worker survives."""
    from pithwise.batch.worker import WorkerDied

    for _ in range(ATTEMPTS_ALONE if len(chunk) == 1 else 1):
        with suppress(WorkerDied):
            return [pickle.loads(workers.run(chunk))]
    if len(chunk) == 1:
        return [chunk[0]]
    return [reply for item in chunk for reply in _run(workers, [item])]


def _deliver(reply: "Reply") -> Iterator[Any]:
    for result, cautions in reply.results:
        for caution in cautions:
            warnings.warn(caution, stacklevel=2)
        yield result
    if reply.error:
        raise reply.error


class _Chunks:
    """Pickled items, as many at a time as a worker gets through in `seconds`."""

    def __init__(self, items: Iterator[Any], seconds: float) -> None:
        self._items, self._seconds, self._size = items, seconds, 1
        self.is_spent = False
        self.error: Exception | None = None

    def pace(self, count: int, seconds: float) -> None:
        fitting = int(self._seconds * count / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 4 * count, _CHUNK_ITEMS))

    def take(self) -> list[bytes]:
        chunk: list[bytes] = []
        room = _CHUNK_BYTES
        try:
            while len(chunk) < self._size and room > 0:
                chunk.append(_dumps_item(next(self._items)))
                room -= len(chunk[-1])
        except Exception as error:
            self.is_spent, self.error = True, None if isinstance(error, StopIteration) else error
        return chunk
