import hashlib
import json
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from pithwise import InputError, UsageError, load_policy
from pithwise.batch import Example
from pithwise.methods.policy_file import PolicyFile
from pithwise.training import train
from pithwise.training.data import split
from pithwise.training.reinforce import ReinforceLearner

AGENT = {"method": "reinforce", "language": "en", "hidden": 16}


def interrupted(monkeypatch, at, *arguments, **options):
    """Train, with a real Ctrl-C in the middle of an update."""
    learn = ReinforceLearner.learn

    def learn_until(self, random, done, total):
        if done == at:
            signal.raise_signal(signal.SIGINT)
        return learn(self, random, done, total)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(ReinforceLearner, "learn", learn_until)
            train(*arguments, **options)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("baseline", [False, True])
def test_an_interrupted_run_ends_as_an_unbroken_one(made_up, tmp_path, monkeypatch, baseline):
    options = {**AGENT, "episodes": 402, "dev_every": 50, "baseline": baseline, "learning_rate": 0.01}
    whole = train(made_up, tmp_path / "whole", **options)
    for at in (20, 300):
        interrupted(monkeypatch, at, made_up, tmp_path / "broken", **options)
    assert not (tmp_path / "broken").exists()
    resumed = train(made_up, tmp_path / "broken", **options)
    assert (resumed.resumed_at, resumed.episodes) == (304 if baseline else 301, 402)
    assert replace(resumed, resumed_at=0) == whole
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "whole"]


def test_a_killed_run_ends_as_an_unbroken_one(made_up_file, tmp_path):
    out, options = tmp_path / "killed", {**AGENT, "episodes": 1500, "learning_rate": 0.01}
    # Slowed down, so that the kill lands mid-run on any machine.
    program = f"""
import time
from pithwise.training import reinforce, train
exploration = reinforce.exploration
reinforce.exploration = lambda done: time.sleep(0.01) or exploration(done)
train({str(made_up_file)!r}, {str(out)!r}, **{options!r})
"""
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        while process.poll() is None and not (tmp_path / "killed.checkpoint").exists():
            time.sleep(0.05)
        process.kill()
    resumed = train(made_up_file, out, **options)
    assert 0 < resumed.resumed_at < 1500
    assert replace(resumed, resumed_at=0) == train(made_up_file, tmp_path / "whole", **options)
    assert out.read_bytes() == (tmp_path / "whole").read_bytes()


def test_another_runs_checkpoint_is_neither_used_nor_lost(made_up, tmp_path, monkeypatch):
    options, checkpoint = {**AGENT, "episodes": 50}, tmp_path / "p.checkpoint"
    interrupted(monkeypatch, 9, made_up, tmp_path / "p", **options)
    saved = checkpoint.read_bytes()
    for name, value in {"seed": 1, "episodes": 60, "words": 9, "learning_rate": 0.1}.items():
        named = {"words": "budget", "learning_rate": "settings"}.get(name, name)
        with pytest.raises(InputError, match=f"differs in .*{named}.*delete it"):
            train(made_up, tmp_path / "p", **options | {name: value})
    with pytest.raises(InputError, match="differs in examples"):
        train(made_up[1:], tmp_path / "p", **options)
    assert checkpoint.read_bytes() == saved
    checkpoint.write_bytes(saved[:-9])
    with pytest.raises(InputError, match=r"p\.checkpoint: .*truncated.*delete it"):
        train(made_up, tmp_path / "p", **options)


def test_the_best_policy_is_kept_even_if_it_is_the_first(made_up, tmp_path):
    options = {**AGENT, "dev": made_up[90:], "baseline": True, "learning_rate": 0.01}
    good = train(made_up[:90], tmp_path / "good", episodes=2000, **options)
    misleading = [replace(one, query=made_up[one.id + 1].query) for one in made_up[:90]]
    worse = train(misleading, tmp_path / "kept", episodes=600, policy=tmp_path / "good", **options)
    assert worse.dev_scores[600] < worse.dev_scores[0] == good.best_score
    kept, start = PolicyFile.load(tmp_path / "kept"), PolicyFile.load(tmp_path / "good")
    again = train(
        misleading, tmp_path / "again", episodes=0, policy=load_policy(tmp_path / "kept"), **options
    )
    assert again.best_score == worse.best_score
    assert kept.training_data[:-1] == start.training_data


def test_the_split_is_seeded_and_keeps_a_documents_examples_together():
    examples = [Example(n, [f"Text {n // 4}."], f"Question {n}?", ["Text."]) for n in range(80)]
    kept, held = split(examples, seed=0)
    assert (len(kept), len(held)) == (64, 16)
    assert not {one.documents[0] for one in kept} & {one.documents[0] for one in held}
    assert split(examples, seed=0)[1] == held != split(examples, seed=1)[1]
    assert [len(part) for part in split(examples[:4], seed=0)] == [3, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lead"}, "can be trained"),
        ({"episodes": -1}, "episodes must be"),
        ({"seed": 0.5}, "seed must be"),
        ({"words": 5, "sentences": 1}, "one budget"),
        ({"ratio": 0.5}, "not a ratio"),
        ({"hiden": 5}, "no setting 'hiden'"),
        ({"learning_rate": float("nan")}, "learning_rate must be"),
        ({"method": "policy"}, "no setting 'hidden'"),
        ({"plot": "curve.txt"}, r"\.png"),
        ({"policy": 3}, "a path or a loaded policy"),
        ({"dev": []}, "no examples"),
    ],
)
def test_wrong_calls_are_named(made_up, tmp_path, options, message):
    with pytest.raises(UsageError, match=message):
        train(made_up, tmp_path / "p", **AGENT | options)
    assert not list(tmp_path.iterdir())


def test_an_unusable_out_is_found_before_training(made_up_file, tmp_path):
    with pytest.raises(UsageError, match="overwrite"):
        train(made_up_file, made_up_file, **AGENT)
    for out in (tmp_path, tmp_path / "absent" / "p"):
        with pytest.raises(InputError, match="cannot write"):
            train(made_up_file, out, **AGENT)


def test_the_command_writes_a_policy_and_a_curve(cli, made_up_file, tmp_path):
    pytest.importorskip("matplotlib")
    out = tmp_path / "hall.safetensors"
    flags = ["--method", "reinforce", "--episodes", 2000, "--baseline", "--learning-rate", 0.01]
    done = cli("train", made_up_file, "--out", out, *flags)
    assert (done.returncode, done.stderr) == (0, "")
    assert "of 2,000 episodes" in done.stdout
    assert (tmp_path / "hall.safetensors.png").read_bytes().startswith(b"\x89PNG")
    sha256 = hashlib.sha256(made_up_file.read_bytes()).hexdigest()
    assert PolicyFile.load(out).training_data == [{"name": "hall.jsonl", "sha256": sha256}]
    text = "Doors open at six sharp. Tickets cost ten pounds each. The hall seats two hundred people."
    done = cli("summarize", "--policy", out, "--query", "What must I pay?", "--format", "json", stdin=text)
    summary = json.loads(done.stdout)
    assert (summary["method"], summary["summary"]) == ("reinforce", "Tickets cost ten pounds each.")


def test_the_command_reads_named_columns_and_needs_no_extra(tmp_path):
    (tmp_path / "c.csv").write_text(
        "story,gist\nSnow fell. Roads shut.,Snow fell.\nIt rained. We left.,We left.\n"
    )
    program = "import sys; sys.modules.update(tqdm=None, matplotlib=None); import pithwise.cli.main as m; "
    flags = "train c.csv --out p --method reinforce --episodes 9 --text-column story --reference-column gist"
    command = [sys.executable, "-c", program + "sys.exit(m.main())", *flags.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "no learning curve" in done.stderr
    assert load_policy(tmp_path / "p").name == "reinforce"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("c.jsonl --method reinforce", 1, "c.jsonl, line 2: no reference summary"),
        ("", 2, "give a CORPUS"),
        ("c.jsonl --feedback f.jsonl", 2, "not with a CORPUS"),
        ("--feedback f.jsonl --episodes 5", 2, "not with --episodes"),
    ],
)
def test_the_command_fails_in_one_line(cli, tmp_path, arguments, status, message):
    (tmp_path / "c.jsonl").write_text(
        '{"documents": ["A b."], "references": ["A."]}\n{"documents": ["C d."]}\n'
    )
    done = cli("train", "--out", "p", *arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert message in done.stderr
    assert not (tmp_path / "p").exists()
