"""The commands that serve many requests: batches, and the servers for agents, editors and browsers."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from kenning.interfaces.command import (
    Access,
    Command,
    Commands,
    Takes,
    flag,
    positional,
    value,
)

if TYPE_CHECKING:
    from kenning.interfaces.batch import Replies
    from kenning.workspace import Workspace


def _mcp(folder: str, commands: Commands, allow_run: bool = False) -> Iterator[str]:
    from kenning.interfaces.mcp.server import serve

    serve(folder, commands, allow_run)
    return iter(())  # A stream of nothing prints nothing, even with --json.


def _batch(workspace: Workspace, **arguments: Any) -> Replies:
    from kenning.interfaces.batch import batch

    return batch(workspace, **arguments)


def _lsp(workspace: Workspace, stdio: bool = True) -> NoReturn:
    from kenning.interfaces.lsp.handlers import serve

    sys.exit(serve(workspace.root))


def _view(
    workspace: Workspace, id: str | None = None, port: int | None = None, open: bool = False
) -> Iterator[dict[str, str]]:
    import webbrowser
    from threading import Thread

    from kenning.interfaces.web.addresses import address_of
    from kenning.interfaces.web.server import PageServer

    with PageServer(workspace.root, port) as server:
        workspace.index()  # Here, where a terminal shows its progress, and not behind a blank page.
        if id and not id.endswith("/"):
            id = workspace.read(id, limit=1).items[0].id
        address = server.entrance(address_of(id) if id else "/")
        yield {"address": address}
        sys.stdout.flush()
        if open:  # In a thread, because the call waits for a browser that runs in the terminal.
            Thread(target=webbrowser.open, args=[server.secret.page_leading_to(address)], daemon=True).start()
        with server.workspace.watch(buffer=1):  # Then no page has to scan the work tree.
            server.serve_forever()


COMMANDS = (
    Command(
        "batch",
        "answer many reads on one snapshot; exits 1 if any of them fails",
        "kenning batch 'refs income_tax' 'read round_cents'",
        (positional("requests", "a command line; standard input has one a line", nargs="*", default=["-"]),),
        lambda replies: replies.lines(),
        Access.READS,
        dispatches=True,
        bounded=False,
        run=_batch,
    ),
    Command(
        "mcp",
        "serve the Model Context Protocol on standard input and output",
        "kenning mcp",
        (flag("--allow-run", "let the agent run code, in the sandbox"),),
        iter,
        Access.USER,
        dispatches=True,
        bounded=False,
        run=_mcp,
        roams=True,
        viewed=False,
    ),
    Command(
        "lsp",
        "serve the Language Server Protocol on standard input and output",
        "kenning lsp",
        (flag("--stdio", "changes nothing; some editors add it"),),
        iter,
        Access.USER,
        bounded=False,
        run=_lsp,
        viewed=False,
    ),
    Command(
        "view",
        "serve a read-only web page of the graph to this machine, and print its address",
        "kenning view income_tax --open",
        (
            positional("id", "the block or folder/ to start at", Takes.ID, nargs="?"),
            value("--port", "N", "the port, or 0 for any; if left out, 7411, or any when that is taken", type=int),
            flag("--open", "open it in the browser"),
        ),
        lambda started: (each["address"] for each in started),
        Access.USER,
        bounded=False,
        run=_view,
        viewed=False,
    ),
)
