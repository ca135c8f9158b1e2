"""The settings of the 2017 agent."""

from dataclasses import dataclass

from pithwise.errors import UsageError
from pithwise.methods.settings import check_number


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's agent. The paper gives no vocabulary size or learning rate."""

    max_sentences: int = 30
    hidden: int = 200
    vocabulary: int = 10_000  # the commonest stems that the network has inputs for
    learning_rate: float = 1e-3
    position: bool = False
    length: bool = False
    similarity: bool = False
    baseline: bool = False

    def __post_init__(self) -> None:
        for name, least in (("max_sentences", 1), ("hidden", 1), ("vocabulary", 0)):
            check_number(self, name, least=least, whole=True)
            object.__setattr__(self, name, int(getattr(self, name)))  # NumPy's numbers are not JSON
        check_number(self, "learning_rate", most=1)
        object.__setattr__(self, "learning_rate", float(self.learning_rate))
        for name in ("position", "length", "similarity", "baseline"):
            if not isinstance(value := getattr(self, name), bool):
                raise UsageError(f"{name} must be True or False, not {value!r}")
