"""How `pithwise batch` scales: two jobs against one, memory, a Dask cluster, and 100 million documents.

    python -m benchmarks.scale --data DIR

Every run is a whole process on news articles, repeated to fill the time. Each way runs a small corpus and
one ten times as large; the difference between the two is the cost of a document without the start-up.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks.corpora import add_data_argument, budget_words, corpus_file
from pithwise import summarize
from pithwise.batch import read_corpus

CORPUS = "cnndm.train"
GROWTH = 10
DOCUMENTS = 100_000_000
CLUSTER_CORES = 256

# The command, followed by its own CPU seconds and those of its workers.
TIMED = (
    "import os, sys; from pithwise.cli.main import main; status = main(); used = os.times();"
    "print(used.user + used.system, used.children_user + used.children_system); sys.exit(status)"
)


@dataclass(frozen=True)
class Run:
    seconds: float
    parent_cpu: float
    workers_cpu: float
    dask_cpu: float  # the scheduler and the Dask workers themselves, without the summarizing
    scheduler_cpu: float
    peak_bytes: int  # of the command and its local workers
    output: int  # a hash


def run_batch(corpus: Path, flags: Sequence[str], cluster: Sequence[psutil.Process] = ()) -> Run:
    def cluster_cpu() -> list[float]:
        return [sum(process.cpu_times()[:2]) for process in cluster]

    out = corpus.with_suffix(".out")
    command = [sys.executable, "-c", TIMED, "batch", str(corpus), "--out", str(out), *flags]
    before, start, peak = cluster_cpu(), time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(part.memory_info().rss for part in [process, *process.children()]))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1 if time.perf_counter() - start < 3 else 0.5)
        seconds = time.perf_counter() - start
        if process.returncode:
            raise SystemExit(f"pithwise batch {' '.join(flags)} failed")
        parent, workers = map(float, process.stdout.read().split())
    used = [after - earlier for after, earlier in zip(cluster_cpu(), before, strict=True)]
    return Run(seconds, parent, workers, sum(used), sum(used[:1]), peak, hash(out.read_bytes()))


def run_halves_at_once(corpus: Path, flags: Sequence[str]) -> float:
    """Seconds for two commands that share nothing but the machine: what `--jobs 2` can hope for."""
    lines = corpus.read_bytes().splitlines(keepends=True)
    halves = [corpus.with_stem(f"half{index}") for index in range(2)]
    for index, half in enumerate(halves):
        half.write_bytes(b"".join(lines[index::2]))
    with ThreadPoolExecutor(2) as threads:
        return max(run.seconds for run in threads.map(lambda half: run_batch(half, flags), halves))


@contextmanager
def dask_cluster(folder: Path) -> Iterator[tuple[str, list[psutil.Process]]]:
    """A scheduler and two workers on loopback, each a process. The scheduler comes first."""
    from distributed import Client

    contact = folder / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--scheduler-file", str(contact)]
    shared += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
    with ExitStack() as stack:
        processes = []
        for arguments in (["scheduler", "--port", "0"], worker, worker):
            command = [sys.executable, "-m", "dask", *arguments, *shared]
            processes.append(stack.enter_context(psutil.Popen(command, stderr=subprocess.DEVNULL)))
            stack.callback(processes[-1].kill)
        with Client(scheduler_file=str(contact), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, processes


def measure(data: Path, seconds: float = 20, method: str | None = None) -> dict[str, float]:
    """The figures by name. `seconds` is about how long the large corpus takes on one core."""
    texts = [example.documents for example in read_corpus(corpus_file(data, CORPUS))]
    words = budget_words(CORPUS)
    flags = ["--words", str(words), *(["--method", method] if method else [])]
    for sample in (texts[:100], texts[100:200]):  # the first warms up
        start = time.process_time()
        for text in sample:
            summarize(text, words=words, method=method)
    count = max(10, round(seconds / GROWTH * len(sample) / (time.process_time() - start)))
    with tempfile.TemporaryDirectory() as name:
        corpora = [Path(name, "small.jsonl"), Path(name, "large.jsonl")]
        for corpus, size in zip(corpora, (count, GROWTH * count), strict=True):
            with corpus.open("w") as file:
                file.writelines(json.dumps({"documents": text}) + "\n" for text in islice(cycle(texts), size))
        one = [run_batch(corpus, flags) for corpus in corpora]
        two = [run_batch(corpus, [*flags, "--jobs", "2"]) for corpus in corpora]
        apart = run_halves_at_once(corpora[1], flags)
        with dask_cluster(Path(name)) as (address, cluster):
            run_batch(corpora[0], [*flags, "--scheduler", address], cluster)  # the workers import pithwise
            dask = [run_batch(corpus, [*flags, "--scheduler", address], cluster) for corpus in corpora]
    if not one[1].output == two[1].output == dask[1].output:
        raise SystemExit("the outputs differ")

    added = (GROWTH - 1) * count

    def each(runs: list[Run], cost: str) -> float:
        return (getattr(runs[1], cost) - getattr(runs[0], cost)) / added

    length = sum(len(" ".join(text).split()) for text in islice(cycle(texts), count, GROWTH * count)) / added
    work, parent, client = (each(runs, "parent_cpu") for runs in (one, two, dask))
    overhead = client + each(dask, "dask_cpu")
    # The client and the scheduler are one process each, so the slower of them bounds any cluster.
    serial = max(client, each(dask, "scheduler_cpu"))
    hours = DOCUMENTS / 3600
    return {
        "documents": GROWTH * count,
        "words a document": length,
        "words a second on one core": length / work,
        "speed of --jobs 2 against one (target 1.7)": one[1].seconds / two[1].seconds,
        "speed of two separate commands, half the corpus each, against one": one[1].seconds / apart,
        "CPU time of --jobs 2 against one": (two[1].parent_cpu + two[1].workers_cpu) / one[1].parent_cpu,
        "the parent's share of that CPU time": two[1].parent_cpu / (two[1].parent_cpu + two[1].workers_cpu),
        "the parent's share without start-up": parent / (parent + each(two, "workers_cpu")),
        "peak memory at ten times the corpus, one job": one[1].peak_bytes / one[0].peak_bytes,
        "peak memory at ten times the corpus, --jobs 2": two[1].peak_bytes / two[0].peak_bytes,
        "peak memory of one job, MB": one[1].peak_bytes / 1e6,
        # No ratio: the small corpus is less than the client reads ahead.
        "peak memory of the Dask client, MB": dask[1].peak_bytes / 1e6,
        "speed of two Dask workers against one job": one[1].seconds / dask[1].seconds,
        "CPU time of client, scheduler and Dask workers against the summarizing": overhead / work,
        "estimate: cores that one client and scheduler keep busy": work / serial,
        "estimate: core-hours for 100 million documents": hours * (work + overhead),
        f"estimate: hours for them on {CLUSTER_CORES} cores": hours
        * max(serial, (work + overhead) / CLUSTER_CORES),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_argument(parser)
    parser.add_argument("--seconds", type=float, default=20, help="of work on one core (default: 20)")
    parser.add_argument("--method", help="default: that of pithwise batch")
    args = parser.parse_args()
    print("| Figure | Value |\n|---|---:|")
    for name, value in measure(args.data, args.seconds, args.method).items():
        print(f"| {name} | {value:,.{0 if value >= 20 else 2}f} |")


if __name__ == "__main__":
    main()
