"""Repositories as they come. Each goes through the main commands, and then shows what is special about it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

import pytest
from repository import Repository, ids

import kenning
from kenning.workspace.serving import at_once
from kenning.worktree import reading
from kenning.worktree.files import resolved
from kenning.worktree.git import Git
from kenning.worktree.location import locate

NOBODY = 65534
FILES = {"src/tax.py": "def rate():\n    return 1\n", "lib/far.py": "def far():\n    return 2\n"}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    repo = Repository(tmp_path_factory.mktemp("template")).write(FILES).commit("first")
    repo.replace("lib/far.py", "2", "3")
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo.commit("second")


@pytest.fixture
def origin(template, tmp_path):
    return Repository(
        shutil.copytree(template.root, tmp_path / "repo", ignore=shutil.ignore_patterns("hooks")), git=False
    )


def cloned(origin, *options):
    origin.git("clone", "-q", *options, origin.root.as_uri(), "../clone")
    return Repository(origin.root.parent / "clone", git=False)


def gaps(repo):
    return {gap.path: gap.reason for gap in repo.workspace.status(limit=None).items}


def targets(packet):
    return [item.id for item in packet.items if item.role == "target"]


def main_commands_work(repo, has_history=True):
    def reads(workspace):
        assert workspace.index().files and workspace.check().ok
        assert ids(workspace.search("return 5"))[0] == "src/tax.py::rate"
        assert targets(workspace.context(for_="rate")) == ["src/tax.py::rate"]
        assert len(workspace.log("rate").items) >= 2
        assert not has_history or "src/tax.py::rate" in targets(workspace.context(diff="HEAD"))

    writer = kenning.Workspace(repo.root, writer="w")
    writer.draft.write("rate", "def rate():\n    return 5\n")
    writer.draft.commit()
    assert repo.text("src/tax.py") == "def rate():\n    return 5\n"
    repo.workspace.note.new("decision", "flat", anchor="rate", text="Flat.")
    at_once(repo.workspace, reads)


def test_a_repository_with_no_commits_is_read_and_says_so_when_asked_for_one(repo):
    main_commands_work(repo.write(FILES), has_history=False)
    with pytest.raises(kenning.BadRequest, match="no commits yet"):
        repo.workspace.context(diff="HEAD")


def test_a_plain_folder_is_read_and_its_old_store_stays_out_after_git_init(tmp_path):
    plain = Repository(tmp_path / "plain", git=False).write(FILES)
    main_commands_work(plain, has_history=False)
    with pytest.raises(kenning.BadRequest, match="not in a git work tree"):
        plain.workspace.context(diff="HEAD")
    plain.git("init", "-q")
    with pytest.warns(kenning.KenningWarning, match="journal from before"):
        assert not [path for path in ids(plain.workspace.outline()) if path.startswith(".kenning")]


@pytest.mark.filterwarnings("ignore:the PATH has no git")
def test_without_the_git_program_files_are_still_read_and_ignored(origin, monkeypatch):
    origin.write({".git/info/exclude": "mine.txt", "mine.txt": ""})
    monkeypatch.setenv("PATH", "")
    with pytest.warns(kenning.KenningWarning, match="no git"):
        assert ids(origin.workspace.outline()) == sorted(FILES)
    main_commands_work(origin, has_history=False)
    with pytest.raises(kenning.BadWorkspace, match="needs git"):
        origin.workspace.context(diff="HEAD")


def test_a_shallow_clone_is_read_and_says_how_to_get_the_rest(origin):
    main_commands_work(clone := cloned(origin, "--depth=1"))
    with pytest.raises(kenning.BadRequest, match="--unshallow"):
        clone.workspace.context(diff="HEAD~1")


def test_what_a_sparse_checkout_leaves_out_is_not_taken_for_deleted(origin):
    origin.git("update-index", "--refresh")  # Else git takes the copied files for edited, and leaves them.
    origin.git("sparse-checkout", "set", "--cone", "--sparse-index", "src")
    assert ids(origin.workspace.diff()) == []
    assert ids(kenning.Workspace(origin.root, at="HEAD").outline()) == ["src/tax.py"]
    main_commands_work(origin)


def test_a_partial_clone_says_what_it_lacks_and_fetches_nothing(origin):
    main_commands_work(clone := cloned(origin, "--filter=blob:none"))
    assert clone.workspace.log("far").items
    with pytest.raises(kenning.Refused, match=r"lacks lib/far\.py"):
        clone.workspace.context(diff="HEAD~1")


def test_a_submodule_is_read_and_is_a_workspace_of_its_own_too(origin, tmp_path):
    outer = Repository(tmp_path / "outer").write({"README.md": "# Outer\n"})
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(origin.root), "sub")
    assert gaps(outer.commit()) == {}
    assert outer.workspace.read("sub/lib/far.py").items
    assert kenning.Workspace(outer.root / "sub", at="HEAD~1").read("far").items


def test_a_bare_repository_is_refused_and_its_work_trees_are_read(origin, tmp_path):
    bare = cloned(origin, "--bare")
    with pytest.raises(kenning.BadWorkspace, match="bare repository"):
        bare.workspace.index()
    bare.git("worktree", "add", "-q", "../linked")
    main_commands_work(Repository(tmp_path / "linked", git=False))


def test_the_store_goes_with_a_separate_git_folder(origin, tmp_path):
    clone = cloned(origin, f"--separate-git-dir={tmp_path}/apart")
    assert clone.workspace.status().store == str(tmp_path / "apart/kenning")


def test_a_sha256_repository_shows_no_false_changes(tmp_path):
    repo = Repository(tmp_path / "long", git=False).write({**FILES, "logo.png": b"\0"})
    repo.git("init", "-q", "--object-format=sha256")
    assert ids(repo.commit().workspace.diff()) == []
    main_commands_work(repo)
    assert ids(repo.workspace.diff(for_="lib/")) == []


def test_a_rebase_that_has_stopped_at_a_merge_conflict(origin):
    origin.git("checkout", "-q", "-b", "other", "HEAD~1")
    origin.replace("lib/far.py", "2", "4")
    with pytest.raises(subprocess.CalledProcessError):
        origin.commit().git("rebase", "main")
    assert gaps(origin) == {"lib/far.py": "merge conflict at line 2"}
    main_commands_work(origin)


def test_a_moved_folder_keeps_its_index_journal_and_drafts(origin, tmp_path):
    kenning.Workspace(origin.root, writer="early").draft.write("far", "def far():\n    return 9\n")
    moved = Repository(origin.root.rename(tmp_path / os.fsdecode(b"caf\xe9 #1?")), git=False)
    assert moved.workspace.index().parsed == 0
    assert "9" in kenning.Workspace(moved.root, writer="early").read("far").items[0].text
    main_commands_work(moved)


def test_a_work_tree_that_has_lost_its_repository_is_read_as_a_folder(origin, tmp_path):
    origin.git("worktree", "add", "-q", "../linked")
    origin.root.rename(tmp_path / "elsewhere")
    with pytest.warns(kenning.KenningWarning, match="git worktree repair"):
        assert ids(kenning.Workspace(tmp_path / "linked/src").outline()) == sorted(FILES)


@contextmanager
def not_as_root():
    """Root can write anywhere."""
    ids_before = os.getresuid()
    if not os.getuid():
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(*ids_before)


@pytest.mark.filterwarnings("ignore:.*belongs to another user")
def test_a_read_only_checkout_is_read_through_a_private_cache(origin, monkeypatch):
    def reads(workspace):
        return workspace.search("rate"), workspace.context(diff="HEAD~1"), workspace.check(), workspace.log("rate").more

    with tempfile.TemporaryDirectory() as shared:  # Only their owner can enter pytest's folders.
        os.chmod(shared, 0o777)
        checkout = shutil.copytree(origin.root, f"{shared}/checkout")
        subprocess.run(["chmod", "-R", "a+rX,a-w", checkout], check=True)
        monkeypatch.setenv("XDG_CACHE_HOME", f"{shared}/cache")
        expected = reads(origin.workspace)
        main_commands_work(origin)  # This also imports all, which another user may not be able to.
        with not_as_root(), pytest.warns(kenning.KenningWarning, match="private cache"):
            workspace = kenning.Workspace(checkout)
            assert reads(workspace) == expected
            with pytest.raises(kenning.KenningError, match="Permission denied"):
                workspace.note.new("decision", "flat", anchor="rate", text="One rate.")
            with pytest.raises(kenning.StoreError, match="KENNING_DIR"):
                kenning.Workspace(checkout, writer="w").draft.write("rate", "def rate():\n    return 5\n")
        assert os.stat(f"{shared}/cache/kenning").st_mode & 0o777 == 0o700


@pytest.fixture(params=["git", "plain folder"])
def anywhere(request, tmp_path):
    return Repository(tmp_path / "repo", git=request.param == "git").write(FILES)


def test_link_loops_and_pipes_do_not_hold_up_a_scan(anywhere):
    (anywhere.root / "self").symlink_to("self")
    (anywhere.root / "src/up").symlink_to("..")
    os.mkfifo(anywhere.root / "pipe.py")
    assert gaps(anywhere).items() >= {"self": "symbolic link", "src/up": "symbolic link"}.items()


def test_a_pipe_as_the_config_is_refused(anywhere):
    (anywhere.root / ".knowledge").mkdir()
    os.mkfifo(anywhere.root / ".knowledge/config.toml")
    with pytest.raises(kenning.BadWorkspace, match="not a regular file"):
        anywhere.workspace.index()


@pytest.mark.parametrize("name", ["src/.gitignore", ".git/info/exclude", ".git/index"])
def test_a_pipe_that_git_would_wait_on_is_named(origin, monkeypatch, name):
    monkeypatch.setattr("kenning.worktree.git_program._SUSPICIOUS_SECONDS", 0.02)
    (origin.root / name).unlink(missing_ok=True)
    os.mkfifo(origin.root / name)
    with pytest.raises(kenning.BadWorkspace, match=f"{name}, which is a named pipe"):
        origin.workspace.index()


def test_git_that_waits_for_any_other_reason_is_ended(origin, monkeypatch, tmp_path):
    monkeypatch.setattr("kenning.worktree.git_program._SUSPICIOUS_SECONDS", 0.02)
    monkeypatch.setattr("kenning.worktree.git_program.MAX_SECONDS", 0.02)
    os.mkfifo(tmp_path / "pipe")
    origin.git("config", "include.path", str(tmp_path / "pipe"))
    with pytest.raises(kenning.BadWorkspace, match="no answer"):
        origin.workspace.index()


NAMES = {
    os.fsdecode(b"caf\xe9.py"): r"caf\xe9.py",
    r"caf\xe9.py": r"caf\x5cxe9.py",
    "two\nlines.py": r"two\x0alines.py",
    "a::b.py": r"a\x3a\x3ab.py",
    "a#b.py": r"a\x23b.py",
    "C#/sharp.py": "C#/sharp.py",
    "-rf.py": "-rf.py",
    "Case.py": "Case.py",
    "case.py": "case.py",
    "e\u0301/alone.py": "\xe9/alone.py",
    "\xf1.py": "\xf1.py",
    "n\u0303.py": r"n\xcc\x83.py",
}


def test_each_odd_name_has_an_id_of_its_own_that_reads_and_writes_its_file(repo):
    repo.write({name: f"def f{n}():\n    return 'old'\n" for n, name in enumerate(NAMES)}).commit()
    wanted = [f"{path}::f{n}" for n, path in enumerate(NAMES.values())]
    assert ids(repo.workspace.read(*wanted)) == wanted
    assert ids(repo.workspace.read("a#b.py", "a::b.py", "two\nlines.py:1")) == [
        r"a\x23b.py",
        r"a\x3a\x3ab.py",
        wanted[2],
    ]
    assert repo.workspace.index().parsed == 0 and ids(repo.workspace.diff()) == []
    repo.workspace.note.new("decision", "names", anchor=wanted, text="Odd.")
    assert repo.commit().workspace.check(strict=True).ok
    writer = kenning.Workspace(repo.root, writer="w")
    writer.draft.write(wanted[0], "def f0():\n    return 'new'\n")
    writer.draft.commit()
    assert targets(repo.workspace.context(diff="HEAD")) == wanted[:1]
    root = repo.workspace.root
    assert [resolved(root, path) for path in NAMES.values()] == [f"{root}/{name}" for name in NAMES]


def test_a_file_cannot_take_the_id_of_another_block(anywhere):
    anywhere.write({"a.md": "# b\n", "a.md#b": "x", "src/tax.py::rate": "x", "doc:0123456789abcdef": "x"})
    assert [item.kind for item in anywhere.workspace.read("a.md#b", "src/tax.py::rate").items] == [
        "section",
        "function",
    ]
    assert anywhere.workspace.index().files == 6


def test_a_file_that_vanishes_during_a_scan_is_gone_by_the_next(anywhere, monkeypatch):
    def vanishing(path, flags):
        (anywhere.root / "lib/far.py").unlink(missing_ok=True)
        return os.open(path, flags)

    monkeypatch.setattr(reading, "_open_plainly", vanishing)
    assert gaps(anywhere) == {"lib/far.py": "unreadable"}
    assert gaps(anywhere) == {} and ids(anywhere.workspace.outline()) == ["src/tax.py"]


def test_a_tracked_file_that_became_a_folder_is_gone(origin):
    (origin.root / "lib/far.py").unlink()
    assert gaps(origin.write({"lib/far.py/inner.txt": "x"})) == {}


@pytest.mark.parametrize(("folder", "tracked"), [(".git", {"a.py", "b.py"}), ("..", {"a.py"})])
def test_a_hooks_index_is_used_only_if_it_is_this_work_trees(repo, monkeypatch, folder, tracked):
    repo.write({"a.py": "A = 1\n"}).commit().write({"b.py": "B = 1\n"})
    repo.git("add", "b.py")
    (repo.root / folder / "next-index").write_bytes((repo.root / ".git/index").read_bytes())
    repo.git("reset", "-q")
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.root / folder / "next-index"))
    assert Git(locate(str(repo.root))).tracked() == tracked
