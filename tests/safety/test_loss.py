"""No default overwrites or removes the only copy of anything."""

import hashlib
import os
import subprocess
import sys

import pytest
from repository import ids

import kenning

TEXT = "def f():\n    return 1\n\n\ndef g():\n    return 2\n\n\nOUTPUT = 3\n"
POINTER = f"version https://git-lfs.github.com/spec/v1\\noid sha256:{hashlib.sha256(TEXT.encode()).hexdigest()}\\n"
FILTERS = {"pointer": f"cat >/dev/null; printf '{POINTER}'", "cipher": "base64", "stripper": "grep -v OUTPUT"}


@pytest.fixture(params=FILTERS)
def filtered(repo, request, tmp_path):
    repo.git("config", "filter.odd.clean", f"touch {tmp_path}/ran; {FILTERS[request.param]}")
    repo.write({".gitattributes": "*.py filter=odd\n", "a.py": TEXT}).commit()
    (tmp_path / "ran").unlink()
    yield repo
    assert not (tmp_path / "ran").exists()


def test_an_unchanged_file_under_a_filter_is_no_part_of_a_change(filtered):
    workspace = filtered.workspace
    assert not workspace.diff().items and not workspace.context(diff="HEAD").items
    assert workspace.impact(diff="HEAD").complete
    assert kenning.Workspace(filtered.root, at="HEAD").read("a.py").items[0].text == TEXT
    assert workspace.restore("a.py", "HEAD").replaced is None


def test_an_edit_under_a_filter_is_seen_and_never_overwritten_by_what_the_filter_made(filtered):
    filtered.replace("a.py", "return 1", "return 10")
    assert {each.path for each in filtered.workspace.diff().items} == {"a.py"}
    assert "a.py::f" in ids(filtered.workspace.context(diff="HEAD"))
    for name in ("a.py", "f"):
        with pytest.raises(kenning.Refused, match="filter"):
            filtered.workspace.restore(name, "HEAD")
    assert "return 10" in filtered.text("a.py")


@pytest.mark.parametrize("content", [b"\x89PNG\0" + bytes(range(256)), b"# Generated, do not edit.\nx = 1\n"])
@pytest.mark.parametrize("after", [None, b"\0other", b"text\n"])
def test_what_a_commit_replaces_can_be_restored_though_its_text_is_not_read(repo, content, after):
    draft = kenning.Workspace(repo.write({"only.py": content}).root, writer="w").draft
    os.unlink(copy := os.path.join(draft.path().path, "only.py"))
    if after:
        with open(copy, "wb") as opened:
            opened.write(after)
    draft.commit(force=True)
    repo.workspace.restore("only.py")
    assert (repo.root / "only.py").read_bytes() == content


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write as another user")
def test_root_leaves_files_with_their_owner(repo):
    for path in (repo.write({"src/a.py": "A = 1\n"}).root / "src", repo.root / "src/a.py"):
        os.chown(path, 1234, 1235)
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("A", "A = 2")
    draft.write("src/new/b.py", "B = 1")
    draft.commit()
    assert {(each.stat().st_uid, each.stat().st_gid) for each in repo.root.glob("src/**/*")} == {(1234, 1235)}


@pytest.mark.parametrize("write", ["note.new('gotcha', 'a')", "draft.remove('take_home'); w.draft.commit()", "init()"])
def test_a_killed_write_leaves_nothing_for_git_to_add(tax, write):
    dying = "os.replace = lambda a, b, real=os.replace: real(a, b) if '.git' in b else os._exit(9)"
    program = f"import kenning, os; {dying}; w = kenning.Workspace('.', writer='w' if 'draft' in {write!r} else None); w.{write}"
    assert subprocess.run([sys.executable, "-c", program], cwd=tax.root).returncode == 9
    assert list(tax.root.rglob("*.kenning-tmp")) and not tax.git("status", "--porcelain")


def test_a_filtered_file_that_is_only_touched_has_not_changed(filtered):
    filtered.workspace.index()
    os.utime(filtered.root / "a.py", (1, 1))
    assert not filtered.workspace.diff().items and not filtered.workspace.context(diff="HEAD").items
    filtered.replace("a.py", "return 1", "return 7")
    assert filtered.workspace.diff().items


@pytest.mark.parametrize("attributes", [".gitattributes", "src/.gitattributes"])
def test_what_a_filter_made_is_not_restored_after_the_filter_has_gone(repo, attributes):
    repo.git("config", "filter.odd.clean", "base64")
    repo.write({attributes: "*.py filter=odd\n", "src/a.py": TEXT}).commit()
    repo.write({attributes: "", "src/a.py": TEXT + "MORE = 4\n"}).commit()
    with pytest.raises(kenning.Refused, match="filter"):
        repo.workspace.restore("src/a.py", "HEAD~1")


def test_the_folder_of_an_inner_projects_draft_belongs_to_that_project(repo):
    project = repo.write({"svc/.knowledge/config.toml": "", "svc/a.py": "A = 1\n"}).commit().root / "svc"
    folder = kenning.Workspace(project, writer="w").draft.path().path
    assert kenning.Workspace(folder).root == str(project)
