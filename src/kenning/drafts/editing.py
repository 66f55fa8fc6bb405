"""`draft write`, `insert`, `remove` and `discard`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from kenning.drafts import fitting
from kenning.drafts.changes import DraftChange, changes, changes_in
from kenning.drafts.draft import Draft
from kenning.drafts.draftable import check_content, check_path
from kenning.drafts.drafted import Drafted
from kenning.drafts.fitting import Where, problem_in
from kenning.drafts.merge import Side, merge
from kenning.drafts.shape import Shape, shape
from kenning.graph.lookup import candidates, look_up
from kenning.graph.snapshot import Snapshot
from kenning.graph.views import with_files
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest, Refused
from kenning.model.ids import file_id, folders, name_of, path_id, split_id, typed_path
from kenning.model.results import Listing, bounded
from kenning.parse.specs import is_prose, spec_of

_SHOWN = 50
_UNTYPED = r"[\x00-\x1f\ud800-\udfff]"
"""In a new file's name, such a character is a slip, as when the text is given in place of the id."""


class DoesNotParse(Refused):
    """A draft's text would break a file."""

    code = "does-not-parse"

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path} would not parse: {problem}; mend the text, or add --force")
        self.path = path
        self.problem = problem


@dataclass(frozen=True)
class Edited(Listing[DraftChange]):
    """The draft's changes to the file that was just edited."""

    problem: str | None = None
    """Why the file does not parse, if it was forced or did not parse before."""


class Editor:
    """Changes a draft. Ids mean what they do in the draft's own graph."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def write(self, name: str, text: str, force: bool) -> Edited:
        """Replace a block's text, or start a new file."""
        text = _taken(text)
        if path := self._new_path(name):
            return self._create(path, text, force)
        block = look_up(self._view, name)
        return self._edit(block, lambda file: fitting.replaced(file, block, text), force, claim=True)

    def insert(self, name: str, text: str, where: Where, force: bool) -> Edited:
        """Add text beside or in a block, or start a new file."""
        text = _taken(text)
        if path := self._new_path(name):
            return self._create(path, text, force)
        block = look_up(self._view, name)
        return self._edit(block, lambda file: fitting.inserted(file, block, text, where), force, claim=False)

    def remove(self, name: str, force: bool) -> Edited:
        """Take a block or a file out."""
        block = look_up(self._view, name)
        return self._edit(block, lambda file: fitting.removed(file, block), force, claim=True)

    def discard(self, name: str | None) -> Listing[DraftChange]:
        """Drop the change to a block or a file, or the whole draft. Returns what was dropped."""
        draft, before = self._draft, changes(self._draft)
        if name is None:
            draft.save((), [*draft.files, *draft.denied])
        elif (path := typed_path(name)) in draft.files or path in draft.denied:
            draft.save((), [path])
        else:
            found = candidates(self._view, name) or candidates(draft.snapshot, name)
            draft.save([self._without(found[0] if len(found) == 1 else look_up(self._view, name))])
        left = {change.id for change in changes(draft)}
        return bounded([change for change in before if change.id not in left], _SHOWN, lambda change: change)

    @cached_property
    def _view(self) -> Snapshot:
        return with_files(self._draft.snapshot, self._draft.overlay())

    def _new_path(self, name: str) -> str | None:
        """The path that `name` is, if there is no such file. It is taken exactly, never as the end of a longer one."""
        if re.search(_UNTYPED, name.strip()):
            return None
        path = typed_path(path_id(name)).removeprefix(self._draft.store.location.root.replace(os.sep, "/") + "/")
        is_path = "/" in name.replace("\\", "/") or spec_of(path).name != "text" or is_prose(path)
        if (
            not is_path
            or split_id(name)[1]
            or re.search(r":\d+:?$", name)
            or self._view.block(name)
            or self._view.block(path)
        ):
            return None
        is_definition = "/" not in name and any(each.kind is not Kind.FILE for each in candidates(self._view, name))
        return None if is_definition else file_id(name_of(path))

    def _create(self, path: str, text: str, force: bool) -> Edited:
        check_path(self._draft.snapshot, path)
        if self._view.index.paths(path + "/", limit=1) or any(self._view.block(each[:-1]) for each in folders(path)):
            raise BadRequest(f"{path} cannot be a file: it is a folder, or lies in a file")
        file = self._draft.carried(path, self._settled(path, {path}))
        return self._save(file, fitting.created(path, text), force)

    def _edit(self, block: Block, edit: Callable[[Shape], bytes | None], force: bool, claim: bool) -> Edited:
        if block.path not in self._draft.files:
            check_path(self._draft.snapshot, block.path)
        inside = {each.id for each in self._view.within(block)}
        if block.kind in (Kind.FILE, Kind.NOTE) and block.path in self._draft.files:
            inside |= {*self._draft.files[block.path].shown}
        file = self._draft.carried(block.path, self._settled(block.path, inside) if claim else ())
        if block.id not in file.new.blocks:
            raise BadRequest(f"{block.id} cannot be drafted by itself; write its file, {block.path}")
        check_content(file.path, file.base)
        content = edit(file.new)
        if claim and not force and block.kind not in (Kind.FILE, Kind.NOTE):
            _check_neighbours(block, inside, file.new, shape(file.path, content))
        return self._save(replace(file, claims=file.claims | {block.id}) if claim else file, content, force)

    def _settled(self, path: str, ids: set[str]) -> list[str]:
        """Writing a block again, after a refusal has shown its present version, bases the change on that version."""
        file, present = self._draft.files.get(path), shape(path, self._draft.present(path))
        shown = file.shown.items() if file else ()
        return [each for each, version in shown if each in ids and version == present.version_of(each)]

    def _save(self, file: Drafted, content: bytes | None, force: bool) -> Edited:
        check_content(file.path, content)
        new = replace(file, content=content)
        problem = problem_in(new.new)
        if problem and not force and not problem_in(file.new):
            raise DoesNotParse(file.path, problem)
        self._draft.save([new := replace(new, forced=bool(problem) and (force or file.forced))])
        shown = bounded(changes_in(new, self._draft.present(file.path)), _SHOWN, lambda change: change)
        return Edited(shown.items, shown.more, problem)

    def _without(self, block: Block) -> Drafted:
        """A file's changes, less those in one block."""
        present = shape(block.path, self._draft.present(block.path))
        file = self._draft.carried(block.path)
        inside = {
            each.id
            for side in (present, file.new)
            if (outer := side.blocks.get(block.id))
            for each in side.parsed.blocks
            if outer.encloses(each)
        }
        if block.path in inside:
            return replace(file, content=file.base)
        file = self._draft.carried(block.path, inside)
        drafted, original = file.new.blocks.get(block.id), present.blocks.get(block.id)
        if drafted and original:
            content: bytes | None = fitting.replaced(file.new, drafted, present.text[original.begin : original.stop])
        elif drafted:
            content = fitting.removed(file.new, drafted)
        else:
            lacking = fitting.removed(present, original or block)
            content = merge(block.path, lacking, present.content, file.content, (), lambda _: Side.THEIRS)
        return replace(file, content=content, claims=file.claims - inside)


def _taken(text: str) -> str:
    """A writer's text, less the mark that it has if it was read from a file saved on Windows."""
    if found := re.search(r"[\ud800-\udfff]", text):
        raise BadRequest(f"the text is not Unicode, at {found[0]!a}; give it in UTF-8, or as `-` on standard input")
    return text.removeprefix("\ufeff")


def _check_neighbours(block: Block, inside: set[str], file: Shape, edited: Shape) -> None:
    """Text is replaced by whole lines, which must not take with them a block that the writer did not name."""
    for other in file.parsed.blocks:
        is_beside = block.start <= other.start <= block.end and other.kind not in (Kind.FILE, Kind.CHUNK, Kind.NOTE)
        if is_beside and other.id not in inside and other.id not in edited.blocks:
            raise BadRequest(
                f"{other.id} shares a line with {block.id}, and would be lost; write the whole line, or add --force"
            )
