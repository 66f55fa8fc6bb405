"""Reads the transcript of a component: JavaScript or TypeScript whose default export is the file itself."""

from dataclasses import replace

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature, Parsed, Reference
from kenning.parse.language import Repository
from kenning.parse.languages.components.options import COMPONENT, Options, options_in
from kenning.parse.languages.javascript import JavaScript, spelling
from kenning.parse.languages.javascript.expressions import declaring
from kenning.parse.languages.javascript.nodes import dotted, field, has
from kenning.parse.languages.javascript.walker import JavaScriptWalker
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.syntax import field_text, operands

MARKUP, TAG = "$markup", "$tag"
"""The labels of the block that has all the markup, and of a statement that renders a component."""


class ComponentWalker(JavaScriptWalker):
    """Markup sees the members of the component that a script exports, and then the names of the scripts."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._read_export = self.visitors["export_statement"]
        self._component = ""
        """The symbol of what the script exports by default."""
        self._registered: set[str] = set()
        self.visitors |= {"export_statement": self._export, "labeled_statement": self._labelled}

    def walk(self, root: Node) -> None:
        super().walk(root)
        file = self.names.file
        file.bindings[spelling.DEFAULT] = [Binding(None, file, entry=file.owner, nature=Nature.FUNCTION)]

    def _export(self, node: Node, scope: LexicalScope) -> None:
        if not has(node, "default"):
            self._read_export(node, scope)
            return
        if options := options_in(operands(node)[-1]):
            self._component, self._registered = COMPONENT, Options(self, node, scope).read(options)
        elif declaration := field(node, "declaration"):
            self._component = field_text(declaration, "name")
            self.visit([declaration], scope)
        else:
            self._component = self.define_value(COMPONENT, operands(node)[-1], node, scope, scope).name
        self.record(self._component or chains.UNKNOWN, node, scope)

    def _labelled(self, node: Node, scope: LexicalScope) -> None:
        label, body = field_text(node, "label"), field(node, "body")
        inside = next(iter(operands(body)), None)
        if label == MARKUP and self._component:
            members = LexicalScope(scope, scope.owner, self._component + ".", implicit=True, deferred=True)
            self.visit([body], members)
        elif label == MARKUP:
            self.visit(operands(body), scope)
        elif label == TAG and inside and (name := self._unbound(dotted(field(inside, "function")), scope)):
            self.record(chains.by_name(chains.module(TAG + name)) + chains.CALL, node, scope)
        elif label == "$" and inside and inside.type == "assignment_expression" and scope is self.names.file:
            self._derived(node, inside, scope)
        else:
            self.visit([body], scope)

    def _unbound(self, names: list[str], scope: LexicalScope) -> str | None:
        is_free = len(names) == 1 and names[0] not in self._registered and not declaring(names[0], scope)
        return names[0] if is_free else None

    def _derived(self, whole: Node, assignment: Node, scope: LexicalScope) -> None:
        """Svelte's `$: total = …` declares `total`."""
        names = dotted(field(assignment, "left"))
        if len(names) == 1 and names[0] not in scope.bindings and not names[0].startswith("$"):
            self.define_value(names[0], field(assignment, "right"), whole, scope, scope)
        else:
            self.visit([assignment], scope)


class ComponentScript(JavaScript):
    """The guest of Vue and Svelte."""

    walker = ComponentWalker

    def settled(self, parsed: Parsed) -> Parsed:
        references = [_through_store(each, parsed) for each in parsed.references]
        members = [each for each in references if spelling.is_name(each.chain) and "." in _root(each.chain)]
        parsed = super().settled(replace(parsed, references=references))
        return replace(parsed, references=list(dict.fromkeys([*parsed.references, *members])))

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        """A tag that nothing imports may be a component that is registered for all: the one file of its name."""
        if not specifier.startswith(TAG):
            return super().locate(specifier, path, repository)
        found = repository.named(f"{specifier.removeprefix(TAG)}.{path.rpartition('.')[2]}")
        return chains.member(chains.file(found[0]), spelling.DEFAULT) if len(found) == 1 else chains.FOREIGN


def _root(chain: Chain) -> str:
    return chain.partition(chains.SEPARATOR)[0]


def _through_store(reference: Reference, parsed: Parsed) -> Reference:
    """Svelte's `$cart` is the value of the store `cart`."""
    root = _root(reference.chain)
    is_store = root.startswith("$") and root not in parsed.symbols and root[1:] in parsed.symbols
    return reference._replace(chain=root[1:], rel="uses") if is_store else reference
