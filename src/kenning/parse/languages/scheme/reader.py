"""Reads Scheme's text into forms. It keeps no stack of its own calls, so any depth of nesting will do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<skipped>;[^\n]*|\A\#![/ ](?:(?:(?!\n\().)*?\n!\#|[^\n]*)|\#!(?:r[67]rs|(?:no-)?fold-case)|\#lang\ [^\n]*)
      | (?P<nested>\#\|)
      | (?P<prefix>\#;|\#?(?:,@|['`,]))
      | (?P<open>(?:\#\w*)?[(\[])
      | (?P<close>[)\]])
      | (?P<atom>"(?:\\.|[^"\\])*"|\#\\.[^\s()\[\]";]*|\#\{.*?\}\#|\|(?:\\.|[^|\\\n])*\||[^\s()\[\]";]+)
      | (?P<unclosed>".*)""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_BRACKET = re.compile(r"#\||\|#")
_ABBREVIATIONS = {
    "'": "quote",
    "`": "quasiquote",
    ",": "unquote",
    ",@": "unquote-splicing",
    "#'": "syntax",
    "#`": "quasisyntax",
    "#,": "unsyntax",
    "#,@": "unsyntax-splicing",
    "#;": "#;",
}
_NOT_A_SYMBOL = re.compile(r'["#]|[-+]?\.?\d[\d./e]*$|\.$')


@dataclass(eq=False, slots=True)
class Form:
    """An atom, or a list with the characters that it spans."""

    text: str
    """An atom's text, or how a list opens: `(`, or `#(` for a vector."""
    start: int
    stop: int
    items: list["Form"] = field(default_factory=list)
    is_list: bool = False

    @property
    def symbol(self) -> str:
        """Its name, if it is a symbol."""
        return "" if self.is_list or _NOT_A_SYMBOL.match(self.text) else self.text

    @property
    def head(self) -> str:
        """The symbol that it starts with, if it is such a list."""
        return self.items[0].symbol if self.items and self.text == "(" else ""

    @property
    def string(self) -> str:
        """Its text between the quotes, on one line, if it is a string."""
        return " ".join(self.text[1:-1].split()) if self.text.startswith('"') else ""


def read(text: str) -> tuple[list[Form], int | None]:
    """The forms in a text, and the offset of its first syntax error if it has one. What is left open is closed."""
    program = Form("(", 0, len(text), is_list=True)
    stack: list[tuple[Form, bool]] = [(program, False)]  # Each open list, and whether one more form ends it.
    errors, at = [], 0
    while match := _TOKEN.search(text, at):
        kind, token, at = match.lastgroup, match[0], match.end()
        if kind == "nested":
            at = _past_comment(text, match.start())
        elif kind == "open":
            stack.append((Form(token[:-1] + "(", match.start(), at, is_list=True), False))
        elif kind == "prefix":
            verb = Form(_ABBREVIATIONS[token], match.start(), at)
            stack.append((Form("(", match.start(), at, [verb], is_list=True), True))
        elif kind == "atom":
            _add(stack, Form(token, match.start(), at), at)
        elif kind == "close" and len(stack) > 1:
            _add(stack, stack.pop()[0], at)
        elif kind != "skipped":
            errors.append(match.start())
    errors += [form.start for form, _ in stack[1:2]]
    while len(stack) > 1:
        _add(stack, stack.pop()[0], len(text))
    return program.items, min(errors, default=None)


def tokens(forms: Sequence[Form]) -> Iterator[str]:
    """The tokens of some forms, with one kind of bracket, no abbreviation and no docstring."""
    pending: list[Form | None] = [*reversed(forms)]
    while pending:
        form = pending.pop()
        yield form.text if form else ")"
        if form and form.is_list:
            pending += [None, *(item for item in reversed(form.items) if item is not docstring(form))]


def docstring(form: Form) -> Form | None:
    """The string that opens a procedure's body, unless it is all of that body."""
    items = form.items
    is_procedure = len(items) > 3 and items[1].is_list and form.head in ("define", "define*", "define-public")
    return items[2] if is_procedure and items[2].text.startswith('"') else None


def _add(stack: list[tuple[Form, bool]], form: Form, stop: int) -> None:
    form.stop = stop
    while not (form.items and form.items[0].text == "#;"):
        holder, is_prefix = stack[-1]
        holder.items.append(form)
        if not is_prefix:
            return
        form = stack.pop()[0]
        form.stop = stop


def _past_comment(text: str, start: int) -> int:
    depth = 0
    for bracket in _COMMENT_BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "#|" else -1
        if not depth:
            return bracket.end()
    return len(text)
