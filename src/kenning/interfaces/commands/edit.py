"""The command that serves editors."""

from collections.abc import Iterator

from kenning.interfaces.command import Command
from kenning.workspace import Workspace


def _lsp(workspace: Workspace) -> Iterator[str]:
    from kenning.interfaces.lsp.handlers import serve

    serve(workspace.root)
    return iter(())


COMMANDS = (
    Command(
        "lsp",
        "serve the Language Server Protocol on standard input and output",
        "kenning lsp",
        (),
        iter,
        bounded=False,
        run=_lsp,
        viewed=False,
    ),
)
