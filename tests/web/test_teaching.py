"""Choices, from the server's side."""

from dataclasses import replace

import numpy as np

import pithwise
from pithwise.methods import Policy
from pithwise.methods.policy.taste import STYLES, Taste
from pithwise.training.preferences.feedback import read_feedback

TEXT = (
    "The choir won the regional contest. The choir sang three songs at the contest. "
    "A bus took the choir home. One tenor lost his umbrella."
)


def test_a_choice_counts_once_and_survives_a_kill(serving, tmp_path):
    path = tmp_path / "choices.jsonl"
    with serving("--feedback", path) as server:
        post = server.client.post
        ids = [post("/page/text", json={"text": TEXT}).json()["id"]]
        assert post("/page/pair", json={"ids": ids, "words": 100}).status_code == 422
        pair = post("/page/pair", json={"ids": ids, "words": 15}).json()
        assert [post("/page/choice", json={"pair": pair["id"], "better": 0}).status_code for _ in "12"] == [
            200,
            410,
        ]
        server.process.kill()
    [choice] = read_feedback(path)
    assert "\n".join(sentence.text for sentence in choice.better) == pair["summaries"][0]["summary"]


def test_the_servers_policy_is_the_default_and_other_methods_still_run(serving, tmp_path):
    replace(Policy.shipped(), taste=Taste(np.zeros(len(STYLES)), {"umbrella": 200.0})).to_file().save(
        tmp_path / "mine"
    )
    assert "umbrella" not in pithwise.summarize(TEXT, sentences=1).text
    with serving("--policy", tmp_path / "mine") as server:
        assert (
            server.summarize(documents=[TEXT], sentences=1).json()["summary"]
            == "One tenor lost his umbrella."
        )
        assert server.summarize(documents=[TEXT], method="lead").json()["method"] == "lead"
