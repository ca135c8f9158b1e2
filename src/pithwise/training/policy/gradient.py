"""The learning rule: REINFORCE on whole summaries, with the other rollouts of an input as the baseline."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pithwise.methods.policy.acting import action_rows, log_chances
from pithwise.methods.policy.network import Network, Rows
from pithwise.methods.policy.rollouts import Rollouts
from pithwise.methods.policy.shortlist import PAIR_WEIGHT, Shortlist
from pithwise.text.terms import Floats, Ints
from pithwise.training.adam import Adam
from pithwise.training.policy.backprop import gradients
from pithwise.training.policy.lessons import Lesson, reference_counts

ROLLOUTS = 12
# This share of the learning signal is the value networks' expected reward, which is far less noisy
# than one input's references.
_TRUST = 0.5
_ENTROPY, _LEAST_SPREAD = 0.015, 0.03

# Scores finished summaries, given as rows of 0 and 1 over a shortlist.
Judge = Callable[[Shortlist, Floats], Floats]


def rouge_judge(lesson: Lesson) -> Judge:
    """ROUGE-1 plus weighted ROUGE-2, as F1 averaged over the references."""

    def judge(shortlist: Shortlist, chosen: Floats) -> Floats:
        reading, stems = lesson.reading, shortlist.stem_count
        held = np.hstack(
            [
                reference_counts(lesson.word_references, len(reading.words)),
                reference_counts(lesson.pair_references, len(reading.pairs)),
            ]
        )[:, shortlist.concepts]
        matches = np.minimum((chosen @ shortlist.counts.astype(np.float32))[:, None], held)
        matched = matches[:, :, :stems].sum(axis=2) + PAIR_WEIGHT * matches[:, :, stems:].sum(axis=2)
        lengths = (chosen @ shortlist.tokens)[:, None] + lesson.reference_tokens
        scores: Floats = (2 * matched / np.maximum(lengths, 1)).mean(axis=1)
        return scores

    return judge


class Step(NamedTuple):
    playing: Ints  # the rollouts that had not stopped
    layers: list[Floats]  # the network's activations, a row for each rollout and action
    log_chances: Floats
    actions: Ints


class Played(NamedTuple):
    steps: list[Step]
    chosen: Floats  # by rollout and candidate
    faults: Floats
    expected_rewards: Floats


def play(random: np.random.Generator, network: Network, rollouts: Rollouts, count: int = ROLLOUTS) -> Played:
    """Sample `count` episodes from one start."""
    rollouts.keep(np.zeros(count, np.int64))
    stop, playing = len(rollouts.shortlist), np.arange(count)
    played = Played([], np.zeros((count, stop), np.float32), np.zeros(count), np.zeros(count))
    while len(playing):
        view = rollouts.view()
        layers = network.activations(action_rows(view))
        chances = log_chances(view, layers[-1])
        actions = (chances + random.gumbel(size=chances.shape)).argmax(axis=1)
        played.steps.append(Step(playing, layers, chances, actions))
        ends = actions == stop
        if ends.any():
            played.chosen[playing[ends]] = rollouts.chosen[ends]
            played.faults[playing[ends]] = rollouts.faults()[ends]
            played.expected_rewards[playing[ends]] = rollouts.expected_reward()[ends]
            rollouts.keep(~ends)
        rollouts.add(actions[~ends], view.gains[np.flatnonzero(~ends), actions[~ends]])
        playing = playing[~ends]
    return played


def score_slope(step: Step, advantages: Floats, entropy: float = 0.0) -> Floats:
    """The loss's slope at each action's score: minus the advantage times the slope of log-probability."""
    probabilities = np.exp(step.log_chances)
    slope = probabilities.copy()
    slope[np.arange(len(step.actions)), step.actions] -= 1
    surprise = step.log_chances - (probabilities * step.log_chances).sum(axis=1, keepdims=True)
    result: Floats = slope * advantages[step.playing, None] + entropy * probabilities * surprise
    return result


def reinforce(
    random: np.random.Generator, network: Network, adam: Adam, games: Sequence[tuple[Rollouts, Judge]]
) -> list[float]:
    """One update from several inputs. Returns the reward of each episode played."""
    earned: list[float] = []
    slopes, activations = [], []
    for rollouts, judge in games:
        played = play(random, network, rollouts)
        rewards = judge(rollouts.shortlist, played.chosen) - played.faults
        earned += rewards.tolist()
        signal = (1 - _TRUST) * rewards + _TRUST * played.expected_rewards
        # The floor under the spread keeps an input with near-equal rollouts from shouting.
        advantages = (signal - signal.mean()) / (signal.std() + _LEAST_SPREAD)
        for step in played.steps:
            slope = score_slope(step, advantages, _ENTROPY).reshape(-1, 1)
            # Most actions are illegal or all but impossible, and have no gradient to speak of.
            live = np.flatnonzero(np.abs(slope) > 1e-4)
            slopes.append(slope[live])
            activations.append([layer[live] for layer in step.layers])
    if earned:
        layers = [np.concatenate(parts) for parts in zip(*activations, strict=True)]
        slope = np.concatenate(slopes).astype(np.float32) / len(earned)
        adam.step(gradients(network, Rows(layers[0], np.zeros((len(slope), 0), np.int16)), layers, slope))
    return earned
