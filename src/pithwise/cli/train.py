"""pithwise train: from corpora, or from preferences, to a policy file."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pithwise.cli.corpus_options import add_corpus_options, corpus_options
from pithwise.cli.terminal import report, show
from pithwise.errors import UsageError

_BUDGETS = ("words", "bytes", "chars", "sentences", "tokens")
_EXTENSIONS = {
    "position": "add the sentence's place to the state",
    "length": "add the sentence's and the summary's length",
    "similarity": "add cosines between the sentence, the question, the summary and the input",
    "baseline": "measure each summary's reward against others of the same example",
}
_SETTINGS = (*_EXTENSIONS, "encoder", "vocabulary", "learning_rate", "max_sentences")
_FOR_A_CORPUS = (
    "method",
    "dev",
    "episodes",
    "dev_every",
    "plot",
    "language",
    "tokenizer",
    *_BUDGETS,
    *_SETTINGS,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "If a run is cut short, the same command resumes it from FILE.checkpoint."
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", help="examples with reference summaries")
    parser.add_argument("--out", required=True, metavar="FILE", help="the policy file to write")
    parser.add_argument("--feedback", metavar="FILE", help="learn from saved preferences, with no CORPUS")
    parser.add_argument("--method", metavar="M", help="policy (default), or reinforce for the 2017 paper's")
    parser.add_argument("--policy", metavar="FILE", help="start from this one (default: the shipped policy)")
    parser.add_argument(
        "--dev", action="append", metavar="CORPUS", help="to pick the best policy on (default: a split)"
    )
    parser.add_argument("--episodes", type=int, metavar="N", help="summaries to try (default: the method's)")
    parser.add_argument(
        "--dev-every", type=int, metavar="N", help="episodes between scores (default: 40 scores)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--plot", metavar="FILE", help="the learning curve, as .png, .svg or .pdf (default: OUT.png)"
    )
    parser.add_argument("--language", metavar="CODE", help="such as en or zh (default: detect it)")
    length = parser.add_argument_group("length of the summaries in training (at most one)")
    for unit in _BUDGETS:
        length.add_argument(f"--{unit}", type=int, metavar="N")
    length.add_argument("--tokenizer", metavar="FILE", help="a tokenizer.json file, for --tokens")
    agent = parser.add_argument_group("settings of --method reinforce (without them, the paper's agent)")
    for name, purpose in _EXTENSIONS.items():
        agent.add_argument(f"--{name}", action="store_true", default=None, help=purpose)
    agent.add_argument("--encoder", metavar="DIR", help="an ONNX sentence encoder, in place of tf-idf")
    agent.add_argument("--vocabulary", type=int, metavar="N", help="stems in each vector (default: 10000)")
    agent.add_argument("--learning-rate", type=float, metavar="R", help="default: 0.001")
    agent.add_argument("--max-sentences", type=int, metavar="N", help="how many it reads (default: 30)")
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> int:
    options: dict[str, Any] = {
        name: value for name in _FOR_A_CORPUS if (value := getattr(args, name)) is not None
    }
    if args.feedback is not None:
        if args.corpora or options:
            other = "a CORPUS" if args.corpora else f"--{min(options).replace('_', '-')}"
            raise UsageError(f"--feedback goes with --out, --policy and --seed, not with {other}")
        return _on_feedback(args)
    if not args.corpora:
        raise UsageError("give a CORPUS to train on, or --feedback FILE")
    from pithwise.training import train

    if args.plot is None and find_spec("matplotlib"):
        options["plot"] = f"{args.out}.png"
    options |= {"seed": args.seed, "policy": args.policy, **corpus_options(args)}
    try:
        result = train(args.corpora, args.out, progress=sys.stderr.isatty(), **options)
    except KeyboardInterrupt:
        if not Path(f"{args.out}.checkpoint").exists():
            raise
        report(f"interrupted; the same command resumes from {args.out}.checkpoint")
        return 130
    if result.resumed_at:
        show(f"resumed after {result.resumed_at:,} episodes")
    show(
        f"{args.out}: the policy after {result.best_episode:,} of {result.episodes:,} episodes; "
        f"dev reward {result.best_score:.4f}, from {result.dev_scores[0]:.4f}"
    )
    if result.episodes and not result.best_episode:
        report("warning: training did not improve the dev reward, so the starting policy was kept")
    if "plot" in options:
        show(f"{options['plot']}: the learning curve")
    else:
        report("no learning curve was drawn: that needs the 'train' extra")
    return 0


def _on_feedback(args: argparse.Namespace) -> int:
    from pithwise.training.preferences import train_on_feedback

    train_on_feedback(args.feedback, args.out, policy=args.policy, seed=args.seed)
    show(f"{args.out}: the policy, trained on {args.feedback}")
    return 0
