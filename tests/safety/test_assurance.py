"""`complete`, `verified` and `valid` are said only when they are known."""

import os
import sys
from pathlib import Path

import pytest
from repository import Repository, freshness, note, problems

import kenning

SHOP = {
    "shop.py": "def cap(cents):\n    return min(cents, 900)\n",
    "test_shop.py": "from shop import cap\n\n\ndef test_small():\n    assert cap(1) == 1\n",
}
LARGE = "from shop import cap\n\n\nclass {}:\n    def test_large(self):\n        assert cap(1000) == 900\n"
DOCTEST = '"""\n>>> from shop import cap\n>>> cap(1000)\n900\n"""\n'
HIDDEN = {
    "classes": {"pytest.ini": "[pytest]\npython_classes = *Suite\n", "test_large.py": LARGE.format("CapSuite")},
    "flagged class": {"test_large.py": LARGE.format("Cap") + "    __test__ = True\n"},
    "doctest": {"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--doctest-modules'\n", "guide.py": DOCTEST},
    "doctest in prose": {"tox.ini": "[pytest]\naddopts = --doctest-glob=*.rst\n", "guide.rst": DOCTEST[4:-4]},
    "generated": {"test_large.py": "# Generated, do not edit.\n" + LARGE.format("TestCap")},
    "oversized": {".knowledge/config.toml": "max_file_bytes = 99", "test_large.py": LARGE.format("TestCap") + "#" * 99},
    "excluded": {
        ".knowledge/config.toml": "exclude = 'slow/'",
        "test_a.py": "",
        "slow/test_large.py": LARGE.format("TestCap"),
    },
    "ignored": {".gitignore": "test_large.py\n", "test_large.py": LARGE.format("TestCap")},
    "process": {
        "test_run.py": "import subprocess, sys\n\n\ndef test_run():\n"
        "    subprocess.run([sys.executable, '-c', 'import shop; assert shop.cap(1000) == 900'], check=True)\n"
    },
}


def test_a_selection_with_nothing_hidden_is_complete(repo):
    assert repo.write(SHOP).workspace.impact("cap", runner="pytest").complete


@pytest.mark.parametrize("kind", HIDDEN)
def test_a_hidden_test_is_a_doubt_and_fails_the_check(repo, kind, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    assert not repo.write(SHOP | HIDDEN[kind]).workspace.impact("cap", runner="pytest").complete
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("shop.py::cap", "def cap(cents):\n    return cents")
    (check,) = draft.diff(check=True, unconfined=True, env="PYTEST_DISABLE_PLUGIN_AUTOLOAD=1").checks
    assert check.whole_suite and "1 failed, 1 passed" in check.stdout
    with pytest.raises(kenning.Unverified, match="failed"):
        draft.commit(verified=True)


@pytest.mark.parametrize(
    ("files", "name", "doubt"),
    [
        ({"src/lib.rs": "/// ```\n/// a::f();\n/// ```\npub fn f() {}\n"}, "f", "src/lib.rs has examples"),
        ({"a.js": "export function f() {}\n", "A.vue": "<script>f()</script>"}, "f", "A.vue is in a language"),
        ({"a.go": "package a\nfunc F() {}\n", "a_test.go": "//go:build slow\n\npackage a\n"}, "F", "build tag"),
    ],
)
def test_other_languages_hide_tests_in_their_own_ways(repo, files, name, doubt):
    assert any(doubt in each for each in repo.write(files).workspace.impact(name, tests=True).doubts)


@pytest.mark.parametrize("path", ["rates.bin", "poetry.lock", "left-out/rates.csv"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_change_to_a_file_that_is_not_read_is_a_doubt(repo, path, is_deleted):
    repo.write(SHOP | {".knowledge/config.toml": "exclude = 'left-out/'", path: b"\0one"}).commit()
    repo.replace("shop.py", "900", "800")
    assert repo.workspace.impact(diff="HEAD", tests=True).complete
    repo.write({path: b"\0two"})
    if is_deleted:
        (repo.root / path).unlink()
    assert repo.workspace.impact(diff="HEAD", tests=True).doubts == (f"{path} has changed, and is not read",)


def test_tests_that_no_known_command_runs_keep_a_draft_from_being_verified(repo):
    test = "class CapTest {\n  @Test void caps() { new Cap().of(1); }\n}\n"
    repo.write({"Cap.java": "class Cap {\n  int of(int n) { return n; }\n}\n", "CapTest.java": test})
    repo.write({".knowledge/config.toml": "checks = 'true'"})
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("Cap.of", "int of(int n) { return 0; }")
    draft.diff(check=True, unconfined=True)
    with pytest.raises(kenning.Unverified, match="junit"):
        draft.commit(verified=True)
    repo.write({".knowledge/config.toml": "tests = { junit = 'true' }"})
    assert draft.diff(check=True, unconfined=True).checks[0].whole_suite
    assert draft.commit(verified=True).items


@pytest.mark.parametrize("setting", ["exclude = '*.md'", "exclude = '*.toml'", "exclude = '.*'", "deny = '*.md'"])
def test_no_scope_lets_a_stale_note_pass(tax, setting):
    tax.workspace.note.new("gotcha", "ties", anchor="round_cents")
    tax.replace("src/tax.py", "0.01", "0.1")
    assert not tax.write({".knowledge/config.toml": setting}).workspace.check().ok


def test_a_confirmed_decision_record_cannot_be_excluded_in_silence(tax):
    tax.write({"adr/0001-cents.md": "# Cents\n\n## Status\n\nAccepted\n"}).workspace.confirm("adr/0001-cents")
    assert problems(tax.write({".knowledge/config.toml": "exclude = '*.md'"})) == [("adr/0001-cents.md", "broken")]


@pytest.fixture
def service(repo):
    repo.write({"top.py": "x = 1\n", "svc/.knowledge/config.toml": "deny = 'private/'", "svc/private/a.py": "A = 1\n"})
    repo.write({".knowledge/config.toml": "deny = '*.csv'", "svc/pay.csv": "1\n", "svc/src/shop.py": SHOP["shop.py"]})
    return Repository(repo.commit().root / "svc", git=False)


def test_a_project_in_a_subfolder_has_its_own_notes_and_history(service):
    workspace = kenning.Workspace(service.root / "src")
    workspace.note.new("gotcha", "cap", anchor="cap")
    service.commit().replace("src/shop.py", "900", "800")
    assert workspace.root == str(service.root)
    assert "-    return min(cents, 900)" in workspace.check().items[0].diff
    assert [each.id for each in workspace.diff().items] == ["src/shop.py::cap"]
    assert [each.change for each in workspace.log("cap").items] == ["changed", "added"]
    workspace.restore("cap", "HEAD")
    assert workspace.check().ok


def test_each_projects_deny_holds_from_the_other(repo, service):
    for place, path in ((service, "private/a.py"), (service, "pay.csv"), (repo, "svc/private/a.py")):
        with pytest.raises(kenning.OutOfScope):
            place.workspace.read(path)
    with pytest.warns(kenning.KenningWarning, match="kenning check -C svc"):
        repo.workspace.check()


GO = "//go:build linux\n\npackage a\n\n// Terms is shown.\n//go:embed a.txt\nvar Terms string\n"
CLASS = "class A:\n    def m(self):\n        return 1\n"


@pytest.mark.parametrize(
    ("path", "anchor", "before", "after"),
    [
        ("a.py", "a.py::A.m", CLASS, CLASS + "    def m(self):\n        return 2\n"),
        ("a.py", "a.py::A.m", CLASS, CLASS + "class A: ...\n"),
        ("a.py", "a.py::A", CLASS, CLASS + "from b import A\n"),
        ("a.py", "a.py::N", "N = 1\n", "N = 1\nN = 2\n"),
        ("a.js", "a.js::f", "function f() {}\n", "function f() {}\nfunction f() { g() }\n"),
        ("a.rb", "a.rb::f", "def f; 1; end\n", "# frozen_string_literal: true\ndef f; 1; end\n"),
        ("a.go", "Terms", GO, GO.replace("a.txt", "b.txt")),
        ("a.go", "Terms", GO, GO.replace("linux", "darwin")),
        ("a.go", "a.go", GO, GO.replace("linux", "darwin")),
    ],
)
def test_what_replaces_a_definition_or_directs_its_compiler_makes_a_note_stale(repo, path, anchor, before, after):
    repo.write({path: before}).workspace.note.new("gotcha", "a", anchor=anchor)
    assert freshness(repo.write({path: after})) == {"gotcha-a": "stale"}
    repo.workspace.confirm("gotcha-a")
    assert freshness(repo) == {"gotcha-a": "valid"}


def test_an_ordinary_comment_beside_a_directive_changes_nothing(repo):
    repo.write({"a.go": GO}).workspace.note.new("gotcha", "a", anchor="Terms")
    repo.replace("a.go", "is shown", "is printed")
    assert freshness(repo) == {"gotcha-a": "valid"}


def test_a_confirmation_without_surroundings_holds_until_it_is_renewed(repo):
    _, path = repo.write({"a.go": GO}).workspace.note.new("gotcha", "a", anchor="Terms").paths
    repo.write({path + ".old.toml": repo.text(path).partition("[surroundings]")[0]})
    (repo.root / path).unlink()
    assert freshness(repo) == {"gotcha-a": "valid"}
    repo.workspace.confirm("gotcha-a")
    repo.replace("a.go", "a.txt", "b.txt")
    assert freshness(repo) == {"gotcha-a": "stale"}


MISSION = """goal = "Fix."\nanchor = "cap"\nauthority = "requirement-cap"\nchecks = "test ! -e .cache/x.py"
[scope]\nread = ["*.py"]\nwrite = ["shop.py", "/.gitignore"]\n[budget]\ntokens = 1000\nfiles = 9\nlines = 90\n"""


@pytest.mark.parametrize(
    ("files", "outside"),
    [
        ({"new/.gitignore": "*\n", "new/deep/a.py": ""}, ["new/.gitignore", "new/deep/a.py"]),
        ({".gitignore": "*.log\nconftest.py\n", "conftest.py": ""}, ["conftest.py"]),
        ({"logs/a.log": "", ".cache/.gitignore": "*\n", ".cache/CACHEDIR.TAG": "", ".cache/x.py": ""}, []),
    ],
)
def test_a_candidate_cannot_hide_a_file_by_ignoring_it(repo, files, outside):
    repo.write(SHOP | note("requirement-cap") | {".gitignore": "*.log\n", ".knowledge/missions/m.toml": MISSION})
    repo.commit().workspace.mission.activate("m")
    repo.commit().write(files).replace("shop.py", "900", "800")
    report = repo.workspace.mission.verify("m", unconfined=True)
    assert ([each.id for each in report.items], report.ok) == (outside, not outside)


@pytest.mark.parametrize(
    "pattern", ["a/, b/", "a/ b/", "*.pem;*.crt", "^a/.*", "$HOME/a/", "{root}/a/", "/Users/x/p/a"]
)
def test_a_deny_that_can_match_nothing_is_an_error(repo, pattern):
    repo.write({".knowledge/config.toml": f"deny = '{pattern.format(root=repo.root)}'"})
    with pytest.raises(kenning.BadConfig, match="in deny"):
        repo.workspace.index()


def test_a_work_tree_keeps_its_drafts_and_a_later_one_of_its_name_has_none(tax, tmp_path):
    for _ in range(3):
        tax.git("worktree", "add", "-q", "--detach", str(tmp_path / "work"))
        assert not kenning.Workspace(tmp_path / "work", writer="w").draft.list().items
        kenning.Workspace(tmp_path / "work", writer="w").draft.remove("take_home")
        assert kenning.Workspace(tmp_path / "work", writer="w").draft.list().items
        tax.git("worktree", "remove", str(tmp_path / "work"))
