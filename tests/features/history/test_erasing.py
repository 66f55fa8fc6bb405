import json
import re
import time
import zlib
from contextlib import closing, suppress
from pathlib import Path

import pytest
from repository import Repository, ids

import kenning
from kenning.store.journal.journal import Journal, Record
from kenning.store.journal.pieces import pack

SECRET = "swordfish_4711_tango"
DAY = 86_400


def files_holding(repo, text):
    """The store's files that have a text, plainly or in any zlib stream."""
    found = []
    for path in filter(Path.is_file, (repo.root / ".git/kenning").rglob("*")):
        views = [content := path.read_bytes()]
        for start in re.finditer(b"\x78\x01", content):
            with suppress(zlib.error):
                views.append(zlib.decompressobj().decompress(content[start.start() : start.start() + 4096]))
        found += [path.name] * any(text.encode(codec) in view for view in views for codec in ("utf-8", "utf-16-le"))
    return found


def opened(repo):
    return closing(Journal(str(repo.root / ".git/kenning/journal.db")))


def test_a_forgotten_text_is_in_no_file_of_the_store(tax):
    workspace = tax.write({"keys.py": f"{SECRET} = 1\n", "wide.txt": f"{SECRET}\n".encode("utf-16")}).workspace
    capture = workspace.capture(f"The log shows {SECRET}.").id
    workspace.ingest(b"An innocent paper.\n", name=f"about {SECRET}")
    workspace.memory.set(SECRET, "A value.", task="t")
    packet = workspace.context(for_=SECRET)
    with pytest.raises(kenning.StillHeld, match=r"keys\.py, wide\.txt"):
        workspace.journal.forget(text=SECRET)
    tax.write({"keys.py": "KEY = 1\n", "wide.txt": "Gone.\n"})
    with opened(tax):  # While another process has the journal open, its log is not deleted.
        assert workspace.journal.forget(text=SECRET, dry_run=True).texts == 3
        assert "journal.db" in files_holding(tax, SECRET)
        done = workspace.journal.forget(text=SECRET + "\n")
        assert files_holding(tax, SECRET) == []
    assert (done.texts, done.packets, done.ended) == (3, 1, (f"capture {capture}",))
    assert workspace.log().items[0].reason == "journal forget"
    assert workspace.search("innocent").items and workspace.status(verify=True).ok
    for request in (lambda: workspace.read(capture), lambda: workspace.context("tax", seen=packet.digest)):
        with pytest.raises(kenning.Erased, match="forgotten"):
            request()
    assert [item.erased for item in workspace.log("keys.py").items] == [None, "forgotten"]
    assert workspace.journal.forget(text=SECRET).cut is None


def test_a_read_of_a_forgotten_past_exits_3_and_the_rest_of_that_cut_still_reads(tax):
    tax.write({"keys.py": f"KEY = '{SECRET}'\n"}).workspace.index()
    dump = list(tax.workspace.journal.dump())
    (tax.root / "keys.py").unlink()
    tax.workspace.journal.forget("keys.py")
    tax.workspace.journal.load(dump)
    assert files_holding(tax, SECRET) == []
    refusal = tax.run("read", "keys.py::KEY", "--at", "@1")
    assert (refusal.returncode, "forgotten" in refusal.stderr) == (3, True)
    with pytest.warns(kenning.KenningWarning, match="lacks 1 of its texts"):
        assert kenning.Workspace(tax.root, at="@1").read("income_tax") == tax.workspace.read("income_tax")
    for request in (tax.workspace.read, tax.workspace.restore, lambda _: tax.workspace.diff("@1")):
        with pytest.raises(kenning.Erased):
            request("keys.py")
    tax.write({"keys.py": f"KEY = '{SECRET}'\n"})
    assert SECRET in kenning.Workspace(tax.root, at="@1").read("KEY").items[0].text


def test_a_block_or_a_document_is_forgotten_by_its_id(tax):
    tax.write({"keys.py": f"A = 1\nKEY = '{SECRET}'\n"}).workspace.index()
    (document,) = ids(tax.workspace.ingest(b"The merger is on Friday.\n"))
    tax.workspace.ingest(b"The merger is off.\n", id=document)
    with pytest.raises(kenning.StillHeld):
        tax.workspace.journal.forget("keys.py::KEY")
    tax.write({"keys.py": "A = 1\n"})
    assert [tax.workspace.journal.forget(name).texts for name in ("keys.py::KEY", document)] == [1, 2]
    assert files_holding(tax, SECRET) == files_holding(tax, "merger") == []


def test_forget_reaches_a_private_cache_and_either_spelling_of_an_accent(tmp_path):
    repo = Repository(tmp_path, git=False).write({"key.txt": "cafe\u0301 noir\n", ".kenning": "in the way"})
    with pytest.warns(kenning.KenningWarning):
        cache = Path(repo.workspace.status().store)
    (repo.root / ".kenning").unlink()
    repo.workspace.index()
    assert repo.write({"key.txt": "Gone.\n"}).workspace.journal.forget(text="caf\u00e9 noir").texts == 1
    assert not cache.exists()


def test_another_work_tree_holds_a_text_too(tax, tmp_path):
    tax.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repository(tmp_path / "linked", git=False).write({"keys.py": f"{SECRET} = 1\n"})
    linked.workspace.index()
    with pytest.raises(kenning.StillHeld, match=r"linked/keys\.py"):
        tax.workspace.journal.forget(text=SECRET)
    linked.write({".knowledge/config.toml": 'deny = ["keys.py"]'})
    tax.workspace.journal.forget(text=SECRET)
    assert files_holding(tax, SECRET) == []
    assert linked.workspace.read("income_tax").items


@pytest.mark.parametrize(
    "request_",
    [{}, {"text": "abc"}, {"text": "caf\udce9 noir"}, {"id": "nothing"}, {"id": "src/tax.py", "text": SECRET}],
)
def test_forget_needs_one_clear_thing_to_forget(tax, request_):
    with pytest.raises(kenning.BadRequest):
        tax.workspace.journal.forget(**request_)


def test_gc_keeps_what_is_recent_one_version_a_week_and_all_that_a_live_record_needs(repo, monkeypatch):
    now, clock = time.time(), time.time
    monday = now - (now - 4 * DAY) % (7 * DAY) - 70 * DAY
    times = [*(monday + day * DAY + 60 for day in (0, 1, 2, 3, 7, 8)), now - 2 * DAY, now - DAY]
    texts, digests = [f"def f{number}():\n    return 'the same body in each version'\n" for number in range(8)], []
    for moment, text in zip(times, texts, strict=True):
        monkeypatch.setattr(time, "time", lambda moment=moment: moment)
        digests.append(repo.write({"a.py": text}).workspace.context(for_="a.py").digest)
    monkeypatch.setattr(time, "time", clock)
    with opened(repo) as journal:
        details = {"versions": [pack(texts[1].encode()).version], "packet": digests[0][:12]}
        journal.append("main", None, [Record("plan", "mine", None, json.dumps(details))], None, None)
    assert repo.workspace.journal.gc(dry_run=True).texts == 2
    done = repo.workspace.journal.gc()
    assert (done.texts, done.packets, repo.workspace.journal.gc().texts) == (2, 5, 0)
    log = repo.workspace.log("f7").items
    assert [item.cut for item in log if item.erased] == ["@5", "@3"]
    assert [item.id for item in log if item.version] == [f"a.py::f{number}" for number in (7, 6, 5, 3, 1, 0)]
    with pytest.warns(kenning.KenningWarning), pytest.raises(kenning.Erased, match="collected"):
        kenning.Workspace(repo.root, at="@3").read("a.py")
    assert repo.workspace.context(for_="a.py", seen=digests[0]).items
    assert repo.workspace.status(verify=True).ok


def test_a_text_that_gc_took_between_keeping_and_recording_is_not_acknowledged(tax):
    tax.workspace.index()
    with opened(tax) as journal:
        journal.keep([text := pack(b"A finding.")])
        tax.workspace.journal.gc()
        with pytest.raises(kenning.StoreError, match="retry"):
            journal.append("main", None, [Record("finding", "one", text.version)], None, None)
