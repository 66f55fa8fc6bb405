"""A commit is killed before each of its calls that change a file or the journal, in a forked process."""

import itertools
import os
import shutil
import signal
import warnings

import pytest
from repository import Repository

import kenning
from kenning.store.journal.journal import Journal

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

BODY = "\nb = 0\nc = 0\n"
BEFORE = {"a.py": "a = 0\n" + BODY, "gone.py": "g = 0\n", "z.py": "z = 0\n" + BODY}
AFTER = {"a.py": "a = 1\n" + BODY, "new/n.py": "n = 1\n", "z.py": "z = 1\n" + BODY}


def tree(repo):
    files = (path for path in repo.root.rglob("*") if ".kenning" not in path.parts and path.is_file())
    return {path.relative_to(repo.root).as_posix(): path.read_text() for path in files}


def is_killed(operation, step):
    """Run an operation in a child that dies at a step. Says whether it had so many."""
    if not (child := os.fork()):
        steps = itertools.count()

        def mortal(call):
            def counted(*arguments, **options):
                if next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return call(*arguments, **options)

            return counted

        os.fsync = lambda _: None  # A kill loses nothing that is unflushed.
        for owner, name in ((os, "replace"), (os, "unlink"), (os, "mkdir"), (os, "chmod"), (Journal, "append")):
            setattr(owner, name, mortal(getattr(owner, name)))
        try:
            operation()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.fixture
def interrupted(tmp_path):
    """A copy of one workspace for each step at which its commit can be killed."""
    original = Repository(tmp_path / "original", git=False).write(BEFORE)
    draft = kenning.Workspace(original.root, writer="w").draft
    draft.write("a.py::a", "a = 1")
    draft.remove("gone.py")
    draft.write("new/n.py", "n = 1")
    draft.write("z.py::z", "z = 1")

    def copies():
        for step in itertools.count():
            repo = Repository(shutil.copytree(original.root, tmp_path / str(step)), git=False)
            if not is_killed(kenning.Workspace(repo.root, writer="w").draft.commit, step):
                return
            yield repo

    return copies()


def test_after_the_next_command_the_work_tree_holds_all_of_a_commit_or_none(interrupted):
    outcomes = []
    for repo in interrupted:
        repo.workspace.index()
        assert tree(repo) in (BEFORE, AFTER)
        outcomes.append(tree(repo) == AFTER)
        assert len(kenning.Workspace(repo.root, writer="w").draft.list().items) == (0 if outcomes[-1] else 4)
    assert outcomes == sorted(outcomes)
    assert outcomes.count(False) > 5 < outcomes.count(True)


def test_an_edit_made_meanwhile_survives_even_if_the_recovery_is_killed_too(interrupted):
    def edited(files):
        return {path: text.replace("c = 0", "c = 7") if path in paths else text for path, text in files.items()}

    for step, repo in enumerate(interrupted):
        paths = ["a.py", "z.py"] if step % 2 else ["a.py"]
        for path in paths:
            repo.replace(path, "c = 0", "c = 7")
        is_killed(repo.workspace.index, step % 7)
        repo.workspace.index()
        found = {path: text for path, text in tree(repo).items() if not path.endswith(".kenning-tmp")}
        assert found in (edited(BEFORE), edited(AFTER))


def test_an_edit_to_the_committed_lines_themselves_is_kept_with_a_warning(interrupted):
    repo = next(repo for repo in interrupted if repo.text("a.py") == AFTER["a.py"])
    repo.write({"a.py": "a = 5\n", "z.py": "z = 5\n"})
    with warnings.catch_warnings(record=True, action="always") as warned:
        repo.workspace.index()
    assert tree(repo) == BEFORE | {"a.py": "a = 5\n", "z.py": "z = 5\n"}
    assert "a.py, which was edited since" in str(warned[0].message)
