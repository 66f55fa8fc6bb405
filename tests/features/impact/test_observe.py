import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from repository import ids

import kenning
from kenning.features.impact.observing import matching
from kenning.features.impact.observing.failures import failures
from kenning.graph.verification import Check, Result, record, verifications

PROJECT = {
    "lib.py": """
        def hidden():
            return 1

        def divide(a, b):
            return a / b

        def unused():
            return 2
    """,
    "test_lib.py": """
        import lib, pytest

        def test_hidden():
            assert eval("lib.hid" + "den()")

        class TestDivide:
            @pytest.mark.parametrize("b", [1, 0])
            def test_by(self, b):
                lib.divide(1, b)

        @pytest.mark.skip
        def test_later(): pass
    """,
    ".gitignore": "*.xml\n.coverage\n*.json\n__pycache__\n.pytest_cache\n",
}
BY = "test_lib.py::TestDivide.test_by"


def python(repo, *words):
    """Loading every installed plugin would take most of the time."""
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run([sys.executable, "-m", *words], cwd=repo.root, env=environment, capture_output=True)


def standing(repo):
    return repo.workspace._source.read(failures)


def junit(*cases):
    return f"<testsuite>{''.join(cases)}</testsuite>"


def test_a_failure_stands_until_its_code_changes(repo):
    python(repo.write(PROJECT), "pytest", "--junitxml=report.xml")
    observed = repo.json("observe", "report.xml")
    assert (observed["results"], observed["items"][0]["id"]) == ({"failed": 1, "passed": 1, "skipped": 1}, BY)
    (failure,) = standing(repo)
    assert (failure.test.id, [block.id for block in failure.frames]) == (BY, ["lib.py::divide"])
    assert "ZeroDivisionError" in failure.text
    repo.replace("lib.py", "return 2", "return 3")
    assert standing(repo)
    repo.replace("lib.py", "a / b", "b and a / b")
    assert not standing(repo)
    repo.replace("lib.py", "b and a / b", "a / b")
    assert standing(repo)
    repo.workspace.observe(junit('<testcase classname="test_lib.TestDivide" name="test_by[0]"/>'))
    assert not standing(repo)


@pytest.mark.parametrize("form", ["lines", "arcs", "json"])
def test_coverage_gives_the_edges_that_the_code_does_not_show(repo, form):
    repo.write(PROJECT | {".coveragerc": "[run]\ndynamic_context = test_function\n"})
    if form == "arcs":
        python(
            repo,
            "pytest",
            "-ppytest_cov.plugin",
            "--cov=.",
            "--cov-branch",
            "--cov-context=test",
            "--cov-config=/dev/null",
        )
    else:
        python(repo, "coverage", "run", "-m", "pytest")
    if form == "json":
        python(repo, "coverage", "json", "--show-contexts")
    workspace = repo.workspace
    assert not workspace.impact("hidden", tests=True).items
    assert workspace.observe("coverage.json" if form == "json" else ".coverage").results == {"ran": 2}
    (ref,) = workspace.refs("hidden").items
    assert (ref.src, ref.rel, ref.via, ref.certain) == ("test_lib.py::test_hidden", "tests", "observed", True)
    assert repo.graph()[1][BY, "tests", "lib.py::divide"]["via"] == "observed"
    assert ids(workspace.path("test_hidden", "hidden")) == [ref.src, ref.dst]
    assert [item.certain for item in workspace.impact("hidden", tests=True).items] == [True]
    repo.commit().replace("lib.py", "return 1", "return 5")
    assert not workspace.refs("hidden").items
    assert [(item.id, item.certain) for item in workspace.impact(diff="HEAD", tests=True).items] == [(ref.src, False)]


def test_paths_from_another_machine_are_matched_and_a_library_is_not(repo):
    repo.write(PROJECT)
    files = {
        "C:\\ci\\checkout\\lib.py": {"contexts": {"2": ["test_lib.py::test_hidden|run", "", "gone.test_gone"]}},
        "/venv/site-packages/other/lib.py": {"contexts": {"8": ["test_lib.py::test_hidden|run"]}},
    }
    assert repo.workspace.observe(json.dumps({"files": files})).unmatched_names == ("gone.test_gone",)
    assert ids(repo.workspace.refs("test_hidden", out=True, rel="tests")) == ["lib.py::hidden"]


def test_tests_of_one_name_are_told_apart_or_left_unmatched(repo):
    repo.write({"a/test_x.py": "def test_it(): pass\n", "b/test_x.py": "def test_it(): pass\n"})
    names = ('classname="b.test_x" name="test_it"', 'name="test_it"', 'classname="a.test_deleted" name="test_it"')
    observed = repo.workspace.observe(junit(*(f"<testcase {each}/>" for each in names)))
    assert (ids(observed), observed.unmatched) == (["b/test_x.py::test_it"], 2)


def test_other_runners_names_are_matched(repo):
    repo.write(
        {
            "a_test.go": 'package p\nimport "testing"\nfunc TestA(t *testing.T) {}\n',
            "b.test.js": "describe('Cart', () => {\n  it('adds up', () => {});\n});\n",
        }
    )
    cases = (
        '<testcase classname="m/p" name="TestA/empty"/>',
        '<testcase classname="b.test.js" name="Cart > adds up"/>',
    )
    assert [item.path for item in repo.workspace.observe(junit(*cases)).items] == ["a_test.go", "b.test.js"]


def results(repo, report):
    observed = repo.workspace.observe(report)
    return {item.id.partition("::")[2]: item.result for item in observed.items}, observed.unmatched


def test_gradle_reports_a_test_by_its_display_name_and_each_run_by_its_arguments(repo):
    repo.write(
        {
            "TillTest.java": """
                class TillTest {
                  @Test @DisplayName("gives \\"change\\" (in coins)")
                  void change() {}
                  @ParameterizedTest
                  @ValueSource(ints = {1, 2})
                  void rounds(int cents) {}
                  @ParameterizedTest(name = "{0} is no coin")
                  void refuses(int cents) {}
                  @RepeatedTest(2)
                  void opens() {}
                  @Nested class Drawer { @Test @DisplayName("gives \\"change\\" (in coins)") void inner() {} }
                }
            """,
            "BagTest.java": "class BagTest {\n  @ParameterizedTest\n  void holds(int n) {}\n}\n",
        }
    )
    names = ("gives &quot;change&quot; (in coins)", "[1] 1", "3 is no coin", "repetition 1 of 2", "no such test")
    cases = (f'<testcase classname="shop.TillTest" name="{name}"/>' for name in names)
    failed = '<testcase classname="shop.TillTest" name="[2] 2"><failure/></testcase>'
    found = {f"TillTest.{name}": "passed" for name in ("change", "refuses", "opens")} | {"TillTest.rounds": "failed"}
    assert results(repo, junit(*cases, failed)) == (found, 1)


def test_of_two_tests_whose_runs_have_one_name_the_traceback_tells_which_failed(repo):
    repo.write({"ATest.java": "class ATest {\n  @ParameterizedTest void a() {}\n  @ParameterizedTest void b() {}\n}\n"})
    failed = '<testcase classname="ATest" name="[1] 1"><failure>at app//ATest.b(ATest.java:3)</failure></testcase>'
    assert results(repo, junit(failed, '<testcase classname="ATest" name="[1] 1"/>')) == ({"ATest.b": "failed"}, 1)


SUITES = """
    const { describe, it } = require('node:test');
    it('opens', () => {});
    describe('till', () => {
      describe('drawer', () => {
        it('opens', () => { throw Error(); });
      });
      for (const n of [1, 2]) it(`takes ${n} coins`, () => {});
      it('counts', async (t) => { await t.test('coins', () => {}); });
    });
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_nodes_suites_subtests_and_computed_titles_are_matched(repo):
    repo.write({"till.test.js": SUITES})
    report = subprocess.run(["node", "--test", "--test-reporter=junit"], cwd=repo.root, capture_output=True, text=True)
    passed = dict.fromkeys(("opens", "till.takes-$-n-coins", "till.counts"), "passed")
    assert results(repo, report.stdout) == (passed | {"till.drawer.opens": "failed"}, 0)


@pytest.mark.parametrize(
    "name",
    [
        "till drawer opens",
        "till \u203a drawer \u203a opens",
        "[firefox] \u203a b.spec.js:5:9 \u203a till \u203a drawer \u203a opens",
    ],
)
def test_a_suite_that_is_named_after_its_file_tells_like_titles_apart(repo, name):
    repo.write({"a.spec.js": SUITES, "b.spec.js": SUITES})
    report = f'<testsuite name="b.spec.js"><testcase classname="{name}" name="{name}"/></testsuite>'
    assert ids(repo.workspace.observe(report)) == ["b.spec.js::till.drawer.opens"]


def test_a_case_is_held_against_only_a_few_of_its_namesakes(repo, monkeypatch):
    apps = [(group, app) for group in "abcdefgh" for app in range(16)]
    repo.write({f"{group}/app{app}/tests.py": "class Tests:\n    def test_list(self): pass\n" for group, app in apps})
    fit, tried = matching._Named.fit, []
    monkeypatch.setattr(matching._Named, "fit", lambda *given: tried.append(given) or fit(*given))
    cases = (f'<testcase classname="{group}.app{app}.tests.Tests" name="test_list"/>' for group, app in apps)
    assert repo.workspace.observe(junit(*cases)).results == {"passed": len(apps)}
    assert len(tried) < len(apps) ** 2 / 6


def test_a_report_is_read_as_tools_save_it(repo):
    repo.write({"a/test_café.py": "def test_é(): pass\n", "b/test_tea.py": "def test_é(): pass\n"})
    case = '<testcase classname="test_café" name="test_é"><error>\x1b[31mé&#x1b;[0m\nb&#27;[0m</error></testcase>'
    text = f'<?xml version="1.0" encoding="utf-16"?>\n<!DOCTYPE testsuite>\n{junit(case)}\n'
    forms = [text.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")]
    forms += [
        each.encode()
        for each in (
            "\n\t\n" + text.replace("\n", "\r\n"),
            text.replace("<testsuite>", '<testsuite xmlns="urn:junit">'),
            text.replace('é"', 'e\u0301"'),
        )
    ]
    for form in forms:
        assert ids(repo.write({"report.xml": form}).workspace.observe("report.xml")) == ["a/test_café.py::test_é"]
        assert standing(repo)[0].text.endswith("\né\nb")


def failing(repo, text):
    repo.workspace.observe(junit(f'<testcase classname="test_lib" name="test_hidden"><error>{text}</error></testcase>'))
    return standing(repo)[0]


@pytest.mark.parametrize(
    "frame",
    [
        "my lib/{}:2: Error",
        'File "/ci/my lib/{}", line 2, in f',
        "C:\\ci\\my lib\\{}:2: in f",
        "    at f (/ci/my lib/{}:2:7)",
        "    at file:///C:/ci/my%20lib/{}:2:7",
    ],
)
def test_a_frame_is_found_in_any_form_and_one_in_a_denied_file_keeps_the_text_out(repo, frame):
    repo.write(PROJECT | {".knowledge/config.toml": 'deny = ["my lib/keys.py"]', "my lib/a.py": "def f():\n    1\n"})
    assert [block.id for block in failing(repo, frame.format("a.py")).frames] == ["my lib/a.py::f"]
    assert "hunter" not in failing(repo, f"KEY = 'hunter'\n{frame.format('keys.py')}").text


def test_a_secret_in_a_failure_is_masked_and_a_denied_report_is_not_read(repo):
    assert "hunter2" not in failing(repo.write(PROJECT), "cannot reach postgres://me:hunter2@db").text
    with pytest.raises(kenning.OutOfScope):
        repo.write({"a.env": junit()}).workspace.observe("a.env")


def test_a_test_that_did_not_run_has_not_passed(repo):
    report = junit('<testcase classname="test_lib" name="test_hidden" status="notrun"/>')
    assert repo.write(PROJECT).workspace.observe(report).results == {"skipped": 1}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "it is empty"),
        ("3 passed", "not XML"),
        ("<testsuite><testcase", "XML is broken"),
        ("<coverage/>", "which test ran"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "entities"),
        ('<!DOC\x01TYPE a SYSTEM ">" [<!ENTITY b "c">]><testsuite/>' + " " * 80, "entities"),
        ("<testsuite>\n<<<<<<< HEAD\n</testsuite>", "merge-conflict"),
        ('{"files": [1]}', "not coverage.py's"),
        ('{"files": {"lib.py": {"executed_lines": [1]}}}', "--show-contexts"),
        (b"SQLite format 3\0 cut short", "cannot read"),
    ],
)
def test_what_is_no_report_is_refused_with_the_reason(repo, content, reason):
    with pytest.raises(kenning.BadRequest, match=reason):
        repo.write({"report": content}).workspace.observe("report")


COVERAGE = """
    CREATE TABLE coverage_schema AS SELECT 7 AS version; CREATE TABLE arc (file_id, context_id, fromno, tono);
    CREATE TABLE file AS SELECT 1 AS id, 'lib.py' AS path; CREATE TABLE context AS SELECT 1 AS id, 'test_hidden' AS context;
"""
ENDLESS = (
    "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x file_id, x context_id, x numbits FROM n"
)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("", "not coverage.py's"),
        (f"CREATE VIEW line_bits AS {ENDLESS}", "not coverage.py's"),
        ("CREATE TABLE line_bits (file_id, context_id, numbits AS (zeroblob(1e9)))", "not coverage.py's"),
        ("CREATE TABLE line_bits AS SELECT 1 file_id, 1 context_id, 'text' numbits", "its rows"),
        ("CREATE TABLE line_bits AS SELECT 2 file_id, 1 context_id, x'04' numbits", "its rows"),
    ],
)
def test_a_database_that_coverage_did_not_write_is_refused_and_none_of_it_runs(repo, script, reason):
    with closing(sqlite3.connect(repo.root / "other.db")) as database:
        database.executescript(COVERAGE + script)
    with pytest.raises(kenning.BadRequest, match=reason):
        repo.workspace.observe("other.db")


def test_a_missing_file_a_pipe_and_a_huge_file_are_refused(repo, monkeypatch):
    monkeypatch.setattr("kenning.features.impact.observing.reports.MAX_REPORT_BYTES", 10)
    os.mkfifo(repo.write({"huge.xml": junit()}).root / "pipe.xml")
    for name, reason in (("pipe.xml", "not a regular file"), ("nowhere.xml", "No such file"), ("huge.xml", "in parts")):
        with pytest.raises(kenning.BadRequest, match=reason):
            repo.workspace.observe(name)


def test_any_check_can_be_recorded_and_says_what_made_it_expire(repo):
    source = repo.write(PROJECT).workspace._source
    covered = ("lib.py::divide", "lib.py::hidden")
    source.write(lambda now: record(now, [Check("command lint", Result.PASSED, [*map(now.known, covered)], "clean")]))
    repo.replace("lib.py", "def hidden", "def renamed")
    with source.now() as now:
        (found,) = verifications(now, "command ")
        assert (found.result, found.output(), found.covered()) == (Result.PASSED, "clean", list(covered))
        assert (found.expired, found.changed()) == (True, ["lib.py::hidden"])
