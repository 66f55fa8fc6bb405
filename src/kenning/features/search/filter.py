"""Which blocks a search may return."""

from collections.abc import Sequence
from typing import NamedTuple

from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest
from kenning.model.ids import typed_path
from kenning.model.scope import matches


class Filter(NamedTuple):
    """Which blocks may match."""

    globs: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()

    @staticmethod
    def of(globs: Sequence[str], kinds: Sequence[str]) -> "Filter":
        """Check what a user typed."""
        if unknown := [kind for kind in kinds if kind.lower() not in tuple(Kind)]:
            raise BadRequest(f"there is no kind {unknown[0]!r}; the kinds are {', '.join(Kind)}")
        patterns = tuple("**" if glob in (".", "./") else glob for glob in map(typed_path, globs))
        checked = Filter(patterns, tuple(Kind(kind.lower()) for kind in kinds))
        try:
            matches(checked.globs, "")
        except ValueError as error:
            raise BadRequest(f"{error}; a glob is spelt as in .gitignore") from error
        return checked
