"""Policy gradient on a learned reward, less a price on straying from the starting policy.

Only the policy's taste moves: a multiple of the reward's value of each sentence, and a weight for each
style. So few parameters cannot overfit the few texts that a feedback file holds.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pithwise.errors import InputError, UsageError
from pithwise.files import StrPath
from pithwise.methods.loading import resolve_method
from pithwise.methods.policy import Policy
from pithwise.methods.policy.planning import Plan
from pithwise.methods.policy.reading import Reading
from pithwise.methods.policy.shortlist import Appraisal
from pithwise.methods.policy.taste import STYLES, Taste, styles_of
from pithwise.process.budget import Budget
from pithwise.process.episode import Episode
from pithwise.text.source import Source
from pithwise.text.terms import Floats
from pithwise.training.adam import Adam
from pithwise.training.policy.gradient import play
from pithwise.training.preferences.feedback import Preference
from pithwise.training.preferences.reward import fit_reward, generator, read_choices

# The reward given up for each nat of divergence from a starting policy of firmness 1.
KL_PRICE = 0.6
STEPS, RATE = 150, 0.03
# Styles move slower than the reward's multiple, since their gradients are mostly noise.
_STYLE_PACE = 0.2
_TRIALS, _STAIR, _MOST_NOISE = 60, 0.25, 50
_FIRMNESS_RANGE = (1.0, 12.0)
_MOST_INPUTS = 100
# A taste is a value for each sentence, so short episodes teach it as well as long ones.
_MOST_WORDS = 100


class _Input(NamedTuple):
    appraisal: Appraisal  # by the starting policy
    episode: Episode
    basis: Floats  # by sentence: the reward's value of it, then its styles

    def plan(self, liking: Floats) -> Plan:
        self.episode.reset()
        return Plan(
            replace(self.appraisal, bias=(self.appraisal.bias + liking).astype(np.float32)), self.episode
        )


def train_on_feedback(
    path: StrPath, out: StrPath, *, policy: StrPath | Policy | None = None, seed: int = 0
) -> None:
    """Fit a reward to a feedback file, tune `policy` (by default the shipped one) on it, and save that."""
    random, start = generator(seed), resolve_method("policy", policy)
    assert isinstance(start, Policy)
    preferences = read_choices(path)
    if Path(out).exists() and Path(out).samefile(path):
        raise UsageError(f"{out}: the policy would overwrite the feedback; give another --out")
    try:
        tuned = tune(start, fit_reward(preferences, random).taste, preferences, random)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    with Path(path).open("rb") as file:
        credit = {"name": Path(path).name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    replace(tuned, training_data=[*start.training_data, credit]).to_file().save(out)


def tune(
    start: Policy, reward: Taste, preferences: Sequence[Preference], random: np.random.Generator
) -> Policy:
    inputs = _inputs(start, reward, preferences)
    firmness = _firmness(start, inputs, random)
    weights = np.zeros(1 + len(STYLES))
    # The exact answer for a summary of one sentence. The gradient corrects for what a pick crowds out.
    weights[0] = firmness / KL_PRICE
    adam = Adam({"weights": weights})
    for step in range(STEPS):
        adam.rate = RATE * firmness * (1 - step / STEPS)
        given = inputs[random.integers(len(inputs))]
        adam.step({"weights": -_gradient(start, given, weights, KL_PRICE / firmness, random)})
    strength = float(weights[0])
    stems = {stem: strength * weight for stem, weight in reward.stems.items()}
    taste = Taste(strength * reward.style + _STYLE_PACE * weights[1:], stems)
    return replace(start, taste=taste + start.taste if start.taste else taste)


def _inputs(start: Policy, reward: Taste, preferences: Sequence[Preference]) -> list[_Input]:
    """The latest distinct inputs, each at the length at which it was last judged."""
    latest = {(*(each.text for each in choice.documents), choice.query): choice for choice in preferences}
    inputs = []
    for choice in list(latest.values())[-_MOST_INPUTS:]:
        source = Source.parse(choice.documents)
        reading = Reading(source, choice.query, start.values.cue_words)
        episode = Episode(source.units, Budget.of("words", min(choice.words, _MOST_WORDS)))
        basis = np.column_stack([reward.of_sentences(reading), _STYLE_PACE * styles_of(reading)])
        inputs.append(_Input(start.appraise(reading).in_full(), episode, basis))
    return inputs


def _firmness(start: Policy, inputs: Sequence[_Input], random: np.random.Generator) -> float:
    """How large a random liking for each sentence must be to change half of the policy's summaries.

    The same change of summary takes a far larger taste in a decisive policy than in a hesitant one.
    It is found by a staircase: up after a summary that held, and down after one that changed.
    """
    levels = [math.log(_FIRMNESS_RANGE[0] * _FIRMNESS_RANGE[1]) / 2]
    for trial in range(_TRIALS):
        given = inputs[trial % len(inputs)]
        whims = math.exp(levels[-1]) * random.standard_normal(len(given.basis))
        holds = _picks(start, given, whims) == _picks(start, given, np.zeros_like(whims))
        levels.append(min(levels[-1] + (_STAIR if holds else -_STAIR), math.log(_MOST_NOISE)))
    return float(np.clip(np.exp(np.mean(levels[_TRIALS // 4 :])), *_FIRMNESS_RANGE))


def _picks(start: Policy, given: _Input, liking: Floats) -> set[int]:
    given.plan(liking).carry_out(start.pick)
    return set(given.episode.chosen)


def _gradient(
    start: Policy, given: _Input, weights: Floats, price: float, random: np.random.Generator
) -> Floats:
    """REINFORCE, with the other rollouts of the input as the baseline."""
    rollouts = given.plan(given.basis @ weights).opening()
    if rollouts is None:
        return np.zeros_like(weights)
    basis = given.basis[rollouts.shortlist.rows]
    played = play(random, start.actions, rollouts)
    returns = played.chosen @ basis[:, 0]
    scores = np.zeros((len(returns), len(weights)))
    for step in played.steps:
        # A taste decides which sentence is added. When to stop is left to the policy.
        adds = step.actions < len(basis)
        playing, actions = step.playing[adds], step.actions[adds]
        tuned = _normalized(step.log_chances[adds, :-1])
        untuned = _normalized(tuned - basis @ weights)
        returns[playing] -= price * (tuned - untuned)[np.arange(len(actions)), actions]
        scores[playing] += basis[actions] - np.exp(tuned) @ basis
    gradient: Floats = (returns - returns.mean()) @ scores / len(returns)
    return gradient


def _normalized(scores: Floats) -> Floats:
    normalized: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return normalized
