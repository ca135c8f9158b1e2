"""Training the default method."""

import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import pithwise
from pithwise import rouge
from pithwise.batch import Example
from pithwise.methods.policy.network import Network, Rows
from pithwise.methods.policy.planning import Plan
from pithwise.methods.policy.rollouts import Rollouts
from pithwise.methods.policy.taste import STYLES, Taste
from pithwise.methods.policy.values import Values
from pithwise.process.budget import Budget
from pithwise.process.episode import Episode
from pithwise.training import train
from pithwise.training.adam import Adam
from pithwise.training.policy import recipe
from pithwise.training.policy.backprop import gradients, new_network, trainable
from pithwise.training.policy.gradient import PAIR_WEIGHT, play, reinforce, rouge_judge
from pithwise.training.policy.lessons import Course

NOUNS = (
    "harbour ledger turbine orchard tunnel lantern granary ferry quarry meadow furnace library canal "
    "saddle chimney anchor barrel cellar hammer ladder mirror ribbon shovel thimble wagon window"
).split()


def minutes(count, seed):
    """A domain whose summary is the last sentence, which no general policy would guess."""
    draw = random.Random(seed)
    examples = []
    for number in range(count):
        nouns = iter(draw.sample(NOUNS, 24))
        sentences = [
            f"The {next(nouns)} faced the {next(nouns)} behind a {next(nouns)} today." for _ in range(8)
        ]
        examples.append(Example(number, [" ".join(sentences)], references=[sentences[-1]]))
    return examples


def share_right(policy):
    examples = minutes(30, seed=99)
    texts = [pithwise.summarize(example.documents, sentences=1, policy=policy).text for example in examples]
    return np.mean([text == example.references[0] for text, example in zip(texts, examples, strict=True)])


def opening(lesson, budget):
    """The choice under values that favour no sentence."""
    appraisal = pithwise.methods.Policy.shipped().appraise(lesson.reading)
    salience, words, pairs, query_match = appraisal.values
    flat = partial(np.full_like, fill_value=0.1)
    values = Values(flat(salience), flat(words), lambda numbers: flat(pairs(numbers)), flat(query_match))
    values.salience[0, -1] = -9  # or the text's opening is favoured
    appraisal = replace(appraisal, values=values)
    return Plan(appraisal, Episode(lesson.reading.source.units, budget)).opening()


def test_gradients_match_finite_differences():
    draw = np.random.default_rng(0)
    rows = Rows(draw.normal(size=(6, 4)), draw.integers(0, 5, (6, 3)).astype(np.int16))
    fresh = new_network(draw, rows.features, [5, 4, 2], cues=4, groups=(1, 2))
    network = Network({name: array.astype(float) for name, array in fresh.weights.items()})
    for array in trainable(network).values():
        array += draw.normal(0, 0.3, array.shape)
    slope = draw.normal(size=(6, 2))
    found = gradients(network, rows, network.activations(rows), slope)
    for name, array in trainable(network).items():
        direction = draw.normal(size=array.shape)
        if name == "embedding":
            direction[0] = 0
        before = (network(rows) * slope).sum()
        array += 1e-7 * direction
        change = ((network(rows) * slope).sum() - before) / 1e-7
        assert change == pytest.approx((found[name] * direction).sum(), rel=1e-3), name


@pytest.mark.parametrize(
    "budget", [Budget.of("words", 30), Budget.of("chars", 130), Budget.of("sentences", 3)]
)
def test_sampled_summaries_obey_the_episode_and_are_judged_by_rouge(budget):
    example = minutes(1, seed=0)[0]
    lesson = Course([example], recipe.CUE_WORDS).plain(example)
    rollouts = opening(lesson, budget)
    played = play(np.random.default_rng(0), pithwise.methods.Policy.shipped().actions, rollouts)
    for chosen, judged in zip(
        played.chosen, rouge_judge(lesson)(rollouts.shortlist, played.chosen), strict=True
    ):
        episode = Episode(lesson.reading.source.units, budget)
        assert all(episode.add(rollouts.shortlist.forms[index].number) for index in np.flatnonzero(chosen))
        assert episode.may_stop
        scores = rouge.score(episode.stop().text, example.references, language="en")
        # Training counts no pair across two sentences, and divides pairs by the number of words.
        assert judged == pytest.approx(
            scores["rouge1"].f + PAIR_WEIGHT * scores["rouge2"].f, rel=0.15, abs=0.1
        )


def test_policy_gradient_alone_finds_the_rewarded_sentence():
    examples, draw = minutes(20, seed=1), np.random.default_rng(0)
    course = Course(examples, recipe.CUE_WORDS)
    lessons = [course.plain(example) for example in examples]
    starts = [(lesson, opening(lesson, Budget.of("sentences", 1))) for lesson in lessons]
    network = recipe.greedy_start(draw, [(lesson, start.shortlist, start.goal) for lesson, start in starts])
    adam = Adam(trainable(network), 0.03)
    earned = []
    for _ in range(40):
        games = [(Rollouts(start.shortlist, start.goal, 1), rouge_judge(lesson)) for lesson, start in starts]
        earned.append(np.mean(reinforce(draw, network, adam, games)))
    assert earned[0] < 0.6 * (1 + PAIR_WEIGHT) < 0.8 * (1 + PAIR_WEIGHT) < earned[-1]


def test_training_from_nothing_learns_a_domain():
    draw = np.random.default_rng(0)
    lessons = Course(minutes(40, seed=1), recipe.CUE_WORDS).lessons(draw, 60)
    assert share_right(recipe.from_scratch(draw, [lessons], effort=0.02)) > 0.9


def test_tuning_keeps_a_taste(tmp_path):
    taste = Taste(np.zeros(len(STYLES)), {"harbour": 3.0})
    replace(pithwise.methods.Policy.shipped(), taste=taste).to_file().save(tmp_path / "start")
    train(minutes(10, seed=1), tmp_path / "tuned", policy=tmp_path / "start", sentences=1, episodes=960)
    assert pithwise.load_policy(tmp_path / "tuned").taste.stems == {"harbour": 3.0}


def test_train_starts_from_the_shipped_policy_and_learns_a_new_domain(tmp_path):
    shipped = share_right(None)
    train(minutes(60, seed=1), tmp_path / "tuned", sentences=1, episodes=6000)
    assert shipped < 0.3 and share_right(tmp_path / "tuned") > 0.9
    assert share_right(None) == shipped
    assert len(pithwise.load_policy(tmp_path / "tuned").training_data) > 1
