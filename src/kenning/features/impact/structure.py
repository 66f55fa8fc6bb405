"""What the rules of `impact` ask about a block. A walk asks the same things many times, so answers are kept."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from kenning.graph.closure import closure
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.edges import Edge
from kenning.model.names import qualified_name
from kenning.model.seams import DECLARES
from kenning.parse.specs import is_test_path
from kenning.parse.specs.choosing import spec_for
from kenning.text.lines import split_lines
from kenning.text.words import Vocabulary

_TYPES = (Kind.CLASS, Kind.TYPE)
_INERT_BASE = re.compile(r"\b(object|ABC|Generic|Protocol|NamedTuple|TypedDict|\w*Enum|\w*Exception|\w*Error)$")


class Structure:
    """Blocks, their classes and their edges."""

    def __init__(self, snapshot: Snapshot, collects: Callable[[Block], bool] = lambda block: False) -> None:
        """`collects` tells the tests that their parser could not."""
        self.snapshot = snapshot
        self.collects = collects
        self._vocabulary = Vocabulary()
        self._blocks: dict[str, Block] = {}
        self._children: dict[str | None, list[Block]] = {}
        self._with_tests: set[str] = set()
        self._symbols = cache(snapshot.symbols)
        self._lines = cache(lambda path: split_lines(self.text(path)))
        self._is_testing = cache(self._is_testing_file)
        self._edges_from = cache(snapshot.edges_from)
        self.blocks_in = cache(self._blocks_in)
        self.text = cache(snapshot.file_text)
        self.unsettled = cache(self._unsettled)
        self.declarers = cache(lambda block_id: snapshot.unsettled_callers(DECLARES + block_id))
        """The ids of the blocks that declare a route which a block handles."""
        self.edges_to = cache(snapshot.edges_to)
        self._mixed_with = cache(self._members_mixed_with)
        self.ancestry = cache(self._ancestry)
        self.has_foreign_base = cache(self._has_foreign_base)

    def block(self, block_id: str) -> Block:
        """A block that an edge names. Its whole file is read, since its neighbours are asked for next."""
        if block_id not in self._blocks:
            self._read(self.snapshot.known(block_id).path)
        return self._blocks[block_id]

    def children(self, block_id: str) -> list[Block]:
        """The blocks that lie directly in one."""
        return self._children.get(self.block(block_id).id, [])

    def has_tests(self, block: Block) -> bool:
        """Whether a block is a test or holds one."""
        return self.block(block.id).id in self._with_tests

    def owner(self, block: Block) -> Block | None:
        """The type of which a block is a member. In some languages a method lies outside it."""
        if block.parent and self.block(block.parent).kind in _TYPES:
            return self.block(block.parent)
        if block.kind is not Kind.METHOD:
            return None
        named = self.snapshot.blocks_named(qualified_name(block).rpartition(".")[0].rpartition(".")[2])
        types = [each for each in named if each.kind in _TYPES]
        near = [each for each in types if each.path.rpartition("/")[0] == block.path.rpartition("/")[0]] or types
        return near[0] if len(near) == 1 else None

    def is_testing(self, block: Block) -> bool:
        """Whether a block is a test, or is there for tests."""
        return block.test or self._is_testing(block.path)

    def is_for_tests(self, path: str) -> bool:
        """Whether a file holds tests, or is there for them."""
        return self._is_testing(path) or self.has_tests(self.block(path))

    def bases(self, cls: Block) -> list[str]:
        """The bases of a class as its code spells them, whether or not the workspace defines them."""
        symbol = self._symbols(cls.path).get(qualified_name(cls))
        return symbol.bases if symbol else []

    def paths_with(self, word: str) -> list[str]:
        """The files that may have a word, by the search index. Any file has the empty one."""
        terms = self._vocabulary.terms(word)[-1:]  # Of a compound word, the last term is the whole.
        return self.snapshot.paths_with(terms) if word else self.snapshot.paths()

    def outgoing(self, block: Block, rel: str) -> list[Edge]:
        """A block's own edges of one relation."""
        return [edge for edge in self._edges_from(block.id) if edge.rel == rel]

    def descendants(self, cls: Block) -> list[Block]:
        """A class and all that derive from it."""
        heirs = closure([cls.id], lambda each: (edge.src for edge in self.edges_to(each) if edge.rel == "inherits"))
        return list(map(self.block, heirs))

    def hidden_by(self, method: Block) -> list[Block]:
        """The methods that a mixin's may override, in a class that derives from it and from theirs."""
        owner = self.owner(method)
        return self._mixed_with(owner.id).get(method.name, []) if owner else []

    def lines(self, block: Block, first: int, last: int) -> str:
        """Some lines of a block's file."""
        return "\n".join(self._lines(block.path)[first - 1 : last])

    def above(self, block: Block) -> str:
        """The decorators and comments above a declaration."""
        first = block.header[0] if block.header else block.start
        return self.lines(block, block.start, first - 1) if block.start < first else ""

    def _blocks_in(self, path: str) -> list[Block]:
        parsed = self.snapshot.blocks_in(path)
        return [replace(each, test=True) if not each.test and self.collects(each) else each for each in parsed]

    def _read(self, path: str) -> None:
        blocks = self.blocks_in(path)
        for each in blocks:
            self._blocks[each.id] = each
            self._children.setdefault(each.parent, []).append(each)
        for each in reversed(blocks):  # A parent comes before its children.
            if each.test or each.id in self._with_tests:
                self._with_tests.update((each.id, each.parent or each.id))

    def _has_foreign_base(self, cls: str) -> bool:
        """Whether a class derives from a library's, whose code may call its methods."""
        for each in map(self.block, self.ancestry(cls)):
            bases = [base for base in self.bases(each) if not _INERT_BASE.search(base)]
            if len(bases) > len(self.outgoing(each, "inherits")):
                return True
        return False

    def _members_mixed_with(self, cls: str) -> dict[str, list[Block]]:
        members: dict[str, list[Block]] = {}
        family = {each.id for each in self.descendants(self.block(cls))} if len(self.ancestry(cls)) == 1 else set()
        for other in sorted({base for each in family for base in self.ancestry(each)} - family):
            for member in self.children(other):
                members.setdefault(member.name, []).append(member)
        return members

    def _unsettled(self, name: str, family: str) -> list[Block]:
        """The blocks of a family of languages whose calls of a name could not be settled."""
        callers = map(self.block, self.snapshot.unsettled_callers(name))
        return [caller for caller in callers if spec_for(caller).family == family]

    def _is_testing_file(self, path: str) -> bool:
        """A file named `tests` that holds none is a module like any other."""
        return is_test_path(path) and (is_test_path(path.replace("tests.", "")) or self.has_tests(self.block(path)))

    def _ancestry(self, cls: str) -> list[str]:
        """A class and all its bases."""
        return list(closure([cls], lambda each: (edge.dst for edge in self.outgoing(self.block(each), "inherits"))))
