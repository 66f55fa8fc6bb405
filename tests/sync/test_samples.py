"""Each folder in tests/samples is a small project whose comments say what its graph holds.

A comment speaks of the innermost block on its line, and may make several claims:

    @block KIND ID     that block has this kind and id
    @edge REL ID       it has this certain edge
    @maybe REL ID      it has this edge, not certain
    @never ID          it has no edge to that block, which exists

An ID that starts with `::` or `#` is in the same file.
"""

import re
from pathlib import Path

import pytest

from kenning.parse.specs import is_prose

SAMPLES = Path(__file__).parent.parent / "samples"
UNSTATED = ("contains", "mentions")  # In prose, a claim mentions its own target.
CLAIM = re.compile(r"@(block|edge|maybe|never) (?:([a-z_]+) (?![@*-]))?(\S+)")


def claims(folder):
    for file in sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts):
        path = file.relative_to(folder).as_posix()
        for number, line in enumerate(file.read_text().split("\n"), 1):
            for claim, word, target in CLAIM.findall(line):
                yield path, number, claim, word, path + target if target.startswith(("::", "#")) else target


def holds(claim, word, target, block, blocks, edges):
    if claim == "block":
        return (block["kind"], block["id"]) == (word, target)
    if claim == "never":
        return target in blocks and not any(
            key[::2] == (block["id"], target) and key[1] not in UNSTATED for key in edges
        )
    return edges.get((block["id"], word, target), {}).get("certain") is (claim == "edge")


@pytest.mark.parametrize("folder", sorted(SAMPLES.iterdir()), ids=lambda folder: folder.name)
def test_the_graph_is_as_the_comments_say(repo, folder):
    blocks, edges = repo.copy_from(folder).graph()
    broken = []
    stated = list(claims(folder))
    for path, line, *claim in stated:
        around = [each for each in blocks.values() if each["path"] == path and each["start"] <= line <= each["end"]]
        block = [each for each in around if each["kind"] != "chunk" or is_prose(path)][-1]  # Markup is its file's.
        if not holds(*claim, block, blocks, edges):
            drawn = [(rel, dst, row["certain"]) for (src, rel, dst), row in edges.items() if src == block["id"]]
            broken.append(f"{path}:{line} {' '.join(claim)}, but {block['id']} has {drawn}")
    assert stated
    assert not broken, "\n".join(broken)
    assert "unparsed" not in repo.workspace.status().reasons
