"""The files in a folder that a person put there."""

import os
import re
from pathlib import Path

from pithwise.errors import InputError

_LITTER = re.compile(
    r"\..*|~\$.*|.*~|#.*#|~.*\.tmp|(eh)?thumbs\.db|desktop\.ini|icon\r|__macosx|__pycache__|\$recycle\.bin"
    r"|system volume information|.*:zone\.identifier",
    re.IGNORECASE | re.DOTALL,
)


def find_files(folder: Path) -> list[Path]:
    """Every file under `folder`, with 2.txt before 10.txt. A linked folder is entered once."""
    found: list[Path] = []
    entered: set[str] = set()
    pending = [Path(folder)]
    while pending:
        path = pending.pop()
        try:
            if not path.is_dir():
                # A broken link is kept so that reading names it. A pipe or a device would block.
                if path.is_file() or not path.exists():
                    found.append(path)
            elif (real := os.path.realpath(path)) not in entered:
                entered.add(real)
                pending += sorted(_entries(path), key=_natural_order, reverse=True)
        except OSError as error:
            if path == Path(folder):
                raise InputError(f"{path}: cannot read: {error.strerror or error}") from error
            found.append(path)  # reading it names the cause, and the other files are still read
    return found


def _entries(folder: Path) -> list[Path]:
    names = {path.name for path in folder.iterdir()}
    # Browsers save a page's pictures and scripts in NAME_files beside it.
    assets = {name.rpartition(".")[0] + "_files" for name in names if name.endswith((".html", ".htm"))}
    return [folder / name for name in names - assets if not _LITTER.fullmatch(name)]


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split(r"([0-9]+)", path.name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], path.name
