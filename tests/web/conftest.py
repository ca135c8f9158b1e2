import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import pytest


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    client: httpx.Client

    def summarize(self, **body):
        return self.client.post("/v1/summarize", json=body)


@pytest.fixture(scope="session")
def serving():
    """`with serving(*flags) as server` runs `pithwise serve` on a free port."""

    @contextmanager
    def start(*flags, **options):
        command = [
            sys.executable,
            "-m",
            "pithwise",
            "serve",
            "--port",
            "0",
            "--workers",
            "1",
            *map(str, flags),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
            try:
                url = re.search(r"http://\S+", process.stdout.readline())[0]
                with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                    yield Server(process, url, client)
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="session")
def feedback_path(tmp_path_factory):
    return tmp_path_factory.mktemp("feedback") / "choices.jsonl"


@pytest.fixture(scope="session")
def server(serving, feedback_path):
    with serving("--workers", 2, "--feedback", feedback_path) as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield launched
        launched.close()
