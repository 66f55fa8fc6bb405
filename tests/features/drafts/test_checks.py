import shutil

import pytest

import kenning

pytestmark = pytest.mark.usefixtures("sandbox")

CODE = "def rate():\n    return 2\n\n\ndef tax(x):\n    return x * rate()\n\n\ndef other():\n    return 0\n"
TESTS = "from shop import other, tax\n\n\ndef test_tax():\n    assert tax(2) == 4\n\n\ndef test_other():\n    assert other() == 1\n"


def drafted(repo, config):
    repo.write({"shop.py": CODE, "test_shop.py": TESTS, ".knowledge/config.toml": config})
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("shop.py::tax", "def tax(x):\n    return rate() * x")
    return draft


def test_check_runs_the_projects_checks_and_only_the_tests_that_the_draft_reaches(repo):
    draft = drafted(repo, "checks = [\"grep -F 'rate() * x' shop.py\"]\n")
    checked = draft.diff(check=True, env="PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
    assert checked.ok, checked.checks
    assert [check.tests for check in checked.checks] == [(), ("test_shop.py::test_tax",)]
    assert "1 passed" in checked.checks[1].stdout
    draft.commit(verified=True)
    assert "rate() * x" in repo.text("shop.py")


def test_verified_needs_a_pass_on_the_draft_as_it_is_that_has_not_expired(repo):
    draft = drafted(repo, "checks = '! grep -n BAD shop.py'\ntests = { pytest = 'echo' }\n")

    def refused(reason):
        with pytest.raises(kenning.Unverified, match=reason):
            draft.commit(verified=True)

    refused("has not run")
    draft.diff(check=True)
    draft.remove("shop.py::other")
    refused("has not run")
    draft.discard("shop.py::other")
    repo.replace("shop.py", "return 2", "return 3  # BAD")
    refused("expired, as shop.py::rate changed")
    done = repo.run("draft", "diff", "--check", "--writer", "w")
    assert done.returncode == 1
    assert "failed, exit 1: ! grep -n BAD shop.py\n    2:    return 3  # BAD\npassed: echo (tests: 1)" in done.stdout
    refused("failed")
    repo.replace("shop.py", "  # BAD", "")
    draft.diff(check=True)
    repo.replace("shop.py", "return 0", "return 1")  # Nothing that was checked needs this block.
    assert draft.commit(verified=True).items


def test_the_sandbox_has_the_settings_above_a_project_and_nothing_else_there(repo):
    repo.write({"pytest.ini": "[pytest]\n", "other.py": "", "svc/.knowledge/config.toml": ""})
    ran = kenning.Workspace(repo.root / "svc").run("ls ..; cat ../pytest.ini")
    assert ran.stdout.split() == ["pytest.ini", "svc", "[pytest]"]


def drafted_script(repo, test_script):
    repo.write(
        {
            "package.json": f'{{"type": "module", "scripts": {{"test": "{test_script}"}}}}',
            "shop.js": "export function tax(x) {\n  return x * 2;\n}\n",
            "shop.test.js": "import test from 'node:test';\nimport assert from 'node:assert';\n"
            "import { tax } from './shop.js';\n\ntest('doubles', () => assert.equal(tax(2), 4));\n",
        }
    )
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("shop.js::tax", "export function tax(x) {\n  return x * 3;\n}")
    return draft


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_scripts_are_tested_by_the_runner_that_the_project_names(repo):
    (check,) = drafted_script(repo, "node --no-warnings --test").diff(check=True).checks
    assert (check.command, check.arguments, check.ok) == ("node --test", ("shop.test.js",), False)
    assert "6 == 4" in check.stdout


def test_no_runner_is_guessed_for_a_project_that_names_none(repo):
    checked = drafted_script(repo, "tap").diff(check=True)
    assert not checked.checks
    assert "no runner is known for 1 of the tests" in checked.doubts


def test_removing_a_block_runs_the_tests_that_used_it(repo):
    (draft := drafted(repo, "tests = { pytest = 'echo' }\n")).discard()
    draft.remove("shop.py::rate")
    assert "test_shop.py::test_tax" in draft.diff(check=True).checks[0].tests


def test_a_draft_cannot_choose_its_own_checks(repo):
    draft = drafted(repo, "checks = ['false']\ntests = { pytest = '' }\n")
    draft.write(".knowledge/config.toml", "checks = ['true']")
    assert [(check.command, check.ok) for check in draft.diff(check=True).checks] == [("false", False)]


def test_a_draft_that_nothing_checks_is_not_verified(repo):
    draft = drafted(repo, "tests = { pytest = '' }\n")
    assert not draft.diff(check=True).checks
    with pytest.raises(kenning.Unverified, match="no checks"):
        draft.commit(verified=True)


@pytest.mark.parametrize("config", ["checks = 3", "tests = ['pytest']", "tests = { nose = 'x' }"])
def test_a_bad_config_is_named(repo, config):
    with pytest.raises(kenning.BadConfig):
        drafted(repo, config).diff(check=True)
