import io
import json
from unittest import mock

import pytest
from repository import Repository, note

from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.commands.setup import MAX_EVENT_BYTES


def event(repo, **tool_input):
    return json.dumps({"hook_event_name": "PreToolUse", "cwd": str(repo.root), "tool_input": tool_input})


def reply(repo, content):
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(content))):
        return COMMANDS["hook"].run(str(repo.root))


def shown(repo, **tool_input):
    return reply(repo, event(repo, **tool_input).encode()).get("hookSpecificOutput", {}).get("additionalContext", "")


def test_the_command_shows_the_live_notes_that_govern_the_file_and_decides_nothing(tax):
    tax.workspace.note.new("gotcha", "cents", anchor="round_cents", text="Half a cent goes up.")
    tax.write(
        note("decision-old", anchors="[src/tax.py]", status="rejected") | note("decision-docs", anchors="[docs/]")
    )
    tax.write({"CLAUDE.md": "Be brief.\n"})
    done = tax.run("hook", stdin=event(tax, file_path=str(tax.root / "src/tax.py")))
    text = "Notes that govern src/tax.py:\n\ngotcha-cents valid: confirmed by a model; governs src/tax.py::round_cents\n# Cents\nHalf a cent goes up."
    assert json.loads(done.stdout) == {"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": text}}


def test_a_patch_names_its_files_and_a_new_file_gets_its_folders_notes(tax):
    tax.write(note("decision-layout", anchors="[src/]"))
    assert "decision-layout" in shown(tax, command="*** Begin Patch\n*** Add File: src/new.py\n+x = 1\n*** End Patch")
    assert shown(tax, file_path="tax.py") == ""


def test_many_or_long_notes_are_bounded(tax):
    for number in range(15):
        tax.write(note(f"gotcha-n{number}", "word " * 500, anchors="[src/tax.py]"))
    text = shown(tax, file_path="src/tax.py")
    assert text.count("word word") <= 250 and "`kenning read gotcha-n1`" in text and "3 more" in text


@pytest.mark.parametrize("path", ["src/tax.py", "../elsewhere.py", ".env", "a\0b", "\ud800", "", None, 3])
def test_it_is_silent_where_no_note_applies(tax, path):
    tax.write({".env": "A=1", **note("decision-docs", anchors="[docs/]")})
    assert reply(tax, event(tax, file_path=path).encode()) == {}


@pytest.mark.parametrize("stdin", ["\0\0\1", '{"tool_input": {"file_path": "a.py"}}'])
def test_a_failure_never_blocks_the_edit(repo, stdin):
    done = repo.write({".knowledge/config.toml": "deny = ["}).run("hook", stdin=stdin)
    assert done.returncode == 0 and json.loads(done.stdout)["systemMessage"].startswith("kenning: ")


@pytest.mark.parametrize(
    "path", ["src/Makefile", "src/new/income_tax", "src/c#/a.cs", "src/e\u0301.py", "src/new#1", "src/a#b.py"]
)
def test_a_folders_note_reaches_a_file_of_any_name(tax, path):
    tax.write({"src/c#/a.cs": "", "src/a#b.py": "", "src/e\u0301.py": "", **note("decision-layout", anchors="[src/]")})
    assert "decision-layout" in shown(tax, file_path=path)


def test_a_move_and_a_notebook_are_edits_too(tax):
    tax.write(note("decision-layout", anchors="[src/]"))
    assert "govern src/b.py:" in shown(tax, command="*** Update File: a.py \r\n*** Move to: src/b.py \r\n")
    assert "govern src/a.ipynb:" in shown(tax, notebook_path="src/a.ipynb")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_an_event_is_read_as_any_shell_pipes_it(repo, codec):
    repo.write({"é.py": "x = 1\n", **note("gotcha-x", anchors="[é.py::x]")})
    content = '\r\n{\r\n\t"tool_input": {"file_path": "é.py"}\r\n}\r\n'.encode(codec)
    assert "gotcha-x" in reply(repo, content)["hookSpecificOutput"]["additionalContext"]


def test_an_event_that_is_malformed_or_too_large_is_only_remarked_on(repo):
    assert "JSON object" in reply(repo, b"[")["systemMessage"]
    assert "more than" in reply(repo, b" " * (MAX_EVENT_BYTES + 1))["systemMessage"]


def test_a_folder_that_was_not_set_up_is_not_indexed(tmp_path):
    folder = Repository(tmp_path / "home", git=False).write({"a.py": ""})
    assert shown(folder, file_path="a.py") == "" and not (folder.root / ".kenning").exists()
