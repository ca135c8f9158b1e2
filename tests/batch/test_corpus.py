import bz2
import csv
import gzip
import io
import json
import lzma
import random
import tracemalloc
from dataclasses import replace

import pytest

from pithwise import InputError, UsageError
from pithwise.batch import BadRecord, Columns, Example, read_corpus, scan_corpus
from pithwise.readers import Limits

EXAMPLES = [
    Example("a", ['The café opened in May, late; Müller said "never again".'], "When?", ["It opened."]),
    Example("b", ["Rain fell all week.\n\nThe ferry to Besançon stopped."], None, ["No ferry."]),
    Example("007", ["Tolls rise by 3,5 percent."], "What rises?", []),
]
RECORDS = [
    {"id": e.id, "query": e.query, "documents": e.documents, "references": e.references} for e in EXAMPLES
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def table(separator=",", header=("id", "text", "question", "summary"), **options):
    text = io.StringIO()
    rows = [[e.id, *e.documents, e.query, *e.references] for e in EXAMPLES]
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows([header, *rows])
    return text.getvalue()


@pytest.fixture
def save(tmp_path):
    def write(content, name="corpus"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


FORMS = {
    "lines": LINES,
    "blank lines": "\n \n" + LINES.replace("\n", "\n\n"),
    "no last line end": LINES.rstrip(),
    "files joined": LINES.replace("\n", "\n\ufeff", 1),
    "keys in another case": LINES.replace('"documents"', '"Documents"').replace('"id"', '"ID"'),
    "array": json.dumps(RECORDS, ensure_ascii=False),
    "indented array": json.dumps(RECORDS, indent=2),
    "array of lines": "[" + ",\n".join(map(json.dumps, RECORDS)) + "]",
    "array under a key": json.dumps({"version": 2, "data": RECORDS, "count": 3}, indent=1),
    "indented records": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "commas": table(),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "title": "Articles\nExported by the library, 2024\n\n" + table(),
    "padded title and empty rows": "Report;;;\n;;;\n" + table(";") + ";;;\n\n",
    "separator line": "sep=;\n" + table(";"),
    "header in another case": table(header=(" ID", "Text ", "QUESTION", "Summary")),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_corpus_as_people_save_it_reads_as_the_clean_one(save, form):
    text = FORMS[form]
    saved = [text.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")]
    saved += [text.replace("\n", ending).encode() for ending in ("\r\n", "\r")]
    saved += [packer.compress(text.encode()) for packer in (gzip, lzma, bz2)]
    saved.append(text.replace("\ufeff", "").encode("cp1252"))
    for content in saved:
        assert list(read_corpus(save(content))) == EXAMPLES


def test_parquet(tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    path = tmp_path / "corpus"
    pq.write_table(pa.Table.from_pylist(RECORDS), path, row_group_size=2)
    assert list(read_corpus(path)) == EXAMPLES
    with pytest.raises(InputError, match="no column 'story'"):
        list(read_corpus(path, Columns(text="story")))
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="corpus: the Parquet file is corrupt"):
        list(read_corpus(path))


@pytest.mark.parametrize("indent", [None, 2])
def test_bioasq_gives_its_snippets_and_never_its_addresses(save, indent):
    question = {"id": "q", "body": "Is it safe?", "type": "yesno", "documents": ["pubmed/1"]}
    answered = question | {"snippets": [{"text": "It is."}, {"text": "Mostly."}], "ideal_answer": "Yes."}
    content = json.dumps({"questions": [answered, question | {"snippets": []}, question]}, indent=indent)
    good, *bad = scan_corpus(save(content))
    assert good == Example("q", ["It is.", "Mostly."], "Is it safe?", ["Yes."], {"type": "yesno"})
    assert [type(record) for record in bad] == [BadRecord, BadRecord]


def test_named_columns(save):
    columns = Columns(text=["Head line", "story"], reference=["r1", "r2"], query="text", id="key")
    record = {"key": "k", "head_line": "Flood", "story": "It rose.", "text": "How?", "r1": "Up.", "r2": ""}
    for content in (json.dumps(record), ",".join(record) + "\n" + ",".join(record.values())):
        assert list(read_corpus(save(content), columns)) == [
            Example("k", ["Flood", "It rose."], "How?", ["Up."])
        ]
        with pytest.raises(InputError, match=r"no column 'ask' for --query-column; found 'key', 'head_line'"):
            list(read_corpus(save(content), replace(columns, query="ask")))


@pytest.mark.parametrize(
    ("content", "documents"),
    [
        ("text\nHead, body, and foot.\nTwo; three.\n", [["Head, body, and foot."], ["Two; three."]]),
        (
            'id\ttext\n1\t"Stop," she said.\n2\t"Open\n3\tShut.\n',
            [['"Stop," she said.'], ['"Open'], ["Shut."]],
        ),
        (
            'id,text\n1,"[""One."", ""Two.""]"\n2,"[\'Three.\', \'Four.\']"\n',
            [["One.", "Two."], ["Three.", "Four."]],
        ),
        ('id,text\n1,"See:\n{""a"": 1}\nhere."\n', [['See:\n{"a": 1}\nhere.']]),
        ("id,text\n1," + "word " * 50_000, [["word " * 50_000]]),
        ("id,text\n1,One.\nid,text\n2,Two.\n", [["One."], ["Two."]]),
        (
            '{"documents": "One.\u2028Two."}\n{"documents": [{"text": "Three."}]}',
            [["One.\u2028Two."], ["Three."]],
        ),
    ],
    ids=["one column", "unquoted tabs", "lists", "JSON in a cell", "long cell", "two headers", "documents"],
)
def test_awkward_texts(save, content, documents):
    assert [example.documents for example in read_corpus(save(content))] == documents


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"documents": ["cut', "not valid JSON: unterminated string"),
        ("plain words", "not valid JSON"),
        ("[1, 2]", "not a list"),
        ('["Just text."]', "not a list"),
        ('{"documents": ' + "[" * 5000, "not valid JSON"),
        ('{"id": "x"}', "no 'documents' among 'id'"),
        ('{"documents": [" "]}', "no words"),
        ('{"documents": [3]}', "holds a number"),
        ('{"documents": ["A."], "query": 3}', "'query' must be text"),
        ('{"documents": ["A."], "format_version": 2}', "upgrade pithwise"),
        ('{"document": "a.pdf", "text": "A."}', "could be any of 'document', 'text'"),
        ('{"documents": ["' + "long " * 4000 + '"]}', "past the limit of 9,000"),
    ],
    ids=lambda value: value[:24],
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_line_is_named_and_the_rest_go_on(save, line, problem, position):
    lines = LINES.splitlines()
    lines.insert(position, line)
    path, limits = save("\n".join(lines), "c.jsonl"), Limits(9000)
    records = list(scan_corpus(path, limits=limits))
    assert problem in records.pop(position).problem
    assert records == EXAMPLES
    with pytest.raises(InputError, match=rf"c\.jsonl, line {position + 1}: "):
        list(read_corpus(path, limits=limits))


def test_bad_rows_are_named_and_the_rest_go_on(save):
    content = 'Title\nid,text\n1,"Two\nlines."\n2,One, two.\n3,"Not closed\n4,Fine.\n5,"Also fine."\n6,\n'
    records = list(scan_corpus(save(content)))
    assert [record.id for record in records if isinstance(record, Example)] == ["1", "4", "5"]
    bad = [record.origin[-6:] for record in records if isinstance(record, BadRecord)]
    assert bad == ["line 5", "line 6", "line 9"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (json.dumps(RECORDS, indent=1)[:-2], "line 29: the JSON array is cut short"),
        (json.dumps(RECORDS, indent=1).replace('"b"', "b"), "line 13: not valid JSON"),
        (json.dumps(RECORDS) + " " + json.dumps(RECORDS), "more follows"),
        (gzip.compress(LINES.encode())[:-12], "corrupt or cut short"),
        (lzma.compress(LINES.encode())[:-30], "corrupt or cut short"),
        ("id,kind,story\n1,article,It rained.\n", "no 'documents' among 'id', 'kind', 'story'"),
        ("text,text\nOne.,Two.\n", "two columns are named 'text'"),
        (
            "The river rose all week and the ferry stopped running on the Friday before the fair.\n",
            "not a corpus",
        ),
        (b"PK\x03\x04rest", "save the sheet as CSV"),
        (b"\x7fELF\2\1\1" + bytes(99) + bytes(range(256)), "binary"),
    ],
    ids=range(10),
)
def test_a_fault_of_the_whole_file_is_one_error(save, content, problem):
    with pytest.raises(InputError, match=f"corpus[:,] .*{problem}"):
        list(scan_corpus(save(content)))


def test_encodings(save):
    text = "Паром остановился, потому что река поднялась за одну ночь выше старого моста."
    line = json.dumps({"documents": [text]}, ensure_ascii=False) + "\n"
    path = save(line.encode("cp1251"))
    assert next(read_corpus(path)).documents == next(read_corpus(path, encoding="cp1251")).documents == [text]
    assert "not valid utf-8" in next(scan_corpus(path, encoding="utf-8")).problem
    with pytest.raises(UsageError, match="unknown encoding"):
        next(read_corpus(path, encoding="runes"))
    # Far past the part that decides the file's encoding, and beside a line of junk.
    late = save(b'{"documents": ["' + b"a " * 600_000 + b'"]}\n' + line.encode("cp1251"))
    assert list(read_corpus(late))[1].documents == [text]
    assert list(scan_corpus(save(bytes(range(128, 256)) + b"\n" + LINES.encode())))[1:] == EXAMPLES


@pytest.mark.parametrize("form", ["lines", "array", "csv"])
def test_a_large_file_streams(save, form):
    rng = random.Random(0)
    pieces = ["rain " * 40, 'a "b" ', "é\\ ", "\n", "😀, ", "]}"]
    texts = ["x" + "".join(rng.choices(pieces, k=rng.randint(1, 400))) for _ in range(40)] * 70
    if form == "csv":
        content = "text\n" + "".join('"' + text.replace('"', '""') + '"\n' for text in texts)
    else:
        records = [json.dumps({"text": text}) for text in texts]
        content = "\n".join(records) if form == "lines" else f"[{','.join(records)}]"
    path = save(content)
    examples = read_corpus(path)
    next(examples)
    tracemalloc.start()
    try:
        assert all(example.documents == [text] for example, text in zip(examples, texts[1:], strict=True))
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()


def test_damage_never_gives_another_kind_of_error(save):
    rng = random.Random(1)
    survivors = 0
    for _ in range(600):
        content = bytearray(rng.choice(list(FORMS.values())).encode(rng.choice(["utf-8", "utf-8", "utf-16"])))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content))
            content[at : at + rng.randint(0, 9)] = rng.choices(b'"{}[],;\n\\\0\xff\xd8', k=rng.randint(0, 2))
        try:
            survivors += sum(record in EXAMPLES for record in scan_corpus(save(bytes(content))))
        except InputError as error:
            assert "\n" not in str(error)
    assert survivors > 100
