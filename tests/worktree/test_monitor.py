import os
import random
import shutil
import sys
from pathlib import Path

import pytest
from repository import Repository, ids

from kenning.worktree import monitor
from kenning.worktree.location import locate
from kenning.worktree.scan import scan

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always scan")


class Watched:
    def __init__(self, root, monkeypatch):
        self.location, self.scans, self._known = locate(str(root)), 0, {}
        monkeypatch.setattr(monitor, "scan", self._counted)

    def _counted(self, *arguments):
        self.scans += 1
        return scan(*arguments)

    def look(self):
        """Whether it had to scan. Either way, it must see what a scan does."""
        before, found = self.scans, monitor.monitor_of(self.location).scan(self.location, lambda: self._known)
        assert found == scan(self.location, ())
        self._known = found.stamps
        return self.scans > before


@pytest.fixture
def watched(tax, monkeypatch):
    tax.write({".gitignore": "build/\n*.log\n", "build/out.py": "", "run.log": ""})
    (tax.root / "empty/inner").mkdir(parents=True)
    watched = Watched(tax.root, monkeypatch)
    with monitor.monitored(watched.location):
        assert watched.look()
        yield watched


def test_edits_and_ignored_files_cost_no_scan(tax, watched):
    assert not watched.look()
    tax.replace("src/tax.py", "0.38", "0.39")
    assert not watched.look()
    tax.write({"src/.tax.swp": "saved by renaming", "run.log": "more", "build/new.py": ""})
    (tax.root / "src/.tax.swp").replace(tax.root / "src/tax.py")
    assert not watched.look()


def test_what_only_git_knows_of_is_seen(tax, watched):
    tax.git("add", "--force", "build/out.py")
    watched.look()
    watched.look()
    tax.write({"build/out.py": "x = 1\n"})
    assert not watched.look()
    tax.write({"empty/inner/new.py": ""})
    watched.look()
    tax.write({".git/info/exclude": "new.py\n"})
    assert watched.look()


def test_included_folders_and_inner_repositories_are_watched(tax, watched):
    (tax.root / "build/deep/er").mkdir(parents=True)
    inner = Repository(tax.root / "inner").write({"a.py": ""}).commit()
    (inner.root / "build").mkdir()
    tax.write({".knowledge/config.toml": 'include = ["*", "build/deep/"]\n'})
    for path in ("build/deep/er/new.py", "inner/build/new.py"):
        watched.look()
        assert not watched.look()
        tax.write({path: ""})
        assert watched.look()
    inner.write({".git/info/exclude": "new.py\n"})
    assert watched.look()


def test_a_write_under_another_name_is_seen(tax, watched, tmp_path):
    os.link(tax.root / "src/tax.py", tmp_path / "outside.py")
    os.link(tax.root / "docs/tax.md", tax.root / "copy.log")
    watched.look()
    for other in (tmp_path / "outside.py", tax.root / "copy.log"):
        other.write_text("changed")
        assert not watched.look()


def test_an_edit_is_seen_though_its_event_is_lost(tax, watched):
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    for _ in range(min(limit, 100_000) // 2 + 1):
        os.utime(tax.root / "run.log")
        os.utime(tax.root / ".git/../docs/tax.md")
    tax.replace("src/tax.py", "0.38", "0.39")
    watched.look()


def test_a_read_under_a_watch_sees_the_edit_just_before_it(tax):
    with tax.workspace.watch() as events:
        events.next()
        for number in range(8):
            tax.write({f"src/{number % 3}/new.py": f"def name_{number}(): pass\n"})
            assert ids(tax.workspace.read(f"name_{number}")) == [f"src/{number % 3}/new.py::name_{number}"]
        assert tax.graph() == tax.copy_to(tax.root.parent / "copy").graph()


@pytest.mark.parametrize("has_git", [True, False])
def test_it_agrees_with_a_scan_after_any_changes(tmp_path, monkeypatch, has_git):
    repo, chance = Repository(tmp_path / "repo", git=has_git), random.Random(7)

    def place():
        return repo.root.joinpath(*chance.choices(["a", "b", "é", "e\u0301"], k=chance.randint(1, 3)))

    def write(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    changes = [
        *[lambda: write(place(), str(chance.random()))] * 5,
        lambda: write(place().parent / ".gitignore", chance.choice(["a", "b/", "*\n!a", ""])),
        lambda: place().mkdir(parents=True),
        lambda: place().unlink(),
        lambda: place().rename(place()),
        lambda: place().symlink_to("b"),
        lambda: shutil.rmtree(place()),
        lambda: has_git and repo.git("add", "--all", *chance.choice([(), ("--force",)])),
    ]
    watched = Watched(repo.root, monkeypatch)
    with monitor.monitored(watched.location):
        for _ in range(120):
            for change in chance.choices(changes, k=2):
                try:
                    change()
                except OSError:
                    continue
            watched.look()
    assert watched.scans < 110
