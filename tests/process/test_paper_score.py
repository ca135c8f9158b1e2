import math

import numpy as np
import pytest

from pithwise import Budget
from pithwise.process.episode import Episode
from pithwise.process.naive_compressor import NaiveCompressor
from pithwise.process.paper_features import PaperFeatures
from pithwise.process.paper_score import PaperScore
from pithwise.process.representation import Representation
from pithwise.process.tfidf import TfIdf
from pithwise.text.source import Source

SOURCE = Source.parse(["The storms shut the harbour. A storm, a storm!", "Ferries didn't shut."], "en")


def test_score_matches_a_case_worked_by_hand():
    common, rare = math.log(4 / 2), math.log(4 / 1)
    # The terms are storm, shut, harbour and ferri.
    vectors = np.array([[common, common, rare, 0], [2 * common, 0, 0, 0], [0, common, 0, rare]])
    whole = vectors.sum(axis=0) / np.linalg.norm(vectors.sum(axis=0))
    a, b, c = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    score, units = PaperScore(SOURCE), SOURCE.units
    assert score(units) == pytest.approx(0.9 * ((a + b + c) @ whole + 1 + 1 / 2 + 1) - 0.1 * (a @ b + a @ c))
    assert score(units[1:2]) == pytest.approx(0.9 * (b @ whole + 1 / 2))
    assert score(units[:2]) == pytest.approx(0.9 * ((a + b) @ whole + 1.5) - 0.1 * a @ b)
    assert score.tfidf.similarities(0) == pytest.approx([1, a @ b, a @ c])


def test_features_match_a_case_worked_by_hand():
    episode = Episode(SOURCE.units, Budget.of("words", 18))
    episode.add(0)
    episode.add(1)
    vector = PaperFeatures(PaperScore(SOURCE), episode).of(episode.draft)
    assert sorted(vector[:100]) == [0] * 97 + [1] * 3
    assert vector[100:] == pytest.approx([0.03, 0.02, 9 / 18, 1.5])


@pytest.mark.parametrize("shorten", [False, True])
def test_the_fast_paths_agree_with_features_from_scratch(shorten):
    random = np.random.default_rng(0)
    text = " ".join(
        "The " + " ".join(f"w{n}" for n in random.integers(150, size=12)) + "." for _ in range(30)
    )
    source = Source.parse(text, "en")
    score = PaperScore(source)
    episode = Episode(source.units, Budget.of("bytes", 900), edits=[NaiveCompressor(score.tfidf)])
    features, weights = PaperFeatures(score, episode), random.normal(size=104)
    for number in (7, 2, 20):
        before = features.of(episode.draft)
        numbers = episode.legal_actions()[0]
        expected = Representation.of_additions(features, episode, numbers)
        assert features.of_additions(episode, numbers) == pytest.approx(expected)
        gains = features.gains_of_additions(episode, before, numbers, weights)
        assert gains == pytest.approx((expected - before) @ weights, abs=1e-5)
        episode.add(number)
        assert features.after_addition(episode, before) == pytest.approx(features.of(episode.draft))
        if shorten:
            episode.step(len(source.units))
            assert episode.last.shortened


def test_a_heading_takes_no_position():
    source = Source.parse("Harbour News\n\nStorms shut the harbour. Ferries waited.", "en")
    assert PaperScore(source).priors.tolist() == [0, 1, 0.5]


def test_each_language_has_its_own_stop_words():
    tfidf = TfIdf(Source.parse("Le port et les ports de la ville.", "fr"))
    assert tfidf.count("le de la les", "fr")[1].tolist() == []
    assert tfidf.count("port ports", "fr")[1].tolist() == [2]


def test_an_input_of_stop_words_is_scored_by_position():
    source = Source.parse("It is so. And then it was.", "en")
    assert PaperScore(source)(source.units) == pytest.approx(0.9 * 1.5)


def test_the_naive_compressor_keeps_the_weightiest_half_in_order():
    source = Source.parse("Storms hit ferries, so many more ferries fled storms. Doctors hit town.", "en")
    shortened = NaiveCompressor(TfIdf(source)).shorten(source.units[0])
    assert shortened.text == "Storms ferries, ferries storms."
