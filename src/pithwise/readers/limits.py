"""How much one input may ask of the machine, and how a reader says no."""

from dataclasses import dataclass

from pithwise.errors import UsageError

# Styles, fonts and pictures take room however little text there is.
_OVERHEAD = 10_000_000


class Unreadable(Exception):
    """The cause and the cure. `read` adds the file's name and raises it as an `InputError`."""


@dataclass(frozen=True)
class Limits:
    """`max_bytes` bounds the text of one input; the limits on what holds that text follow from it."""

    max_bytes: int = 50_000_000
    max_depth: int = 1000
    """Elements inside elements, in HTML and XML."""

    def __post_init__(self) -> None:
        if self.max_bytes < 1 or self.max_depth < 1:
            raise UsageError("max_bytes and max_depth must be at least 1")

    @property
    def markup_bytes(self) -> int:
        """A web page, or all that is unpacked from one compressed file."""
        return 2 * self.max_bytes + _OVERHEAD

    @property
    def file_bytes(self) -> int:
        """A PDF, Word or EPUB file, pictures included."""
        return 10 * self.max_bytes + _OVERHEAD

    @property
    def tags(self) -> int:
        """A parsed tag costs far more memory than its bytes, so tags are counted too."""
        return self.markup_bytes // 25


DEFAULT_LIMITS = Limits()


def too_large(what: str, limit: int, unit: str = "bytes") -> Unreadable:
    return Unreadable(f"{what} the limit of {limit:,} {unit}; split it, or raise the limit with --max-bytes")


def too_deep(what: str, limit: int) -> Unreadable:
    return Unreadable(f"{what} nested past the limit of {limit:,} levels; save its text as a plain file")
