"""Scope: which files Kenning may read."""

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
    *(".env", ".env.*", "*.env", "!.env.example", "!.env.sample", "!.env.template", ".envrc"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx", "*.tfstate"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".ssh/", ".gnupg/", "**/.aws/credentials"),
    *(".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"),
)


class Omission(StrEnum):
    """Why a file's text is not in the graph."""

    DENIED = "denied"
    SECRET = "secret"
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


PATH_ONLY = frozenset({Omission.BINARY, Omission.MINIFIED, Omission.GENERATED, Omission.OVERSIZED})
"""Files left out for these reasons still have a block, with no text."""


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

    def omits(self, path: str) -> Omission | None:
        """Why `path` must not be opened, if it must not."""
        folded = _folded(path)
        if matches(_all_folded(self.deny), folded):
            return Omission.DENIED
        if matches(_SECRETS, folded):
            return Omission.SECRET
        if path.startswith(self.environments):
            return Omission.ENVIRONMENT
        included = not self.include or path.startswith(KNOWLEDGE) or matches(self.include, path)
        return None if included and not matches(self.exclude, path) else Omission.EXCLUDED


def matches(patterns: tuple[str, ...], path: str) -> bool:
    """Whether these patterns match the file with this id, or a folder above it."""
    return bool(patterns) and compiled(patterns).cover(_plain(path))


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
