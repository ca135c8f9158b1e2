import json
import os

from pithwise.readers import find_files


def test_files_come_in_natural_order_without_litter(tmp_path):
    wanted = ["a/z.md", "Page.html", "part2.txt", "part10.txt"]
    litter = [
        ".git/x",
        "a/.DS_Store",
        "Thumbs.db",
        "~$report.docx",
        "part2.txt~",
        "__MACOSX/y",
        "Page_files/a.js",
    ]
    for name in wanted + litter:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Text.")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert find_files(tmp_path) == [tmp_path / name for name in wanted]


def test_a_bad_file_is_named_and_skipped(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n")
    (tmp_path / "b.txt").write_text("The pier is shut.")
    (tmp_path / "c.txt").symlink_to(tmp_path / "gone")
    done = cli("summarize", tmp_path, "--format", "json", "--method", "lead")
    assert done.returncode == 1
    assert [sentence["source"] for sentence in json.loads(done.stdout)["sentences"]] == [
        str(tmp_path / "b.txt")
    ]
    corrupt, broken = done.stderr.splitlines()
    assert "a.pdf: this PDF is corrupt" in corrupt
    assert "c.txt: cannot read" in broken
