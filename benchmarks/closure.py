"""Compares `query` with `refs --depth` on the transitive callers of some functions, and checks that they agree.

    python benchmarks/closure.py CHECKOUT [ID...] [--repeats 5]

The default ids are Django's. Costs are the least CPU time of several runs, taken in turns: of the whole command, and
of the operation alone, less opening a snapshot. `refs` also follows guesses, so two programs are measured: `certain`
gives the blocks that `refs` reaches by certain calls, and `all` gives every block that it lists. It exits 1 if the
answers differ, or if a query costs more than twice as much.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import kenning

DJANGO = ("django/utils/text.py::capfirst", "django/urls/base.py::reverse", "django/utils/html.py::escape")
DEPTH = 10_000
PROGRAMS = {
    "certain": "up(X) :- calls(X, {0}). up(X) :- calls(X, Y), up(Y). ?- up(X).",
    "all": """may(X, Y) :- calls(X, Y). may(X, Y) :- guess(X, calls, Y).
              up(X) :- may(X, {0}). up(X) :- may(X, Y), up(Y). ?- up(X).""",
}


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least(runs: list[Callable[[], object]], repeats: int) -> list[float]:
    costs = [float("inf")] * len(runs)
    for _ in range(repeats):
        for at, run in enumerate(runs):
            start = cpu_seconds()
            run()
            costs[at] = min(costs[at], cpu_seconds() - start)
    return costs


def certain_callers(workspace: kenning.Workspace, block_id: str) -> set[str]:
    """By `refs`, a step at a time, since a deep `refs` labels a block by its shortest way, which may be a guess."""

    def walk(held: kenning.Workspace) -> set[str]:
        found, pending = set[str](), [block_id]
        for near in pending:
            callers = {each.id for each in held.refs(near, rel="calls", limit=None).items if each.certain}
            pending += callers - found
            found |= callers
        return found

    return workspace.batch([walk]).items[0].result


def compare(workspace: kenning.Workspace, block_id: str, name: str, repeats: int) -> bool:
    program = PROGRAMS[name].format(json.dumps(block_id))
    operations = [
        lambda held: held.refs(block_id, depth=DEPTH, rel="calls", limit=None),
        lambda held: held.query(program, limit=None),
    ]
    refs, solutions = (operation(workspace) for operation in operations)
    callers = {each.values["X"] for each in solutions.items}
    agree = callers == (certain_callers(workspace, block_id) if name == "certain" else {each.id for each in refs.items})
    command = [sys.executable, "-m", "kenning", "-C", workspace.root, "--all"]
    lines = (["refs", block_id, "--depth", str(DEPTH), "--rel", "calls"], ["query", program])
    whole = least([partial(subprocess.run, command + line, check=True, capture_output=True) for line in lines], repeats)
    alone = least([partial(workspace.batch, [each]) for each in (*operations, lambda held: None)], repeats)
    print(
        f"{block_id} {name}: {len(callers)} callers, {'the same' if agree else 'DIFFERENT'}; "
        f"command {whole[1]:.3f} s against {whole[0]:.3f} s ({whole[1] / whole[0]:.2f}x); "
        f"operation {alone[1] - alone[2]:.3f} s against {alone[0] - alone[2]:.3f} s"
    )
    return agree and whole[1] <= 2 * whole[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout")
    parser.add_argument("ids", nargs="*", default=DJANGO)
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    workspace = kenning.Workspace(given.checkout)
    ids = [each.id for each in workspace.read(*given.ids).items]
    met = [compare(workspace, block_id, name, given.repeats) for block_id in ids for name in PROGRAMS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
