"""The graph that `impact` walks. Its nodes are things that a test may do, and a link says that one implies another."""

from enum import IntEnum, auto
from typing import NamedTuple

from kenning.model.edges import Edge


class Aspect(IntEnum):
    """What is done to the subject of a node."""

    RUNS = auto()
    MAKES = auto()
    """An instance is made of this class, or of one derived from it."""
    SPELLS = auto()
    """One of these words, which spaces separate, is in the code."""
    REQUESTS = auto()
    """A request is made, in this family of languages, for a path that is computed."""
    MISSES = auto()
    """This block, which has been removed, is looked for."""
    READS = auto()
    """This block speaks of what has changed, and does not run it."""


class WalkNode(NamedTuple):
    """The subject is a block's id, words, or a family of languages."""

    aspect: Aspect
    subject: str


class WalkLink(NamedTuple):
    """A test that does `far` also does the node that has this link, provided that it does all of `conditions`."""

    far: WalkNode
    edge: Edge
    conditions: tuple[WalkNode, ...] = ()
    is_loose: bool = False
    """Whether it rests on a name or a convention, and not on an edge of the graph."""

    @property
    def is_certain(self) -> bool:
        """Whether it holds for every test. A call of a base's method may not run the override."""
        return (
            self.edge.certain
            and not self.conditions
            and (self.edge.rel, self.edge.dst) != ("overrides", self.far.subject)
        )


def runs(block_id: str) -> WalkNode:
    """The node of running a block."""
    return WalkNode(Aspect.RUNS, block_id)


def guess(src: str, rel: str, dst: str, via: str, conditions: tuple[WalkNode, ...] = ()) -> WalkLink:
    """The loose link to a block that may run `dst`."""
    return WalkLink(runs(src), Edge(src, rel, dst, via, False), conditions, is_loose=True)
