import numpy as np
import pytest

from pithwise import Budget
from pithwise.process.episode import Episode
from pithwise.text.source import Source

UNITS = Source.parse("Storms shut the harbour. Ferries waited. Storms shut the bridge today.", "en").units


def legal(episode):
    return np.flatnonzero(episode.legal()).tolist()


def first_two_words(draft):
    return draft.replace(draft.last.keep([(0, len(" ".join(draft.last.text.split()[:2])))]))


def test_only_what_fits_is_offered_and_the_reward_comes_last():
    episode = Episode(UNITS, Budget.of("words", 6), reward=len)
    assert legal(episode) == [0, 1, 2]
    assert episode.step(1) == 0
    assert legal(episode) == [0, 3]
    episode.step(0)
    assert episode.draft.text == "Storms shut the harbour.\nFerries waited."
    assert episode.step(episode.stop_action) == 2
    assert legal(episode) == []


@pytest.mark.parametrize("limit, fits", [(40, True), (39, False)])
def test_the_separator_counts(limit, fits):
    episode = Episode(UNITS, Budget.of("bytes", limit))
    episode.add(0)
    assert episode.fits(1) is fits


def test_an_overflow_leaves_only_the_penalty():
    episode = Episode(UNITS, Budget.of("words", 6), reward=len, overflow_penalty=1)
    episode.add(0)
    episode.add(2)
    assert legal(episode) == [3]
    assert episode.step(3) == -1


def test_an_edit_is_legal_once_after_an_addition_and_makes_no_repeat():
    episode = Episode(UNITS, Budget.of("words", 7), edits=[first_two_words])
    assert 3 not in legal(episode)
    episode.add(0)
    episode.step(3)
    assert (episode.draft.text, legal(episode)) == ("Storms shut", [1, 2, 4])
    episode.add(2)
    assert legal(episode) == [4]


@pytest.mark.parametrize("count, may_drop", [(2, True), (3, False)])
def test_an_edit_leaves_a_count_of_sentences_within_reach(count, may_drop):
    episode = Episode(UNITS, Budget.of("sentences", count), edits=[lambda draft: [draft.last]])
    episode.add(0)
    episode.add(1)
    assert (3 in legal(episode)) is may_drop


def test_a_long_summary_keeps_a_length_that_is_not_additive():
    units = Source.parse(" ".join(f"w{n}" for n in range(300)), "en", "words").units
    budget = Budget(400, lambda text: len(text.split()) + 10 * max(0, text.count("\n") - 70))
    episode = Episode(units, budget, reward=lambda draft: draft.used)
    for number in range(300):
        episode.add(number)
        assert episode.stop_value() <= 400
    assert 380 < episode.stop().used <= 400
