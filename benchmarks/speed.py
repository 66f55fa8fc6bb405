"""Whole-process times on a copy of any git checkout, and how they grow with its size and with notes.

    python benchmarks/speed.py CHECKOUT [--copies 10] [--notes 2000]

Every figure includes the freshness check. Compare figures only within one run.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import kenning
from kenning.features.notes.author import Author, Wording
from kenning.graph.snapshot import Snapshot

KENNING = str(Path(sys.executable).with_name("kenning"))
SWITCHED_FILES = 500


def timed(root: Path, *words: str) -> tuple[float, float]:
    """Wall seconds, and the peak megabytes of the largest process."""
    started = time.perf_counter()
    child = subprocess.Popen([KENNING, *words], cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"kenning {words[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def median(root: Path, *words: str, before: Callable[[], object] = lambda: None, runs: int = 5) -> float:
    """The median time of a command, with `before` run ahead of each."""
    times = []
    for _ in range(runs):
        before()
        times.append(timed(root, *words)[0])
    return statistics.median(times)


def git(root: Path, *words: str) -> str:
    """Git's output."""
    command = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", *words]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def copied(checkout: Path, root: Path, copies: int) -> Path:
    """A repository of several copies. All but the first have other names in them, so that nothing is shared."""
    paths = [path for path in git(checkout, "ls-files", "-z").split("\0") if (checkout / path).is_file()]
    tops = {path.split("/")[0] for path in paths if "/" in path}
    names = re.compile(rb"\b(%b|[a-z]+_\w*[a-z]|[A-Z][a-z]+[A-Z]\w+)\b" % "|".join(map(re.escape, tops)).encode())
    for copy in range(copies):
        for path in paths:
            content = (checkout / path).read_bytes()
            if copy:
                content = content if b"\0" in content else names.sub(rb"\g<1>%d" % copy, content)
                path = f"copy{copy}/" + names.sub(rb"\g<1>%d" % copy, path.encode()).decode()
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
    for words in (["init", "-q"], ["add", "-Af"], ["commit", "-qm", "copies"]):
        git(root, *words)
    return root


class Subjects:
    """What to ask about and to edit, picked from the checkout's own graph."""

    def __init__(self, root: Path) -> None:
        rows = [json.loads(line) for line in kenning.Workspace(root).export()]
        self.functions = [row for row in rows if row.get("kind") in ("function", "method") and row["tokens"] > 60]
        self.function = random.Random(0).choice(self.functions)
        self.name = self.function["id"].rpartition("::")[2]
        self.task = f"{self.name} gives a wrong result when its argument is empty"
        imported = Counter(row["dst"] for row in rows if row.get("rel") == "imports" and "::" not in row["dst"])
        self.hub = imported.most_common(1)[0][0] if imported else self.function["path"]
        self.switched = sorted({row["path"] for row in self.functions})[:SWITCHED_FILES]


def append(root: Path, path: str) -> None:
    """Edit a file: in Python by a new function, and elsewhere by a blank line."""
    with (root / path).open("a") as file:
        file.write(f"\n\ndef added_{time.time_ns()}():\n    pass\n" if path.endswith(".py") else "\n")


def measure(root: Path, subjects: Subjects | None) -> tuple[dict[str, float], Subjects]:
    """Each row's figure."""
    rows = dict(zip(("cold index, s", "cold index, MB"), timed(root, "index"), strict=True))
    rows["store, MB"] = sum(file.stat().st_size for file in (root / ".git/kenning").rglob("*")) / 1e6
    picked = subjects or Subjects(root)
    rows["no change, s"] = median(root, "index")
    rows["search, s"] = median(root, "search", picked.name)
    rows["refs, s"] = median(root, "refs", picked.function["id"])
    rows["context, s"] = median(root, "context", picked.task)
    rows["one edit, s"] = median(root, "index", before=lambda: append(root, picked.function["path"]))
    rows["edit of the most imported file, s"] = median(root, "index", before=lambda: append(root, picked.hub))
    git(root, "commit", "-qam", "edits")
    git(root, "checkout", "-qb", "other")
    for path in picked.switched:
        append(root, path)
    git(root, "commit", "-qam", "a branch")
    timed(root, "index")
    switch = median(root, "index", before=lambda: git(root, "checkout", "-q", "-"), runs=3)
    return rows | {f"switch of {len(picked.switched)} files, s": switch}, picked


def with_notes(root: Path, subjects: Subjects, count: int) -> dict[str, float]:
    """`context` and `check` with confirmed notes on random functions, as multiples of `context` with none."""
    without = median(root, "context", subjects.task)
    chosen = random.Random(0).sample(subjects.functions, min(count, len(subjects.functions)))

    def write(snapshot: Snapshot) -> None:
        author = Author(snapshot)  # One snapshot for all, since a catch-up after each would take minutes.
        for number, function in enumerate(chosen):
            wording = Wording(text="It was tried the other way, and that broke callers.", anchors=[function["id"]])
            author.new(
                "decision", f"ruling {number} on {function['id'].rpartition('::')[2][:40]}", wording, "person", "user"
            )

    kenning.Workspace(root)._source.write(write)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "notes")
    timed(root, "check")
    times = {"context": median(root, "context", subjects.task), "check": median(root, "check")}
    return {f"{name} with {len(chosen)} notes, times context with none": each / without for name, each in times.items()}


def main() -> None:
    """Print one column of figures, or two and their ratio."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="also measure a repository of this many copies")
    parser.add_argument("--notes", type=int, default=0, help="also measure with this many notes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = copied(arguments.checkout, Path(scratch, "one"), 1)
        small, subjects = measure(root, None)
        small |= with_notes(root, subjects, arguments.notes) if arguments.notes else {}
        shutil.rmtree(root)
        is_scaled = arguments.copies > 1
        large = (
            measure(copied(arguments.checkout, Path(scratch, "many"), arguments.copies), subjects)[0]
            if is_scaled
            else {}
        )
    for name, figure in small.items():
        print(
            f"{name:52}{figure:9.2f}" + (f"{large[name]:10.2f}  x{large[name] / figure:.1f}" if name in large else "")
        )


if __name__ == "__main__":
    main()
