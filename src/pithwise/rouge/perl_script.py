"""Runs the real ROUGE-1.5.5.pl, for tests and benchmarks that check figures against it."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pithwise.rouge.perl_mode import irregular_form_files, release_file
from pithwise.rouge.scores import Score

NEEDS = "needs Perl with XML::DOM and DB_File (Debian: perl, libxml-dom-perl)"
_RESULT = re.compile(r"^X ROUGE-(\w+) Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)$", re.MULTILINE)


@cache
def is_available() -> bool:
    probe = ["perl", "-MXML::DOM", "-MDB_File", "-e1"]
    return bool(shutil.which("perl")) and subprocess.run(probe, capture_output=True).returncode == 0


def run_script(cases: Sequence[tuple[str, Sequence[str]]], flags: str) -> list[dict[str, Score]]:
    """The script's scores for each (summary, references), under flags such as "-n 2 -2 4 -u -m -l 100".

    Its ROUGE-L comes back as "rougeLsum".
    """
    with TemporaryDirectory() as name:
        folder = Path(name)
        _build_word_lists(folder)
        rows = []
        for case, (summary, references) in enumerate(cases):
            files = {f"{case}.{index}": text for index, text in enumerate([summary, *references])}
            for file, text in files.items():
                (folder / file).write_bytes(text.encode())
            rows.append(" ".join(files) + "\n")
        (folder / "cases").write_text("".join(rows))
        # The script's own averages go unread, so it gets few resamples.
        options = ["-e", ".", "-d", "-r", "10", *flags.split(), "-z", "SPL", "cases"]
        output = _perl(folder, release_file("ROUGE-1.5.5.pl"), *options)
    results: list[dict[str, Score]] = [{} for _ in cases]
    for label, number, recall, precision, f in _RESULT.findall(output):
        metric = "rougeLsum" if label == "L" else f"rouge{label}"
        results[int(number) - 1][metric] = Score(float(precision), float(recall), float(f))
    return results


def _build_word_lists(folder: Path) -> None:
    """The package has no WordNet database. Its builder reads in directory order, so it gets one file."""
    shutil.copy(release_file("data", "smart_common_words.txt"), folder)
    lists = irregular_form_files()
    (folder / "all.exc").write_bytes(b"".join(path.read_bytes() for path in lists))
    _perl(folder, lists[0].with_name("buildExeptionDB.pl"), ".", "exc", "WordNet-2.0.exc.db")


def _perl(folder: Path, script: Path, *arguments: str) -> str:
    done = subprocess.run(["perl", script, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{script.name} failed: {done.stderr.strip()}")
    return done.stdout
