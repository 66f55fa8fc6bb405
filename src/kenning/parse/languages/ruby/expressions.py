"""Reads Ruby's expressions.

A class's own methods belong to its singleton, the member `self`. So the value of `Cart` is the chain `Cart.self`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.global_names import GlobalWalker
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.specs.walked import RUBY
from kenning.parse.syntax import descendants, field_text, operands, source
from kenning.parse.walking import reach, skip

SINGLETON = "self"
CONSTANTS = ("constant", "scope_resolution")

_ITS_SINGLETON = chains.MEMBER + SINGLETON
_LITERALS = {"string", "chained_string", "integer", "float", "simple_symbol", "regex", "true", "false", "range"}
_COLLECTIONS = {"array", "hash", "string_array", "symbol_array"}
_EVALUATORS = {"instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval", "module_exec", "refine"}
_CLASS_MAKERS = {"Class", "Module", "Struct", "Data"}


@dataclass(frozen=True, slots=True)
class Context:
    """Where the code that is being read runs."""

    home: LexicalScope | None = None
    """The class or singleton that holds the methods and instance variables of `self`, if that is known."""
    target: LexicalScope | None = None
    """Where `def` puts a method."""
    method: OutlineEntry | None = None
    locals: set[str] = field(default_factory=set)
    """The names that are variables so far. Any other is a call."""


class RubyExpressions(GlobalWalker):
    """The half of the walk that makes no blocks."""

    family = RUBY.family

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.context = Context()
        self.visitors |= {
            **dict.fromkeys((*CONSTANTS, "identifier", "call", "super", "element_reference"), self.use),
            **dict.fromkeys(("assignment", "operator_assignment"), self.assignment),
            **dict.fromkeys(("block", "do_block", "lambda"), self.block),
            **dict.fromkeys(("for", "exception_variable"), self._declaring),
            **dict.fromkeys(("in_clause", "match_pattern", "test_pattern"), self._matching),
            **dict.fromkeys(("undef", "alias"), skip),
            "return": self._return,
            "heredoc_beginning": lambda node, scope: self.visit(heredoc_bodies(node), scope),
        }

    @contextmanager
    def within(self, context: Context) -> Iterator[None]:
        """Read some code in another context."""
        outer, self.context = self.context, context
        yield
        self.context = outer

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        kind, text = node.type, source(node) if not node.child_count else ""
        if kind in CONSTANTS:
            # A name in capitals with an underscore holds a plain value. `URI` may be either, and is taken for a class.
            name = source(node).rpartition(":")[2]
            is_value = name.isupper() and ("_" in name or len(name) > 4)
            return self.constant(node, scope) + ("" if is_value else _ITS_SINGLETON)
        if kind == "identifier":
            return local_symbol(text) if text in self.context.locals else self.implicit(text) + chains.CALL
        if kind in ("self", "instance_variable"):
            itself = self.itself()
            return itself if kind == "self" or itself == chains.UNKNOWN else chains.member(itself, text)
        if kind == "super":
            return self._super()
        if kind == "call":
            return self.call(node, scope)
        if kind in ("assignment", "operator_assignment"):
            return self.assignment(node, scope)
        if kind == "parenthesized_statements" and len(operands(node)) == 1:
            return self.chain(operands(node)[0], scope)
        self.visit(node.named_children if kind == "element_reference" else [node], scope)
        return chains.FOREIGN if kind in _LITERALS | _COLLECTIONS else chains.UNKNOWN

    def constant(self, node: Node, scope: LexicalScope) -> Chain:
        """The chain of the class, module or value that a constant names."""
        if node.type != "scope_resolution":
            return source(node) or chains.UNKNOWN
        outer, name = node.child_by_field_name("scope"), field_text(node, "name")
        if not outer:
            return chains.member(self.space(self.names.file), name)
        holder = self.constant(outer, scope) if outer.type in CONSTANTS else self.chain(outer, scope)
        return chains.member(holder.removesuffix(_ITS_SINGLETON), name)

    def itself(self) -> Chain:
        """The chain of `self`."""
        home = self.context.home
        return home.itself + chains.INSTANCE if home else chains.UNKNOWN

    def implicit(self, name: str) -> Chain:
        """The method that a call with no receiver means."""
        if self.context.home:
            return chains.member(self.itself(), name)
        return method_symbol(name) if self.context.target is self.names.file else chains.FOREIGN

    def call(self, node: Node, scope: LexicalScope) -> Chain:
        """The chain of a call. Its arguments and its block are recorded."""
        receiver, method, block = map(node.child_by_field_name, ("receiver", "method", "block"))
        name = source(method) or "call"
        holder = self.chain(receiver, scope) if receiver else None
        self.visit([node.child_by_field_name("arguments")], scope)
        self._call_block(block, name, source(receiver) if receiver and receiver.type == "constant" else "", scope)
        if method and method.type == "super":
            return self._super()
        if name == "new" and (cls := _attached_to(holder or self.itself())):
            return cls + chains.CALL
        if name == "class" and receiver and receiver.type == "self" and self.context.home:
            return self.context.home.itself + _ITS_SINGLETON
        if name in ("freeze", "dup", "clone") and holder:
            return holder
        return (chains.member(holder, name) if holder else self.implicit(name)) + chains.CALL

    def block(self, node: Node, scope: LexicalScope) -> Chain:
        """Read a block, whose variables end with it, and return the chain of its value."""
        inner = LexicalScope(scope, scope.owner)
        with self.within(replace(self.context, locals={*self.context.locals})):
            self.bind_parameters(node.child_by_field_name("parameters"), inner)
            return self.body(node.child_by_field_name("body"), inner)

    def body(self, node: Node | None, scope: LexicalScope) -> Chain:
        """Read some statements, and return the chain of the last."""
        *first, last = (operands(node) if node and node.type in ("body_statement", "block_body") else [node]) or [None]
        self.visit(first, scope)
        return self.use(last, scope)

    def bind_parameters(self, listed: Node | None, scope: LexicalScope) -> None:
        """Bind the parameters of a method or block, of which nothing is known."""
        for parameter in operands(listed):
            self.visit([parameter.child_by_field_name("value")], scope)
            self._assign(parameter.child_by_field_name("name") or parameter, chains.UNKNOWN, scope, parameter, 0)

    def assignment(self, node: Node, scope: LexicalScope) -> Chain:
        """Read an assignment, and return the chain of its value."""
        target, *_, value = operands(node) * 2
        chain = None if value.type == "nil" else self.use(value, scope)
        if node.type == "assignment":
            self._assign(target, chain, scope, node, reach(node) if _surely_runs(node) else 0)
            return chain or chains.UNKNOWN
        is_default = field_text(node, "operator") == "||="
        self._assign(target, chain if is_default else chains.UNKNOWN, scope, node, 0)
        return self.chain(target, scope) if target.type in ("identifier", "instance_variable") else chains.UNKNOWN

    def _assign(self, target: Node, chain: Chain | None, scope: LexicalScope, statement: Node, until: int) -> None:
        name = source(target)
        if target.type == "identifier":
            holder = scope
            is_known = name in self.context.locals and statement.type.endswith("assignment")
            while is_known and local_symbol(name) not in holder.bindings and holder.parent:
                holder, until = holder.parent, 0  # A block assigns to the variable around it, if it runs at all.
            self.context.locals.add(name)
            holder.bind(local_symbol(name), Binding(chain, scope, statement.end_byte, until))
        elif target.type == "instance_variable" and self.context.home:
            self.context.home.bind(name, Binding(chain, scope, statement.end_byte))
        elif target.type == "call" and (receiver := target.child_by_field_name("receiver")):
            setter = field_text(target, "method") + "="
            self.record(chains.member(self.chain(receiver, scope), setter) + chains.CALL, target, scope)
        elif target.type.endswith(("assignment", "assignment_list", "destructured_parameter")):
            for part in operands(target):
                self._assign(part, chains.UNKNOWN, scope, statement, until)
        else:
            self.visit([target], scope)

    def _call_block(self, block: Node | None, method: str, receiver: str, scope: LexicalScope) -> None:
        """A block keeps `self`, unless its method is known to change it or it is handed to a macro in a class body."""
        if not block:
            return
        moves = method in _EVALUATORS or receiver in _CLASS_MAKERS
        is_macro = (
            self.context.home
            and not self.context.method
            and block.parent
            and block.parent.children[0].type == "identifier"
        )
        with self.within(Context(locals=self.context.locals) if moves or is_macro else self.context):
            self.block(block, scope)

    def _super(self) -> Chain:
        if not (self.context.home and self.context.method):
            return chains.FOREIGN
        inherited = self.context.home.itself + chains.SUPER
        return chains.member(inherited, self.context.method.name) + chains.CALL

    def _return(self, node: Node, scope: LexicalScope) -> None:
        values = operands(operands(node)[0]) if operands(node) else []
        results = [self.use(value, scope) for value in values if value.type != "nil"]
        if self.context.method and results:
            result = results[0] if len(values) == 1 else chains.FOREIGN
            self.names.gives(self.context.method, Binding(result, scope, node.start_byte))

    def _declaring(self, node: Node, scope: LexicalScope) -> None:
        target, *rest = operands(node)
        self._assign(target, chains.UNKNOWN, scope, target, reach(node))
        self.visit(rest, scope)

    def _matching(self, node: Node, scope: LexicalScope) -> None:
        """Every bare name in a pattern is a variable from there on."""
        for part in descendants(*node.children_by_field_name("pattern")[:1]):
            if part.type in ("identifier", "hash_key_symbol"):
                self.context.locals.add(source(part))
                scope.bind(local_symbol(source(part)), Binding(chains.UNKNOWN, scope, part.end_byte, node.end_byte))
        self.visit(node.named_children, scope)


def heredoc_bodies(node: Node) -> list[Node]:
    """The heredocs that open on a node's last line. The grammar puts them after it, wherever that line ends."""
    root, below = node, (node.end_point[0] + 1, 0)
    while root.parent:
        root = root.parent
    body = root.descendant_for_point_range(below, (below[0], 1))
    while body and body.type != "heredoc_body":
        body = body.parent
    bodies = []
    while body and body.type == "heredoc_body" and body.start_byte >= node.end_byte:
        bodies.append(body)
        body = body.next_sibling
    return bodies


def local_symbol(name: str) -> str:
    """A variable's symbol, which no method's or constant's can be."""
    return chains.tagged(name, "local")


def method_symbol(name: str) -> str:
    """The symbol of a method that is defined outside every class."""
    return chains.tagged("def", name)


def _attached_to(singleton: Chain) -> Chain | None:
    """The class whose singleton a chain names."""
    for ending in (_ITS_SINGLETON, f".{SINGLETON}{chains.INSTANCE}"):
        if singleton.endswith(ending):
            return singleton.removesuffix(ending)
    return None


def _surely_runs(statement: Node) -> bool:
    parent = statement.parent.type if statement.parent else ""
    return parent in ("program", "body_statement", "block_body", "then", "else", "do", "begin")
