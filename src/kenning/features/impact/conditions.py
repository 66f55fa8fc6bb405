"""What narrows a dispatch: a test must make the class of the method, or spell the key of the function."""

import re
from collections.abc import Iterator
from functools import cache

from kenning.features.impact.links import Aspect, WalkLink, WalkNode, guess, runs
from kenning.features.impact.spelling import Spelling
from kenning.features.impact.structure import Structure
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.model.seams import REQUESTS_A_ROUTE
from kenning.parse.specs.choosing import spec_for

_TYPE_CHECK = re.compile(r"\b(isinstance|issubclass)\((\([^()]*\)|[^()])*\)|\b(except|catch)\b.*|\binstanceof [\w.]+")
_GIVEN_IN_HEAD = re.compile(r"=\s*[\w.]+|@.*")
_ENTRY = re.compile(r"""["'](\w+)["']\s*(?::|=>)\s*(?:\w+\.)*(\w+)""")
_WORD = re.compile(r"\w+")

Conditions = tuple[WalkNode, ...]


class Narrower:
    """Gives conditions. Where nothing is known to meet one, it must be met in some unseen way, so none is given."""

    def __init__(self, structure: Structure, spelling: Spelling) -> None:
        self._structure = structure
        self._spelling = spelling
        self._only_declared = cache(self._declared_names)
        self._if_instance = cache(self._instance_condition)
        self._if_member = cache(self._member_condition)
        self.makers = cache(lambda cls: list(self._makers(structure.block(cls))))

    def if_made(self, member: Block) -> Conditions:
        """That a test makes an instance of the class of a member."""
        return self._if_member(member.id)

    def if_class_made(self, name: str) -> Conditions:
        """That a test makes an instance of the one class that has this name."""
        classes = self._structure.snapshot.ids_named(name, (Kind.CLASS,))
        return self._if_instance(classes[0]) if len(classes) == 1 else ()

    def if_keyed(self, function: Block, table: Block) -> Conditions:
        """That a test spells one of the strings under which a table holds a function."""
        text = self._structure.lines(table, table.start, table.end)
        keys = [key for key, name in _ENTRY.findall(text) if name == function.name]
        is_only_keyed = bool(keys) and function.name not in _WORD.findall(_ENTRY.sub("", text))
        is_spelt = is_only_keyed and any(map(self._spelling.is_in_tests, keys))
        return (WalkNode(Aspect.SPELLS, " ".join(keys)),) if is_spelt else ()

    def if_requested(self, handler: Block) -> Conditions:
        """That a test computes a path. One that spells its paths has edges to just their handlers."""
        family = spec_for(handler).family
        return (WalkNode(Aspect.REQUESTS, family),) if self._structure.unsettled(REQUESTS_A_ROUTE, family) else ()

    def _member_condition(self, member: str) -> Conditions:
        owner = self._structure.owner(self._structure.block(member))
        return self._if_instance(owner.id) if owner else ()

    def _instance_condition(self, cls: str) -> Conditions:
        makers = [self._structure.block(link.far.subject) for link in self.makers(cls)]
        on_import = any(maker.kind is Kind.FILE and not self._structure.is_testing(maker) for maker in makers)
        return (WalkNode(Aspect.MAKES, cls),) if makers and not on_import else ()

    def _makers(self, cls: Block) -> Iterator[WalkLink]:
        """What calls a class, derives from it, or may hand it to code that calls it."""
        for edge in self._structure.edges_to(cls.id):
            if edge.rel == "inherits":
                yield WalkLink(WalkNode(Aspect.MAKES, edge.src), edge)
            elif edge.rel == "calls" or (edge.rel == "uses" and cls.name not in self._only_declared(edge.src)):
                yield WalkLink(runs(edge.src), edge)
        for speller in self._spelling.quoted(cls):
            if speller.kind is Kind.VARIABLE and speller.name != "__all__":
                yield guess(speller.id, "mentions", cls.id, "string")

    def _declared_names(self, block_id: str) -> set[str]:
        """The names that a function has only as types in its declaration, or in checks of a type."""
        block, lines = self._structure.block(block_id), self._structure.lines
        if block.kind not in CALLABLES or not block.header or block.header[1] == block.end:
            return set()
        below = max(block.header[1], block.doc[1] if block.doc else 0)
        head, body = lines(block, block.start, block.header[1]), lines(block, below + 1, block.end)
        given = " ".join([*_GIVEN_IN_HEAD.findall(head), _TYPE_CHECK.sub("", body)])
        return set(_WORD.findall(f"{head} {body}")).difference(_WORD.findall(given))
