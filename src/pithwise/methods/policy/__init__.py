"""The default method: learned values of what is worth saying, and a learned policy for what to pick."""

from pithwise.methods.policy.method import Policy

__all__ = ["Policy"]
