import math
import warnings

import numpy as np
import pytest

from pithwise import Budget, InputError, UsageError
from pithwise.batch import Example

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from pithwise.training.environment import FEATURES, SummaryEnv  # noqa: E402

TEXT = "The ferry leaves at noon. Tickets cost nine pounds for adults. Dogs ride free. The café is shut."
EXAMPLES = [
    Example(1, [TEXT], "What do tickets cost?", ["Tickets cost nine pounds for adults."]),
    Example(2, ["Rain is due tonight.", "Roads may flood by morning."], None, ["Roads may flood."]),
]


def first_word(draft):
    return draft.replace(draft.last.keep([(0, draft.last.text.index(" "))]))


def started(**options):
    env = SummaryEnv(EXAMPLES, max_units=6, **options)
    return env, *env.reset(options={"example": 0})


@pytest.mark.parametrize("options", [{}, {"words": 8, "edits": [first_word]}, {"budget": Budget(math.inf)}])
def test_passes_gymnasiums_checker_without_a_warning(options):
    env = gymnasium.make("pithwise/Summary-v0", corpus=EXAMPLES, max_units=6, **options)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


def test_the_reward_comes_at_the_stop():
    env, observation, info = started(words=8, render_mode="ansi")
    assert info["action_mask"].tolist() == [1, 1, 1, 1, 0, 0, 0]
    assert observation[:, FEATURES.index("query")].argmax() == 1
    observation, reward, done, _, info = env.step(1)
    assert (reward, done, info["action_mask"].tolist()) == (0, False, [0, 0, 0, 0, 0, 0, 1])
    assert observation[:, FEATURES.index("chosen")].tolist() == [0, 1, 0, 0, 0, 0]
    assert observation[0, FEATURES.index("room")] == 0.25
    assert env.step(6)[1:4] == (1.0, True, False)
    assert env.render() == "Tickets cost nine pounds for adults."
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_an_edit_follows_the_units_however_few_they_are():
    env, _, _ = started(edits=[first_word])
    env.step(2)
    assert env.step(6)[4]["summary"] == "Dogs"


def test_illegal_actions_change_nothing_and_cannot_go_on_for_ever():
    env, before, _ = started()
    steps = [env.step(5) for _ in range(13)]
    assert all(np.array_equal(step[0], before) and step[4]["illegal"] for step in steps)
    assert [step[3] for step in steps] == [False] * 12 + [True]


@pytest.mark.parametrize("budget", [{"words": 9}, {"bytes": 45}, {"sentences": 2}, {"ratio": 0.5}])
def test_masked_play_ends_within_the_budget(budget):
    env = SummaryEnv(EXAMPLES, **budget)
    env.action_space.seed(0)
    for seed in range(20):
        (_, info), done = env.reset(seed=seed), False
        while not done:
            observation, _, done, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
            assert observation in env.observation_space and not truncated and not info["illegal"]
        assert env.episode.budget.length(info["summary"]) <= env.episode.budget.limit


def test_a_reward_of_ones_own_needs_no_references():
    corpus = [Example(7, [TEXT])]
    with pytest.raises(InputError, match="example 7: no reference"):
        SummaryEnv(corpus)
    env = SummaryEnv(corpus, reward=lambda draft, example: example.id * len(draft))
    env.reset()
    env.step(0)
    assert env.step(100)[1] == 7


def test_wrong_calls_are_named():
    env, _, _ = started()
    with pytest.raises(UsageError, match="an action"):
        env.step(-1)
    with pytest.raises(UsageError, match="from 0 to 1"):
        env.reset(options={"example": 2})
    with pytest.raises(UsageError, match="max_units"):
        SummaryEnv(EXAMPLES, max_units=0)
