"""The output of `batch`: records gather in FILE.partial, which becomes FILE when it is whole.

FILE.partial is itself the checkpoint, as each whole line is one finished example. FILE.partial.json says
which input and options they came from. It is written before the first record and never changed.
"""

import gzip
import json
import lzma
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from pithwise.batch.parquet import write_parquet
from pithwise.errors import InputError, UsageError
from pithwise.extras import require
from pithwise.files import write_atomically

_STATE_VERSION = 1
_PACKED = (".gz", ".xz", ".parquet")
_NOT_WRITTEN = (".csv", ".tsv", ".xlsx", ".zip", ".zst", ".bz2")


class Output:
    """Where records go, and how many were there already."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.records = self.errors = 0

    def write(self, line: bytes, is_error: bool) -> None:
        while line:
            line = line[self._file.write(line) :]
        self._file.flush()
        self.records += 1
        self.errors += is_error


@contextmanager
def open_output(name: str, identity: Mapping[str, Any] | None, restart: bool) -> Iterator[Output]:
    """`identity` is all that decides the records, or None if the input cannot be recognised again."""
    path = Path(name)
    if name in ("-", "/dev/stdout"):
        yield Output(sys.stdout.buffer)
        return
    if path.is_dir() or name.endswith(("/", os.sep)):
        raise UsageError(f"--out {name!r} is a folder; name a file")
    if path.suffix.lower() in _NOT_WRITTEN:
        raise UsageError(f"cannot write {path.suffix}: use .jsonl, .jsonl.gz, .jsonl.xz or .parquet")
    if path.suffix.lower() == ".parquet":
        require("parquet", "pyarrow")
    if path.exists() and not path.is_file():
        with path.open("wb", buffering=0) as device:
            yield Output(device)
        return
    with _through_partial(path.resolve() if path.is_symlink() else path, identity, restart) as output:
        yield output


def partial_path(path: Path) -> Path:
    return path.with_name(path.name + ".partial")


@contextmanager
def _through_partial(path: Path, identity: Mapping[str, Any] | None, restart: bool) -> Iterator[Output]:
    partial = partial_path(path)
    state = partial.with_name(partial.name + ".json")
    try:
        file = partial.open("a+b", buffering=0)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from error
    output = Output(file)
    with file:
        _lock(file, partial)
        try:
            if restart:
                file.truncate(0)
            if file.seek(0, os.SEEK_END):
                _check_same_run(partial, state, identity)
                file.truncate(_count_records(partial, output))
            else:
                content = {"format_version": _STATE_VERSION, "run": identity}
                write_atomically(state, json.dumps(content, indent=2).encode())
            yield output
            os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()  # an open file cannot be renamed there
            _finish(partial, path)
        except OSError as error:
            if error.filename is not None and not str(error.filename).startswith(str(path)):
                raise
            kept = f"{output.records:,} records are kept, and the same command resumes"
            raise InputError(f"{partial}: cannot write: {error.strerror or error}; {kept}") from error
        finally:
            with suppress(OSError):
                if not partial.exists() or not partial.stat().st_size:
                    state.unlink(missing_ok=True)
                    partial.unlink(missing_ok=True)


def _lock(file: IO[bytes], partial: Path) -> None:
    """Two runs on one file would double its records. The system drops the lock when its holder dies."""
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        is_ours = os.path.samestat(os.fstat(file.fileno()), partial.stat())
    except (BlockingIOError, FileNotFoundError):
        is_ours = False
    except OSError:  # a file system without locks
        is_ours = True
    if not is_ours:
        raise InputError(f"{partial}: another pithwise batch is writing it")


def _check_same_run(partial: Path, state: Path, identity: Mapping[str, Any] | None) -> None:
    def refusal(reason: str) -> InputError:
        return InputError(f"{partial}: cannot resume: {reason}; to start over, delete it or add --restart")

    try:
        saved = json.loads(state.read_bytes())
        version, before = saved["format_version"], saved["run"] and dict(saved["run"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise refusal(f"{state.name}, which says what it came from, is missing or damaged") from error
    if version != _STATE_VERSION:
        raise refusal("a newer pithwise began it")
    if before is None or identity is None:
        raise refusal("input from a pipe cannot be checked to be the same")
    now = json.loads(json.dumps(identity))
    if changed := [key for key in now | before if now.get(key) != before.get(key)]:
        raise refusal(f"it was begun with a different {' and '.join(changed)}")


def _count_records(partial: Path, output: Output) -> int:
    """The length of the whole records. A crash can leave half a line after them, a power cut zeros."""
    length = 0
    with partial.open("rb") as file:
        for line in file:
            try:
                record = json.loads(line)
            except ValueError:
                break
            if not line.endswith(b"\n") or not isinstance(record, dict):
                break
            length += len(line)
            output.records += 1
            output.errors += "error" in record
    return length


def _finish(partial: Path, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in _PACKED:
        partial.replace(path)
        return
    # Packed only now, as a compressed stream or a Parquet file that is cut short cannot be continued.
    draft = partial.with_name(partial.name + suffix)
    try:
        with partial.open("rb") as records, draft.open("wb") as file:
            if suffix == ".parquet":
                write_parquet(records, file)
            else:
                with (
                    gzip.GzipFile("", "wb", 6, file, 0)
                    if suffix == ".gz"
                    else lzma.open(file, "wb") as packer
                ):
                    shutil.copyfileobj(records, packer)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    partial.unlink()
