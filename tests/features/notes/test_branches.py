"""A team's flow: branches, merges, what is staged, and the confirmations that pile up."""

import subprocess

import pytest
from repository import KENNING, freshness, problems

import kenning
from kenning.features import notes
from kenning.graph.change import Change

CODE = "def ship(order):\n    weight = 20\n    a()\n    b()\n    c()\n    return fee(weight, zone=3)\n"
NOTE = "decision-parcel"


@pytest.fixture
def noted(repo):
    repo.write({"ship.py": CODE, "other.py": "def other():\n    return 1\n", "ship.md": "# Ship\n\nHeavy.\n"})
    repo.workspace.note.new("decision", "parcel", anchor=["ship", "other"], text="The weight is 20 in zone 3.")
    return repo.commit()


def confirmations(repo):
    return list((repo.root / ".knowledge/confirmations").iterdir())


def test_confirming_keeps_the_reason_and_prunes_what_it_replaces(noted):
    noted.replace("ship.py", "a()", "x()")
    noted.workspace.confirm(NOTE, why="Only the\nlabel changed.")
    assert len(confirmations(noted)) == 1
    assert noted.workspace.note.list().items[0].reasons == ("Only the label changed.",)


def test_a_confirmation_holds_neither_code_nor_the_notes_words(noted):
    text = confirmations(noted)[0].read_text()
    assert "weight" not in text and "zone" not in text


def test_two_branches_that_each_replace_a_confirmation_merge_cleanly_and_pass(noted):
    for branch, old, new in (("one", "weight = 20", "weight = 20 * KG"), ("two", "return fee(", "return -fee(")):
        noted.git("checkout", "-qb", branch, "main")
        noted.replace("ship.py", old, new)
        noted.workspace.confirm(NOTE)
        noted.commit()
    noted.git("merge", "-q", "one")
    assert problems(noted) == [(NOTE, "touched")]
    noted.replace("ship.py", "zone=3", "zone=4")
    assert problems(noted) == [(NOTE, "stale")]
    noted.workspace.confirm(NOTE)
    assert len(confirmations(noted)) == 1


@pytest.mark.parametrize("revision", ["main", "main...", "main...HEAD"])
def test_since_blames_a_branch_for_neither_what_it_found_nor_what_its_trunk_gained(noted, revision):
    noted.write({"ship.md": "Call `later`, and `other`.\n"}).replace("ship.py", "20", "25")
    noted.commit().git("branch", "work")
    noted.write({"later.py": "def later():\n    pass\n"}).commit().git("checkout", "-q", "work")
    noted.replace("ship.py", "a()", "x()")
    report = noted.workspace.check(since=revision)
    assert (report.items, report.earlier) == ((), 1)
    noted.replace("ship.py", "zone=3", "zone=4")
    assert problems(noted, since=revision) == [(NOTE, "stale")]


def test_since_blames_only_the_new_violation_even_in_a_file_that_moved(noted):
    noted.workspace.note.new("constraint", "calls", anchor=".", forbid=r"\b[az]\(\)")
    noted.write({"old.py": "a()\n"}).commit().git("mv", "old.py", "moved.py")
    noted.write({"new.py": "z()\n"})
    assert [each.path for each in noted.workspace.check(since="HEAD").items] == ["new.py"]


def test_a_range_is_refused_and_a_revision_with_no_fork_is_compared_as_it_is(noted):
    with pytest.raises(kenning.BadRequest, match="range"):
        noted.workspace.check(since="main..HEAD")
    noted.git("checkout", "-q", "--orphan", "alone")
    noted.replace("ship.py", "20", "25")
    with pytest.warns(kenning.KenningWarning, match="unshallow"):
        assert problems(noted.commit("alone"), since="main") == [(NOTE, "stale")]


def test_staged_judges_the_index_and_not_the_work_tree(noted):
    noted.replace("ship.py", "20", "25")
    assert problems(noted, staged=True) == []
    noted.git("add", "ship.py")
    noted.replace("ship.py", "25", "20")
    assert (problems(noted), problems(noted, staged=True)) == ([], [(NOTE, "stale")])


def test_a_hook_refuses_a_commit_that_takes_in_only_the_deletion_of_a_confirmation(noted):
    hook = noted.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec '{KENNING}' check --staged\n"}).root / ".git/hooks"
    (hook / "pre-commit").chmod(0o755)
    noted.replace("ship.py", "20", "25")
    noted.workspace.confirm(NOTE)
    with pytest.raises(subprocess.CalledProcessError) as refused:
        noted.git("commit", "-am", "Heavier")
    assert "lost-confirmation" in refused.value.stderr
    noted.git("add", "-N", ".knowledge")
    noted.git("add", "ship.py")
    assert problems(noted, staged=True) == [(NOTE, "lost-confirmation"), (NOTE, "unverified")]
    assert freshness(noted) == {NOTE: "valid"}


@pytest.mark.parametrize("end", ["ship.md#ship", "ship.md"])
def test_changes_with_fails_where_its_start_has_changed_and_its_end_has_not(noted, end):
    noted.workspace.note.remove(NOTE)
    noted.workspace.link("ship.py::ship", "changes_with", end)
    noted.commit().replace("ship.py", "a()", "a()  # First.")
    assert problems(noted, since="HEAD") == []
    noted.replace("ship.py", "b()", "x()")
    assert (problems(noted), problems(noted, since="HEAD")) == ([], [(end, "unaccompanied")])
    noted.replace("ship.md", "Heavy", "Light")
    assert problems(noted, since="HEAD") == []


def test_the_notes_that_govern_a_change_come_with_what_it_did_to_their_code(noted):
    noted.workspace.note.new("constraint", "all", anchor=".", text="Be kind.")
    noted.workspace.note.new("gotcha", "page", anchor="ship.md")
    noted.commit().replace("ship.py", "b()", "x()")

    def governing(snapshot):
        return notes.governing(notes.Verdicts(notes.Library(snapshot)), Change.since(snapshot, "HEAD"))

    touched, general = noted.workspace._source.read(governing)
    assert (touched.note.id, touched.verdict.is_touched, general.claim, general.diff) == (NOTE, True, "Be kind.", None)
    assert "-    b()\n+    x()" in touched.diff


def test_a_warning_that_the_change_cannot_have_caused_is_earlier_and_one_that_it_did_is_not(noted):
    noted.write({"AGENTS.md": "Be brief.\n"}).commit().replace("ship.py", "a()", "x()")
    report = noted.workspace.check(since="HEAD")
    assert ([(each.id, each.problem) for each in report.items], report.earlier) == ([(NOTE, "touched")], 1)


def test_since_blames_a_branch_that_touches_a_stale_claim_again_and_not_for_a_comment_in_the_settings(noted):
    noted.replace("ship.py", "20", "25")
    noted.commit().write({".knowledge/config.toml": "# Nothing yet.\n"})
    assert problems(noted, since="HEAD") == []
    noted.replace("ship.py", "25", "600")
    assert problems(noted, since="HEAD") == [(NOTE, "stale")]


def test_two_branches_that_each_add_a_confirmed_guard_merge_without_an_error(noted):
    noted.workspace.note.edit(NOTE, text="It always takes the weight.")
    noted.commit()
    for branch, call in (("one", "a()"), ("two", "c()")):
        noted.git("checkout", "-qb", branch, "main")
        noted.replace("ship.py", call, f"if {branch}:\n        {call}")
        noted.workspace.confirm(NOTE)
        noted.commit()
    noted.git("merge", "-q", "one")
    assert problems(noted) == [(NOTE, "touched")]


def test_a_reason_outlives_another_confirmation_of_the_same_code(noted):
    noted.workspace.confirm(NOTE, why="The carrier says so.")
    noted.workspace.confirm(NOTE, by="person")
    assert noted.workspace.note.list().items[0].reasons == ("The carrier says so.",)
