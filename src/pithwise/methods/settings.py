"""Checks on a method's settings, so that a wrong one is named when the method is made."""

import math
import numbers

from pithwise.errors import UsageError


def check_number(
    method: object, name: str, *, least: float = 0, most: float = math.inf, whole: bool = False
) -> None:
    value = getattr(method, name)
    is_number = isinstance(value, numbers.Integral if whole else numbers.Real) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and least <= value <= most):
        bounds = f"of at least {least}" if math.isinf(most) else f"from {least} to {most}"
        raise UsageError(f"{name} must be a {'whole ' * whole}number {bounds}, not {value!r}")
