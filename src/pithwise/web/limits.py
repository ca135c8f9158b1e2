"""How much the server takes on, and how it says no."""

from dataclasses import dataclass

from pithwise.errors import UsageError

MAX_DOCUMENTS = 1000
MAX_QUERY_CHARS = 2000


@dataclass(frozen=True)
class ServerLimits:
    max_body: int = 25_000_000  # bytes of one request
    max_chars: int = 2_000_000  # of text in one request, over all its documents
    max_seconds: float = 30.0  # of work on one request
    max_queue: int = 64  # requests waiting for a worker
    workers: int = 3

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (value > 0 or (name == "max_queue" and value == 0)):
                raise UsageError(f"--{name.replace('_', '-')} must be above 0, not {value}")


class Refusal(Exception):
    """A request that gets an error status, with the cause in one line."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(status, cause)
        self.status, self.cause = status, cause
