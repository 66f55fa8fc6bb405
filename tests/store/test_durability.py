import subprocess
import sys

import pytest
from repository import PROJECT

import kenning
from kenning.store.journal.journal import Journal


@pytest.mark.slow
@pytest.mark.parametrize(("trial", "count", "seed"), [("kills", "4", "1"), ("edits", "12", "1")])
def test_a_short_run_of_the_benchmark_loses_nothing_and_stays_small(trial, count, seed):
    command = [sys.executable, PROJECT / "benchmarks/durability.py", trial, "--count", count, "--seed", seed]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(tax, monkeypatch):
    kept, opening = tax.workspace.capture("An earlier finding.").id, Journal.__init__

    def unable_to_grow(journal, path):
        opening(journal, path)
        journal.database.run("PRAGMA max_page_count = 1")  # SQLite then fails just as it does on a full disk.

    large = "".join(f"{number**9}\n" for number in range(3000))
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "__init__", unable_to_grow)
        for write in (lambda: tax.workspace.capture(large), lambda: tax.write({"large.txt": large}).workspace.index()):
            with pytest.raises(kenning.StoreError, match="is full"):
                write()
    assert tax.workspace.status(verify=True).ok
    assert [item.text for item in tax.workspace.read(kept, "large.txt", limit=None).items] == [
        "An earlier finding.",
        large,
    ]
