"""All that a run needs to go on, in one file of the same form as a policy's."""

import glob
from array import array
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pithwise.errors import InputError
from pithwise.methods.policy_file import PolicyFile
from pithwise.training.learner import Learner
from pithwise.training.result import Result

_KIND = "training checkpoint"
_LEARNER = "learner."


@dataclass
class Run:
    learner: Learner
    random: np.random.Generator
    result: Result = field(default_factory=Result)
    best: bytes = b""  # the best policy's file


@dataclass(frozen=True)
class Checkpoint:
    """`identity` is what must be the same, by name, for a run to go on from this file."""

    path: Path
    identity: dict[str, Any]

    def save(self, run: Run) -> None:
        settings = {
            "identity": self.identity,
            "random": run.random.bit_generator.state,
            "dev_scores": list(run.result.dev_scores.items()),
        }
        tensors = {_LEARNER + name: tensor for name, tensor in run.learner.state().items()}
        tensors |= {"rewards": np.array(run.result.rewards), "best": np.frombuffer(run.best, np.uint8)}
        PolicyFile(_KIND, settings, tensors).save(self.path)

    def restore(self, run: Run) -> None:
        """Does nothing if there is no file."""
        if not self.path.exists():
            return
        try:
            file = PolicyFile.load(self.path)
            theirs = file.settings["identity"]
            if other := [name for name, value in self.identity.items() if theirs.get(name) != value]:
                raise InputError(f"{self.path}: left by a run that differs in {', '.join(other)}")
            run.learner.restore({name.removeprefix(_LEARNER): value for name, value in file.tensors.items()
                                 if name.startswith(_LEARNER)})  # fmt: skip
            run.random.bit_generator.state = file.settings["random"]
            rewards = array("d", file.tensors["rewards"].tolist())
            run.result = Result(rewards, dict(file.settings["dev_scores"]), resumed_at=len(rewards))
            run.best = file.tensors["best"].tobytes()
        except InputError as error:
            raise InputError(f"{error}; delete it to start afresh") from error
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.path}: not a whole checkpoint; delete it to start afresh") from error

    def remove(self) -> None:
        """With any draft of it that a kill left behind."""
        for path in (self.path, *self.path.parent.glob(f".{glob.escape(self.path.name)}.????????.tmp")):
            path.unlink(missing_ok=True)
