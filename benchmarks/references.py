"""Counts, for each language in a checkout, the files that do not parse and how its references resolve.

    python benchmarks/references.py CHECKOUT [--calls] [--show VERDICT]

A reference is one distinct expression in one block, and is judged by its last name:

    certain      it surely names these blocks
    uncertain    it has only edges that are not certain
    no block     it names what has no block: a library's definition, a field, or a name that no file provides
    unresolved   its receiver's type is unknown, and nothing was guessed

These are counts and not a measure of precision: nothing here checks that a certain edge is right.
"""

import argparse
import os
import tempfile
from collections import Counter, defaultdict

from kenning.graph.source import Source
from kenning.link.code import CodeLinker
from kenning.link.memory import Circular
from kenning.link.questions import Questions
from kenning.link.values import UNKNOWN
from kenning.model.progress import silent
from kenning.parse import chains
from kenning.parse.chains import SEPARATOR
from kenning.parse.specs import spec_of
from kenning.store.index.texts import Texts
from kenning.worktree.location import locate

VERDICTS = ("certain", "uncertain", "no block", "unresolved")
COLUMNS = ("files", "unparsed", "references", *VERDICTS)


def split(chain):
    """A chain up to its last name, and the call that follows that name, if one does."""
    parts = chain.split(SEPARATOR)
    last = max(at for at, part in enumerate(parts) if not at or part.startswith("."))
    call = next((SEPARATOR + part for part in parts[last + 1 :] if part.startswith("(")), None)
    return SEPARATOR.join(parts[: last + 1]), call


def verdict(linker, path, chain):
    name, call = split(chain)
    outcome = linker.resolver.follow(path, name)
    if call and (called := linker.called(outcome, call)).named:
        return "certain" if called.certain else "uncertain"
    if outcome.named:
        return "certain" if outcome.certain and len(outcome.named) == 1 else "uncertain"
    receiver, _, member = name.rpartition(chains.MEMBER)
    if UNKNOWN not in linker.resolver.held(linker.resolver.follow(path, receiver or name)).values:
        return "no block"
    return (
        "uncertain" if receiver and linker.guesser.member(path, chains.untagged(member), bool(call)) else "unresolved"
    )


def judged(snapshot, only_calls):
    """Yields the path, the column and a description of all that is counted."""
    index = snapshot
    linker = CodeLinker(Questions(index, Texts(index, snapshot.timeline.content)))
    for file in index.files():
        if not file.version or not spec_of(file.path).family:
            continue
        yield file.path, "files", ""
        if file.problem:
            yield file.path, "unparsed", f" {file.problem}"
        linker.memory.start()
        for reference in index.references(file.path):
            if only_calls and not reference.chain.rpartition(SEPARATOR)[2].startswith("("):
                continue
            try:
                column = verdict(linker, file.path, reference.chain)
            except Circular:
                column = "unresolved"
            yield file.path, "references", ""
            yield file.path, column, f":{reference.line} {reference.chain.replace(SEPARATOR, ' ')}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout")
    parser.add_argument("--calls", action="store_true", help="count only calls")
    parser.add_argument("--show", choices=("unparsed", *VERDICTS), help="also list these")
    request = parser.parse_args()
    counts = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as store:
        os.environ["KENNING_DIR"] = store
        with Source(locate(request.checkout), silent).now() as snapshot:
            for path, column, description in judged(snapshot, request.calls):
                counts[spec_of(path).name][column] += 1
                if column == request.show:
                    print(path + description)
    print("| language |", " | ".join(COLUMNS), "|\n|---" + "|--:" * len(COLUMNS) + "|")
    for language, row in sorted(counts.items()):
        print(f"| {language} |", " | ".join(f"{row[column]:,}" for column in COLUMNS), "|")


if __name__ == "__main__":
    main()
