import json
import shutil

import pytest

from pithwise.evaluation import evaluate


def timeless(text):
    return json.loads(text, object_hook=lambda fields: {k: v for k, v in fields.items() if k != "seconds"})


def test_the_command_gives_what_the_library_gives_wherever_it_runs(cli, corpus):
    distributed = pytest.importorskip("distributed")
    settings = {"perl": True, "words": 10}
    expected = evaluate(corpus, ["lead", "asrl"], words=20, seed=2, baseline="asrl", rouge=settings)
    flags = "--method lead --method asrl --words 20 --seed 2 --baseline asrl --perl --limit-words 10"
    local = {"n_workers": 2, "threads_per_worker": 1, "processes": False, "protocol": "tcp://"}
    with distributed.LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **local) as cluster:
        for where in ([], ["--jobs", 2], ["--scheduler", cluster.scheduler_address]):
            done = cli("evaluate", corpus, *flags.split(), "--format", "json", "--per-example", *where)
            assert (done.returncode, done.stderr) == (0, "")
            assert timeless(done.stdout) == timeless(json.dumps(expected.to_dict(per_example=True)))


@pytest.mark.parametrize("name", ["made.jsonl.gz", "made.parquet"])
def test_batch_output_scores_as_its_method_does(cli, corpus, tmp_path, name):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    assert cli("batch", corpus, "--method", "lead", "--words", 20, "--out", tmp_path / name).returncode == 0
    lead, made = evaluate(corpus, "lead", summaries=tmp_path / name, words=20).to_dict()["systems"]
    assert (made["name"], made["scores"], made["length"]) == ("made", lead["scores"], lead["length"])
    assert made["against_baseline"]["rouge1"]["f"] == {"difference": 0, "low": 0, "high": 0, "p": 1}


def test_an_error_record_gives_the_table_a_warning_and_status_1(cli, corpus, examples, write_records):
    records = [{"id": example["id"], "summary": "The ferry stops."} for example in examples]
    records[4] = {"id": "Corven-0", "error": "out of memory"}
    done = cli("evaluate", corpus, "--summaries", write_records("tool.jsonl", records), "--perl")
    assert done.returncode == 1
    assert "'Corven-0': out of memory" in done.stderr
    assert "ROUGE-L " in done.stdout and "ROUGE-Lsum" not in done.stdout
    assert "words  failed" in done.stdout


def test_a_bad_report_path_is_refused_before_the_work(cli, corpus, tmp_path):
    before = corpus.read_bytes()
    for target, status, message in [
        (corpus, 2, "overwrite"),
        (tmp_path / "no" / "r.html", 1, "no such folder"),
    ]:
        done = cli("evaluate", corpus, "--report", target)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
        assert message in done.stderr
    assert corpus.read_bytes() == before


def test_the_report_in_a_browser(cli, examples, write_records, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    markup = '</p></title><b id="loose">"x" &amp; y</b>'
    examples[0] |= {"id": markup, "query": markup, "references": [markup]}
    theirs = [{"id": each["id"], "system": markup, "summary": f"{markup} ferry"} for each in examples]
    report = tmp_path / "report.html"
    files = [write_records("<i>.jsonl", examples), "--summaries", write_records("theirs.jsonl", theirs)]
    done = cli("evaluate", *files, "--method", "lead", "--baseline", markup, "--report", report)
    assert done.returncode == 0

    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert requests == [report.as_uri()]
        assert page.locator("#loose, script, i").count() == 0
        assert page.locator("svg").count() == 11
        assert page.locator("details").count() == 12
        assert page.locator("td").first.inner_text().split()[0] in done.stdout
        page.locator("summary").first.click()
        summary, reference = page.get_by_text(f"{markup} ferry").first, page.locator(".references p").first
        assert reference.inner_text() == markup
        assert summary.bounding_box()["x"] + summary.bounding_box()["width"] <= reference.bounding_box()["x"]
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_policy_file_serves_its_own_method_alone(cli, corpus, tmp_path):
    policy = tmp_path / "agent.safetensors"
    assert cli("train", corpus, "--method", "reinforce", "--episodes", 5, "--out", policy).returncode == 0
    for methods in [(), ("lead",), ("reinforce", "lead")]:
        found = evaluate(corpus, methods, policy=policy, resamples=10).to_dict()
        assert {system["name"] for system in found["systems"]} == {"reinforce", "lead"}
        assert (found["baseline"], found["options"]) == ("lead", {"policy": str(policy)})
