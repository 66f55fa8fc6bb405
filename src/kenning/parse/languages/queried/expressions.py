"""Turns the expressions that a query marks into chains."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.java.names import method
from kenning.parse.languages.queried.roles import Marked, Role, marks_in
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.specs import Spec
from kenning.parse.specs.rules import Rules
from kenning.parse.syntax import line_of, operands, source
from kenning.parse.traversal import outermost
from kenning.parse.walking import TreeWalker, inside_out

SELF, SUPER = "<self>", "<super>"
NO_LABEL = "_"

_STEPS = {Role.SAME: "", Role.INSTANCE: chains.INSTANCE, Role.MANY: chains.MANY, Role.ELEMENT: chains.ELEMENT}
_WITH_OPERAND = frozenset({Role.MEMBER, Role.CALL, *_STEPS})
_ROOTS = {Role.SELF: SELF, Role.SUPER: SUPER, Role.LITERAL: "<literal>"}
"""A literal is a name that nothing defines. As `chains.FOREIGN` it would be dropped, though it may be extended."""
_EXPRESSIONS = _WITH_OPERAND | {Role.REFERENCE, Role.MODULE, Role.ADDRESS, Role.LOAD, *_ROOTS}
_RESERVED = frozenset((*"?-=@/&#%*", *chains.ELEMENTS))
"""A chain that starts with one of these is no name, though an operator or a custom property may."""


class QueriedExpressions(TreeWalker):
    """The part of the walk that reads names and expressions. It goes by each node's role, and not by its type."""

    def __init__(self, path: str, text: str, spec: Spec) -> None:
        super().__init__(path, text)
        self.spec, self.rules = spec, spec.rules or Rules()
        self.marks: dict[int, Marked] = {}
        self.read: dict[int, Chain] = {}
        """The chain of each node that has been read, so that none is read twice."""
        self.handlers: dict[Role, Callable[[Marked, LexicalScope], object]] = {
            **dict.fromkeys(_EXPRESSIONS, lambda mark, scope: self.use(mark.node, scope)),
            **dict.fromkeys((Role.SKIP, Role.LABEL), lambda mark, scope: None),
        }
        self.package = self.rules.space
        """The key of the space in which the file's names are exported."""
        self.aliases: dict[str, list[str]] = {}
        """The full names of the modules that the file has given short ones."""

    def walk(self, root: Node) -> None:
        self.marks = marks_in(root, self.spec)

    def walk_through(self, nodes: list[Node], scope: LexicalScope) -> None:
        """Read what has not been read of some nodes."""
        pending = nodes[::-1]
        while pending:
            node = pending.pop()
            if node.id in self.read:
                continue
            if mark := self.marks.get(node.id):
                for each in (mark, *mark.siblings):
                    self.handlers[mark.role](each, scope)
            else:
                pending += node.named_children[::-1]

    def visit_rest(self, mark: Marked, scope: LexicalScope) -> None:
        """Read what no part of a node has covered."""
        self.read.setdefault(mark.node.id, chains.UNKNOWN)
        self.walk_through(mark.node.named_children, scope)

    def inside(self, node: Node, role: Role) -> Iterator[Marked]:
        """The nodes of a role inside a node, unless they lie in one that has any other."""
        marked = outermost(node.named_children, lambda each: each.id in self.marks, lambda each: each.named_children)
        return (mark for each in marked if (mark := self.marks[each.id]).role is role)

    def word(self, node: Node) -> str:
        """A name, as it is written but for its quotes. It is then no reference."""
        self.read.setdefault(node.id, chains.UNKNOWN)
        return " ".join(source(node).strip(self.rules.quotes).split())

    def name(self, mark: Marked, part: str = "name") -> str:
        """The name in a part, or else in the node itself."""
        return self._spelt(mark, mark.parts.get(part, [mark.node]), mark.settings.get("joint") or "")

    def words(self, mark: Marked, part: str = "name") -> list[str]:
        """The segments of a qualified name, less any type arguments."""
        if not (separator := self.rules.separator):
            return [self.name(mark, part)]
        leaves = [each for each in operands(mark.node) if not each.named_child_count] or [mark.node]
        return [each.strip() for each in self._spelt(mark, mark.parts.get(part, leaves), separator).split(separator)]

    def _spelt(self, mark: Marked, nodes: list[Node], joint: str) -> str:
        written = joint.join(map(self.word, nodes))
        if pattern := mark.settings.get("pick"):
            picked = re.search(pattern, written)
            written = picked[1] if picked else ""
        return (mark.settings.get("as") or "{}").format(written) if written else ""

    def symbol(self, name: str, is_called: bool = False, mark: Marked | None = None) -> str:
        """The symbol of a name. One in capitals may be a class, which is called as a function is."""
        name = name.lower() if self.rules.folds_case else name
        if not name or name[0] in _RESERVED or ("." in name and not self.rules.has_addresses):
            name = "'" + name.replace(".", "\N{MIDDLE DOT}")
        if tag := mark and mark.settings.get("tag"):
            return chains.tagged(name, tag)
        is_tagged = is_called and self.rules.tags_methods and not name[0].isupper() and name != self.rules.constructor
        return method(name) if is_tagged else name

    def key(self, segments: list[str]) -> str:
        """The key of a package or module."""
        if self.rules.has_modules:
            return self.rules.space + "/".join(segments)
        return ".".join((self.rules.space, *segments))

    def absolute(self, segments: list[str]) -> Chain:
        """What a name means that is spelt from the root."""
        if self.rules.has_modules:
            return chains.space(self.key([*self.aliases.get(segments[0], segments[:1]), *segments[1:]]))
        return chains.MEMBER.join((chains.space(self.rules.space), *segments))

    def use(self, node: Node | None, scope: LexicalScope) -> Chain:
        if node and node.id in self.read:
            return self.read[node.id]
        return super().use(node, scope)

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        spine = inside_out(node, self._operand)
        chain = chains.UNKNOWN
        for each, outer in zip(spine, [*spine[1:], None], strict=True):
            mark = self.marks.get(each.id)
            if each.id in self.read:
                chain = self.read[each.id]
            elif mark and mark.role in _EXPRESSIONS:
                is_called = outer is not None and self.marks[outer.id].role is Role.CALL
                chain = self.read[each.id] = self._step(mark, chain, is_called, scope)
                self.visit_rest(mark, scope)
            else:
                self.walk_through([each], scope)
                self.read.setdefault(each.id, chain)
        return chain

    def label(self, node: Node) -> str:
        """How a parameter or an argument is labelled."""
        return next((source(each.node).strip("`") for each in self.inside(node, Role.LABEL)), NO_LABEL) + ":"

    def _operand(self, node: Node) -> Node | None:
        mark = self.marks.get(node.id)
        return mark.part("value") if mark and mark.role in _WITH_OPERAND and node.id not in self.read else None

    def _step(self, mark: Marked, operand: Chain, is_called: bool, scope: LexicalScope) -> Chain:
        match mark.role:
            case Role.REFERENCE:
                *owners, name = self.words(mark)
                last = self.symbol(name, is_called, mark)
                if owners and self.rules.has_modules:
                    return chains.member(self.absolute(owners), last)
                return chains.MEMBER.join((*map(self.symbol, owners), last))
            case Role.MEMBER:
                return chains.member(operand, self.symbol(self.name(mark), is_called, mark))
            case Role.CALL:
                return self._callee(mark, operand) + self._call(mark)
            case Role.MODULE:
                return self.absolute(self.words(mark))
            case Role.ADDRESS:
                steps = filter(None, (mark.settings.get("through"), *map(self.word, mark.parts.get("field", ()))))
                return chains.MEMBER.join((chains.space(".".join((self.package, *self.words(mark)))), *steps))
            case Role.LOAD:
                return self._load(mark, scope)
        return _ROOTS.get(mark.role) or operand + _STEPS[mark.role]

    def _callee(self, mark: Marked, operand: Chain) -> Chain:
        """A call may have the name of its function or method as a part of its own."""
        if "name" not in mark.parts:
            return operand
        name = self.symbol(self.name(mark), True, mark)
        return chains.member(operand, name) if "value" in mark.parts else name

    def _call(self, mark: Marked) -> Chain:
        if not self.rules.has_overloads or not (mark.has("trailed") or "arguments" in mark.parts):
            return chains.CALL
        given = operands(mark.part("arguments"))
        trailing = [chains.UNKNOWN] * len(mark.parts.get("is.trailed", ()))
        labels = [*map(self.label, given), *trailing] if self.rules.has_labels else []
        return chains.call(len(given) + len(trailing), labels)

    def _load(self, mark: Marked, scope: LexicalScope) -> Chain:
        if not (path := self.name(mark, "path")):
            return chains.UNKNOWN
        module = chains.module(path)
        self.names.refer(scope, module, line_of(mark.node), mark.node.start_byte, "imports", self.outline.file)
        if mark.has("wildcard"):
            self.names.file.bind(chains.WILDCARD, Binding(module, self.names.file))
        return chains.member(module, self.rules.module_value) if self.rules.module_value else module
