"""Reads the tests that RSpec, Minitest and Rails write as blocks: `describe`, `it`, `test`, `let` and `subject`."""

import re
from dataclasses import replace

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.ruby.expressions import CONSTANTS, Context, RubyExpressions, local_symbol
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, operands, source

_TEST_FILE = re.compile(r"(^|/)(spec|test)/|_(spec|test)\.rb$|(^|/)(spec|test)_[^/]*$")

_GROUPS = {"describe", "context", "feature", "shared_examples", "shared_examples_for", "shared_context"}
_EXAMPLES = {"it", "specify", "example", "scenario", "test", "its"}
_HELPERS = {"let", "let!", "subject", "subject!"}
_DESCRIBED = "described_class"


class Examples(RubyExpressions):
    """The part of the walk that makes the blocks of examples and their groups."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.holds_tests = bool(_TEST_FILE.search(path))
        self._groups: set[LexicalScope] = set()
        self._described: Node | None = None

    def example(self, node: Node, scope: LexicalScope) -> bool:
        """Read a call if it defines a group, an example or a helper, and say whether it does."""
        block, verb = node.child_by_field_name("block"), field_text(node, "method")
        if not (self.holds_tests and block) or self.context.method or field_text(node, "receiver") not in ("", "RSpec"):
            return False
        arguments = operands(node.child_by_field_name("arguments"))
        if verb in _GROUPS:
            self._group(node, block, arguments, scope)
        elif verb in _EXAMPLES and not scope.owner.test:
            entry = self.add(Kind.FUNCTION, _title(arguments, verb), node, scope, block)
            entry.test = True
            with self.within(
                replace(self.context, home=self.context.target if self.context.home else None, method=entry)
            ):
                self.visit(arguments, LexicalScope(scope, entry))
                self.block(block, LexicalScope(scope, entry, deferred=True))
        elif verb in _HELPERS and scope in self._groups:
            value = self._helper(block, scope)
            for name in _helper_names(node):
                scope.bindings[local_symbol(name)] = [value]
        else:
            return False
        return True

    def _helper(self, block: Node, scope: LexicalScope) -> Binding:
        """Read a helper's block, and return its value."""
        inner = LexicalScope(scope, scope.owner, deferred=True)
        with self.within(replace(self.context, locals={*self.context.locals})):
            return Binding(self.body(block.child_by_field_name("body"), inner), inner, block.end_byte)

    def chain(self, node: Node, scope: LexicalScope) -> Chain:
        if self._described and node.type == "identifier" and source(node) == _DESCRIBED:
            node = self._described
        return super().chain(node, scope)

    def _group(self, node: Node, block: Node, arguments: list[Node], scope: LexicalScope) -> None:
        entry = self.add(Kind.CLASS, _title(arguments, field_text(node, "method")), node, scope, block)
        inner, outer = LexicalScope(scope, entry), self._described
        self._groups.add(inner)
        self.visit(arguments, inner)
        statements = operands(block.child_by_field_name("body"))
        # A helper is in force throughout its group, wherever it is written.
        helpers = {name for each in statements for name in _helper_names(each)}
        if arguments and arguments[0].type in CONSTANTS:
            self._described = arguments[0]
            helpers.add("subject")
            inner.bind(local_symbol("subject"), Binding(self.constant(arguments[0], inner) + chains.CALL, scope))
        with self.within(Context(target=self.names.file, locals=self.context.locals | helpers)):
            self.bind_parameters(block.child_by_field_name("parameters"), inner)
            self.visit(statements, inner)
        self._described = outer


def _title(arguments: list[Node], verb: str) -> str:
    """The description in a call's arguments, or else its verb."""
    words = [
        "".join(map(source, each.named_children)) if each.type == "string" else source(each).lstrip(":")
        for at, each in enumerate(arguments)
        if each.type == "string" or (not at and each.type in (*CONSTANTS, "simple_symbol"))
    ]
    return " ".join(" ".join(words).split()) or verb


def _helper_names(node: Node) -> list[str]:
    verb = field_text(node, "method") if node.type == "call" and node.child_by_field_name("block") else ""
    if verb not in _HELPERS:
        return []
    given = [source(each).strip(":'\"") for each in operands(node.child_by_field_name("arguments"))[:1]]
    return [*given, "subject"] if verb.startswith("subject") else given
