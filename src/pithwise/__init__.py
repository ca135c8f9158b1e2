"""pithwise."""
