"""Interrupted runs, dead workers and poison examples, on one core, on two, and on a real Dask cluster."""

import gzip
import json
import os
import signal
import socket

import psutil
import pytest

resource = pytest.importorskip("resource")

OPTIONS = ["--method", "lead", "--words", "20", "--language", "en"]
in_workers = pytest.mark.parametrize("where", ["jobs", "dask"], indirect=True)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, make_corpus):
    path = make_corpus(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", marks={40: "WAIT gate"})
    path.write_text('{"id": "first"}\n' + path.read_text())
    return path


@pytest.fixture(scope="module")
def unbroken(cli, corpus):
    out = corpus.with_name("unbroken.jsonl")
    assert cli("batch", corpus, "--out", out, *OPTIONS).returncode == 1
    assert out.read_bytes().count(b"\n") == 61
    return out.read_bytes()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def partial(tmp_path):
    return tmp_path / "out.jsonl.partial"


@pytest.fixture
def held(start, corpus, out, partial, gate, wait_for):
    """Start a run and wait until it is stuck at the gate with some records written."""

    def begin(*flags):
        run = start(corpus, "--out", out, *OPTIONS, *flags)
        holder = gate.holder()
        wait_for(lambda: partial.read_bytes().count(b"\n") > 1)
        return run, holder

    return begin


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_resume_after_a_signal(
    command, corpus, unbroken, out, partial, held, gate, where_flags, stop, wait_for
):
    run, holder = held(*where_flags)
    os.killpg(run.pid, stop)
    run.wait(60)
    if stop == signal.SIGINT:
        assert (run.returncode, run.stderr.read().splitlines()[1:]) == (130, ["pithwise: interrupted"])
    if stop == signal.SIGINT or "--scheduler" not in where_flags[0]:
        wait_for(lambda: has_ended(holder), 20)
    gate.open()
    assert not out.exists()
    kept = partial.read_bytes().count(b"\n")
    status, errors = command(corpus, "--out", out, *OPTIONS, *where_flags)
    assert f"resuming after {kept} records" in errors
    assert status == 1, "the error record from before the stop still counts"
    assert out.read_bytes() == unbroken
    assert list(out.parent.iterdir()) == [out]


def run_out_of_room(cli, *arguments, room=5000, **options):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = cli("batch", *arguments, preexec_fn=limit, **options)
    assert done.returncode == 1 and "cannot write" in done.stderr and "Traceback" not in done.stderr
    return done


def test_resume_after_a_full_disk(command, cli, faults, corpus, unbroken, out, partial, where_flags):
    done = run_out_of_room(cli, corpus, "--out", out, *OPTIONS, *where_flags, env=faults)
    assert "the same command resumes" in done.stderr
    assert partial.read_bytes() == unbroken[:5000] and not out.exists()
    assert "resuming" in command(corpus, "--out", out, *OPTIONS)[1]
    assert out.read_bytes() == unbroken


@pytest.mark.parametrize("tail", [b"", b"\0" * 99 + b"\n"])
def test_a_record_without_its_line_end_is_done_again(command, cli, corpus, unbroken, out, partial, tail):
    run_out_of_room(cli, corpus, "--out", out, *OPTIONS)
    # The mark shows that finished records are kept and not made again.
    whole_lines = partial.read_bytes().rpartition(b"\n")[0]
    partial.write_bytes(whole_lines.replace(b'"e0"', b'"kept"') + tail)
    command(corpus, "--out", out, *OPTIONS)
    assert out.read_bytes() == unbroken.replace(b'"e0"', b'"kept"')


def test_a_packed_output_resumes_too(command, cli, corpus, unbroken, tmp_path):
    out = tmp_path / "out.jsonl.gz"
    run_out_of_room(cli, corpus, "--out", out, *OPTIONS)
    assert "resuming" in command(corpus, "--out", out, *OPTIONS)[1]
    assert gzip.decompress(out.read_bytes()) == unbroken
    assert list(tmp_path.iterdir()) == [out]


def test_other_options_or_input_are_refused(command, cli, corpus, unbroken, out, partial, tmp_path):
    run_out_of_room(cli, corpus, "--out", out, *OPTIONS)
    kept = partial.read_bytes()
    edited = tmp_path / "edited.jsonl"
    edited.write_bytes(corpus.read_bytes().replace(b'"e59"', b'"e95"'))
    for arguments, reason in [
        ([corpus, "--words", "21"], "different --words;"),
        ([corpus, "--query", "rain", "--seed", "1"], "different --seed and --query;"),
        ([corpus, "--text-column", "id"], "different --text-column;"),
        ([edited], "different corpus;"),
        (["-"], "pipe"),
    ]:
        status, errors = command("--out", out, *OPTIONS, *arguments)
        assert status == 1 and reason in errors and len(errors.splitlines()) == 1
        assert partial.read_bytes() == kept and not out.exists()
    partial.with_name("out.jsonl.partial.json").unlink()
    assert "missing or damaged" in command(corpus, "--out", out, *OPTIONS)[1]
    command(edited, "--out", out, *OPTIONS, "--restart")
    assert out.read_bytes() == unbroken.replace(b'"e59"', b'"e95"')


def test_a_second_run_on_the_same_file_is_refused(command, corpus, unbroken, out, held, gate):
    run, _ = held()
    assert "another pithwise batch" in command(corpus, "--out", out, *OPTIONS, "--restart")[1]
    gate.open()
    run.wait(60)
    assert out.read_bytes() == unbroken


@in_workers
def test_a_killed_worker_costs_no_record(unbroken, out, held, gate, where_flags, where):
    run, holder = held(*where_flags)
    victim = holder.parent() if "scheduler" in where else holder
    assert victim.pid != run.pid
    victim.kill()
    gate.open()
    run.wait(120)
    assert out.read_bytes() == unbroken
    assert len(run.stderr.read().splitlines()) == 1


@in_workers
def test_a_poison_example_becomes_an_error_record(cli, faults, make_corpus, tmp_path, out, where_flags):
    corpus = make_corpus(tmp_path / "corpus.jsonl", marks={33: "POISON pill", 35: "BUG inside"})
    expected = cli("batch", corpus, "--out", "-", *OPTIONS).stdout.splitlines()
    done = cli("batch", corpus, "--out", out, *OPTIONS, *where_flags, env=faults)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 2
    lines = out.read_text().splitlines()
    assert [index for index, line in enumerate(expected) if line != lines[index]] == [33, 35]
    assert len(lines) == 60 and json.loads(lines[33])["id"] == "e33"
    assert json.loads(lines[33])["error"].startswith("line 34: it killed its worker")
    assert json.loads(lines[35])["error"] == "line 36: failed: ZeroDivisionError('a bug')"


def test_workers_of_another_version_are_refused(command, corpus, out, cluster, monkeypatch):
    monkeypatch.setattr("pithwise.batch.cluster.__version__", "99.0")
    status, errors = command(corpus, "--out", out, "--scheduler", cluster.address)
    assert status == 1 and "install pithwise 99.0 on every worker" in errors


def test_a_late_worker_and_a_lost_scheduler(command, corpus, unbroken, out, gate, empty_cluster, start):
    flags = [*OPTIONS, "--scheduler", empty_cluster.address]
    run = start(corpus, "--out", out, *flags, DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT="4s")
    assert "no workers yet" in run.stderr.readline()
    empty_cluster.fill(1)
    gate.holder()
    assert "line 1" in run.stderr.readline()
    empty_cluster.scheduler.kill()
    assert run.wait(120) == 1
    [message] = run.stderr.read().splitlines()
    assert "lost the scheduler" in message
    assert "resuming" in command(corpus, "--out", out, *OPTIONS)[1]
    assert out.read_bytes() == unbroken


def test_no_scheduler_at_the_address(command, corpus, out):
    dask = pytest.importorskip("dask")
    with socket.socket() as reserved, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = command(corpus, "--out", out, "--scheduler", address)
    assert result == (1, f"pithwise: {address}: no Dask scheduler answers there\n")
    assert not list(out.parent.iterdir())
