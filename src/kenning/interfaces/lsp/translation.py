"""The session's plain data, in the protocol's types."""

import re
from dataclasses import asdict, dataclass
from functools import lru_cache, partial

from lsprotocol import types as lsp

from kenning.interfaces.lsp.positions import Addresses, Positions
from kenning.model.blocks import Kind
from kenning.workspace.editor import (
    Completions,
    Cursor,
    Diagnostic,
    EditorAction,
    Extent,
    Labelled,
    Lens,
    LensPart,
    Sidebar,
    Tooltip,
    Urgency,
    Verb,
)

OPEN = "kenning.open"
COMMANDS = {Verb.CONFIRM: "kenning.confirm", Verb.REANCHOR: "kenning.reanchor", Verb.NEW_NOTE: "kenning.newNote"}
_SEVERITIES = {
    Urgency.ERROR: lsp.DiagnosticSeverity.Error,
    Urgency.WARNING: lsp.DiagnosticSeverity.Warning,
    Urgency.INFORMATION: lsp.DiagnosticSeverity.Information,
}
_KINDS = {
    Kind.FILE: lsp.CompletionItemKind.File,
    Kind.CLASS: lsp.CompletionItemKind.Class,
    Kind.FUNCTION: lsp.CompletionItemKind.Function,
    Kind.METHOD: lsp.CompletionItemKind.Method,
    Kind.VARIABLE: lsp.CompletionItemKind.Variable,
}


@dataclass(frozen=True)
class ListEntry:
    """A line of what the command `kenning.list` answers."""

    label: str
    location: lsp.Location


class Translator:
    """For one editor, with its spelling of URIs and its unit of columns."""

    def __init__(self, addresses: Addresses, encoding: str) -> None:
        self._addresses = addresses
        self._positions = lru_cache(maxsize=8)(partial(Positions, encoding=encoding))

    def cursor(self, position: lsp.Position) -> Cursor:
        """A position, for the session."""
        return lambda text: self._positions(text).offset(position)

    def location(self, extent: Extent) -> lsp.Location:
        """A span of a file."""
        return lsp.Location(self._addresses.uri(extent.path), self._range(extent))

    def entry(self, entry: Labelled) -> ListEntry:
        """A line of a lens's list."""
        return ListEntry(entry.label, self.location(entry.extent))

    def diagnostic(self, found: Diagnostic) -> lsp.Diagnostic:
        """A diagnostic, with a way to the note that it is about."""
        related = None
        if found.related:
            related = [lsp.DiagnosticRelatedInformation(self.location(found.related.extent), found.related.label)]
        where, severity = self._range(found.extent), _SEVERITIES[found.severity]
        return lsp.Diagnostic(where, found.message, severity, found.code, source="kenning", related_information=related)

    def action(self, action: EditorAction) -> lsp.CodeAction:
        """One that mends a diagnostic is a quick fix."""
        command = lsp.Command(action.title, COMMANDS[action.verb], arguments=list(action.arguments))
        if not action.mends:
            return lsp.CodeAction(action.title, command=command)
        return lsp.CodeAction(
            action.title, lsp.CodeActionKind.QuickFix, [self.diagnostic(action.mends)], command=command
        )

    def lens(self, lens: Lens) -> lsp.CodeLens:
        """A history lens carries what it takes to resolve it."""
        command = lens_command(lens.title, lens.block_id, lens.part) if lens.title else None
        data = [self._addresses.uri(lens.extent.path), lens.block_id] if lens.part is LensPart.HISTORY else None
        return lsp.CodeLens(self._range(lens.extent), command, data)

    def completions(self, found: Completions) -> lsp.CompletionList:
        """They have been matched and sorted by rules that the editor does not know, so it must not do either again."""
        items = [
            lsp.CompletionItem(
                block.id,
                kind=_KINDS.get(block.kind, lsp.CompletionItemKind.Reference),
                detail=block.signature or block.name,
                filter_text=f"{found.typed} {block.id}",
                sort_text=f"{rank:03}",
                text_edit=lsp.TextEdit(self._range(found.extent), block.id),
            )
            for rank, block in enumerate(found.blocks)
        ]
        return lsp.CompletionList(is_incomplete=True, items=items)

    def sidebar(self, root: str, found: Sidebar) -> dict[str, object]:
        """What the command `kenning.overview` answers."""
        stale = [
            {"id": note.id, "title": note.title, "why": note.why, "uri": self._addresses.uri(note.path)}
            for note in found.stale
        ]
        return {"root": root, "stale": stale, "drafts": [asdict(draft) for draft in found.drafts]}

    def _range(self, extent: Extent) -> lsp.Range:
        positions = self._positions(extent.text)
        return lsp.Range(positions.position(extent.span.begin), positions.position(extent.span.stop))


def lens_command(title: str, block_id: str, part: LensPart) -> lsp.Command:
    """What a click on a lens runs."""
    return lsp.Command(title, OPEN, arguments=[block_id, part.value])


def hover(tooltips: list[Tooltip], markdown: bool) -> lsp.Hover:
    """In Markdown, if the editor shows that."""
    if markdown:
        marked = ([f"**{_literal(each.title)}**", *map(_literal, filter(None, each.lines))] for each in tooltips)
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n---\n\n".join(map("  \n".join, marked))))
    plain = ("\n".join(filter(None, (each.title, *each.lines))) for each in tooltips)
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, "\n\n".join(plain)))


def _literal(text: str) -> str:
    """A note's text stays text: it cannot show an image, a link or a heading that poses as a verdict."""
    return re.sub(r"[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]", r"\\\g<0>", " ".join(text.split()))
