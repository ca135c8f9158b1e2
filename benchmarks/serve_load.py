"""Many clients at once against `pithwise serve`: statuses, mixed-up answers, latency and memory.

    python -m benchmarks.serve_load

Every request has a text of its own, and its answer must quote that text at the offsets that it gives.
A quarter of the clients upload files, and a quarter move the page's slider. Exits with 1 on a miss.
"""

import argparse
import http.client
import itertools
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

SUBJECTS = "council ferry school harbour market bakery clinic library orchard theatre".split()
VERBS = "approved delayed repaired funded inspected closed opened sold measured praised".split()
OBJECTS = "bridge roof budget timetable garden archive engine contract footpath kitchen".split()
# Memory is flat if its last quarter is within this share of its second. The first quarter fills caches.
MEMORY_GROWTH = 0.05


def make_text(tag, rng):
    sentences = [
        f"The {rng.choice(SUBJECTS)} {rng.choice(VERBS)} the {rng.choice(OBJECTS)} of lot {tag} "
        f"after the {rng.choice(SUBJECTS)} paid {rng.randrange(10_000)} pounds."
        for _ in range(rng.randrange(20, 120))
    ]
    return " ".join(sentences)


class Client:
    def __init__(self, number, port):
        self.number, self.rng = number, random.Random(number)
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.statuses, self.seconds, self.checked, self.mixed_up = Counter(), [], 0, 0

    def run(self, deadline):
        visit = (self.upload, self.slide, self.summarize, self.summarize)[self.number % 4]
        for turn in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
            visit(make_text(f"{self.number}x{turn}", self.rng), self.rng.randrange(20, 100))

    def summarize(self, text, words):
        self.check(self.post("/v1/summarize", json.dumps({"documents": [text], "words": words})), text, words)

    def upload(self, text, words):
        parts = {'"words"': words, '"files"; filename="notes.txt"': text}
        form = "".join(
            f"--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n"
            for name, value in parts.items()
        )
        self.check(
            self.post("/v1/upload", form + "--cut--\r\n", "multipart/form-data; boundary=cut"), text, words
        )

    def slide(self, text, words):
        if source := self.post("/page/text", json.dumps({"text": text})):
            for length in (words, words + 10, words + 20):
                self.check(
                    self.post("/page/summary", json.dumps({"ids": [source["id"]], "words": length})),
                    text,
                    length,
                )

    def post(self, path, body, content_type="application/json"):
        start = time.monotonic()
        self.connection.request("POST", path, body.encode(), {"Content-Type": content_type})
        response = self.connection.getresponse()
        content = response.read()
        self.seconds.append(time.monotonic() - start)
        self.statuses[response.status] += 1
        return json.loads(content) if response.status == 200 else None

    def check(self, answer, text, words):
        if answer:
            quotes = [text[each["start"] : each["end"]] for each in answer["sentences"]]
            self.checked += 1
            self.mixed_up += (
                not quotes or quotes != answer["summary"].splitlines() or answer["length"]["limit"] != words
            )


def watch(server, port, deadline):
    """The resident megabytes of the server and its workers, and the seconds that the page takes to load."""
    memory, page_seconds = [], []
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    while (start := time.monotonic()) < deadline:
        connection.request("GET", "/")
        connection.getresponse().read()
        page_seconds.append(time.monotonic() - start)
        memory.append(sum(each.memory_info().rss for each in [server, *server.children()]) / 1e6)
        time.sleep(0.5)
    return memory, page_seconds


def latency(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"median {1000 * cuts[49]:.0f} ms, 99th percentile {1000 * cuts[98]:.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()
    command = [sys.executable, "-m", "pithwise", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)", server.stdout.readline())[1])
            Client(args.clients, port).summarize("The server is up.", 10)
            clients = [Client(number, port) for number in range(args.clients)]
            deadline = time.monotonic() + args.seconds
            with ThreadPoolExecutor(args.clients) as threads:
                runs = [threads.submit(client.run, deadline) for client in clients]
                memory, page_seconds = watch(psutil.Process(server.pid), port, deadline)
                for run in runs:
                    run.result()
        finally:
            server.terminate()

    statuses = sum((client.statuses for client in clients), Counter())
    checked, mixed_up = sum(client.checked for client in clients), sum(client.mixed_up for client in clients)
    size = len(memory) // 4
    quarters = [statistics.median(memory[index * size : (index + 1) * size]) for index in range(4)]
    growth = quarters[3] / quarters[1] - 1
    print(f"{args.clients} clients for {args.seconds:g} s: {statuses.total():,} requests")
    print("statuses:", dict(sorted(statuses.items())))
    print(f"mixed-up answers: {mixed_up} of {checked:,}")
    print("requests:", latency([each for client in clients for each in client.seconds]))
    print("the page meanwhile:", latency(page_seconds))
    print(
        f"memory by quarter: {', '.join(f'{each:.0f}' for each in quarters)} MB; second to last {growth:+.1%}"
    )
    return int(set(statuses) != {200} or mixed_up > 0 or growth > MEMORY_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
