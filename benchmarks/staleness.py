"""Does `check` cry wolf, and does it miss a real change? Anchors a note on each function of a Python checkout.

    python benchmarks/staleness.py CHECKOUT [--functions 300]

Every change is committed and judged in a new clone. It needs black and ruff.
"""

import argparse
import ast
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from speed import copied, git

import kenning

Edit = tuple[int, int, int, bytes]
"""A line, the columns of a stretch of it, and what replaces that."""


def literal(function: ast.AST, lines: list[bytes]) -> Iterator[Edit]:
    """Add one to a whole number, or a letter to a short string."""
    documentation = {id(node.value) for node in ast.walk(function) if isinstance(node, ast.Expr)}
    for node in ast.walk(function):
        if isinstance(node, ast.Constant) and node.lineno == node.end_lineno and id(node) not in documentation:
            spelt = lines[node.lineno - 1][node.col_offset : node.end_col_offset]
            if type(node.value) is int or (type(node.value) is str and spelt == f'"{node.value}"'.encode()):
                new = str(node.value + 1) if type(node.value) is int else f'"x{node.value}"'
                yield node.lineno, node.col_offset, node.end_col_offset, new.encode()


def operator(function: ast.AST, lines: list[bytes]) -> Iterator[Edit]:
    """Turn a comparison or a sum into another."""
    for node in ast.walk(function):
        if isinstance(node, ast.Compare | ast.BinOp) and node.lineno == node.end_lineno:
            right = node.comparators[0] if isinstance(node, ast.Compare) else node.right
            old = lines[node.lineno - 1][node.left.end_col_offset : right.col_offset]
            if not set(old) & set(b"()") and b"{" not in lines[node.lineno - 1]:
                yield node.lineno, node.left.end_col_offset, right.col_offset, b" <= " if b"<=" not in old else b" > "


def indentation(function: ast.AST, lines: list[bytes]) -> Iterator[Edit]:
    """Move the last statement of a branch or loop out of it."""
    for node in ast.walk(function):
        if isinstance(node, ast.If | ast.For | ast.While) and len(node.body) > 1 and not node.orelse:
            last = node.body[-1]
            if last.lineno == last.end_lineno and not lines[last.lineno - 1][: last.col_offset].strip():
                yield last.lineno, 0, last.col_offset, b" " * node.col_offset


def edit_each(root: Path, functions: list[dict], edits: Callable[[ast.AST, list[bytes]], Iterator[Edit]]) -> set[str]:
    """Make one edit in each function that allows it, and return the notes on those."""
    edited = set()
    for function in functions:
        source = (root / function["path"]).read_bytes()
        lines, nodes = source.split(b"\n"), ast.walk(ast.parse(source))
        node = next(
            each
            for each in nodes
            if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)
            and each.lineno >= function["start"]
            and each.end_lineno <= function["end"]
            and each.name == function["name"]
        )
        for line, begin, stop, new in edits(node, lines):
            lines[line - 1] = lines[line - 1][:begin] + new + lines[line - 1][stop:]
            (root / function["path"]).write_bytes(b"\n".join(lines))
            edited.add(function["note"])
            break
    return edited


def comment(root: Path) -> None:
    """Put a comment at the top of every function and branch."""
    for file in root.rglob("*.py"):
        source = file.read_text()
        lines = source.split("\n")
        bodies = (node.body[0] for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef | ast.If))
        for line in {each.lineno for each in bodies if not lines[each.lineno - 1][: each.col_offset].strip()}:
            lines[line - 1] = f"# A new comment.\n{lines[line - 1]}"
        file.write_text("\n".join(lines))


def stale_in_a_clone(root: Path) -> tuple[set[str], int]:
    """Commit the change, judge it in a new clone, and take it back. Also gives how many files it changed."""
    files = len(git(root, "status", "--porcelain").splitlines())
    git(root, "commit", "--allow-empty", "-qam", "a change")
    with tempfile.TemporaryDirectory() as clone:
        git(root, "clone", "-q", ".", clone)
        stale = {note.id for note in kenning.Workspace(clone).note.list(freshness="stale", limit=None).items}
    git(root, "reset", "-q", "--hard", "HEAD~1")
    return stale, files


def main() -> None:
    """Print one line for each kind of change."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--functions", type=int, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = copied(arguments.checkout, Path(scratch), 1)
        workspace = kenning.Workspace(root)
        found = workspace.outline(depth=9, limit=None).items
        found = [
            each
            for each in found
            if each.kind in ("function", "method") and each.path.endswith(".py") and each.end > each.start + 4
        ]
        functions = [vars(each).copy() for each in random.Random(0).sample(found, min(arguments.functions, len(found)))]
        for number, function in enumerate(functions):
            function["name"] = function["signature"].partition("(")[0].split()[-1]
            function["note"] = workspace.note.new("decision", f"n{number}", anchor=function["id"]).id
        git(root, "add", "-A")
        git(root, "commit", "-qm", "notes")
        tool = [sys.executable, "-m"]
        harmless = {
            "black, 60 columns": lambda: subprocess.run([*tool, "black", "-q", "-l", "60", "."], cwd=root, check=True),
            "ruff format, single quotes": lambda: subprocess.run(
                [*tool, "ruff", "format", "-qn", "--line-length=120", "--config=format.quote-style='single'"],
                cwd=root,
                check=True,
            ),
            "new comments": lambda: comment(root),
        }
        for name, change in harmless.items():
            change()
            stale, files = stale_in_a_clone(root)
            print(f"{name}: {files} files changed, {len(stale)} of {len(functions)} notes stale")
        for edits in (literal, operator, indentation):
            edited = edit_each(root, functions, edits)
            stale, _ = stale_in_a_clone(root)
            print(f"{edits.__name__}: {len(stale & edited)} of {len(edited)} stale, and {len(stale - edited)} others")


if __name__ == "__main__":
    main()
