import os
import shutil
import threading
import time

import pytest
from repository import Repository, note

import kenning
from kenning.parse import file as parsing

AWKWARD = {
    "docs/guide.md": "# Guide\nSee [[decision-cents]] and `income_tax`.\n## Rates\nIt follows the marginal rates.\n",
    "AGENTS.md": "# Rules\nRun the tax tests.\n",
    "wide.py": "def tax_é():\r\n    return 'tax'".encode("utf-16"),
    "old.txt": "La taxe est très élevée, déjà à régler: tax\n".encode("cp1252"),
    "a b/ü.py": "﻿def tax(): pass".encode(),
    "broken.py": "def tax(:\n",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0tax",
    "app.min.js": "var tax=1\n",
    "made.py": "# @generated\nother = 1\n",
    "key.txt": "-----BEGIN RSA PRIVATE KEY-----\ntax\n",
    ".env": "tax=1\n",
    "hidden/tax.py": "def tax(): pass\n",
    "skipped/tax.py": "def tax(): pass\n",
    "big.txt": "tax\n" * 2000,
    "CODEOWNERS": "*.py @money\n",
    "pyproject.toml": "[project]\nname = 'tax'\n",
    ".knowledge/config.toml": "deny = ['hidden/']\nexclude = ['skipped/']\nmax_file_bytes = 7000\n",
    **note("decision-cents", "Whole cents.", topics="[money]"),
}
FROM_FILES = {
    "grep": lambda w: w.grep("tax", limit=None),
    "grep cut short": lambda w: w.grep("tax|é", ignore_case=True, after_context=1, limit=3),
    "grep files": lambda w: w.grep("tax", files_with_matches=True, path="*.py"),
    "grep kinds": lambda w: w.grep("tax", ["src", "wide.py"], kind="function"),
    "read": lambda w: w.read("src/tax.py", "./wide.py", "a b/ü.py", "broken.py", "logo.png", "big.txt", "made.py"),
    "read parts": lambda w: w.read("src/tax.py:3-6", "src/tax.py:7", "src/tax.py::income_tax", line_number=True),
    "read prose": lambda w: w.read("docs/guide.md", "docs/guide.md#rates", "old.txt"),
    "read rules": lambda w: w.read("AGENTS.md"),
    "outline": lambda w: w.outline("src/tax.py"),
    "outline a folder": lambda w: w.outline(".", depth=2),
    "outline cut short": lambda w: w.outline(limit=3),
}
FROM_THE_GRAPH = {
    "a name": lambda w: w.read("income_tax"),
    "the end of a path": lambda w: w.outline("guide.md"),
    "a denied path": lambda w: w.read("hidden/tax.py"),
    "a key": lambda w: w.read("key.txt"),
    "a link": lambda w: w.read("link.py"),
}


@pytest.fixture(autouse=True)
def _however_small(monkeypatch):
    monkeypatch.setattr("kenning.sync.store._INDEXED_AT_ONCE", 0)


@pytest.fixture(scope="module")
def _awkward(tmp_path_factory):
    repo = Repository(tmp_path_factory.mktemp("awkward")).copy_from(Repository.EXAMPLE).write(AWKWARD)
    os.symlink("src/tax.py", repo.root / "link.py")
    time.sleep(0.03)  # A generated file is searched only once its stamp can be trusted.
    return repo, {name: outcome(ask, repo) for name, ask in indexed(repo, FROM_FILES | FROM_THE_GRAPH).items()}


@pytest.fixture
def unindexed(_awkward):
    shutil.rmtree(_awkward[0].root / ".git/kenning")
    return _awkward


def indexed(repo, questions):
    repo.workspace.index()
    return questions


def outcome(ask, repo):
    try:
        return ask(repo.workspace)
    except kenning.KenningError as error:
        return error.code, str(error)


def has_index(repo):
    return (repo.root / ".git/kenning/index/main.db").stat().st_size > 10_000


@pytest.mark.parametrize("name", FROM_FILES | FROM_THE_GRAPH)
def test_the_answer_is_the_same_with_no_index_and_builds_one_only_if_it_needs_the_graph(unindexed, name):
    repo, expected = unindexed
    assert outcome((FROM_FILES | FROM_THE_GRAPH)[name], repo) == expected[name]
    assert has_index(repo) == (name in FROM_THE_GRAPH)


def test_only_the_files_that_are_shown_are_parsed(unindexed, monkeypatch):
    parsed, parse = [], parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda path, *rest: parsed.append(path) or parse(path, *rest))
    shown = unindexed[0].workspace.grep("tax", limit=1)
    assert shown.more_files > 3 and parsed == [shown.items[0].path]


def test_a_read_does_not_wait_for_a_first_index_that_is_being_built(unindexed):
    (repo, expected), building, answered = unindexed, threading.Event(), threading.Event()

    def pause(*_):
        building.set()
        assert answered.wait(30)

    builder = threading.Thread(target=kenning.Workspace(repo.root, progress=pause).index)
    builder.start()
    building.wait(30)
    answer = FROM_FILES["grep"](repo.workspace)
    was_building = builder.is_alive()
    answered.set()
    builder.join()
    assert was_building and answer == expected["grep"]


def test_documents_are_searched_though_the_index_is_gone(tax):
    tax.workspace.ingest(b"The tariff of the harbour.\n", name="tariff")
    shutil.rmtree(tax.root / ".git/kenning/index")
    assert [item.path[:4] for item in tax.workspace.grep("harbour").items] == ["doc:"]
