"""Times the language server on a checkout's largest source file, against one `kenning search`.

    python benchmarks/lenses.py CHECKOUT [--file PATH]

It changes no file of the checkout. Times are medians of whole requests, as the client sees them, taken in turns. Each
includes the freshness check that every read begins with. It exits 1 unless a lens request costs less than the search.
"""

import argparse
import asyncio
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Awaitable
from pathlib import Path

from connection import KENNING
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient


def largest(root: Path, pattern: str) -> Path:
    listed = subprocess.run(["git", "ls-files", "-z", pattern], cwd=root, capture_output=True, text=True, check=True)
    return max((root / path for path in listed.stdout.split("\0")[:-1]), key=lambda file: file.stat().st_size)


async def measure(root: Path, file: Path, search: str, repeats: int) -> dict[str, float]:
    times: defaultdict[str, list[float]] = defaultdict(list)

    async def timed(name: str, request: Awaitable[object]) -> None:
        start = time.perf_counter()
        await request
        times[name].append(time.perf_counter() - start)

    def show(version: int, text: str) -> None:
        changed = lsp.VersionedTextDocumentIdentifier(version, file.as_uri())
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        client.text_document_did_change(lsp.DidChangeTextDocumentParams(changed, [change]))

    client, text = LanguageClient("benchmark", "1"), file.read_text()
    for ignored in (lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, "$/kenning/changed"):
        client.feature(ignored)(lambda _: None)
    await client.start_io(KENNING, "lsp", cwd=root)
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    client.initialized(lsp.InitializedParams())
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(file.as_uri(), "", 0, text)))
    request = lsp.CodeLensParams(lsp.TextDocumentIdentifier(file.as_uri()))
    lenses = await client.text_document_code_lens_async(request)
    unresolved = [lens for lens in lenses if not lens.command]
    print(f"{file.relative_to(root)}: {text.count(chr(10))} lines, lenses on {len(unresolved)} definitions")
    command = [KENNING, "search", search]
    for _ in range(repeats):
        await timed("search", asyncio.to_thread(subprocess.run, command, cwd=root, check=True, capture_output=True))
        await timed("lens", client.text_document_code_lens_async(request))
    for lens in unresolved[:repeats]:
        await timed("one history part", client.code_lens_resolve_async(lens))
    for version in range(1, repeats + 1):
        show(version, f"{text}\n\nedit_{version} = 1\n")
        await timed("lens just after an unsaved edit", client.text_document_code_lens_async(request))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return {name: statistics.median(each) for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--file", default="*.py", help="a path, or a git pattern whose largest file is taken")
    parser.add_argument("--search", default="filter a queryset by a related field")
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    root = options.checkout.resolve()
    subprocess.run([KENNING, "index"], cwd=root, check=True)
    medians = asyncio.run(measure(root, largest(root, options.file), options.search, options.repeats))
    for name, seconds in medians.items():
        print(f"{name}: {seconds * 1000:.0f} ms")
    raise SystemExit(medians["lens"] >= medians["search"])


if __name__ == "__main__":
    main()
