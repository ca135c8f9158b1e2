"""Errors that a user can cause. Each message is one line that names the cause."""


class PithwiseError(Exception):
    """The base of every error that a user can cause."""


class InputError(PithwiseError):
    """A text, file or record cannot be used. The command line exits with 1."""


class UsageError(PithwiseError, ValueError):
    """The call itself is wrong, such as two budgets. The command line exits with 2."""


class MissingExtraError(PithwiseError, ImportError):
    """A feature needs an optional extra that is not installed."""


class PithwiseWarning(UserWarning):
    """The result stands, but is less than was asked for."""
