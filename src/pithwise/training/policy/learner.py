"""`pithwise train`: fit a policy, the shipped one by default, to a user's examples."""

from collections.abc import Sequence

import numpy as np

from pithwise.methods.policy import Policy
from pithwise.methods.policy.planning import Plan
from pithwise.methods.policy_file import PolicyFile, Tensors
from pithwise.process.budget import Budget
from pithwise.process.episode import Episode
from pithwise.rouge import Scorer
from pithwise.training.adam import Adam
from pithwise.training.learner import Learner, Setup
from pithwise.training.policy import supervised
from pithwise.training.policy.backprop import trainable
from pithwise.training.policy.gradient import ROLLOUTS, reinforce, rouge_judge
from pithwise.training.policy.lessons import Course, Lesson

_INPUTS_AN_UPDATE, _ROWS_AN_INPUT = 8, 256
_RATE = 4e-4


class PolicyLearner(Learner):
    """Each update takes one supervised step on the values, and one of policy gradient on the actions."""

    default_episodes = 200 * _INPUTS_AN_UPDATE * ROLLOUTS

    def __init__(self, setup: Setup) -> None:
        # Unpacking copies the weights, so the shipped policy in this process stays as it is.
        self._policy = Policy.from_file(setup.start or Policy.shipped().to_file())
        self._budget = setup.budget
        self._course = Course(setup.train, self._policy.values.cue_words, setup.language)
        self._dev = [(self._course.plain(example).reading, example.references) for example in setup.dev]
        self._adams = {name: Adam(trainable(network)) for name, network in self._policy.networks.items()}

    def learn(self, random: np.random.Generator, done: int, total: int) -> Sequence[float]:
        for adam in self._adams.values():
            adam.rate = _RATE * (1 - done / total)
        examples = self._course.examples
        drawn = random.integers(len(examples), size=_INPUTS_AN_UPDATE)
        lessons = [self._course.plain(examples[index]) for index in drawn]
        games = []
        for lesson in lessons:
            episode = Episode(lesson.reading.source.units, self._budget or lesson.some_budget(random))
            if (rollouts := Plan(self._policy.appraise(lesson.reading), episode).opening()) is not None:
                games.append((rollouts, rouge_judge(lesson)))
        rewards = reinforce(random, self._policy.actions, self._adams["actions"], games)
        self._teach_values(random, lessons)
        # An input of which nothing fits earns nothing.
        return [*rewards, *[0.0] * ROLLOUTS * (len(lessons) - len(games))]

    def _teach_values(self, random: np.random.Generator, lessons: list[Lesson]) -> None:
        values = self._policy.values
        exercises = {
            "pairs": lambda lesson: supervised.pair_exercise(lesson, values.sentences, values.words),
            "words": lambda lesson: supervised.word_exercise(lesson, values.sentences),
            "sentences": supervised.sentence_exercise,
        }
        for name, exercise in exercises.items():
            rows, targets, _ = supervised.collect(random, [lessons], exercise, _ROWS_AN_INPUT * len(lessons))
            if len(targets):
                supervised.descend(self._policy.networks[name], self._adams[name], rows, targets)

    def dev_score(self) -> float:
        """The mean of ROUGE-1 and ROUGE-2 F1."""
        budget = self._budget or Budget.of("words", round(1.3 * self._course.usual_words))
        scores = []
        for reading, references in self._dev:
            episode = Episode(reading.source.units, budget)
            Plan(self._policy.appraise(reading), episode).carry_out(self._policy.pick)
            scorer = Scorer(references, metrics=["rouge1", "rouge2"], language=reading.source.language)
            scores += [score.f for score in scorer.score(episode.stop().text).values()]
        return float(np.mean(scores))

    def policy(self) -> PolicyFile:
        return self._policy.to_file()

    def state(self) -> Tensors:
        return {
            f"{name}/{key}": array
            for name, adam in self._adams.items()
            for key, array in adam.state().items()
        }

    def restore(self, state: Tensors) -> None:
        for name, adam in self._adams.items():
            adam.restore({key.removeprefix(f"{name}/"): array for key, array in state.items()})
