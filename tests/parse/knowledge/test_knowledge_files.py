"""The parsers of notes and records, on what people type and on what no one should."""

import json
import random

import pytest

from kenning.features.notes import editing
from kenning.model.notes import Note
from kenning.parse.knowledge import Place
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.records import write_record
from kenning.parse.languages import parse

NOTE, LINK, CONFIRMATION = (
    ".knowledge/entities/gotcha-a.md",
    ".knowledge/links/a.toml",
    ".knowledge/confirmations/a.toml",
)
LAUGHS = "a: &a [x, x]\n" + "".join(
    f"{new}: &{new} [{f'*{old}, ' * 9}]\n" for old, new in zip("abcdefghij", "bcdefghijk", strict=True)
)
STYLED = """---
ID: gotcha-a
Anchors:  # what it is about
  - a.py::f  # the cause
  # and its tests
  - 'tests/'
Status: accepted # for now
keywords: [a, "b, c"]
depends_on: [[service-x]]
---
Two lines
of title
===
Text.

## Relations
* **part_of**: [[flow-b]], `a.py::g(int,int)` (why)
"""
RECORD = 'version = 1\nsubject = "a"\nby = "model"\n\n[watched]\n"a.py::f" = "py1:00"\n'


def read(text, path=NOTE):
    parsed = parse(path, text)
    assert parsed.problem is None
    return Note.from_json(json.loads(json.dumps(parsed.details)))


def links(text):
    return [(link.rel, link.dst) for link in read(text).links]


@pytest.mark.parametrize(
    ("front", "anchors"),
    [
        ("anchors: [[a.py]]", ("a.py",)),
        ('anchors: ["[[a.py]]", "`b.py`"]', ("a.py", "b.py")),
        ('anchors: ["a,b.py", "A.java::f(int,int)"]', ("a,b.py", "A.java::f(int,int)")),
        ('anchors: "a.py, A.java::f(int,int)"', ("a.py", "A.java::f(int,int)")),
        ("anchors: [a.py:12, a.yaml::ports.80:80]", ("a.py", "a.yaml::ports.80:80")),
        ('anchors: ["docs\\\\"]', ("docs/",)),
        ('anchors: ["a\\\\x23b.py::f", c\\x23d.py]', ("a\\x23b.py::f", "c\\x23d.py")),
        ("anchor: a.py\nANCHORS: cafe\u0301.py", ("a.py", "café.py")),
        ("id: gotcha-a\nid: gotcha-a\nlater: {a: [1]}\nanchors: |\n  a.py\n  b.py", ("a.py", "b.py")),
    ],
)
def test_anchors_are_read_as_they_were_meant(front, anchors):
    assert read(f"---\n{front}\n---\n").anchors == anchors


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\nDepends-On: [[service-x]]\n---\n", [("depends_on", "service-x")]),
        ("- depends_on:service-x\n", [("depends_on", "service-x")]),
        ("-\tDEPENDS ON:\t[x](./Service-X.MD)\n", [("depends_on", "Service-X")]),
        ("<!--\n- supersedes: decision-x\n-->\n- part_of: flow-y\n", [("part_of", "flow-y")]),
        ("```\nLinks\n```\n- Owner: me\n", []),
        ("# Links\n- Owner: me\n", []),
    ],
)
def test_relations_are_read_as_they_were_meant(text, expected):
    assert links(text) == expected


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        (NOTE, f"---\n{LAUGHS}? *k\n---\n", "alias at line 3"),
        (NOTE, f"---\na: {'[' * 5000}\n---\n", "more than 20 deep at line 2"),
        (NOTE, f"---\na: {'x' * 100_000}\n---\n", "more than 100000 characters"),
        (NOTE, '---\ntitle: "\\ud800"\n---\n', "not valid YAML"),
        (NOTE, '---\ntitle: "\\UFFFFFFFF"\n---\n', "not valid YAML"),
        (NOTE, "---\nanchors:\n  - a.py: the cause\n---\n", "list of ids"),
        (NOTE, "---\nid: ../../a\n---\n", "is no path"),
        (NOTE, "---\nid: a.py::f\n---\n", "is no path"),
        (NOTE, "---\nid: doc:0123456789abcdef\n---\n", "is no path"),
        (NOTE, "# A\rb\r>>>>>>> theirs\r", "merge conflict at line 3"),
        (CONFIRMATION, RECORD + "<<<<<<< ours\n", "merge conflict at line 7"),
        (CONFIRMATION, RECORD.replace("= 1", "= 2"), "upgrade Kenning"),
        (CONFIRMATION, RECORD.replace("= 1", "= true"), "`version = 1` is missing"),
        (CONFIRMATION, RECORD.replace("= 1", "= " + "9" * 5000), "invalid TOML"),
        (CONFIRMATION, RECORD.replace("a.py::f", ""), "a watched id is missing"),
        (CONFIRMATION, RECORD + "a." * 50_000 + "a = 1", "nested too deeply at line 7"),
    ],
    ids=lambda value: ascii(value[-24:]),
)
def test_what_cannot_be_read_is_reported_with_its_cause(path, text, problem):
    assert problem in parse(path, text).problem


def test_an_alias_cannot_take_a_blocks_id():
    assert read("---\naliases: [src/a.py, a.py::f, Old name]\n---\n").aliases == ("Old name",)


def test_a_slip_is_pointed_out_and_other_words_are_not():
    text = (
        "---\nanchros: a.py\nstatus: superceded\nauthor: me\nstate: x\n---\n- supercedes: decision-b\n- uses: flow-c\n"
    )
    typos = [(line, remark.split("'")[3]) for line, remark in read(text).typos]
    assert typos == [(2, "anchors"), (3, "superseded"), (7, "supersedes")]


def test_a_record_may_be_retyped_and_may_have_a_later_versions_fields():
    text = (
        '\r\nVersion = 1  \r\n\tSRC = ".\\\\src\\\\cafe\u0301.py"\r\nrel = "Depends-On"\r\ndst = "b"\r\nlater = [1]\r\n'
    )
    assert parse(LINK, text).details == {
        "src": "src/café.py",
        "rel": "depends_on",
        "dst": "b",
    }
    assert parse(CONFIRMATION, RECORD.replace("model", "Person")).details["by"] == "person"


def test_no_record_has_a_name_that_windows_reserves():
    path, _ = write_record(Place.DISTINCTION, {"a": "AUX", "b": "other"})
    assert path.rpartition("/")[2].partition(".")[0] != "aux"


def test_an_edit_keeps_keys_comments_and_quotes():
    text = editing.with_field(STYLED, "anchors", ["tests/", "b.py"])
    assert text == STYLED.replace("  - a.py::f  # the cause\n", "").replace("'tests/'\n", "'tests/'\n  - b.py\n")
    assert editing.with_field(STYLED, "status", "proposed") == STYLED.replace("accepted", "proposed")
    assert editing.with_title(STYLED, "One") == STYLED.replace("Two lines\nof title", "One")
    assert editing.with_prose(STYLED, "New.") == STYLED.replace("Text.", "New.")
    moved = editing.with_targets(STYLED, lambda _, target: {"flow-b": "flow-c", "a": "keyword"}.get(target, target))
    assert moved == STYLED.replace("flow-b", "flow-c")


def test_an_edit_reaches_every_spelling_of_a_field_and_no_other_line():
    text = '---\nx: "a\u2028b"\nanchor: a.py\nid: gotcha-a\nanchors: b.py\n---\n'
    assert editing.with_field(text, "anchors", ["c.py"]) == '---\nx: "a\u2028b"\nanchor: [c.py]\nid: gotcha-a\n---\n'


def test_an_edit_that_would_lose_something_is_refused():
    with pytest.raises(Malformed, match="shares its line"):
        editing.with_field("---\n{id: gotcha-a, status: accepted}\n---\n", "status", "")
    with pytest.raises(Malformed, match="hide the relations"):
        editing.with_prose(STYLED, "```\nopen")


@pytest.mark.parametrize(
    ("path", "sample"),
    [(NOTE, STYLED), ("adr/0001-a.md", STYLED), (CONFIRMATION, RECORD)],
    ids=["note", "adr", "record"],
)
def test_any_damage_gives_a_reading_or_a_problem(path, sample):
    chance, pieces = random.Random(1), [*"\n\r\t :-,[]{}#*&!|>'\"\\`(.=\x85", "---\n", "? ", "*a", '"\\ud800"', "```\n"]
    for _ in range(80):
        text = sample
        for at in chance.choices(range(len(sample)), k=3):
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 0, 9]) :]
        parsed = parse(path, text)
        assert bool(parsed.details) != bool(parsed.problem), text
