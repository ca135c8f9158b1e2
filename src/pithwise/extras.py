"""Optional extras: say how to install one that is missing."""

from importlib.util import find_spec

from pithwise.errors import MissingExtraError


def require(extra: str, *modules: str) -> None:
    """Call before importing `modules`, the top-level names that `extra` installs."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"this needs the '{extra}' extra ({module} is missing): "
                f'run pip install ".[{extra}]" in a clone of pithwise'
            )
