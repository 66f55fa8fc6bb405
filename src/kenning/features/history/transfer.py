"""`journal dump` and `journal load`, under today's scope."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from kenning.graph.source import Source
from kenning.graph.status import is_own
from kenning.graph.views import is_denied
from kenning.model.errors import BadRequest, BadWorkspace, StoreError
from kenning.store.journal.journal import Journal
from kenning.store.journal.upkeep import dump, load
from kenning.store.journal.upkeep.lines import not_a_dump
from kenning.store.journal.upkeep.needs import Denies
from kenning.sync.store import damage_advice, damage_mark
from kenning.worktree.location import Location, writable
from kenning.worktree.policy import ScopePolicy

_LONGEST_LINE = 200_000_000
"""The longest is a work tree's first cut, at about 200 characters a file."""


def dump_journal(source: Source) -> Iterator[str]:
    """The store's own journal, even if it is damaged or its disk is full, so that it cannot catch up."""
    location = source.location
    try:
        in_use = source.read(lambda snapshot: snapshot.location)
    except StoreError:
        if not is_own(location.journal):
            raise
    else:
        location = location if is_own(location.journal) else in_use
    return dump.dump(location.journal, location.tree, _denial(location))


def load_journal(location: Location, given: str | os.PathLike[str] | Iterable[str]) -> load.Loaded:
    """Load a file, or a dump's lines. There is no catch-up first, so that a new store keeps the dump's cut numbers."""
    if not writable(location):
        raise BadWorkspace(f"cannot write to {location.store}; set KENNING_DIR to another folder")
    if os.path.lexists(damage_mark(location)):
        raise StoreError(damage_advice(location))
    lines = _lines_of(os.fspath(given)) if isinstance(given, str | os.PathLike) else given
    with closing(Journal(location.journal)) as journal:
        return load.load(journal, location.tree, lines, _denial(location))


def _denial(location: Location) -> Denies:
    return partial(is_denied, ScopePolicy(location).scope())


def _lines_of(file: str) -> Iterator[str]:
    try:
        with open(file, "rb") as opened:
            # PowerShell saves what a command prints as UTF-16.
            is_wide = opened.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            text = io.TextIOWrapper(opened, "utf-16" if is_wide else "utf-8")
            while line := text.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE:
                    raise not_a_dump(f"{file!r} has a line of over {_LONGEST_LINE:,} characters")
                yield line
    except UnicodeError as error:
        raise not_a_dump(f"{file!r} is not text") from error
    except (OSError, ValueError) as error:
        raise BadRequest(f"cannot read {file!r}: {getattr(error, 'strerror', error)}") from error
