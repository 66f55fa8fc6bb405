"""Where an `isinstance` check holds."""

from collections import defaultdict

from tree_sitter import Node

from kenning.parse.chains import Chain

_EXITS = {"return_statement", "raise_statement", "continue_statement", "break_statement"}


class Narrowing:
    """The types that checks give to names, each over a stretch of the file."""

    def __init__(self) -> None:
        self.names: defaultdict[str, list[tuple[range, Chain]]] = defaultdict(list)

    def check(self, call: Node, name: str, value: Chain) -> None:
        """Take note of `isinstance(name, ...)`."""
        self.names[name] += ((stretch, value) for stretch in _where_true(call))

    def value(self, name: str, at: int) -> Chain:
        """The chain of a name at a byte, which is the name itself where no check holds."""
        return next((value for stretch, value in reversed(self.names[name]) if at in stretch), name)


def _where_true(node: Node) -> list[range]:
    """The bytes that run only after the condition `node` has been found true."""
    stretches = []
    truth = True  # What the ever larger expression must give, for the check to have passed.
    while parent := node.parent:
        operator = parent.child_by_field_name("operator")
        if parent.type == "not_operator":
            truth = not truth
        elif parent.type == "boolean_operator" and operator and (operator.type == "and") == truth:
            stretches.append(range(node.end_byte, parent.end_byte))
        elif parent.type != "parenthesized_expression":
            return stretches + _guarded(parent, truth)
        node = parent
    return stretches


def _guarded(statement: Node, truth: bool) -> list[range]:
    """The bytes that run only if the statement's condition has this truth."""
    after = range(statement.end_byte, (statement.parent or statement).end_byte)
    if statement.type == "assert_statement":
        return [after] if truth else []
    if not (body := statement.child_by_field_name("consequence")):
        return []
    if truth:
        return [range(body.start_byte, body.end_byte)]
    exits = any(child.type in _EXITS for child in body.named_children)
    return [range(body.end_byte, after.stop if exits and statement.type == "if_statement" else statement.end_byte)]
