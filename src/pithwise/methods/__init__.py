"""The methods, one file each. They load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pithwise.errors import UsageError

if TYPE_CHECKING:
    from pithwise.methods.asrl import ASRL
    from pithwise.methods.greedy import Greedy
    from pithwise.methods.ilp import ILP
    from pithwise.methods.lead import Lead
    from pithwise.methods.mckp import MCKP
    from pithwise.methods.policy import Policy
    from pithwise.methods.reinforce import Reinforce

__all__ = ["ASRL", "ILP", "MCKP", "Greedy", "Lead", "Policy", "Reinforce"]

# A method's name is its module's, and its class's in lower case.
NAMES = ("policy", "asrl", "reinforce", "lead", "greedy", "ilp", "mckp")
DEFAULT = "policy"


def method_class(name: str) -> Any:
    if name not in NAMES:
        raise UsageError(f"unknown method {name!r}: choose from {', '.join(NAMES)}")
    class_name = next(exported for exported in __all__ if exported.lower() == name)
    return getattr(import_module(f"{__name__}.{name}"), class_name)


def __getattr__(name: str) -> Any:
    if name in __all__:
        return method_class(name.lower())
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
