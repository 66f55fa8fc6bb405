"""`complete`, `verified` and `valid` are said only when they are known."""

import os
import subprocess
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
CHECK = "from shop import cap\n\n\ndef {}():\n    assert cap(1000) == 900\n"
RUN = "import subprocess, sys\n\n\ndef run(code):\n    subprocess.run([sys.executable, '-c', code], check=True)\n"
HIDDEN = {
    "guide": {"test_guide.txt": DOCTEST[4:-4]},
    "skipping import": {
        "test_b.py": "import pytest\ndef test_b():\n    assert pytest.importorskip('shop').cap(1000) == 900\n"
    },
    "import by name": {"test_b.py": "def test_b():\n    assert __import__('shop').cap(1000) == 900\n"},
    "executed text": {"test_b.py": "def test_b():\n    exec('import shop; assert shop.cap(1000) == 900')\n"},
    "fixture by name": {
        "conftest.py": "import pytest, shop\n@pytest.fixture\ndef most():\n    return shop.cap(1000)\n",
        "test_shop.py": "def test_a(most): pass\n",
        "test_b.py": "def test_b(request):\n    assert request.getfixturevalue('most') == 900\n",
    },
    "ignored deep down": {
        ".gitignore": "made/\n",
        "made/api/client.py": CHECK.format("check"),
        "test_b.py": "from made.api.client import check\ndef test_b():\n    check()\n",
    },
    "ignored settings": {
        ".gitignore": "*.ini\n",
        "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
        "a.py": DOCTEST,
    },
    "process in a helper": {
        "launch.py": RUN,
        "test_b.py": "import launch\ndef test_b():\n    launch.run('import shop; assert shop.cap(1000) == 900')\n",
    },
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


FOLLOWED = {
    "classes": {"pytest.ini": "[pytest]\npython_classes = *Suite\n", "test_large.py": LARGE.format("CapSuite")},
    "functions": {"tox.ini": "[pytest]\npython_functions = test should_*\n", "test_b.py": CHECK.format("should_cap")},
    "files": {
        "pyproject.toml": "[tool.pytest.ini_options]\npython_files = ['*_shop.py']\n",
        "a_shop.py": CHECK.format("test_a"),
    },
    "mixin": {"shared.py": LARGE.format("Checks"), "test_b.py": "import shared\nclass TestB(shared.Checks): pass\n"},
    "imported test": {"shared.py": CHECK.format("test_large"), "test_b.py": "from shared import *\n"},
    "imported class": {"shared.py": LARGE.format("TestCap"), "test_b.py": "from shared import TestCap\n"},
    "assigned test": {"test_b.py": CHECK.format("check") + "def make():\n    return check\ntest_large = make()\n"},
    "assigned class": {"test_b.py": LARGE.format("Checks") + "TestCap = Checks\n"},
    "runTest": {
        "test_b.py": "import unittest\n" + LARGE.format("Cap(unittest.TestCase)").replace("test_large", "runTest")
    },
}


@pytest.fixture
def broken(repo, monkeypatch):
    """Checks a draft that takes the cap away."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def check(root=repo.root):
        draft = kenning.Workspace(root, writer="w").draft
        draft.write("shop.py::cap", "def cap(cents):\n    return cents")
        (checked,) = draft.diff(check=True, unconfined=True, env="PYTEST_DISABLE_PLUGIN_AUTOLOAD=1").checks
        assert "1 failed, 1 passed" in checked.stdout
        with pytest.raises(kenning.Unverified, match="failed"):
            draft.commit(verified=True)
        return checked

    return check


def test_a_selection_with_nothing_hidden_is_complete(repo):
    assert repo.write(SHOP | {"release.py": RUN}).workspace.impact("cap", runner="pytest").complete


@pytest.mark.parametrize("kind", FOLLOWED)
def test_a_test_that_only_its_runner_would_find_is_selected(repo, kind, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    arguments = repo.write(SHOP | FOLLOWED[kind]).workspace.impact("cap", runner="pytest").arguments
    ran = subprocess.run([sys.executable, "-m", "pytest", *arguments], cwd=repo.root, capture_output=True, text=True)
    assert "2 passed" in ran.stdout, arguments


@pytest.mark.parametrize("kind", HIDDEN)
def test_a_hidden_test_is_a_doubt_and_fails_the_check(repo, kind, broken):
    assert not repo.write(SHOP | HIDDEN[kind]).workspace.impact("cap", runner="pytest").complete
    assert broken().whole_suite


@pytest.mark.parametrize(
    ("files", "name", "doubt"),
    [
        ({"src/lib.rs": "/// ```\n/// a::f();\n/// ```\npub fn f() {}\n"}, "f", "src/lib.rs has examples"),
        ({"a.js": "export function f() {}\n", "A.astro": "<script>f()</script>"}, "f", "A.astro is in a language"),
        ({"a.go": "package a\nfunc F() {}\n", "a_test.go": "//go:build slow\n\npackage a\n"}, "F", "build tag"),
        ({"a.py": "def f(): pass\n", "Makefile": "test:\n\tpytest --doctest-modules\n"}, "f", "Makefile tells"),
        ({"a.py": "def f(): pass\n", "b/tox.ini": "[pytest]\npython_classes = A\n"}, "f", "b/tox.ini tells"),
        ({"a.js": "export function f() {}\n", "jest.config.js": "({moduleNameMapper: {}})"}, "f", "find modules"),
        ({"a.js": "export function f() {}\n", "a.test.js": "require('./' + name);\n"}, "f", "load it by name"),
        ({"a.js": "export function f() {}\n", "a.test.js": "import(`./${name}`);\n"}, "f", "load it by name"),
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


def test_the_usual_command_does_not_verify_a_project_whose_scripts_run_more(repo, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    repo.write(SHOP | {"a.py": DOCTEST, "Makefile": "test:\n\tpytest --doctest-modules\n"})
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("cap", "def cap(cents):\n    return cents")
    assert draft.diff(check=True, unconfined=True, env="PYTEST_DISABLE_PLUGIN_AUTOLOAD=1").ok
    with pytest.raises(kenning.Unverified, match="runs all the tests in Python"):
        draft.commit(verified=True)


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


def test_the_settings_above_a_project_are_a_doubt_and_hold_in_its_checks(repo, broken):
    repo.write({f"svc/{path}": text for path, text in (SHOP | {".knowledge/config.toml": "", "a.py": DOCTEST}).items()})
    repo.write({"pytest.ini": "[pytest]\naddopts = --doctest-modules\n"})
    (doubt,) = kenning.Workspace(repo.root / "svc").impact("cap", tests=True).doubts
    assert doubt.startswith("../pytest.ini is above the workspace")
    assert broken(repo.root / "svc").whole_suite


def test_a_setting_that_the_repository_denies_stays_out_of_a_projects_runs(repo, service):
    repo.write({".knowledge/config.toml": "deny = 'tox.ini'", "tox.ini": "", "setup.cfg": ""})
    assert service.workspace.run(["ls", ".."], unconfined=True).stdout.split() == ["setup.cfg", "svc"]


def test_changes_and_tests_outside_a_project_are_doubts(repo, service):
    service.write({"src/test_shop.py": SHOP["test_shop.py"]}).commit().replace("src/shop.py", "900", "800")
    known = service.workspace.impact(diff="HEAD", tests=True).doubts
    repo.write({"top.py": "x = 2\n", "tests/test_all.py": ""})
    assert [each for each in service.workspace.impact(diff="HEAD", tests=True).doubts if each not in known] == [
        "../tests/test_all.py has changed, and is not read (and 1 more)",
        "../tests/test_all.py is outside the workspace, and may hold a test or lead to one",
    ]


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
        ({"new/.gitignore": "*\n", "new/CACHEDIR.TAG": ""}, ["new/.gitignore", "new/CACHEDIR.TAG"]),
        ({"new/.gitignore": "*\n", "new/pyvenv.cfg": "", "new/bin/python": "", "new/a.py": ""}, ["new"]),
        ({".venv/.gitignore": "*\n", ".venv/pyvenv.cfg": "", ".venv/a.py": ""}, [".venv"]),
        ({".venv/.gitignore": "*\n", ".venv/pyvenv.cfg": "", ".venv/bin/python": ""}, []),
    ],
)
def test_a_candidate_cannot_hide_a_file_by_ignoring_it(repo, files, outside):
    repo.write(SHOP | note("requirement-cap") | {".gitignore": "*.log\n", ".knowledge/missions/m.toml": MISSION})
    repo.commit().workspace.mission.activate("m")
    repo.commit().write(files).replace("shop.py", "900", "800")
    report = repo.workspace.mission.verify("m", unconfined=True)
    assert ([each.id for each in report.items], report.ok) == (outside, not outside)


def test_a_candidate_cannot_change_what_is_outside_its_project(repo, service):
    service.write(
        SHOP | note("requirement-cap") | {".knowledge/missions/m.toml": MISSION.replace('"cap"', '"shop.py"')}
    )
    service.commit().workspace.mission.activate("m")
    service.commit().replace("shop.py", "900", "800")
    assert service.workspace.mission.verify("m", unconfined=True).ok
    repo.write({"top.py": "x = 2\n", "conftest.py": ""})
    assert [each.id for each in service.workspace.mission.verify("m").items] == ["../conftest.py", "../top.py"]


def test_a_skeleton_shows_and_keeps_no_token(repo):
    token = "ghp_" + "x7Y" * 12
    long = f"def push({'a' * 150}='{token}', b='{token}'): pass\n"
    repo.write({"a.py": f"class A:\n    key = '{token}'\n{long}def test_a():\n    pass\n", "a.sql": f"-- {token}\n"})
    skeleton = repo.workspace.skeleton
    assert "[masked GitHub token]" in repr(skeleton())
    assert "ghp_" not in repr(skeleton()) + repo.text(skeleton.adopt("s").path)
    assert skeleton.check("s").ok
    repo.replace("a.py", f"key = '{token}'", f"key = '{token}0'")
    assert not skeleton.check("s").ok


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
