"""Puts the journal through kills, a full disk and many small edits. Exits 1 if anything acknowledged is lost.

python benchmarks/durability.py kills [--count 200] [--seed 1]
python benchmarks/durability.py edits [--count 1000] [--seed 1]
python benchmarks/durability.py full-disk --folder SMALL [--count 100] [--seed 1]

`SMALL` is an empty file system of a few megabytes, such as a tmpfs, which this fills.
"""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

import kenning

KINDS = ("edit", "restore", "capture", "ingest", "memory", "note", "draft", "packet", "gc", "forget")
KINDS += ("commit", "confirm", "observe", "switch", "saved")
LARGEST_DISK = 64_000_000


def repository(folder):
    root = Path(folder, "repository")
    root.mkdir()
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    (root / "app.py").write_text("def run():\n    return 'start'\n")
    (root / "test_app.py").write_text("def test_run():\n    assert 1\n")
    kenning.Workspace(root).index()
    return root


def write(root, kind, word):
    """Make one write that holds `word`, and return what it takes to read that back."""
    workspace = kenning.Workspace(root)
    match kind:
        case "edit" | "restore":
            (root / "app.py").write_text(f"def run():\n    return '{word}'\n")
            cut = workspace.log(limit=1).items[0].cut
            if kind == "restore":
                (root / "app.py").write_text("")
                workspace.restore("app.py::run", cut)
                cut = workspace.log(limit=1).items[0].cut
            return cut
        case "capture":
            return workspace.capture(f"The run printed {word}.").id
        case "ingest":
            return workspace.ingest("".join(f"Line {line} of {word}.\n" for line in range(300)).encode()).items[0].id
        case "memory":
            return workspace.memory.set("plan", word, task=word).task
        case "note":
            return workspace.note.new("gotcha", word, text=word).id
        case "draft":
            kenning.Workspace(root, writer=word).draft.write("drafted.py", f"WORD = '{word}'\n")
        case "commit":
            draft = kenning.Workspace(root, writer=word).draft
            draft.write("pair/one.py", f"WORD = '{word}'\n")
            draft.write("pair/two.py", f"WORD = '{word}'\n")
            return draft.commit().cut
        case "confirm":
            workspace.confirm(workspace.note.new("gotcha", word, anchor="test_app.py", text=word).id, why=word)
        case "observe":
            report = root.with_name("junit.xml")
            case = f'<testcase classname="test_app" name="test_run"><failure>{word}</failure></testcase>'
            report.write_text(f"<testsuite>{case}</testsuite>")
            return workspace.observe(report).cut
        case "switch":
            for text in (f"def {word}(): pass\n", "def other(): pass\n", f"def {word}(): pass\n"):
                (root / "switched.py").write_text(text)
                workspace.index()
            return workspace.log(limit=1).items[0].cut
        case "saved":
            workspace.index(save=root.with_name("saved"))
            for file in root.glob(".git/kenning/index/main.db*"):
                file.unlink()
            workspace.index(from_=root.with_name("saved"))
        case "packet":
            return workspace.context(word).digest
        case "gc":
            workspace.journal.gc()
        case "forget":
            workspace.journal.forget(capture := workspace.capture(f"The key is {word}.").id)
            return capture
    return None


def is_kept(root, kind, word, key):
    """Whether a write that was acknowledged still holds."""
    workspace = kenning.Workspace(root)
    try:
        match kind:
            case "edit" | "restore":
                return word in kenning.Workspace(root, at=key).read("app.py").items[0].text
            case "memory":
                return workspace.memory.get("plan", task=key).text == word
            case "draft":
                return word in kenning.Workspace(root, writer=word).read("drafted.py").items[0].text
            case "packet":
                return bool(workspace.context(word, seen=key).digest)
            case "commit":
                pair = kenning.Workspace(root, at=key).read("pair/one.py", "pair/two.py")
                return all(word in each.text for each in pair.items)
            case "confirm":
                return any(f'why = "{word}"' in file.read_text() for file in root.glob(f".knowledge/*/*{word}*.toml"))
            case "observe":
                return word in kenning.Workspace(root, at=key).context(failures=True).text
            case "switch":
                return word in kenning.Workspace(root, at=key).read(word).items[0].text
            case "gc" | "saved":
                return True
        return word in workspace.read(key).items[0].text and kind != "forget"
    except kenning.KenningError as error:
        return kind == "forget" and error.code == "erased"


def write_until_killed(root, seed, pipe):
    chance = random.Random(seed)
    try:
        for number in count():
            kind, word = chance.choice(KINDS), f"word{seed}x{number}x"
            os.write(pipe, json.dumps(["began", kind]).encode() + b"\n")
            os.write(pipe, json.dumps(["done", kind, word, write(root, kind, word)]).encode() + b"\n")
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def kill_a_writer(root, seed, chance, durations):
    """Let a writer finish a few writes, and kill it at a random moment of the next. Returns all that it said."""
    readable, writable = os.pipe()
    if not (child := os.fork()):
        write_until_killed(root, seed, writable)
    os.close(writable)
    with os.fdopen(readable) as lines:
        said = [json.loads(next(lines)) for _ in range(2 * chance.randrange(3) + 1)]
        time.sleep(chance.uniform(0, durations[said[-1][1]]))
        os.kill(child, signal.SIGKILL)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            sys.exit("a writer failed before it was killed")
        return said + [json.loads(line) for line in lines]


def kills(folder, rounds, chance):
    root, durations, acknowledged = repository(folder), {}, []
    for at, kind in enumerate(KINDS * 2):  # The first of each also pays for its imports.
        began, word = time.monotonic(), f"first{at}x"
        acknowledged.append([kind, word, write(root, kind, word)])
        durations[kind] = time.monotonic() - began
    during, sound = Counter(), 0
    for seed in range(rounds):
        said = kill_a_writer(root, seed, chance, durations)
        during[said[-1][1] if said[-1][0] == "began" else "between writes"] += 1
        new = [line[1:] for line in said if line[0] == "done"]
        sound += kenning.Workspace(root).status(verify=True).ok and all(is_kept(root, *each) for each in new)
        acknowledged += new
    lost = sum(not is_kept(root, *each) for each in acknowledged)
    print(f"{rounds} kills, sound after {sound}; {len(acknowledged)} writes acknowledged, {lost} lost")
    print("killed during:", ", ".join(f"{kind} {times}" for kind, times in sorted(during.items())))
    return sound == rounds and not lost


def edits(folder, rounds, chance):
    root = repository(folder)
    source = Path(argparse.__file__).with_name("_pydecimal.py")  # Real code, which compresses as code does.
    lines = source.read_text(encoding="utf-8")[:200_000].split("\n")

    def save():
        (root / "large.txt").write_text("\n".join(lines), encoding="utf-8")
        kenning.Workspace(root).index()
        return sum(path.stat().st_size for path in (root / ".git/kenning").glob("journal.db*"))

    before = after = save()
    for number in range(rounds):
        lines[chance.randrange(len(lines))] += f"  # edit {number}"
        after = save()
    versions = len(kenning.Workspace(root).log("large.txt", limit=None).items)
    print(f"{rounds} edits, {versions} versions; the journal grew by {after - before} bytes")
    return versions == rounds + 1 and after - before < 5000 * rounds


def full_disk(folder, rounds, chance):
    if shutil.disk_usage(folder).total > LARGEST_DISK:
        sys.exit(f"give --folder on a file system of at most {LARGEST_DISK} bytes, since this fills it")
    os.environ["KENNING_DIR"], ballast = os.path.join(folder, "store"), Path(folder, "ballast")
    with tempfile.TemporaryDirectory() as elsewhere:
        root, acknowledged, errors, sound = repository(elsewhere), [], Counter(), 0
        for number in range(rounds):
            kind, word = chance.choice(KINDS), f"word{number}x"
            with suppress(OSError):
                ballast.write_bytes(bytes(max(0, shutil.disk_usage(folder).free - chance.randrange(250_000))))
            try:
                acknowledged.append([kind, word, write(root, kind, word)])
            except kenning.KenningError as error:
                errors["is full" if "is full" in str(error) else str(error)] += 1
            ballast.unlink()
            sound += kenning.Workspace(root).status(verify=True).ok
        lost = sum(not is_kept(root, *each) for each in acknowledged)
    print(
        f"{rounds} writes, sound after {sound}; {len(acknowledged)} acknowledged, {lost} lost; refused: {dict(errors)}"
    )
    return sound == rounds and not lost and errors.keys() <= {"is full"}


def main():
    trials = {"kills": (kills, 200), "edits": (edits, 1000), "full-disk": (full_disk, 100)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder")
    arguments = parser.parse_args()
    trial, rounds = trials[arguments.trial]
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        return 0 if trial(folder, arguments.count or rounds, random.Random(arguments.seed)) else 1


if __name__ == "__main__":
    sys.exit(main())
