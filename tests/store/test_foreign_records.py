"""Journals that this Kenning did not write: a newer one, and one loaded from a dump that was edited or renumbered."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from repository import Repository, ids

import kenning

FILES = {"a.py": "def f():\n    return 1\n"}


@pytest.fixture
def plain(tmp_path):
    return Repository(tmp_path / "plain", git=False).write(FILES)


def drafts(repo):
    return kenning.Workspace(repo.root, writer="w").draft


@pytest.mark.filterwarnings("ignore::kenning.KenningWarning")
@pytest.mark.parametrize("number", [0, 2, 3, 257, 0x10001, -1])
def test_a_journal_whose_format_number_is_damaged_is_dumped_whole(plain, number):
    name = plain.workspace.capture("A finding.").id
    journal = Path(plain.workspace.status().store, "journal.db")
    with closing(sqlite3.connect(journal)) as connection:
        connection.execute(f"PRAGMA user_version = {number}")
    dump = list(plain.workspace.journal.dump())
    for file in journal.parent.glob("journal.db*"):
        file.unlink()
    plain.workspace.journal.load(dump)
    assert plain.workspace.read(name).items[0].text == "A finding."


def test_reads_go_on_beside_a_newer_journal_which_is_left_untouched(plain):
    workspace, upkeep = plain.workspace, plain.workspace.journal
    dump, journal = list(upkeep.dump()), Path(workspace.status().store, "journal.db")
    with closing(sqlite3.connect(journal)) as connection:
        connection.executescript("PRAGMA user_version = 2; CREATE TABLE later (x)")
    before = journal.read_bytes()
    plain.replace("a.py", "1", "2")
    with pytest.warns(kenning.KenningWarning, match=r"format 2.*upgrade.*private cache"):
        assert "return 2" in workspace.read("f").items[0].text
        for request in (upkeep.gc, lambda: workspace.capture("A finding.")):
            with pytest.raises(kenning.StoreError, match="cannot be used"):
                request()
        for request in (lambda: list(upkeep.dump()), lambda: upkeep.load(dump), lambda: workspace.status(verify=True)):
            with pytest.raises(kenning.StoreError, match=r"format 2.*upgrade"):
                request()
    assert journal.read_bytes() == before


def garbled(value, junk, depth):
    """`value` with all that lies so deep in it replaced. The list of texts stays, since a load checks that."""
    if depth == 0:
        return junk
    if isinstance(value, dict):
        return {key: each if key == "versions" else garbled(each, junk, depth - 1) for key, each in value.items()}
    return [garbled(each, junk, depth - 1) for each in value] if isinstance(value, list) else value


@pytest.mark.filterwarnings("ignore:the draft.s a.py has left")
@pytest.mark.parametrize(("junk", "depth"), [(1e999, 1), ("\ud800", 1), ([[1]], 2), (None, 3), (7, 4)], ids=ascii)
def test_records_from_an_edited_dump_are_passed_over_or_refused(plain, tmp_path, junk, depth):
    source, report = plain.workspace, tmp_path / "report.xml"
    report.write_text('<testsuite><testcase classname="a" name="f"><failure>No.</failure></testcase></testsuite>')
    digest = source.context(for_="f").digest
    source.capture("A finding.", anchor="f")
    source.ingest(b"A paper.")
    source.memory.set("key", "A finding.", task="t")
    source.observe(report)
    drafts(plain).write("f", "def f():\n    return 2")
    *lines, end = map(json.loads, source.journal.dump())
    for holder in (each for line in lines for each in line.get("records", [line]) if each.get("details")):
        holder["details"] = json.dumps(garbled(json.loads(holder["details"]), junk, depth))
    target = Repository(tmp_path / "target", git=False).write(FILES)
    workspace = target.workspace
    workspace.journal.load(map(json.dumps, [*lines, end | {"hash": None}]))
    for request in (workspace.packet.show, workspace.packet.verify, lambda it: workspace.context("f", seen=it)):
        with pytest.raises(kenning.StoreError, match="altered"):
            request(digest)
    with suppress(kenning.KenningError):
        drafts(target).diff()
    assert "a.py::f" in ids(workspace.context("finding paper", for_="f", task="t"))
    assert workspace.ingest(b"A paper.").items


def test_a_loaded_draft_still_knows_the_cut_that_it_is_based_on(plain, tmp_path):
    drafts(plain).write("f", "def f():\n    return 2")
    target = Repository(tmp_path / "target", git=False)
    for value in "456":
        target.write({"a.py": f"def f():\n    return {value}\n"}).workspace.index()
    assert target.workspace.journal.load(plain.workspace.journal.dump()).renumbered
    lines = map(json.loads, target.workspace.journal.dump())
    ((cut, draft),) = [(line["cut"], it) for line in lines for it in line.get("records", ()) if it["kind"] == "draft"]
    assert json.loads(draft["details"])["since"] == cut - 1 == 4
