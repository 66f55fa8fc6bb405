"""Scope: which files Kenning may read."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from kenning.model.ids import name_of, normal

if TYPE_CHECKING:
    from kenning.model.patterns import Patterns

KNOWLEDGE = ".knowledge/"
CONFIG = KNOWLEDGE + "config.toml"
MAX_FILE_BYTES = 2_000_000
"""The default. What people write stays well below it, and what is above it is data."""

_SECRETS = (
    *(".env", ".env[ 0-9._-]*", "*.env", ".envrc", ".envrc.*", ".flaskenv", ".dev.vars", ".dev.vars.*"),
    *("!.env*[._-]example", "!.env*[._-]sample", "!.env*[._-]template", "!.dev.vars.example"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx", "*.tfstate", "*.tfstate.*"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".ssh/", ".gnupg/", "**/.aws/credentials"),
    *(".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"),
)
_OFTEN_SECRET = (
    *("*.tfvars", "*.tfvars.json", "claude.local.md", "**/.claude/*.local.*", "**/.github/copilot/*.local.*"),
    *("**/.claude/.credentials.json", "**/.codex/auth.json", "**/.gemini/oauth_creds.json"),
)
"""Some teams keep passwords in these, and some only settings, so a config may take them back. An agent's personal
files are among them, since its client hides those only by the user's global ignore file."""
_COPY_WORDS = (
    "ba?k|bkp|bck|back|backup|old|orig|original|prev|previous|new|saved?|copy|te?mp|sw[a-p]|disabled"
    "|local|dev|development|test|stage|staging|prod|production"
)
_COPY_MARK = rf"(?:[~#]|[ ._-]{{1,3}}(?:{_COPY_WORDS})|[ ._-]?~?\d+| ?\((?:\d+|(?:another )?copy)\))\Z"
"""What editors, merges and people add to the name of a copy or a variant."""


class Omission(StrEnum):
    """Why a file's text is not in the graph."""

    DENIED = "denied"
    SECRET = "secret"
    PRIVATE = "private to its owner"
    EXCLUDED = "excluded"
    NESTED = "nested repository"
    ENVIRONMENT = "virtual environment"
    LINK = "symbolic link"
    SPECIAL = "not a regular file"
    UNREADABLE = "unreadable"
    BINARY = "binary"
    MINIFIED = "minified"
    GENERATED = "generated"
    OVERSIZED = "oversized"
    FILTERED = "kept by git in another form"


PATH_ONLY = frozenset({Omission.BINARY, Omission.MINIFIED, Omission.GENERATED, Omission.OVERSIZED, Omission.FILTERED})
"""Files left out for these reasons still have a block, with no text."""


class FolderRule(NamedTuple):
    """Patterns that a file states for its own folder, which is given from the top of git's work tree."""

    folder: str
    patterns: tuple[str, ...]
    applies: bool = True
    """False if it takes back what an earlier rule said."""


class Scope(NamedTuple):
    """The rules that judge a file by its path alone. Patterns are spelt as in `.gitignore`."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    max_file_bytes: int = MAX_FILE_BYTES
    environments: tuple[str, ...] = ()
    """The folders that hold a virtual environment."""
    roles: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each role that the config gives, with the patterns of its files."""
    owners: tuple[tuple[str, tuple[str, ...]], ...] = ()
    prefix: str = ""
    """The workspace's folder in git's work tree."""
    denied_by_others: tuple[FolderRule, ...] = ()
    """The `deny` of each project that holds this one, or lies in it."""
    encrypted: tuple[FolderRule, ...] = ()
    """The lines of `.gitattributes` files that give or take a filter that encrypts. The last that fits decides."""
    languages: tuple[tuple[FolderRule, str], ...] = ()
    """Those that state a `linguist-language`, each with its name."""
    repositories: tuple[tuple[str, "Scope"], ...] = ()
    """The folder of each repository inside the workspace, with what its own config includes and excludes."""

    def omits(self, path: str) -> Omission | None:
        """Why `path` must not be opened, if it must not."""
        folded = _folded(path)
        if matches(_all_folded(self.deny), folded) or self._is_denied_by_others(path):
            return Omission.DENIED
        names = _originals(folded)
        if any(matches(_SECRETS, name) for name in names):
            return Omission.SECRET
        is_guarded = any(matches(_OFTEN_SECRET, name) for name in names) or self.is_encrypted(path)
        if is_guarded and not self._is_asked_for(folded):
            return Omission.SECRET
        if path.startswith(self.environments):
            return Omission.ENVIRONMENT
        inner = ((path[len(folder) :], scope) for folder, scope in self.repositories if path.startswith(folder))
        is_excluded = self._excludes(path) or any(scope._excludes(own) for own, scope in inner)
        return Omission.EXCLUDED if is_excluded else None

    def _excludes(self, path: str) -> bool:
        is_included = not self.include or matches(self.include, path)
        return not path.startswith(KNOWLEDGE) and (not is_included or matches(self.exclude, path))

    @property
    def denies_any(self) -> bool:
        """Whether some config has a `deny`."""
        return bool(self.deny or self.denied_by_others)

    def _is_denied_by_others(self, path: str) -> bool:
        whole = _folded(self.prefix + path)
        for rule in self.denied_by_others:
            folder = _folded(rule.folder)
            if whole.startswith(folder) and matches(_all_folded(rule.patterns), whole[len(folder) :]):
                return True
        return False

    def is_encrypted(self, path: str) -> bool:
        """Whether git is told to encrypt a file."""
        whole = self.prefix + path
        for folder, patterns, applies in reversed(self.encrypted):
            if whole.startswith(folder) and matches_file(patterns[0], whole[len(folder) :]):
                return applies
        return False

    def language(self, path: str) -> str:
        """The language that `.gitattributes` states for a file, if any."""
        whole = self.prefix + path
        for (folder, patterns, _), name in reversed(self.languages):
            if whole.startswith(folder) and matches_file(patterns[0], whole[len(folder) :]):
                return name
        return ""

    def _is_asked_for(self, folded: str) -> bool:
        """Whether `deny` has a `!` for a path, which is not just there to undo one of its own lines."""
        deny = _all_folded(self.deny)
        taken_back = tuple(each[1:] for each in deny if each.startswith("!"))
        return matches(taken_back, folded) and not matches(tuple(each for each in deny if each[0] != "!"), folded)


def matches(patterns: tuple[str, ...], path: str) -> bool:
    """Whether these patterns match the file with this id, or a folder above it."""
    return bool(patterns) and compiled(patterns).cover(_plain(path))


def matches_leniently(pattern: str, path: str) -> bool:
    """`matches`, for one pattern from a file of git's. One that git would not take matches nothing."""
    try:
        return matches((normal(pattern),), path)
    except ValueError:
        return False


def matches_file(pattern: str, path: str) -> bool:
    """Whether a pattern matches the file itself, and not just a folder above it, as in `.gitattributes`."""
    if pattern.endswith("/"):
        return False
    *above, last = pattern.split("/")
    is_as_deep = not above or "**" in pattern or pattern.lstrip("/").count("/") == path.count("/")
    return is_as_deep and matches_leniently(pattern, path) and matches_leniently(last, path.rpartition("/")[2])


def _originals(path: str) -> set[str]:
    """A path, and those of which it may be a copy. Vim hides its copy, and Emacs puts `#` around the name."""
    folder, slash, name = path.rpartition("/")
    names = [name.removeprefix("copy of ")]
    while mark := re.search(_COPY_MARK, names[-1]):
        names.append(re.sub(r"\A(?:#|\.(?=\.)|\\x23)", "", names[-1][: mark.start()]))
    return {path, *(folder + slash + each for each in names if each)}


@lru_cache(maxsize=4096)  # A CODEOWNERS file asks for each of its lines, and a server must not grow for ever.
def compiled(patterns: tuple[str, ...]) -> "Patterns":
    """Raises `ValueError` for a pattern that git's rules do not allow."""
    from kenning.model.patterns import Patterns

    return Patterns(map(_plain, patterns))


def _plain(path: str) -> str:
    return normal(name_of(path))


@lru_cache(maxsize=16)
def _all_folded(patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_folded, patterns))


def _folded(path: str) -> str:
    """One spelling for all those that some file system takes for the same."""
    return _plain(path).casefold()
