import json
import subprocess
import sys

import pytest
from repository import KENNING, PROJECT, Repository, ids

STUCK = "import sys, kenning; kenning.Workspace('.', progress=lambda *_: (print(flush=True), input())).index()"


def stuck_in_a_write(repo):
    """A process that holds the index's write lock until it is killed."""
    writer = subprocess.Popen(
        [sys.executable, "-c", STUCK], cwd=repo.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert writer.stdout.readline()
    return writer


@pytest.mark.slow
def test_processes_that_mix_reads_edits_and_notes_lose_nothing():
    command = [sys.executable, PROJECT / "benchmarks/contention.py", "--processes", "3", "--seconds", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.endswith(" 0 faults\n"), done.stdout + done.stderr


def test_simultaneous_first_runs_index_once(tax):
    runs = [subprocess.Popen([KENNING, "index", "--json"], cwd=tax.root, stdout=subprocess.PIPE) for _ in range(3)]
    assert sorted(json.loads(run.communicate()[0])["parsed"] for run in runs) == [0, 0, 4]


def test_another_work_tree_reads_during_a_write_and_a_killed_writer_leaves_no_lock(tax, tmp_path):
    tax.git("worktree", "add", "-q", str(tmp_path / "linked"))
    tax.workspace.index()
    with stuck_in_a_write(tax.write({"new.py": "x = 1\n"})) as writer:
        try:
            assert Repository(tmp_path / "linked", git=False).workspace.read("round_cents").items
        finally:
            writer.kill()
    assert tax.workspace.read("new.py::x").items[0].text == "x = 1\n"


def test_a_second_work_tree_parses_only_what_differs(tax, tmp_path):
    tax.workspace.index()
    tax.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repository(tmp_path / "linked", git=False).write({"src/new.py": "def new(): pass"})
    assert (linked.workspace.index().parsed, linked.workspace.index().files, tax.workspace.index().files) == (1, 5, 4)
    assert linked.workspace.status().store == tax.workspace.status().store
    assert ids(tax.workspace.search("new")) == []
