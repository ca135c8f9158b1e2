import json

import numpy as np
import pytest
import safetensors.numpy

from pithwise import InputError
from pithwise.methods.policy_file import PolicyFile

WEIGHTS = np.arange(6, dtype=np.float32).reshape(2, 3)
DATA = [{"name": "café.jsonl", "sha256": "ab"}]


def forged(tensors=None, **changes):
    description = {"format_version": 1, "method": "m", "settings": {}, "training_data": [], **changes}
    return safetensors.numpy.save(tensors or {"w": WEIGHTS}, {"pithwise": json.dumps(description)})


def test_round_trip_keeps_views_and_scalars(tmp_path):
    tensors = {"turned": WEIGHTS.T, "sliced": WEIGHTS[:, ::2], "count": np.array(7), "none": np.zeros(0)}
    PolicyFile("m", {"rate": 0.5}, tensors, DATA).save(tmp_path / "p")
    loaded = PolicyFile.load(tmp_path / "p")
    assert (loaded.method, loaded.settings, loaded.training_data) == ("m", {"rate": 0.5}, DATA)
    for name, tensor in tensors.items():
        np.testing.assert_array_equal(loaded.tensors[name], tensor, strict=True)


def test_equal_content_gives_equal_bytes():
    one = PolicyFile("m", {"a": 1, "b": 2}, {"x": WEIGHTS, "y": WEIGHTS + 1})
    other = PolicyFile("m", {"b": 2, "a": 1}, {"y": WEIGHTS + 1, "x": WEIGHTS})
    assert one.to_bytes() == other.to_bytes()


def test_every_truncation_is_named():
    data = forged()
    for length in range(len(data)):
        with pytest.raises(InputError, match=r"^cut: .*truncated"):
            PolicyFile.from_bytes(data[:length], "cut")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Some notes, saved under the wrong name.", "not a pithwise policy"),
        (b'{"key": {"looks": "like a header"}}', "not a pithwise policy"),
        (safetensors.numpy.save({"w": WEIGHTS}), "not a pithwise policy"),
        (forged(format_version=2, settings="another shape"), "version 2 is newer.*upgrade"),
        (forged(format_version="1"), "damaged"),
        (forged(settings=[]), "damaged"),
        (forged(settings={"rate": float("nan")}), "damaged"),
        (forged({"w": np.array([np.inf])}), "w holds numbers that are not finite"),
    ],
)
def test_bad_files_are_named(tmp_path, data, message):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(InputError, match=f"bad: .*{message}"):
        PolicyFile.load(tmp_path / "bad")


def test_a_missing_file_or_a_folder_is_an_input_error(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match="cannot read the policy"):
            PolicyFile.load(path)


def test_a_diverged_policy_does_not_replace_a_good_one(tmp_path):
    (tmp_path / "p").write_bytes(forged())
    with pytest.raises(InputError, match="not finite"):
        PolicyFile("m", {}, {"w": np.array([np.nan])}).save(tmp_path / "p")
    assert (tmp_path / "p").read_bytes() == forged()
