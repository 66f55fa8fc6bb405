"""Finds a definition by its name as code, a compiler or a stack trace spells it.

An id has a file's path where code has a package or a namespace. So a name's last words must be the definition's own,
and those before them must come, in order, in its package and path or in a name that its file exports it under.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence

from kenning.graph.ownership import ownership
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block
from kenning.model.ids import split_id
from kenning.parse.specs import SPECS, TEXT, spec_of
from kenning.parse.specs.choosing import spec_for

_CALL = r"(?s)(.*[^.(])\(([^()]*)\)(?: const)?"
_OPERATOR = r"(?s)(.*)\b(operator\W.*)"
_UNWRAPPED = (
    r"\([*&]?([^()]+)\)(?=\.)",  # (*Loan).Renew
    r"\A<&?([^<>]+?)(?:<.*>)? as .*>(?=::)",  # <Loan as Clone>::clone
)
_TYPE_ARGUMENTS = r"<[^<>]*>|\[[^\[\]]*\]|`\d+"
_SEPARATOR = r"->|[.:\\/]|(?<=\w)[#$+](?=\w)"


def spelt_as(snapshot: Snapshot, name: str) -> list[Block]:
    """The definitions that `name` fits most closely."""
    if _is_path(name):
        return []
    call = re.fullmatch(_CALL, name.strip())
    words = _words(call[1] if call else name.strip())
    definitions = [block for block in snapshot.blocks_named(words[-1]) if block.kind in DEFINITIONS] if words else []
    distances = {block: _distance(snapshot, block, words) for block in definitions}
    least = min((distance for distance in distances.values() if distance is not None), default=-1)
    found = [block for block, distance in distances.items() if distance == least]
    if not call:
        return found
    types = "".join(call[2].split())
    return [block for block in found if block.id.replace(" ", "").endswith(f"({types})")] or found


def _is_path(name: str) -> bool:
    """A file that is gone, or a folder, must not be taken for a definition of the same words."""
    path, separator, _ = split_id(name)
    base = path.rpartition("/")[2]
    return spec_of(path) is not TEXT or ("/" in path and (bool(separator) or "." not in base))


def _words(name: str) -> list[str]:
    operator = re.fullmatch(_OPERATOR, name)
    if operator:
        return [*_words(operator[1]), operator[2].replace(" ", "")]
    for pattern in _UNWRAPPED:
        name = re.sub(pattern, r"\1", name)
    while re.search(_TYPE_ARGUMENTS, name):
        name = re.sub(_TYPE_ARGUMENTS, "", name)
    prototypes = {spec.prototype for spec in SPECS}
    return [word for word in re.split(_SEPARATOR, name) if word and word not in prototypes]


def _distance(snapshot: Snapshot, block: Block, words: list[str]) -> int | None:
    """How many levels the block lies below what the qualifiers name, or `None` if the words do not fit it."""
    own = _own_words(block)
    if words[-len(own) :] != own:
        return 0 if own[-len(words) :] == words else None
    qualifiers = words[: -len(own)]
    if not qualifiers:
        return 0
    if qualifiers[0] == spec_for(block).root_word:
        qualifiers = qualifiers[1:]
    distances = (_levels_below(qualifiers, scope) for scope in _scopes(snapshot, block, own[0]))
    return min((distance for distance in distances if distance is not None), default=None)


def _own_words(block: Block) -> list[str]:
    """A definition's name in its file. Its last word may have signs, as that of a destructor or an operator has."""
    owners = block.id[len(block.path) + 2 :].partition("(")[0].split(".")[:-1]
    return [*(re.sub(r"~\d+$", "", owner) for owner in owners), block.name]


def _scopes(snapshot: Snapshot, block: Block, outermost: str) -> Iterator[list[str]]:
    """Each way to name what holds a file's definition, as words."""
    spec, file = spec_for(block), snapshot.file(block.path)
    *folders, stem = posixpath.splitext(block.path)[0].split("/")
    modules = folders if stem in (spec.package_stem, *spec.root_stems) else [*folders, stem]
    yield re.findall(r"[-\w]+", "/".join([ownership(snapshot, block.path).package or "", *modules]))
    for key, chain in snapshot.exports_of(file.number) if file else ():
        for words in (re.findall(r"\w+", key), re.findall(r"\w+", chain)):
            if outermost in words:
                yield words[: words.index(outermost)]


def _levels_below(qualifiers: Sequence[str], scope: Sequence[str]) -> int | None:
    """How many words of a scope follow the qualifiers, which may skip some, as a package's own exports do."""
    wanted, innermost_first = ([word.replace("-", "_") for word in reversed(each)] for each in (qualifiers, scope))
    remaining = iter(innermost_first)
    if not all(word in remaining for word in wanted):
        return None
    return innermost_first.index(wanted[0]) if wanted else len(scope)
