"""One file while its seams are read: what is known of it, and the offers and asks that have been found."""

import re
from collections import defaultdict
from collections.abc import Set
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from kenning.model.blocks import Block
from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed, Reference
from kenning.parse.seams.calls import CALLS, LAMBDAS, LISTS, MEMBERS, Call, ancestors, call_of, items, names_of, plain
from kenning.parse.seams.facts import ASK, ROUTES, Ask, Endpoint, offer_key, packed
from kenning.parse.seams.inline import InlineHandler
from kenning.parse.seams.values import MAX_DEPTH, Values
from kenning.parse.specs import is_test_path
from kenning.parse.syntax import line_of, lines_of, operands
from kenning.text.lines import LineTable

_LAST_NAME = re.compile(r"[.:\\ ]")
_NONE: Set[str] = frozenset()
_RUNNING = ("calls", "uses")
_OF_THE_RECEIVER = ("as_view", "bind", "routes", "middleware", "ServeHTTP", "urls", "class", "java")
"""What is taken from a handler or a router only to hand it over."""


class SeamFile:
    """`values` may be used only if a tree is given."""

    def __init__(self, path: str, text: str, parsed: Parsed, tree: Node | None = None, apart: Set[str] = _NONE) -> None:
        """`apart` has the ids of the blocks that inline handlers have been given."""
        self.path, self.text, self.parsed, self._tree, self._apart = path, text, parsed, tree, apart
        self.inline_handlers: list[InlineHandler] = []
        self.asks: dict[tuple[str, Ask], int] = {}
        self.offers: dict[tuple[str, str], None] = {}
        self._chains_by_block: dict[str, dict[str, list[tuple[list[str], Chain, int]]]] = {}

    @cached_property
    def values(self) -> Values:
        """What its expressions hold."""
        assert self._tree, "only the rows of calls read a tree"
        return Values(self._tree)

    @cached_property
    def lines(self) -> LineTable:
        """Where its lines are."""
        return LineTable(self.text)

    def block_at(self, line: int) -> Block:
        """The innermost block on a line."""
        return self._owners[min(line, len(self._owners) - 1)]

    def statement_at(self, line: int) -> Block:
        """The same, but not a part of what starts there, such as the first column of a table."""
        block = self.block_at(line)
        holders = self.parsed.blocks[1:] if block.parent != self.path else ()
        return next((each for each in holders if each.id == block.parent and each.start == line), block)

    def declarer_at(self, line: int) -> Block:
        """The block that runs a declaration on a line, which an inline handler there does not."""
        block = self.block_at(line)
        return (
            next(each for each in self.parsed.blocks if each.id == block.parent) if block.id in self._apart else block
        )

    def ask(self, line: int, ask: Ask, src: str = "") -> None:
        """Record that the block on a line asks for something."""
        if "\1" not in ask.key + ask.detail:
            self.asks.setdefault((src or self.block_at(line).id, ask), line)

    def name_if_inline(self, call: Call, handler: Node | None, name: str) -> None:
        """Wish for a block for a handler that is written in a call. It has the call's lines, but not its receiver's."""
        if handler is None or not _is_inline(handler):
            return
        node = next((each for each in (handler, *ancestors(handler)) if each.parent == call.node), handler)
        first = line_of(node)
        while node.parent and node.parent.parent and lines_of(node.parent) == (first, lines_of(node)[1]):
            node = node.parent
        self.inline_handlers.append(InlineHandler(name, node))

    def offer(self, seam: Seam, key: str, targets: list[str]) -> None:
        """Offer under a key what the first of some targets leads to."""
        if key and targets:
            self.export(offer_key(seam, key), targets)

    def route(self, line: int, endpoint: Endpoint) -> None:
        """Offer a route, and ask for its handler."""
        self.export(ROUTES, endpoint)
        self.ask(line, Ask(Seam.ROUTE, "", packed(endpoint)), endpoint.declarer)

    def export(self, key: str, fact: object) -> None:
        """Let the linker find a fact under a key."""
        self.offers[key, packed(fact)] = None

    def finish(self) -> Parsed:
        """The file with its asks among its references, and its offers among its exports."""
        if not (self.asks or self.offers):
            return self.parsed
        asks = (Reference(src, "uses", ask.chain(), line) for (src, ask), line in self.asks.items())
        references, exports = [*self.parsed.references, *asks], [*self.parsed.exports, *self.offers]
        return replace(self.parsed, references=references, exports=exports)

    @cached_property
    def asked_before(self) -> dict[str, set[str]]:
        """By key, the blocks of the asks that it came with."""
        found = defaultdict(set)
        for each in self.parsed.references:
            if each.chain.startswith(ASK):
                found[Ask.of(each.chain).key].add(each.src)
        return found

    @cached_property
    def is_testing(self) -> bool:
        """Whether it holds tests, or what serves them."""
        return is_test_path(self.path) or any(block.test for block in self.parsed.blocks)

    def here(self, node: Node) -> list[str]:
        """The target that is the block around a node."""
        return [chains.block(self.block_at(line_of(node)).id)]

    def targets(self, node: Node | None, depth: int = 0) -> list[str]:
        """What an expression may mean as a handler: itself, or what it wraps, as in `logged_in(view)`."""
        if node is None or depth > MAX_DEPTH:
            return []
        node = plain(node)
        if node.type in LAMBDAS or node.type == "block":
            return self.here(node)
        if node.type in LISTS:
            return self.targets(next(reversed(items(node)), None), depth + 1)
        if node.type in CALLS and (call := call_of(node)):
            if call.name in _OF_THE_RECEIVER:
                return self.targets(call.receiver, depth + 1)
            wrapped = [target for each in reversed(call.given) for target in self.targets(each, depth + 1)]
            return [*wrapped, *self.chains_of([*names_of(call.receiver), call.name], node)]
        names = names_of(node)
        if not names and node.type in MEMBERS:  # As `Shelf().router` is.
            return self.targets(operands(node)[0], depth + 1)
        while len(names) > 1 and names[-1] in _OF_THE_RECEIVER:
            names.pop()
        local = self.values.assigned(node) if len(names) == 1 and names[0] not in self.parsed.symbols else None
        return self.targets(local, depth + 1) if local else self.chains_of(names, node)

    def chains_of(self, names: list[str], node: Node) -> list[Chain]:
        """The chain that the language made of a dotted name at a node. It has settled the local names already."""
        if not names:
            return []
        line = line_of(node)

        def likeness(known: tuple[list[str], Chain, int]) -> tuple[int, int]:
            spelt, _, at = known
            shared = sum(ours == theirs for ours, theirs in zip(reversed(names), reversed(spelt), strict=False))
            return shared, -abs(at - line)

        known = self._chains(self.block_at(line).id)
        found = known.get(names[-1]) or known.get(names[-1].lower())  # PHP's names have no case.
        if not found and names[-1] not in self.parsed.symbols and f" as {names[-1]}" in self.text:
            renamed = re.search(rf"\b(\w+) as {re.escape(names[-1])}\b", self.text)  # By an import in a function.
            found = known.get(renamed[1]) if renamed else None
        return [max(found, key=likeness)[1] if found else chains.MEMBER.join(names)]

    def _chains(self, block_id: str) -> dict[str, list[tuple[list[str], Chain, int]]]:
        """Each start of a chain in a block, with its names and line, by its last name."""
        if block_id not in self._chains_by_block:
            found = self._chains_by_block[block_id] = defaultdict(list)
            for _, _, chain, line in self._references[block_id]:
                start = ""
                names: list[str] = []
                for part in chains.parts(chain):
                    start += part
                    if start == part or part.startswith(chains.MEMBER):
                        names = [*names, _LAST_NAME.split(chains.untagged(part))[-1]]
                        found[names[-1]].append((names, start, line))
        return self._chains_by_block[block_id]

    @cached_property
    def _references(self) -> defaultdict[str, list[Reference]]:
        found = defaultdict(list)
        for each in self.parsed.references:
            if each.rel in _RUNNING:
                found[each.src].append(each)
        return found

    @cached_property
    def _owners(self) -> list[Block]:
        file, *inner = self.parsed.blocks
        owners = [file] * (file.end + 1)
        for block in inner:
            owners[block.start : block.end + 1] = [block] * (block.end + 1 - block.start)
        return owners


def _is_inline(handler: Node) -> bool:
    """Whether it is a lambda, or one in wrappers."""
    while (wrapper := call_of(handler)) and wrapper.given:
        handler = wrapper.given[-1]
    return handler.type in LAMBDAS or handler.type == "block"
