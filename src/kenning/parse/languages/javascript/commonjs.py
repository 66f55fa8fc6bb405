"""Reads what is defined by assignment: CommonJS's exports, and classes that are built on prototypes."""

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature
from kenning.parse.languages.javascript import spelling
from kenning.parse.languages.javascript.bodies import Receiver
from kenning.parse.languages.javascript.definitions import Definitions, defined
from kenning.parse.languages.javascript.expressions import declaring
from kenning.parse.languages.javascript.nodes import (
    CLASSES,
    FUNCTIONS,
    arguments,
    bare,
    dotted,
    field,
    is_reference,
    key,
    statement,
)
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import line_of, operands, source

_WHOLE = ["module", "exports"]


def is_required(node: Node) -> bool:
    """Whether an expression is `require("./cart")` or a member of that."""
    while node.type == "member_expression":
        node = operands(node)[0]
    return node.type == "call_expression" and dotted(field(node, "function")) == ["require"]


class CommonJs:
    """Sees only the assignments that are in no definition."""

    def __init__(self, walker: Definitions, exports: LexicalScope) -> None:
        self._walker, self._file, self._exports = walker, walker.names.file, exports
        self._whole: tuple[str, LexicalScope] | None = None
        """The name of the definition that `module.exports` is."""

    def read_assignment(self, node: Node, scope: LexicalScope) -> bool:
        """Read `a = b = value` if it defines something. The first target names the block, and the rest alias it."""
        targets, value = _targets(node)
        targets = [target for target in targets if target != ["exports"]]
        if not targets or source(value) in ("void 0", "undefined"):
            return False
        if not (chain := self._define(targets[0], value, statement(node), scope)):
            return False
        for target in targets[1:]:
            self._alias(target, chain, scope)
        return True

    def read_aliases(self, name: str, value: Node | None, scope: LexicalScope) -> Node | None:
        """Read the exports in `var app = module.exports = {}`, and return the value."""
        if not value or scope.prefix:
            return value
        targets, last = _targets(value)
        if not all(target[:1] == ["exports"] or target[:2] == _WHOLE for target in targets):
            return value
        for target in targets:
            self._alias(target, name, scope)
        return last

    def read_inherits(self, call: Node, scope: LexicalScope) -> bool:
        """Read `util.inherits(Cart, Base)`."""
        given = [dotted(each) for each in arguments(call)]
        if dotted(field(call, "function"))[-1:] != ["inherits"] or len(given) != 2 or len(given[0]) != 1:
            return False
        return self._inherit(given[0][0], given[1], call, scope)

    def finish(self) -> None:
        """After `module.exports = create`, whatever else is exported is a member of `create`."""
        if self._whole and self._exports.bindings and (receiver := self._as_class(*self._whole)) and receiver.members:
            for name in self._exports.bindings:
                receiver.members.bind(name, spelling.alias(spelling.EXPORT + name, self._file))

    def _define(self, target: list[str], value: Node, whole: Node, scope: LexicalScope) -> Chain | None:
        """Define one target, and return the chain of its value."""
        core = bare(value)
        match target:
            case ["module", "exports"]:
                return self._export_whole(value, whole, scope)
            case ["exports", name] | ["module", "exports", name]:
                return self._export(name, value, whole, scope)
            case [owner, "prototype"] if core.type == "object":
                if receiver := self._as_class(owner, scope):
                    self._walker.object_members(core, receiver, scope)
                    return chains.UNKNOWN
            case [owner, "prototype"] if dotted(field(core, "function")) == ["Object", "create"] and arguments(core):
                return chains.UNKNOWN if self._inherit(owner, dotted(arguments(core)[0])[:-1], core, scope) else None
            case [owner, "prototype", name] | [owner, name] if core.type in FUNCTIONS and name != "prototype":
                if (receiver := self._as_class(owner, scope)) and receiver.members:
                    self._walker.define_value(name, value, whole, receiver.members, scope, receiver)
                    return f"{owner}.{name}"
        return None

    def _alias(self, target: list[str], chain: Chain, scope: LexicalScope) -> None:
        binding = spelling.alias(chain, scope)
        match target:
            case ["module", "exports"]:
                self._file.bind(spelling.WHOLE, binding)
                self._whole = chain, scope
            case ["exports", name] | ["module", "exports", name]:
                self._exports.bind(name, binding)
                self._exports.bind(name + spelling.TYPE, binding)
            case [owner, "prototype", name] | [owner, name]:
                if receiver := self._as_class(owner, scope):
                    (receiver.members or scope).bind(name, binding)

    def _export(self, name: str, value: Node, whole: Node, scope: LexicalScope) -> Chain:
        if chain := self._named(value, scope):
            self._alias(["exports", name], chain, scope)
            return chain
        self._walker.define_value(name, value, whole, self._exports, scope)
        return spelling.EXPORT + name

    def _export_whole(self, value: Node, whole: Node, scope: LexicalScope) -> Chain:
        core = bare(value)
        if core.type == "object":
            self._export_members(core, scope)
            return spelling.OWN_EXPORTS
        if not (chain := self._named(value, scope)):
            name = (key(field(core, "name")) if core.type in FUNCTIONS | CLASSES else "") or "default"
            self._walker.define_value(name, value, whole, self._file, scope)
            chain = name
        self._alias(_WHOLE, chain, scope)
        return chain

    def _export_members(self, node: Node, scope: LexicalScope) -> None:
        for part in operands(node):
            name = key(field(part, "key") or field(part, "name") or part)
            if name and part.type == "method_definition":
                receiver = Receiver(spelling.OWN_EXPORTS)
                self._walker.define_function(name, part, part, self._exports, scope, receiver)
            elif name:
                self._export(name, field(part, "value") or part, part, scope)
            elif part.type == "spread_element" and is_required(operands(part)[0]):
                module = self._walker.chain(operands(part)[0], scope).removesuffix(chains.MEMBER + spelling.WHOLE)
                self._file.bindings.setdefault(chains.WILDCARD, []).insert(0, Binding(module, scope))
            else:
                self._walker.visit([part], scope)

    def _named(self, value: Node, scope: LexicalScope) -> Chain | None:
        """The chain of a value that only names something else."""
        return self._walker.chain(value, scope) if is_reference(value) or is_required(value) else None

    def _as_class(self, name: str, scope: LexicalScope) -> Receiver | None:
        """Let a top-level function or variable have members."""
        holder = declaring(name, scope)
        if not holder or holder.prefix != "" or not (binding := defined(holder, name)):
            return None
        binding.nature = Nature.CLASS
        return self._walker.receiver(name, self._file.owner, scope)

    def _inherit(self, name: str, base: list[str], node: Node, scope: LexicalScope) -> bool:
        binding = defined(declaring(name, scope) or scope, name)
        if not (base and binding and binding.entry and self._as_class(name, scope)):
            return False
        self._walker.names.inherits(
            binding.entry, Binding(chains.MEMBER.join(base), scope, node.end_byte), line_of(node)
        )
        return True


def _targets(node: Node) -> tuple[list[list[str]], Node]:
    """The dotted targets of `a.b = c = value`, and the value."""
    targets = []
    while node.type == "assignment_expression" and (value := field(node, "right")):
        targets.append(dotted(field(node, "left")))
        node = value
    return targets, node
