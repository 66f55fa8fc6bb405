"""All that decides a workspace's scope. Each command reads it as bytes, and few need it parsed."""

import os
import re
import warnings
from collections.abc import Iterator

from kenning.model.errors import BadConfig, BadWorkspace, KenningWarning
from kenning.model.ids import file_id, folders, name_of, version_of
from kenning.model.scope import CONFIG, FolderRule, Scope
from kenning.worktree.git_folder import common_dir
from kenning.worktree.location import Location
from kenning.worktree.reading import read_config, read_rules
from kenning.worktree.scan import ATTRIBUTES, Scan, scan

_ENCRYPTING = "crypt|sops|secret|strongbox"
"""In the name of the filter of git-crypt, transcrypt, git-agecrypt and their like."""
_LANGUAGE = "linguist-language"
_CATCH_ALL = r"[*./]+"
"""A line for all files is there to sway a forge's statistics."""


class ScopePolicy:
    """The config, those of the projects around and inside this one, and what git is told to encrypt."""

    def __init__(self, location: Location, found: Scan | None = None) -> None:
        found = found or scan(location, ())
        self._location, self._environments = location, found.environments
        self._repositories = sorted(found.repositories)
        self._config = read_config(location.root)
        above = list(folders(location.prefix + "."))[::-1]
        outer = ["", *above][:-1]
        repositories = {name_of(folder): place.git_dir for folder, place in found.repositories.items()}
        # A repository's config holds even where that repository ignores it.
        inner = [location.prefix + folder for folder in sorted({*found.projects, *repositories})]
        self._others = {folder: self._other_config(folder) for folder in (*outer, *inner)}
        places = {*outer, location.prefix, *(location.prefix + folder for folder in found.attributed)}
        self._attributes = [(folder, read_rules(location.top, folder + ATTRIBUTES)) for folder in sorted(places)]
        self._linguist = [(folder, text) for folder, text in self._attributes if _LANGUAGE.encode() in text]
        git_dirs = {"": location.git_dir} | {location.prefix + folder: each for folder, each in repositories.items()}
        for folder, git_dir in git_dirs.items():
            if git_dir:
                self._attributes.append((folder, read_rules(common_dir(git_dir), "info/attributes")))
        self.has_filters = any(b"filter=" in text for _, text in self._attributes)
        if not any(b"filter" in text and re.search(_ENCRYPTING.encode(), text) for _, text in self._attributes):
            self._attributes = []

    @property
    def version(self) -> str:
        """A hash that changes whenever the scope may."""
        rules = self._config, self._environments, self._repositories, self._others, self._attributes, self._linguist
        return version_of(repr(rules).encode())

    def scope(self, encoding: str | None = None) -> Scope:
        """The scope that it describes. `encoding` is the config's, if that is known."""
        from kenning.worktree.config import scope_from

        own = scope_from(self._config, self._location.root, encoding)
        own = own._replace(
            environments=self._environments, prefix=self._location.prefix, languages=tuple(self._languages())
        )
        others = dict(self._other_scopes(own))
        denials = tuple(FolderRule(folder, scope.deny) for folder, scope in others.items() if scope.deny)
        inner = tuple((folder, others.get(file_id(own.prefix) + folder, Scope())) for folder in self._repositories)
        return own._replace(denied_by_others=denials, encrypted=tuple(self._encrypted()), repositories=inner)

    def _other_config(self, folder: str) -> bytes | BadWorkspace:
        try:
            return read_config(os.path.join(self._location.top, folder))
        except BadWorkspace as error:
            return error

    def _other_scopes(self, own: Scope) -> Iterator[tuple[str, Scope]]:
        """An inner project whose config is broken is denied whole. One that is left out anyway has no say."""
        from kenning.worktree.config import scope_from

        for folder, config in self._others.items():
            is_inner = folder.startswith(own.prefix)
            if is_inner and own.omits(file_id(folder.removeprefix(own.prefix))):
                continue
            try:
                if isinstance(config, BadWorkspace):
                    raise config
                yield file_id(folder), scope_from(config, os.path.join(self._location.top, folder))
            except (BadConfig, BadWorkspace) as error:
                where = os.path.join(self._location.top, folder, CONFIG)
                problem = f"the `deny` of {where} holds here too, and cannot be read: {error}"
                if not is_inner:
                    raise BadConfig(problem) from error
                warnings.warn(f"{problem}; {folder} is denied until it is mended or excluded", KenningWarning, 2)
                yield file_id(folder), Scope(deny=("*",))

    def _encrypted(self) -> Iterator[FolderRule]:
        for folder, pattern, name in _stated(self._attributes, "filter"):
            yield FolderRule(folder, (pattern,), bool(re.search(_ENCRYPTING, str(name))))

    def _languages(self) -> Iterator[tuple[FolderRule, str]]:
        for folder, pattern, name in _stated(self._linguist, _LANGUAGE):
            if folder or not re.fullmatch(_CATCH_ALL, pattern):
                yield FolderRule(folder, (pattern,)), name if isinstance(name, str) else ""


def _stated(files: list[tuple[str, bytes]], attribute: str) -> Iterator[tuple[str, str, str | bool | None]]:
    """The folder, pattern and value of each line of some `.gitattributes` that states an attribute."""
    for folder, content in files:
        from kenning.parse.attributes import stated
        from kenning.text.decoding import text_of

        for pattern, value in stated(text_of(content), attribute):
            yield file_id(folder), pattern, value
