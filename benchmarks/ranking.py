"""Fits the ranker's weights to bug reports with known fixes, and checks them by leaving one project out.

    python benchmarks/ranking.py CASES.jsonl CHECKOUTS [--write]

A case is a line of JSON: `task` (the report), `release` (a folder in CHECKOUTS, named PROJECT-VERSION), `gold_files`,
and `gold_spans` (each with `path`, `name`, `start` and `end`; a `<` in the name marks lines outside any function).
Needs numpy and scipy.
"""

import argparse
import json
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from kenning.features.search import fitted
from kenning.features.search.filter import Filter
from kenning.features.search.pool import Pool
from kenning.features.search.query import read_query
from kenning.features.search.signals import Signals
from kenning.features.search.weights import WEIGHTS
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.model.blocks import CALLABLES, Block
from kenning.model.progress import silent
from kenning.worktree.location import locate

SIGNALS = list(fitted.FITTED)
RIDGE = 1.0
LEAST_WEIGHT = 0.5
"""Signals overlap, so a fit may give one nothing. It is still needed where the others are missing."""
FILE_SHARE = 0.5
"""How much finding the file counts, beside finding the block."""


@dataclass(frozen=True)
class Example:
    """A case, with the signals of each block in its pool."""

    case: dict
    blocks: list[Block]
    values: np.ndarray
    """A row for each block, and a column for each fitted signal."""
    fixed: np.ndarray
    """What the other signals add to each block's score."""

    @property
    def project(self) -> str:
        return self.case["release"].rsplit("-", 1)[0]

    @property
    def functions(self) -> list[dict]:
        return [span for span in self.case["gold_spans"] if "<" not in span["name"]]

    def wanted(self) -> Iterator[tuple[float, np.ndarray]]:
        """Sets of blocks of which a ranking should favour one, each with its share of the loss."""
        paths, spans = self.case["gold_files"], self.functions or self.case["gold_spans"]
        for path in paths:
            yield FILE_SHARE / len(paths), np.array([block.path == path for block in self.blocks])
        for span in spans:
            around = [block for block in self.blocks if holds(block, span)]
            around = [block for block in around if (block.kind in CALLABLES) == bool(self.functions)]
            innermost = min(around, key=lambda block: block.size, default=None)
            yield 1 / len(spans), np.array([block is innermost for block in self.blocks])


def holds(block: Block, span: dict) -> bool:
    return block.path == span["path"] and block.start <= span["end"] <= block.end


def example(snapshot: Snapshot, case: dict) -> Example:
    pool = Pool(snapshot, read_query(case["task"]), Filter())
    table = {name: [each.get(slot, 0) for slot in pool.blocks] for name, each in Signals(pool).columns().items()}
    fixed = sum(WEIGHTS[name] * np.array(table[name], float) for name in table if name not in SIGNALS)
    return Example(case, list(pool.blocks.values()), np.array([table[name] for name in SIGNALS], float).T, fixed)


def examples(cases: list[dict], checkouts: Path) -> Iterator[Example]:
    for release, group in groupby(sorted(cases, key=lambda case: case["release"]), lambda case: case["release"]):
        with Source(locate(str(checkouts / release)), silent).now() as snapshot:
            yield from (example(snapshot, case) for case in group)


def fit(training: list[Example]) -> np.ndarray:
    """The weights under which a softmax over each pool gives the changed blocks and files the most probability."""
    wanted = [[(share, mask) for share, mask in each.wanted() if mask.any()] for each in training]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = RIDGE * weights @ weights, 2 * RIDGE * weights
        for each, sets in zip(training, wanted, strict=True):
            scores = each.values @ weights + each.fixed
            odds = np.exp(scores - scores.max())
            for share, mask in sets:
                total -= share * np.log(odds[mask].sum() / odds.sum())
                gradient += share * (odds / odds.sum() - odds * mask / odds[mask].sum()) @ each.values
        return total, gradient

    return minimize(loss, np.ones(len(SIGNALS)), jac=True, bounds=[(LEAST_WEIGHT, None)] * len(SIGNALS)).x


def figures(each: Example, weights: np.ndarray) -> dict[str, bool]:
    """Whether all that changed is among the first files with the same extension, and the first functions."""
    ranked = [each.blocks[at] for at in np.argsort(-(each.values @ weights + each.fixed), kind="stable")]
    gold = set(each.case["gold_files"])
    extensions = tuple(Path(path).suffix for path in gold)
    files = list(dict.fromkeys(block.path for block in ranked if block.path.endswith(extensions)))
    found = {f"file@{count}": gold <= set(files[:count]) for count in (1, 5)}
    if each.functions:
        first = [block for block in ranked if block.kind in CALLABLES][:10]
        found["function@10"] = all(any(holds(block, span) for block in first) for span in each.functions)
    return found


def report(label: str, rows: list[dict[str, bool]]) -> None:
    names = sorted({name for row in rows for name in row})
    shares = (f"{name} {100 * statistics.fmean(row[name] for row in rows if name in row):.1f}" for name in names)
    print(f"{label:24}{len(rows):4} cases ", *shares)


def leave_one_out(every: list[Example]) -> None:
    rows = []
    for project in sorted({each.project for each in every}):
        weights = fit([each for each in every if each.project != project])
        held_out = [figures(each, weights) for each in every if each.project == project]
        report(project, held_out)
        rows += held_out
    report("each project left out", rows)


def module_text(weights: np.ndarray) -> str:
    rows = "".join(f'    "{name}": {weight:.2f},\n' for name, weight in zip(SIGNALS, weights, strict=True))
    return f'"""{fitted.__doc__}"""\n\nFITTED = {{\n{rows}}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the weights in the source")
    arguments = parser.parse_args()
    with arguments.cases.open(encoding="utf-8") as lines:
        every = list(examples([json.loads(line) for line in lines], arguments.checkouts))
    leave_one_out(every)
    weights = fit(every)
    report("fitted on all", [figures(each, weights) for each in every])
    print(module_text(weights))
    if arguments.write:
        Path(fitted.__file__).write_text(module_text(weights), encoding="utf-8")


if __name__ == "__main__":
    main()
