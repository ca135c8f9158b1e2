"""From the `method` and `policy` arguments to a method object."""

import os

from pithwise.errors import InputError, UsageError
from pithwise.files import StrPath
from pithwise.methods import DEFAULT, method_class
from pithwise.methods.method import Method

_TRAINED = ("policy", "reinforce")


def load_policy(path: StrPath) -> Method:
    """The trained method that a policy file holds."""
    from pithwise.methods.policy_file import PolicyFile

    file = PolicyFile.load(path)
    if file.method not in _TRAINED:
        raise InputError(f"{path}: a policy for the unknown method {file.method!r}; upgrade pithwise")
    try:
        method: Method = method_class(file.method).from_file(file)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not a whole {file.method} policy: {error}") from error
    return method


def resolve_method(method: str | Method | None, policy: StrPath | Method | None) -> Method:
    if not isinstance(method, str | Method | None):
        raise UsageError(f"method must be a name or a method object such as ASRL(), not {method!r}")
    if policy is None:
        if isinstance(method, Method):
            return method
        if method == "reinforce":
            raise UsageError("reinforce needs a policy file: make one with pithwise train --method reinforce")
        return _untrained(DEFAULT if method is None else method)
    if not isinstance(policy, str | os.PathLike | Method):
        raise UsageError(f"policy must be a path or a loaded policy, not {type(policy).__name__}")
    if isinstance(method, Method):
        raise UsageError("give a method object or a policy, not both")
    loaded = policy if isinstance(policy, Method) else load_policy(policy)
    if method not in (None, loaded.name):
        raise UsageError(f"the policy is for the method {loaded.name}, not {method}")
    return loaded


def _untrained(name: str) -> Method:
    kind = method_class(name)
    method: Method = kind.shipped() if name == "policy" else kind()
    return method
