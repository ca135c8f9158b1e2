"""The 2012 paper's methods against enumeration, and against cases worked out by hand."""

import itertools
import math
import random
import warnings
from collections import Counter

import numpy as np
import pytest

import pithwise
from pithwise import ASRL, Budget, PithwiseWarning, UsageError
from pithwise.methods import ILP, MCKP, Greedy
from pithwise.methods.mckp import word_weights
from pithwise.methods.temporal_difference import GTD2, TD
from pithwise.process.draft import Draft
from pithwise.process.paper_score import PaperScore
from pithwise.summarizer import Summarizer

WORDS = (
    "harbour ferry storm bridge council budget school river market winter "
    "engine signal tunnel garden doctor museum festival railway library forest"
).split()
BUDGETS = [
    Budget.of("words", 22),
    Budget.of("bytes", 170),
    Budget.of("sentences", 3),
    Budget(24, lambda text: len(text.split()) + text.count("\n") ** 2),
]


def sentences(seed, count):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=rng.randint(3, 9))).capitalize() + "." for _ in range(count)]


def make_task(seed, budget=BUDGETS[0], count=10):
    own = sentences(seed, count)
    documents = [" ".join(own[: count // 2]), " ".join(own[count // 2 :])]
    return Summarizer(budget=budget, language="en", method="lead").task(documents)


def optimum(task, objective):
    units, budget = task.source.units, task.budget
    sizes = [budget.limit] if budget.is_exact else range(1, 8)
    drafts = (Draft(some, None, budget) for size in sizes for some in itertools.combinations(units, size))
    return max(objective(draft) for draft in drafts if draft.used <= budget.limit)


def variety(draft):
    """No sum over sentences: distinct words, squared, and best in three sentences."""
    return len(set(draft.text.lower().replace(".", "").split())) ** 2 / (1 + abs(len(draft) - 3))


@pytest.mark.parametrize("budget", BUDGETS)
@pytest.mark.parametrize("seed, weight", [(0, 0.9), (1, 0.5), (2, 0.2)])
def test_ilp_matches_enumeration(seed, weight, budget):
    task = make_task(seed, budget)
    score = PaperScore(task.source, weight=weight)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        units = ILP(relevance_weight=weight).choose(task).units
    assert score(units) == pytest.approx(optimum(task, score))


@pytest.mark.parametrize("budget", BUDGETS)
@pytest.mark.parametrize("seed", range(2))
def test_mckp_matches_enumeration(seed, budget):
    task = make_task(seed, budget)
    score = PaperScore(task.source)
    weights = word_weights(score)

    def coverage(units):
        return sum(weights[term] for term in {term for unit in units for term in score.tfidf.vector(unit)[0]})

    assert coverage(MCKP().choose(task).units) == pytest.approx(optimum(task, coverage))


def test_mckp_prefers_what_documents_agree_on():
    documents = [f"The {word} is new. Storms shut harbour gate {n}." for n, word in enumerate(WORDS[3:8])]
    documents = [text.replace("is new", verb) for text, verb in zip(documents, WORDS[10:], strict=False)]
    assert pithwise.summarize(documents, method="mckp", sentences=1).text.startswith("Storms")


@pytest.mark.parametrize("method", [ILP, MCKP])
@pytest.mark.parametrize("budget", BUDGETS)
def test_running_out_of_time_warns_and_still_summarizes(method, budget):
    with pytest.warns(PithwiseWarning, match="did not prove"):
        summary = pithwise.summarize(" ".join(sentences(0, 30)), method=method(time_limit=0), budget=budget)
    assert budget.limit / 2 < summary.length.used <= budget.limit


def test_greedy_skips_or_stops_at_an_overflow():
    text = "Storms shut harbours. Ferries waited beside bridges, tunnels, markets and museums. Doctors left."
    assert pithwise.summarize(text, words=6, method="greedy").text == "Storms shut harbours.\nDoctors left."
    assert pithwise.summarize(text, words=6, method=Greedy(skip=False)).text == "Storms shut harbours."


def test_greedy_avoids_a_near_copy():
    documents = ["Storms shut the harbour.", "A storm shuts harbours.", "Doctors left town."]
    assert "Doctors" not in pithwise.summarize(documents, sentences=2, method=Greedy(relevance_weight=1)).text
    assert "Doctors" in pithwise.summarize(documents, sentences=2, method=Greedy(relevance_weight=0.5)).text


@pytest.mark.parametrize("method", ["asrl", "greedy", "ilp", "mckp"])
def test_a_query_steers_and_an_unmatched_one_does_not(method):
    text = " ".join([*sentences(0, 12), "The insurer pays for every flooded cellar."])
    plain, asked, unmatched = (
        pithwise.summarize(text, method=method, words=12, query=query).text
        for query in (None, "Who pays for cellars?", "Any zebras?")
    )
    assert "insurer" in asked
    assert "insurer" not in plain
    assert unmatched == plain


@pytest.mark.parametrize("reward", [None, variety])
def test_asrl_comes_close_to_the_optimum(reward):
    shares = []
    for seed in range(5):
        task = make_task(seed)
        objective = reward or PaperScore(task.source)
        shares.append(objective(ASRL(reward=reward).choose(task).units) / optimum(task, objective))
    assert min(shares) > 0.85
    assert np.mean(shares) > 0.95


def test_the_learned_values_alone_come_close_to_the_optimum():
    shares = []
    for seed in range(4):
        task = make_task(seed)
        score = PaperScore(task.source)
        shares.append(
            score(ASRL(learning_rate=0.01, keep_best=False).choose(task).units) / optimum(task, score)
        )
    assert np.mean(shares) > 0.9


@pytest.mark.parametrize("settings", [{}, {"learner": "gtd2"}, {"radial_bases": 3}, {"discount": 0.99}])
def test_rewards_rise(settings):
    rewards = ASRL(**settings).choose(make_task(0, count=80)).rewards
    assert len(rewards) == 300
    assert np.mean(rewards[-30:]) > 1.1 * np.mean(rewards[:30])


def test_a_long_summary_is_no_worse_than_any_episode():
    task = make_task(0, Budget.of("words", 200), count=80)
    choice = ASRL(60).choose(task)
    assert PaperScore(task.source)(choice.units) >= max(choice.rewards) - 1e-9


def test_td_updates_match_a_case_worked_by_hand():
    learner = TD(2, discount=0.5, trace_decay=0.8)
    learner.theta[:] = [1, 2]
    # δ = 0 + 0.5 × 3 − 1 = 0.5, e = (1, 0)
    learner.update(np.array([1.0, 0]), 0, np.array([1.0, 1]), rate=0.1)
    assert learner.theta == pytest.approx([1.05, 2])
    # δ = 4 + 0 − 3.05 = 0.95, e = 0.4 × (1, 0) + (1, 1)
    learner.update(np.array([1.0, 1]), 4, np.zeros(2), rate=0.1)
    assert learner.theta == pytest.approx([1.05 + 0.095 * 1.4, 2 + 0.095])


def test_gtd2_update_matches_a_case_worked_by_hand():
    learner = GTD2(2, discount=0.5, trace_decay=0)
    learner.theta[:], learner.w[:] = [1, 2], [2, 0]
    # δ = 1 + 0.5 × 2 − 1 = 1 and φ·w = 2; θ moves along φ − γφ', and w by δ − φ·w.
    learner.update(np.array([1.0, 0]), 1, np.array([0, 1.0]), rate=0.01)
    assert learner.theta == pytest.approx([1.02, 1.99])
    assert learner.w == pytest.approx([1.9, 0])


def test_selection_is_boltzmann():
    """With θ fixed at 0, an addition has Q = 0 and stopping has the score."""
    task = Summarizer(words=9, method="lead").task(["Storms shut harbours.", "Doctors left town."])
    one = PaperScore(task.source)(task.source.units[:1])
    method = ASRL(3000, learning_rate=0, temperature=2, cooling=1, keep_best=False)
    stopped = np.isclose(method.choose(task).rewards, one).mean()
    assert stopped == pytest.approx(math.exp(one / 2) / (math.exp(one / 2) + 1), abs=0.03)


def test_skipping_hopeless_stops_changes_no_episode():
    task = make_task(3, count=60)
    assert ASRL(keep_best=False).choose(task).rewards == pytest.approx(
        ASRL(keep_best=True).choose(task).rewards
    )


@pytest.mark.parametrize("budget", BUDGETS)
def test_a_reward_sees_each_summary_once_and_within_budget(budget):
    seen = Counter()

    def reward(draft):
        assert draft
        assert draft.used <= budget.limit
        seen[draft.text] += 1
        return len(draft.text)

    ASRL(40, reward=reward).choose(make_task(0, budget))
    assert set(seen.values()) == {1}


def test_the_scale_of_a_reward_does_not_matter():
    task = make_task(1, count=30)
    small, large = (ASRL(60, reward=lambda d, k=k: k * variety(d)).choose(task) for k in (2**-20, 2**20))
    assert small.units == large.units
    assert [reward * 2**40 for reward in small.rewards] == large.rewards


def test_a_reward_may_prefer_less_than_all_that_fits():
    method = ASRL(30, reward=lambda draft: -len(draft.text))
    assert (
        pithwise.summarize("Storms shut harbours. Doctors left.", words=99, method=method).text
        == "Doctors left."
    )


@pytest.mark.parametrize("budget", BUDGETS)
def test_the_literal_penalty_is_paid_but_the_summary_fits(budget):
    choice = ASRL(60, overflow_penalty=1).choose(make_task(0, budget, count=60))
    assert -1 in choice.rewards
    assert 0 < choice.units.used <= budget.limit


@pytest.mark.parametrize("learner", ["td", "gtd2"])
def test_large_features_do_not_diverge(learner):
    method = ASRL(60, features=lambda draft: [1e4 * len(draft.text), 1], learner=learner, keep_best=False)
    with np.errstate(over="raise", invalid="raise"):
        assert method.choose(make_task(0)).units


def test_compression_is_an_action():
    # Two whole sentences overflow, but a half and a whole fit.
    text = " ".join(f"It was then that storms shut all of harbour {n}." for n in range(4))
    summary = pithwise.summarize(text, words=17, method="asrl", compress=True)
    assert any(sentence.shortened for sentence in summary.sentences)
    for sentence in summary.sentences:
        assert sentence.text == " ".join(text[start:end] for start, end in sentence.spans)


@pytest.mark.parametrize(
    "settings",
    [
        {"episodes": 0}, {"episodes": 2.5}, {"learning_rate": math.nan}, {"discount": 2}, {"learner": "q"},
        {"reward": "rouge"}, {"edits": len}, {"overflow_penalty": -1}, {"reward": lambda draft: None},
        {"features": lambda draft: [1] * (len(draft) + 1)}, {"features": lambda draft: "long"},
        {"features": lambda draft: [math.inf]}, {"edits": [lambda draft: "shorter"]},
    ],
)  # fmt: skip
def test_a_wrong_setting_is_named(settings):
    with pytest.raises(UsageError, match=next(iter(settings)).removesuffix("s")):
        ASRL(**settings).choose(make_task(0))
