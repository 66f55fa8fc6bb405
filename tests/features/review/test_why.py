import pytest
from repository import Repository, note

import kenning

RETRY = """
import time


# Three tries, because the gateway drops
# the first call after a deploy.
def retry(call):
    pause = 2
    url = "http://x # must not count"
    for _ in range(3):  # a loop
        time.sleep(pause)
    return call(url)
"""


@pytest.fixture
def net(repo):
    return repo.write({"net.py": RETRY}).commit("Add retries")


def subjects(repo):
    return [each.subject for each in repo.workspace.why("retry").commits]


def test_each_commit_is_given_with_the_lines_that_it_made(net):
    net.replace("net.py", "pause = 2", "pause = 5")
    net.commit("Wait longer\n\nThe gateway needs four seconds.")
    latest, first = net.workspace.why("retry").commits
    assert (latest.subject, latest.body, first.subject) == (
        "Wait longer",
        "The gateway needs four seconds.",
        "Add retries",
    )
    assert 7 in latest.lines and 10 in first.lines and 10 not in latest.lines


@pytest.mark.parametrize(("old", "new"), [("call(url)", "call(\n        url,\n    )"), ("# a loop", "# each try")])
def test_a_commit_that_only_reformats_is_passed_over(net, old, new):
    net.replace("net.py", old, new)
    net.commit("Tidy")
    assert subjects(net) == ["Add retries"]


def test_a_commit_whose_lines_are_gone_is_passed_over(net):
    for old, new in ((2, 5), (5, 9)):
        net.replace("net.py", f"pause = {old}", f"pause = {new}")
        net.commit(f"Pause for {new}")
    assert subjects(net) == ["Pause for 9", "Add retries"]


def test_commits_are_followed_across_a_move(net):
    net.git("mv", "net.py", "gateway.py")
    net.commit("Move")
    assert subjects(net) == ["Add retries"]


def test_a_message_is_fenced_and_its_secrets_are_masked(net):
    net.replace("net.py", "pause = 2", "pause = 5")
    net.commit("Wait\n\nnotes:\x1b[2J\npassword = hunter2hunter2")
    lines = net.run("why", "retry").stdout.splitlines()
    assert "  | notes:\\x1b[2J" in lines and "hunter2" not in "".join(lines)


def test_only_comments_that_give_a_reason_are_quoted(net):
    assert [(each.line, each.text) for each in net.workspace.why("retry").comments] == [
        (4, "Three tries, because the gateway drops the first call after a deploy.")
    ]


def test_notes_and_the_sentence_of_a_page_that_gives_a_reason(net):
    net.write({"guide.md": "# Calls\n\nUse `retry` for all. It sleeps so that the gateway can start.\n"})
    net.write(note("decision-tries", "Never more than three.", depends_on_code_state="[net.py::retry]"))
    why = net.workspace.why("retry")
    assert [each.id for each in why.notes] == ["decision-tries"]
    assert [(each.id, each.quote) for each in why.docs] == [
        ("guide.md#calls", "It sleeps so that the gateway can start.")
    ]


def test_what_changes_with_a_block_is_told_apart_from_the_rest_of_its_file(net):
    for number in range(3, 8):
        net.replace("net.py", f"pause = {number - 1}", f"pause = {number}")
        net.write({"timeouts.toml": f"wait = {number}\n"}).commit()
        net.replace("net.py", "import time", f"import time\nimport mod{number}")
        net.write({"needs.txt": f"mod{number}\n"}).commit()
    (companion,) = net.workspace.why("retry").companions
    assert (companion.path, companion.likely) == ("timeouts.toml", True)
    assert companion.why.startswith("in 5 of the last 5 commits to net.py::retry")


def test_it_works_without_git_and_refuses_a_bad_limit(tmp_path):
    plain = Repository(tmp_path / "plain", git=False).write({"net.py": RETRY})
    why = plain.workspace.why("retry")
    assert why.comments and not why.commits and not why.gaps
    with pytest.raises(kenning.BadRequest):
        plain.workspace.why("retry", limit=0)


def test_a_commit_that_changes_meaning_by_indentation_alone_is_given(net):
    net.replace("net.py", "    return call", "        return call")
    net.commit("Call at once")
    assert subjects(net) == ["Call at once", "Add retries"]
