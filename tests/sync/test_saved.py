import gzip
import sqlite3
from contextlib import closing

import pytest
from repository import ids

import kenning
from kenning.store.index.postings import term_key


@pytest.fixture
def file(tmp_path):
    return tmp_path / "saved.kenning"


def test_a_clone_parses_only_what_differs_and_answers_as_a_new_one(tax, file, tmp_path):
    tax.workspace.index(save=file)
    started, new = (tax.clone(tmp_path / name) for name in ("started", "new"))
    for clone in (started, new):
        clone.replace("src/tax.py", "def take_home", "def net_pay")
    assert started.json("index", "--from", str(file))["parsed"] == 1
    assert started.graph() == new.graph()
    assert started.workspace.context("tax of a high earner") == new.workspace.context("tax of a high earner")
    assert started.workspace.status(verify=True).ok
    assert kenning.Workspace(started.root, at="@1").read("docs/tax.md").items[0].text == tax.text("docs/tax.md")


def test_the_file_has_no_trace_of_what_is_not_committed(tax, file, tmp_path):
    tax.write({"gone.py": "def pelican(): pass\n"}).workspace.index()
    (tax.root / "gone.py").unlink()
    tax.workspace.capture("The pelican clause is private.", name="pelican")
    tax.write({"pelican.py": "def pelican(): pass\n"}).replace("src/tax.py", "take_home", "pelican")
    tax.workspace.index(save=file)
    content = gzip.decompress(file.read_bytes())
    assert b"pelican" not in content and not file.stat().st_mode & 0o077
    (tmp_path / "plain.db").write_bytes(content.partition(b"\n")[2])
    with closing(sqlite3.connect(tmp_path / "plain.db")) as index:
        terms = {term % 2**48 for (term,) in index.execute("SELECT segment_and_term FROM postings")}
    assert term_key("tax") in terms and term_key("pelican") not in terms
    clone = tax.clone(tmp_path / "clone")
    assert clone.workspace.index(from_=file).parsed == 1
    assert clone.graph() == tax.clone(tmp_path / "new").graph()
    assert "pelican.py::pelican" in ids(tax.workspace.search("pelican"))


def test_what_the_clone_denies_does_not_stay_in_its_store(tax, file, tmp_path):
    tax.write({"vault/keys.py": "def pelican(): pass\n"}).commit().workspace.index(save=file)
    clone = tax.clone(tmp_path / "clone").write({".knowledge/config.toml": 'deny = ["vault/"]\n'})
    clone.workspace.index(from_=file)
    assert b"pelican" not in clone.store_bytes()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-100], "damaged"),
        (lambda content: content[:999] + bytes([content[999] ^ 1]) + content[1000:], "damaged"),
        (lambda content: gzip.compress(gzip.decompress(content).replace(b"index ", b"index 0", 1)), "another version"),
        (lambda content: gzip.compress(gzip.decompress(content)[:5000]), "damaged"),
        (lambda content: b"", "no saved index"),
        (lambda content: None, "No such file"),
    ],
)
def test_a_file_that_will_not_do_is_passed_over(tax, file, tmp_path, spoil, cause):
    whole = tax.workspace.index(save=file)
    content = spoil(file.read_bytes())
    file.unlink() if content is None else file.write_bytes(content)
    with pytest.warns(kenning.KenningWarning, match=f"passed over.*{cause}"):
        assert tax.clone(tmp_path / "clone").workspace.index(from_=file) == whole


def test_saving_replaces_a_saved_index_and_nothing_else(tax, file):
    tax.workspace.index(save=file)
    assert tax.workspace.index(from_=file, save=file).parsed == 0
    with pytest.raises(kenning.BadRequest, match="is no saved index"):
        tax.workspace.index(save=tax.root / "src/tax.py")
