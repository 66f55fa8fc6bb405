"""What Kenning makes of an application: the source files that have blocks, its routes, and a sample of its seams.

    python benchmarks/seams.py CHECKOUT [--sample 50] [--seed 1]

Routes are counted here by a plain search for their declarations, which shares no code with Kenning's reading of them.
A declaration is joined if the index has a handler for a route that it declares on that line. The sample is printed with
the line that asks and the head of the block that it reaches, to be judged by reading both ends.
"""

import argparse
import random
import re
from collections import Counter

from kenning.graph.source import Source
from kenning.link.code import CodeLinker
from kenning.link.questions import Questions
from kenning.link.seams import SeamLinker
from kenning.model.blocks import CALLABLES, Kind
from kenning.model.ids import split_id
from kenning.model.progress import silent
from kenning.model.seams import DECLARES, SEAMS, Seam
from kenning.parse.seams.facts import ASK, Ask
from kenning.parse.specs import is_test_path
from kenning.store.index.texts import Texts
from kenning.worktree.location import locate

SOURCE = r"\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rb|rake|erb|java|kts?|php|rs|swift|cs|sql|sh|css|tf)$"
DECLARATIONS = {
    r"\.(?:java|kt)$": r"^\s*@(?:Get|Post|Put|Patch|Delete)Mapping\b",
    r"\.go$": r"(?<!slog)\.(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any|HandleFunc)\(",
    r"\.[jt]s$": r"\b(?:app|router)\.(?:get|post|put|patch|delete|all)\(",
    r"\.py$": r"^\s*(?:@\w+\.(?:route|get|post|put|patch|delete)|(?:re_)?path)\((?!.*include\()",
    r"config/routes\.rb$": r"^\s*(?:root|get|post|put|patch|delete|match|resources?) (?!.*redirect\()",
}


def sources(snapshot):
    """Yields each source file's path, and whether it has a block inside it, a definition, and anything read as code."""
    for file in snapshot.files():
        if re.search(SOURCE, file.path) and file.version and snapshot.has_text(file.path):
            kinds = {block.kind for block in snapshot.blocks_in(file.path)} - {Kind.FILE}
            is_read = bool(kinds - {Kind.CHUNK} or snapshot.references(file.path) or snapshot.symbols(file.path))
            yield file.path, bool(kinds), bool(kinds - {Kind.CHUNK}), is_read


def routes(snapshot):
    """Yields the place of each declaration of a route, and whether a function handles it."""
    linker = SeamLinker(CodeLinker(Questions(snapshot, Texts(snapshot, snapshot.timeline.content))).resolver)
    for path in snapshot.paths():
        pattern = next((each for files, each in DECLARATIONS.items() if re.search(files, path)), None)
        if not pattern or is_test_path(path) or not snapshot.has_text(path):
            continue
        linker.memory.start()
        asks = [each for each in snapshot.references(path) if each.chain.startswith(ASK)]
        declared = [each for each in asks if Ask.of(each.chain).seam is Seam.ROUTE]
        joined = {each.line for each in declared if _is_handled(snapshot, linker.edges(path, [each]))}
        for number, line in enumerate(snapshot.file_text(path).splitlines(), 1):
            if re.search(pattern, line) and not line.lstrip().startswith(("//", "#", "*")):
                yield f"{path}:{number} {line.strip()}", number in joined


def _is_handled(snapshot, edges):
    handlers = (snapshot.block(dst.partition(DECLARES)[2]) for _, _, dst, *_ in edges if DECLARES in dst)
    return any(each and each.kind in CALLABLES for each in handlers)


def shown(snapshot, edge):
    """Both ends of an edge."""
    asker, block = snapshot.file_text(split_id(edge.src)[0]).splitlines(), snapshot.block(edge.dst)
    head = " ".join(snapshot.text(block).split())
    asking = " ".join(" ".join(asker[edge.line - 1 : edge.line + 1]).split())
    return f"{edge.src} -{edge.via}-> {edge.dst}\n    {asking[:200]}\n    {head[:300]}"


def share(what, found):
    print(f"{what}: {sum(found)} of {len(found)} ({sum(found) / max(len(found), 1):.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout")
    parser.add_argument("--sample", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--via", nargs="+", default=SEAMS, choices=sorted(SEAMS), help="sample only these seams")
    parser.add_argument("--misses", action="store_true", help="list the files and routes that do not count")
    request = parser.parse_args()
    with Source(locate(request.checkout), silent).now() as snapshot:
        files, declared = list(sources(snapshot)), list(routes(snapshot))
        share("source files with blocks", [each[1] for each in files])
        share("with a definition", [each[2] for each in files])
        share("read as code", [each[3] for each in files])
        share("routes joined to a handler", [each[1] for each in declared])
        if request.misses:
            print(*(each[0] for each in (*files, *declared) if not each[-1]), sep="\n")
        edges = sorted(
            (edge for edge in snapshot.all_edges() if edge.via in request.via and snapshot.block(edge.dst)),
            key=lambda edge: (edge.src, edge.dst, edge.rel),
        )
        print(f"{len(edges)} edges:", dict(Counter(edge.via for edge in edges).most_common()))
        for number, edge in enumerate(random.Random(request.seed).sample(edges, min(request.sample, len(edges))), 1):
            print(number, shown(snapshot, edge))


if __name__ == "__main__":
    main()
