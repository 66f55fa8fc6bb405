"""Reads the definitions that a query marks. What is defined inside a function stays part of that function."""

import posixpath
import re

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature, Parameters
from kenning.parse.languages.queried.blocks import QueriedBlocks
from kenning.parse.languages.queried.expressions import SELF, SUPER
from kenning.parse.languages.queried.imports import QueriedImports
from kenning.parse.languages.queried.roles import Marked, Role
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.specs import Spec, is_test_path
from kenning.parse.syntax import line_of, lines_of, source
from kenning.parse.walking import local, seen_by

_LONGEST_NAME = 80
_ALWAYS = -1
"""A binding from this byte on is seen even by those that hold from the first."""
_NOT_IN_A_TYPES_NAME = re.compile(r"(?s)<.*>|\[(?<=\w\[).*\]|[\s?!,]")


class QueriedWalker(QueriedImports):
    """The part of the walk that makes blocks and binds names."""

    def __init__(self, path: str, text: str, spec: Spec) -> None:
        super().__init__(path, text, spec)
        self._text = text
        self._holders: dict[LexicalScope, tuple[Kind, str]] = {self.names.file: (Kind.FUNCTION, "")}
        """The scopes whose members are blocks, with the kind of their functions and what starts their ids."""
        self._parts: set[LexicalScope] = set()
        self._latest: dict[LexicalScope, OutlineEntry] = {}
        self._type_variables: set[str] = set()
        self._preambles: list[tuple[Marked, LexicalScope]] = []
        self.handlers |= {
            **dict.fromkeys((Role.CLASS, Role.NAMESPACE), self._class),
            **dict.fromkeys((Role.VARIABLE, Role.TYPE), self._variable),
            **dict.fromkeys((Role.LOCAL, Role.PARAMETER, Role.ALIAS), self._local),
            **dict.fromkeys((Role.SUITE, Role.CASE), self._test),
            Role.EXTENSION: self._extension,
            Role.AMENDMENT: self._amendment,
            Role.FUNCTION: self._function,
            Role.SCOPE: self._scope,
            Role.BASE: self.visit_rest,
            Role.COMMENT: self._comment,
            Role.PREAMBLE: lambda mark, scope: self._preambles.append((mark, scope)),
        }

    def walk(self, root: Node) -> None:
        super().walk(root)
        self.blocks = QueriedBlocks(self.outline, self._text, self.marks)
        file = self.names.file
        if self.rules.file_is_self:
            file.bind(SELF, Binding(chains.file(self.outline.path), file, nature=Nature.ALIAS))
        self.walk_through([root], file)
        for mark, scope in self._preambles:
            self.visit_rest(mark, local(scope, self.blocks.preambles.get(mark.node.id)))
        if self.rules.facade:
            stem = posixpath.splitext(self.outline.file.name)[0]
            self.publish(stem[:1].upper() + stem[1:] + self.rules.facade, chains.file(self.outline.path))

    def _comment(self, mark: Marked, scope: LexicalScope) -> None:
        if mark.has("inner") and scope.owner.parent:
            scope.owner.doc = scope.owner.doc or lines_of(mark.node)

    def _visit_span(self, mark: Marked, scope: LexicalScope) -> None:
        self.visit_rest(mark, scope)
        self.walk_through(following := self.blocks.span(mark)[1:], scope)
        self.read |= {each.id: chains.UNKNOWN for each in following}

    def _block(self, kind: Kind, name: str, mark: Marked, scope: LexicalScope, owner: str = "") -> OutlineEntry:
        """A name that is no identifier, such as a sentence or a selector, must not look like an id's other parts."""
        spelt = re.sub(r"[\s()~]+", "-", name[:_LONGEST_NAME]).strip("-") if re.search(r"[\s()~]", name) else name
        qualified = self._holders[scope][1] + (f"{owner}." if owner else "") + (spelt or "operator")
        bare = name.rpartition(".")[2] if self.rules.separator and " " not in name else name
        self._latest[scope] = self.blocks.add(kind, bare or name, qualified, mark, scope.owner)
        return self._latest[scope]

    def _bind(self, symbol: str, binding: Binding, mark: Marked, scope: LexicalScope) -> None:
        scope.bind(symbol, binding)
        if scope in self._parts:
            self._offer(symbol, mark, scope)
        elif mark.has("exported") and scope.prefix:
            self.suggest(symbol, chains.member(scope.itself, symbol))
        elif scope.prefix == "" and not mark.has("private"):
            self.publish(symbol, symbol, is_listed=not mark.has("global"))

    def _class(self, mark: Marked, scope: LexicalScope) -> None:
        name = self.name(mark) if "name" in mark.parts else ""
        name = name.replace(self.rules.separator or ".", ".")
        kind = Kind(mark.settings.get("kind") or Kind.CLASS)
        entry = self._block(kind, name, mark, scope) if name and scope in self._holders else None
        context = local(scope, entry)
        # A companion shares its class's symbol, and must not give that class its own bases.
        is_companion = any(each.nature is Nature.CLASS for each in scope.bindings.get(self.symbol(name), ()))
        bases = self._bases(mark, context, None if is_companion and mark.has("object") else entry)
        if entry:
            members = self._members(name, mark, entry, context, scope)
        else:
            members = self.names.anonymous(context, bases)
            scope.bind(self.symbol(name), Binding(members.itself, scope))
            self.read[mark.node.id] = members.itself + chains.INSTANCE
        self._enter(members, context, members.itself)
        if entry and self.rules.constructor and (parameters := list(self.inside(mark.node, Role.PARAMETER))):
            entry.takes = self._takes(parameters)._replace(virtual=False)
            members.bind(self.rules.constructor, Binding(None, members, entry=entry, nature=Nature.FUNCTION))
        self._visit_span(mark, members)

    def _members(
        self, name: str, mark: Marked, entry: OutlineEntry, context: LexicalScope, scope: LexicalScope
    ) -> LexicalScope:
        """Bind a class, and make the scope inside it."""
        symbol = self.symbol(name, mark=mark)
        members = self.names.members(context, entry)
        members.prefix = f"{scope.prefix}{symbol}."
        self._holders[members] = Kind.METHOD if mark.role is Role.CLASS else Kind.FUNCTION, f"{entry.qualified}."
        self._bind(symbol, Binding(None, scope, entry=entry, nature=Nature.CLASS), mark, scope)
        if self.rules.has_modules and self.package == self.rules.space:
            segments = entry.qualified.split(".")
            self.names.export(self.key(segments), Binding(members.prefix[:-1], self.names.file))
            if scope is not self.names.file:
                self.aliases[name] = segments
        if self.rules.has_extensions:
            self.names.gives(entry, Binding(chains.space(self._parts_key(entry.name)), self.names.file))
        return members

    def _bases(self, mark: Marked, scope: LexicalScope, entry: OutlineEntry | None) -> list[Binding]:
        bases = []
        for base in (each for node in self.blocks.span(mark) for each in self._bases_in(node)):
            named = base.part("value")
            chain = self.chain(named, scope) if named else chains.MEMBER.join(map(self.symbol, self.words(base)))
            bases.append(Binding(chain, scope, base.node.start_byte))
            if entry:
                self.names.inherits(entry, bases[-1], line_of(base.node))
            else:
                self.record(chain, base.node, scope)
        return bases

    def _bases_in(self, node: Node) -> list[Marked]:
        mark = self.marks.get(node.id)
        return [mark] if mark and mark.role is Role.BASE else list(self.inside(node, Role.BASE))

    def _enter(self, members: LexicalScope, context: LexicalScope, cls: Chain) -> None:
        members.implicit, members.hidden = self.rules.sees_inherited, not self.rules.sees_members
        context.bind(SELF, Binding(cls + chains.INSTANCE, context, _ALWAYS))
        context.bind(SUPER, Binding(cls + chains.SUPER, context, _ALWAYS))

    def _parts_key(self, name: str) -> str:
        return f"{self.rules.space}.{chains.tagged(name, 'parts')}"

    def _part(self, mark: Marked, scope: LexicalScope) -> LexicalScope:
        """The scope of what is added to a receiver."""
        receiver, context = mark.parts["receiver"][0], local(scope)
        written = _NOT_IN_A_TYPES_NAME.sub("", source(receiver))
        extended = chains.UNKNOWN if written in self._type_variables else self.use(receiver, scope)
        bases = self._bases(mark, context, None) if mark.role is Role.EXTENSION else []
        name = chains.tagged(self.symbol(written), "part")
        members = self.names.unlisted(context, name, Nature.PART, [Binding(extended, scope)], bases)
        self._enter(members, context, extended)
        self._parts.add(members)
        self._holders[members] = Kind.METHOD, f"{self._holders[scope][1]}{written}."
        if mark.role is Role.EXTENSION:
            self.names.export(self._parts_key(written.rpartition(".")[2]), Binding(members.itself, self.names.file))
        return members

    def _offer(self, symbol: str, mark: Marked, part: LexicalScope) -> None:
        """Let the code that sees this name find the part that has it."""
        file, name = self.names.file, chains.extension(symbol)
        for chain in (part.itself, chains.space(f"{self.package}.{name}")):
            file.bind(name, Binding(chain, file))
        if not mark.has("private") and part.owner is file.owner:
            self.publish(name, part.itself)

    def _extension(self, mark: Marked, scope: LexicalScope) -> None:
        self.visit_rest(mark, self._part(mark, scope) if scope in self._holders else local(scope))

    def _amendment(self, mark: Marked, scope: LexicalScope) -> None:
        name = self.name(mark)
        entry = self._block(Kind.CLASS, name, mark, scope) if scope in self._holders else None
        members = local(scope, entry)
        self.record(self.symbol(name), mark.node, members)
        if entry:
            self._holders[members] = Kind.METHOD, f"{entry.qualified}."
        self.visit_rest(mark, members)

    def _home(self, mark: Marked, scope: LexicalScope) -> LexicalScope:
        """The scope that a definition is a member of, which a receiver or an owner makes another than it lies in."""
        if mark.has("global"):
            home = seen_by(scope.owner, self.names.file)
            self._holders[home] = Kind.FUNCTION, ""
            return home
        if scope not in self._holders:
            return scope
        if "receiver" in mark.parts:
            return self._part(mark, scope)
        if mark.has("field"):
            home = self.names.members(scope, scope.owner, hidden=True)
            home.prefix, self._holders[home] = scope.prefix, self._holders[scope]
            return home
        if not (owner := mark.part("owner")):
            return scope
        name, context = self.word(owner), local(scope)
        members = self.names.members(context, scope.owner)
        members.prefix = f"{name}."
        self._holders[members] = Kind.METHOD if mark.has("method") else Kind.FUNCTION, members.prefix
        self._enter(members, context, members.itself)
        return members

    def _function(self, mark: Marked, scope: LexicalScope) -> None:
        name, scope = self.name(mark), self._home(mark, scope)
        symbol = self.rules.constructor if mark.has("constructor") else self.symbol(name, True, mark)
        if scope not in self._holders:
            scope.bind(symbol, Binding(chains.UNKNOWN, scope))
            self.visit_rest(mark, local(scope))
            return
        entry = self._latest.get(scope)
        if self.rules.has_clauses and entry and any(each.entry is entry for each in scope.bindings.get(symbol, ())):
            self.blocks.extend(entry, mark.node)
        else:
            entry = self._block(self._holders[scope][0], name, mark, scope)
            self._bind(symbol, Binding(None, scope, entry=entry, nature=Nature.FUNCTION), mark, scope)
        inner, parameters = local(scope, entry), list(self.inside(mark.node, Role.PARAMETER))
        self.visit_rest(mark, inner)
        result = SELF if mark.has("constructor") else self._value(mark, inner)
        self.names.gives(entry, Binding(result, inner, mark.node.end_byte + 1))
        if self.rules.has_overloads:
            entry.takes = self._takes(parameters)._replace(virtual=not (mark.has("constructor") or mark.has("private")))
            labels = "".join(self.label(each.node) for each in parameters)
            entry.parameters = labels if self.rules.has_labels else ",".join(map(_type_name, parameters))

    def _takes(self, parameters: list[Marked]) -> Parameters:
        least = sum(not (each.has("optional") or each.has("variadic")) for each in parameters)
        most = None if any(each.has("variadic") for each in parameters) else len(parameters)
        types = [_type_name(each).rpartition(".")[2] for each in parameters]
        if self.rules.has_labels:
            labelled = (self.label(each.node) + name for each, name in zip(parameters, types, strict=True))
            return Parameters(least, most, list(labelled))
        return Parameters(least, most, [chains.UNKNOWN if name in self._type_variables else name for name in types])

    def _value(self, mark: Marked, scope: LexicalScope) -> Chain:
        """What a variable holds or a function gives. A type is what it stands for."""
        value = self.use(mark.part("value"), scope)
        if "declared" in mark.parts:
            return self.use(mark.part("declared"), scope) + chains.INSTANCE
        return self.use(mark.part("each"), scope) + chains.ELEMENT if "each" in mark.parts else value

    def _variable(self, mark: Marked, scope: LexicalScope) -> None:
        scope = self._home(mark, scope)
        if scope not in self._holders:
            self._local(mark, scope)
            return
        name = self.name(mark)
        entry = self._block(Kind.TYPE if mark.role is Role.TYPE else Kind.VARIABLE, name, mark, scope)
        inner = local(scope, entry)
        symbol = self.symbol(name, mark=mark)
        value = SELF if mark.has("case") else self._value(mark, inner)
        self._bind(symbol, Binding(value, inner, mark.node.end_byte + 1, entry=entry), mark, scope)
        self._bind_calls(name, mark, Binding(value + chains.MANY, inner, mark.node.end_byte + 1, entry=entry), scope)
        if mark.has("override") and scope.prefix:
            self.names.refer(inner, chains.member(SUPER, symbol), line_of(mark.node), 0, "overrides")
        if not mark.siblings:
            self.visit_rest(mark, inner)

    def _bind_calls(self, name: str, mark: Marked, result: Binding, scope: LexicalScope) -> None:
        """Bind the names by which a variable is called: its own if it is a function or a case, and its getter's."""
        if not self.rules.tags_methods or name[:1].isupper():
            return
        given = mark.part("declared") or mark.part("value")
        if given and re.search("function|lambda", given.type + (given.children[0].type if given.children else "")):
            scope.bind(self.symbol(name, is_called=True), Binding(chains.UNKNOWN, scope, result.at, entry=result.entry))
        elif mark.has("case"):
            scope.bind(self.symbol(name, is_called=True), result)
        if self.rules.facade and scope in self._holders:
            scope.bind(self.symbol(f"get{name[:1].upper()}{name[1:]}", is_called=True), result)

    def _local(self, mark: Marked, scope: LexicalScope) -> None:
        if (mark.part("name") or mark.node).id in self.read:
            self.visit_rest(mark, scope)
            return
        value, name = self._value(mark, scope), self.name(mark)
        is_in_force = self.rules.hoists or scope.prefix is not None
        given = mark.part("value") or mark.part("each") or mark.node
        at = 0 if is_in_force else given.end_byte
        nature = Nature.ALIAS if mark.role is Role.ALIAS else Nature.VALUE
        scope.bind(self.symbol(name, mark=mark), Binding(value, scope, at, nature=nature))
        self._bind_calls(name, mark, Binding(value + chains.MANY, scope, at), scope)
        if mark.has("generic"):
            self._type_variables.add(name)
        if not mark.siblings:
            self.visit_rest(mark, scope)

    def _scope(self, mark: Marked, scope: LexicalScope) -> None:
        inner = local(scope)
        if mark.has("lambda"):
            name = self.name(mark) if "name" in mark.parts else self.rules.lambda_parameter
            inner.bind(self.symbol(name), Binding(self._value(mark, scope), scope, mark.node.start_byte))
        self.visit_rest(mark, inner)

    def _test(self, mark: Marked, scope: LexicalScope) -> None:
        """The words that declare a test mean other things elsewhere, so it must lie in a test's file or `@is.test`."""
        if not (mark.has("test") or is_test_path(self.outline.path)):
            self.visit_rest(mark, scope)
            return
        title, is_case = self.name(mark), mark.role is Role.CASE
        slug = re.sub(r"\W+", "-", title)[:_LONGEST_NAME].strip("-") or "untitled"
        qualified = f"{scope.owner.qualified}.{slug}".removeprefix(".")
        # A suite is mostly titled after what it tests, and that name should go on meaning one thing.
        kind, name = (Kind.FUNCTION, f"test {title}") if is_case else (Kind.CLASS, f"describe {title}")
        entry = self.blocks.add(kind, name, qualified, mark, scope.owner)
        entry.test = is_case
        self._visit_span(mark, local(scope, entry))


def _type_name(parameter: Marked) -> str:
    return _NOT_IN_A_TYPES_NAME.sub("", source(parameter.part("declared"))) or chains.UNKNOWN
