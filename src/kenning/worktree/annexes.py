"""Lists what git's own listing stops at: inner repositories, and the ignored folders that `include` takes back."""

import os
import re
import warnings
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from kenning.model.errors import BadConfig, BadWorkspace, KenningWarning
from kenning.model.ids import file_id, folders, is_inside, name_of
from kenning.model.scope import CONFIG, Scope, matches
from kenning.worktree.git_folder import common_dir, git_dir_of, mismatch
from kenning.worktree.location import Location
from kenning.worktree.reading import MAX_RULES_BYTES, read_file, read_rules


class Annexes:
    """Adds their files to a set of names."""

    def __init__(self, location: Location, config: bytes, names: set[str], listing: Callable[[Location], str]) -> None:
        self._location, self._names, self._listing = location, names, listing
        self._scope = _scope_of(config, location.root)
        self._entered = {common_dir(location.git_dir)} if location.git_dir else set()
        self.repositories: dict[str, Location] = {}
        """By their folders' ids."""
        self.taken_back: list[str] = []

    def add(self, suspects: Iterable[str], known: Collection[str]) -> None:
        """Enter the repositories among some names, and theirs in turn. A name that is `known` is a file's."""
        self._enter_all(suspects, known)
        inner = ((name_of(folder), included_names(place.root)) for folder, place in self.repositories.items())
        for name in [*_named_in(self._scope), *(folder + each for folder, names in inner for each in names)]:
            found = self._take_back(name)
            self._names |= found
            self._enter_all((each for each in found if each.endswith("/")), known)

    def _enter_all(self, names: Iterable[str], known: Collection[str]) -> None:
        places = {name: place for name in sorted(names) if (place := self._place_of(name))}
        # Of a repository's work trees only one is read, and that is the main one if it is here.
        for name in sorted(places, key=lambda each: os.path.exists(f"{places[each].git_dir}/commondir")):
            found = self._enter(name, places[name])
            self._enter_all((each for each in found if each.endswith("/") or each not in known), known)

    def _place_of(self, name: str) -> Location | None:
        root = os.path.normpath(os.path.join(self._location.root, name))
        if not os.path.lexists(os.path.join(root, ".git")) or not self._is_real(name.removesuffix("/")):
            return None
        git_dir = git_dir_of(root)
        if not git_dir or mismatch(root, git_dir) or self._is_shut(file_id(name.removesuffix("/")) + "/"):
            return None
        return self._location._replace(root=root, git_dir=git_dir, prefix="")

    def _enter(self, name: str, place: Location) -> set[str]:
        folder, common = name.removesuffix("/") + "/", common_dir(place.git_dir or "")
        if common in self._entered:
            return set()
        try:
            found = {folder + each for each in self._listing(place).split("\0")[:-1]}
        except BadWorkspace as error:
            warnings.warn(f"{folder} is left out, since {error}", KenningWarning, 2)
            return set()
        self._entered.add(common)
        self.repositories[file_id(folder)] = place
        self._names.discard(name)
        self._names |= found
        return found

    def _take_back(self, name: str) -> set[str]:
        from kenning.worktree.walk import IgnoreRules, walk_ignored

        if not self._is_real(name) or file_id(name) + "/" in self.repositories:
            return set()
        holder = next((folder for folder in folders(file_id(name)) if folder in self.repositories), "")
        place, top = self.repositories.get(holder, self._location), name_of(holder)
        rules = IgnoreRules(place, lambda file: read_rules(place.top, file))
        path = name + "/" if os.path.isdir(os.path.join(self._location.root, name)) else name
        inner = path.removeprefix(top)
        # `customer/*` spares the folder itself, for the sake of a `.gitkeep`.
        is_emptied = path != name and rules.ignore(inner + "_") and not self._has_files(path)
        if not is_emptied and not rules.ignore(inner):
            return set()
        self.taken_back.append(file_id(path))
        return {top + each for each in walk_ignored(place, inner)} if path != name else {name}

    def _has_files(self, folder: str) -> bool:
        return any(name.startswith(folder) and not re.match(r"\.|README", name[len(folder) :]) for name in self._names)

    def _is_real(self, name: str) -> bool:
        """Whether a path is there, and is reached through no link."""
        whole = os.path.normpath(os.path.join(self._location.root, name))
        return is_inside(name) and os.path.exists(whole) and os.path.realpath(whole) == whole

    def _is_shut(self, folder: str) -> bool:
        """Whether the config leaves all of a folder out, so that git need not look at it."""
        lists = (self._scope.deny, self._scope.exclude)
        return any(matches(each, folder) and not any(pattern.startswith("!") for pattern in each) for each in lists)


def included_names(root: str) -> list[str]:
    """The files and folders that a workspace's `include` may take back."""
    config, _ = read_file(root, CONFIG, MAX_RULES_BYTES)
    return _named_in(_scope_of(config, root)) if isinstance(config, bytes) else []


def _named_in(scope: Scope) -> list[str]:
    return sorted(set(filter(None, map(_named_by, scope.include))))


def _named_by(pattern: str) -> str:
    """The file or folder that a pattern spells out before any wildcard."""
    plain = re.sub(r"(\A|/)[^/]*[*?[\\].*", "", pattern)
    return "" if pattern.startswith("!") else plain.strip("/")


def _scope_of(config: bytes, root: str) -> Scope:
    if config:
        from kenning.worktree.config import scope_from

        with suppress(BadConfig):  # The policy reports it, before any file is opened.
            return scope_from(config, root)
    return Scope()
