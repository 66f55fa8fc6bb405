"""Fits the ranker's weights to requests whose right places are known, and checks them by leaving one project out.

    python benchmarks/ranking.py gather CASES.jsonl POOLS
    python benchmarks/ranking.py fit POOLS... [--write] [--ablate]

`gather` runs the ranker once and keeps each case's pool with its signals, so that `fit` needs no repository. A case is
a line of JSON with the fields of `Case`. The pools depend a little on the weights, so gather again after a large
change. Needs numpy and scipy.
"""

import argparse
import json
import pickle
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from softmax_fit import Lesson, fit

from kenning.features.search import Filter, Ranking, Request, fitted, read_query
from kenning.features.search.ranking import crowding
from kenning.features.search.weights import weights_for
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.model.blocks import CALLABLES, Block
from kenning.model.progress import silent
from kenning.worktree.location import locate

SIGNALS = list(fitted.FITTED)
REQUESTS = list(Request)
USUAL_WEIGHT = 0.8
PRIORS = {"test": -3, "aside": -4, "header": -1, "declaration": -1.5, "doc comment": -0.5, "file size": 0}
LEAST_WEIGHT = 0.3
"""Signals overlap, so a fit may give one nothing. It is still needed where the others are missing."""
LIMITS = {
    **dict.fromkeys(("test", "aside", "header", "declaration"), (None, -0.5)),
    "doc comment": (None, 0),
    "file size": (None, None),
    **dict.fromkeys(("title", "words", "name"), (1.0, None)),
    "traceback": (1.5, None),
    "function": (LEAST_WEIGHT, 1.5),
}
"""Other bounds. Most cases name only files, and so teach little of which block to show. A log may have only a frame.
The right blocks that a case names are all functions, though a fix may change a constant or a type."""
FILE_SHARE = 0.5
"""How much finding the files counts, where the functions are known too."""


@dataclass(frozen=True)
class Case:
    """A request, and where its answer is."""

    suite: str
    project: str
    language: str
    workspace: str
    """A folder that has been indexed in the state that the request is about."""
    task: str
    files: list[str]
    functions: list[dict]
    """Each has `path` and `end`, its last line. There are none where only the files are known."""
    suffixes: list[str]
    """If there are any, files that end otherwise are passed over, as neither right nor wrong."""


@dataclass(frozen=True)
class Example:
    """A case with its pool, in the order of the ids."""

    case: Case
    request: Request
    blocks: list[Block]
    signals: dict[str, np.ndarray]

    @cached_property
    def lesson(self) -> Lesson:
        case, blocks, none = self.case, self.blocks, np.zeros(len(self.blocks), np.float32)
        paths, weights = list(dict.fromkeys(block.path for block in blocks)), weights_for(self.request)
        right_blocks = np.zeros(len(blocks))
        for holders in filter(None, self.holders):
            right_blocks[min(holders, key=lambda at: blocks[at].size)] += 1 / len(case.functions)
        return Lesson(
            REQUESTS.index(self.request),
            np.array([self.signals.get(name, none) for name in SIGNALS]).T,
            sum(weight * self.signals.get(name, none) for name, weight in weights.items() if name not in SIGNALS),
            np.array([paths.index(block.path) for block in blocks]),
            np.isin(paths, case.files) * (FILE_SHARE if case.functions else 1) / len(case.files),
            right_blocks,
        )

    @cached_property
    def of_code(self) -> Lesson:
        """The lesson without prose. That is never right here, so a fit would use every signal to bury it."""
        return replace(self.lesson, fixed=self.lesson.fixed - 50 * self.signals["docs"])

    @cached_property
    def holders(self) -> list[set[int]]:
        """For each right function, the rows that hold it."""
        callables = [(at, block) for at, block in enumerate(self.blocks) if block.kind in CALLABLES]
        return [
            {at for at, block in callables if block.path == each["path"] and block.start <= each["end"] <= block.end}
            for each in self.case.functions
        ]

    def ranked(self, weights: np.ndarray) -> list[int]:
        """The rows as `search` orders them."""
        lesson = self.lesson
        scores = lesson.values @ weights[lesson.kind] + lesson.fixed
        rows = np.argsort(-scores, kind="stable")
        scores[rows] -= list(crowding((self.blocks[at] for at in rows), self.request))
        return np.argsort(-scores, kind="stable").tolist()

    def figures(self, weights: np.ndarray) -> dict[str, float]:
        rows, right = self.ranked(weights), set(self.case.files)
        hits = [self.blocks[at].path for at in rows]
        files = list(dict.fromkeys(hits))
        gain = sum(1 / np.log2(hits.index(path) + 2) for path in right.intersection(hits[:10]))
        found = {
            "ndcg@10": gain / sum(1 / np.log2(rank + 2) for rank in range(min(len(right), 10))),
            "file@5": right <= set(files[:5]),
            "files in 10": len(right.intersection(files[:10])) / len(right),
        }
        if self.holders:
            first = [at for at in rows if self.blocks[at].kind in CALLABLES][:10]
            found["function@10"] = all(holders.intersection(first) for holders in self.holders)
        return found


def example(snapshot: Snapshot, case: Case) -> Example:
    ranking = Ranking(snapshot, read_query(case.task), Filter())
    counted = (each for each in ranking.best if each.block.path.endswith(tuple(case.suffixes) or ""))
    pool = sorted(counted, key=lambda each: (each.block.path, each.block.id))
    request = ranking.query.request
    signals = {name: np.array([each.signal(name) for each in pool], np.float32) for name in weights_for(request)}
    return Example(case, request, [each.block for each in pool], signals)


def gather(cases: Sequence[Case]) -> Iterator[Example]:
    for workspace, group in groupby(sorted(cases, key=attrgetter("workspace")), attrgetter("workspace")):
        with Source(locate(workspace), silent).as_indexed() as snapshot:
            yield from (example(snapshot, case) for case in group)


def fitted_to(examples: Sequence[Example], start: np.ndarray, without: Sequence[str] = ()) -> np.ndarray:
    limits = [(0, 0) if name in without else LIMITS.get(name, (LEAST_WEIGHT, None)) for name in SIGNALS]
    usual = np.array([PRIORS.get(name, USUAL_WEIGHT) for name in SIGNALS])
    return fit([each.of_code for each in examples if each.blocks], limits * len(REQUESTS), usual, start)


def report(title: str, examples: Sequence[Example], weights: Callable[[Example], np.ndarray], by: str = "") -> None:
    """Print the percentages of each suite, and with `by` those of each of its languages or projects."""
    groups = defaultdict(list)
    for each in examples:
        row = each.figures(weights(each))
        for group in {"", getattr(each.case, by, "")}:
            groups[each.case.suite, group].append(row)
    print(title)
    for (suite, group), rows in sorted(groups.items()):
        names = dict.fromkeys(name for row in rows for name in row)
        means = (f"{name} {100 * statistics.fmean(row[name] for row in rows if name in row):.1f}" for name in names)
        print(f"  {suite:12}{group:14}{len(rows):4} cases", *means, sep="  ")


def module_text(weights: np.ndarray) -> str:
    cells = (", ".join(f"{weight + 0:.2f}" for weight in row) for row in weights.T.round(2))
    rows = "".join(f'    "{name}": ({row}),\n' for name, row in zip(SIGNALS, cells, strict=True))
    return f'"""{fitted.__doc__}"""\n\nFITTED = {{\n{rows}}}\n'


def check(examples: Sequence[Example], ablate: bool) -> np.ndarray:
    """Print how well the weights do, on the cases that taught them and on others, and return them."""
    weights = fitted_to(examples, np.zeros((len(REQUESTS), len(SIGNALS))))
    report("fitted on all", examples, lambda _: weights)
    projects = sorted({each.case.project for each in examples})
    apart = {name: fitted_to([each for each in examples if each.case.project != name], weights) for name in projects}
    report("each project left out", examples, lambda each: apart[each.case.project], by="language")
    for name in SIGNALS if ablate else ():
        lesser = fitted_to(examples, weights, without=[name])
        report(f"fitted without {name}", examples, lambda _, lesser=lesser: lesser)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    gathering, fitting = commands.add_parser("gather"), commands.add_parser("fit")
    gathering.add_argument("cases", type=Path)
    gathering.add_argument("pools", type=Path)
    fitting.add_argument("pools", type=Path, nargs="+")
    fitting.add_argument("--write", action="store_true", help="replace the weights in the source")
    fitting.add_argument("--ablate", action="store_true", help="fit again without each signal")
    arguments = parser.parse_args()
    if arguments.command == "gather":
        cases = [Case(**json.loads(line)) for line in arguments.cases.read_text(encoding="utf-8").splitlines()]
        arguments.pools.write_bytes(pickle.dumps(list(gather(cases))))
        return
    weights = check([each for path in arguments.pools for each in pickle.loads(path.read_bytes())], arguments.ablate)
    if arguments.write:
        Path(fitted.__file__).write_text(module_text(weights), encoding="utf-8")


if __name__ == "__main__":
    main()
