"""How ids are spelt. docs/concepts.md gives the grammar."""

import hashlib
import posixpath
import unicodedata
from collections.abc import Iterable, Iterator

from kenning.model.blocks import DEFINITIONS, Block

_PACKAGE_FILES = ("__init__", "index", "mod")


def normal(text: str) -> str:
    """The composed form, which every id uses."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def path_id(name: str) -> str:
    """The id of a file as the system names it. Bytes that are not UTF-8 are spelt `\\xNN`."""
    try:
        data = name.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # No file's name has such a surrogate, but JSON from a client can.
        data = name.encode("utf-8", "backslashreplace")
    return normal(data.decode("utf-8", "backslashreplace"))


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


def all_folders(paths: Iterable[str]) -> set[str]:
    """The folders that hold any of some paths."""
    innermost = {path[: path.rfind("/") + 1] for path in paths} - {""}
    return innermost.union(*map(folders, innermost))


def qualified_name(block: Block) -> str:
    """A definition's dotted name in its file, without what tells overloads apart."""
    return block.id[len(block.path) + 2 :].partition("(")[0].partition("~")[0]


def dotted_name(block: Block) -> str:
    """A block's name as an import would spell it from the workspace's root."""
    *packages, module = posixpath.splitext(block.path)[0].split("/")
    names = packages if module in _PACKAGE_FILES else [*packages, module]
    return ".".join([*names, qualified_name(block)] if block.kind in DEFINITIONS else names)


def is_exported_as(block: Block, name: str) -> bool:
    """Whether `name` is the block's own under a package that holds it, as `shop.Cart` is for `shop/cart.py::Cart`."""
    package = name.removesuffix("." + qualified_name(block))
    return package != name and f"/{package.replace('.', '/')}/" in f"/{block.path}"


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    kept = (c for c in normal(title).strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def version_of(content: bytes) -> str:
    """The hash that names a content."""
    return hashlib.sha256(content).hexdigest()
