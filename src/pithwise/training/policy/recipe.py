"""A policy from nothing, as the shipped one is made: values by supervision, then policy gradient."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from pithwise.batch import Example
from pithwise.methods.policy import Policy
from pithwise.methods.policy.network import Network
from pithwise.methods.policy.planning import Plan
from pithwise.methods.policy.rollouts import ILLEGAL, Goal, Rollouts
from pithwise.methods.policy.sentence_features import CUE_GROUPS
from pithwise.methods.policy.shortlist import Appraisal, Shortlist
from pithwise.methods.policy.values import ValueModel
from pithwise.process.episode import Episode
from pithwise.text.rarity import commonest_words
from pithwise.training.adam import Adam
from pithwise.training.policy import supervised
from pithwise.training.policy.backprop import new_network, trainable
from pithwise.training.policy.gradient import reinforce, rouge_judge
from pithwise.training.policy.lessons import Course, Lesson
from pithwise.training.policy.supervised import Exercise, Schedule

Courses = Sequence[Sequence[Lesson]]
Start = tuple[Lesson, Shortlist, Goal]

# The cue words come from the language, not from any corpus.
CUE_WORDS = {word: number for number, word in enumerate(commonest_words("en", 3000), 1)}
_LEAST_LESSONS, _LESSONS_AN_EXAMPLE = 500, 1.4
_SENTENCES = Schedule(rows=90_000, steps=6_000, decay=0.2, embedding_decay=8, noise=0.06, hidden_cues=0.4)
_WORDS = Schedule(rows=250_000, steps=25_000, decay=0.06, embedding_decay=0.4, noise=0.03, hidden_cues=0)
_PAIRS = _WORDS._replace(rows=350_000)
_STARTS_A_COURSE, _UPDATES, _INPUTS_AN_UPDATE, _RATE = 900, 900, 16, 2e-3


def make_lessons(random: np.random.Generator, examples: Sequence[Example]) -> list[Lesson]:
    count = max(_LEAST_LESSONS, round(_LESSONS_AN_EXAMPLE * len(examples)))
    return Course(examples, CUE_WORDS).lessons(random, count)


def learn_values(random: np.random.Generator, courses: Courses, effort: float = 1.0) -> ValueModel:
    """`effort` scales the number of steps."""

    def learn(exercise: Callable[[Lesson], Exercise], groups: Sequence[int], schedule: Schedule) -> Network:
        collected = supervised.collect(random, courses, exercise, schedule.rows)
        sizes = [112, 48, collected.targets.shape[1]]
        network = new_network(random, collected.rows.features[::20], sizes, len(CUE_WORDS), groups)
        supervised.fit(random, network, collected, schedule._replace(steps=round(effort * schedule.steps)))
        return network

    sentences = learn(supervised.sentence_exercise, CUE_GROUPS, _SENTENCES)
    words = learn(partial(supervised.word_exercise, sentences=sentences), (1,), _WORDS)
    pairs = learn(partial(supervised.pair_exercise, sentences=sentences, words=words), (1, 1), _PAIRS)
    return ValueModel(CUE_WORDS, sentences, words, pairs)


def make_starts(
    random: np.random.Generator, courses: Courses, values: ValueModel, effort: float = 1.0
) -> list[Start]:
    """Inputs with budgets, as many from each course."""
    starts = []
    for lessons in courses:
        drawn = np.resize(random.permutation(len(lessons)), round(effort * _STARTS_A_COURSE))
        for index, times in zip(*np.unique(drawn, return_counts=True), strict=True):
            reading = lessons[index].reading
            appraisal = Appraisal(reading, values(reading), np.zeros(reading.size, np.float32))
            for _ in range(times):
                episode = Episode(reading.source.units, lessons[index].some_budget(random))
                if (rollouts := Plan(appraisal, episode).opening()) is not None:
                    starts.append((lessons[index], rollouts.shortlist, rollouts.goal))
    return starts


def greedy_start(random: np.random.Generator, starts: Sequence[Start]) -> Network:
    """An action network that adds nothing yet to greedy coverage."""
    seen = []
    for index in random.permutation(len(starts))[:500]:
        _, shortlist, goal = starts[index]
        rollouts = Rollouts(shortlist, goal, 1)
        for _ in range(3):
            view = rollouts.view()
            seen.append(view.features[view.prior > ILLEGAL / 2])
            best = view.prior[:, :-1].argmax(axis=1)
            rollouts.add(best, view.gains[[0], best])
    network = new_network(random, np.concatenate(seen), [32, 16, 1])
    network.weights["w2"][:] = 0
    return network


def learn_actions(random: np.random.Generator, starts: Sequence[Start], effort: float = 1.0) -> Network:
    network, updates = greedy_start(random, starts), round(effort * _UPDATES)
    adam = Adam(trainable(network))
    for update in range(updates):
        batch = [starts[index] for index in random.integers(len(starts), size=_INPUTS_AN_UPDATE)]
        adam.rate = _RATE * (1 - update / updates)
        games = [(Rollouts(shortlist, goal, 1), rouge_judge(lesson)) for lesson, shortlist, goal in batch]
        reinforce(random, network, adam, games)
    return network


def from_scratch(random: np.random.Generator, courses: Courses, effort: float = 1.0) -> Policy:
    values = learn_values(random, courses, effort)
    return Policy(values, learn_actions(random, make_starts(random, courses, values, effort), effort))
