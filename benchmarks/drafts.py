"""Tries drafts on real repositories, through the command. Each repository is copied first.

    python benchmarks/drafts.py race CLICK    ten writers change one function of click 8.1, test it, and commit at once
    python benchmarks/drafts.py cost DJANGO   what a draft stores, and what `run` adds to a command

`race` needs pytest beside this Python. Run `cost` on a quiet machine.
"""

import argparse
import json
import os
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

WRITERS = range(10)
RACED = "src/click/utils.py::make_default_short_help"
DRAFTED = "django/utils/text.py::slugify"
ROUNDS = 7


def kenning(root, *words):
    command = [sys.executable, "-m", "kenning", "--json", *words]
    environment = os.environ | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
    return json.loads(subprocess.run(command, cwd=root, env=environment, capture_output=True).stdout)


def text_of(root, block):
    return kenning(root, "read", block)["items"][0]["text"]


def at_once(work):
    with ThreadPoolExecutor(len(WRITERS)) as pool:
        return list(pool.map(work, WRITERS))


def race(root):
    """Each writer ends a shortened help in its own way. Only the first keeps the three dots that the tests expect."""
    original = text_of(root, RACED)
    endings = ["...", *(f"..{number}" for number in WRITERS[1:])]

    def draft(number, *words):
        return kenning(root, "--writer", f"w{number}", *words)

    def attempt(number):
        draft(number, "draft", "write", RACED, original.replace('+ "..."', f'+ "{endings[number]}"  # w{number}'))
        seen = draft(number, "eval", "make_default_short_help('one two three', 8)", "--in", RACED)
        tested = draft(
            number,
            "run",
            "--env",
            "PYTHONPATH=src",
            "--",
            "python",
            "-m",
            "pytest",
            "-q",
            "tests/test_utils.py",
            "-k",
            "short_help",
        )
        return seen["value"], tested["exit_code"]

    seen = at_once(attempt)
    print("saw only their own version:", sum(value == f"'one{endings[at]}'" for at, (value, _) in enumerate(seen)))
    print("exit codes of their tests:", [code for _, code in seen])
    commits = at_once(lambda number: draft(number, "draft", "commit"))
    losers = [number for number in WRITERS if commits[number].get("error") == "stale-baseline"]
    print(f"racing commits: {sum('cut' in each for each in commits)} landed, {len(losers)} stale-baseline")
    rebased = 0
    for number in losers:
        draft(number, "draft", "rebase", "--keep", "mine")
        rebased += "cut" in draft(number, "draft", "commit") and f"# w{number}" in text_of(root, RACED)
    print("rebased and committed afterwards:", rebased)


def cost(root):
    store = Path(kenning(root, "status")["store"])

    def stored():
        sizes = {
            "pieces": "length(data) + length(hash)",
            "texts": "length(version) + length(pieces)",
            "records": "length(kind || subject || coalesce(version, '') || coalesce(details, ''))",
        }
        with closing(sqlite3.connect(store / "journal.db")) as journal:
            return sum(journal.execute(f"SELECT sum({sizes[table]}) FROM {table}").fetchone()[0] for table in sizes)

    before, text = stored(), text_of(root, DRAFTED).replace('strip("-_")', 'strip("-")')
    kenning(root, "--writer", "w", "draft", "write", DRAFTED, text)
    print(f"a draft of {len(text)} bytes adds {stored() - before} to a journal of {before}")
    ran = kenning(root, "--writer", "w", "run", "--", "grep", "-c", 'strip("-")', DRAFTED.partition("::")[0])
    print(f"isolation: {ran['isolation']}; the run sees the draft: {ran['ok']}")
    for words in (["index"], ["run", "--", "true"], ["--writer", "w", "run", "--", "true"]):
        clock, cpu = zip(*(timed(root, words) for _ in range(ROUNDS)), strict=True)
        print(f"kenning {' '.join(words)}: {statistics.median(clock):.2f} s, {statistics.median(cpu):.2f} s of CPU")


def timed(root, words):
    def now():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), used.ru_utime + used.ru_stime

    start = now()
    kenning(root, *words)
    return [after - before for before, after in zip(start, now(), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=["race", "cost"])
    parser.add_argument("repository")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:

        def stores(folder, names):
            return {".kenning", *(["kenning"] if folder.endswith(".git") else [])}

        root = shutil.copytree(arguments.repository, Path(scratch, "copy"), symlinks=True, ignore=stores)
        {"race": race, "cost": cost}[arguments.trial](root)


if __name__ == "__main__":
    main()
