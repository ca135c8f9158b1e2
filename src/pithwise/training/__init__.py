"""From a corpus to a policy file."""

from pithwise.training.result import Result
from pithwise.training.trainer import train

__all__ = ["Result", "train"]
