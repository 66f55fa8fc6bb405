import random

import pytest
from repository import Repository, ids

import kenning
from kenning.parse.languages.python import LANGUAGE
from kenning.parse.limits import TooSlow
from kenning.store.database import Database

CACHE = ".git/kenning/index/parses.cache"
FILES = {"base.py": "def rate(): pass\n", "use.py": "from base import rate\ndef price(): rate()\n"}


@pytest.fixture
def shop(repo):
    """With a long text, since the postings of an old version are soon merged away in a tiny index."""
    repo.write({**FILES, "words.txt": " ".join(f"w{n}" for n in range(500))}).commit().workspace.index()
    return repo


def work(repo, files):
    done = repo.write(files).workspace.index()
    return done.parsed, done.linked


def cached_paths(repo):
    database = Database(str(repo.root / CACHE))
    paths = database.column("SELECT path FROM parses ORDER BY path")
    database.close()
    return paths


def test_a_switch_back_neither_parses_nor_links(shop):
    assert work(shop, {"base.py": "def fee(): pass\n", "use.py": "import base\n"}) == (2, 2)
    assert work(shop, FILES) == (0, 0)
    assert ids(shop.workspace.refs("rate", rel="calls")) == ["use.py::price"]
    assert ids(shop.workspace.search("price"))[0] == "use.py::price"


def test_a_file_that_comes_back_is_linked_again_if_what_it_used_has_changed_meanwhile(shop):
    work(shop, {"use.py": "import os\n"})
    work(shop, {"base.py": "from other import rate\n", "other.py": "def rate(): pass\n"})
    assert work(shop, {"use.py": FILES["use.py"]}) == (0, 1)
    assert ids(shop.workspace.refs("other.py::rate", rel="calls")) == ["use.py::price"]


def test_a_deleted_file_comes_back_with_its_edges(shop):
    (shop.root / "use.py").unlink()
    assert not shop.workspace.refs("rate").items
    assert work(shop, FILES) == (0, 0)
    assert ids(shop.workspace.refs("rate", rel="calls")) == ["use.py::price"]


def test_work_trees_share_their_parses(shop, tmp_path):
    shop.git("worktree", "add", "-q", "--detach", str(tmp_path / "other"))
    other, edit = Repository(tmp_path / "other", git=False), {"base.py": "def rate(cents): pass\n"}
    assert other.workspace.index().parsed == 0
    assert work(shop, edit)[0] == 1
    assert work(other, edit)[0] == 0
    assert other.graph() == shop.graph()


def test_what_a_past_state_has_parsed_is_not_parsed_again(repo):
    repo.write({"a.py": "def old(): pass\n"}).commit().write({"a.py": "def new(): pass\n"}).commit()
    assert kenning.Workspace(repo.root, at="HEAD~1").read("old").items
    repo.git("checkout", "-q", "HEAD~1")
    assert repo.workspace.index().parsed == 0


def test_a_parse_that_timed_out_is_tried_again(shop, monkeypatch):
    def too_slow(*_):
        raise TooSlow

    slow = {"base.py": "def slow(): pass\n"}
    with monkeypatch.context() as patch:
        patch.setattr(type(LANGUAGE), "parse", too_slow)
        work(shop, slow)
    work(shop, FILES)
    assert work(shop, slow)[0] == 1
    assert shop.workspace.read("slow").items


def test_a_syntax_error_is_remembered_with_its_parse(repo):
    broken = {"a.py": "def f(:\n"}
    problems = repo.write(broken).workspace.status().items
    work(repo, {"a.py": "def f(): pass\n"})
    assert work(repo, broken)[0] == 0
    assert repo.workspace.status().items == problems != ()


@pytest.mark.parametrize("is_deleted", [False, True])
def test_deny_reaches_the_cache(shop, is_deleted):
    work(shop, {"base.py": "def other(): pass\n", "use.py": "import os\n"})
    if is_deleted:
        (shop.root / "base.py").unlink()
        shop.workspace.index()
    work(shop, {".knowledge/config.toml": 'deny = ["base.py"]\n'})
    assert "base.py" not in cached_paths(shop) and "use.py" in cached_paths(shop)


def test_forget_empties_the_cache(shop):
    work(shop, {"base.py": "def rate(key='hunter2-hunter2'): pass\n"})
    work(shop, FILES)
    shop.workspace.journal.forget(text="hunter2-hunter2")
    assert cached_paths(shop) == []


def test_the_cache_keeps_to_its_size_by_dropping_the_oldest(shop, monkeypatch):
    monkeypatch.setattr("kenning.store.index.parses._LEAST_BYTES", 40_000)
    rng = random.Random(0)
    for batch in "abc":
        names = ([f"n{rng.randbytes(20).hex()} = 1\n" for _ in range(10)] for _ in range(20))
        work(shop, {f"{batch}{at}.py": "".join(lines) for at, lines in enumerate(names)})
    assert (shop.root / CACHE).stat().st_size <= 40_000
    assert "a0.py" not in cached_paths(shop) and "c9.py" in cached_paths(shop)


def test_a_damaged_cache_is_only_a_miss(shop):
    before = shop.graph()
    work(shop, {"base.py": "def fee(): pass\n"})
    (shop.root / CACHE).write_bytes(b"junk" * 2048)
    assert work(shop, FILES)[0] == 1
    assert shop.graph() == before


def test_gc_empties_the_cache_unless_it_is_a_dry_run(shop):
    work(shop, {"base.py": "def fee(): pass\n"})
    shop.workspace.journal.gc(dry_run=True)
    assert cached_paths(shop) == ["base.py", "base.py"]
    shop.workspace.journal.gc()
    assert cached_paths(shop) == []


def test_what_a_draft_has_parsed_is_not_parsed_again(shop):
    drafted = kenning.Workspace(shop.root, writer="ann")
    drafted.draft.write("base.py::rate", "def rate(cents): pass\n")
    assert "cents" in drafted.read("rate").items[0].text
    assert work(shop, {"base.py": "def rate(cents): pass\n"})[0] == 0
