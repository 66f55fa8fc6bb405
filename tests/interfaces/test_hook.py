import json

import pytest
from repository import note

from kenning.interfaces.hook import hook


def event(repo, **tool_input):
    return json.dumps({"hook_event_name": "PreToolUse", "cwd": str(repo.root), "tool_input": tool_input})


def shown(repo, **tool_input):
    return hook(repo.workspace, event(repo, **tool_input)).get("hookSpecificOutput", {}).get("additionalContext", "")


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


@pytest.mark.parametrize("path", ["src/tax.py", "../elsewhere.py", ".env", "a\0b", "", None, 3])
def test_it_is_silent_where_no_note_applies(tax, path):
    assert hook(tax.write({".env": "A=1"}).workspace, event(tax, file_path=path)) == {}


@pytest.mark.parametrize("stdin", ["[", '{"tool_input": {"file_path": "a.py"}}'])
def test_a_failure_never_blocks_the_edit(repo, stdin):
    done = repo.write({".knowledge/config.toml": "deny = ["}).run("hook", stdin=stdin)
    assert done.returncode == 0 and json.loads(done.stdout)["systemMessage"].startswith("kenning: ")
