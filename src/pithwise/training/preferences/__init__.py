"""From a person's choices between two summaries to a reward, and from that to a policy."""
