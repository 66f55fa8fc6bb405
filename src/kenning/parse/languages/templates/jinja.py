"""Reads the tags of Jinja and its kin: Django's templates, Twig, Nunjucks and Liquid."""

import posixpath
import re
from collections.abc import Collection, Iterator

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature, Parsed
from kenning.parse.language import Repository
from kenning.parse.languages.templates.names import DottedName, names_in
from kenning.parse.languages.templates.registered import callable_named
from kenning.parse.outline import OutlineBuilder, OutlineEntry
from kenning.parse.scopes import Binding, Names

TEMPLATE = "template "
"""Starts the specifier of a template that is named from a folder of templates."""

_OPENER = re.compile(r"\{[{%#]")
_CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}"}
_VERB = re.compile(r"[-+~]?\s*+(\w++)\s*+")
_UNREAD = ("raw", "verbatim", "comment")
_NAMED = r"""(?:["']([^"'\s]+)["']|_self)"""
_IMPORT = re.compile(_NAMED + r"\s++(?:as|import)\s++(.*?)(?:\s++with(?:out)? context)?[-+~\s]*+$", re.DOTALL)
_BUILT_IN = frozenset({"if", "elif", "else", "for", "empty", "set", "with", "load", "include", "url", "static", "call"})
_LOOP_STATE = ("loop", "forloop", "block")


def tags_in(text: str) -> Iterator[tuple[int, int]]:
    """The stretch of each tag, comment and output, outside what is raw. One that is never closed is text."""
    last, at = {opener: text.rfind(closer) for opener, closer in _CLOSERS.items()}, 0
    while found := _OPENER.search(text, at):
        begin, at = found.span()
        if last[found[0]] < at:
            continue
        at = text.index(_CLOSERS[found[0]], at) + 2
        verb = _VERB.match(text, begin + 2) if found[0] == "{%" else None
        if verb and verb[1] in _UNREAD:
            end = re.compile(rf"\{{%[-+~]?\s*+end{verb[1]}\b[^%]*+%\}}").search(text, at)
            at = end.end() if end else len(text)
        yield begin, at


def locate(name: str, path: str, repository: Repository) -> Chain:
    """The template whose path ends so. Of several, the nearest is only a guess."""
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
    name = re.sub(r"^@\w+/", "", name)  # Twig's namespaces.
    named = repository.named(posixpath.basename(name))
    found = [each for each in named if (each == beside if name[0] == "." else f"/{each}".endswith(f"/{name}"))]
    others = [each for each in found if each != path]  # A template may extend the one that it replaces.
    if not others:
        return chains.FOREIGN
    nearest = max(others, key=lambda each: len(posixpath.commonprefix([each, path])))
    return chains.file(nearest) + (chains.MAYBE if others[1:] else "")


class Reader:
    """Reads one template. The values that it is given come from code of one family."""

    def __init__(self, path: str, text: str, family: str, taken: Collection[str]) -> None:
        self._text, self._family, self._taken = text, family, taken
        self._outline = OutlineBuilder(path, text)
        self._names = Names(self._outline)
        self._file, self._line = self._names.file, self._outline.lines.line
        self._open: list[tuple[str, OutlineEntry]] = []
        self._used: list[tuple[OutlineEntry, DottedName]] = []
        self._parent = chains.FOREIGN

    def read(self) -> Parsed:
        """Its blocks and macros, and what its expressions name."""
        for begin, stop in tags_in(self._text):
            verb = _VERB.match(self._text, begin + 2, stop - 2)
            if self._text.startswith("{{", begin):
                self._use(begin + 2, stop - 2)
            elif verb and self._text.startswith("{%", begin) and verb[1] not in _UNREAD:
                self._tag(verb[1], begin, verb.end(), stop)
        for owner, name in self._used:  # By now every macro is known.
            for chain, rel in self._chains(name):
                self._names.refer(self._file, chain, self._line(name.at), len(self._text), rel, owner)
        return self._names.finish(f"syntax error at line {self._open[-1][1].start}" if self._open else None)

    def _tag(self, verb: str, begin: int, at: int, stop: int) -> None:
        rest = self._text[at : stop - 2]
        if verb in ("block", "macro") and (name := re.match(r"[\w-]*\w", rest)):
            self._define(verb, name[0], begin, stop)
            if verb == "block" and re.match(r"\s++(?!scoped|required)[\w'\"]", rest[name.end() :]):
                self._use(at + name.end(), stop - 2)  # Twig's `{% block title page.title %}` has no end.
                self._end(verb, stop)
        elif verb in ("endblock", "endmacro"):
            self._end(verb.removeprefix("end"), stop)
        elif verb == "extends" and (parent := re.match(_NAMED, rest)) and parent[1]:
            self._parent = chains.module(TEMPLATE + parent[1])
            self._file.bind(chains.WILDCARD, Binding(self._parent, self._file))
        elif verb in ("import", "from") and (imported := _IMPORT.match(rest)):
            module = chains.module(TEMPLATE + imported[1]) if imported[1] else chains.file(self._outline.path)
            self._import(module, imported[2], verb == "import", begin)
        elif not verb.startswith("end"):
            if verb not in _BUILT_IN:
                self._used.append((self._owner, DottedName([verb], begin, is_called=True, is_filter=True)))
            self._use(at, stop - 2)

    @property
    def _owner(self) -> OutlineEntry:
        return self._open[-1][1] if self._open else self._outline.file

    def _define(self, verb: str, name: str, begin: int, stop: int) -> None:
        first, last = self._line(begin), self._line(stop - 1)
        qualified = f"{verb}.{name}" if name in self._taken else name
        entry = OutlineEntry(Kind.FUNCTION, name, first, self._outline.lines.count, self._owner, qualified)
        entry.signature, entry.header = self._text[begin:stop], (first, last)
        self._open.append((verb, self._outline.add(entry)))
        symbol = chains.tagged(name, verb)
        self._file.bind(symbol, Binding(None, self._file, entry=entry, nature=Nature.FUNCTION))
        if verb == "block":
            self._names.refer(self._file, chains.member(self._parent, symbol), first, begin, "overrides", entry)

    def _end(self, verb: str, stop: int) -> None:
        if self._open and self._open[-1][0] == verb:
            self._open.pop()[1].end = self._line(stop - 1)

    def _import(self, module: Chain, names: str, is_whole: bool, at: int) -> None:
        for words in filter(None, map(str.split, names.split(","))):
            chain = module if is_whole else chains.member(module, _macro(words[0]))
            self._file.bind(_macro(words[-1]), Binding(chain, self._file, nature=Nature.ALIAS))
            self._names.imported(words[-1], self._line(at))
            self._names.refer(self._file, chain, self._line(at), at, "imports")

    def _use(self, begin: int, stop: int) -> None:
        self._used += ((self._owner, name) for name in names_in(self._text[begin:stop], begin))

    def _chains(self, used: DottedName) -> Iterator[tuple[Chain, str]]:
        first, *members = used.names[1:] if used.names[0] == "_self" and used.names[1:] else used.names
        if used.is_called and not used.is_filter and _macro(first) in self._file.bindings:
            yield chains.MEMBER.join(map(_macro, (first, *members))) + chains.CALL, "uses"
        elif not members and (used.is_filter or used.is_called):
            yield callable_named(first), "calls"
        elif first not in _LOOP_STATE:
            # An engine calls what can be called, and Twig tries a getter too.
            getters = [f"get{name[0].upper()}{name[1:]}" for name in members] if self._family == "php" else []
            for name in (*members, *getters):
                yield chains.member(chains.unknown_in(self._family), name) + chains.CALL, "uses"


def _macro(name: str) -> str:
    return chains.tagged(name, "macro")
