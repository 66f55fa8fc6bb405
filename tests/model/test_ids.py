import random
import unicodedata
from contextlib import suppress

import pytest

import kenning
from kenning.graph.lookup import look_up
from kenning.model.ids import file_id, file_ids, is_inside, name_of, split_id, typed_id

PIECES = [
    *"aCF/.#:\\\n\0 -(~[",
    "::",
    "..",
    "\\x",
    "23",
    "e9",
    "5c",
    "\udce9",
    "\udcea",
    "\u0301",
    "e\u0301",
    "\xe9",
    "\u2028",
    "doc:",
    ".py",
]


def garbled(rng, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.randint(1, 7)))


def holds_for(name):
    path = file_id(name)
    assert len(f"{path}.".splitlines()) == 1 and path.encode()
    assert name_of(path) == unicodedata.normalize("NFC", name)
    assert is_inside(path) == is_inside(name)
    for separator, rest in (("", ""), ("::", "A.b"), ("#", "a-slug"), ("#", "3")):
        assert split_id(path + separator + rest) == (path, separator, rest)


def test_any_files_id_is_one_line_that_splits_only_at_its_end_and_gives_its_name_back():
    rng = random.Random(1)
    for _ in range(2000):
        holds_for(garbled(rng).replace("\0", "0"))


def test_no_two_names_share_an_id():
    rng = random.Random(2)
    names = {garbled(rng) for _ in range(2000)} | {"K", "\u212a"}
    assert set(file_ids(names).values()) == names


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r".\src\tax.py::f", "src/tax.py::f"),
        (r"arch\x86\boot.c", "arch/x86/boot.c"),
        (r"caf\xe9.py::f", r"caf\xe9.py::f"),
        ("./C#/../C#/a.md#b", "C#/a.md#b"),
    ],
)
def test_a_typed_path_is_made_regular(typed, meant):
    assert typed_id(typed) == meant


def test_any_text_finds_a_block_or_gets_an_error_of_kennings(repo):
    rng, pieces = random.Random(3), [*PIECES, "a.py", "f", "\ud800", "1", "9" * 20, str(repo.root)]
    repo.write({"a.py": "def f(): pass", "a/a.md": "# a"})
    found = set()
    with repo.workspace._source.now() as snapshot:
        for _ in range(100):
            with suppress(kenning.KenningError):
                found.add(look_up(snapshot, garbled(rng, pieces)).id)
    assert found
