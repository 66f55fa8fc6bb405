"""Compares the edges of a Go, Java, Rust or TypeScript checkout with what the language's own tools say.

    python benchmarks/compilers/compare.py go|java|rust|typescript CHECKOUT [--show wrong|missed] [--tools FOLDER]

It needs `go`, `java`, `cargo` or `node`. TypeScript has its own rules, in typescript.py.

In the others, a `calls` or `uses` edge is right if some name on its source's lines refers to a definition
whose innermost block is its target. Sources in which the tool resolved nothing, such as those that a build condition
leaves out, are not judged. Recall is over the pairs of a block and a function that it names. For Rust only the
edges to functions are judged, in the library of one package, and recall leaves out the methods of traits.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import typescript

import kenning

HERE = Path(__file__).resolve().parent
RUST_BODY = re.compile(r"\S+ ~ (\S+)\):\n.*?span: (\S+?):(\d+):[^\n]*\(#0\)", re.DOTALL)
RUST_USE = re.compile(r"ty: FnDef\(\s+DefId\(\S+ ~ (\S+)\),\s+\[\s*([^\n]*).*?span: (\S+?):(\d+):", re.DOTALL)


def printed(command, checkout):
    output = subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.PIPE, text=True).stdout
    return output.splitlines()


def listed_uses(command, checkout):
    for row in printed(command, checkout):
        path, line, target, target_line, is_function = row.split("\t")
        yield (path, int(line)), (target, int(target_line)), is_function == "true"


def rust_uses(checkout, blocks):
    """The functions that a library names, from rustc's typed tree. It leaves a trait's method to be matched by name."""
    with tempfile.TemporaryDirectory() as target:
        os.environ.update(RUSTC_BOOTSTRAP="1", CARGO_TARGET_DIR=target)
        command = ["cargo", "rustc", "-q", "--lib", "--all-features", "--profile=check", "--", "-Zunpretty=thir-flat"]
        tree = "\n".join(printed([*command, "-Awarnings"], checkout))
    bodies = {found[1]: (found[2], int(found[3])) for found in map(RUST_BODY.match, tree.split("\nDefId(")) if found}
    by_name = defaultdict(list)
    for block in blocks:
        name = ".".join(re.split(r"[(~]", block["id"].partition("::")[2])[0].split(".")[-2:])
        by_name[name].append((block["path"], block["end"]))
    for function, receiver, path, line in RUST_USE.findall(tree):
        *_, owner, method = function.split("::")
        implementer = re.split(r"\W+", receiver.partition("<")[0].strip(", "))[-1]
        of_trait = owner[0].isupper() and (by_name[f"{implementer}.{method}"] or by_name[f"{owner}.{method}"])
        for definition in of_trait or filter(None, [bodies.get(function)]):
            yield (path, int(line)), definition, not of_trait


ORACLES = {
    "go": lambda checkout, blocks: listed_uses(["go", "run", "-C", HERE, "uses.go", checkout], checkout),
    "java": lambda checkout, blocks: listed_uses(["java", HERE / "Uses.java"], checkout),
    "rust": rust_uses,
}


def exported(checkout):
    with tempfile.TemporaryDirectory() as store:
        os.environ["KENNING_DIR"] = store
        return [json.loads(line) for line in kenning.Workspace(checkout).export()]


def graph_of(rows):
    parents = {row["dst"]: row["src"] for row in rows if row.get("rel") == "contains"}
    blocks = [row | {"parent": parents.get(row["id"])} for row in rows if "id" in row]
    return blocks, [row for row in rows if row.get("rel") in ("calls", "uses")]


def truth(uses, blocks):
    """The pairs of blocks that the uses join, and those among them that end in a function."""
    at = defaultdict(list)
    for block in blocks:
        for line in range(block["start"], block["end"] + 1):
            rivals = at[block["path"], line]
            rivals[:] = [*(each for each in rivals if each["id"] != block["parent"]), block]
    pairs, to_functions = set(), set()
    for use, definition, is_function in uses:
        for src, dst in ((src, dst) for src in at[use] for dst in at[definition]):
            pairs.add((src["id"], dst["id"]))
            if dst["kind"] in ("function", "method") and is_function and src is not dst:
                to_functions.add((src["id"], dst["id"]))
    return pairs, to_functions


def share(part, whole):
    return f"{100 * len(part) / max(len(whole), 1):.1f}% of {len(whole):,}"


def report(rows, language, checkout, show):
    blocks, edges = graph_of(rows)
    pairs, to_functions = truth(ORACLES[language](checkout, blocks), blocks)
    if language == "rust":
        functions = {block["id"] for block in blocks if re.search(r"\bfn ", block["signature"])}
        edges = [edge for edge in edges if edge["dst"] in functions and edge["src"] in functions]
    judged = {src for src, _ in pairs}
    certain = {(edge["src"], edge["dst"]) for edge in edges if edge["certain"] and edge["src"] in judged}
    guessed = {(edge["src"], edge["dst"]) for edge in edges if edge["src"] in judged} - certain
    for pair in sorted({"wrong": certain - pairs, "missed": to_functions - certain}.get(show, ())):
        print(*pair, "(uncertain)" * (pair in guessed))
    print("certain edges that are right:", share(certain & pairs, certain))
    print("other edges that are right:", share(guessed & pairs, guessed))
    print("functions named that have a certain edge:", share(to_functions & certain, to_functions))
    print("functions named that have any edge:", share(to_functions & (certain | guessed), to_functions))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=(*ORACLES, "typescript"))
    parser.add_argument("checkout", type=os.path.realpath)
    parser.add_argument("--show", choices=("wrong", "missed"))
    parser.add_argument("--tools", default=".", help="the folder whose node_modules has typescript 5")
    request = parser.parse_args()
    rows = exported(request.checkout)
    if request.language == "typescript":
        typescript.report(rows, request.checkout, request.tools, request.show)
    else:
        report(rows, request.language, request.checkout, request.show)


if __name__ == "__main__":
    main()
