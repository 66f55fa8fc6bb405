"""Times a warm MCP server against the command, and follows its memory over many edits. It needs Linux's /proc.

    python benchmarks/warm_server.py CHECKOUT [--edits 1000]

It works on a copy of the checkout. The defaults name things in Django. Times are medians of whole requests, as the
client sees them, taken in turns. `index` does nothing but the freshness check that every read begins with.
"""

import argparse
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from connection import KENNING, connected

Call = Callable[..., str]
STORES = shutil.ignore_patterns("kenning", ".kenning")


def medians(requests: dict[str, Callable[[], object]], repeats: int) -> str:
    times: dict[str, list[float]] = {name: [] for name in requests}
    for _ in range(repeats):
        for name, request in requests.items():
            start = time.perf_counter()
            request()
            times[name].append(time.perf_counter() - start)
    return ", ".join(f"{name} {statistics.median(each) * 1000:.0f} ms" for name, each in times.items())


def server_megabytes() -> float:
    """The resident memory of this process's only child."""
    (child,) = (pid for listed in Path("/proc/self/task").glob("*/children") for pid in listed.read_text().split())
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{child}/status").read_text())[0]) / 1024


def follow_memory(call: Call, root: Path, path: str, edits: int) -> None:
    """Each edit defines a new name, and is followed by a search that has to find it."""
    original = (root / path).read_text()
    for edit in range(1, edits + 1):
        (root / path).write_text(f"{original}\n\ndef edit_number_{edit}():\n    return {edit}\n")
        if f"{path}::edit_number_{edit} " not in call("search", text=f"edit_number_{edit}"):
            raise SystemExit(f"an old answer after edit {edit}")
        if edit == 1 or edit % max(1, edits // 10) == 0:
            print(f"after {edit} edits: {server_megabytes():.1f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--search", default="filter a queryset by a related field")
    parser.add_argument("--refs", default="django/utils/text.py::slugify")
    parser.add_argument("--edit", default="django/utils/text.py", help="a Python file")
    parser.add_argument("--repeats", type=int, default=30)
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    lines = {"index": ["index"], "search": ["search", options.search], "refs": ["refs", options.refs]}
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(options.checkout, Path(folder, "copy"), symlinks=True, ignore=STORES)
        command = partial(subprocess.run, cwd=root, check=True, stdout=subprocess.DEVNULL)
        command([KENNING, "index"])  # In the server, this would leave freed memory for a leak to hide in.
        with connected(root) as call:
            print(call("ask", command="index"), flush=True)
            served = {name: partial(call, "ask", command=shlex.join(words)) for name, words in lines.items()}
            print("server: ", medians(served, options.repeats))
            started = {name: partial(command, [KENNING, *words]) for name, words in lines.items()}
            print("command:", medians(started, options.repeats), flush=True)
            follow_memory(call, root, options.edit, options.edits)


if __name__ == "__main__":
    main()
