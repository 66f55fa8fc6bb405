import random
import shutil
import sqlite3
import warnings
from contextlib import closing

import pytest
from repository import Repository, ids

import kenning
from kenning.graph.source import Source
from kenning.model.progress import silent
from kenning.store.database import Database
from kenning.store.journal import file as journal_file
from kenning.store.journal.journal import Journal, Record
from kenning.store.journal.pieces import pack
from kenning.worktree.location import locate

PAGE = 4096


@pytest.fixture
def plain(tmp_path):
    """The example outside git, which is quicker, with a capture that only its journal has."""
    repo = Repository(tmp_path / "plain", git=False).copy_from(Repository.EXAMPLE)
    repo.workspace.capture("The wombat run failed.")
    repo.workspace.index()
    return repo


def journal(repo):
    return repo.root / ".kenning/journal.db"


def index(repo):
    return repo.root / ".kenning/index/main.db"


def answers(repo):
    return repo.workspace.search("wombat income"), list(repo.workspace.export())


def overwrite(file, old, new):
    assert old in file.read_bytes() and len(old) == len(new)
    file.write_bytes(file.read_bytes().replace(old, new))


def root_page(file, table):
    with closing(Database(str(file))) as database:
        return database.value("SELECT pageno FROM dbstat WHERE name = ? AND path = '/'", table)


def with_page(content, number, page):
    return content[: (number - 1) * PAGE] + page + content[number * PAGE :]


def recovered(repo):
    """Follow the manual, and return the warning of the dump."""
    broken = journal(repo).read_bytes()
    with pytest.warns(kenning.KenningWarning) as warned:
        dump = list(repo.workspace.journal.dump())
    assert journal(repo).read_bytes() == broken
    for file in journal(repo).parent.glob("journal.db*"):
        file.unlink()
    repo.workspace.journal.load(dump)
    assert repo.workspace.status(verify=True).ok
    return str(warned[-1].message)


def test_an_index_gives_the_same_answers_whatever_is_done_to_its_bytes(plain):
    before, chance = answers(plain), random.Random(1)
    for damage in (
        lambda content: content.replace(b"income_tax", b"income_tux"),  # SQLite finds no fault with this.
        lambda content: content[: len(content) // 2 + 7],
        lambda content: content[:-2000],
        lambda content: bytes(len(content)),
        lambda content: with_page(content, root_page(index(plain), "edges"), chance.randbytes(PAGE)),
        lambda content: bytes(byte ^ (chance.random() < 0.0003) for byte in content),
    ):
        index(plain).write_bytes(damage(index(plain).read_bytes()))
        assert answers(plain) == before


def test_a_stream_that_meets_damage_goes_on_where_it_was(plain):
    before = list(plain.workspace.export())
    index(plain).write_bytes(with_page(index(plain).read_bytes(), root_page(index(plain), "edges"), b"x" * PAGE))
    assert list(plain.workspace.export()) == before


def test_an_error_that_is_not_damage_leaves_the_index_alone(plain):
    with pytest.raises(ValueError, match="invalid literal"):
        Source(locate(str(plain.root)), silent).read(lambda snapshot: int("x"))
    assert plain.workspace.index().parsed == 0


def test_a_write_that_meets_a_damaged_index_works_when_it_is_run_again(plain):
    overwrite(index(plain), b"def income_tax", b"def income_tux")
    with pytest.raises(kenning.StoreError, match="run this again"):
        plain.workspace.note.new("gotcha", "rates", anchor="income_tax")
    assert plain.workspace.note.new("gotcha", "rates", anchor="income_tax").id == "gotcha-rates"


def test_a_journal_that_has_gone_back_in_time_is_noticed_and_followed(plain):
    older = journal(plain).read_bytes()
    plain.write({"new.py": "NEW = 1\n"}).workspace.index()
    journal(plain).write_bytes(older)
    with pytest.warns(kenning.KenningWarning, match="ends at @2, not @3"):
        assert plain.workspace.read("NEW").items[0].text == "NEW = 1\n"
    assert plain.workspace.status(verify=True).ok


def test_a_changed_record_is_reported_and_nothing_writes_to_that_journal_again(plain):
    overwrite(journal(plain), b'"trust": "tool"', b'"trust": "fool"')
    broken = journal(plain).read_bytes()
    index(plain).unlink()
    with pytest.warns(kenning.KenningWarning, match="is damaged, and is kept"):
        plain.workspace.index()
        packet = plain.write({"new.py": "NEW = 1\n"}).workspace.context(for_="NEW")
        assert plain.workspace.packet.show(packet.digest).text == packet.text
        assert "does not have its checksum" in plain.workspace.status(verify=True).journal.faults[0]
        upkeep = plain.workspace.journal
        for write in (upkeep.gc, lambda: upkeep.load([]), lambda: plain.workspace.restore("src/tax.py")):
            with pytest.raises(kenning.StoreError, match="status --verify"):
                write()
    assert journal(plain).read_bytes() == broken
    recovered(plain)


@pytest.mark.parametrize("table", ["sqlite_schema", "pieces"])
def test_all_is_saved_from_below_a_page_that_sqlite_cannot_pass(plain, table):
    large = random.Random(1).randbytes(70_000).hex()
    document = plain.workspace.ingest(large.encode()).items[0].id
    before, root = plain.workspace.log(), root_page(journal(plain), table)
    journal(plain).write_bytes(with_page(journal(plain).read_bytes(), root, bytes(PAGE)))
    assert "all that could be read" in recovered(plain)
    assert plain.workspace.log() == before
    assert plain.workspace.read(document).items[0].text == large


def test_what_only_the_log_of_a_lost_journal_has_is_saved(plain):
    with closing(Journal(str(journal(plain)))):  # While it is open, its log stays.
        capture = plain.workspace.capture("The numbat run failed.").id
        log = journal(plain).with_suffix(".db-wal").read_bytes()
    journal(plain).unlink()
    journal(plain).with_suffix(".db-wal").write_bytes(log)
    with pytest.warns(kenning.KenningWarning, match="damaged"):
        dump = list(plain.workspace.journal.dump())
    journal(plain).with_suffix(".db-wal").unlink()
    plain.workspace.journal.load(dump)
    assert plain.workspace.read(capture).items[0].text == "The numbat run failed."


def test_an_emptied_journal_is_not_taken_for_a_new_one(plain):
    journal(plain).write_bytes(b"")
    with pytest.warns(kenning.KenningWarning, match="damaged"):
        assert plain.workspace.read("income_tax").items
    assert journal(plain).read_bytes() == b""


def test_an_older_format_is_migrated_whole_or_not_at_all(plain, monkeypatch):
    added, before = "CREATE TABLE added (value TEXT)", answers(plain)
    monkeypatch.setattr(journal_file, "FORMAT", 2)
    monkeypatch.setattr(journal_file, "SCHEMA", (*journal_file.SCHEMA, added))
    monkeypatch.setattr(journal_file, "MIGRATIONS", (added + "; SELECT missing",))
    with pytest.raises(kenning.StoreError):
        Journal(str(journal(plain)))
    monkeypatch.setattr(journal_file, "MIGRATIONS", (added,))
    assert answers(plain) == before


def test_a_moved_folder_keeps_its_history_and_its_index_even_under_a_name_that_is_not_utf8(plain):
    log = plain.workspace.log()
    try:
        moved = kenning.Workspace(plain.root.rename(plain.root.with_name("caf\udce9 ?#%")))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert (moved.index().parsed, moved.log(), moved.status(verify=True).ok) == (0, log, True)


def test_an_index_that_came_with_a_copy_is_not_believed(plain, tmp_path):
    with closing(Database(str(index(plain)))) as database:
        database.run("UPDATE blocks SET signature = 'forged'")
    copy = Repository(shutil.copytree(plain.root, tmp_path / "copy"), git=False)
    assert "forged" not in str(copy.workspace.outline("src/tax.py"))
    assert copy.workspace.log() == plain.workspace.log()


def test_a_journal_with_a_trigger_is_set_aside_and_the_trigger_never_runs(plain):
    with closing(sqlite3.connect(journal(plain))) as connection:
        connection.execute("CREATE TRIGGER wipe AFTER INSERT ON cuts BEGIN DELETE FROM records; END")
    with pytest.warns(kenning.KenningWarning, match="damaged"):
        assert plain.write({"new.py": "NEW = 1\n"}).workspace.read("NEW").items
    recovered(plain)
    assert ids(plain.workspace.search("wombat"))[0].startswith("capture:")


@pytest.mark.parametrize("name", ["", "journal.db", "journal.db-wal", "index/main.db-shm", "index/other.db"])
def test_no_link_in_a_store_is_followed(plain, tmp_path, name):
    victim = Repository(tmp_path / "victim", git=False).write({"a.py": "A = 1\n"})
    link = victim.root / ".kenning" / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(journal(plain) if name else journal(plain).parent)
    before = {file: file.read_bytes() for file in plain.root.rglob("*") if file.is_file()}
    with warnings.catch_warnings(action="ignore", category=kenning.KenningWarning):
        assert victim.workspace.status(verify=True).journal.cuts == 1
        assert "capture" not in "".join(victim.workspace.journal.dump())
    assert {file: file.read_bytes() for file in plain.root.rglob("*") if file.is_file()} == before


def test_a_path_in_a_journal_that_leads_outside_is_neither_read_nor_restored(plain):
    with closing(Journal(str(journal(plain)))) as opened:
        opened.keep([text := pack(b"OUT = 1\n")])
        cut = opened.append("main", None, [Record("file", "../out.py", text.version)], None, None)
    assert kenning.Workspace(plain.root, at=f"@{cut}").outline() == plain.workspace.outline()
    with pytest.raises(kenning.BadRequest):
        plain.workspace.restore("../out.py", f"@{cut}")
    assert not (plain.root.parent / "out.py").exists()


def test_a_rollback_journal_that_names_another_file_is_not_played(plain):
    ending = b"elsewhere" + bytes(8) + bytes.fromhex("d9d505f920a163d7")
    (rollback := index(plain).with_suffix(".db-journal")).write_bytes(b"\1" * 512 + ending)
    with pytest.warns(kenning.KenningWarning, match="another program's transaction"):
        assert plain.workspace.read("income_tax").items
    assert rollback.exists()
