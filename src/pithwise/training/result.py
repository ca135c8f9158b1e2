"""How a training run went."""

from array import array
from dataclasses import dataclass, field


@dataclass
class Result:
    """`rewards` has one entry an episode. `dev_scores` is by episodes done, from 0 for the starting point."""

    rewards: "array[float]" = field(default_factory=lambda: array("d"), repr=False)
    dev_scores: dict[int, float] = field(default_factory=dict)
    resumed_at: int = 0

    @property
    def episodes(self) -> int:
        return len(self.rewards)

    @property
    def best_episode(self) -> int:
        """When the kept policy was reached: the earliest with the highest dev score."""
        return max(self.dev_scores, key=self.dev_scores.__getitem__)

    @property
    def best_score(self) -> float:
        return self.dev_scores[self.best_episode]
