"""Reads and writes the TOML of missions and skeletons. Whatever is wrong is named, with its file and key."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.ids import normal, typed_path
from kenning.model.scope import KNOWLEDGE
from kenning.text.conflicts import conflict_line
from kenning.text.lines import split_lines
from kenning.worktree.config import advice_on

VERSION = 1
MISSIONS, SKELETONS = KNOWLEDGE + "missions/", KNOWLEDGE + "skeletons/"
_NAMES_SHOWN = 20
_DEEPEST_KEY = 16
"""Ours have two parts at most, and `tomllib` needs memory by the square of their number."""
_DEEP_KEY = re.compile(
    rf"""^[ \t\[]*+(?:(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{_DEEPEST_KEY}}}""", re.MULTILINE
)


class BadMission(BadRequest):
    """A mission's or a skeleton's file cannot be used."""

    code = "bad-mission"


class Table:
    """A table whose keys are all known."""

    def __init__(self, where: str, fields: object, keys: Sequence[str], elsewhere: Mapping[str, str]) -> None:
        """`elsewhere` says where each key of the file's other tables belongs."""
        self.where, self._keys = where, keys
        if not isinstance(fields, dict):
            self.fail("must be a table")
        self.fields: dict[str, Any] = {}
        for spelling, value in fields.items():
            if (name := spelling.strip().lower()) in self.fields:
                self.fail(f"has {name} twice, in two spellings; keep one")
            if name not in keys:
                advice = f"move it {elsewhere[name]}" if name in elsewhere else advice_on(name, keys)
                self.fail(f"has the unknown key {name[:40]!r}; {advice}")
            self.fields[name] = value

    @staticmethod
    def read(
        snapshot: Snapshot,
        path: str,
        keys: Sequence[str],
        tables: Mapping[str, Sequence[str]] | None = None,
        max_bytes: int | None = None,
    ) -> "Table":
        """A whole file. `tables` has the keys of its inner tables."""
        if (file := snapshot.file(path)) and file.omission:
            raise BadMission(f"{path} is left out as {file.omission}, so it cannot be read; see `kenning status`")
        text = snapshot.file_text(path)
        if max_bytes and len(text.encode()) > max_bytes:
            raise BadMission(f"{path} has over {max_bytes} bytes; name whole files or folders instead of their parts")
        fields = _parsed(path, text)
        version = next((fields.pop(key) for key in list(fields) if key.lower() == "version"), VERSION)
        if type(version) is not int or version != VERSION:
            advice = "upgrade Kenning" if type(version) is int and version > VERSION else f"write version = {VERSION}"
            raise BadMission(f"{path} is not in version {VERSION} of the format, which this Kenning reads; {advice}")
        elsewhere = {key: f"under [{name}]" for name, inner in (tables or {}).items() for key in inner}
        return Table(path, fields, keys, elsewhere)

    def fail(self, problem: str) -> NoReturn:
        """Refuse the file."""
        raise BadMission(f"{self.where} {problem}")

    def table(self, name: str, keys: Sequence[str]) -> "Table":
        """An inner table, which is empty if it is left out."""
        return Table(f"{self.where}: [{name}]", self.fields.get(name, {}), keys, self._above)

    def tables(self, name: str, keys: Sequence[str]) -> list["Table"]:
        """An array of tables."""
        if not isinstance(found := self.fields.get(name, []), list):
            self.fail(f"must head each of its {name} with [[{name}]]")
        return [Table(f"{self.where}: [[{name}]] {at}", each, keys, self._above) for at, each in enumerate(found, 1)]

    @property
    def _above(self) -> dict[str, str]:
        return dict.fromkeys(self._keys, "above the first table")

    def text(self, name: str, default: str | None = None) -> str:
        """A string on one line. Without a default, it must be there."""
        value = self.fields.get(name, default)
        if not isinstance(value, str) or (default is None and not value.strip()):
            self.fail(f'needs {name} = "..."')
        return " ".join(normal(value).split())

    def texts(self, name: str, required: bool = False) -> tuple[str, ...]:
        """A list of strings, or one string."""
        value = self.fields.get(name, [])
        listed = [value] if isinstance(value, str) else value
        is_valid = isinstance(listed, list) and all(isinstance(each, str) and each.strip() for each in listed)
        if not is_valid or (required and not listed) or "\0" in "".join(listed):
            self.fail(
                f'needs {name} to be a list of {"one or more " if required else ""}strings, such as {name} = ["..."]'
            )
        return tuple(dict.fromkeys(normal(each).strip() for each in listed))

    def number(self, name: str, least: int, most: int) -> int:
        """A whole number, which must be there."""
        value = self.fields.get(name)
        if type(value) is not int or not least <= value <= most:
            self.fail(f"needs {name} to be a whole number from {least} to {most}")
        return value


def _parsed(path: str, text: str) -> dict[str, Any]:
    if line := conflict_line(text):
        raise BadMission(f"{path} has a merge conflict at line {line}; resolve it")
    text = "\n".join(split_lines(text))
    if _DEEP_KEY.search(text):
        raise BadMission(f"{path} has a key of over {_DEEPEST_KEY} dotted parts; put it in quotes")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadMission(f"{path} nests its lists or tables too deeply; none of them needs to") from None
    except ValueError as error:
        raise BadMission(f"{path} is not valid TOML: {error}{_advice_on_toml(text)}") from error


def _advice_on_toml(text: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", text):
        return '; a string needs straight quotes, as in "..."'
    return "; write a path with /, or in single quotes" if re.search(r'\w\\[^"\\]', text) else ""


def path_in(snapshot: Snapshot, folder: str, name: str) -> str:
    """The file in a folder that a user means: by its bare name, or by any path that ends in it."""
    stem = f"/{typed_path(name)}".rpartition(f"/{folder}")[2].lstrip("/").removesuffix(".toml")
    if not is_name(stem):
        raise BadRequest(f"{name!r} is not a file of {folder}; put it there, named with letters, digits, - and _")
    path = f"{folder}{stem}.toml"
    if snapshot.scope.omits(path):
        raise BadRequest(f"{path} is left out by .knowledge/config.toml; let it in there")
    return path


def existing(snapshot: Snapshot, folder: str, name: str) -> str:
    """The same, for a file that must be there."""
    path = path_in(snapshot, folder, name)
    if not snapshot.block(path):
        names = [each.removeprefix(folder) for each in snapshot.paths(folder) if ".activation." not in each]
        known = ", ".join(names[:_NAMES_SHOWN]) or "nothing"
        raise BadRequest(f"there is no {path} that git does not ignore; {folder} has {known}")
    return path


def is_name(text: str) -> bool:
    """Whether a text can name a mission, a part or a skeleton."""
    return bool(re.fullmatch(r"\w[\w-]{0,99}", text))


def stem_of(path: str) -> str:
    """The name of the mission or skeleton in a file."""
    return path.rpartition("/")[2].removesuffix(".toml")


def spelt(value: str | Sequence[str]) -> str:
    """A string or a list of them, as TOML."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def assignments(fields: Mapping[str, str | Sequence[str]]) -> list[str]:
    """A line for each field that has a value."""
    return [f"{name} = {spelt(value)}" for name, value in fields.items() if value]


def listing(key: str, values: Iterable[str]) -> list[str]:
    """A list with a line for each value, which merges and compares well."""
    return [f"{key} = [", *(f"    {spelt(value)}," for value in values), "]"]


def save(present: Snapshot, path: str, lines: Iterable[str]) -> None:
    """Write a file, with its format's version first."""
    content = "\n".join([f"version = {VERSION}", *lines, ""]).encode()
    if len(content) > (most := present.scope.max_file_bytes):
        raise BadRequest(f"{path} would have over {most} bytes, and could not be read; cover fewer files with each")
    with present.transaction() as transaction:
        transaction.write(path, content)
