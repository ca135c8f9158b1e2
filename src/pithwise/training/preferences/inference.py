"""Which few of thousands of features explain a few dozen choices.

The model is Bradley and Terry's, with slips: P(a over b) = SLIP + (1 - 2 SLIP) sigmoid(w . (a - b)).
The weights are a sum of single effects: each of a few slots is empty or holds one
feature at one size. Gibbs sampling redraws one slot at a time from all of its candidates at once.
"""

from typing import NamedTuple

import numpy as np

from pithwise.text.terms import Floats, Ints

SLIP = 0.08
SLOTS = 24
SIZES = np.array([-3.0, -1.0, 1.0, 3.0])
SWEEPS, BURN_IN = 120, 20


class Differences(NamedTuple):
    """A sparse matrix with a row for each choice: the better summary's features less the worse one's."""

    rows: Ints
    columns: Ints
    values: Floats


def likelihood(margins: Floats) -> Floats:
    result: Floats = 0.5 + (0.5 - SLIP) * np.tanh(margins / 2)
    return result


def mean_weights(differences: Differences, prior: Floats, random: np.random.Generator) -> Floats:
    """The posterior mean, which is near 0 for a feature that the choices say little about.

    `prior[size, feature]` is the chance that a slot holds that feature at that size; what is left of 1
    is the chance that it is empty.
    """
    rows, columns, values = differences
    features, choices = prior.shape[1], int(rows.max(initial=-1)) + 1
    shifts = SIZES[:, None] * values
    candidates = (np.arange(len(SIZES))[:, None] * features + columns).ravel()
    log_prior = np.log(np.append(prior, 1 - prior.sum()))
    empty = prior.size
    effects = np.zeros((SLOTS, choices))
    totals = np.zeros(empty + 1)
    for sweep in range(SWEEPS):
        for slot in range(SLOTS):
            effects[slot] = 0
            margins = effects.sum(axis=0)[rows]
            gains = np.log(likelihood(margins + shifts) / likelihood(margins))
            log_odds = log_prior + np.bincount(candidates, gains.ravel(), empty + 1)
            chances = np.exp(log_odds - log_odds.max())
            chances /= chances.sum()
            # Summing the chances gives the same mean as counting the draws, with far less noise.
            totals += chances * (sweep >= BURN_IN)
            if (drawn := int(chances.cumsum().searchsorted(random.random()))) < empty:
                size, feature = divmod(drawn, features)
                entries = columns == feature
                effects[slot, rows[entries]] = shifts[size, entries]
    weights: Floats = SIZES @ totals[:-1].reshape(prior.shape) / (SWEEPS - BURN_IN)
    return weights
