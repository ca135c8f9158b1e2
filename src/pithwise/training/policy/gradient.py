"""The learning rule: REINFORCE on whole summaries, with the other rollouts of an input as the baseline."""

from collections.abc import Callable

import numpy as np

from pithwise.methods.policy.network import Network, Rows
from pithwise.methods.policy.rollouts import Rollouts, action_rows, log_chances
from pithwise.methods.policy.shortlist import PAIR_WEIGHT, Shortlist
from pithwise.text.terms import Floats
from pithwise.training.policy.backprop import gradients
from pithwise.training.policy.lessons import Lesson, reference_counts

ROLLOUTS = 12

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


def policy_gradient(
    random: np.random.Generator,
    network: Network,
    rollouts: Rollouts,
    judge: Judge,
    entropy: float,
    trust: float,
) -> tuple[dict[str, Floats], Floats]:
    """Play `ROLLOUTS` episodes from one start. Returns the loss's gradient and each episode's reward.

    `trust` is the share of the learning signal that comes from the value networks' expected reward,
    which is far less noisy than one input's references.
    """
    rollouts.keep(np.zeros(ROLLOUTS, np.int64))
    shortlist, stop = rollouts.shortlist, len(rollouts.shortlist)
    playing = np.arange(ROLLOUTS)
    chosen, faults, expected = np.zeros((ROLLOUTS, stop), np.float32), np.zeros(ROLLOUTS), np.zeros(ROLLOUTS)
    steps = []
    while len(playing):
        view = rollouts.view()
        layers = network.activations(action_rows(view))
        chances = log_chances(view, layers[-1])
        actions = (chances + random.gumbel(size=chances.shape)).argmax(axis=1)
        steps.append((playing, layers, chances, actions))
        ends = actions == stop
        if ends.any():
            chosen[playing[ends]] = rollouts.chosen[ends]
            faults[playing[ends]], expected[playing[ends]] = (
                rollouts.faults()[ends],
                rollouts.expected_reward()[ends],
            )
            rollouts.keep(~ends)
        rollouts.add(actions[~ends], view.gains[np.flatnonzero(~ends), actions[~ends]])
        playing = playing[~ends]

    rewards = judge(shortlist, chosen) - faults
    signal = (1 - trust) * rewards + trust * expected
    # The floor under the spread keeps an input with near-equal rollouts from shouting.
    advantages = (signal - signal.mean()) / (signal.std() + 0.05)
    slopes = []
    for playing, _, chances, actions in steps:
        probabilities = np.exp(chances)
        slope = probabilities.copy()
        slope[np.arange(len(actions)), actions] -= 1
        surprise = chances - (probabilities * chances).sum(axis=1, keepdims=True)
        slopes.append((slope * advantages[playing, None] + entropy * probabilities * surprise).reshape(-1, 1))
    slope = np.concatenate(slopes).astype(np.float32) / ROLLOUTS
    # Most actions are illegal or all but impossible, and have no gradient to speak of.
    live = np.flatnonzero(np.abs(slope[:, 0]) > 1e-5)
    layers = [np.concatenate(parts)[live] for parts in zip(*(step[1] for step in steps), strict=True)]
    return gradients(
        network, Rows(layers[0], np.zeros((len(live), 0), np.int16)), layers, slope[live]
    ), rewards
