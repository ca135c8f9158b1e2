"""Acting: the policy's chances over actions, and a beam search by them."""

import numpy as np

from pithwise.methods.policy.network import Network, Rows
from pithwise.methods.policy.rollouts import ILLEGAL, Rollouts, View
from pithwise.text.terms import Floats

# Against a summary's log-probability, when the beam's best is picked.
_REWARD_WEIGHT, _TASTE_WEIGHT = 250.0, 1.0
# A log-probability below this marks a last resort that is not needed yet.
_OUT_OF_THE_QUESTION = -20
# One reward for many picks teaches little about each, so past this many tokens the network's say fades
# toward greedy coverage.
_FULL_SAY = 45


def action_rows(view: View) -> Rows:
    features = view.features.reshape(-1, view.features.shape[2])
    return Rows(features, np.zeros((len(features), 0), np.int16))


def log_chances(view: View, output: Floats) -> Floats:
    """The policy: a softmax over the prior plus the network's output."""
    scores = view.prior + output.reshape(view.prior.shape)
    scores -= scores.max(axis=1, keepdims=True)
    result: Floats = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    return result


def search(network: Network, rollouts: Rollouts, width: int) -> list[int]:
    """The candidates of the best summary that a beam finds, in the order that they were picked.

    Summaries are ranked by the policy's log-probability plus their expected reward.
    """
    goal = rollouts.goal
    stop, say = len(rollouts.shortlist), min(1.0, _FULL_SAY / goal.tokens)
    paths: list[list[int]] = [[]]
    totals, best, best_merit = np.zeros(1), paths[0], -np.inf
    while paths:
        view = rollouts.view()
        chances = log_chances(view, say * network(action_rows(view)))
        totals = totals[:, None] + chances
        bias = rollouts.chosen @ rollouts.shortlist.appraisal.bias[rollouts.shortlist.rows]
        merits = np.where(chances[:, stop] > _OUT_OF_THE_QUESTION, totals[:, stop], ILLEGAL)
        merits = merits + _REWARD_WEIGHT * rollouts.expected_reward() + _TASTE_WEIGHT * bias
        if goal.must_fill:
            merits -= _REWARD_WEIGHT * rollouts.shortfall
        if merits.max() > best_merit:
            best, best_merit = paths[merits.argmax()], merits.max()
        # Orders that reach the same set pool their probability.
        reached: dict[frozenset[int], list[float]] = {}
        for cell in np.argsort(-totals[:, :stop], axis=None, kind="stable")[: 3 * width].tolist():
            path, action = divmod(cell, stop)
            if chances[path, action] > _OUT_OF_THE_QUESTION:
                entry = reached.setdefault(frozenset([*paths[path], action]), [-np.inf, path, action])
                entry[0] = np.logaddexp(entry[0], totals[path, action])
        kept = np.array(sorted(reached.values(), key=lambda entry: -entry[0])[:width]).reshape(-1, 3)
        totals, (parents, actions) = kept[:, 0], kept[:, 1:].T.astype(np.int64)
        paths = [
            [*paths[parent], action]
            for parent, action in zip(parents.tolist(), actions.tolist(), strict=True)
        ]
        rollouts.keep(parents)
        rollouts.add(actions, view.gains[parents, actions])
    return best
