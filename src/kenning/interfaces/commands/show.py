"""The command that shows the graph to people."""

import sys
from collections.abc import Iterator

from kenning.interfaces.command import Command, flag, positional, value
from kenning.workspace import Workspace


def _view(
    workspace: Workspace, id: str | None = None, port: int | None = None, open: bool = False
) -> Iterator[dict[str, str]]:
    import webbrowser
    from threading import Thread

    from kenning.interfaces.web.addresses import address_of
    from kenning.interfaces.web.server import Server

    with Server(workspace.root, port) as server:
        workspace.index()  # Here, where a terminal shows its progress, and not behind a blank page.
        if id and not id.endswith("/"):
            id = workspace.read(id, limit=1).items[0].id
        address = server.entrance(address_of(id) if id else "/")
        yield {"address": address}
        sys.stdout.flush()
        if open:  # In a thread, because the call waits for a browser that runs in the terminal.
            Thread(target=webbrowser.open, args=[server.secret.page_leading_to(address)], daemon=True).start()
        server.serve_forever()


COMMANDS = (
    Command(
        "view",
        "serve a read-only web page of the graph to this machine, and print its address",
        "kenning view income_tax --open",
        (
            positional("id", "the block or folder/ to start at", nargs="?"),
            value("--port", "N", "the port, or 0 for any; if left out, 7411, or any when that is taken", type=int),
            flag("--open", "open it in the browser"),
        ),
        lambda started: (each["address"] for each in started),
        bounded=False,
        run=_view,
        viewed=False,
    ),
)
