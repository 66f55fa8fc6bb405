"""However an editor saves the samples, manifests included, they have the same blocks, edges and fingerprints."""

import codecs
import re
import unicodedata
from functools import cache

import pytest
from repository import PROJECT, Repository

from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse
from kenning.parse.sniff import sniff
from kenning.parse.specs import spec_of
from kenning.parse.specs.choosing import chosen
from kenning.text.decoding import text_of

FOLDER = PROJECT / "tests/samples"
# One common word gets an accent, in names and strings alike.
SAMPLES = {
    path.relative_to(FOLDER).as_posix(): re.sub(r"\b([Tt])otal\b(?![./])", r"\1otál", path.read_text())
    for path in sorted(FOLDER.rglob("*.*"))
    if "__pycache__" not in path.parts
} | {"long.log": "A café line.\n" * 153 + "123456789\n" + "Another.\n" * 300}


def with_tabs(path, text):
    """YAML forbids them, and in prose and Haskell their width has a meaning."""
    if spec_of(path).name in ("yaml", "haskell", "markdown", "restructured", "text"):
        return text
    return re.sub(r"(?m)^(?:    )+", lambda indent: "\t" * (len(indent[0]) // 4), text)


FORMS = {
    "byte order mark": lambda path, text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda path, text: text.encode("utf-16"),
    "CRLF": lambda path, text: text.replace("\n", "\r\n").encode(),
    "CR": lambda path, text: text.replace("\n", "\r").encode(),
    "tabs": lambda path, text: with_tabs(path, text).encode(),
    "trailing spaces": lambda path, text: text.replace("\n", " \t\n").encode(),
    "decomposed accents": lambda path, text: unicodedata.normalize("NFD", text).encode(),
    "blank lines on top": lambda path, text: b"\n\n" + text.encode(),
    "no last line end": lambda path, text: text.rstrip("\n").encode(),
}


def in_every_form(path, text):
    text = unicodedata.normalize("NFD", "\n\n" + with_tabs(path, text)).rstrip("\n")
    return text.replace("\n", " \r").encode("utf-16")


@cache
def facts(path, text):
    parsed = parse(path, text, chosen(path, text.encode()))
    names = [block.id.removeprefix(path) for block in parsed.blocks]
    references = [(each.src.removeprefix(path), each.rel, each.chain.replace(path, "")) for each in parsed.references]
    return names, references, fingerprints(text, parsed.blocks[1:]), parsed.problem


def graph(root, form):
    blocks, edges = Repository(root).write({path: form(path, text) for path, text in SAMPLES.items()}).graph()
    return {name: block["kind"] for name, block in blocks.items()}, {key: row["certain"] for key, row in edges.items()}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_changes_no_id_reference_or_fingerprint(form):
    for path, text in SAMPLES.items():
        assert facts(path, text_of(FORMS[form](path, text))) == facts(path, text), path


def test_a_suffix_in_capitals_is_the_same_language():
    for path, text in SAMPLES.items():
        stem, _, suffix = path.rpartition(".")
        assert facts(f"{stem}.{suffix.upper()}", text)[::2] == facts(path, text)[::2], path


def test_saved_forms_change_no_edge(tmp_path):
    expected = graph(tmp_path / "plain", lambda path, text: text.encode())
    assert graph(tmp_path / "all", in_every_form) == expected


def test_lines_that_end_in_bare_returns_are_not_taken_for_minified():
    assert sniff("a.js", "let a = 1;\r" * 1000) is None
    assert sniff("A.MIN.JS", "let a = 1;\n")


def test_prose_about_generated_files_is_not_taken_for_generated():
    assert sniff("a.md", "# Generated files: do not edit\n") is None
    assert sniff(".knowledge/entities/a.md", "<!-- Generated files: do not edit -->\n") is None
    assert sniff("a.md", "<!-- Generated from a.py: do not edit -->\n")
