"""From a person's choices between two summaries to a reward, and from that to a policy."""

from pithwise.training.preferences.reward import learn_reward
from pithwise.training.preferences.tuning import train_on_feedback

__all__ = ["learn_reward", "train_on_feedback"]
