"""The code that uses a removed, hidden or re-signed definition, and that the change has left alone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from kenning.features.history import only_in, pair
from kenning.features.review.patches import Patch
from kenning.graph.lookup import block_at
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind
from kenning.model.ids import split_id
from kenning.parse.file import ParsedFile
from kenning.parse.specs import PACKAGE_STEMS
from kenning.parse.specs.choosing import spec_for
from kenning.text.lines import split_lines
from kenning.text.words import Vocabulary

_USING = ("calls", "uses", "overrides")
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_OPTIONAL = r"^(\*|\.\.\.)|=(?!>)|\?:"
"""Marks a parameter that a caller need not give."""
_EXPORT = r"^export\s+"
"""Losing it shows in the edges, and gaining it asks nothing of anyone."""
_PUBLIC = r"(?:pub|public) "
_VISIBILITY = r"^(?:pub(?:\(.*?\))?|public|protected|private|internal) "
_NOT_A_VALUE = r"(?<![=?])(?<![=?] )"
"""Stands before a name that is neither assigned to another nor a branch of a condition."""
_BOUND = r"[\w ,)\]}]*(?:=(?!=)|:(?!:)|\b(?:in|of)\b)"
"""Follows a name that is being given a value, as a variable, a keyword argument or a key is."""


class Use(NamedTuple):
    """A block that uses a definition, which `became` another unless it is gone."""

    user: Block
    line: int
    used: Block
    became: Block | None
    certain: bool
    declared: str | None = None
    """How what it became is declared."""

    @property
    def why(self) -> str:
        """What the user does, to follow its id."""
        if self.became is None:
            return f"still names {self.used.id}, which is gone"
        return f"{'uses' if self.certain else 'may use'} {self.became.id}, whose signature has changed"


def left_behind(snapshot: Snapshot, patches: Sequence[Patch]) -> list[Use]:
    """Each such user once for each definition, the surest first."""
    by_path = {patch.path: patch for patch in patches}
    vocabulary, found, renames = Vocabulary(), list[Use](), _renamed_classes(patches)
    for patch in patches:
        for old, new in _successions(patch):
            word = vocabulary.terms(old.name)[-1:]
            if new is None:
                found += _namers(snapshot, old, snapshot.paths_with(word))
                continue
            uses, marks = list[Use](), _call_marks(patch.file.new, new)
            if old.kind in CALLABLES:
                before, after = _header(patch.file.old, old, renames), _header(patch.file.new, new, {})
                if _is_re_signed(before, after) or marks != _call_marks(patch.file.old, old):
                    uses += (each for use in _users(snapshot, old, new) for each in _untouched(use, by_path))
            if old.parent == old.path and _modifiers(patch.file.old, old) != _modifiers(patch.file.new, new):
                uses += _cut_off(snapshot, old, new, snapshot.paths_with(word))
            declared = " ".join([*marks, snapshot.item(new).signature or new.name])
            found += (use._replace(became=new, declared=declared) for use in uses)
    distinct = {(use.user.id, use.used.id): use for use in reversed(found)}
    return sorted(
        distinct.values(), key=lambda use: (use.became is not None, not use.certain, use.used.id, use.user.id)
    )


def _renamed_classes(patches: Sequence[Patch]) -> dict[str, str]:
    """The new name of each class that has only been renamed. A signature that follows it asks nothing new."""
    gone = (each for patch in patches for each in only_in({patch.path: patch.file.old}, {patch.path: patch.file.new}))
    came = (each for patch in patches for each in only_in({patch.path: patch.file.new}, {patch.path: patch.file.old}))
    classes = ([each for each in side if each.block.kind is Kind.CLASS] for side in (gone, came))
    return {each.old.block.name: each.new.block.name for each in pair(*classes) if each.certain}


def _successions(patch: Patch) -> Iterator[tuple[Block, Block | None]]:
    """Each edited or removed definition, with what it is now. An overload's id changes with its parameters."""
    old, new = patch.file.old, patch.file.new
    yield from ((old.by_id[block.id], block) for block in patch.definitions if block.id in old.by_id)
    came = {(block.parent, block.name): block for block in patch.definitions if block.id not in old.by_id}
    for block in patch.file.removed:
        if block.kind in DEFINITIONS and not block.test and block.parent in (block.path, *new.by_id):
            yield block, came.get((block.parent, block.name))


def _users(snapshot: Snapshot, old: Block, new: Block) -> Iterator[Use]:
    for edge in snapshot.edges_to(new.id):
        if edge.rel in _USING:
            user = snapshot.known(edge.src)
            yield Use(user, edge.line or user.start, old, new, edge.certain)


def _cut_off(snapshot: Snapshot, old: Block, new: Block, paths: Sequence[str]) -> Iterator[Use]:
    """Those in other files that name a definition and no longer reach it, as when it has lost its `export`."""
    reaching = {snapshot.known(edge.src).path for edge in snapshot.edges_to(new.id) if edge.certain}
    return _namers(snapshot, old, [path for path in paths if path != new.path and path not in reaching])


def _untouched(use: Use, patches: Mapping[str, Patch]) -> list[Use]:
    """The use, at its first call that the change has not rewritten. An edit elsewhere in the caller mends nothing."""
    patch = patches.get(use.user.path)
    if not patch:
        return [use]
    lines, name = patch.new_lines, re.compile(rf"\b{re.escape(use.used.name)}\b")
    inside = range(use.user.start, min(use.user.end, len(lines)) + 1)
    calls = sorted({use.line, *(at for at in inside if use.user.kind in CALLABLES and name.search(lines[at - 1]))})
    is_itself = use.became == use.user
    untouched = (at for at in calls if not is_itself and not patch.rewrites(at, _call_end(lines, at)))
    return [use._replace(line=at) for at in untouched][:1]


def _call_end(lines: Sequence[str], first: int) -> int:
    """The line on which the brackets that one opens are closed."""
    depth = 0
    for at, line in enumerate(lines[first - 1 :], first):
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            return at
    return first


def _namers(snapshot: Snapshot, gone: Block, paths: Sequence[str]) -> Iterator[Use]:
    """No edge ends at what is gone, so its users are those that have its name and mean nothing else by it."""
    spec = spec_for(gone)
    pattern = re.compile(rf"(?<![\w\"'-]){re.escape(gone.name)}(?![\w\"'-])")
    for path in paths:
        is_kin = snapshot.spec(path).family == spec.family or path.endswith(spec.kin)
        if not is_kin or not pattern.search(snapshot.file_text(path)) or not _can_see(snapshot, path, gone):
            continue
        uses = list(_uses_in(snapshot, path, gone, pattern))
        yield from [use for use in uses if use.user.kind is not Kind.FILE] or uses  # An import goes without saying.


def _uses_in(snapshot: Snapshot, path: str, gone: Block, pattern: re.Pattern[str]) -> Iterator[Use]:
    needs_owner = gone.parent != gone.path and path != gone.path
    is_also_module = f"/{gone.name}." in f"/{gone.path}"
    for number, line in enumerate(split_lines(snapshot.file_text(path)), 1):
        found = pattern.search(line)
        if not found:
            continue
        before, user = re.sub(_STRING, "", line[: found.start()]).strip(), block_at(snapshot, path, number)
        if not user or line.lstrip().startswith("* ") or any(mark in before for mark in spec_for(gone).comments):
            continue
        names_module = is_also_module and user.kind is Kind.FILE and line.count(gone.name) == 1
        lacks_owner = needs_owner and not before.endswith((".", ">", ":"))
        is_own_member = gone.parent == gone.path and before.endswith(("self.", "this."))
        if not (names_module or lacks_owner or is_own_member) and _is_use(snapshot, user, number, gone):
            yield Use(user, number, gone, None, False)


def _can_see(snapshot: Snapshot, path: str, gone: Block) -> bool:
    """Whether a file has the definition's file, folder or class in reach, and no definition of that name itself."""
    if any(block.name == gone.name and block.parent == path for block in snapshot.blocks_in(path)):
        return False
    if path == gone.path or (dirname(path) == dirname(gone.path) and gone.parent == gone.path):
        return True
    if re.search("[a-z][A-Z_]", gone.name) and not snapshot.blocks_named(gone.name):
        return True  # No other block has this compound name.
    owner = split_id(gone.id)[2].rpartition(".")[0]
    text, folder, stem = snapshot.file_text(path), basename(dirname(gone.path)), splitext(basename(gone.path))[0]
    home = owner or (folder if stem in PACKAGE_STEMS else stem)
    return home in re.findall(r"[\w-]+", text) or f"{folder}.{gone.name}" in text


def _is_use(snapshot: Snapshot, user: Block, line: int, gone: Block) -> bool:
    if user.name == gone.name or (user.doc and user.doc[0] <= line <= user.doc[1]):
        return False
    if user.kind in CALLABLES and gone.kind not in (Kind.CLASS, Kind.TYPE) and _is_local(snapshot, user, gone.name):
        return False
    holders = snapshot.within(user) if user.kind is Kind.FILE else [user]  # An import serves all of its file.
    meant = (snapshot.known(edge.dst) for each in holders for edge in snapshot.edges_from(each.id) if edge.certain)
    return all(block.name != gone.name for block in meant)


def _is_local(snapshot: Snapshot, user: Block, name: str) -> bool:
    """Whether a function binds a name itself. Its parser must agree, by having seen no use of it that leads outside."""
    word = re.compile(rf"\b{re.escape(name)}\b")
    taking = _NOT_A_VALUE + word.pattern
    if not re.search(taking, user.signature) and not re.search(taking + _BOUND, snapshot.text(user)):
        return False
    return not any(each.src == user.id and word.search(each.chain) for each in snapshot.references(user.path))


def _header(file: ParsedFile, block: Block, renames: Mapping[str, str]) -> str:
    """A declaration with some names replaced."""
    text = "".join(file.lines[block.header[0] - 1 : block.header[1]]) if block.header else block.signature
    whole = text if block.signature.endswith("...") else block.signature
    return re.sub(r"\w+", lambda word: renames.get(word[0], word[0]), whole.strip())


def _modifiers(file: ParsedFile, block: Block) -> list[str]:
    """The words before a definition's name on its line."""
    lines = "".join(file.lines[block.header[0] - 1 : block.header[1]]) if block.header else file.lines[block.start - 1]
    lead = re.search(rf"(?m)^(.*?)\b{re.escape(block.name)}\b", lines)
    return lead[1].split() if lead else []


def _call_marks(file: ParsedFile, block: Block) -> list[str]:
    """The decorators that decide how a function is called, such as `@property`."""
    pattern = spec_for(block).call_marks
    head = "".join(file.lines[block.start - 1 : block.header[1]]) if block.header else ""
    return [f"@{word}" for word in re.findall(pattern, head)] if pattern and block.kind in CALLABLES else []


def _is_re_signed(old: str, new: str) -> bool:
    """Whether two declarations differ by more than spaces, becoming public and optional parameters at the end."""
    opening = _VISIBILITY if re.match(_PUBLIC, new) else _EXPORT
    old, new = ("".join(re.sub(opening, "", each).split()).replace(",)", ")") for each in (old, new))
    if old == new:
        return False
    shared = next((at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), 0)
    if not old.startswith(")", shared) or not new.endswith(old[shared:]):
        return True
    inserted = new[shared : len(new) - len(old[shared:])]
    flat = re.sub(r"\[[^\]]*\]|\([^)]*\)|<[^>]*>|\{[^}]*\}", "", inserted)
    return not all(re.search(_OPTIONAL, parameter) for parameter in flat.split(",") if parameter)
