import json
import os
import random
import subprocess
import sys
import time
import warnings
from pathlib import Path

import psutil
import pytest

from pithwise.cli.main import main

WORDS = "river barge lock miller wheat toll bridge ferry market rain harvest council road mill flood".split()

# Loaded by every Python process that a test starts. It makes marked examples wait, crash or raise.
FAULTS = """
import os, pathlib, signal, time
from pithwise.summarizer import Summarizer

summarize = Summarizer.__call__

def faulty(self, documents, query=None):
    word, _, name = (documents[-1] if isinstance(documents, list) else "").partition(" ")
    if word == "POISON":
        os.kill(os.getpid(), signal.SIGKILL)
    if word == "BUG":
        raise ZeroDivisionError("a bug")
    if word == "WAIT" and (gate := pathlib.Path(os.environ["GATES"], name)).exists():
        gate.write_text(f"{os.getpid()}\\n")
        while gate.exists():
            time.sleep(0.02)
    return summarize(self, documents, query)

Summarizer.__call__ = faulty
"""


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


@pytest.fixture(name="wait_for", scope="session")
def wait_for_fixture():
    return wait_for


@pytest.fixture(scope="session")
def make_corpus():
    """Write `count` examples. `marks` adds a last document to some, by index."""

    def make(path, count=60, marks=None):
        rng = random.Random(0)

        def text():
            sentences = (" ".join(rng.choices(WORDS, k=rng.randint(4, 9))) for _ in range(rng.randint(3, 9)))
            return " ".join(f"The {sentence}." for sentence in sentences)

        records = [{"id": f"e{index}", "documents": [text(), text()]} for index in range(count)]
        for index, mark in (marks or {}).items():
            records[index]["documents"].append(mark)
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return make


@pytest.fixture(scope="session")
def faults(tmp_path_factory):
    """The environment in which marked examples misbehave."""
    folder = tmp_path_factory.mktemp("faults")
    (folder / "sitecustomize.py").write_text(FAULTS)
    environment = os.environ | {"PYTHONPATH": str(folder), "GATES": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    if sys.dont_write_bytecode:  # or each process would compile Dask again
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    return environment


@pytest.fixture
def command(capsys, monkeypatch):
    """Run `pithwise batch` in this process, for its exit status and standard error."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def run(*arguments):
        with warnings.catch_warnings():
            return main(["batch", *map(str, arguments)]), capsys.readouterr().err

    return run


class Gate:
    """Holds up the example whose last document is `mark`, until it is opened."""

    def __init__(self, path):
        self._path, self.mark = path, "WAIT gate"
        path.write_text("")

    def holder(self):
        return psutil.Process(int(wait_for(lambda: self._path.read_text().partition("\n")[0])))

    def open(self):
        self._path.unlink(missing_ok=True)


@pytest.fixture
def gate(faults):
    gate = Gate(Path(faults["GATES"], "gate"))
    yield gate
    gate.open()


@pytest.fixture
def start(faults):
    """Start `pithwise batch` in the background, in a process group as a shell does."""
    started = []

    def begin(*arguments, **variables):
        # A test runner in the background passes on an ignored SIGINT; a terminal does not.
        code = (
            "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
            "from pithwise.cli.main import main; sys.exit(main())"
        )
        command = [sys.executable, "-c", code, "batch", *map(str, arguments)]
        started.append(
            subprocess.Popen(
                command, env=faults | variables, stderr=subprocess.PIPE, text=True, start_new_session=True
            )
        )
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.wait()
        process.stderr.close()


class DaskCluster:
    """A scheduler and two workers on loopback. Nothing restarts a worker that dies."""

    def __init__(self, folder, environment):
        self._folder, self._environment, self.workers = folder, environment, []
        self._file = folder / "scheduler.json"
        # The scheduler passes work on without importing pithwise.
        (folder / "pithwise.py").write_text("raise ImportError('not on the scheduler')")
        options = ["--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self.scheduler = self._start("dask_scheduler", options, environment | {"PYTHONPATH": str(folder)})
        wait_for(lambda: self._file.exists() and self._file.read_text().rstrip().endswith("}"))
        self.address = json.loads(self._file.read_text())["address"]

    def _start(self, module, options, environment):
        command = [sys.executable, "-P", "-m", f"distributed.cli.{module}", "--host", "127.0.0.1"]
        command += ["--scheduler-file", str(self._file), *options]
        with (self._folder / "log.txt").open("ab") as log:
            return subprocess.Popen(command, cwd=self._folder, env=environment, stdout=log, stderr=log)

    def fill(self, count=2):
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        options += ["--local-directory", str(self._folder)]
        while len(self.workers) < count:
            self.workers.append(self._start("dask_worker", options, self._environment))
        with Client(self.address, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == count)
        return self

    def stop(self):
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory, faults):
    pytest.importorskip("distributed")
    cluster = DaskCluster(tmp_path_factory.mktemp("cluster"), faults)
    yield cluster
    cluster.stop()


@pytest.fixture
def cluster(shared_cluster):
    return shared_cluster.fill()


@pytest.fixture
def empty_cluster(tmp_path_factory, faults):
    """A scheduler that a test may break."""
    pytest.importorskip("distributed")
    cluster = DaskCluster(tmp_path_factory.mktemp("cluster"), faults)
    yield cluster
    cluster.stop()


@pytest.fixture(params=["one", "jobs", "dask"])
def where(request):
    """Each way to run, as keywords."""
    if request.param == "dask":
        return {"scheduler": request.getfixturevalue("cluster").address}
    return {"jobs": 2 if request.param == "jobs" else 1}


@pytest.fixture
def where_flags(where):
    return [f"--{name}={value}" for name, value in where.items()]
