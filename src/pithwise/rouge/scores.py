"""What scoring returns, and how the overlaps with several references become one score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

# Units in common, units in the summary, units in the reference.
Overlap = tuple[int, int, int]


class Score(NamedTuple):
    """One metric's result, each part from 0 to 1."""

    precision: float
    recall: float
    f: float


class Scores(Mapping[str, Score]):
    """A `Score` by metric name, with the `signature` of the settings behind them."""

    def __init__(self, by_metric: dict[str, Score], signature: str) -> None:
        self._by_metric = by_metric
        self.signature = signature

    def __getitem__(self, metric: str) -> Score:
        return self._by_metric[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_metric)

    def __len__(self) -> int:
        return len(self._by_metric)

    def __repr__(self) -> str:
        return f"Scores({self._by_metric!r}, signature={self.signature!r})"

    def to_dict(self) -> dict[str, dict[str, float]]:
        return {metric: score._asdict() for metric, score in self._by_metric.items()}


def score_of(overlap: Overlap) -> Score:
    hits, in_summary, in_reference = overlap
    if not hits:
        return Score(0.0, 0.0, 0.0)
    return Score(hits / in_summary, hits / in_reference, 2 * hits / (in_summary + in_reference))


def mean_score(overlaps: Sequence[Overlap]) -> Score:
    if len(overlaps) == 1:
        return score_of(overlaps[0])
    return Score(*(sum(part) / len(overlaps) for part in zip(*map(score_of, overlaps), strict=True)))


def best_score(overlaps: Sequence[Overlap]) -> Score:
    return max(map(score_of, overlaps), key=lambda score: (score.f, score.recall))
