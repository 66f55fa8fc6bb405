"""In a sandbox that may write only to the work tree and to temporary files, as an agent's may."""

import json
import shutil
import subprocess

import pytest
from repository import KENNING

pytestmark = pytest.mark.slow


def test_reads_notes_and_check_work_and_parse_only_what_has_changed(tax, tmp_path, monkeypatch):
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    (scratch := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    walls = ["bwrap", "--ro-bind", "/", "/", "--bind", scratch, scratch, "--bind", tax.root, tax.root]
    walls += ["--ro-bind", tax.root / ".git", tax.root / ".git", "--dev-bind", "/dev/null", "/dev/null"]

    def run(*words):
        done = subprocess.run([*walls, KENNING, *words], cwd=tax.root, capture_output=True, text=True)
        assert done.returncode == 0 and f"private cache in {scratch}" in done.stderr, done.stderr
        return done.stdout

    tax.workspace.index()
    tax.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    assert [json.loads(run("index", "--json"))["parsed"] for _ in range(2)] == [1, 0]
    run("note", "new", "gotcha", "start", "--anchor", "income_tax", "--text", "It starts at one.")
    assert "1 valid" in run("check") and tax.workspace.check().ok
