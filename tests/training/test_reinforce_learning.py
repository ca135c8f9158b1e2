import numpy as np
import pytest

import pithwise
from pithwise.batch import Example
from pithwise.training import train
from pithwise.training.learner import Setup
from pithwise.training.reinforce import ReinforceLearner, exploration

AGENT = {"method": "reinforce", "language": "en"}


@pytest.mark.parametrize(("episodes", "settings"), [(8000, {}), (4000, {"baseline": True})])
def test_learns_to_answer_the_question(made_up, tmp_path, episodes, settings):
    result = train(made_up[:90], tmp_path / "p", episodes=episodes, **AGENT, **settings)
    assert result.dev_scores[0] < 0.6
    assert result.best_score > 0.95
    policy = pithwise.load_policy(tmp_path / "p")
    answers = [pithwise.summarize(one.documents, query=one.query, policy=policy).text for one in made_up[90:]]
    assert np.mean([[text] == one.references for text, one in zip(answers, made_up[90:], strict=True)]) > 0.9


def test_exploration_decays_as_in_the_paper():
    assert [exploration(episode) for episode in (0, 3000, 9000)] == pytest.approx([0.2, 0.1, 0.05])


@pytest.mark.parametrize("done", [0, 9000])
def test_an_agent_sure_to_skip_still_selects_at_the_papers_rate(done):
    example = Example(1, ["Snow fell."], None, ["No match here.", "Snow fell."])
    learner = ReinforceLearner(Setup([example], [example], language="en"), hidden=2, learning_rate=0)
    learner.agent.weights["output_bias"][:] = 50
    random, p = np.random.default_rng(0), exploration(done)
    rewards = [learner.learn(random, done, 10**6)[0] for _ in range(3000)]
    assert set(rewards) == {0, 1}
    assert np.mean(rewards) == pytest.approx(p / (1 + 2 * p), rel=0.18)


def test_the_vocabulary_comes_from_training_examples_alone(made_up):
    dev = [Example(1, ["Zebras graze."], "Which zebras?", ["Zebras graze."])]
    stems = ReinforceLearner(Setup(made_up[:9], dev, language="en")).agent.vocabulary.stems
    assert {"ticket", "pay"} <= set(stems)
    assert "zebra" not in stems


def test_an_update_touches_only_the_rows_of_the_examples_words():
    examples = [
        Example(n, [text], None, [text]) for n, text in enumerate(["Snow fell.", "Bells rang twice."])
    ]
    learner = ReinforceLearner(Setup(examples, examples, language="en"))
    before, random = learner.agent.weights["hidden"].copy(), np.random.default_rng(0)
    while not learner.learn(random, 0, 1)[0]:
        pass
    moved = np.flatnonzero((learner.agent.weights["hidden"] != before).any(axis=1))
    stems = learner.agent.vocabulary.stems
    words = {stems[row % len(stems)] for row in moved if row < 5 * len(stems)}
    assert words in ({"snow", "fell"}, {"bell", "rang", "twice"})


def test_a_budget_holds_in_training(made_up, tmp_path):
    # Six words hold one sentence, which is the answer or shares at most a number with it.
    limited = train(made_up, tmp_path / "p", episodes=200, words=6, **AGENT)
    assert not any(0.25 < reward < 1 for reward in limited.rewards)
    assert any(0.25 < reward < 1 for reward in train(made_up, tmp_path / "p", episodes=200, **AGENT).rewards)
