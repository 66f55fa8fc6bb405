"""The command that serves editors."""

import sys
from typing import NoReturn

from kenning.interfaces.command import Command, flag
from kenning.workspace import Workspace


def _lsp(workspace: Workspace, stdio: bool = True) -> NoReturn:
    from kenning.interfaces.lsp.handlers import serve

    sys.exit(serve(workspace.root))  # Standard output has been closed, so there is no answer to print.


COMMANDS = (
    Command(
        "lsp",
        "serve the Language Server Protocol on standard input and output",
        "kenning lsp",
        (flag("--stdio", "changes nothing; some editors add it"),),
        iter,
        bounded=False,
        run=_lsp,
        viewed=False,
    ),
)
