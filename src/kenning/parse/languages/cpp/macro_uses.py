"""Finds the macros that break a declaration's grammar, as in `class API Cart` or `int size() LOCKS(mutex);`.

A declaration needs one type and one name. Words beyond those are taken for macros, first those in capitals.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_MACRO = re.compile(rb"[A-Z_][A-Z0-9_]{2,}|__\w+|Test")
_TOKEN = re.compile(rb"operator\b\s*(?:\(\s*\))?[^(;]*|~?\w+|::\s*~?|\[\[.{0,500}?\]\]|\S")
_PAIRS = {b"(": re.compile(rb"[()]"), b"{": re.compile(rb"[{}]"), b"<": re.compile(rb"[<>;{]")}
_RECORDS = {b"class", b"struct", b"union"}
_ACCESS = {b"public", b"protected", b"private"}
_OPENERS = {
    *(*_RECORDS, *_ACCESS, b"enum", b"namespace", b"template", b"typedef", b"using", b"extern", b"static"),
    *(b"inline", b"virtual", b"explicit", b"friend", b"constexpr", b"mutable", b"typename"),
}
_QUALIFIERS = {b"const", b"volatile", b"noexcept", b"throw", b"override", b"final"}
_PRIMITIVES = {b"unsigned", b"signed", b"long", b"short", b"int", b"char", b"double"}
_ENDS_OF_HEAD = {b"=", b":", b",", b"[", b"-"}

Mask = tuple[int, int, bytes]
"""Where a macro starts and stops, and what to write in its place."""


@dataclass(slots=True)
class _Word:
    text: bytes
    start: int
    stop: int
    arguments: int = 0
    """Where the parentheses after it start, if it has any."""

    @property
    def is_macro(self) -> bool:
        return bool(_MACRO.fullmatch(self.text)) and (self.text != b"Test" or bool(self.arguments))


def stray_macros(code: bytes) -> Iterator[Mask]:
    """The macros to mask in code that has no comments, literals or directives. Function bodies are skipped."""
    words: list[_Word] = []
    in_record = [False]
    at = 0
    while match := _TOKEN.search(code, at):
        token, at = match[0], match.end()
        if token not in b";{}" and not (token == b":" and words and words[-1].text in _ACCESS):
            at = _extend(words, match, code)
            continue
        head = words[: next((place for place, word in enumerate(words) if word.text in _ENDS_OF_HEAD), None)]
        is_record = token == b"{" and _opens_record(words, head)
        yield from _masks(head, token, is_record, in_record[-1])
        if token == b"}":
            in_record = in_record[:-1] or [False]
        elif is_record or (token == b"{" and _opens_namespace(words)):
            in_record.append(is_record)
        elif token == b"{":
            at = _closed(code, match.start())
        words = []
    yield from _masks(words, b"}", False, False)


def _extend(words: list[_Word], match: re.Match[bytes], code: bytes) -> int:
    """Add a token to a statement, and return where the next one may start."""
    token, last = match[0], words[-1] if words else None
    stop = _closed(code, match.start()) if token in (b"(", b"<") else match.end()
    if last and token == b"(" and not last.arguments:
        last.arguments, last.stop = match.start(), stop
    elif last and last.text not in _OPENERS and (token.startswith(b"::") or last.text.endswith(b"::")):
        last.text, last.stop = last.text + token.rstrip(b"~ \t\n"), stop
    elif token not in b'*&"(<' and not token.startswith(b"[["):
        words.append(_Word(token, match.start(), stop))
    return stop


def _closed(code: bytes, start: int) -> int:
    """Just past the bracket that closes the one at `start`. A `<` that is never closed is an operator."""
    opening, depth = code[start : start + 1], 0
    for match in _PAIRS[opening].finditer(code, start):
        if opening == b"<" and match[0] in b";{":
            return start + 1
        depth += 1 if match[0] == opening else -1
        if not depth:
            return match.end()
    return len(code)


def _opens_record(words: list[_Word], head: list[_Word]) -> bool:
    texts = {word.text for word in words}
    is_function = any(word.arguments and not word.is_macro for word in head)
    return bool(texts & _RECORDS) and not texts & {b"=", b"enum"} and not is_function


def _opens_namespace(words: list[_Word]) -> bool:
    return any(word.text == b"namespace" for word in words) or (bool(words) and words[-1].text == b"extern")


def _masks(head: list[_Word], end: bytes, is_record: bool, in_record: bool) -> Iterator[Mask]:
    if in_record and len(head) == 1 and head[0].is_macro and b"_" in head[0].text and end == b";":
        yield head[0].start, head[0].stop, b""  # It declares members, as `MOCK_METHOD(...)` does.
    opener = next((place for place, word in enumerate(head) if word.text in _OPENERS), len(head) if end == b"}" else 0)
    name = next((place for place, word in enumerate(head) if word.arguments and _is_name(word)), len(head))
    strays = [word for word in (*head[:opener], *head[name + 1 :]) if word.is_macro]
    kept = [word for word in head[opener : name + 1] if word.text not in _OPENERS | _QUALIFIERS]
    spare = len([word for word in kept if word.text not in _PRIMITIVES]) - (1 if is_record else 2)
    if any(word.text in _PRIMITIVES for word in kept):
        spare += 1
    suspects = [word for word in kept if word.is_macro] + [word for word in kept[:-1] if _is_lowly(word)]
    extra = suspects[: max(spare, 0)]
    yield from ((word.start, word.stop, b"") for word in strays + extra)
    kept = [word for word in kept if word not in extra]
    if kept and kept[0].is_macro and kept[0].arguments:
        if len(kept) > 1:  # It stands for the return type, unless another macro follows.
            yield kept[0].start, kept[0].stop, b"" if kept[1].is_macro else b"int"
        if kept[-1].is_macro and kept[-1].arguments and end == b"{" and not in_record:
            yield kept[-1].arguments + 1, kept[-1].stop - 1, b""  # It defines a function, as `TEST_CASE("sums")` does.


def _is_lowly(word: _Word) -> bool:
    """Whether it could be a macro that is not in capitals, as `always_inline` is."""
    return b"_" in word.text and _is_name(word) and not word.text.endswith(b"_t") and b":" not in word.text


def _is_name(word: _Word) -> bool:
    return not word.is_macro and word.text not in _PRIMITIVES and word.text != b"decltype"
