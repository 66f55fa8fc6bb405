"""A file's language, where its content or `.gitattributes` says more than its path.

The choice is made once, when the file is read. Its name then travels with the file and with each of its blocks, and
is empty wherever the path has it right.
"""

import re
from typing import Protocol

from kenning.model.stored import is_stored
from kenning.parse.knowledge import place_of
from kenning.parse.specs import SPECS, TEXT, Spec, is_prose, spec_of

_BY_NAME = {name: spec for spec in (TEXT, *SPECS) for name in (spec.name, *spec.aliases)}
_BY_INTERPRETER = {name: spec for spec in SPECS for name in spec.interpreters}
_HEAD, _SEARCHED = 400, 50_000
"""In bytes: what can hold a shebang, and what is searched for the marks of another language."""
_RUNNERS = frozenset({"env", "npx", "bunx", "run", "exec", "busybox"})
"""They start the interpreter that is named after them."""


class InLanguage(Protocol):
    """A file, or one of its blocks."""

    @property
    def path(self) -> str: ...

    @property
    def language(self) -> str: ...


def spec_for(part: InLanguage) -> Spec:
    """The language of a file or a block."""
    return spec_named(part.language, part.path)


def spec_named(language: str, path: str) -> Spec:
    """The language that was chosen for the file at a path."""
    return _BY_NAME[language] if language else spec_of(path)


def chosen(path: str, content: bytes, stated: str = "") -> str:
    """The name of a file's language, unless its path gives that. `stated` is its `linguist-language`."""
    usual = spec_of(path)
    if not (stated or usual is TEXT or usual.rivals) or place_of(path) or is_stored(path):
        return ""
    spec = _stated(stated, usual) or _shown(path, content, usual) or usual
    return "" if spec is usual else spec.name


def _stated(name: str, usual: Spec) -> Spec | None:
    """The attribute is often set only to sway a forge's statistics, so it cannot make a language into a foreign one."""
    spec = _BY_NAME.get(name.lower().replace("_", "-"))
    if usual.rivals and name:
        return spec or TEXT
    if not spec or usual is TEXT:
        return spec
    is_akin = (
        spec.family == usual.family if usual.family else (spec.parser or spec.name) == (usual.parser or usual.name)
    )
    return spec if is_akin else None


def _shown(path: str, content: bytes, usual: Spec) -> Spec | None:
    """Going by the content, whose marks are ASCII in any encoding once a byte order mark and NULs are out."""
    text = (
        content[: _SEARCHED if usual.rivals else _HEAD]
        .replace(b"\0", b"")
        .replace(b"\r", b"\n")
        .lstrip(b"\xef\xbb\xbf\xfe\xff")
        .decode("latin-1")
    )
    if usual.rivals:
        return next((_BY_NAME[name] for marks, name in usual.rivals if re.search(marks, text)), None)
    if is_prose(path):
        return None
    if text.startswith("#!"):
        return _interpreter(re.split("[\r\n]", text[2:])[0])
    return next((spec for spec in SPECS if spec.opening and text.startswith(spec.opening)), None)


def _interpreter(command: str) -> Spec | None:
    """The language that a shebang starts. Options, settings and a version such as `3.12` are passed over."""
    words = re.sub(r"(?<=\s)(?:-S|--split-string=|-[uC]\s+\S+)|[\"']", " ", command).split()
    programs = [word.rpartition("/")[2] for word in words if not word.startswith("-") and "=" not in word]
    for program, following in zip(programs, [*programs[1:], ""], strict=False):
        if spec := _BY_INTERPRETER.get(re.sub(r"-?\d[\d.]*[a-z]?$", "", program.removesuffix(".exe"))):
            return spec
        if program not in _RUNNERS and following not in _RUNNERS:
            break
    return None
