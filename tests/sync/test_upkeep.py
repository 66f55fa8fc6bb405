import os
import shutil
import time

import pytest
from repository import ids

import kenning
from kenning.sync import upkeep

MONTH = 31 * 86_400


@pytest.fixture
def store(tax):
    tax.workspace.index()
    return tax.root / ".git/kenning"


def indexes(store):
    return sorted(each.name for each in store.glob("index/linked-*") if not each.name.endswith(("-wal", "-shm")))


def linked(tax, name):
    tax.git("worktree", "add", "-q", "--detach", f"../{name}")
    return kenning.Workspace(tax.root.parent / name, writer="w")


def age(*files):
    for file in files:
        os.utime(file, (time.time() - MONTH,) * 2)


def folder_of(tax, writer):
    return tax.root / kenning.Workspace(tax.root, writer=writer).draft.path().path


def test_the_next_command_drops_what_a_removed_work_tree_left(tax, store):
    kept, gone = linked(tax, "kept").draft.path().path, linked(tax, "gone").draft.path().path
    tax.git("worktree", "remove", "../gone")
    tax.workspace.index()
    assert (indexes(store), os.path.exists(kept), os.path.exists(gone)) == (["linked-kept.db"], True, False)


def test_a_work_tree_that_cannot_be_seen_keeps_its_index_until_that_is_idle(tax, store):
    linked(tax, "away").index()
    shutil.move(tax.root.parent / "away", tax.root.parent / "unmounted")
    tax.workspace.index()
    assert indexes(store) == ["linked-away.db"]
    age(store / "index/linked-away.db")
    tax.workspace.index()
    assert not indexes(store)


@pytest.mark.parametrize("then", [lambda tax: folder_of(tax, "next"), lambda tax: tax.workspace.journal.gc()])
def test_a_discarded_drafts_folder_goes_unless_it_is_used_again(tax, then):
    folders = {writer: folder_of(tax, writer) for writer in ("discarded", "saved", "written", "untouched")}
    for writer in ("discarded", "saved", "written"):
        kenning.Workspace(tax.root, writer=writer).draft.discard()
    (folders["saved"] / "new.py").write_text("x = 1\n")
    os.utime(folders["saved"] / "new.py", (time.time() + 1,) * 2)
    kenning.Workspace(tax.root, writer="written").draft.write("new.py", "x = 2\n")
    then(tax)
    assert [writer for writer, folder in folders.items() if not folder.exists()] == ["discarded"]
    assert (folder_of(tax, "discarded") / "src/tax.py").exists()
    assert not kenning.Workspace(tax.root, writer="discarded").draft.list().items


def test_an_idle_folder_goes_and_its_draft_stays(tax, store):
    kenning.Workspace(tax.root, writer="w").draft.write("new.py", "x = 1\n")
    folder = folder_of(tax, "w")
    age(*folder.rglob("*"), f"{folder}.json", store / "index/upkeep")
    tax.workspace.index()
    assert not folder.exists()
    assert (folder_of(tax, "w") / "new.py").read_text() == "x = 1\n"


def test_old_packets_go_unasked_but_for_the_latest(tax, store, monkeypatch):
    old, latest = (tax.workspace.context(for_=name).digest for name in ("take_home", "income_tax"))
    monkeypatch.setattr(upkeep, "_LATEST_PACKETS", 1)
    age(store / "index/upkeep")
    assert tax.workspace.packet.show(old)
    later = time.time() + MONTH
    monkeypatch.setattr(time, "time", lambda: later)
    assert tax.workspace.packet.show(latest)
    with pytest.raises(kenning.Erased, match="collected"):
        tax.workspace.packet.show(old)


def report(tax, outcome=""):
    cases = f'<testcase classname="tests.test_tax" name="test_high_earner">{outcome}</testcase>'
    (tax.root.parent / "junit.xml").write_text(f"<testsuite>{cases}</testsuite>")
    return tax.workspace.observe(tax.root.parent / "junit.xml")


def test_a_report_that_says_nothing_new_is_not_recorded_again(tax):
    first = report(tax)
    assert report(tax) == first
    assert report(tax, "<failure>off by one</failure>").cut != first.cut
    assert report(tax).cut != first.cut


def test_gc_drops_the_output_of_a_run_that_was_superseded(tax):
    report(tax, "<failure>off by one</failure>")
    tax.replace("src/tax.py", "0.38", "0.39")
    report(tax, "<failure>off by two</failure>")
    assert tax.workspace.journal.gc().texts == 0
    assert tax.workspace.journal.gc(days=0).texts == 3  # With its ledger, and the file as it was.
    packet = tax.workspace.context(failures=True)
    assert "off by two" in packet.text and "tests/test_tax.py::test_high_earner" in ids(packet)
    assert tax.workspace.status(verify=True).ok
