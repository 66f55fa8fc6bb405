import json
import re

import pytest
from repository import Repository

from kenning import BadWorkspace
from kenning.model.progress import silent
from kenning.workspace.editor import EditorSession

START = {"method": "initialize", "params": {"capabilities": {}}}
LENSES = {"method": "textDocument/codeLens", "params": {"textDocument": {"uri": "file:///a.py"}}}


def sitting(repo, *messages):
    """The exit code, standard error, and the error code of each reply."""
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    done = repo.run("lsp", "--stdio", stdin="".join(f"Content-Length: {len(each)}\r\n\r\n{each}" for each in bodies))
    replies = map(json.loads, re.split(r"Content-Length.*\n.*\n\n", done.stdout)[1:])
    return done.returncode, done.stderr, [each.get("error", {}).get("code") for each in replies]


def test_requests_out_of_turn_are_refused_and_the_exit_is_clean(repo):
    requests = [{"id": at, **each} for at, each in enumerate([LENSES, START, {"method": "shutdown"}, LENSES])]
    assert sitting(repo, *requests, {"method": "exit"}) == (0, "", [-32002, None, None, -32600])


def test_a_loose_file_does_not_get_its_folder_indexed_until_that_is_set_up(tmp_path):
    home = Repository(tmp_path / "home", git=False).write({"a.py": "x = 1\n"})
    session = EditorSession(str(home.root), silent)
    with pytest.raises(BadWorkspace, match="kenning init"):
        session.news()
    assert not (home.root / ".kenning").exists()
    home.workspace.init()
    assert session.lenses("a.py") == []
