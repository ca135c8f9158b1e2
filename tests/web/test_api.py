import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import pithwise

TEXTS = [
    "The mill 🌾 reopened in May. It grinds rye for nine bakeries. The wheel was rebuilt in oak.",
    "Repairs to the mill cost 40,000 euros. A county grant paid for most of the repairs. Tours follow.",
]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"words": 15, "query": "Who paid for the repairs?"},
        {"sentences": 2, "method": "asrl", "seed": 3},
        {"bytes": 90, "method": "lead", "language": "en"},
        {"chars": 80, "compress": True},
        {"ratio": 1, "units": "paragraphs", "query": None},
    ],
)
def test_the_answer_is_the_librarys(server, options):
    assert (
        server.summarize(documents=TEXTS, **options).json() == pithwise.summarize(TEXTS, **options).to_dict()
    )


def test_a_document_may_have_a_name_and_a_string_is_never_a_path(server, tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("This stays on the disk.")
    answer = server.summarize(
        documents=[str(note), {"text": "Named text.", "name": str(note)}], ratio=1
    ).json()
    assert answer["summary"] == f"{note}\nNamed text."
    assert [sentence["source"] for sentence in answer["sentences"]] == [None, str(note)]


def test_a_lone_surrogate_comes_back_as_it_was_sent(server):
    body = json.dumps({"documents": ["Half an emoji \ud83d is here."]})
    answer = server.client.post("/v1/summarize", content=body, headers={"Content-Type": "application/json"})
    assert answer.json()["summary"] == "Half an emoji \ud83d is here."


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 422, "documents: field required"),
        ([], 422, "the body"),
        ({"documents": "one text"}, 422, "documents: input should be a valid list"),
        ({"documents": []}, 422, "no words"),
        ({"documents": [" \n"]}, 422, "no words"),
        ({"documents": [7]}, 422, "documents.0: input should be a valid string"),
        ({"documents": [{"text": "A text.", "path": "a.txt"}]}, 422, "documents.0.path: unknown field"),
        ({"documents": TEXTS, "word": 5}, 422, "word: unknown field"),
        ({"documents": TEXTS, "words": 0}, 422, "words must be"),
        ({"documents": TEXTS, "words": True}, 422, "words: input should be a valid integer"),
        ({"documents": TEXTS, "words": 10**400}, 422, "words: input should be less"),
        ({"documents": TEXTS, "ratio": float("nan")}, 422, "ratio must be"),
        ({"documents": TEXTS, "words": 5, "bytes": 5}, 422, "one budget"),
        ({"documents": TEXTS, "method": "best"}, 422, "unknown method"),
        ({"documents": TEXTS, "method": "reinforce"}, 422, "policy file"),
        ({"documents": TEXTS, "language": "../en"}, 422, "language must be"),
        ({"documents": TEXTS, "policy": "mine.safetensors"}, 422, "start the server with --policy"),
        ({"documents": TEXTS, "tokens": 9, "tokenizer": "t.json"}, 422, "start the server with --tokenizer"),
        ({"documents": TEXTS, "tokens": 9}, 422, "--tokenizer"),
        ({"documents": ["A text."] * 1001}, 413, "1,001 documents"),
        ({"documents": TEXTS, "query": "why " * 600}, 413, "query"),
        ("{broken", 400, "not JSON"),
        ("", 422, "the body"),
        ("[" * 100_000, 400, "parsing the body"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_wrong_request_gets_its_cause(server, body, status, cause):
    content = body if isinstance(body, str) else json.dumps(body)
    answer = server.client.post(
        "/v1/summarize", content=content, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == status
    assert cause in answer.json()["error"]


def test_other_errors_are_json_too(server):
    client = server.client
    answers = [
        client.get("/nothing"),
        client.get("/static/server.py"),
        client.get("/v1/summarize"),
        client.post("/v1/summarize", data={"documents": "A form."}),
        client.post("/v1/upload", json={}),
        client.post(
            "/v1/upload", content="no parts", headers={"Content-Type": "multipart/form-data; boundary=b"}
        ),
    ]
    assert [answer.status_code for answer in answers] == [404, 404, 405, 415, 415, 400]
    assert all(answer.json()["error"] for answer in answers)


def test_uploads_are_read_as_files_are(server, tmp_path, monkeypatch):
    files = {
        "mill.md": f"# The mill\n\n**News.** {TEXTS[0]}".encode(),
        "cost.txt.gz": gzip.compress(TEXTS[1].encode()),
    }
    monkeypatch.chdir(tmp_path)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    parts = [("files", file) for file in files.items()]
    answer = server.client.post(
        "/v1/upload", files=parts, data={"sentences": "3", "query": "cost", "words": ""}
    )
    assert answer.json() == pithwise.summarize(map(pithwise.read, files), sentences=3, query="cost").to_dict()


@pytest.mark.parametrize(
    ("file", "fields", "status", "cause"),
    [
        (("scan.png", b"\x89PNG\r\n\x1a\n" + bytes(99)), {}, 422, "scan.png: this is an image"),
        (("cut.pdf", b"%PDF-1.7\n1 0 obj"), {}, 422, "cut.pdf: "),
        (("empty.txt", b""), {}, 422, "empty.txt: "),
        (("a.txt", b"Some words."), {"words": "many"}, 422, "words: "),
        (("a.txt", b"Some words."), {"policy": "mine"}, 422, "--policy"),
        (("long.gz", gzip.compress(b"word " * 2_000_000)), {}, 413, "--max-chars"),
    ],
)
def test_a_wrong_upload_gets_its_cause(server, file, fields, status, cause):
    answer = server.client.post("/v1/upload", files={"files": file}, data=fields)
    assert answer.status_code == status
    assert cause in answer.json()["error"]


def test_a_pdf_upload_cites_its_page(server):
    figures = pytest.importorskip("matplotlib.figure")
    figure, pdf = figures.Figure(), io.BytesIO()
    figure.text(0.1, 0.5, "The mill reopened in May.")
    figure.savefig(pdf, format="pdf")
    [sentence] = server.client.post("/v1/upload", files={"files": ("mill.pdf", pdf.getvalue())}).json()[
        "sentences"
    ]
    assert (sentence["text"], sentence["location"]["page"]) == ("The mill reopened in May.", 1)


def test_health_and_openapi(server):
    assert server.client.get("/healthz").json() == {"status": "ok", "version": pithwise.__version__}
    described = server.client.get("/openapi.json").json()
    assert set(described["paths"]) == {"/v1/summarize", "/v1/upload", "/healthz"}
    schemas, answer = described["components"]["schemas"], server.summarize(documents=TEXTS).json()
    assert set(schemas["SummaryAnswer"]["properties"]) == set(answer)
    assert set(schemas["Sentence"]["properties"]) == set(answer["sentences"][0])


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:{port}", 200),
        ("Host", "[::1]:{port}", 200),
        ("Host", "site.example:{port}", 403),
        ("Host", "localhost.site.example", 403),
        ("Host", "site.example@localhost", 403),
        ("Origin", "http://127.0.0.1:{port}", 200),
        ("Origin", "http://site.example:{port}", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
    ],
)
def test_foreign_host_and_origin_headers_are_refused(server, header, value, status):
    headers = {header: value.format(port=server.client.base_url.port)}
    assert server.client.get("/", headers=headers).status_code == status
    assert (
        server.client.post("/v1/summarize", json={"documents": TEXTS}, headers=headers).status_code == status
    )


def test_concurrent_clients_each_get_their_own_answer(server):
    texts = [f"Crate {number} holds pears." for number in range(64)]
    with ThreadPoolExecutor(32) as clients:
        assert (
            list(clients.map(lambda text: server.summarize(documents=[text]).json()["summary"], texts))
            == texts
        )
