"""The protocol: each message goes to the session, on one thread of its own, in the order of arrival."""

import asyncio
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from kenning import __version__
from kenning.interfaces.lsp.lifecycle import Lifecycle
from kenning.interfaces.lsp.positions import Addresses, file_of
from kenning.interfaces.lsp.translation import Translator
from kenning.model.errors import KenningError, Refused
from kenning.workspace.editor import EditorSession

T = TypeVar("T")

_PAUSE_SECONDS = 0.3
"""Typing has paused, or a burst of saves has ended, after so long."""


class Server(LanguageServer):
    """Keeps the editor's diagnostics up to date, and runs its requests."""

    protocol: Lifecycle
    session: EditorSession
    addresses: Addresses
    translator: Translator

    def __init__(self, folder: str) -> None:
        # Whole texts, because pygls applies a partial change at the wrong line after a form feed.
        super().__init__("kenning", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=Lifecycle)
        self._folder = folder
        self._worker = ThreadPoolExecutor(1)
        self._stop = threading.Event()
        self._watcher: threading.Thread | None = None
        self._pause: asyncio.Task[None] | None = None
        self._held_until = 0.0
        self._complaint = ""
        self._published: dict[str, list[lsp.Diagnostic]] = {}

    def begin(self, params: lsp.InitializeParams) -> None:
        """Open the workspace that the editor has open, or else the command's."""
        uri = params.workspace_folders[0].uri if params.workspace_folders else params.root_uri
        encoding = lsp.PositionEncodingKind(self.workspace.position_encoding or "utf-16").value
        folder = (uri and file_of(uri)) or self._folder
        try:
            self.session = EditorSession(folder, self._unless_ended)
        except KenningError as error:
            raise _failure(error) from error
        self.addresses = Addresses(self.session.root, folder)
        self.translator = Translator(self.addresses, encoding)

    def follow(self) -> None:
        """Start indexing, and watching for what other programs write."""
        loop = asyncio.get_running_loop()

        def complain(reason: str) -> None:
            loop.call_soon_threadsafe(self.complain, reason)

        warnings.showwarning = lambda message, *_: complain(str(message))
        self.tell(self.session.catch_up)
        self._watcher = threading.Thread(target=self._watch, args=(loop, complain), daemon=True)
        self._watcher.start()

    def end(self) -> None:
        """Record what has just been saved, and stop the threads."""
        self._stop.set()
        self._worker.shutdown()
        if self._watcher:
            self._watcher.join()
            with suppress(KenningError):
                self.session.record_saves()

    def tell(self, event: Callable[[], object]) -> None:
        """Pass on what has happened in the editor, and judge the open files at the next pause."""
        loop = asyncio.get_running_loop()
        loop.run_in_executor(self._worker, event).add_done_callback(self._report)
        if self._pause:
            self._pause.cancel()
        self._pause = loop.create_task(self._after_pause())

    def hold(self, seconds: float = _PAUSE_SECONDS) -> None:
        """Put off catching up while the editor writes, or else one rename would be recorded as several changes."""
        self._held_until = asyncio.get_running_loop().time() + seconds

    async def ask(self, uri: str, question: Callable[[str], T | None]) -> T | None:
        """Answer a request about a file, unless it is not in the graph. A failure is shown once, not at each hover."""
        path = self.addresses.path(uri)
        try:
            return await self._run(partial(question, path)) if path else None
        except KenningError as error:
            self.complain(str(error))
            return None

    async def do(self, job: Callable[[], T]) -> T:
        """Run a command that the user gave."""
        try:
            return await self._run(job)
        except KenningError as error:
            raise _failure(error) from error
        finally:
            self._wake()

    def say(self, message: str, kind: lsp.MessageType = lsp.MessageType.Info) -> None:
        """Show the user a message."""
        self.window_show_message(lsp.ShowMessageParams(kind, unlinked(message)))

    def complain(self, reason: str) -> None:
        """Warn of a thing, unless it was the last to be warned of."""
        if reason != self._complaint:
            self._complaint = reason
            self.say(f"Kenning: {reason}", lsp.MessageType.Warning)

    def _unless_ended(self, stage: str, done: int, total: int) -> None:
        """Cuts a catch-up short, so that the server does not outlive its editor to finish a first index."""
        if self._stop.is_set():
            raise Refused("the editor has left")

    async def _run(self, job: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        while (left := self._held_until - loop.time()) > 0:
            await asyncio.sleep(min(left, _PAUSE_SECONDS))
        return await loop.run_in_executor(self._worker, job)

    async def _after_pause(self) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        # The session takes its news as told, so from here on a keystroke must not cancel this.
        asyncio.ensure_future(self._publish()).add_done_callback(self._report)

    async def _publish(self) -> None:
        if not (news := await self._run(self.session.news)):
            return
        translate = self.translator.diagnostic
        now = {self.addresses.uri(path): list(map(translate, found)) for path, found in news.diagnostics.items()}
        for uri in self._published | now:
            if self._published.get(uri) != now.get(uri):
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, now.get(uri, [])))
        self._published = now
        for message in news.messages:
            self.say(message)
        self.protocol.notify("$/kenning/changed", {})
        if news.saved:
            workspace = self.client_capabilities.workspace
            if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
                self.workspace_code_lens_refresh(None)

    def _report(self, done: "asyncio.Future[Any]") -> None:
        error = None if done.cancelled() else done.exception()
        if isinstance(error, KenningError | OSError):
            self.complain(str(error))
        elif error:
            raise error

    def _wake(self) -> None:
        if not self._pause or self._pause.done():
            self._pause = asyncio.get_running_loop().create_task(self._after_pause())

    def _watch(self, loop: asyncio.AbstractEventLoop, complain: Callable[[str], None]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            for _ in self.session.wakeups(self._stop, complain):
                loop.call_soon_threadsafe(self._wake)


def unlinked(message: str) -> str:
    """VS Code makes a link of `[words](command:...)` in a message, and a repository could name a file so."""
    return message.replace("](", "] (")


def _failure(error: KenningError) -> JsonRpcException:
    return JsonRpcException(unlinked(str(error)), lsp.LSPErrorCodes.RequestFailed.value, {"error": error.code})
