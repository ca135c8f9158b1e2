import pickle
from dataclasses import replace

import numpy as np
import pytest

import pithwise
from pithwise import Budget, InputError, UsageError
from pithwise.methods import Reinforce
from pithwise.methods.reinforce_network import Network
from pithwise.methods.reinforce_settings import Settings
from pithwise.methods.reinforce_vocabulary import Vocabulary
from pithwise.process.budget import UNLIMITED
from pithwise.process.episode import Episode
from pithwise.text.source import Source

SENTENCES = [
    "The river froze in winter.",
    "Skaters crossed the river to the old mill and back before dark.",
    "The mill stood idle.",
    "Ice broke on Sunday.",
]
TEXT, QUERY = " ".join(SENTENCES), "When did the river thaw?"
LONG = " ".join(f"Boat number {number} left the river." for number in range(40))
UNITS = Source.parse(TEXT, "en").units
EXTENDED = {"position": True, "length": True, "similarity": True}


def letters(texts):
    return [[text.count(letter) for letter in "aeiorst"] for text in texts]


def agent(encoder=None, bias=0, seed=0, **settings):
    vocabulary = Vocabulary.fit((text, "en") for text in SENTENCES[:3])
    made = Reinforce.untrained(Settings(**settings), vocabulary, encoder, np.random.default_rng(seed))
    made.weights["output_bias"][:] = bias
    return made


def dense_state(state, number, selected):
    summary, features = state.so_far(selected)
    dense = np.zeros(state.inputs)
    dense[state.rows] = np.concatenate([state.fixed()[number], summary, features[number]])
    return dense


def test_the_state_is_the_papers_five_vectors():
    made = agent()
    state, vocabulary = made.state(UNITS, QUERY, "en"), made.vocabulary

    def tfidf(text):
        [weights], ranks = vocabulary.weigh([text], "en")
        return np.bincount(ranks, weights / np.linalg.norm(weights), state.width + 1)[:-1]

    texts = [SENTENCES[2], TEXT, " ".join(SENTENCES[:2]), SENTENCES[3], QUERY]
    expected = np.concatenate([*map(tfidf, texts), [1]])
    np.testing.assert_allclose(dense_state(state, 2, [0, 1]), expected, atol=1e-6)
    assert made.weights["hidden"].shape == (len(expected), 200)
    assert vocabulary.idf[vocabulary.stems.index("river")] == pytest.approx(1 + np.log(4 / 3))


@pytest.mark.parametrize(
    "settings", [{}, EXTENDED, {"encoder": letters, **EXTENDED}, {"vocabulary": 0, **EXTENDED}]
)
def test_gradients_match_finite_differences_of_a_dense_network(settings):
    made = agent(hidden=5, **settings)
    weights = {name: array.astype(float) for name, array in made.weights.items()}
    state = made.state(UNITS, QUERY, "en")
    network, factors = Network(weights, state), [0.7, -0.2]
    walks = [
        network.walk(Episode(UNITS, UNLIMITED), [-1, 2, 2, -1]),
        network.walk(Episode(UNITS, Budget(10)), [2, 2, -1, 2]),
    ]
    assert [(walk.decided, walk.selected) for walk in walks] == [([0, 1, 2, 3], [1, 2]), ([0, 2, 3], [0, 3])]
    seen = [
        np.array([dense_state(state, n, [m for m in walk.selected if m < n]) for n in walk.decided])
        for walk in walks
    ]

    def loss():
        total = 0
        for walk, states, factor in zip(walks, seen, factors, strict=True):
            logits = np.maximum(states @ weights["hidden"], 0) @ weights["output"] + weights["output_bias"]
            skip = 1 / (1 + np.exp(-logits))
            total -= factor * np.log(np.where(np.isin(walk.decided, walk.selected), 1 - skip, skip)).mean()
        return total

    gradients = network.gradients(walks, factors)
    by_row, gradients["hidden"] = gradients["hidden"], np.zeros_like(weights["hidden"])
    gradients["hidden"][state.rows] = by_row
    for name, array in weights.items():
        numeric = np.zeros_like(array)
        for index in np.ndindex(array.shape):
            array[index] += 1e-6
            above = loss()
            array[index] -= 2e-6
            numeric[index] = (above - loss()) / 2e-6
            array[index] += 1e-6
        assert np.abs(numeric).max() > 1e-3
        np.testing.assert_allclose(gradients[name], numeric, atol=1e-7)


def test_reads_thirty_sentences_and_sets_its_own_length():
    summary = pithwise.summarize(LONG, policy=agent(bias=-50))
    assert summary.text.endswith("number 29 left the river.")
    assert (len(summary.sentences), summary.length.limit) == (30, None)


def test_an_agent_that_skips_everything_gives_its_likeliest_sentence():
    made = agent(bias=5)
    scores = [one.score for one in pithwise.summarize(TEXT, policy=made, sentences=3).sentences]
    [only] = pithwise.summarize(TEXT, policy=made).sentences
    assert only.score == max(scores) < 0.5


@pytest.mark.parametrize("bias", [-50, 0, 50])
def test_a_budget_holds(bias):
    made = agent(bias=bias, **EXTENDED)
    for count in (1, 7, 35):
        assert len(pithwise.summarize(LONG, policy=made, sentences=count).sentences) == count
    for limit in range(1, 30, 2):
        assert 0 < len(pithwise.summarize(TEXT, query=QUERY, policy=made, words=limit).text.split()) <= limit
        squared = Budget(limit**2, lambda text: len(text.split()) ** 2)
        assert 0 < len(pithwise.summarize(TEXT, policy=made, budget=squared).text.split()) <= limit


@pytest.mark.parametrize("text", ["Word", "河水五月结冰。周日冰裂了。", "Odd \ud800 mark. ½."])
@pytest.mark.parametrize("query", [None, "???"])
def test_unknown_words_and_empty_questions_are_harmless(text, query):
    summary = pithwise.summarize(text, query=query, policy=agent(**EXTENDED))
    assert all(0 <= sentence.score <= 1 for sentence in summary.sentences) and summary.text


def test_a_saved_or_pickled_agent_acts_alike(tmp_path):
    made = agent(**EXTENDED)
    made.to_file().save(tmp_path / "p")
    expected = pithwise.summarize(TEXT, query=QUERY, policy=made).to_dict()
    for policy in (tmp_path / "p", pickle.loads(pickle.dumps(made))):
        assert pithwise.summarize(TEXT, query=QUERY, policy=policy).to_dict() == expected


def test_a_file_whose_parts_disagree_is_refused(tmp_path):
    file = agent().to_file()
    for broken in (
        replace(file, settings=file.settings | {"position": True}),
        replace(file, settings=file.settings | {"hidden": "many"}),
        replace(file, tensors=file.tensors | {"idf": np.ones(2, np.float32)}),
        replace(file, tensors={}),
    ):
        broken.save(tmp_path / "p")
        with pytest.raises(InputError, match="not a whole reinforce policy"):
            pithwise.load_policy(tmp_path / "p")


def test_a_policy_knows_its_encoder(tmp_path):
    made = agent(encoder=letters)
    made.to_file().save(tmp_path / "p")
    loaded = Reinforce.load(tmp_path / "p", letters)
    assert pithwise.summarize(TEXT, policy=loaded) == pithwise.summarize(TEXT, policy=made)
    with pytest.raises(InputError, match="encoder was a function"):
        pithwise.load_policy(tmp_path / "p")
    with pytest.raises(InputError, match="not the encoder"):
        Reinforce.load(tmp_path / "p", lambda texts: np.ones((len(texts), 7)))


@pytest.mark.parametrize("returned", [[1.0], [[np.nan]], [[1], [2]], "text", None])
def test_a_faulty_encoder_is_named(returned):
    with pytest.raises(UsageError, match="one vector of finite numbers for each text"):
        agent(encoder=lambda texts: returned)
