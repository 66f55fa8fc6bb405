"""A model cannot read what git ignores by having it kept."""

import pytest

from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.mcp.calls import answer
from kenning.interfaces.mcp.gate import Gate
from kenning.model.progress import silent


@pytest.mark.parametrize("command", ["ingest docs/mine.txt", "ingest docs", "ingest link", "capture --file link"])
def test_an_ignored_file_is_refused(repo, monkeypatch, command):
    repo.write({".gitignore": "mine.txt\n", "docs/mine.txt": "Private.\n", "docs/ours.txt": "Shared.\n"})
    (repo.root / "link").symlink_to("docs/mine.txt")
    monkeypatch.chdir(repo.root)
    gate = Gate(str(repo.root), COMMANDS, allow_run=False)
    assert "docs/mine.txt is ignored by git" in answer(gate, "add", {"command": command}, silent).text
    assert not answer(gate, "add", {"command": "ingest docs/ours.txt"}, silent).is_error
