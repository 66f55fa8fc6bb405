"""Has many processes read, edit and write notes on one store at once, and exits 1 on any fault.

    python benchmarks/contention.py [--processes 16] [--seconds 60]

The processes start on an empty store, in two linked work trees. They use the command, the Python API or a server of
their own. Meanwhile other commands are killed at random moments. A fault is an error, an answer older than a write
that had finished before the request, a lost note or keyword, or a final index that differs from a new one.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import kenning
from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.request import parse_request
from kenning.interfaces.text import as_json

KENNING = str(Path(sys.executable).with_name("kenning"))
WAYS = ("python", "command", "python", "command", "python", "server", "server", "command")
SHARED = "decision-shared"

Ask = Callable[[list[str]], str]


@dataclass
class Worker:
    """One process. It alone edits its module, whose number only rises."""

    number: int
    root: Path
    peers: list[int]
    version: int = 0
    notes: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    done: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)

    def work(self, seconds: float) -> "Worker":
        rng = random.Random(self.number)
        with asking(WAYS[self.number % len(WAYS)], self.root) as ask:
            deadline = time.monotonic() + seconds
            while not self.done or time.monotonic() < deadline:
                for step in rng.sample([self.edit, self.read, self.search, self.new_note, self.edit_note], 5):
                    try:
                        step(lambda *words: json.loads(ask(["--json", *words])), rng)
                    except Exception as fault:
                        self.faults.append(f"process {self.number}, {step.__name__}: {fault!r}")
                    self.done[step.__name__] += 1
        return self

    def edit(self, ask: Callable, rng: random.Random) -> None:
        self.version += 1
        write_module(self.root, self.number, self.version)
        self._expect(ask("read", f"value_{self.number}")["items"][0]["text"], self.version)

    def read(self, ask: Callable, rng: random.Random) -> None:
        peer = rng.choice(self.peers)
        before = version_in((self.root / f"module_{peer}.py").read_text())
        self._expect(ask("context", "--for", f"value_{peer}", "--budget", "100000")["items"][0]["text"], before)

    def search(self, ask: Callable, rng: random.Random) -> None:
        wanted = self.notes[-1] if self.notes else SHARED
        if wanted not in [item["id"] for item in ask("search", wanted, "--all")["items"]]:
            raise AssertionError(f"{wanted} was not found")

    def new_note(self, ask: Callable, rng: random.Random) -> None:
        name = f"p{self.number}n{self.done['new_note']}"
        self.notes.append(ask("note", "new", "gotcha", name, "--anchor", f"value_{self.number}")["id"])

    def edit_note(self, ask: Callable, rng: random.Random) -> None:
        ask("note", "edit", SHARED, "--keyword", keyword := f"p{self.number}k{self.done['edit_note']}x")
        self.keywords.append(keyword)

    def _expect(self, text: str, at_least: int) -> None:
        if version_in(text) < at_least:
            raise AssertionError(f"an old answer: version {version_in(text)} after {at_least}")


@contextmanager
def asking(way: str, root: Path) -> Iterator[Ask]:
    """A function from a command line to what it prints."""

    def by_command(words: list[str]) -> str:
        done = subprocess.run([KENNING, *words], cwd=root, capture_output=True, text=True)
        if done.returncode or done.stderr:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout

    def by_python(words: list[str]) -> str:
        request = parse_request(COMMANDS, words, str)
        return as_json(request.call(kenning.Workspace(root)))

    if way == "server":
        from connection import connected

        with connected(root) as call:
            yield lambda words: call("change", command=shlex.join(words))
    else:
        yield by_command if way == "command" else by_python


def write_module(root: Path, number: int, version: int) -> None:
    """Every version has the same size, so that only its times can tell it from the last."""
    spare = root.parent / f"{root.name}-{number}"
    spare.write_text(f"from module_0 import *\n\n\ndef value_{number}():\n    return 'v{version:06}', value_0\n")
    spare.replace(root / f"module_{number}.py")


def version_in(text: str) -> int:
    return int(re.findall(r"'v(\d+)'", text)[0])


def make_trees(folder: Path, processes: int) -> list[Path]:
    main, linked = folder / "main", folder / "linked"
    (main / ".knowledge/entities").mkdir(parents=True)
    (main / f".knowledge/entities/{SHARED}.md").write_text(f"---\nid: {SHARED}\ntype: decision\n---\n# Shared\n")
    for number in range(processes):
        write_module(main, number, 0)
    for words in ("init -q", "add -A", "commit -qm start", f"worktree add -q {shlex.quote(str(linked))}"):
        identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
        subprocess.run(["git", *identity, *shlex.split(words)], cwd=main, check=True)
    return [main, linked]


def kill_one(root: Path, rng: random.Random) -> bool:
    """Start a command that has an edit to index, and kill it. Says whether it was still running."""
    (root / "victim.py").write_text("".join(f"def f{rng.getrandbits(40)}(): pass\n" for _ in range(100)))
    with subprocess.Popen([KENNING, "index"], cwd=root, stdout=subprocess.DEVNULL) as victim:
        time.sleep(rng.uniform(0.05, 1.5))
        victim.kill()
    return victim.returncode < 0


def final_faults(root: Path, workers: list[Worker]) -> Iterator[str]:
    workspace = kenning.Workspace(root)
    notes, shared = {note.id for note in workspace.note.list(limit=None).items}, workspace.read(SHARED).items[0].text
    for worker in workers:
        yield from (f"lost the note {note}" for note in worker.notes if note not in notes)
        yield from (f"lost the keyword {keyword}" for keyword in worker.keywords if keyword not in shared)
    with tempfile.TemporaryDirectory() as store:
        new = subprocess.check_output([KENNING, "export"], cwd=root, env=os.environ | {"KENNING_DIR": store}, text=True)
    if new.splitlines() != list(workspace.export()):
        yield f"the index of {root.name} differs from a new one"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--processes", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(options.processes) as pool:
        trees, numbers = make_trees(Path(folder), options.processes), range(options.processes)
        roots = [trees[number % 3 == 2] for number in numbers]
        peers = {tree: [number for number in numbers if roots[number] == tree] for tree in trees}
        running = [pool.submit(Worker(at, root, peers[root]).work, options.seconds) for at, root in enumerate(roots)]
        rng, kills = random.Random(0), 0
        while not all(each.done() for each in running):
            kills += kill_one(rng.choice(trees), rng)
        workers = [each.result() for each in running]
        faults = [fault for worker in workers for fault in worker.faults]
        for tree in trees:
            faults += final_faults(tree, [worker for worker in workers if worker.root == tree])
    done = sum((worker.done for worker in workers), Counter())
    print(
        *faults, f"{done.total()} requests {dict(sorted(done.items()))}, {kills} kills, {len(faults)} faults", sep="\n"
    )
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
