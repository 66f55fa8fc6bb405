"""Calls, lists and names as every grammar has them, so that a framework's row need not know the grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from kenning.parse.syntax import operands, source


def words(names: str) -> frozenset[str]:
    """The names that spaces separate."""
    return frozenset(names.split())


ANNOTATIONS = words("decorator annotation marker_annotation attribute_item attribute_list attribute_group")
CREATIONS = words("new_expression object_creation_expression composite_literal")
CALLS = CREATIONS | words("""call call_expression method_invocation invocation_expression function_call_expression
    member_call_expression nullsafe_member_call_expression scoped_call_expression macro_invocation
    constructor_invocation annotation marker_annotation""")
MEMBERS = words("""attribute member_expression selector_expression navigation_expression field_access field_expression
    member_access_expression scoped_identifier scope_resolution class_constant_access_expression qualified_name
    qualified_identifier method_reference user_type qualified_type scoped_type_identifier class_literal""")
LAMBDAS = words("""lambda arrow_function function_expression func_literal anonymous_function lambda_expression
    closure_expression lambda_literal annotated_lambda do_block""")
FUNCTIONS = LAMBDAS | words("function_definition function_declaration method_declaration method_definition method")
FUNCTIONS |= words("function_item constructor_declaration")
LISTS = words("""list tuple set array array_creation_expression element_value_array_initializer collection_literal
    symbol_array string_array array_expression""")
TABLES = words("dictionary object hash array_creation_expression")
_ARGUMENTS = words("""argument_list arguments value_arguments annotation_argument_list attribute_argument_list
    token_tree literal_value""")
_PAIRS = words("""keyword_argument pair element_value_pair keyed_element argument value_argument attribute_argument
    array_element_initializer""")
_WRAPPERS = _PAIRS | words("""parenthesized_expression await await_expression non_null_expression as_expression
    satisfies_expression unary_expression pointer_expression reference_expression literal_element expression_list
    list_splat spread_element try_expression""")
_PARAMETERS = words("parameters formal_parameters parameter_list function_value_parameters")
_NAME = re.compile(r"[A-Za-z_$][\w$]*[?!]?")
_DOTTED = re.compile(r"[\\&$@:]*\w[\w$]*(?:\s*(?:\??\.|::|->|\\)\s*[\w$]+)*")

Selector = int | str
"""An argument's position, or its keyword, which may also be a key of a table among the arguments."""


@dataclass(eq=False)
class Call:
    """A call, a construction or an annotation."""

    node: Node
    name: str
    receiver: Node | None
    given: list[Node] = field(default_factory=list)
    keywords: dict[str, Node] = field(default_factory=dict)

    def argument(self, *selectors: Selector) -> Node | None:
        """The first of these that it has."""
        for each in selectors:
            if isinstance(each, int):
                if -len(self.given) <= each < len(self.given) and self.given[each].type not in ("object", "hash"):
                    return self.given[each]
            elif found := self.keywords.get(each):
                return found
        return None

    @property
    def annotation(self) -> Node | None:
        """The annotation or decorator that it is, if any."""
        return next((each for each in (self.node, self.node.parent) if each and each.type in ANNOTATIONS), None)

    @property
    def block(self) -> Node | None:
        """The lambda that follows its brackets, as Ruby and Kotlin write one."""
        last = self.node.named_children[-1]
        return last if last.type in LAMBDAS or last.type == "block" else None

    def before(self) -> Iterator["Call"]:
        """The calls on whose result it is made."""
        earlier = call_of(self.receiver)
        while earlier:
            yield earlier
            earlier = call_of(earlier.receiver)

    def after(self) -> Iterator["Call"]:
        """The calls that are made on its result, and on theirs."""
        node = self.node
        while holder := node.parent:
            outer = call_of(holder.parent if holder.type in MEMBERS else holder)
            if not outer or outer.receiver != node:
                return
            yield outer
            node = outer.node


def call_of(node: Node | None) -> Call | None:
    """The call that a node is."""
    if node is None or (node.type not in CALLS and not _is_attribute(node)):
        return None
    head: list[Node] = []
    listed = None
    for part in operands(node):
        kind = part.type
        if kind in _ARGUMENTS:
            listed = part
            break
        if kind not in ("type_arguments", "block", "optional_chain") and kind not in LAMBDAS:
            head.append(part)
    if len(head) == 1 and head[0].type == "await_expression":  # As `await api.get<T>()` is read.
        head = operands(head[0])
    if len(head) == 1 and head[0].type in CALLS and not listed:  # A lambda after the brackets wraps their call.
        inner = call_of(head[0])
        return inner and Call(node, inner.name, inner.receiver, inner.given, inner.keywords)
    if len(head) == 1 and head[0].type in MEMBERS:
        head = operands(head[0])
    if not head:
        return None
    call = Call(node, source(head[-1]).partition("<")[0], head[0] if len(head) > 1 else None)
    for each in operands(listed):
        if each.type in _PAIRS and each.named_child_count > 1:
            call.keywords.update([_entry(each)])
        else:
            call.given.append(given := plain(each))
            call.keywords.update(entries(given))
    return call


def call_named_by(name: Node) -> Call | None:
    """The call whose function a node names. A bare decorator is a call with no arguments."""
    node = name
    for _ in range(5):
        if not (holder := node.parent) or holder.type in _ARGUMENTS:
            return None
        if holder.type == "decorator":
            return Call(holder, source(name), operands(node)[0] if node.named_child_count > 1 else None)
        if call := call_of(holder):
            outer = holder.parent
            is_wrapped = outer and outer.type == "call_expression" and outer.children[-1].type == "annotated_lambda"
            call = call_of(outer) if outer and is_wrapped and outer.children[0] == holder else call
            is_receiver = call and call.receiver and name.end_byte <= call.receiver.end_byte
            return call if call and call.name == source(name) and not is_receiver else None
        if holder.type not in MEMBERS and holder.type not in ("generic_name", "await_expression"):
            return None
        node = holder
    return None


def plain(node: Node) -> Node:
    """An expression without what only wraps it, such as brackets, `await` or a cast."""
    while node.type in _WRAPPERS and (parts := operands(node)):
        node = parts[0]
    return node


def items(node: Node | None) -> list[Node]:
    """The items of a list. Any other value is a list of itself."""
    if node is None:
        return []
    return [plain(each) for each in operands(node)] if node.type in LISTS else [node]


def entries(node: Node) -> dict[str, Node]:
    """The values of a literal table, by key."""
    pairs = operands(node) if node.type in TABLES else ()
    found = dict(_entry(each) for each in pairs if each.type in _PAIRS and each.named_child_count > 1)
    return found | {source(each): each for each in pairs if each.type == "shorthand_property_identifier"}


def names_of(node: Node | None) -> list[str]:
    """The names in an expression such as `views.index` or `Shop::Cart`, or none if it is more than that."""
    text = source(node) if node and node.end_byte - node.start_byte < 200 else ""
    return [name.lstrip("$") for name in _NAME.findall(text)] if _DOTTED.fullmatch(text) else []


def ancestors(node: Node) -> Iterator[Node]:
    """The nodes around one, from the nearest."""
    while holder := node.parent:
        yield holder
        node = holder


def parameters(function: Node) -> list[tuple[str, str]]:
    """The name and the text of each parameter of a function."""
    listed = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
    listed = listed or next((each for each in function.named_children if each.type in _PARAMETERS), None)
    found = []
    for each in operands(listed) if listed and listed.named_child_count else filter(None, [listed]):
        named = each.children_by_field_name("name") or each.children_by_field_name("pattern")
        named = named or [part for part in each.named_children if part.type == "identifier"][:1] or [each]
        found += [(source(name).lstrip("$"), source(each)) for name in named]
    return [each for each in found if each[0] not in ("self", "cls", "()")]


def _entry(pair: Node) -> tuple[str, Node]:
    key, *_, value = operands(pair) * 2
    return source(key).strip(":'\""), plain(value)


def _is_attribute(node: Node) -> bool:
    """Python's `a.b` has this type too."""
    return node.type == "attribute" and node.parent is not None and node.parent.type in ANNOTATIONS
