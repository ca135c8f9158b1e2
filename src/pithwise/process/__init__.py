"""The decision process that every method shares: budgets, episodes, rewards, features and edits."""
