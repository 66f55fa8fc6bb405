"""The notes that a repository inside the workspace keeps hold in the workspace as they do at home."""

import pytest
from repository import Repository, ids

import kenning

FEES = "def late_fee(days):\n    return 50 if days > 3 else 0\n"
RECORD = "---\nanchors: [late_fee]\n---\n# Cents\n\nStatus: accepted\n\nThe fee is `50` cents.\n"
GRACE, FEE = "core/.knowledge/entities/constraint-grace.md", "core/fees.py::late_fee"


@pytest.fixture
def core(tmp_path):
    files = {"fees.py": FEES, "AGENTS.md": "# Rules\n\nTest `late_fee`.\n", "docs/adr/0001-cents.md": RECORD}
    core = Repository(tmp_path / "all/core").write(files)
    core.workspace.note.new("constraint", "grace", anchor=["late_fee"], text="Three days are free: `days > 3`.")
    core.workspace.note.new("constraint", "quiet", anchor=["."], forbid=["print"], text="Never print.")
    core.workspace.link("late_fee", "implements", "constraint-quiet")
    core.workspace.confirm("AGENTS", "docs/adr/0001-cents")
    return core.commit()


@pytest.fixture
def folder(core):
    Repository(core.root.parent / "api").write({"fees.py": FEES + "print(1)\n"}).commit()
    return Repository(core.root.parent, git=False)


def problems(report):
    return {(item.id, item.problem) for item in report}


def test_they_are_as_fresh_as_at_home_and_govern_only_their_repository(folder):
    report = folder.workspace.check(strict=True)
    assert (report.ok, report.notes["valid"]) == (True, 4)
    assert ids(folder.workspace.search("watched subject")) == []
    assert "Three days are free" in folder.run("context", "--for", FEE).stdout
    assert ids(folder.workspace.note.list(for_="api/fees.py")) == []


def test_a_change_that_breaks_one_fails_review_until_it_is_confirmed_at_home(folder, core):
    core.replace("fees.py", "days > 3", "days > 5")
    assert (GRACE, "stale") in problems(folder.workspace.review().problems)
    (written,) = folder.workspace.confirm(GRACE).items
    assert [path.rpartition("/")[0] for path in (*written.paths, *written.pruned)] == [
        "core/.knowledge/confirmations"
    ] * 2
    folder.workspace.confirm(FEE)
    assert ids(core.workspace.check()) == ["docs/adr/0001-cents"]


@pytest.mark.slow
def test_they_are_changed_only_from_their_repository(folder, core):
    with pytest.raises(kenning.BadRequest, match="kenning note edit -C core"):
        folder.workspace.note.edit(GRACE, text="No days are free.")
    core.git("mv", "fees.py", "fines.py")
    with pytest.warns(kenning.KenningWarning, match="check --fix -C core"):
        assert (GRACE, "lost-anchor") in problems(folder.workspace.check(fix=True).items)
    assert core.git("status", "--short") == "R  fees.py -> fines.py\n"


@pytest.mark.slow
def test_a_broken_one_is_an_error(folder, core):
    core.write({".knowledge/entities/half.md": "---\nanchors: [\n---\n"})
    assert problems(folder.workspace.check().items) == {("core/.knowledge/entities/half.md", "broken")}


@pytest.mark.slow
def test_rules_of_a_repository_that_keeps_no_notes_are_confirmed_outside_it(folder):
    Repository(folder.root / "api", git=False).write({"AGENTS.md": "# Rules\n\nBe brief.\n"})
    assert folder.workspace.confirm("api/AGENTS").items[0].paths[0].startswith(".knowledge/")
