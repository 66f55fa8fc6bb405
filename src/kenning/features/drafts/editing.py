"""`draft write`, `insert`, `remove` and `discard`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from kenning.features.drafts.draft import Draft
from kenning.features.drafts.draftable import check_content, check_path
from kenning.features.drafts.drafted import Drafted
from kenning.features.drafts.listing import DraftChange, changes, changes_in
from kenning.features.drafts.merge import Side, merge
from kenning.graph.lookup import candidates, look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest, Refused
from kenning.model.ids import file_id, folders, name_of, path_id, split_id, typed_path
from kenning.model.results import Listing, bounded
from kenning.parse import splicing
from kenning.parse.file import ParsedFile, parsed_file
from kenning.parse.specs import TEXT, is_prose, spec_of
from kenning.parse.splicing import Where, problem_in

_SHOWN = 50
_UNTYPED = r"[\x00-\x1f\ud800-\udfff]"
"""In a new file's name, such a character is a mistake, as when the text is given in place of the id."""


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
        return self._edit(block, lambda file: splicing.replaced(file, block, text), force, claim=True)

    def insert(self, name: str, text: str, where: Where, force: bool) -> Edited:
        """Add text beside or in a block, or start a new file."""
        text = _taken(text)
        if path := self._new_path(name):
            return self._create(path, text, force)
        block = look_up(self._view, name)
        return self._edit(block, lambda file: splicing.inserted(file, block, text, where), force, claim=False)

    def remove(self, name: str, force: bool) -> Edited:
        """Take a block or a file out."""
        block = look_up(self._view, name)
        return self._edit(block, lambda file: splicing.removed(file, block), force, claim=True)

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
        return self._draft.snapshot.with_files(self._draft.overlay())

    def _new_path(self, name: str) -> str | None:
        """The path that `name` is, if there is no such file. It is taken exactly, never as the end of a longer one."""
        if re.search(_UNTYPED, name.strip()):
            return None
        path = typed_path(path_id(name)).removeprefix(self._draft.snapshot.root.replace(os.sep, "/") + "/")
        is_path = "/" in name.replace("\\", "/") or spec_of(path) is not TEXT or is_prose(path)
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
        if self._view.paths(path + "/", limit=1) or any(self._view.block(each[:-1]) for each in folders(path)):
            raise BadRequest(f"{path} cannot be a file: it is a folder, or lies in a file")
        file = self._draft.carried(path, self._settled(path, {path}))
        return self._save(file, splicing.created(path, text), force)

    def _edit(self, block: Block, edit: Callable[[ParsedFile], bytes | None], force: bool, claim: bool) -> Edited:
        if block.path not in self._draft.files:
            check_path(self._draft.snapshot, block.path)
        inside = {each.id for each in self._view.within(block)}
        if block.kind in (Kind.FILE, Kind.NOTE) and block.path in self._draft.files:
            inside |= {*self._draft.files[block.path].shown}
        file = self._draft.carried(block.path, self._settled(block.path, inside) if claim else ())
        if block.id not in file.new.by_id:
            raise BadRequest(f"{block.id} cannot be drafted by itself; write its file, {block.path}")
        check_content(file.path, file.base)
        content = edit(file.new)
        if claim and not force and block.kind not in (Kind.FILE, Kind.NOTE):
            _check_neighbours(block, inside, file.new, file.new.holding(content))
        return self._save(replace(file, claims=file.claims | {block.id}) if claim else file, content, force)

    def _settled(self, path: str, ids: set[str]) -> list[str]:
        """Writing a block again, after a refusal has shown its present version, bases the change on that version."""
        file, present = self._draft.files.get(path), self._present(path)
        shown = file.shown.items() if file else ()
        return [each for each, version in shown if each in ids and version == present.version_of(each)]

    def _save(self, file: Drafted, content: bytes | None, force: bool) -> Edited:
        check_content(file.path, content)
        new = replace(file, content=content)
        problem = problem_in(new.new)
        if problem and not force and not problem_in(file.new):
            raise DoesNotParse(file.path, problem)
        new = replace(new, forced=bool(problem) and (force or file.forced))
        self._draft.save([new])
        shown = bounded(changes_in(new, self._draft.present(file.path)), _SHOWN, lambda change: change)
        return Edited(shown.items, shown.more, problem)

    def _present(self, path: str) -> ParsedFile:
        return parsed_file(path, self._draft.present(path), self._draft.snapshot.scope.language(path))

    def _without(self, block: Block) -> Drafted:
        """A file's changes, less those in one block."""
        present = self._present(block.path)
        file = self._draft.carried(block.path)
        inside = {
            each.id
            for side in (present, file.new)
            if (outer := side.by_id.get(block.id))
            for each in side.blocks
            if outer.encloses(each)
        }
        if block.path in inside:
            return replace(file, content=file.base)
        file = self._draft.carried(block.path, inside)
        drafted, original = file.new.by_id.get(block.id), present.by_id.get(block.id)
        if drafted and original:
            content: bytes | None = splicing.replaced(file.new, drafted, present.text[original.begin : original.stop])
        elif drafted:
            content = splicing.removed(file.new, drafted)
        else:
            lacking = splicing.removed(present, original or block)
            content = merge(block.path, lacking, present.content, file.content, (), lambda _: Side.THEIRS)
        return replace(file, content=content, claims=file.claims - inside)


def _taken(text: str) -> str:
    """A writer's text, less the mark that it has if it was read from a file saved on Windows."""
    if found := re.search(r"[\ud800-\udfff]", text):
        raise BadRequest(f"the text is not Unicode, at {found[0]!a}; give it in UTF-8, or as `-` on standard input")
    return text.removeprefix("\ufeff")


def _check_neighbours(block: Block, inside: set[str], file: ParsedFile, edited: ParsedFile) -> None:
    """Text is replaced by whole lines, which must not take with them a block that the writer did not name."""
    for other in file.blocks:
        is_beside = block.start <= other.start <= block.end and other.kind not in (Kind.FILE, Kind.CHUNK, Kind.NOTE)
        if is_beside and other.id not in inside and other.id not in edited.by_id:
            raise BadRequest(
                f"{other.id} shares a line with {block.id}, and would be lost; write the whole line, or add --force"
            )
