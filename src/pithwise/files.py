"""Writing a file whole or not at all, and finding the data that other packages carry."""

import os
from importlib.util import find_spec
from pathlib import Path

from pithwise.errors import InputError, PithwiseError

StrPath = str | os.PathLike[str]


def write_atomically(path: StrPath, content: bytes) -> None:
    """Replace `path` with `content`. A failure leaves whatever was there."""
    target = Path(path)
    draft = target.parent / f".{target.name}.{os.urandom(4).hex()}.tmp"
    try:
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{target}: cannot write: {error.strerror or error}") from error


def package_file(package: str, *parts: str) -> Path:
    """A path inside an installed package, found without paying for its import."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise PithwiseError(f"the package {package} is missing: install pithwise again")
    return Path(spec.origin).parent.joinpath(*parts)
