"""The arguments for each runner, tried with the runner itself."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import kenning
from kenning.features.impact import TOOLCHAINS
from kenning.parse.specs import SPECS


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def output(repo, *words):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(words, cwd=repo.root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, (words, done.stdout, done.stderr)
    return done.stdout


def runs(repo, name, runner):
    """The arguments that are printed, and those of each further run that a doubt asks for."""
    answer = repo.workspace.impact(name, runner=runner)
    further = (doubt.partition("a run of their own, with: ")[2] for doubt in answer.doubts)
    return [answer.arguments, *map(shlex.split, filter(None, further))]


def test_each_family_of_languages_has_a_toolchain():
    assert {spec.family for spec in SPECS if spec.family} == set(TOOLCHAINS)


UNCOLLECTED = {
    "test_flags.py": """
        from lib import half
        class TestBase:
            __test__ = False
            def test_shared(self): half(2)
        class TestQuiet(TestBase): pass
        class Loud(TestBase):
            __test__ = True
        class TestBuilt:
            def __init__(self): pass
            def test_never(self): half(2)
        def test_apart(): pass
    """,
    "test_off.py": "from lib import half\n__test__ = False\ndef test_off(): half(2)\n",
    "test_skipped.py": "import lib, pytest\npytest.importorskip('absent')\ndef test_skipped(): lib.half(2)\n",
    "test_conditional.py": "import lib\nif not lib:\n    def test_absent(): lib.half(2)\n",
    "test_replaced.py": """
        import lib
        class Checks:
            def test_half(self): lib.half(2)
        class TestNot(Checks):
            test_half = None
    """,
}


def test_pytest_is_given_no_id_that_it_does_not_know(repo):
    repo.write(UNCOLLECTED | {"lib.py": "def half(n): return n / 2\n"})
    (arguments,) = runs(repo, "half", "pytest")
    ran = output(repo, sys.executable, "-m", "pytest", "-v", *arguments)
    assert re.findall(r"(\S+) PASSED", ran) == ["test_flags.py::Loud::test_shared"]


def test_pytest_runs_an_imported_test_with_the_fixtures_of_each_file_that_has_it(repo):
    fixture = "import pytest\n@pytest.fixture\ndef n(): return 2\n"
    repo.write({"lib.py": "def half(n): pass\n", "checks.py": "import lib\ndef test_shared(n): lib.half(n)\n"})
    repo.write({"test_a.py": f"import lib\n{fixture}def test_own(n): lib.half(n)\n"})
    repo.write({"test_b.py": f"from checks import *\nfrom test_a import test_own\n{fixture}"})
    (arguments,) = runs(repo, "half", "pytest")
    assert "3 passed" in output(repo, sys.executable, "-m", "pytest", *arguments)


def test_pytest_runs_the_examples_that_hold_or_name_the_change(repo):
    repo.write(
        {
            "setup.cfg": "[tool:pytest]\naddopts = --doctest-modules --doctest-glob='*.rst'\n",
            "lib.py": "def half(n):\n    '''\n    >>> half(4)\n    2\n    '''\n    return n // 2\n",
            "more.py": "import lib\ndef quarter(n): return lib.half(lib.half(n))\n",
            "guide.rst": ">>> from more import quarter\n>>> quarter(4)\n1\n",
            "other.rst": "No half here.\n\n>>> 1\n1\n",
        }
    )
    (arguments,) = runs(repo, "half", "pytest")
    assert sorted(arguments) == ["guide.rst", "lib.py"]
    assert "2 passed" in output(repo, sys.executable, "-m", "pytest", *arguments)


@needs("node")
def test_a_pattern_for_titles_matches_line_breaks_and_placeholders(repo):
    tests = (
        "import {half} from './a';\nit(`halves\n  (evenly)`, () => half());\nit.each([1])('has %i €', () => half());\n"
    )
    repo.write({"a.js": "export function half() {}\n", "a.test.js": tests + "it('halves not', () => {});\n"})
    pattern = runs(repo, "half", "vitest")[0][-1].partition("=")[2]
    script = (
        "const [pattern, ...titles] = process.argv.slice(1); console.log(...titles.map((t) => RegExp(pattern).test(t)))"
    )
    assert (
        output(repo, "node", "-e", script, pattern, "halves\n  (evenly)", "has 1 €", "halves not")
        == "true true false\n"
    )


def go_test(package, name, constraint=""):
    head = f"//go:build {constraint}\n\n" if constraint else ""
    imports = 'import (\n\t"testing"\n\n\t"m/lib"\n)\n'
    return f"{head}package {package}\n\n{imports}\nfunc {name}(t *testing.T) {{ lib.Half() }}\n"


MODULES = {
    "go.mod": "module m\n\ngo 1.20\n",
    "lib/lib.go": "package lib\n\nfunc Half() {}\n",
    "a/a_test.go": go_test("a", "TestNear"),
    "b/b_test.go": go_test("b", "TestSlow", "slow && !short"),
    "c/c_test.go": go_test("c", "TestElsewhere", "plan9"),
    "tool/go.mod": "module tool\n\ngo 1.20\n\nrequire m v0.0.0\n\nreplace m => ../\n",
    "tool/d/d_test.go": go_test("d", "TestInner"),
}


@needs("go")
@pytest.mark.slow
def test_go_gets_a_run_for_each_module_and_set_of_tags(repo):
    ran = [output(repo, "go", "test", *each, "-v", "-vet=off") for each in runs(repo.write(MODULES), "Half", "go")]
    assert [re.findall(r"--- PASS: (\w+)", each) for each in ran] == [["TestNear"], ["TestSlow"], ["TestInner"]]


def test_a_whole_suite_is_that_of_every_module(repo):
    repo.write(MODULES | {".knowledge/config.toml": "tests = { go = 'head -1 go.mod; echo' }"})
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("Half", "func Half() { panic(0) }")
    checks = draft.diff(check=True, unconfined=True).checks
    assert [(each.folder, each.stdout) for each in checks] == [
        ("", "module m\n./...\n"),
        ("tool/", "module tool\n./...\n"),
    ]


@needs("cargo")
@pytest.mark.slow
def test_cargo_runs_the_tests_and_examples_of_a_package_in_a_folder(repo):
    repo.write(
        {
            "core/Cargo.toml": '[package]\nname = "till"\nversion = "0.1.0"\nedition = "2021"\n',
            "core/src/lib.rs": """
                pub mod other;
                /// ```
                /// till::half();
                /// ```
                pub fn half() {}
                #[test]
                fn halves() { half(); }
                #[test]
                fn apart() {}
            """,
            "core/src/other.rs": "/// ```\n/// till::other::whole();\n/// ```\npub fn whole() {}\n",
        }
    )
    (arguments,) = runs(repo, "half", "cargo")
    ran = output(repo, "cargo", "test", "--offline", *arguments)
    assert re.findall(r"test (.*) \.\.\. ok", ran) == ["halves", "src/lib.rs - half (line 2)"]
