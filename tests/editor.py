"""An editor for tests: pygls's own client, talking to the installed `kenning lsp`."""

import asyncio
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter
from repository import KENNING

PATIENCE = 60
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@contextmanager
def editing(root, encoding="utf-16"):
    editor = Editor(root, encoding)
    try:
        yield editor
    finally:
        editor.leave()


def _converter():
    """pygls's own takes every code action that has a command for a bare command."""
    converter = default_converter()
    converter.register_structure_hook(
        lsp.Command | lsp.CodeAction, lambda data, _: converter.structure(data, lsp.CodeAction)
    )
    return converter


class Editor:
    def __init__(self, root, encoding):
        self.root, self.encoding = root, encoding
        self.texts, self.diagnostics, self.messages, self.shown, self.choices = {}, {}, [], [], []
        self._loop = asyncio.new_event_loop()
        self.client = client = LanguageClient("test", "1", converter_factory=_converter)

        @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.diagnostics[self.path(params.uri)] = list(params.diagnostics)

        @client.feature(lsp.WINDOW_SHOW_MESSAGE)
        def said(params):
            self.messages.append(params.message)

        @client.feature(lsp.WINDOW_SHOW_MESSAGE_REQUEST)
        def choose_the_last(params):
            self.choices = [each.title for each in params.actions]
            return params.actions[-1]

        @client.feature(lsp.WINDOW_SHOW_DOCUMENT)
        def show(params):
            self.shown.append(self.path(params.uri))
            return lsp.ShowDocumentResult(True)

        capabilities = lsp.ClientCapabilities(
            general=lsp.GeneralClientCapabilities(position_encodings=[encoding]),
            window=lsp.WindowClientCapabilities(show_document=lsp.ShowDocumentClientCapabilities(True)),
            text_document=lsp.TextDocumentClientCapabilities(
                hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
                code_action=lsp.CodeActionClientCapabilities(
                    code_action_literal_support=lsp.ClientCodeActionLiteralOptions(lsp.ClientCodeActionKindOptions([]))
                ),
            ),
        )
        self._wait(client.start_io(KENNING, "lsp", cwd=root.parent))
        started = self._wait(client.initialize_async(lsp.InitializeParams(capabilities, root_uri=root.as_uri())))
        assert started.capabilities.position_encoding == encoding
        client.initialized(lsp.InitializedParams())

    def leave(self):
        self._wait(self.client.shutdown_async(None))
        self.client.exit(None)
        self._wait(self.client.stop())
        self._loop.close()

    def uri(self, path):
        return (self.root / path).as_uri()

    def path(self, uri):
        return Path(unquote(uri.removeprefix("file://"))).relative_to(self.root).as_posix()

    def open(self, *paths):
        for path in paths:
            self.texts[path] = (self.root / path).read_bytes().decode("utf-8-sig")
            item = lsp.TextDocumentItem(self.uri(path), "", 1, self.texts[path])
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def type(self, path, old, new):
        assert old in self.texts[path]
        self.texts[path] = self.texts[path].replace(old, new)
        change = lsp.TextDocumentContentChangeWholeDocument(self.texts[path])
        document = lsp.VersionedTextDocumentIdentifier(2, self.uri(path))
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    def save(self, *paths):
        for path in paths:
            (self.root / path).write_bytes(self.texts[path].encode())
            self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(self._document(path)))

    def close(self, *paths):
        for path in paths or list(self.texts):
            del self.texts[path]
            self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self._document(path)))

    def rename(self, old, new):
        """As VS Code does it: the file's lenses are asked for before the server hears that it was renamed."""
        params = lsp.RenameFilesParams([lsp.FileRename(self.uri(old), self.uri(new))])
        self._wait(self.client.workspace_will_rename_files_async(params))
        (self.root / old).rename(self.root / new)
        lenses = self.client.text_document_code_lens(lsp.CodeLensParams(self._document(new)))
        self._wait(asyncio.sleep(0.1))
        self.client.workspace_did_rename_files(params)
        self.until(lenses.done)

    def until(self, condition):
        """Listen to the server until something is so, and return it."""

        async def listen():
            while not (found := condition()):
                await asyncio.sleep(0.01)
            return found

        try:
            return self._wait(listen())
        except TimeoutError:
            raise AssertionError(f"waited in vain, with {self.diagnostics} and {self.messages}") from None

    def marks(self, path):
        """The code and the marked text of each diagnostic in a file."""
        return [(each.code, self.cut(path, each.range)) for each in self.diagnostics.get(path, ())]

    def expect(self, path, *marks):
        self.until(lambda: path in self.diagnostics and self.marks(path) == list(marks))
        return [each.message for each in self.diagnostics[path]]

    def cut(self, path, range):
        codec, size = UNITS[self.encoding]
        line = self._text(path).split("\n")[range.start.line].encode(codec)
        return line[range.start.character * size : range.end.character * size].decode(codec)

    def at(self, path, before, after=""):
        """The place between two strings."""
        codec, size = UNITS[self.encoding]
        lines = (self._text(path).partition(before + after)[0] + before).split("\n")
        assert before + after in self._text(path)
        return {
            "text_document": self._document(path),
            "position": lsp.Position(len(lines) - 1, len(lines[-1].encode(codec)) // size),
        }

    def lenses(self, path):
        """By the text of its line, the commands of each lens."""
        found = {}
        for lens in (
            self._wait(self.client.text_document_code_lens_async(lsp.CodeLensParams(self._document(path)))) or ()
        ):
            command = lens.command or self._wait(self.client.code_lens_resolve_async(lens)).command
            found.setdefault(self._text(path).split("\n")[lens.range.start.line].strip(), []).append(command)
        return found

    def hover(self, *place):
        found = self._wait(self.client.text_document_hover_async(lsp.HoverParams(**self.at(*place))))
        return found and found.contents.value

    def definitions(self, *place):
        return self._places(self.client.text_document_definition_async(lsp.DefinitionParams(**self.at(*place))))

    def references(self, *place):
        params = lsp.ReferenceParams(context=lsp.ReferenceContext(False), **self.at(*place))
        return self._places(self.client.text_document_references_async(params))

    def completions(self, path, before):
        """Each id that is offered, with the text that it would replace."""
        found = self._wait(self.client.text_document_completion_async(lsp.CompletionParams(**self.at(path, before))))
        return found and {each.text_edit.new_text: self.cut(path, each.text_edit.range) for each in found.items}

    def actions(self, *place):
        document, position = self.at(*place).values()
        params = lsp.CodeActionParams(document, lsp.Range(position, position), lsp.CodeActionContext([]))
        return {each.title: each.command for each in self._wait(self.client.text_document_code_action_async(params))}

    def run(self, command):
        return self.execute(command.command, *command.arguments)

    def execute(self, name, *arguments):
        return self._wait(self.client.workspace_execute_command_async(lsp.ExecuteCommandParams(name, list(arguments))))

    def _places(self, request):
        paths = ((self.path(each.uri), each.range) for each in self._wait(request) or ())
        return [(path, self.cut(path, range)) for path, range in paths]

    def _text(self, path):
        return self.texts.get(path) or (self.root / path).read_bytes().decode("utf-8-sig")

    def _document(self, path):
        return lsp.TextDocumentIdentifier(self.uri(path))

    def _wait(self, coroutine):
        return self._loop.run_until_complete(asyncio.wait_for(coroutine, PATIENCE))
