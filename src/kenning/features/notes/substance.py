"""The part of a file that a note on the whole file watches: all but the project's own version and inline tests."""

import re
from collections.abc import Collection

from kenning.model.blocks import Kind
from kenning.model.ids import split_id
from kenning.parse.file import ParsedFile
from kenning.parse.fingerprints import fingerprints
from kenning.parse.specs import is_test_path, spec_of

_OWN_VERSION_KEY = re.compile(r"((workspace\.)?package\.|project\.|tool\.poetry\.)?version|appVersion")
_OWN_VERSION_LINE = re.compile(r"(?:(?:export|pub|const|var|let|val) )*+_{0,2}version_{0,2}\s*+[:=]", re.IGNORECASE)
_VERSION = re.compile(r"\d++\.\d[\w.+-]*+")


def substance(file: ParsedFile, said: Collection[str] = ()) -> ParsedFile:
    """A file with each version number that is its project's set to zero, and with blank lines for its inline tests.

    A version stays if all its numbers are among the words that a note has `said`.
    """
    lines = list(file.lines)
    for at in _version_lines(file):
        version = _VERSION.search(lines[at - 1])
        if version and not all(number in said for number in re.findall(r"\d+", version[0])):
            lines[at - 1] = _VERSION.sub("0.0", lines[at - 1], count=1)
    if is_test_path(file.path):
        return file.with_text("".join(lines))
    for block in file.blocks:
        if block.test:
            lines[block.start - 1 : block.end] = [file.line_end] * (block.end - block.start + 1)
    text, modules = "".join(lines), spec_of(file.path).inline_tests
    return file.with_text(re.sub(modules, "", text.replace("\r\n", "\n")) if modules else text)


def substance_fingerprint(file: ParsedFile, said: Collection[str] = ()) -> str:
    """The fingerprint of a file's substance."""
    kept = substance(file, said)
    return fingerprints(kept.text, [kept.whole])[0]


def _version_lines(file: ParsedFile) -> list[int]:
    keys = [block for block in file.blocks if block.kind is Kind.KEY]
    if keys:  # A dependency's version is a key of that name too, but a deeper one.
        return [key.end for key in keys if _OWN_VERSION_KEY.fullmatch(split_id(key.id)[2])]
    return [at for at, line in enumerate(file.lines, 1) if _OWN_VERSION_LINE.match(line)]
