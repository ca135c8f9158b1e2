import itertools
import os
import subprocess
import sys
import threading
import time
import warnings
from contextlib import closing

import psutil
import pytest

from pithwise import InputError, PithwiseWarning, UsageError
from pithwise.batch import parallel_map

in_workers = pytest.mark.parametrize("where", ["jobs", "dask"], indirect=True)


def test_order_warnings_and_an_exception_come_as_in_map(where):
    def square(number):
        time.sleep(0.05 * (number % 97 == 0))
        print("chatter", end="")
        if number == 7:
            warnings.warn("seven", PithwiseWarning, stacklevel=1)
        if number == 300:
            raise KeyError(number)
        return number * number

    results = []
    with pytest.warns(PithwiseWarning, match="seven"), pytest.raises(KeyError, match="300"):
        results.extend(parallel_map(square, range(400), **where))
    assert results == [number * number for number in range(300)]


def test_results_before_a_fault_in_the_input_are_not_lost(where):
    def items():
        yield from range(50)
        raise InputError("cut short")

    results = []
    with pytest.raises(InputError, match="cut short"):
        results.extend(parallel_map(str, items(), **where))
    assert results == [str(number) for number in range(50)]


def test_an_endless_input_is_read_only_a_bounded_way_ahead(where):
    counter = itertools.count()
    with closing(parallel_map(len, ("x" * 200_000 for _ in counter), **where)) as results:
        assert sum(itertools.islice(results, 300)) == 300 * 200_000
    assert next(counter) < 300 + 100


@in_workers
def test_two_workers_share_the_work_keep_the_function_and_end(where, wait_for):
    class Counter:
        calls = 0

        def __call__(self, _):
            time.sleep(0.01)
            self.calls += 1
            return os.getpid(), self.calls

    calls = {}
    with closing(parallel_map(Counter(), range(3000), **where)) as results:
        for pid, count in results:
            calls.setdefault(pid, []).append(count)
            if len(calls) == 2 and min(map(len, calls.values())) > 5:
                break
    assert len(calls) == 2 and os.getpid() not in calls
    assert all(len(set(counts)) == len(counts) for counts in calls.values())
    wait_for(lambda: not any(map(psutil.pid_exists, calls)), 20)


def test_a_crash_without_a_handler_is_an_error():
    with pytest.raises(InputError, match="killed its worker"):
        list(parallel_map(os._exit, [1], jobs=2))


def test_an_exception_that_does_not_pickle_still_arrives():
    def fail(_):
        raise ValueError("held", threading.Lock())

    with pytest.raises(RuntimeError, match="held"):
        list(parallel_map(fail, [1], jobs=2))


def test_work_that_cannot_travel_is_refused():
    lock = threading.Lock()
    with pytest.raises(UsageError, match="cannot be sent to other processes"):
        parallel_map(lambda _: lock.locked(), [1], jobs=2)
    with pytest.raises(UsageError, match="cannot be sent back"):
        list(parallel_map(lambda _: threading.Lock(), [1], jobs=2))


@pytest.mark.parametrize("jobs", [0, -1, 1.5, True])
def test_jobs_must_be_a_count(jobs):
    with pytest.raises(UsageError, match="jobs"):
        parallel_map(str, [], jobs=jobs)


def test_a_script_needs_no_main_guard_and_may_stop_early(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import itertools\n"
        "from pithwise.batch import parallel_map\n"
        "class Own(int): pass\n"
        "def double(number): return 2 * number\n"
        "results = parallel_map(double, map(Own, itertools.count(4)), jobs=2)\n"
        "print(next(results))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "8\n", "")
