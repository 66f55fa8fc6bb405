"""How bubblewrap is found and started. It runs outside the sandbox, so the repository must have no say in either."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from typing import BinaryIO

from kenning.model.errors import Refused
from kenning.worktree.files import is_in

WALLS = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1")
"""With a session of its own, a command cannot type into the user's terminal."""
SHELL = ("/bin/sh", "-c", '(exec "$@"); exit $?', "kenning")
"""As the first process, the shell reaps orphans, and its exit ends them all. It also reports a missing program."""


class NoSandbox(Refused):
    """Bubblewrap is missing, or cannot work here."""

    code = "no-sandbox"

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"there is no sandbox: {cause}. Install bubblewrap (`apt install bubblewrap`, or from conda-forge) on a"
            " Linux that allows user namespaces, or add --unconfined to run with all of your own access"
        )


def program(root: str) -> str:
    """The first `bwrap` on the PATH that the workspace does not supply."""
    folders = (each for each in os.get_exec_path() if os.path.isabs(each) and not is_in(os.path.realpath(each), root))
    for found in filter(None, (shutil.which("bwrap", path=folder) for folder in folders)):
        if not is_in(os.path.realpath(found), root):
            return found
    raise NoSandbox("bwrap is not on the PATH, outside the workspace")


def variables(environment: Mapping[str, str]) -> Iterable[str]:
    """The words that set them inside. In bubblewrap's own environment, `LD_PRELOAD` would act outside."""
    return (word for name, value in environment.items() for word in ("--setenv", name, value))


def unlisted(words: Iterable[str]) -> BinaryIO:
    """A file for `--args`. Unlike a command line, other users cannot read it."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    file.write(b"".join(os.fsencode(word) + b"\0" for word in words))
    file.seek(0)
    return file
