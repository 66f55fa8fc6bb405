"""Reads the objects that a factory returns or a wrapper is given. The fourth layer of the walk."""

from collections.abc import Sequence
from itertools import count

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.javascript.bodies import Receiver
from kenning.parse.languages.javascript.definitions import Definitions, is_namespace
from kenning.parse.languages.javascript.expressions import PASS_ELEMENTS
from kenning.parse.languages.javascript.nodes import FUNCTIONS, arguments, bare, dotted, field, has
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, operands, source


class Factories(Definitions):
    """The methods of such an object are secondary blocks of its maker: a factory, a wrapper's variable or the file."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._makers: dict[int, OutlineEntry] = {}
        """By a node's id, the maker of an object, or of those that a function returns."""
        self._made: dict[OutlineEntry, LexicalScope] = {}
        self._numbers = count()
        self._factory: tuple[OutlineEntry, Node] | None = None
        """The maker of what the function that is being read returns, and that function."""

    def function(
        self,
        node: Node,
        scope: LexicalScope,
        entry: OutlineEntry | None = None,
        receiver: Receiver | None = None,
        passed: Sequence[Chain] = (),
    ) -> LexicalScope:
        maker, outer = entry or self._makers.get(node.id), self._factory
        self._factory = (maker, node) if maker else None
        inner = super().function(node, scope, entry, receiver, passed)
        self._factory = outer
        return inner

    def returned(self, value: Node | None, scope: LexicalScope) -> None:
        if self._factory:
            self.hand_over(value, self._factory[0])
        super().returned(value, scope)

    def hand_over(self, value: Node | None, maker: OutlineEntry) -> None:
        pending = [value] if value else []
        while pending:
            node = bare(pending.pop())
            if node.type in FUNCTIONS or is_namespace(node, by_name=maker in self._made):
                self._makers[node.id] = maker
            elif node.type in ("ternary_expression", "await_expression"):
                pending += operands(node)[-2:]
            elif node.type in ("call_expression", "new_expression"):
                callee = operands(node)[0]
                pending += () if field_text(callee, "property") in PASS_ELEMENTS else (callee, *arguments(node))

    def reveals(self, name: str, function: Node, whole: Node, scope: LexicalScope) -> bool:
        """Make a block of a local function if its factory ends by returning it in an object."""
        if not self._factory or scope is not self.frame.variables or name not in _returned_names(self._factory[1]):
            return False
        members = self._members(self._factory[0])
        with self.outline.secondary():
            self.define_function(name, function, whole, members, scope, Receiver())
        scope.bind(name, Binding(f"{members.prefix}{name}", self.names.file))
        return True

    def keeps(self, name: str, value: Node | None, scope: LexicalScope) -> None:
        """Say, before a local variable's value is read, that it belongs to the factory if that ends by returning it."""
        if not self._factory or not value or bare(value).type != "object" or scope is not self.frame.variables:
            return
        if name in map(source, _last_returned(self._factory[1])):
            self.hand_over(value, self._factory[0])

    def registers(self, call: Node) -> None:
        """Say, before a call is read, that its objects belong to the file if it is a statement at the top level."""
        holder, file, name = call.parent, self.outline.file, "".join(dotted(operands(call)[0])[-1:])
        if not holder or not holder.parent or (holder.type, holder.parent.type) != ("expression_statement", "program"):
            return
        given = [each for each in arguments(call) if is_namespace(each, by_name=False)]
        if given and name not in ("", "defineProperty"):
            self._makers |= {each.id: file for each in given}
            self._made[file] = self._new_members(file, name)

    def object_literal(self, node: Node, scope: LexicalScope) -> Chain:
        maker = self._makers.get(node.id)
        if not maker:
            return super().object_literal(node, scope)
        members = self._members(maker)
        # A wrapper may merge the object with others, as a spread does, and `this` is then more than meets the eye.
        is_whole = self.frame.entry is maker and not has(node, "spread_element") and not _is_argument(node)
        made = members.itself if is_whole else chains.UNKNOWN
        with self.outline.secondary():
            self.object_members(node, Receiver(made, members=members), scope)
        return made

    def _members(self, maker: OutlineEntry) -> LexicalScope:
        if maker not in self._made:
            self._made[maker] = self._new_members(maker, maker.qualified)
        return self._made[maker]

    def _new_members(self, maker: OutlineEntry, name: str) -> LexicalScope:
        members = self.names.unlisted(self.names.file, chains.tagged(name, f"made {next(self._numbers)}"), Nature.CLASS)
        members.owner = maker
        return members


def _is_argument(node: Node) -> bool:
    return bool(node.parent and node.parent.type == "arguments")


def _last_returned(function: Node) -> list[Node]:
    """The value of the `return` that ends a function, or the arguments of the call that wraps it."""
    returns = (each for each in reversed(operands(field(function, "body"))) if each.type == "return_statement")
    given = [bare(value) for value in operands(next(returns, None))]
    return arguments(given[0]) if given and given[0].type == "call_expression" else given


def _returned_names(function: Node) -> list[str]:
    """The names in the `return { add, remove: drop }` that ends a function."""
    parts = (part for value in _last_returned(function) if value.type == "object" for part in operands(value))
    return [source(field(part, "value") or part) for part in parts]
