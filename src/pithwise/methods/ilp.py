"""The exact maximum of the 2012 paper's score, by integer linear programming (McDonald, 2007)."""

from dataclasses import dataclass

from pithwise.methods.knapsack import TIME_LIMIT, Knapsack, warn_unproved
from pithwise.methods.method import Choice, Method, Task
from pithwise.methods.settings import check_number
from pithwise.process.episode import Episode
from pithwise.process.paper_score import RELEVANCE_WEIGHT, PaperScore

# The pairs of more units than this would fill memory long before a proof.
_MOST_PAIRED = 600


@dataclass(frozen=True, kw_only=True)
class ILP(Method):
    """Redundancy is charged only among units that an earlier optimum held, so the program stays small.

    A missing charge can only flatter a summary, so an optimum with all its pairs charged is the true one.
    """

    name = "ilp"
    time_limit: float = TIME_LIMIT  # seconds
    relevance_weight: float = RELEVANCE_WEIGHT

    def __post_init__(self) -> None:
        check_number(self, "time_limit")
        check_number(self, "relevance_weight", most=1)

    def choose(self, task: Task) -> Choice:
        score = PaperScore(task.source, task.query, self.relevance_weight)
        episode = Episode(task.source.units, task.budget)
        gains = score.weight * score.relevance
        program = Knapsack(episode, gains, score, self.time_limit)
        program.start_greedily(gains, lambda number: (1 - score.weight) * score.tfidf.similarities(number))
        paired: list[int] = []
        while (numbers := program.solve()) is not None:
            unpaired = sorted(set(numbers) - set(paired))
            if not unpaired or len(paired) + len(unpaired) > _MOST_PAIRED:
                break
            for number in unpaired:
                _charge_redundancy(program, score, number, paired)
                paired.append(number)
        if numbers is None or not set(numbers) <= set(paired):
            warn_unproved(self.name, self.time_limit)
        return Choice(program.best, score.relevance_of(program.best))


def _charge_redundancy(program: Knapsack, score: PaperScore, number: int, others: list[int]) -> None:
    charges = (1 - score.weight) * score.tfidf.similarities(number)
    alike = [other for other in others if charges[other] > 0]
    for other, both in zip(alike, program.add_variables(-charges[alike]), strict=True):
        program.constrain([number, other, both], [1, 1, -1], most=1)
