"""Compares Kenning's certain edges in a TypeScript project with what the TypeScript compiler says.

An edge is right if the compiler resolves some name in the source block to a declaration that is the target block, in
the same role: a call for `calls`, a heritage clause for `inherits`, the base's member for `overrides`.
"""

import json
import subprocess
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

SUFFIXES = (".ts", ".tsx", ".mts", ".cts")
ROLES = {"calls": "calls", "imports": "names", "inherits": "inherits", "overrides": "overrides", "uses": "names"}
HOOKS = ("beforeEach", "afterEach", "beforeAll", "afterAll")
RUNNABLE = ("class", "function", "method")


def compiler_answers(project, tools, blocks):
    """For each name that means a block: its role, and the edges `(source, target)` of which any would say so."""
    in_file = defaultdict(list)
    for block in blocks.values():
        in_file[block["path"]].append(block)
    command = ["node", Path(__file__).with_name("answers.cjs"), tools, project]
    output = subprocess.run(command, input=json.dumps(sorted(in_file)), stdout=subprocess.PIPE, text=True, check=True)
    answers = defaultdict(set)
    for role, path, line, target_path, target_line, name in map(json.loads, output.stdout.split("\n")[:-1]):
        targets = [block for block in on_line(in_file[target_path], target_line) if bare_name(block) == name]
        for source, target in product(owners(in_file[path], line), targets):
            answers[role, path, line, name].add((source["id"], target["id"]))
    return [(role, pairs) for (role, *_), pairs in answers.items()]


def on_line(blocks, line):
    return [block for block in blocks if block["start"] <= line <= block["end"]]


def bare_name(block):
    return (
        ""
        if block["kind"] == "file"
        else block["id"].partition("::")[2].partition("(")[0].partition("~")[0].split(".")[-1]
    )


def owners(blocks, line):
    """The blocks whose own text may be on a line: those on it, less any that has a child from above it to below it."""
    found = on_line(blocks, line)
    return found[max((at for at, block in enumerate(found) if block["start"] < line < block["end"]), default=0) :]


def is_judged(edge, blocks):
    """The compiler knows nothing of test hooks, which the runner calls."""
    is_hook = edge["rel"] == "calls" and bare_name(blocks[edge["dst"]]) in HOOKS
    return edge["certain"] and edge["rel"] in ROLES and not is_hook


def report(rows, project, tools, show):
    """Judge the exported `rows` of a project. `tools` is the folder whose node_modules has the compiler."""
    blocks = {row["id"]: row for row in rows if "id" in row and row.get("path", "").endswith(SUFFIXES)}
    edges = [row for row in rows if "rel" in row and row["src"] in blocks and row["dst"] in blocks]
    answers = compiler_answers(project, tools, blocks)
    truth = {(src, role, dst) for role, pairs in answers for src, dst in pairs}

    drawn, right = Counter(), Counter()
    for edge in (edge for edge in edges if is_judged(edge, blocks)):
        is_right = (edge["src"], ROLES[edge["rel"]], edge["dst"]) in truth
        drawn.update((edge["rel"], "all"))
        right.update((edge["rel"], "all") if is_right else ())
        if show == "wrong" and not is_right:
            print("wrong:", edge["src"], edge["rel"], edge["dst"], edge["via"], edge.get("line"))
    for rel in (*ROLES, "all"):
        if drawn[rel]:
            print(f"{rel:10} {right[rel]:6} of {drawn[rel]:6} certain edges confirmed, {right[rel] / drawn[rel]:.1%}")

    found = {(edge["src"], edge["dst"]) for edge in edges if edge["rel"] == "calls" and edge["certain"]}
    calls = [
        pairs for role, pairs in answers if role == "calls" and any(blocks[dst]["kind"] in RUNNABLE for _, dst in pairs)
    ]
    missed = [pairs for pairs in calls if not pairs & found]
    for pairs in missed if show == "missed" else ():
        print("missed:", *max(pairs))
    print(f"{len(calls) - len(missed)} of the compiler's {len(calls)} calls have a certain edge")
