"""The limits, and the server's life from start to kill."""

import json
import random
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor, as_completed

import psutil
import pytest

QUICK = {"documents": ["The tide turns at six."]}
WORDS = random.Random(0).choices([f"w{number}" for number in range(5000)], k=30_000)
# Minutes of work: 300 episodes, each of thousands of steps.
ENDLESS = {"documents": [" ".join(WORDS)], "units": "words", "words": 4000, "method": "asrl"}


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def ends(process):
    for _ in range(600):
        try:
            if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@pytest.fixture(scope="module")
def small(serving):
    flags = ["--max-body", 400_000, "--max-chars", 200_000, "--max-seconds", 2, "--max-queue", 1]
    with serving(*flags) as started:
        yield started


def test_a_large_body_is_refused_however_it_is_sent(small):
    body = json.dumps({"documents": ["word " * 2_000_000]}).encode()
    headers = {"Content-Type": "application/json"}
    for content in (body, iter([body])):
        answer = small.client.post("/v1/summarize", content=content, headers=headers)
        assert (answer.status_code, "--max-body" in answer.json()["error"]) == (413, True)
    # urllib reads nothing until it has sent everything, and asks for the connection to be closed.
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="413"):
        direct.open(urllib.request.Request(f"{small.url}/v1/summarize", body, headers))


def test_text_is_counted_over_all_documents(small):
    half = "word " * 25_000
    assert small.summarize(documents=[half, half]).status_code == 413
    assert small.client.post("/v1/upload", files=[("files", ("a.txt", half))] * 2).status_code == 413


def test_a_full_queue_refuses_and_endless_work_is_stopped(small):
    with ThreadPoolExecutor(3) as clients:
        sent = [clients.submit(small.summarize, **ENDLESS) for _ in range(3)]
        refused, *stopped = (future.result() for future in as_completed(sent))
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert [(answer.status_code, "--max-seconds" in answer.text) for answer in stopped] == [(413, True)] * 2
    assert small.summarize(**QUICK).status_code == 200


def test_a_worker_that_died_is_replaced(small):
    [worker] = workers_of(small)
    worker.kill()
    assert ends(worker)
    assert small.summarize(**QUICK).status_code == 200


def test_slow_requests_block_nothing_and_end_with_their_client_or_server(serving):
    with serving("--workers", 2, "--max-seconds", 600) as server:
        body = json.dumps(ENDLESS)
        head = f"POST /v1/summarize HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"

        def start_slow_request():
            connection = socket.create_connection(("127.0.0.1", server.client.base_url.port))
            connection.sendall(f"{head}Content-Type: application/json\r\n\r\n{body}".encode())
            return connection

        with start_slow_request(), start_slow_request():
            for _ in range(3):
                assert server.client.get("/").status_code == 200
                assert server.summarize(**QUICK).status_code == 200
        assert server.summarize(**QUICK, method="asrl").status_code == 200

        with start_slow_request():
            server.summarize(**QUICK)
            workers = workers_of(server)
            server.process.kill()
            assert len(workers) == 2 and all(map(ends, workers))


def test_the_tokenizer_is_set_at_the_start_nothing_is_stored_and_ctrl_c_is_quiet(serving, tmp_path):
    tokenizers = pytest.importorskip("tokenizers")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    with serving("--tokenizer", "tokenizer.json", cwd=tmp_path, stderr=subprocess.PIPE) as server:
        assert server.summarize(**QUICK, tokens=9).json()["length"] == {
            "unit": "tokens",
            "used": 6,
            "limit": 9,
        }
        assert server.client.post("/page/choice", json={"pair": "any", "better": 0}).status_code == 404
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(), server.process.stderr.read()) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["tokenizer.json"]


def test_a_wrong_start_gets_one_line(cli, server, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Buy flour.")
    for flags, status, cause in [
        (["--port", server.client.base_url.port], 1, "cannot listen"),
        (["--port", 70_000], 2, "--port"),
        (["--workers", 0], 2, "--workers"),
        (["--policy", notes], 1, "notes.txt"),
        (["--feedback", notes], 1, "notes.txt, line 1"),
        (["--feedback", tmp_path / "absent" / "choices.jsonl"], 1, "cannot write"),
    ]:
        done = cli("serve", *flags)
        assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (status, 1, True)
    assert notes.read_text() == "Buy flour."
