import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("PITHWISE_DATA", ROOT.parent / "shared" / "data"))


def pytest_make_parametrize_id(val, argname):
    # Archives hold the time they were made, and parallel workers must agree on every test's name.
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def corpus_path():
    """The path of a benchmark corpus, such as "tac.dev". Skips the test when it is absent."""

    def find(name):
        path = DATA / f"{name}.jsonl.xz"
        if not path.exists():
            pytest.skip(f"needs the corpus {path.name}; set PITHWISE_DATA to its folder")
        return path

    return find


@pytest.fixture(scope="session")
def cli():
    """Run the command line as a user does. Output comes back as text."""

    def run(*arguments, stdin=b"", **options):
        command = [sys.executable, "-m", "pithwise", *map(str, arguments)]
        data = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(command, input=data, capture_output=True, timeout=300, **options)
        return subprocess.CompletedProcess(
            command, done.returncode, done.stdout.decode(), done.stderr.decode()
        )

    return run
