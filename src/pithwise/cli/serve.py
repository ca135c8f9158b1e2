"""`pithwise serve`."""

import argparse
import sys

from pithwise.cli.terminal import report
from pithwise.errors import UsageError
from pithwise.extras import require
from pithwise.web.limits import ServerLimits

_LIMITS = {
    "max_body": "bytes in one request",
    "max_chars": "characters of text in one request",
    "max_seconds": "seconds of work on one request",
    "max_queue": "requests that may wait for a worker",
    "workers": "processes that summarize",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, for this machine only")
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="default: 8000; 0 picks a free one"
    )
    parser.add_argument("--open", action="store_true", help="open the page in a browser")
    parser.add_argument("--policy", metavar="FILE", help="a file from pithwise train, as the default method")
    parser.add_argument("--tokenizer", metavar="FILE", help="a tokenizer.json file, for budgets in tokens")
    parser.add_argument(
        "--feedback",
        metavar="FILE",
        help="append your choices between summaries, with their sources, to FILE",
    )
    group = parser.add_argument_group("limits")
    for name, default in vars(ServerLimits()).items():
        flag, purpose = "--" + name.replace("_", "-"), f"{_LIMITS[name]} (default: {default:,.0f})"
        group.add_argument(flag, type=type(default), default=default, metavar="N", help=purpose)


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {args.port}")
    limits = ServerLimits(**{name: getattr(args, name) for name in _LIMITS})
    require("serve", "fastapi", "uvicorn", "python_multipart")
    import webbrowser

    from pithwise.methods.loading import load_policy
    from pithwise.process.budget import TokenCount
    from pithwise.training.preferences.feedback import FeedbackFile
    from pithwise.web.engine import Engine
    from pithwise.web.server import serve

    def announce(url: str, is_local: bool) -> None:
        if not is_local:
            report("warning: anyone who can reach this address can use the server; it has no login")
        print(f"pithwise is at {url} (Ctrl-C stops it)")
        sys.stdout.flush()
        if args.open:
            webbrowser.open(url)

    policy = None if args.policy is None else load_policy(args.policy)
    tokenizer = None if args.tokenizer is None else TokenCount.load(args.tokenizer)
    feedback = None if args.feedback is None else FeedbackFile(args.feedback)
    try:
        serve(args.host, args.port, Engine(policy, tokenizer, limits.max_chars), limits, feedback, announce)
    except KeyboardInterrupt:
        return 0
    return 0
