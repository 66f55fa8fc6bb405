"""Fits the weights of `review`'s companions to real commits, and checks them by leaving one project out.

    python benchmarks/companions.py dump CASES.jsonl CHECKOUTS > DUMP.jsonl
    python benchmarks/companions.py fit DUMP.jsonl [--write]

A case is a line of JSON: `project` (a clone in CHECKOUTS, whose work tree is overwritten), `commit`, and `forgotten`,
one of the files that the commit edits. Each gives two examples: the whole commit, and the commit without that file.
Needs numpy and scipy.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from kenning.features.history import recent_history
from kenning.features.review.companions import GUESSES, LIKELY, WORTH_A_GUESS, fitted, is_pointed, size_of, value_of
from kenning.features.review.companions.clues import Inquiry
from kenning.features.review.companions.signals import candidates
from kenning.features.review.patches import Patch
from kenning.features.review.users import left_behind
from kenning.graph.change import Change
from kenning.graph.source import Source
from kenning.model.progress import silent
from kenning.worktree.location import locate

RIDGE = 0.3
LEAST_WEIGHT = 0.5
"""Signals overlap, so a fit may give one nothing. It is still needed where the others are missing."""
BOUNDS = {"prose or data": (-2.0, 0.0), "test": (None, None), "code": (None, None)}
"""The cases forget only code, so a free fit would rule out every other file."""


@dataclass(frozen=True)
class Example:
    """A change, with the signals of each of its candidates."""

    project: str
    forgotten: str | None
    paths: list[str]
    pointed: list[bool]
    values: np.ndarray
    """A row for each candidate and a column for each signal. The last row and two columns are for "nothing missing"."""

    @property
    def answer(self) -> int:
        """The right row. If the forgotten file is no candidate, none of the candidates is missing."""
        return self.paths.index(self.forgotten) if self.forgotten in self.paths else len(self.paths)

    def chances(self, weights: np.ndarray) -> np.ndarray:
        scores = self.values @ weights
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()


def signals_at(root: Path) -> dict:
    """The size of the uncommitted change, and its candidates."""
    with Source(locate(str(root)), silent).now() as snapshot:
        change = Change.since(snapshot, "HEAD")
        patches = [patch for patch in map(Patch, change.files) if not patch.is_harmless]
        inquiry = Inquiry(snapshot, patches, frozenset(snapshot.git.changed_since("HEAD")))
        found = candidates(inquiry, recent_history(snapshot, snapshot.commit()), left_behind(snapshot, patches))
    rows = {path: {name: round(clue.strength, 3) for name, clue in clues.items()} for path, clues in found.items()}
    return {"files": len(inquiry.changed), "candidates": rows}


def dump(cases: list[dict], checkouts: Path) -> Iterator[dict]:
    for case in cases:
        root = checkouts / case["project"]
        subprocess.run(["git", "checkout", "-qf", case["commit"] + "^"], cwd=root, check=True)
        subprocess.run(["git", "read-tree", "--reset", "-u", case["commit"]], cwd=root, check=True)
        yield case | {"forgotten": None} | signals_at(root)
        subprocess.run(["git", "checkout", "-q", "HEAD", "--", f":(literal){case['forgotten']}"], cwd=root, check=True)
        yield case | signals_at(root)


def example(row: dict, signals: list[str]) -> Example:
    table = [[*(value_of(name, each.get(name, 0)) for name in signals), 0, 0] for each in row["candidates"].values()]
    values = np.array([*table, [*(0 for _ in signals), 1, size_of(row["files"])]], float)
    pointed = [any(is_pointed(*clue) for clue in each.items()) for each in row["candidates"].values()]
    return Example(row["project"], row["forgotten"], list(row["candidates"]), pointed, values)


def fit(training: list[Example], signals: list[str]) -> np.ndarray:
    """The weights under which a softmax over the candidates and "nothing" gives the right answers most probability."""
    ridge = np.array([*(RIDGE for _ in signals), 0, 0])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = ridge @ weights**2, 2 * ridge * weights
        for each in training:
            chances, answer = each.chances(weights), each.answer
            total -= np.log(chances[answer])
            gradient += chances @ each.values - each.values[answer]
        return total, gradient

    bounds = [*(BOUNDS.get(name, (LEAST_WEIGHT, None)) for name in signals), (None, None), (None, None)]
    return minimize(loss, np.array([*(1.0 for _ in signals), 6, 1]), jac=True, bounds=bounds, tol=1e-6).x


def figures(each: Example, weights: np.ndarray) -> dict[str, bool]:
    chances = each.chances(weights)[:-1]
    likely = [path for path, chance in zip(each.paths, chances, strict=True) if chance >= LIKELY]
    if each.forgotten is None:
        return {"nagged": bool(likely)}
    best = np.argsort(-chances, kind="stable")[:GUESSES]
    first = [each.paths[at] for at in best if chances[at] >= WORTH_A_GUESS or each.pointed[at]]
    return {"recalled": each.forgotten in first, "warned": each.forgotten in likely}


def report(label: str, rows: list[dict[str, bool]]) -> None:
    names = ("recalled", "warned", "nagged")
    shares = (f"{name} {100 * statistics.fmean(row[name] for row in rows if name in row):.1f}" for name in names)
    print(f"{label:26}{len(rows):4} examples ", *shares)


def leave_one_out(every: list[Example], signals: list[str]) -> None:
    rows = []
    for project in sorted({each.project for each in every}):
        weights = fit([each for each in every if each.project != project], signals)
        held_out = [figures(each, weights) for each in every if each.project == project]
        report(project, held_out)
        rows += held_out
    report("each project left out", rows)


def module_text(weights: np.ndarray, signals: list[str]) -> str:
    rows = "".join(f'    "{name}": {weight:.2f},\n' for name, weight in zip(signals, weights, strict=False))
    nothing = f"NOTHING_MISSING = {weights[-2]:.2f}\nNOTHING_PER_SIZE = {weights[-1]:.2f}\n"
    return f'"""{fitted.__doc__}"""\n\nFITTED = {{\n{rows}}}\n{nothing}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=("dump", "fit"))
    parser.add_argument("file", type=Path)
    parser.add_argument("checkouts", type=Path, nargs="?", default=Path())
    parser.add_argument("--write", action="store_true", help="replace the weights in the source")
    arguments = parser.parse_args()
    with arguments.file.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    if arguments.step == "dump":
        for row in dump(rows, arguments.checkouts):
            print(json.dumps(row), flush=True)
        return
    signals = sorted({name for row in rows for each in row["candidates"].values() for name in each})
    every = [example(row, signals) for row in rows]
    leave_one_out(every, signals)
    weights = fit(every, signals)
    report("fitted on all", [figures(each, weights) for each in every])
    print(module_text(weights, signals))
    if arguments.write:
        Path(fitted.__file__).write_text(module_text(weights, signals), encoding="utf-8")


if __name__ == "__main__":
    main()
