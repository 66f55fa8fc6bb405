"""How ids are spelt. docs/concepts.md gives the grammar."""

import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator

_FRAGMENT = r"#(?![/.])(?!(?<=[CF]#)[^#]*[/.])"
"""The `#` before a section or chunk. The one in `C#/Tax.cs` or `F# notes.md` is part of the path."""
_CONTROL = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
"""What would break a line of output, or reorder it."""
_ESCAPE = r"\\x(0[1-9a-f]|[189a-f][0-9a-f]|23|3a|5c|7f)"
"""Only the bytes that `file_id` escapes, so that no id can spell a `/` or a `.` in this way."""
_MISLEADING = rf"{_CONTROL}|{_FRAGMENT}|(?={_ESCAPE})\\|:(?=:|\Z)|(?<=:):|(?<=\Adoc):|(?<=\Acapture):"


def normal(text: str) -> str:
    """The composed form, which every id uses."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def path_id(name: str) -> str:
    """Any text from the system or a client, as ids have it. Bytes that are not UTF-8 are spelt `\\xNN`."""
    return normal(_bytes(name).decode("utf-8", "backslashreplace"))


def file_id(name: str) -> str:
    """The id of a file as the system names it. What would break a line, or read as another kind of id, is `\\xNN`."""
    if re.fullmatch(r"[-./\w]*", name, re.ASCII):  # Nearly every name, and a first scan asks about them all.
        return name
    path = _bytes(re.sub(_MISLEADING, _escaped, normal(name))).decode("utf-8", "backslashreplace")
    return path if normal(path) == path else _in_ascii(normal(name))  # An accent would join the end of an escape.


def file_ids(names: Iterable[str]) -> dict[str, str]:
    """Names by their ids. Of those that differ only in normal form, the composed one gets the plain id."""
    found: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (normal(name) != name, name)):
        path = file_id(name)
        found[_in_ascii(name) if path in found else path] = name
    return found


def name_of(path: str) -> str:
    """The name that a file's id spells, though the disk may have it in another normal form."""
    if "\\" not in path:
        return path
    unescaped = re.sub(_ESCAPE.encode(), lambda found: bytes([int(found[1], 16)]), _bytes(path))
    return unescaped.decode("utf-8", "surrogateescape")


def spellings(path: str) -> list[str]:
    """The names that a file with this id is likely to have."""
    name = name_of(path)
    return list(dict.fromkeys((name, unicodedata.normalize("NFD", name))))


def is_inside(path: str) -> bool:
    """Whether a path leads straight down from the root, and not into git's folder by any name that it has."""
    return not re.search(r"(?i)\0|(?:\A|/)(?:\.{0,2}|(?:\.git|git~1)[. ]*)(?:/|\Z)", path)


def short_revision(revision: str, digits: int = 8) -> str:
    """A revision with each of its commits abbreviated. One of several repositories has more than one."""
    return re.sub(r"[0-9a-f]{40,}", lambda commit: commit[0][:digits], revision)


def slashed(text: str) -> str:
    """A path with `/` for the separators of Windows. Backslashes stay if each is the start of a `\\xNN`."""
    return text.replace("\\", "/") if "\\" in text and "\\" in re.sub(_ESCAPE, "", text) else text


def typed_path(text: str) -> str:
    """A path as a person typed it, with backslashes or `./`, in the form of an id. A folder keeps its last `/`."""
    path = slashed(normal(text.strip()))
    clean = posixpath.normpath(path) if path else ""
    return clean + "/" if path.endswith("/") and not clean.endswith("/") else clean


def split_id(text: str) -> tuple[str, str, str]:
    """The path, the separator (`::`, `#` or none) and the rest."""
    if "::" in text or "#" not in text:
        return text.partition("::")
    found = re.search(_FRAGMENT, text)
    return (text[: found.start()], "#", text[found.end() :]) if found else (text, "", "")


def typed_id(text: str) -> str:
    """An id as a person typed it, with its path made regular."""
    path, separator, rest = split_id(normal(text.strip()))
    return typed_path(path) + separator + rest


def folders(path: str) -> Iterator[str]:
    """The folders that hold `path`, innermost first, each with its last `/`."""
    while path := path.rstrip("/").rpartition("/")[0]:
        yield path + "/"


def all_folders(paths: Iterable[str]) -> set[str]:
    """The folders that hold any of some paths."""
    innermost = {path[: path.rfind("/") + 1] for path in paths} - {""}
    return innermost.union(*map(folders, innermost))


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    kept = (c for c in normal(title).strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def version_of(content: bytes) -> str:
    """The hash that names a content."""
    return hashlib.sha256(content).hexdigest()


def blob_id(content: bytes, algorithm: str = "sha1") -> str:
    """The name that git gives a content. A SHA-256 repository has other names, so there contents are compared."""
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # No file's name has such a surrogate, but JSON from a client can.
        return text.encode("utf-8", "backslashreplace")


def _in_ascii(name: str) -> str:
    return re.sub(f"{_MISLEADING}|[^ -~]", _escaped, name)


def _escaped(found: re.Match[str]) -> str:
    return "".join(f"\\x{byte:02x}" for byte in _bytes(found[0]))
