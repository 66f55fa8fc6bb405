import json
import os
import subprocess
import threading

import pytest
import watchfiles
from repository import KENNING

from kenning import BadRequest, BlockChanged, Degraded, Dropped, IndexComplete, NoteStale, Workspace
from kenning.worktree import watch

PATIENCE = 60
"""Only a failing test waits this long."""


def until(events, is_last):
    found = []
    while not found or not is_last(found[-1]):
        found.append(events.next(PATIENCE))
        assert found[-1], found
    return found


def one_round(events):
    return until(events, lambda event: isinstance(event, IndexComplete))


def save(repo, path, text):
    """Replace a file in one step, as editors do."""
    repo.write({".git/saving": text})
    (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    os.replace(repo.root / ".git/saving", repo.root / path)


@pytest.fixture
def without_polling(monkeypatch):
    monkeypatch.setattr(watch, "_TICKS_A_POLL", 10**6)


def test_an_edit_gives_its_blocks_the_notes_that_went_stale_and_the_counts(repo, without_polling):
    repo.write({"src/a.py": "def kept():\n    pass\ndef edited():\n    return 1\ndef gone():\n    pass\n"})
    repo.workspace.note.new("gotcha", "one", anchor="edited")
    with repo.workspace.watch() as events:
        (first,) = one_round(events)
        save(repo, "src/a.py", "def kept():\n    pass\ndef edited():\n    return 2\ndef new():\n    pass\n")
        assert one_round(events) == [
            BlockChanged("src/a.py::edited", "edited"),
            BlockChanged("src/a.py::new", "added"),
            BlockChanged("src/a.py::gone", "removed"),
            NoteStale("gotcha-one", "src/a.py::edited changed since it was confirmed"),
            IndexComplete(first.files, first.blocks, parsed=1, linked=pytest.approx(1, abs=1), changed=1),
        ]
        assert repo.workspace.index().parsed == 0


def test_new_folders_are_watched_too(repo, without_polling):
    with repo.workspace.watch() as events:
        one_round(events)
        repo.write({".git/new/deep/a.py": "x = 1\n"})
        os.replace(repo.root / ".git/new", repo.root / "new")
        assert one_round(events)[0] == BlockChanged("new/deep/a.py", "added")
        save(repo, "new/deep/a.py", "x = 2\n")
        assert one_round(events)[0] == BlockChanged("new/deep/a.py::x", "edited")


def test_a_burst_is_coalesced(repo):
    with repo.workspace.watch() as events:
        one_round(events)
        repo.write({f"{number}.py": "x = 1\n" for number in range(50)})
        found = until(events, lambda event: isinstance(event, IndexComplete) and event.files == 50)
        assert sum(isinstance(event, IndexComplete) for event in found) < 10


def test_a_change_is_reported_even_if_another_reader_indexed_it_and_the_watcher_missed_it(repo, monkeypatch):
    missed = threading.Event()

    def deaf(*_, stop_event, **__):
        while not stop_event.wait(0.001):
            if missed.is_set():
                yield set()

    monkeypatch.setattr(watchfiles, "watch", deaf)
    with repo.write({"a.py": "x = 1\n"}).workspace.watch() as events:
        one_round(events)
        assert repo.write({"a.py": "x = 2\n"}).workspace.read("x").items[0].text == "x = 2\n"
        missed.set()
        assert one_round(events)[0] == BlockChanged("a.py::x", "edited")


def test_where_files_cannot_be_watched_it_says_so_and_polls(repo, monkeypatch):
    def exhausted(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", exhausted)
    monkeypatch.setattr(watch, "_BLIND_POLL_SECONDS", 0.02)
    with repo.workspace.watch() as events:
        assert "watch limit" in until(events, lambda event: isinstance(event, Degraded))[-1].reason
        save(repo, "a.py", "x = 1\n")
        assert one_round(events)[0] == BlockChanged("a.py", "added")


def test_a_broken_file_or_config_degrades_the_watch_and_does_not_end_it(repo, without_polling):
    with repo.write({"a.py": "x = 1\n"}).workspace.watch() as events:
        one_round(events)
        save(repo, "b.py", "def (:\n")
        assert one_round(events)[0].path == "b.py"
        save(repo, ".knowledge/config.toml", "deny = [")
        assert "not valid TOML" in events.next(PATIENCE).reason
        save(repo, ".knowledge/config.toml", 'deny = ["a.py"]')
        assert [event for event in one_round(events) if "a.py" in repr(event)] == [BlockChanged("a.py", "removed")]


def test_a_slow_subscriber_loses_the_oldest_events_and_is_told_how_many(repo):
    with repo.workspace.watch(buffer=3) as slow, repo.workspace.watch() as quick:
        one_round(slow), one_round(quick)
        repo.write({f".git/new/{number}.py": "x = 1\n" for number in range(10)})
        os.replace(repo.root / ".git/new", repo.root / "new")
        everything = one_round(quick)
        while not slow.dropped:
            assert quick.next(0.01) is None
        assert one_round(slow)[:-1] == [Dropped(8), *everything[-3:-1]] and slow.dropped == 8
    assert list(slow) == [] and not [each for each in threading.enumerate() if each.name == "kenning-watch"]


def test_index_watch_prints_each_event_as_it_happens(repo):
    repo.write({"a.py": "x = 1\n"})
    command = [KENNING, "index", "--watch"]
    options = {"cwd": repo.root, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as text, subprocess.Popen([*command, "--json"], **options) as data:
        try:
            assert text.stdout.readline().startswith("index-complete 1 file, 2 blocks")
            assert json.loads(data.stdout.readline())["event"] == "index-complete"
            save(repo, "a.py", "x = 2\n")
            assert text.stdout.readline() == "block-changed a.py::x edited\n"
            assert json.loads(data.stdout.readline()) == {"event": "block-changed", "id": "a.py::x", "change": "edited"}
        finally:
            text.terminate(), data.terminate()


@pytest.mark.parametrize("view", [{"at": "HEAD"}, {"writer": "ann"}])
def test_only_the_present_can_be_watched(repo, view):
    with pytest.raises(BadRequest, match="works on the present"):
        Workspace(repo.root, **view).watch()
