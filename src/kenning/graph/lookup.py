"""Finds the block that a person means: by id, `path:line`, a test's name, a name as code spells it, or an old id."""

import os
import posixpath
import re

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind, foremost, primary
from kenning.model.errors import AmbiguousId, BadRequest, OutOfScope, Refused, UnknownId
from kenning.model.ids import (
    file_id,
    folders,
    name_of,
    path_id,
    split_id,
    typed_id,
    typed_path,
)
from kenning.model.names import is_exported_as, qualified_name
from kenning.model.offers import offer
from kenning.model.scope import KNOWLEDGE, PATH_ONLY, Omission
from kenning.parse.modules import dotted_name
from kenning.parse.specs import SPECS, TEXT, spec_of
from kenning.parse.titles import ALIAS

_AT_LINE = r"(?s)(.+?):(\d{1,9})(?:[:-]\d+)?:?"
_UNITTEST = r"(\w+) \(([\w.]+)\)"
_LONGEST_NAME = 4096
"""In characters. No path is longer."""


def look_up(snapshot: Snapshot, name: str) -> Block:
    """The one block that `name` means. Raises an error that says what to type instead."""
    found = look_up_all(snapshot, name)
    if len(found) > 1:
        raise AmbiguousId(path_id(name), [block.id for block in found])
    return found[0]


def look_up_all(snapshot: Snapshot, name: str, suggests: bool = True) -> list[Block]:
    """`look_up`, where an overloaded name stands for all its signatures. To suggest other names is slow."""
    name = path_id(name)
    if not name.strip():
        raise BadRequest("the id is empty; `kenning search` finds ids")
    if len(name) > _LONGEST_NAME:
        raise BadRequest(f"an id has at most {_LONGEST_NAME} characters, and this one has {len(name)}")
    found = candidates(snapshot, name)
    if not found:
        from kenning.graph.code_names import spelt_as

        found = spelt_as(snapshot, name)
    if len(found) > 1 and not _are_one_function(found):
        raise AmbiguousId(name, [block.id for block in found])
    return found or [_from_the_past(snapshot, _regular(snapshot, name), suggests)]


def as_folder(snapshot: Snapshot, name: str) -> str | None:
    """What starts the path of each file in a folder, or `None` if `name` is not one that has files."""
    folder, root = (typed_path(path_id(each)).rstrip("/") + "/" for each in (name, snapshot.root))
    folder = folder.removeprefix(root).removeprefix("./")
    return folder if not folder or snapshot.paths(folder, limit=1) else None


def candidates(snapshot: Snapshot, name: str) -> list[Block]:
    """Every block that `name` may mean, by the first form of name that matches any."""
    if block := snapshot.block(name):
        return [block]
    name = _regular(snapshot, name)
    if block := snapshot.block(name):
        return [block]
    if notes := snapshot.exported(ALIAS + name.lower()):
        return [snapshot.known(chain[1:]) for _, chain in notes]
    if found := re.fullmatch(_AT_LINE, name):
        innermost = (block_at(snapshot, file.path, int(found[2])) for file in _files(snapshot, found[1]))
        return list(filter(None, innermost))
    if found := re.fullmatch(_UNITTEST, name):
        name = f"{found[2].removesuffix('.' + found[1])}.{found[1]}"
    path, separator, rest = split_id(name)
    files = _files(snapshot, path) if separator else []
    if files:
        return [block for file in files for block in _inside(snapshot, file, separator, rest)]
    return _by_name(snapshot, name.removesuffix("()").replace("::", ".").replace("#", ".")) or _files(snapshot, name)


def block_at(snapshot: Snapshot, path: str, line: int) -> Block | None:
    """The innermost block on a line."""
    return next((block for block in reversed(snapshot.blocks_in(path)) if block.start <= line <= block.end), None)


def _are_one_function(blocks: list[Block]) -> bool:
    """Whether some blocks are the signatures of one function: in one file, or in a header and its source file."""
    if any(block.kind not in CALLABLES for block in blocks) or len(set(map(qualified_name, blocks))) > 1:
        return False
    paths = {block.path for block in blocks}
    stems, suffixes = zip(*(posixpath.splitext(posixpath.basename(path)) for path in paths), strict=True)
    return len(set(stems)) == len({spec_of(path).family for path in paths}) == 1 and len(set(suffixes)) == len(paths)


def _regular(snapshot: Snapshot, name: str) -> str:
    """An id from the workspace's root, which an absolute path may reach through links, as `/tmp` does on macOS."""
    path, separator, rest = split_id(typed_id(name))
    if os.path.isabs(path):
        root = snapshot.root
        path = next((path[len(each) :] for each in folders(path) if _is_same(name_of(each), root)), path)
    return path + separator + rest


def _is_same(folder: str, other: str) -> bool:
    # On Windows, merely looking at `//host/share/` would call that host.
    is_remote = folder.startswith("//") and not other.startswith("\\\\")
    try:
        return not is_remote and os.path.samefile(folder, other)
    except (OSError, ValueError):
        return False


def _files(snapshot: Snapshot, path: str) -> list[Block]:
    """The files that a path means, whether it is typed as an id, as the system names it, or with backslashes."""
    readings = dict.fromkeys((path, file_id(name_of(path)), path.replace("\\", "/")))
    return next(filter(None, (_ending_in(snapshot, each) for each in readings)), [])


def _ending_in(snapshot: Snapshot, path: str) -> list[Block]:
    """The file with this path, or else those whose paths end so."""
    if (file := snapshot.block(path)) and file.kind is Kind.FILE:
        return [file]
    named = [block for block in snapshot.blocks_named(path.rpartition("/")[2]) if block.kind is Kind.FILE]
    return [file for file in named if file.path.endswith("/" + path)]


def _inside(snapshot: Snapshot, file: Block, separator: str, rest: str) -> list[Block]:
    if separator == "::":  # pytest spells a method `Class::test`, and a parametrized test `test[1-2]`.
        rest = rest if "(" in rest.partition("[")[0] else rest.partition("[")[0].replace("::", ".")
    if block := snapshot.block(f"{file.path}{separator}{rest}"):
        return [block]
    blocks = snapshot.blocks_in(file.path)[1:]
    if separator == "#":
        return [block for block in blocks if rest.lower() in (block.name.lower(), block.id.partition("#")[2])]
    suffix = "." + rest.removesuffix("()")
    return foremost([block for block in blocks if f".{qualified_name(block)}".endswith(suffix)])


def _by_name(snapshot: Snapshot, name: str) -> list[Block]:
    last, suffix = name.rpartition(".")[2], "." + name
    definitions = [block for block in snapshot.blocks_named(last) if block.kind in DEFINITIONS]
    defined = [block for block in definitions if f".{dotted_name(block)}".endswith(suffix)]
    if found := primary(defined):
        return found
    packaged = (spec for spec in SPECS if spec.has_dotted_modules and spec.package_stem)
    bases = (stem + spec.suffixes[0] for spec in packaged for stem in (last, spec.package_stem))
    files = (block for base in bases for block in snapshot.blocks_named(base))
    if found := [file for file in files if file.kind is Kind.FILE and f".{dotted_name(file)}".endswith(suffix)]:
        return found
    if found := [block for block in definitions if is_exported_as(block, name)]:
        return foremost(found)
    named = (block for block in snapshot.blocks_named(name) if block.name == name)
    return primary(block for block in named if block.kind is not Kind.FILE and not _names_a_file(block)) or defined


def _names_a_file(block: Block) -> bool:
    """Skeletons and manifests have paths for keys. Such a key must not stand in for its file once that is gone."""
    is_path = "/" in block.name or spec_of(block.name) is not TEXT or block.path.startswith(KNOWLEDGE)
    return block.kind is Kind.KEY and is_path


def _from_the_past(snapshot: Snapshot, name: str, suggests: bool) -> Block:
    """The block that had this name before a rename. `candidates` never asks, so no verdict depends on the journal."""
    from kenning.graph.views import withheld

    made = snapshot.timeline.cut(snapshot.cut) if snapshot.cut else None
    lacking = withheld(snapshot, made) if made else {}
    for path, refusal in lacking.items():
        if re.fullmatch(rf"{re.escape(path)}([:#/].*)?", name):
            raise refusal
    if explained := _explained(snapshot, name):
        raise explained
    if block := snapshot.formerly_named(name):
        return block
    if lacking and not snapshot.file(split_id(name)[0]):
        raise Refused(f"nothing that is left of @{snapshot.cut} is named {name!r}, and {next(iter(lacking.values()))}")
    raise UnknownId(name, _nearest(snapshot, name) if suggests else ())


def _explained(snapshot: Snapshot, name: str) -> Exception | None:
    at_line = re.fullmatch(_AT_LINE, name)
    path = at_line[1] if at_line else split_id(name)[0]
    file = next(filter(None, map(snapshot.file, (path, *folders(path)))), None)
    omission = file.omission if file else None
    if not file and "/" in path and snapshot.scope.omits(path) is Omission.DENIED:
        omission = Omission.DENIED  # In any spelling, and whether or not it exists.
    if not file and {each.omission for each in snapshot.files(path.rstrip("/") + "/")} == {Omission.DENIED}:
        omission = Omission.DENIED
    if omission in (Omission.DENIED, Omission.SECRET):
        return OutOfScope(f"{path} is out of scope ({omission}); `kenning status` lists what is left out")
    if omission:
        state = "known by path only" if omission in PATH_ONLY else "left out"
        return UnknownId(name, reason=f"{path} is {state} ({omission})")
    files = _files(snapshot, path) if at_line else []
    if len(files) == 1:
        return UnknownId(name, reason=f"{files[0].path} has lines 1 to {files[0].end}")
    if os.path.isabs(path) or path.startswith(("/", "../")):
        return UnknownId(name, reason="it is outside the workspace")
    if snapshot.paths(path.rstrip("/") + "/", limit=1):
        return UnknownId(name, reason=f"it is a folder, whose files {offer('outline', path)} lists")
    return None


def _nearest(snapshot: Snapshot, name: str) -> list[str]:
    from difflib import SequenceMatcher, get_close_matches

    last_parts = {re.split(r"/|::|#", name)[-1], re.split(r"[/:#.]", name)[-1]}
    names = {
        near
        for part in last_parts
        for near in (part, *get_close_matches(part, snapshot.names(len(part) - 3, len(part) + 3), 3, 0.7))
    }
    ids = {block.id for near in names if near for block in snapshot.blocks_named(near)[:200]}
    return sorted(ids, key=lambda each: (-SequenceMatcher(None, name, each[-len(name) :]).ratio(), each))[:3]
