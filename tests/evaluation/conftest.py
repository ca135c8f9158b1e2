import json

import pytest

TOWNS = ["Arlow", "Brenby", "Corven", "Dunmere", "Elsham", "Farrow"]


@pytest.fixture
def examples():
    """Two questions on each of six stories."""
    return [
        {
            "id": f"{town}-{number}",
            "query": query,
            "documents": [
                f"The ferry from {town} will stop running in winter. "
                f"Repairs to the pier will cost the council {index + 2} million. "
                "Traders fear that they will lose their customers. A bus will take its place."
            ],
            "references": [reference, f"{town} loses its ferry{' for a while' * index}."],
        }
        for index, town in enumerate(TOWNS)
        for number, (query, reference) in enumerate(
            [
                ("What stops?", "The ferry stops running in winter."),
                ("Who pays?", "The council pays for repairs."),
            ]
        )
    ]


@pytest.fixture
def write_records(tmp_path):
    def write(name, records):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture
def corpus(write_records, examples):
    return write_records("ferries.jsonl", examples)
