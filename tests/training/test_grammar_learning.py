import numpy as np
import pytest

from pithwise.methods.policy.grammar import Grammar, tokens_of
from pithwise.training.policy.grammar import END_WEIGHT, Sample, gradients, new_grammar


def test_the_grammars_gradients_match_finite_differences():
    batch = [Sample(tokens_of(text), 1, True) for text in ("The tide turned at noon.", "Oslo waits.")]
    draw = np.random.default_rng(0)
    fresh = new_grammar(draw, batch * 4)
    grammar = Grammar(fresh.vocabulary, {name: array.astype(float) for name, array in fresh.weights.items()})

    def loss():
        rows, capitals, ends = grammar.encode([sample.tokens for sample in batch])
        logits = grammar.run(rows, capitals)[2][1:] @ grammar.weights["output"]
        steps = np.arange(len(rows))[:, None]
        weights = (steps < ends) + END_WEIGHT * (steps == ends)
        return (weights * (np.logaddexp(0, logits) - (steps >= 1) * logits)).sum() / len(batch)

    for name, found in gradients(grammar, batch).items():
        before, direction = loss(), draw.normal(size=found.shape)
        grammar.weights[name] += 1e-7 * direction
        assert (loss() - before) / 1e-7 == pytest.approx((found * direction).sum(), rel=1e-3)
