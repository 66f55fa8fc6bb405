"""The time and memory of whole processes, and the size of the store, on a clone of any git checkout.

    python benchmarks/speed.py CHECKOUT [--copies 10] [--notes 2000] [--runs 3]

Every figure includes the freshness check. Compare figures only within one run.
"""

import argparse
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import kenning

if TYPE_CHECKING:
    from kenning.graph.snapshot import Snapshot

T = TypeVar("T")

KENNING = str(Path(sys.executable).with_name("kenning"))
SWITCHED_FILES = 500
SMALLEST_FUNCTION = 250
"""In characters."""


class Subjects(NamedTuple):
    """What to ask about and to edit."""

    function: str
    text: str
    most_used_file: str
    switched: list[str]

    @property
    def path(self) -> str:
        return self.function.partition("::")[0]

    @property
    def name(self) -> str:
        return self.function.rpartition("::")[2]

    @property
    def task(self) -> str:
        return f"{self.name} gives a wrong result when its argument is empty"

    @property
    def report(self) -> str:
        return f"{self.task}\n\nIt worked before the last release, and now our tests fail here:\n\n{self.text[:1500]}"


def git(root: Path, *words: str) -> str:
    """Git's output."""
    command = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", *words]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def copied(checkout: Path, root: Path, copies: int) -> Path:
    """Make a repository of several copies. All but the first have other names in them, so that nothing is shared."""
    paths = [path for path in git(checkout, "ls-files", "-z").split("\0") if (checkout / path).is_file()]
    tops = {path.split("/")[0] for path in paths if "/" in path}
    names = re.compile(rb"\b(%b|[a-z]+_\w*[a-z]|[A-Z][a-z]+[A-Z]\w+)\b" % "|".join(map(re.escape, tops)).encode())

    def marked(text: bytes) -> bytes:
        """With a NUL where each copy has its number."""
        return names.sub(b"\\g<1>\0", text)

    for path in paths:
        content = (checkout / path).read_bytes()
        is_binary, marked_path, marked_content = b"\0" in content, marked(path.encode()), marked(content)
        for copy in range(copies):
            number = b"%d" % copy
            file = root / f"copy{copy}" / marked_path.replace(b"\0", number).decode() if copy else root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if is_binary or not copy else marked_content.replace(b"\0", number))
    for words in (["init", "-q"], ["add", "-Af"], ["commit", "-qm", "copies"]):
        git(root, *words)
    return root


def elsewhere(work: Callable[..., T], *arguments: object) -> T:
    """Call a function in another process, since a command's peak memory starts from that of its parent."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def pick_subjects(root: Path) -> Subjects:
    """Take them from the checkout's own graph."""

    def pick(snapshot: "Snapshot") -> Subjects:
        functions = [each for each in snapshot.blocks_of_kind(kenning.Kind.FUNCTION) if each.size > SMALLEST_FUNCTION]
        paths, chance = sorted({each.path for each in functions}), random.Random(0)
        function, ((most_used, _),) = chance.choice(functions), snapshot.most_used(1)
        switched = chance.sample(paths, min(SWITCHED_FILES, len(paths)))
        return Subjects(function.id, snapshot.text(function), most_used.partition("::")[0], switched)

    return kenning.Workspace(root)._source.read(pick)


def write_notes(root: Path, count: int) -> None:
    """Confirmed ones, on random functions."""
    from kenning.features.notes.author import Author, Wording

    def write(snapshot: "Snapshot") -> None:
        author = Author(snapshot)  # One snapshot for all, since a catch-up after each would take minutes.
        functions = [each for each in snapshot.blocks_of_kind(kenning.Kind.METHOD) if each.size > SMALLEST_FUNCTION]
        for number, function in enumerate(random.Random(0).sample(functions, min(count, len(functions)))):
            wording = Wording(text="It was tried the other way, and that broke callers.", anchors=[function.id])
            author.new("decision", f"ruling {number} on {function.name[:40]}", wording, "person", "user")

    kenning.Workspace(root)._source.write(write)


class Table:
    """Prints each row as soon as it is measured."""

    def __init__(self, root: Path, runs: int) -> None:
        self._root, self._runs = root, runs
        print(f"{'':36}{'seconds':>9}{'memory, MB':>12}{'store, MB':>11}")

    def once(self, label: str, *words: str) -> None:
        self._print(label, *self._timed(words))

    def median(self, label: str, *words: str, before: Callable[[], object] = lambda: None) -> None:
        samples = []
        for _ in range(self._runs):
            before()
            samples.append(self._timed(words))
        self._print(label, *statistics.median_low(samples))

    def _timed(self, words: tuple[str, ...]) -> tuple[float, float]:
        """Wall seconds, and the peak megabytes of the largest process."""
        started = time.perf_counter()
        child = subprocess.Popen([KENNING, *words], cwd=self._root, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"kenning {words[0]} failed")
        return time.perf_counter() - started, usage.ru_maxrss / 1024

    def _print(self, label: str, seconds: float, memory: float) -> None:
        store = sum(file.stat().st_size for file in (self._root / ".git/kenning").rglob("*") if file.is_file())
        print(f"{label:36}{seconds:9.2f}{memory:12.0f}{store / 1e6:11.0f}", flush=True)


def append(root: Path, path: str) -> None:
    """Edit a file: in Python by a new function, and elsewhere by a blank line."""
    with (root / path).open("a") as file:
        file.write(f"\n\ndef added_{time.time_ns()}():\n    pass\n" if path.endswith(".py") else "\n")


def measure(root: Path, runs: int, notes: int) -> None:
    """Print every row."""
    paths = git(root, "ls-files", "-z").split("\0")[:-1]
    print(f"{len(paths):,} files")
    table = Table(root, runs)
    table.once(
        "first read", "read", next((path for path in paths[len(paths) // 2 :] if path.endswith(".py")), paths[0])
    )
    table.once("cold index", "index")
    subjects = elsewhere(pick_subjects, root)
    table.median("no change", "index")
    table.median("one edit", "index", before=lambda: append(root, subjects.path))
    table.median("an edit of the most used file", "index", before=lambda: append(root, subjects.most_used_file))
    table.median("search", "search", subjects.name)
    table.median("callers", "refs", subjects.function)
    table.median("context", "context", subjects.task)
    table.median("bug report", "context", subjects.report)
    for path in subjects.switched:
        append(root, path)
    table.once(f"switch of {len(subjects.switched)} files", "index")
    git(root, "checkout", "-q", ".")
    table.once("switch back", "index")
    if notes:
        elsewhere(write_notes, root, notes)
        git(root, "add", "-A")
        git(root, "commit", "-qm", "notes")
        table.once(f"first check of {notes} notes", "check")
        table.median("check", "check")
        table.median("context with those notes", "context", subjects.task)


def main() -> None:
    """Measure in a temporary folder, which leaves the checkout as it is."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="measure a repository of this many renamed copies")
    parser.add_argument("--notes", type=int, default=0, help="also measure with this many notes")
    parser.add_argument("--runs", type=int, default=3, help="give each short command's median of so many")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "clone")
        if arguments.copies > 1:
            elsewhere(copied, arguments.checkout, root, arguments.copies)
        else:
            git(Path(scratch), "clone", "-q", "--shared", str(arguments.checkout.resolve()), str(root))
        measure(root, arguments.runs, arguments.notes)


if __name__ == "__main__":
    main()
