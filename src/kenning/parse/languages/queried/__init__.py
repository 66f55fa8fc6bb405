"""The languages that are a spec and a query. `roles` says what a query can capture."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Self

from tree_sitter import Node

from kenning.model.blocks import Block
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.chunks import CHUNK_SIZE, chunks
from kenning.parse.facts import Parsed
from kenning.parse.language import Repository, nameless
from kenning.parse.languages.queried.imports import folder_key, guess_key
from kenning.parse.languages.queried.roles import Marked, Role
from kenning.parse.languages.queried.walker import QueriedWalker
from kenning.parse.paths import beside, folders_to_root, joined
from kenning.parse.specs import Spec
from kenning.parse.specs.rules import Rules
from kenning.parse.syntax import flatten, lines_of, nodes_within, operands, source
from kenning.parse.tree_language import TreeLanguage
from kenning.text.lines import gaps

_TEXT = re.compile("string|template(?!_body)|heredoc|quoted|sigil|char")
"""Matches the types of node in which spaces mean something."""
_MAX_GUESSES = 3
_LONGEST_REST = 2 * CHUNK_SIZE
"""More than a licence and a list of imports take."""
_LAYOUT = frozenset({"", ",", ";", "\\"})


class Queried(TreeLanguage):
    """Any of them."""

    rules = Rules()

    def of(self, spec: Spec) -> Self:
        language = super().of(spec)
        language.rules = rules = spec.rules or Rules()
        language.constructors = (rules.constructor,) if rules.constructor else ()
        language.inherits_overloads, language.has_extensions = rules.has_overloads, rules.has_extensions
        language.element_methods = frozenset(rules.element_methods)
        language.collection_methods = frozenset(rules.collection_methods)
        return language

    def tree(self, path: str, text: str) -> Node:
        return super().tree(path, re.sub(self.rules.bracketed, r'"\1"', text) if self.rules.bracketed else text)

    def new_walker(self, path: str, text: str) -> QueriedWalker:
        return QueriedWalker(path, text, self.spec)

    def parse(self, path: str, text: str) -> Parsed:
        """A file that defines nothing, as many scripts do, is cut into chunks. So is a long stretch of such code."""
        parsed = super().parse(path, text)
        file, *defined = parsed.blocks
        rest = gaps([(block.begin, block.stop) for block in defined if block.parent == path], len(text))
        cut = chunks(path, text, [(begin, stop) for begin, stop in rest if not defined or stop - begin > _LONGEST_REST])
        blocks = [file, *sorted([*defined, *cut], key=lambda block: block.begin)]
        return replace(parsed, blocks=blocks)

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        if self.rules.package_is_folder:
            is_local = specifier.startswith(".")
            return chains.space(folder_key(self.rules.space, beside(path, specifier))) if is_local else chains.FOREIGN
        spelt = specifier.replace("." if self.rules.module_value else "\\", "/")
        spelt = spelt[:1].lower() + spelt[1:] if self.rules.files_are_modules else spelt
        names = [each.format(spelt.lstrip("/")) for each in self.rules.paths]
        found = next(filter(repository.exists, self._candidates(names, path, repository)), None)
        return chains.file(found) if found and not found.endswith("/") else chains.FOREIGN

    def _candidates(self, names: list[str], path: str, repository: Repository) -> Iterator[str]:
        folders = folders_to_root(path) if self.rules.searches else [posixpath.dirname(path)]
        yield from filter(None, (joined(folder, name) for folder in folders for name in names))
        for name in names if self.rules.searches else ():
            endings = [each for each in repository.named(posixpath.basename(name)) if each.endswith(f"/{name}")]
            yield from endings if len(endings) == 1 else ()

    def ambient(self, name: str, path: str, repository: Repository) -> Chain | None:
        if self.rules.guesses:
            key = guess_key(self.rules.space, name)
            return chains.by_name(chains.space(key)) if 0 < len(repository.exported(key)) <= _MAX_GUESSES else None
        if self.rules.files_are_modules:
            return chains.module(name) if name[0].isupper() else None
        key = f"{self.rules.space}.{name}"
        may_be_package = self.rules.has_packages and name.isidentifier() and name.islower()
        return chains.space(key) if may_be_package and not repository.exported(key) else None

    def accepts_all(self, parameters: Sequence[str], arguments: Sequence[str]) -> bool:
        """The labels of the arguments are some of those of the parameters, in their order."""
        if not self.rules.has_labels:
            return True
        declared = iter(each.partition(":")[0] + ":" for each in parameters)
        given = (each for at, each in enumerate(arguments) if each != chains.UNKNOWN and not _repeats(arguments, at))
        return all(label in declared for label in given)

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        root, walker = self.tree(blocks[0].path, text), self.new_walker(blocks[0].path, text)
        walker.walk(root)
        walker.outline.finish()
        nodes = {entry.id: list(map(_with_keywords, found)) for entry, found in walker.blocks.nodes.items()}
        if root.has_error:  # The blocks are those of the mended tree, and this one may end them too soon.
            ends = {id: max((lines_of(node)[1] for node in found), default=0) for id, found in nodes.items()}
            nodes |= {block.id: [] for block in blocks if ends.get(block.id, 0) < block.end}
        for block in blocks:
            tokens = flatten(nodes.get(block.id) or nodes_within(root, block), partial(_expand, walker.marks))
            yield nameless(tokens, block.name)


def _repeats(labels: Sequence[str], at: int) -> bool:
    """Whether an argument has no label and follows another, so that it may be one more for a variadic parameter."""
    return at > 0 and labels[at] == "_:"


def _with_keywords(node: Node) -> Node:
    """Some grammars put a word such as `export` or `rec` in a node around the definition."""
    outer = node.parent
    is_wrapper = outer and outer.parent and outer.start_byte < node.start_byte and operands(outer) == [node]
    return outer if outer and is_wrapper and outer.end_byte == node.end_byte else node


def _expand(marks: dict[int, Marked], node: Node) -> list[Node | str]:
    """A node's children, and the text between them, where a grammar hides tokens."""
    mark = marks.get(node.id)
    if mark and mark.role is Role.COMMENT:
        return []
    if node.is_named and _TEXT.search(node.type):
        return [source(node)]
    if node.type.startswith("keyword_"):  # Its case is a matter of style.
        return [node.type]
    data, parts, at = node.text or b"", list[Node | str](), 0
    for child in (*node.children, None):
        gap = data[at : child.start_byte - node.start_byte if child else None].decode("utf-8", "replace")
        parts += (word for word in gap.split() if word not in _LAYOUT)
        if child:
            parts.append(child)
            at = child.end_byte - node.start_byte
    is_group = node.child_count and node.is_named and len(parts) > 1
    return ["<" + node.type, *parts, ">"] if is_group else parts


LANGUAGE = Queried()
