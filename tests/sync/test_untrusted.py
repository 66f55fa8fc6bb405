"""A repository is untrusted input: reading it runs nothing of it, and reaches nothing outside it."""

import hashlib
import os
import shutil
from operator import methodcaller

import pytest
from repository import Repository, ids

import kenning
from kenning.worktree.files import resolved, write_whole
from kenning.worktree.git import Git
from kenning.worktree.location import locate

COMMANDS = [
    "core.fsmonitor",
    "core.pager",
    "core.editor",
    "core.sshCommand",
    "core.askPass",
    "core.gitProxy",
    "core.alternateRefsCommand",
    "pager.ls-files",
    "pager.diff",
    "pager.rev-list",
    "filter.x.clean",
    "filter.x.smudge",
    "filter.a=b.clean",
    "filter.y.process",
    "diff.external",
    "diff.x.textconv",
    "diff.x.command",
    "merge.x.driver",
    "credential.helper",
    "gpg.program",
    "gpg.ssh.program",
    "remote.origin.uploadpack",
    "uploadpack.packObjectsHook",
]
HOOKS = ["post-index-change", "reference-transaction", "pre-auto-gc", "post-checkout", "fsmonitor-watchman"]


@pytest.fixture
def small(repo):
    repo.write({"a.py": "def a():\n    return 1\n", "b.txt": "b", "c.md": "c"}).commit().replace("a.py", "1", "2")
    return repo.commit()


@pytest.fixture
def marker(tmp_path):
    """A program that leaves `ran` beside itself."""
    (program := tmp_path / "mark").write_text(f"#!/bin/sh\n: > {tmp_path}/ran\n")
    program.chmod(0o755)
    return program


def arm(repo, marker):
    git_dir = repo.root / repo.git("rev-parse", "--git-dir").strip()
    sections = ((key.partition(".")[0], *key.partition(".")[2].rpartition(".")[::2]) for key in COMMANDS)
    armed = "".join(
        f"[{top}{middle and f' {chr(34)}{middle}{chr(34)}'}]\n{key} = {marker}\n" for top, middle, key in sections
    )
    armed += '[log]\nshowSignature = true\n[protocol]\nallow = always\n[filter "x"]\nrequired = true\n'
    (git_dir / "armed").write_text(armed + f'[remote "origin"]\npromisor = true\nurl = ext::{marker}\n')
    for hook in HOOKS:
        shutil.copy(marker, git_dir / "hooks" / hook)
    repo.write({".gitattributes": "*.py filter=x diff=x\n*.txt filter=a=b\n*.md filter=y\n"})
    repo.git("config", "include.path", "armed")
    for name in ("a.py", "b.txt", "c.md"):
        os.utime(repo.root / name, (1, 1))  # Git then has to compare contents.


def test_no_read_runs_a_command_that_the_repository_names(small, marker):
    inner = small.clone(small.root / "sub")
    lost = small.commit().git("rev-parse", "HEAD~2:a.py").strip()
    (small.root / ".git/objects" / lost[:2] / lost[2:]).unlink()
    arm(small, marker)
    arm(inner, marker)
    small.replace("a.py", "2", "3")
    workspace = small.workspace
    workspace.note.new("decision", "d", anchor="a.py::a", text="Why.")
    assert workspace.context(diff="HEAD").items and workspace.log("a.py::a").items and workspace.diff().items
    assert workspace.check(since="HEAD").ok and kenning.Workspace(small.root, at="HEAD").read("a.py").items
    assert Git(locate(str(small.root))).changed_since("HEAD") == {"a.py", "sub"}
    with pytest.raises(kenning.Refused, match="lacks"):
        workspace.context(diff="HEAD~2")
    assert not marker.with_name("ran").exists()
    small.git("ls-files")
    assert marker.with_name("ran").exists()  # Git by itself does.


@pytest.mark.parametrize("entry", ["", ".", "{root}", "{root}/../link"])
def test_a_git_in_the_workspace_is_not_run(small, marker, monkeypatch, entry):
    shutil.copy(marker, small.root / "git")
    (small.root.parent / "link").symlink_to(small.root)
    monkeypatch.chdir(small.root)
    monkeypatch.setenv("PATH", entry.format(root=small.root) + os.pathsep + os.environ["PATH"])
    assert kenning.Workspace(at="HEAD").read("a.py").items
    assert not marker.with_name("ran").exists()


@pytest.mark.parametrize("way", ["file", "link", "commondir", "copied work tree"])
def test_a_dot_git_that_leads_to_anothers_repository_is_not_followed(small, tmp_path, way):
    other = Repository(tmp_path / "other", git=False).write({"own.txt": ""})
    if way == "file":
        other.write({".git": f"gitdir: {small.root}/.git"})
    elif way == "link":
        (other.root / ".git").symlink_to(small.root / ".git")
    elif way == "commondir":
        other.write({".git/HEAD": "ref: refs/heads/main\n", ".git/commondir": f"{small.root}/.git"})
    else:
        small.git("worktree", "add", "-q", "../linked")
        shutil.copy(tmp_path / "linked/.git", other.root)
    with pytest.warns(kenning.KenningWarning, match="read without git"):
        assert ids(other.workspace.outline()) == ["own.txt"]
        with pytest.raises(kenning.BadRequest, match="no revisions"):
            kenning.Workspace(other.root, at="HEAD").read("a.py")
    assert not (small.root / ".git/kenning").exists()


def test_core_worktree_does_not_move_the_workspace(small, tmp_path):
    small.git("config", "core.worktree", str(Repository(tmp_path / "other", git=False).write({"x": ""}).root))
    assert ids(small.workspace.outline()) == ["a.py", "b.txt", "c.md"]


def test_paths_forged_into_gits_index_are_not_read(small, tmp_path):
    forged = {b"aa/outside.txt": b"../outside.txt", b"b/private/p": b"./private/p", b"cccc/config": b".git/config"}
    small.write({name.decode(): "" for name in forged}).git("add", "-A")
    index = (small.root / ".git/index").read_bytes()[:-20]
    for name, path in forged.items():
        index = index.replace(name, path)
    small.write({".git/index": index + hashlib.sha1(index).digest(), "../outside.txt": "hidden", "private/p": "hidden"})
    small.write({".knowledge/config.toml": 'deny = ["/private/"]'})
    assert "../outside.txt" in small.git("ls-files")
    assert ids(small.workspace.search("hidden repositoryformatversion")) == []


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a folder to another user")
def test_another_users_repository_gets_no_store_and_claims_no_folder_unless_git_trusts_it(small, tmp_path, monkeypatch):
    os.chown(small.root / ".git", 65534, 65534)
    with pytest.warns(kenning.KenningWarning, match="safe.directory|private cache"):
        assert small.workspace.read("a.py").items
    assert not (small.root / ".git/kenning").exists()
    (small.root / "mine").mkdir()
    with pytest.raises(kenning.BadWorkspace, match="another user"):
        kenning.Workspace(small.root / "mine")
    (tmp_path / "global").write_text(f"[safe]\ndirectory = {small.root}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "global"))
    assert kenning.Workspace(small.root / "mine").status().store == str(small.root / ".git/kenning")


@pytest.mark.filterwarnings("ignore:cannot write")
@pytest.mark.parametrize("name", [".gitignore", "journal.db", "journal.db-wal", "index", "drafts"])
def test_a_store_that_comes_with_links_writes_nothing_through_them(tmp_path, name):
    plain = Repository(tmp_path / "plain", git=False).write({"a.txt": "a"})
    (plain.root / ".kenning").mkdir()
    (plain.root / ".kenning" / name).symlink_to(tmp_path / "outside")
    assert kenning.Workspace(plain.root, writer="w").draft.path()
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize(
    "path",
    [
        "../x",
        "/x",
        "a//b",
        "a/./b",
        ".git/config",
        "a/.GIT/x",
        ".git./x",
        "GIT~1/x",
        ".kenning/x",
        "a\0",
        "link/x",
        "x" * 256,
    ],
    ids=lambda path: repr(path[:12]),
)
def test_no_id_is_written_outside_the_workspace(tmp_path, path):
    (tmp_path / "link").symlink_to(tmp_path.parent)
    with pytest.raises(kenning.BadRequest):
        resolved(str(tmp_path), path)


def test_a_private_file_is_never_readable_while_it_is_replaced(tmp_path, monkeypatch):
    (file := tmp_path / "private").touch(0o600)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(os.fstat(descriptor).st_mode & 0o777))
    write_whole(str(file), b"new")
    assert modes == [0o600] and file.read_bytes() == b"new"


def test_denied_text_is_in_no_store_or_error_in_any_spelling(repo, tmp_path):
    files = [
        "private/a.py",
        "Private/b.py",
        "STRASSE/c.py",
        "cafe\u0301/d.py",
        "caf\xe9/d.py",
        "x#y/e.py",
        "app/[id]/f.py",
    ]
    repo.write(dict.fromkeys([*files, "private/\n.py"], "def quokka(): pass\n")).commit()
    repo.write({".knowledge/config.toml": "deny = ['private', 'stra\xdfe/', 'caf\xe9', 'x#y', 'app/\\[id\\]']"})
    (repo.root / "alias.py").symlink_to("private/a.py")
    (tmp_path / "link").symlink_to(repo.root)
    spellings = ["PRIVATE/a.py", "./x/../private//a.py:1", "private\\a.py::f", f"{tmp_path}/link/private/a.py#x"]
    for workspace in (repo.workspace, kenning.Workspace(repo.root, at="HEAD")):
        assert ids(workspace.search("quokka")) == []
        answers = workspace.batch(methodcaller("read", name) for name in [*spellings, *files[2:5]]).items
        assert {type(answer.error) for answer in answers} == {kenning.OutOfScope} and "quokka" not in str(answers)
    assert b"quokka" not in repo.store_bytes()
