"""How ids are spelt. docs/concepts.md gives the grammar."""

import hashlib
import posixpath
import unicodedata
from collections.abc import Iterator


def normal(text: str) -> str:
    """The composed form, which every id uses."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def path_id(name: str) -> str:
    """The id of a file as the system names it. Bytes that are not UTF-8 are spelt `\\xNN`."""
    return normal(name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace"))


def typed_path(text: str) -> str:
    """A path as a person typed it, with backslashes or `./`, in the form of an id. A folder keeps its last `/`."""
    slashed = normal(text.strip()).replace("\\", "/")
    clean = posixpath.normpath(slashed) if slashed else ""
    return clean + "/" if slashed.endswith("/") and not clean.endswith("/") else clean


def split_id(text: str) -> tuple[str, str, str]:
    """The path, the separator (`::`, `#` or none) and the rest."""
    return text.partition("::" if "::" in text else "#")


def typed_id(text: str) -> str:
    """An id as a person typed it, with its path made regular."""
    path, separator, rest = split_id(normal(text.strip()))
    return typed_path(path) + separator + rest


def folders(path: str) -> Iterator[str]:
    """The folders that hold `path`, innermost first, each with its last `/`."""
    while path := path.rstrip("/").rpartition("/")[0]:
        yield path + "/"


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    kept = (c for c in normal(title).strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def version_of(content: bytes) -> str:
    """The hash that names a content."""
    return hashlib.sha256(content).hexdigest()
