"""The entry point: pick the command, run it, and turn an error into one line."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pithwise import __version__
from pithwise.cli.terminal import report, use_utf8
from pithwise.errors import PithwiseError, UsageError

COMMANDS = {
    "summarize": "summarize files, folders or standard input",
    "batch": "summarize every example of a corpus",
    "evaluate": "score methods or other tools' summaries on a corpus",
    "rouge": "score one summary against its references",
    "train": "train a policy on your own examples or preferences",
    "serve": "open a page to read with, and an HTTP API",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def _run(arguments: Sequence[str]) -> int:
    if arguments and arguments[0] in COMMANDS:
        name = arguments[0]
        command = import_module(f"pithwise.cli.{name}")
        description = COMMANDS[name].capitalize() + "."
        parser = _Parser(prog=f"pithwise {name}", description=description, allow_abbrev=False)
        command.add_arguments(parser)
        return int(command.run(parser.parse_intermixed_args(arguments[1:])))
    parser = _Parser(prog="pithwise", description="The few sentences that matter, within a length you set.")
    parser.add_argument("--version", action="version", version=f"pithwise {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    parser.parse_args(arguments)
    parser.error("the command comes first")


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small: more BLAS threads only slow the start and fight other processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    use_utf8()
    warnings.showwarning = lambda message, *_, **__: report(f"warning: {message}")
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except PithwiseError as error:
        report(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        report("interrupted")
        return 130
    except OSError as error:
        # Python flushes standard output again on exit, which must not fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        report(f"{error.filename or 'output'}: {error.strerror or error}")
        return 1
    return status
