import shutil
from pathlib import Path

import pytest
from repository import Repository, ids

import kenning


@pytest.fixture
def draft(tax):
    return kenning.Workspace(tax.root, writer="w").draft


def folder_of(draft):
    return Repository(Path(draft.path().path), git=False)


def test_saves_are_mapped_to_blocks_and_never_reach_the_work_tree(tax, draft):
    draft.write("take_home", "def take_home(income):\n    return 1")
    folder = folder_of(draft)
    assert "return 1" in folder.text("src/tax.py")
    folder.replace("src/tax.py", "0.01", "0.05")
    folder.write(
        {"src/fees.py": "FEE = 1\n", "logo.png": b"\0\1", "src/.tax.py.swp": b"\0", "__pycache__/x.pyc": b"\0"}
    )
    (folder.root / "docs/tax.md").unlink()
    expected = ["docs/tax.md", "logo.png", "src/fees.py", "src/tax.py::round_cents", "src/tax.py::take_home"]
    assert ids(draft.list()) == expected
    assert ids(kenning.Workspace(tax.root, writer="w").read("FEE")) == ["src/fees.py::FEE"]
    assert not tax.git("status", "--porcelain")
    draft.commit()
    assert (tax.root / "logo.png").read_bytes() == b"\0\1"
    assert not draft.list().items


def test_the_folder_follows_writes_and_discards(tax, draft):
    folder = folder_of(draft)
    draft.write("take_home", "def take_home(income):\n    return 1")
    draft.write("new.py", "x = 1")
    assert "return 1" in folder.text("src/tax.py")
    draft.discard()
    assert folder.text("src/tax.py") == tax.text("src/tax.py")
    assert not (folder.root / "new.py").exists()
    assert not draft.list().items


def test_a_save_is_based_on_what_the_folder_showed(tax, draft):
    folder = folder_of(draft)
    tax.replace("src/tax.py", "0.01", "0.02")
    folder.replace("src/tax.py", "income - income_tax(income)", "income")
    assert [(change.id, change.stale) for change in draft.list().items] == [("src/tax.py::take_home", False)]
    folder.replace("src/tax.py", "0.01", "0.03")
    with pytest.raises(kenning.StaleBaseline, match="round_cents"):
        draft.commit()
    draft.rebase(keep="theirs")
    assert "0.02" in folder.text("src/tax.py")


def test_asking_again_brings_the_folder_up_to_the_present(tax, draft):
    folder = folder_of(draft)
    tax.write({"new.py": "x = 1\n"})
    (tax.root / "docs/tax.md").unlink()
    draft.path()
    assert folder.text("new.py") == "x = 1\n"
    assert not (folder.root / "docs/tax.md").exists()
    assert not draft.list().items


def test_the_folder_has_no_denied_file_and_no_link_to_the_work_tree(tax, draft, tmp_path):
    tax.write({".env": "KEY=1\n"})
    (tax.root / "alias.py").symlink_to(tax.root / "src/tax.py")
    (tax.root / "out").symlink_to(tmp_path)
    folder = folder_of(draft)
    assert {path.name for path in folder.root.iterdir()} == {"alias.py", "docs", "pytest.ini", "src", "tests"}
    assert (folder.root / "alias.py").resolve() == folder.root / "src/tax.py"
    assert (folder.root / "src/tax.py").stat().st_nlink == 1
    folder.write({".env": "KEY=2\n"})
    (folder.root / "peek.py").symlink_to(tax.root / ".env")
    assert not draft.list().items


def test_nothing_is_read_or_written_through_a_link_in_the_folder(tax, draft, tmp_path):
    folder, outside = folder_of(draft), Repository(tmp_path / "outside", git=False).write({"real.py": "x = 1\n"})
    (outside.root / "tax.py").symlink_to("real.py")
    shutil.rmtree(folder.root / "src")
    (folder.root / "src").symlink_to(outside.root)
    with pytest.raises(kenning.BadWorkspace, match="symbolic link"):
        draft.remove("take_home")
    shutil.rmtree(folder.root)
    assert (ids(draft.list()), outside.text("tax.py")) == (["src/tax.py::take_home"], "x = 1\n")


def test_each_writer_has_a_folder_of_its_own_in_the_store_even_where_case_is_ignored(repo):
    names = ["w", "W", "..", "../w", "/w", "w.json", "con", "é" * 32]
    paths = [Path(kenning.Workspace(repo.root, writer=name).draft.path().path) for name in names]
    assert {path.parent for path in paths} == {repo.root / ".git/kenning/drafts/main"}
    assert len({path.name.lower() for path in paths}) == len(names)


def test_a_save_that_a_draft_may_not_hold_is_reported(draft, monkeypatch):
    folder = folder_of(draft)
    monkeypatch.setattr("kenning.features.drafts.draftable.MAX_BYTES", 1000)
    folder.write({"huge.bin": b"\0" * 1001})
    with pytest.warns(kenning.KenningWarning, match="has not joined the draft: huge.bin"):
        assert not draft.list().items


def test_a_save_that_does_not_parse_is_kept_and_commits_only_by_force(tax, draft):
    folder_of(draft).replace("src/tax.py", "def take_home(income)", "def take_home(income")
    with pytest.raises(kenning.DoesNotParse):
        draft.commit()
    with pytest.warns(kenning.KenningWarning, match="does not parse"):
        draft.commit(force=True)
    assert "def take_home(income:" in tax.text("src/tax.py")
