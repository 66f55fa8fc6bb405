import json
import re
import shutil
import sqlite3
import warnings
from contextlib import closing

import pytest
from repository import Repository, ids

import kenning


@pytest.fixture
def used(tax):
    """A store with file versions, a document, a capture, memory and a packet."""
    workspace = tax.workspace
    workspace.ingest(b"The design paper.\n")
    tax.replace("src/tax.py", "0.10", "0.11")
    workspace.capture("The run failed.")
    workspace.memory.set("plan", "Fix the rate.", task="t")
    tax.git("rm", "-q", "docs/tax.md")
    workspace.context("tax")
    return tax


def states(repo):
    cuts = [item.cut for item in reversed(repo.workspace.log(limit=None).items)]
    return [list(kenning.Workspace(repo.root, at=cut).export()) for cut in cuts]


def unhashed(dump):
    """A dump that has been edited on purpose."""
    return [*dump[:-1], json.dumps(json.loads(dump[-1]) | {"hash": None})]


def journal(repo):
    return repo.root / ".git/kenning/journal.db"


def test_a_new_store_gets_every_cut_under_its_number_and_a_second_load_changes_nothing(used):
    dump, log, before = list(used.workspace.journal.dump()), used.workspace.log(), states(used)
    shutil.rmtree(journal(used).parent)
    assert used.workspace.journal.load(dump) == kenning.Loaded(6, 8, 1, renumbered=False)
    assert used.workspace.journal.load(dump) == kenning.Loaded(0, 0, 0, renumbered=False)
    assert (used.workspace.log(), states(used), list(used.workspace.journal.dump())) == (log, before, dump)
    assert used.workspace.memory.get("plan", task="t").text == "Fix the rate."


def test_losing_the_index_and_cleaning_the_tree_loses_no_state(used):
    before = states(used)
    shutil.rmtree(journal(used).parent / "index")
    used.git("clean", "-xfdq")
    assert states(used) == before


def test_a_store_with_its_own_cuts_keeps_them_and_the_later_record_holds(used, tmp_path, monkeypatch):
    dump, theirs = list(used.workspace.journal.dump()), kenning.Workspace(used.root, at="@1").outline()
    other = used.clone(tmp_path / "other").write({"own.py": "OWN = 1\n"})
    monkeypatch.setenv("KENNING_DIR", str(tmp_path / "moved"))
    other.workspace.memory.set("plan", "Newer.", task="t")
    own = states(other)
    assert other.workspace.journal.load(dump).renumbered
    assert states(other)[:2] == own
    assert kenning.Workspace(other.root, at="@3").outline() == theirs
    assert other.workspace.memory.get("plan", task="t").text == "Newer."
    assert other.workspace.search("design paper").items[0].id.startswith("doc:")
    assert other.workspace.read("OWN").items
    assert other.workspace.journal.load(dump).cuts == 0
    assert other.workspace.status(verify=True).ok


def test_a_dump_loads_from_standard_input_and_as_powershell_saves_it(used, tmp_path):
    dump = used.run("journal", "dump").stdout
    assert Repository(tmp_path / "a").json("journal", "load", "-", stdin=dump)["cuts"] == 6
    (tmp_path / "dump").write_bytes(dump.replace("\n", "\r\n").encode("utf-16"))
    assert Repository(tmp_path / "b").workspace.journal.load(tmp_path / "dump").cuts == 6


def test_a_bad_dump_loads_nothing(used, tmp_path):
    dump, target = list(used.workspace.journal.dump()), Repository(tmp_path / "target").workspace

    file = json.loads(dump[1])["records"][0]

    def changed(kind, **fields):
        at = next(at for at, line in enumerate(dump) if json.loads(line)["type"] == kind)
        return unhashed([*dump[:at], json.dumps(json.loads(dump[at]) | fields), *dump[at + 1 :]])

    for bad in (
        *(
            [],
            ["[]"],
            ["{"],
            dump[:-1],
            dump[1:],
            dump[:2] + dump[3:],
            dump + dump,
            tmp_path / "missing",
            tmp_path,
            "a\0",
        ),
        *(changed("piece", data="AAAA"), changed("text", pieces=[]), changed("packet", details="[]")),
        *(changed("cut", git_commit="--all"), changed("cut", time="nan"), changed("cut", writer="\ud800")),
        *(changed("cut", records=[file | {"subject": path}]) for path in ("../x", "/x", ".git/config", "a\0")),
        unhashed([dump[0], *dump[2:-1], dump[1], dump[-1]]),
        [line.replace("src/tax.py", "src/tux.py") for line in dump],
    ):
        with pytest.raises(kenning.BadRequest):
            target.journal.load(bad)
    with pytest.raises(kenning.StoreError, match="upgrade"):
        target.journal.load(changed("journal", format=2))
    assert len(list(target.journal.dump())) == 2


def test_denied_text_neither_leaves_in_a_dump_nor_enters_from_one(used, tmp_path):
    deny = {".knowledge/config.toml": 'deny = ["docs/"]'}
    whole = list(used.workspace.journal.dump())
    with pytest.warns(
        kenning.KenningWarning, match=r"leaves out the texts and packets that today's scope denies \(1\)"
    ):
        filtered = list(used.write(deny).workspace.journal.dump())
    assert Repository(tmp_path / "a").write(deny).workspace.journal.load(whole).texts == 7
    (target := Repository(tmp_path / "b")).workspace.journal.load(filtered)
    with pytest.warns(kenning.KenningWarning), pytest.raises(kenning.Erased, match="denied"):
        kenning.Workspace(target.root, at="@1").read("docs/tax.md")


def test_a_packet_that_drew_on_a_denied_file_stays_out_of_a_dump(tax, tmp_path):
    digest = tax.workspace.context(for_="round_cents").digest
    with pytest.warns(
        kenning.KenningWarning, match=r"leaves out the texts and packets that today's scope denies \(2\)"
    ):
        dump = list(tax.write({".knowledge/config.toml": 'deny = ["src/tax.py"]'}).workspace.journal.dump())
    assert "round_cents" not in "".join(dump)
    (target := Repository(tmp_path / "target", git=False).workspace).journal.load(dump)
    with pytest.raises(kenning.Erased, match="denied"):
        target.packet.show(digest)


def test_a_loaded_capture_cannot_pass_for_a_file(used, tmp_path):
    dump = [re.sub(r"capture:\w{16}", "README.md", line) for line in used.workspace.journal.dump()]
    target = Repository(tmp_path / "target", git=False).write({"README.md": "Mine.\n"}).workspace
    target.journal.load(unhashed(dump))
    assert target.read("README.md").items[0].text == "Mine.\n"


def test_a_journal_that_is_no_database_is_kept_and_takes_no_write(used):
    journal(used).write_bytes(garbage := b"not a database" * 500)
    with pytest.warns(kenning.KenningWarning, match="damaged"):
        assert ids(used.workspace.read("income_tax")) == ["src/tax.py::income_tax"]
        with pytest.raises(kenning.StoreError, match="would be lost"):
            used.workspace.capture("A finding.")
    verified = used.run("status", "--verify")
    assert (verified.returncode, "is damaged" in verified.stdout) == (1, True)
    assert journal(used).read_bytes() == garbage


@pytest.mark.parametrize("damage", ["a page of pieces", "a page of records", "the end"])
def test_what_is_left_of_a_damaged_journal_is_saved(repo, damage):
    files = {f"notes/{number:03}.txt": f"{number} {hash((number, 1)) % 10**15} ".encode() * 9 for number in range(99)}
    repo.write(files).workspace.index()
    with closing(sqlite3.connect(journal(repo))) as connection:
        sql = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path LIMIT 1 OFFSET 1"
        page = 0 if damage == "the end" else connection.execute(sql, damage.split()[-1:]).fetchone()[0]
    content = journal(repo).read_bytes()
    broken = content[: (page - 1) * 4096] + b"\xff" * 4096 + content[page * 4096 :] if page else content[:-4096]
    journal(repo).write_bytes(broken)
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        assert not repo.workspace.status(verify=True).ok
        dump = list(repo.workspace.journal.dump())
    assert "all that could be read" in str(warned[-1].message)
    assert journal(repo).read_bytes() == broken
    journal(repo).unlink()
    assert repo.workspace.journal.load(dump).texts > 50
    assert repo.workspace.status(verify=True).ok
    assert len(repo.workspace.read(*files).items) == len(files)


def test_a_cut_is_never_answered_from_the_cache_that_stands_in_for_a_damaged_journal(used):
    with closing(sqlite3.connect(journal(used))) as connection, connection:
        connection.execute("UPDATE pieces SET data = x'00' WHERE number = 1")
    with pytest.warns(kenning.KenningWarning), pytest.raises(kenning.StoreError, match="cannot be used"):
        kenning.Workspace(used.root, at="@1").read("docs/tax.md")
    with pytest.warns(kenning.KenningWarning):
        assert "the piece 1 does not have its hash" in used.workspace.status(verify=True).journal.faults


def test_garbled_rows_are_left_out_so_that_a_salvaged_dump_loads(used, tmp_path):
    with closing(sqlite3.connect(journal(used))) as connection, connection:
        connection.execute("UPDATE cuts SET git_commit = 'garbled' WHERE cut = 2")
        connection.execute("UPDATE records SET version = 'garbled' WHERE kind = 'capture'")
    with pytest.warns(kenning.KenningWarning, match="damaged"):
        dump = list(used.workspace.journal.dump())
    (target := Repository(tmp_path / "target").workspace).journal.load(dump)
    assert target.search("design paper").items and target.status(verify=True).ok
