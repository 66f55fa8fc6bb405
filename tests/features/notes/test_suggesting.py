import shlex

import pytest
from repository import problems

from kenning.interfaces import cli

CODE = "def flush(queue):\n    size = 10\n    return send(queue, size)\n\n\ndef idle():\n    return 0\n"
REASON = "The broker's limit is 10, so a larger batch would be rejected in silence."


@pytest.fixture
def started(repo):
    return repo.write({"mail.py": CODE}).commit()


def proposals(repo):
    return [each for each in repo.workspace.note.suggest().items if each.text]


def test_a_revert_is_proposed_with_a_command_that_accepts_it_once(started):
    started.replace("mail.py", "10", "99")
    started.commit("Send more").replace("mail.py", "99", "10")
    started.commit(f'Revert "Send more"\n\nThis reverts commit abc.\n\n{REASON}\n\nSigned-off-by: Test')
    (found,) = proposals(started)
    assert (found.id, found.text) == ("mail.py::flush", f'Revert "Send more". {REASON}')
    assert cli.run([*shlex.split(found.command)[1:], "-C", str(started.root)]) == 0
    assert (proposals(started), problems(started)) == ([], [])


def test_a_commits_reason_is_proposed_only_while_its_lines_stand(started):
    started.replace("mail.py", "size = 10", "size = LIMIT")
    started.commit(f"fix: name the limit (#4)\n\n{REASON}")
    assert [each.text for each in proposals(started)] == [f"name the limit. {REASON}"]
    started.replace("mail.py", "size = LIMIT", "size = len(queue)")
    assert proposals(started) == []


def test_code_that_is_fixed_again_and_again_is_proposed(started):
    for case in ("empty", "closed", "full"):
        assert proposals(started) == []
        started.replace("mail.py", "    size =", f"    check_{case}(queue)\n    size =")
        started.commit(f"Fix the {case} queue")
    (found,) = proposals(started)
    assert found.id == "mail.py::flush" and found.why.startswith("3 fixes") and "the closed queue" in found.text


def test_only_a_comment_with_a_reason_in_the_projects_own_source_is_proposed(repo):
    warning = "    # Never raise this, because the broker would\n    # drop the whole batch.\n    size"
    noted = CODE.replace("    size", warning).replace(
        "    return 0", "    # TODO: must go, because it is slow and would hurt.\n    return 0"
    )
    repo.write({"mail.py": noted, "tests/test_mail.py": noted.replace("batch", "lot")})
    (found,) = proposals(repo)
    assert found.why == "the comment at mail.py:2"
    assert found.text == "Never raise this, because the broker would drop the whole batch."
