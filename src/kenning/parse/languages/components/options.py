"""Reads the object of Vue's Options API as a class, whose members are its props, data, computed values and methods."""

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.facts import Nature
from kenning.parse.languages.javascript import spelling
from kenning.parse.languages.javascript.definitions import Definitions
from kenning.parse.languages.javascript.nodes import FUNCTIONS, arguments, bare, dotted, field, key
from kenning.parse.languages.markup import camel_case
from kenning.parse.outline import OutlineEntry
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import line_of, operands
from kenning.parse.walking import seen_by

COMPONENT = "default"
_CALLED = {"methods": Nature.FUNCTION, "computed": Nature.PROPERTY}


def options_in(value: Node) -> Node | None:
    """The object that an expression is, or gives to a wrapper such as `defineComponent`."""
    core = bare(value)
    if core.type == "call_expression" and (given := arguments(core)):
        core = bare(given[-1])
    return core if core.type == "object" else None


class Options:
    """One component."""

    def __init__(self, walker: Definitions, whole: Node, file: LexicalScope) -> None:
        self._walker, self._entry = walker, walker.add(Kind.CLASS, COMPONENT, whole, file)
        file.bind(COMPONENT, Binding(None, file, entry=self._entry, nature=Nature.CLASS))
        self._scope = seen_by(self._entry, file)
        self._this = walker.receiver(COMPONENT, self._entry, file)
        self._members = self._this.members or file

    def read(self, options: Node) -> set[str]:
        """Add the members, and return their names."""
        for name, value, part in _entries(options):
            if name in _CALLED and value.type == "object":
                self._functions(value, _CALLED[name], self._members)
            elif name == "watch" and value.type == "object":
                self._watchers(value)
            elif name in ("props", "inject") and value.type in ("object", "array"):
                self._fields(value, self._entry)
            elif name == "components" and value.type == "object":
                self._register(value)
            elif name in ("mixins", "extends"):
                self._inherit(operands(value) if value.type == "array" else [value])
            elif name and _is_function(value):
                self._hook(name, value, part)
            else:
                self._walker.visit([value], self._scope)
        return set(self._members.bindings)

    def _functions(self, group: Node, nature: Nature, holder: LexicalScope) -> list[OutlineEntry]:
        walker, entries = self._walker, []
        for name, value, part in _entries(group):
            if name and _is_function(value):
                entries.append(walker.define_function(name, value, part, holder, self._scope, self._this))
            elif name and (value == part or dotted(value)):
                holder.bind(name, spelling.alias(walker.use(value, self._scope), self._scope))
                continue
            elif name:  # As `{ get() {…}, set() {…} }` and `debounce(function () {…})` are.
                entries.append(walker.add(Kind.METHOD, name, part, holder))
                holder.bind(name, Binding(None, holder, entry=entries[-1]))
                self._inside(value, entries[-1])
            else:
                walker.visit([part], self._scope)
                continue
            holder.bindings[name][-1].nature = nature
            holder.bind(name + spelling.WRITE, Binding(None, holder, entry=entries[-1]))
        return entries

    def _inside(self, value: Node, entry: OutlineEntry) -> None:
        """Read an object or a call, whose functions run on the component."""
        scope = seen_by(entry, self._scope)
        if value.type == "call_expression":
            self._walker.record(self._walker.chain(operands(value)[0], scope) + chains.CALL, value, scope)
            parts = arguments(value)
        else:
            parts = [each for _, each, _ in _entries(value)] if value.type == "object" else [value]
        for part in parts:
            if _is_function(part):
                self._walker.function(part, scope, receiver=self._this)
            else:
                self._walker.visit([part], scope)

    def _watchers(self, group: Node) -> None:
        """A watcher has the name of what it watches, and is no member."""
        holder = self._walker.members(self._scope, self._entry, f"{COMPONENT}.watch.")
        for entry in self._functions(group, Nature.FUNCTION, holder):
            self._walker.names.refer(holder, chains.member(self._this.this, entry.name), entry.start, 0, src=entry)

    def _hook(self, name: str, function: Node, part: Node) -> None:
        entry = self._walker.define_function(name, function, part, self._members, self._scope, self._this)
        if name == "data" and (returned := _returned_object(function)):
            self._fields(returned, entry)

    def _fields(self, group: Node, parent: OutlineEntry) -> None:
        walker = self._walker
        named = _entries(group) if group.type == "object" else [(key(each), each, each) for each in operands(group)]
        for spelt, value, part in named:
            entry = walker.add(Kind.VARIABLE, camel_case(spelt), part, self._members) if spelt else parent
            if entry is not parent:
                entry.parent = parent
                for name in (entry.name, entry.name + spelling.WRITE):
                    self._members.bind(name, Binding(None, self._scope, entry=entry))
            if parent is self._entry:
                self._inside(value, entry)
            elif spelt:  # `data` has been read as a function, and only a new object says what the field will hold.
                is_new = value.type == "new_expression" and dotted(field(value, "constructor"))
                held = walker.use(value, seen_by(entry, self._scope)) if is_new else chains.UNKNOWN
                self._members.bind(entry.name, Binding(held, self._scope))

    def _register(self, group: Node) -> None:
        for spelt, value, _ in _entries(group):
            name, chain = camel_case(spelt), self._walker.use(value, self._scope)
            self._members.bind(name[:1].upper() + name[1:], spelling.alias(chain, self._scope))

    def _inherit(self, mixins: list[Node]) -> None:
        """A mixin in a script of its own is a plain object, whose groups hold the members."""
        for mixin in mixins:
            chain = self._walker.use(mixin, self._scope)
            for group in _CALLED:
                base = Binding(chains.member(chain, group), self._scope, mixin.start_byte)
                self._walker.names.inherits(self._entry, base, line_of(mixin))


def _entries(group: Node) -> list[tuple[str, Node, Node]]:
    """The name, the value and the whole of each part of an object. The name of a spread is empty."""
    parts = operands(group)
    return [(key(field(p, "key") or field(p, "name") or p), bare(field(p, "value") or p), p) for p in parts]


def _is_function(node: Node) -> bool:
    return node.type in FUNCTIONS or node.type == "method_definition"


def _returned_object(function: Node) -> Node | None:
    value = field(function, "body")
    if value and value.type == "statement_block":
        returned = (part for each in operands(value) if each.type == "return_statement" for part in operands(each))
        value = next(returned, None)
    return bare(value) if value and bare(value).type == "object" else None
