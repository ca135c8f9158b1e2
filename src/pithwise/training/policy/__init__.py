"""Training the default method: from nothing (`recipe`), or onward from a policy (`learner`)."""

from pithwise.training.policy.learner import PolicyLearner

__all__ = ["PolicyLearner"]
