"""Which files a model may hand to a command."""

import os
from collections.abc import Sequence

from kenning.features.memory.documents import files_in
from kenning.model.errors import Refused
from kenning.model.ids import file_id
from kenning.worktree.files import is_in
from kenning.worktree.location import Location
from kenning.worktree.scan import scan


def check_offered(location: Location, files: Sequence[str], are_quoted: bool) -> None:
    """Refuse a file that is not the workspace's and, if their texts can then be read, one that git ignores."""
    for file in files:
        _refuse_foreign(location, file)
    if files and are_quoted:
        _refuse_ignored(location, files)


def _refuse_foreign(location: Location, file: str) -> None:
    """Git's own files and the store are not the workspace's, though they lie in its folder."""
    real = os.path.realpath(os.path.expanduser(file))
    is_private = ".git" in real.removeprefix(location.root).lower().split(os.sep)
    if not is_in(real, location.root) or is_in(real, location.store) or is_private:
        raise Refused(f"{file} is not a file of the workspace; the user can give it at the command line")


def _refuse_ignored(location: Location, sources: Sequence[str]) -> None:
    """People keep private files from a repository by having git ignore them."""
    listed = scan(location, ()).stamps
    for file in (file for source in sources for file in (files_in(source) if os.path.isdir(source) else [source])):
        path = file_id(os.path.relpath(os.path.realpath(file), location.root).replace(os.sep, "/"))
        if os.path.isfile(file) and path not in listed:
            advice = "name other files, or ask the user to give it at the command line"
            raise Refused(f"{path} is ignored by git, or lies in another repository; {advice}")
