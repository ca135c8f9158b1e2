"""`train`: corpora in, policy file out."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from pithwise import __version__
from pithwise.batch import Columns
from pithwise.errors import InputError, UsageError
from pithwise.files import StrPath, write_atomically
from pithwise.methods.loading import load_policy
from pithwise.methods.method import Method
from pithwise.methods.policy_file import PolicyFile
from pithwise.process.budget import LENGTHS, Budget
from pithwise.readers.limits import DEFAULT_LIMITS, Limits
from pithwise.summarizer import Summarizer
from pithwise.text.language import language_code
from pithwise.training.checkpoint import Checkpoint, Run
from pithwise.training.curve import check_plot, draw_curve
from pithwise.training.data import Corpora, digest, listed, load_examples, split
from pithwise.training.learner import Setup
from pithwise.training.loop import run_loop
from pithwise.training.progress import Progress
from pithwise.training.result import Result

# A method's learner is in the module of its name.
_LEARNERS = {"policy": "PolicyLearner", "reinforce": "ReinforceLearner"}
_BUDGET_OPTIONS = (*LENGTHS, "tokens", "tokenizer", "budget")
_DEV_SCORES = 40


def train(
    corpora: Corpora,
    out: StrPath,
    *,
    method: str | None = None,
    dev: Corpora | None = None,
    episodes: int | None = None,
    seed: int = 0,
    policy: StrPath | Method | None = None,
    language: str | None = None,
    dev_every: int | None = None,
    plot: StrPath | None = None,
    progress: bool = False,
    columns: Columns | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **options: Any,
) -> Result:
    """Train on `corpora`, and write to `out` the policy that scores best on `dev` or on a seeded split.

    `policy` is one to start from. `options` are at most one budget, as for `summarize` but not a ratio,
    and the settings of `reinforce`. The same call resumes a run that was cut short. See docs/training.md.
    """
    _check_count("seed", seed, least=0)
    for name, count, least in (("episodes", episodes, 0), ("dev_every", dev_every, 1)):
        if count is not None:
            _check_count(name, count, least)
    budget = _budget({name: options.pop(name, None) for name in _BUDGET_OPTIONS})
    language = None if language is None else language_code(language)
    start = None if policy is None else _starting_policy(policy, options)
    method = _method(method, start, options)
    corpora, dev = listed(corpora), None if dev is None else listed(dev)
    if plot is not None:
        check_plot(Path(plot))
    _check_outputs([out] if plot is None else [out, plot], [*corpora, *(dev or ())])

    reading = {"columns": columns, "encoding": encoding, "limits": limits}
    examples, names = load_examples(corpora, reading)
    examples, held_out = split(examples, seed) if dev is None else (examples, load_examples(dev, reading)[0])
    kind = getattr(import_module(f"pithwise.training.{method}"), _LEARNERS[method])
    learner = kind(Setup(examples, held_out, int(seed), start, budget, language), **options)
    total = int(learner.default_episodes if episodes is None else episodes)
    dev_every = int(dev_every or max(1, total // _DEV_SCORES))
    first = learner.policy()
    training_data = [*(entry for entry in (start or first).training_data if entry not in names), *names]
    identity = {
        "release": __version__,
        "examples": digest(examples),
        "dev examples": digest(held_out),
        "episodes": [total, dev_every],
        "seed": int(seed),
        "budget": budget and [budget.unit, float(budget.limit)],
        "language": language,
        "method, settings or starting policy": hashlib.sha256(first.to_bytes()).hexdigest(),
    }
    run = Run(learner, np.random.default_rng(seed))
    checkpoint = Checkpoint(Path(f"{out}.checkpoint"), identity)
    checkpoint.restore(run)
    with closing(Progress(run.result.episodes, total, progress)) as bar:
        run_loop(run, total, dev_every, training_data, checkpoint, bar)
    write_atomically(out, run.best)
    if plot is not None:
        draw_curve(run.result, Path(plot))
    checkpoint.remove()
    return run.result


def _check_count(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise UsageError(f"{name} must be a whole number of at least {least}, not {value!r}")


def _budget(options: dict[str, Any]) -> Budget | None:
    if all(value is None for value in options.values()):
        return None
    # Without a ratio, a budget is the same for any input.
    return Summarizer(method="lead", language="en", **options).task("Any text.").budget


def _starting_policy(policy: StrPath | Method, options: dict[str, Any]) -> PolicyFile:
    if isinstance(policy, str | os.PathLike):
        if options.get("encoder") is None:
            load_policy(policy)  # for its checks, which name the file
        return PolicyFile.load(policy)
    if not hasattr(policy, "to_file"):
        raise UsageError(f"policy must be a path or a loaded policy, not {type(policy).__name__}")
    if encoder := getattr(policy, "encoder", None):
        options.setdefault("encoder", encoder)
    file: PolicyFile = policy.to_file()
    return file


def _method(method: str | None, start: PolicyFile | None, settings: dict[str, Any]) -> str:
    if method is None:
        method = start.method if start else "policy"
    if method not in _LEARNERS:
        raise UsageError(f"the methods that can be trained are {' and '.join(_LEARNERS)}, not {method!r}")
    if start and start.method != method:
        raise UsageError(f"the starting policy is for the method {start.method}, not {method}")
    if "ratio" in settings:
        raise UsageError("training takes a fixed budget, such as words, and not a ratio")
    if settings and method != "reinforce":
        raise UsageError(f"the method {method} has no setting {min(settings)!r}; is it one of reinforce's?")
    return method


def _check_outputs(outputs: Iterable[StrPath], inputs: Iterable[Any]) -> None:
    """Find out now, and not after an hour, that a result has nowhere to go."""
    taken = {Path(path).resolve() for path in inputs if isinstance(path, str | os.PathLike)}
    for path in map(Path, outputs):
        if path.resolve() in taken:
            raise UsageError(f"{path}: writing there would overwrite another of this run's files")
        taken.add(path.resolve())
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: cannot write: it is not a regular file")
        try:
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise InputError(f"{path}: cannot write: {error.strerror or error}") from error
