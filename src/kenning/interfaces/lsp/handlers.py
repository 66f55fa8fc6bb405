"""Which message goes to which operation of the session."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from kenning.interfaces.lsp.server import Server, unlinked
from kenning.interfaces.lsp.translation import COMMANDS, OPEN, ListEntry, hover, lens_command
from kenning.workspace.editor import Cursor, Extent, LensPart, Verb, is_prose

T = TypeVar("T")
_AtCursor = lsp.HoverParams | lsp.DefinitionParams | lsp.ReferenceParams | lsp.CompletionParams

_WRITING_SECONDS = 2
"""An editor that says it is about to write has so long to say that it has."""
_TRIGGERS = ("[", ":", "#", "/", "`")
_ANY_FILE = lsp.FileOperationRegistrationOptions([lsp.FileOperationFilter(lsp.FileOperationPattern("**/*"), "file")])


def serve(folder: str) -> int:
    """Serve one editor on standard input and output until it leaves, and return the exit code."""
    # pygls logs a traceback for each refusal, which the editor has been told of in words.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(
        lambda record: not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
    )
    server = Server(folder)
    for register in (_events, _lenses, _requests, _commands):
        register(server)
    try:
        server.start_io()
    finally:
        server.end()
    return server.protocol.exit_code


def _events(server: Server) -> None:
    @server.feature(lsp.INITIALIZE)
    def initialize(params: lsp.InitializeParams) -> None:
        server.begin(params)

    @server.feature(lsp.INITIALIZED)
    def initialized(_: lsp.InitializedParams) -> None:
        server.follow()

    def changed(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if path := server.addresses.opened(uri):
            server.tell(partial(server.session.change, path, server.workspace.get_text_document(uri).source))

    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(changed)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(changed)

    def writing(_: lsp.WillSaveTextDocumentParams | lsp.RenameFilesParams) -> None:
        server.hold(_WRITING_SECONDS)

    server.feature(lsp.TEXT_DOCUMENT_WILL_SAVE)(writing)
    server.feature(lsp.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)(writing)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        server.hold()
        if path := server.addresses.path(params.text_document.uri):
            server.tell(partial(server.session.save, path))

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        if path := server.addresses.path(params.text_document.uri):
            server.tell(partial(server.session.close, path))

    @server.feature(lsp.WORKSPACE_DID_RENAME_FILES, _ANY_FILE)
    def renamed(params: lsp.RenameFilesParams) -> None:
        server.hold()
        paths = ((server.addresses.path(each.old_uri), server.addresses.path(each.new_uri)) for each in params.files)
        if moves := {old: new for old, new in paths if old and new}:
            server.tell(partial(server.session.rename, moves))


def _lenses(server: Server) -> None:
    turn = asyncio.Lock()  # Some editors resolve all of a file's lenses at once, and a hover must not wait for them.

    @server.feature(lsp.TEXT_DOCUMENT_CODE_LENS, lsp.CodeLensOptions(resolve_provider=True))
    async def lens(params: lsp.CodeLensParams) -> list[lsp.CodeLens] | None:
        found = await server.ask(params.text_document.uri, server.session.lenses)
        return None if found is None else list(map(server.translator.lens, found))

    @server.feature(lsp.CODE_LENS_RESOLVE)
    async def resolve(lens: lsp.CodeLens) -> lsp.CodeLens:
        if lens.data and not lens.command:
            uri, block_id = lens.data
            async with turn:
                title = await server.ask(uri, partial(server.session.last_change, block_id=block_id))
            lens.command = lens_command(title or "history", block_id, LensPart.HISTORY)
        return lens


def _requests(server: Server) -> None:
    async def at_cursor(params: _AtCursor, question: Callable[[str, Cursor], T | None]) -> T | None:
        cursor = server.translator.cursor(params.position)
        return await server.ask(params.text_document.uri, lambda path: question(path, cursor))

    def locations(found: list[Extent] | None) -> list[lsp.Location] | None:
        return None if found is None else list(map(server.translator.location, found))

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hovered(params: lsp.HoverParams) -> lsp.Hover | None:
        document = server.client_capabilities.text_document
        markdown = lsp.MarkupKind.Markdown in ((document and document.hover and document.hover.content_format) or ())
        tooltips = await at_cursor(params, server.session.hover)
        return hover(tooltips, markdown) if tooltips else None

    @server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
        return locations(await at_cursor(params, server.session.definitions))

    @server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
    async def references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
        find = partial(server.session.references, with_declaration=params.context.include_declaration)
        return locations(await at_cursor(params, find))

    @server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=_TRIGGERS))
    async def complete(params: lsp.CompletionParams) -> lsp.CompletionList | None:
        if not is_prose(params.text_document.uri):  # In code this comes at each keystroke, and is worth no catch-up.
            return None
        found = await at_cursor(params, server.session.complete)
        return server.translator.completions(found) if found else None

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION)
    async def act(params: lsp.CodeActionParams) -> Sequence[lsp.CodeAction | lsp.Command] | None:
        only, document = params.context.only, server.client_capabilities.text_document
        if only and lsp.CodeActionKind.QuickFix not in only:  # Editors ask for other kinds at each save, and wait.
            return None
        start, end = map(server.translator.cursor, (params.range.start, params.range.end))
        found = await server.ask(params.text_document.uri, partial(server.session.actions, start=start, end=end))
        wanted = [server.translator.action(each) for each in found or () if each.mends or not only]
        if document and document.code_action and document.code_action.code_action_literal_support:
            return wanted
        return [each.command for each in wanted if each.command]


def _commands(server: Server) -> None:
    @server.command(COMMANDS[Verb.CONFIRM])
    async def confirm(name: str) -> None:
        await server.do(partial(server.session.confirm, name))

    @server.command(COMMANDS[Verb.REANCHOR])
    async def reanchor(name: str, old: str, new: str) -> None:
        await server.do(partial(server.session.reanchor, name, old, new))

    @server.command(COMMANDS[Verb.NEW_NOTE])
    async def new_note(kind: str, anchor: str) -> str:
        path = await server.do(partial(server.session.new_note, kind, anchor))
        uri = server.addresses.uri(path)
        await _show(server, uri)
        return uri

    @server.command("kenning.overview")
    async def listed() -> dict[str, Any]:
        return server.translator.sidebar(server.session.root, await server.do(server.session.overview))

    @server.command("kenning.list")
    async def entries(block_id: str, part: LensPart) -> list[ListEntry]:
        return list(map(server.translator.entry, await server.do(partial(server.session.entries, block_id, part))))

    @server.command(OPEN)
    async def open_list(block_id: str, part: LensPart) -> None:
        found = await entries(block_id, part)
        if len(found) > 1 or part is LensPart.HISTORY:
            choices = [lsp.MessageActionItem(each.label) for each in found]
            question = lsp.ShowMessageRequestParams(lsp.MessageType.Info, unlinked(f"{block_id}: {part}"), choices)
            chosen = await server.window_show_message_request_async(question)
            found = [each for each in found if chosen and each.label == chosen.title]
        if found:
            await _show(server, found[0].location.uri, found[0].location.range)


async def _show(server: Server, uri: str, selection: lsp.Range | None = None) -> None:
    """Open a file in the editor, or say which it is if the editor cannot be asked to."""
    window = server.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        with suppress(JsonRpcException):
            await server.window_show_document_async(lsp.ShowDocumentParams(uri, take_focus=True, selection=selection))
            return
    server.say(f"Kenning: see {server.addresses.path(uri)}:{selection.start.line + 1 if selection else 1}")
