import json

import numpy as np
import pytest

from pithwise.batch import Example

# No question shares a content word with its answer, so the link has to be learnt.
ANSWERS = {
    "When should I arrive?": "Doors open at {} sharp.",
    "What must I pay?": "Tickets cost {} pounds each.",
    "How big is it?": "The hall seats {} hundred people.",
}
NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()


@pytest.fixture(scope="session")
def made_up():
    """Examples of three sentences in any order. The reference is the one that answers the question."""
    random = np.random.default_rng(0)
    examples = []
    for number in range(120):
        sentences = [answer.format(random.choice(NUMBERS)) for answer in ANSWERS.values()]
        text = " ".join(random.permutation(sentences))
        examples.append(Example(number, [text], list(ANSWERS)[number % 3], [sentences[number % 3]]))
    return examples


@pytest.fixture(scope="session")
def made_up_file(made_up, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "hall.jsonl"
    records = (
        {"documents": one.documents, "query": one.query, "references": one.references} for one in made_up
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
