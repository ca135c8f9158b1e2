"""A corpus file to a file of summaries, resumably."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pithwise import __version__
from pithwise.batch.corpus import STANDARD_INPUT, corpus_label, scan_corpus
from pithwise.batch.example import FORMAT_VERSION, BadRecord, Columns, Example
from pithwise.batch.output import Output, open_output, partial_path
from pithwise.batch.parallel import CRASH, parallel_map
from pithwise.errors import InputError, PithwiseError, UsageError
from pithwise.readers.limits import Limits
from pithwise.summarizer import Summarizer

# Escaped in the output: lone surrogates are not UTF-8, and the rest end a line or command a terminal.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202d\u202e\ud800-\udfff]")

# A record as it is written, and for an error record what went wrong.
Line = tuple[bytes, str | None]


@dataclass(frozen=True)
class Batch:
    """All that decides the records. `options` are those of `Summarizer`, as the command line gives them."""

    corpus: str
    columns: Columns
    encoding: str | None
    limits: Limits
    query: str | None
    options: Mapping[str, Any]

    def run(
        self,
        out: str,
        *,
        jobs: int,
        scheduler: str | None,
        restart: bool,
        on_start: Callable[[Output], None],
        on_record: Callable[[Output, str | None], None],
    ) -> Output:
        summarizer = Summarizer(**self.options)
        self._protect_inputs(Path(out))
        work = _Work(summarizer, self.query, corpus_label(self.corpus))
        with open_output(out, self._identity(summarizer), restart) as output:
            on_start(output)
            examples = scan_corpus(self.corpus, self.columns, encoding=self.encoding, limits=self.limits)
            left = islice(examples, output.records, None)
            lines = parallel_map(work, left, jobs=jobs, scheduler=scheduler, on_crash=work.crashed)
            with closing(lines):
                for line, problem in lines:
                    output.write(line, problem is not None)
                    on_record(output, problem)
        return output

    def _files(self) -> dict[str, str]:
        files = {"corpus": self.corpus} | {
            f"--{key}": self.options.get(key) for key in ("policy", "tokenizer")
        }
        return {role: name for role, name in files.items() if name is not None}

    def _protect_inputs(self, out: Path) -> None:
        for role, name in self._files().items():
            for target in (out, partial_path(out)) if out.name else ():
                if target.is_file() and Path(name).exists() and target.samefile(name):
                    raise UsageError(f"--out would overwrite the {role.lstrip('-')}, {name}")

    def _identity(self, summarizer: Summarizer) -> dict[str, Any] | None:
        """Files count by content, so they may move. Where the work runs is no part of it."""
        digests = {role: _digest(name) for role, name in self._files().items()}
        if None in digests.values():
            return None
        return {
            "version of pithwise": __version__,
            **{f"--{key}": value for key, value in self.options.items()},
            **{f"--{role}-column": names for role, names in vars(self.columns).items()},
            "--method": summarizer.method.name,
            "--query": self.query,
            "--encoding": self.encoding,
            "--max-bytes": self.limits.max_bytes,
            **digests,
        }


def _digest(name: str) -> str | None:
    """None for a pipe, which can be read only once."""
    path = Path(name)
    if name == STANDARD_INPUT or (path.exists() and not path.is_file() and not path.is_dir()):
        return None
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{name}: cannot read: {error.strerror}") from error


@dataclass(frozen=True)
class _Work:
    """From an example to its finished line, so that the parent only has to write it."""

    summarizer: Summarizer
    query: str | None
    corpus: str

    def __call__(self, example: Example | BadRecord) -> Line:
        if isinstance(example, BadRecord):
            return self._error(example, example.problem)
        try:
            summary = self.summarizer(example.documents, example.query or self.query)
        except (ImportError, OSError):
            raise  # the machine's fault, not the example's
        except Exception as error:
            return self._error(
                example, str(error) if isinstance(error, PithwiseError) else f"failed: {error!r}"
            )
        return _encode(example.id, summary.to_dict()), None

    def crashed(self, example: Example | BadRecord) -> Line:
        return self._error(example, CRASH)

    def _error(self, example: Example | BadRecord, problem: str) -> Line:
        # The record leaves out the file's name, so the output does not depend on where the corpus lies.
        place = example.origin.removeprefix(f"{self.corpus}, ")
        return _encode(example.id, {"error": f"{place}: {problem}"}), f"{example.origin}: {problem}"


def _encode(identifier: str | int, fields: dict[str, Any]) -> bytes:
    text = json.dumps({"id": identifier, **fields, "format_version": FORMAT_VERSION}, ensure_ascii=False)
    return (_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n").encode()
