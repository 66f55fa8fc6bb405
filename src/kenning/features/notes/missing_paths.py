"""The paths that a file of rules names, and that have gone."""

from kenning.features.notes.library import Library
from kenning.model.ids import folders
from kenning.model.notes import ABSENT, Note
from kenning.model.patterns import Patterns, is_valid
from kenning.parse.knowledge.rule_files import folder_of
from kenning.text.lines import split_lines


def named_paths(library: Library, note: Note) -> dict[str, int]:
    """The paths of the workspace that a file of rules names, each with its line.

    One that is not there counts only if it was when the note was confirmed, or if its first folder is. Any other is
    likely to be an example, or no path at all.
    """
    once = {target for each in library.confirmations(note.id) for target in each.watched}
    found, inner = {}, library.inner.holding(note.path)
    for line, typed in note.paths:
        homes = dict.fromkeys(
            [folder_of(note.path), note.path[: note.path.rfind("/") + 1], inner.folder if inner else ""]
        )
        known = [home + typed for home in homes if library.exists(home + typed) or home + typed in once]
        likely = [home + typed for home in homes if library.exists(f"{home}{typed.partition('/')[0]}/")]
        for path in (known or likely)[:1]:
            found[path] = line
    return found


def missing_paths(library: Library, note: Note) -> dict[str, int]:
    """Those of `named_paths` that are not there, less those that git ignores or that a confirmation has accepted."""
    confirmations = library.confirmations(note.id)

    def is_missing(path: str) -> bool:
        if library.exists(path) or library.obstacle(path) or _is_ignored(library, path):
            return False
        return not any(each.watched.get(path) == ABSENT for each in confirmations)

    return {path: line for path, line in named_paths(library, note).items() if is_missing(path)}


def _is_ignored(library: Library, path: str) -> bool:
    """What a build makes is in no clone until then."""
    for folder in ("", *folders(path)):
        if library.versions.get(folder + ".gitignore"):
            lines = split_lines(library.snapshot.file_text(folder + ".gitignore"))
            if Patterns(filter(is_valid, lines)).cover(path.removeprefix(folder)):
                return True
    return False
