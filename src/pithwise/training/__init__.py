"""From a corpus to a policy file."""
