"""Reads and writes the TOML of missions and skeletons. Whatever is wrong is named, with its file and key."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, BadWorkspace
from kenning.model.ids import normal, typed_path
from kenning.model.scope import KNOWLEDGE
from kenning.parse.lines import split_lines
from kenning.sync.config import advice_on
from kenning.sync.files import resolved, write_whole

VERSION = 1
MISSIONS, SKELETONS = KNOWLEDGE + "missions/", KNOWLEDGE + "skeletons/"


class BadMission(BadRequest):
    """A mission's or a skeleton's file cannot be used."""

    code = "bad-mission"


class Table:
    """A table whose keys are all known."""

    def __init__(self, where: str, fields: object, keys: Sequence[str], outer: Sequence[str] = ()) -> None:
        self.where = where
        if not isinstance(fields, dict):
            self.fail("must be a table")
        self.fields: dict[str, Any] = {name.lower(): value for name, value in fields.items()}
        self._keys = keys
        for name in self.fields:
            if name not in keys:
                advice = "move it above the first table" if name in outer else advice_on(name, keys)
                self.fail(f"has the unknown key {name!r}; {advice}")

    @staticmethod
    def read(snapshot: Snapshot, path: str, keys: Sequence[str]) -> "Table":
        """A whole file."""
        lines = split_lines(snapshot.file_text(path))
        if any(line.startswith("<<<<<<< ") for line in lines):
            raise BadMission(f"{path} has a merge conflict; resolve it")
        try:
            fields = tomllib.loads("\n".join(lines))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise BadMission(f"{path} is not valid TOML: {error}") from error
        if fields.pop("version", VERSION) != VERSION:
            raise BadMission(f"{path} does not have version {VERSION}, which is what this Kenning reads; upgrade it")
        return Table(path, fields, keys)

    def fail(self, problem: str) -> NoReturn:
        """Refuse the file."""
        raise BadMission(f"{self.where} {problem}")

    def table(self, name: str, keys: Sequence[str]) -> "Table":
        """An inner table, which is empty if it is left out."""
        return Table(f"{self.where}: [{name}]", self.fields.get(name, {}), keys, self._keys)

    def tables(self, name: str, keys: Sequence[str]) -> list["Table"]:
        """An array of tables."""
        if not isinstance(found := self.fields.get(name, []), list):
            self.fail(f"must head each of its {name} with [[{name}]]")
        return [Table(f"{self.where}: [[{name}]] {at}", each, keys, self._keys) for at, each in enumerate(found, 1)]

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
            self.fail(f'needs {name} to be a list of {"one or more " * required}strings, such as {name} = ["..."]')
        return tuple(dict.fromkeys(each.strip() for each in listed))

    def number(self, name: str, least: int, most: int) -> int:
        """A whole number, which must be there."""
        value = self.fields.get(name)
        if type(value) is not int or not least <= value <= most:
            self.fail(f"needs {name} to be a whole number from {least} to {most}")
        return value


def path_in(snapshot: Snapshot, folder: str, name: str) -> str:
    """The file in a folder that a user means: by its bare name, or by any path that ends in it."""
    stem = f"/{typed_path(name)}".rpartition(f"/{folder}")[2].lstrip("/").removesuffix(".toml")
    if not is_name(stem):
        raise BadRequest(f"{name!r} is not a file of {folder}; put it there, named with letters, digits, - and _")
    if snapshot.store.scope.omits(path := f"{folder}{stem}.toml"):
        raise BadRequest(f"{path} is left out by .knowledge/config.toml; let it in there")
    return path


def existing(snapshot: Snapshot, folder: str, name: str) -> str:
    """The same, for a file that must be there."""
    if not snapshot.block(path := path_in(snapshot, folder, name)):
        known = ", ".join(list(filter(is_name, map(stem_of, snapshot.index.paths(folder))))[:20])
        raise BadRequest(f"there is no {path} that git does not ignore; {folder} has {known or 'nothing'}")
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


def save(present: Snapshot, path: str, lines: Iterable[str]) -> None:
    """Write a file, with its format's version first."""
    location, content = present.store.location, "\n".join([f"version = {VERSION}", *lines, ""]).encode()
    try:
        write_whole(resolved(location.root, path), content)
    except OSError as error:
        raise BadWorkspace(f"cannot write {path}: {error.strerror}") from error
