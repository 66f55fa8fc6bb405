"""The hook over a conversation: the notes on each edit, and the review at the end of a turn."""

import io
import json
from unittest import mock

import pytest
from repository import Repository, note

from kenning.interfaces.commands import COMMANDS

ROUNDING = {"old_string": "ROUND_HALF_EVEN)", "new_string": '"ROUND_DOWN")'}


class Agent:
    """Sends one conversation's events, as Claude Code spells them unless `fields` say otherwise."""

    def __init__(self, repo, **fields):
        self.repo, self.fields = repo, {"session_id": "one", "cwd": str(repo.root), **fields}

    def send(self, name, **fields):
        event = json.dumps({"hook_event_name": name, **self.fields, **fields}).encode()
        with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(event))):
            reply = COMMANDS["hook"].run(str(self.repo.root))
        assert "systemMessage" not in reply
        return reply

    def begin(self):
        assert self.send("UserPromptSubmit") == {}
        return self

    def hears(self, tool="Edit", **given):
        reply = self.send("PreToolUse", tool_name=tool, tool_input=given)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def edit(self, path="src/tax.py"):
        heard = self.hears(file_path=path, **ROUNDING)
        self.repo.replace(path, *ROUNDING.values())
        return heard

    def finish(self, **fields):
        return self.send("Stop", **fields).get("reason", "")


def with_notes(repo, folder=""):
    new, file = repo.workspace.note.new, f"{folder}src/tax.py"
    new("gotcha", "cents", anchor=f"{file}::round_cents", text="The auditor wants ROUND_HALF_EVEN.")
    new("decision", "brackets", anchor=f"{file}::income_tax", text="Brackets are marginal.")
    return repo


@pytest.fixture
def noted(tax):
    return with_notes(tax).commit()


def test_a_turn_hears_the_notes_on_its_edit_once_and_then_one_review(noted):
    agent = Agent(noted).begin()
    assert agent.finish() == ""
    heard = agent.begin().edit()
    assert "The auditor wants" in heard and "Brackets" not in heard
    assert "The auditor wants" not in agent.hears(file_path="src/tax.py")
    for other in (Agent(noted, session_id="two"), Agent(noted, agent_id="subagent")):
        assert "The auditor wants" in other.hears(file_path="src/tax.py")
    assert agent.finish(stop_hook_active=True) == ""
    assert "error stale gotcha-cents" in agent.finish()
    assert agent.finish() == agent.begin().finish() == ""


def test_the_users_own_work_is_not_blamed_on_the_agent(noted):
    agent = Agent(noted).begin()
    agent.finish(stop_hook_active=True)
    noted.replace("src/tax.py", *ROUNDING.values())
    agent.begin()
    noted.replace("src/tax.py", "tax = Decimal(0)", "tax = Decimal(1)")
    reason = agent.finish()
    assert "decision-brackets" in reason and "gotcha-cents" not in reason


@pytest.mark.slow
def test_what_the_agent_commits_is_reviewed_and_what_it_pulls_is_not(noted):
    noted.git("switch", "-qc", "theirs")
    noted.replace("src/tax.py", "tax = Decimal(0)", "tax = Decimal(1)")
    noted.commit().git("switch", "-q", "main")
    agent = Agent(noted).begin()
    noted.git("merge", "-q", "theirs")
    agent.edit()
    noted.commit()
    reason = agent.finish()
    assert "gotcha-cents" in reason and "decision-brackets" not in reason


@pytest.mark.slow
def test_a_note_that_the_agent_has_confirmed_is_not_handed_back(noted):
    agent = Agent(noted).begin()
    agent.edit()
    noted.workspace.confirm("gotcha-cents")
    assert agent.finish() == ""


@pytest.mark.slow
def test_a_likely_companion_is_handed_back(repo):
    for number in range(8):
        repo.write({"rates.py": f"rate = {number}\n", "notice.js": f"shown = {number}\n"}).commit()
    agent = Agent(repo.write(note("decision-none")).commit()).begin()
    repo.write({"rates.py": "rate = 99\n"})
    assert "notice.js may have to change too: in 7 of" in agent.finish()


@pytest.mark.slow
def test_an_edit_in_a_linked_work_tree_is_answered_from_there(noted):
    noted.git("worktree", "add", "-q", ".claude/worktrees/one")
    noted.replace(".claude/worktrees/one/.knowledge/entities/gotcha-cents.md", "The auditor", "The board")
    agent = Agent(noted).begin()
    assert "The board wants" in agent.edit(".claude/worktrees/one/src/tax.py")
    assert f"in {noted.root}/.claude/worktrees/one:\nerror stale gotcha-cents" in agent.finish()


@pytest.mark.slow
@pytest.mark.parametrize("is_set_up", ["the folder", "the repository"])
def test_a_folder_of_repositories_is_reviewed(tax, is_set_up):
    folder = Repository(tax.root.parent, git=False)
    Repository(folder.root / "web").write({"page.js": "export const shown = 1\n"}).commit()
    with_notes(*((folder, "repo/") if is_set_up == "the folder" else (tax,)))
    agent = Agent(folder).begin()
    assert "The auditor wants" in agent.edit("repo/src/tax.py")
    tax.commit()
    assert "error stale gotcha-cents" in agent.finish()


@pytest.mark.slow
def test_an_edit_in_a_submodule_is_reviewed(tax, tmp_path):
    outer = Repository(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(tax.root), "tax")
    agent = Agent(with_notes(outer, "tax/").commit()).begin()
    agent.edit("tax/src/tax.py")
    assert "error stale gotcha-cents" in agent.finish()


@pytest.mark.slow
def test_a_project_outside_git_gets_notes_and_no_review(tmp_path):
    agent = Agent(with_notes(Repository(tmp_path / "plain", git=False).copy_from(Repository.EXAMPLE))).begin()
    assert "The auditor wants" in agent.edit() and agent.finish() == ""


def test_each_clients_edit_is_understood(noted):
    old, new = ROUNDING.values()
    patch = f"*** Begin Patch\n*** Update File: src/tax.py\n@@\n-{old}\n+{new}\n*** End Patch"
    edits = {
        "MultiEdit": {"file_path": "src/tax.py", "edits": [ROUNDING]},
        "edit": {"path": "src/tax.py", "old_str": old, "new_str": new},
        "Write": {"file_path": "src/tax.py", "content": noted.text("src/tax.py").replace(old, new)},
        "multi_replace_string_in_file": {"replacements": [{"filePath": "src/tax.py", "oldString": old}]},
        "apply_patch": {"input": patch},
        "shell": {"command": ["apply_patch", patch]},
    }
    for tool, given in edits.items():
        heard = Agent(noted, session_id=tool).hears(tool, **given)
        assert "The auditor wants" in heard and "Brackets" not in heard, tool
    assert Agent(noted).hears("read_file", filePath="src/tax.py") == ""


def test_each_client_is_answered_in_its_own_form(noted):
    cursor, gemini = Agent(noted, conversation_id="cursor"), Agent(noted, session_id="gemini", timestamp="now")
    vscode = Agent(noted, session_id="vscode", timestamp="now")
    noted.replace("src/tax.py", *ROUNDING.values())
    edit = {"tool_name": "Write", "tool_input": {"file_path": "src/tax.py", **ROUNDING}}
    assert cursor.send("preToolUse", **edit) == {}
    assert list(cursor.send("postToolUse", **edit)) == ["additional_context"]
    assert "Brackets" not in gemini.send("AfterTool", **edit)["hookSpecificOutput"]["additionalContext"]
    assert cursor.send("stop", status="aborted") == {}
    assert list(cursor.send("stop", status="completed")) == ["followup_message"]
    assert list(gemini.send("AfterAgent")) == ["decision", "reason"]
    assert vscode.send("Stop")["hookSpecificOutput"]["decision"] == "block"
