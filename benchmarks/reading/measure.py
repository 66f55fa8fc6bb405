"""Does reading by block pay? Compares `search` and `read` with reading the whole document, in real tokens.

    python benchmarks/reading/measure.py FOLDER

FOLDER holds the documents that questions.jsonl names, each under its release: the source archive from PyPI, or the
package from npm. The questions are model-labelled. A block answers one if it is in its document and holds its `answer`.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

import toktok

QUESTIONS = Path(__file__).with_name("questions.jsonl")


def run(folder: Path, *words: str) -> str:
    return subprocess.check_output([sys.executable, "-m", "kenning", "-C", str(folder), *words], encoding="utf-8")


def cost(text: str) -> int:
    return toktok.batch_count([text], "o200k_base")[0]


def ask(folder: Path, case: dict, limit: int) -> dict[str, float]:
    """Search all the documents, and read the first hit."""
    listing = run(folder, "search", case["question"], "--limit", str(limit))
    ids = [line.split()[0] for line in listing.splitlines()[:3]]
    first, others = run(folder, "read", ids[0]), json.loads(run(folder, "read", "--json", *ids))["items"]
    answers = [item["path"] == case["document"] and case["answer"] in item["text"] for item in others]
    whole = cost((folder / case["document"]).read_text(encoding="utf-8"))
    return {"spent": cost(listing + first), "whole": whole, "first": answers[0], "three": any(answers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--limit", type=int, default=10, help="how many hits a search lists")
    arguments = parser.parse_args()
    folder, cases = arguments.folder, [json.loads(line) for line in QUESTIONS.read_text(encoding="utf-8").splitlines()]
    rows = [ask(folder, case, arguments.limit) for case in cases]
    corpus = sum(cost((folder / path).read_text(encoding="utf-8")) for path in {case["document"] for case in cases})
    shares = {
        "search and read, of the documents": sum(row["spent"] for row in rows) / sum(row["whole"] for row in rows),
        "the same, mean of the questions": statistics.fmean(row["spent"] / row["whole"] for row in rows),
        "outline of every section, of the corpus": cost(run(folder, "outline", "--depth", "9", "--all")) / corpus,
        "answered by the first hit": statistics.fmean(row["first"] for row in rows),
        "answered by one of the first three": statistics.fmean(row["three"] for row in rows),
    }
    print(f"{len(rows)} questions, {corpus} tokens of documents")
    for label, share in shares.items():
        print(f"{share:6.1%} {label}")


if __name__ == "__main__":
    main()
