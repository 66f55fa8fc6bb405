import json
import os
import pickle
import pty
import re
import shlex
import subprocess
import sys

import pytest
from repository import KENNING

import kenning
from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.request import parse_request


@pytest.mark.parametrize(
    ("words", "code", "error"),
    [
        (["read", "nothing"], 2, "unknown-id"),
        (["search", ""], 2, "bad-request"),
        (["serch", "x"], 2, "bad-request"),
        (["search", "x", "--limit", "many"], 2, "bad-request"),
        (["-C", "nowhere", "index"], 2, "bad-workspace"),
        (["context", "--for", "income_tax", "--budget", "5"], 3, "insufficient-budget"),
    ],
)
def test_an_error_has_its_exit_code_and_its_json_form(tax, words, code, error):
    done = tax.run(*words, "--json")
    assert (done.returncode, json.loads(done.stdout)["error"], done.stderr) == (code, error, "")


def test_an_error_in_text_goes_to_standard_error(tax):
    done = tax.run("read", "income_txa")
    assert (done.stdout, done.stderr) == (
        "",
        "kenning: no block is named 'income_txa': the nearest are src/tax.py::income_tax\n",
    )


def test_shared_flags_work_on_either_side_and_a_dash_reads_standard_input(tax):
    before = tax.run("--json", "--limit", "1", "-C", "src", "search", "income_tax")
    after = tax.run("search", "--limit=1", "-", "-C", "src", "--json", stdin="\ufeffincome_tax\r\n")
    assert before.stdout == after.stdout
    assert json.loads(after.stdout)["items"][0].keys() >= {"id", "kind", "tokens", "path", "start", "end"}


def test_text_may_start_with_a_dash():
    assert parse_request(COMMANDS, ["search", "--", "--budget"], input).arguments == {"text": "--budget"}
    assert parse_request(COMMANDS, ["context", "- a bullet\n- another"], input).arguments == {
        "text": "- a bullet\n- another"
    }


def test_a_closed_pipe_is_no_error(tax):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([KENNING, "export"], cwd=tax.root, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_on_a_terminal_text_cannot_drive_it_and_a_person_confirms(tax):
    tax.write({"odd.txt": "\x1b]0;title\x07"})
    ours, theirs = pty.openpty()
    for words in (["read", "odd.txt"], ["note", "new", "gotcha", "x", "--anchor", "income_tax"]):
        subprocess.run([KENNING, *words], cwd=tax.root, stdin=theirs, stdout=theirs, check=True)
    assert b"\\x1b]0;title\\x07" in os.read(ours, 4096)
    assert tax.workspace.note.list().items[0].why == "confirmed by a person"


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_each_commands_example_parses(command):
    words = shlex.split(
        re.sub(r'^.*"\$\((.*)\)"$', r"\1", command.example).split("|")[-1].split(" > ")[0].split(" < ")[0]
    )
    assert parse_request(COMMANDS, words[words.index("kenning") + 1 :], str).command is command


@pytest.mark.parametrize("touched", [[], ["src/tax.py"]])
@pytest.mark.parametrize(
    "words", [["index"], ["refs", "income_tax"], ["search", "tax"], ["context", "rates are wrong"]]
)
def test_a_read_with_nothing_changed_loads_no_parser(tax, touched, words):
    tax.workspace.index()
    for path in touched:
        (tax.root / path).touch()
    loaded = imports_of(tax, *words)
    assert re.findall(rb".*(?:tree_sitter|pyromark|yaml|pathspec|rich| mcp).*", loaded) == []


def imports_of(repo, *words):
    return subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kenning", *words], cwd=repo.root, capture_output=True, check=True
    ).stderr


def test_every_public_name_exists_and_errors_survive_pickling():
    assert all(getattr(kenning, name) for name in kenning.__all__)
    error = pickle.loads(pickle.dumps(kenning.InsufficientBudget(5, 9)))
    assert (error.needed, str(error)) == (9, str(kenning.InsufficientBudget(5, 9)))


def test_the_help_shows_a_dozen_commands_and_says_where_the_rest_are(repo):
    def listed(*words):
        return [line.split("  ")[1] for line in repo.run(*words).stdout.splitlines() if line.startswith("  ")]

    assert listed("--help") == listed("help") and len(listed("--help")) == 13
    assert listed("help", "--all") == list(COMMANDS)


def test_a_commands_help_shows_only_the_flags_that_do_something_for_it(repo):
    def views(*words):
        return [flag for flag in ("--at", "--writer", "--limit") if f"  {flag} " in repo.run("help", *words).stdout]

    assert views("search") == ["--at", "--writer", "--limit"]
    assert (views("draft", "write"), views("note", "new")) == (["--writer"], [])
