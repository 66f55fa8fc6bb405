import codecs
import random
from contextlib import suppress
from itertools import pairwise

import pytest
from repository import PROJECT

from kenning.model.errors import Refused
from kenning.parse.chunks import CHUNK_SIZE, chunk_spans
from kenning.parse.languages import parse
from kenning.text.decoding import decode
from kenning.text.lines import pieces

SAMPLES = sorted(path for path in (PROJECT / "tests/samples").rglob("*.*") if "__pycache__" not in path.parts)
SCRAPS = ["\n", "\r\n", "\r", "\x0c", "é", "😀", "\u2028", '"""', "(", "}", "# ", "```", "x" * 2500, "\t", "---\n"]
SOURCE = 'def café(x):\n    """Crème."""\n    return x\n\n\nclass A:\n    def b(self):\n        café(1)\n'
SAVED = {
    "bom": codecs.BOM_UTF8 + SOURCE.encode(),
    "utf-16": SOURCE.encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + SOURCE.encode("utf-16-be"),
    "utf-16 unmarked": SOURCE.encode("utf-16-le"),
    "utf-32": SOURCE.encode("utf-32"),
    "windows": SOURCE.encode("cp1252"),
    "coding comment": SOURCE.replace(":\n", ":  # x\n", 1).encode("cp1252"),
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "no last newline": SOURCE.rstrip().encode(),
    "tabs": SOURCE.replace("    ", "\t").encode(),
}


def mangled(text, rng):
    for _ in range(rng.randrange(5)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(SCRAPS) + text[at + rng.choice([0, 0, 9]) :]
    return text


@pytest.mark.parametrize("seed", range(3))
def test_pieces_join_back_to_the_exact_bytes(seed):
    rng = random.Random(seed)
    for sample in SAMPLES:
        data = mangled(sample.read_text(), rng).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
        decoded = decode(data)
        blocks = parse(rng.choice([sample.name, sample.name, "plain.txt"]), decoded.text).blocks
        assert decoded.encode("".join(decoded.text[begin:stop] for _, begin, stop in pieces(blocks))) == data, sample
        assert len({block.id for block in blocks}) == len(blocks), sample
        assert all(block.parent in {each.id for each in blocks[:at]} for at, block in enumerate(blocks) if at), sample


def test_any_bytes_are_binary_or_encode_back_to_themselves_or_are_not_written():
    rng = random.Random(0)
    for _ in range(500):
        data = rng.choice([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, b"# coding: utf-7\n+2AA", b"#coding=hex\n"])
        data += rng.randbytes(rng.randrange(12))
        decoded = decode(data)
        with suppress(Refused, UnicodeEncodeError):
            assert not decoded or decoded.encode(decoded.text) == data


def test_a_log_in_colour_is_text():
    log = "\x1b[31mFAILED\x1b[0m é \x1b[1mtest_a\x1b[0m\a\n" * 3
    assert decode(log.encode()).text == log


def test_a_file_with_a_stray_byte_is_read_and_never_written_over():
    decoded = decode(b"A = 1  # \xff\n", "utf-8")
    assert decoded.text.startswith("A = 1")
    with pytest.raises(Refused, match="would lose them"):
        decoded.encode("A = 2\n")


def test_a_coding_comment_is_obeyed():
    assert decode("# -*- coding: koi8-r -*-\nимя = 1\n".encode("koi8-r")).text.endswith("имя = 1\n")


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_same_graph(repo, form):
    blocks, edges = repo.write({"my dossie\u0301r/a b.py": SAVED[form]}).graph()
    path = "my dossiér/a b.py"
    assert [(each["id"], each["start"], each["end"]) for each in blocks.values()][1:] == [
        (f"{path}::café", 1, 3),
        (f"{path}::A", 6, 8),
        (f"{path}::A.b", 7, 8),
    ]
    assert (f"{path}::A.b", "calls", f"{path}::café") in edges
    assert "Crème" in repo.workspace.context(for_="café").text


def test_a_chunk_ends_at_a_paragraph_else_a_line_else_the_window():
    text = "a\n\n" + "b\n" * 1100 + "c" * 4100
    spans = list(chunk_spans(text))
    assert [stop for _, stop in spans] == [3, 2003, 2203, 2203 + CHUNK_SIZE, 2203 + 2 * CHUNK_SIZE, len(text)]
    assert all(before[1] == after[0] for before, after in pairwise(spans))
