"""Simulated readers choose between summaries of generated reports."""

import random
from dataclasses import replace

import numpy as np
import pytest

import pithwise
from pithwise.methods import Policy
from pithwise.text.source import Source
from pithwise.training.preferences import learn_reward, train_on_feedback
from pithwise.training.preferences.feedback import FeedbackFile, Preference
from pithwise.training.preferences.inference import SIZES, SLOTS, Differences, likelihood, mean_weights
from pithwise.training.preferences.pairs import two_summaries

WORDS = 25
SUBJECTS = "mayor farmer teacher baker pilot surgeon tailor sailor miner painter".split()
VERBS = "praised inspected painted sold measured repaired visited described".split()
OBJECTS = "bridge garden engine kitchen tower library orchard tunnel harbour stable".split()
ENDINGS = ["before lunch", "after the storm", "for some pounds", "for 300 pounds", "despite the rain"]
TASTES = {"topic": lambda text: text.count("orchard"), "figures": lambda text: text.count("300")}


def report(seed):
    pick = random.Random(seed).choice
    return " ".join(
        f"The {pick(SUBJECTS)} {pick(VERBS)} the {pick(OBJECTS)} {pick(ENDINGS)}." for _ in range(14)
    )


def pair_for(text, seed, words=WORDS):
    return two_summaries(Policy.shipped(), Source.parse(text), None, words, np.random.default_rng(seed))


@pytest.fixture(scope="module", params=TASTES)
def taught(request, tmp_path_factory):
    """A taste, a file of 30 choices by it, and the policy tuned on them."""
    taste, path = TASTES[request.param], tmp_path_factory.mktemp("taught") / "choices.jsonl"
    feedback = FeedbackFile(path)
    for seed in range(500):
        worse, better = sorted(pair_for(report(seed), seed), key=lambda summary: taste(summary.text))
        if taste(better.text) > taste(worse.text):
            feedback.append(Preference.between([pithwise.Document(report(seed))], None, better, worse))
        if feedback.count == 30:
            break
    train_on_feedback(path, path.with_name("tuned.safetensors"))
    return taste, path, pithwise.load_policy(path.with_name("tuned.safetensors"))


def test_the_tuned_policy_wins_on_new_texts(taught):
    taste, _, tuned = taught
    leads = [
        taste(pithwise.summarize(text, words=WORDS, policy=tuned).text)
        - taste(pithwise.summarize(text, words=WORDS).text)
        for text in map(report, range(1000, 1080))
    ]
    wins, losses = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
    assert wins >= 10 and losses <= wins / 5


def test_the_tuned_policy_stays_near_the_shipped_one_where_the_taste_has_no_say(taught):
    texts = [report(seed).replace("orchard", "meadow").replace("300", "some") for seed in range(1000, 1030)]
    same = [
        pithwise.summarize(text, words=WORDS, policy=taught[2]).text
        == pithwise.summarize(text, words=WORDS).text
        for text in texts
    ]
    assert sum(same) >= 15


def test_the_learned_reward_guides_asrl(taught):
    taste, path, _ = taught
    guided, unguided = (
        sum(
            taste(pithwise.summarize(report(seed), sentences=2, method=method).text)
            for seed in range(2000, 2006)
        )
        for method in (pithwise.ASRL(100, reward=learn_reward(path)), pithwise.ASRL(100))
    )
    assert guided >= unguided + 3


def test_the_command_gives_the_same_file_which_names_the_feedback(taught, cli, tmp_path):
    _, path, tuned = taught
    assert cli("train", "--feedback", path, "--out", tmp_path / "again").returncode == 0
    assert (tmp_path / "again").read_bytes() == path.with_name("tuned.safetensors").read_bytes()
    assert tuned.training_data[-1]["name"] == "choices.jsonl"


def test_a_pair_differs_and_keeps_the_budget():
    for seed in range(20):
        first, second = pair_for(report(seed), seed)
        assert first.text != second.text
        assert max(len(first.text.split()), len(second.text.split())) <= WORDS
    with pytest.raises(pithwise.InputError, match="only one summary"):
        pair_for(report(0), 0, words=500)


def test_one_choice_is_enough_to_train_on_and_none_is_not(tmp_path):
    path, out = tmp_path / "choices.jsonl", tmp_path / "tuned"
    feedback = FeedbackFile(path)
    with pytest.raises(pithwise.InputError, match="no choices yet"):
        train_on_feedback(path, out)
    choice = Preference.between([pithwise.Document(report(0))], "Who sold it?", *pair_for(report(0), 0))
    feedback.append(replace(choice, words=1))
    with pytest.raises(pithwise.UsageError, match="overwrite the feedback"):
        train_on_feedback(path, path)
    train_on_feedback(path, out)
    assert pithwise.summarize(report(1), sentences=2, policy=out).length.used == 2


def test_sampling_matches_the_posterior_worked_out_exactly():
    leads, chance = np.array([1.0, 2.0, -1.0, 1.0, 1.0]), 0.01
    # With one feature, the prior over its weight is the convolution of the slots' own.
    slot, prior = np.zeros(7), np.ones(1)
    slot[SIZES.astype(int) + 3], slot[3] = chance, 1 - len(SIZES) * chance
    for _ in range(SLOTS):
        prior = np.convolve(prior, slot)
    weights = np.arange(len(prior)) - 3 * SLOTS
    posterior = prior * likelihood(np.outer(weights, leads)).prod(axis=1)
    differences = Differences(np.arange(5), np.zeros(5, int), leads)
    sampled = [
        mean_weights(differences, np.full((len(SIZES), 1), chance), np.random.default_rng(seed))
        for seed in range(5)
    ]
    assert np.mean(sampled) == pytest.approx(weights @ posterior / posterior.sum(), abs=0.2)
