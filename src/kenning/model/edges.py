"""Edges, and the one table that says what each relation does. Read each as "src *relation* dst"."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True, slots=True)
class Edge:
    """A relation between two blocks, with the rule that drew it."""

    src: str
    rel: str
    dst: str
    via: str
    certain: bool
    line: int | None = None
    """Where the file that declares the edge first does so."""


class Effect(Enum):
    """What a relation means for freshness and for packets."""

    CODE = auto()
    """Drawn from code: followed by traversal and impact, and brings evidence."""
    PROSE = auto()
    """Drawn from prose: gives backlinks and background."""
    ANCHORS = auto()
    """`src` watches `dst`, and governs all that is inside it."""
    BINDS = auto()
    """The link watches both ends, and each is evidence for the other."""
    REQUIRES = auto()
    """`dst` comes along with `src`, which inherits its staleness."""
    DELEGATES = auto()
    """`dst` governs what `src` governs."""
    WITHDRAWS = auto()
    """An accepted `src` makes `dst` invalid."""
    CONTRADICTS = auto()
    """Both are shown, flagged."""
    DEFERS = auto()
    """`dst` is an open decision."""
    SUPPORTS = auto()
    """`src` is evidence for `dst`."""
    PAIRS = auto()
    """A change to `src` needs a change to `dst`."""
    NEIGHBOURS = auto()
    """Each is background for the other."""


ANCHOR = "depends_on_code_state"

RELATIONS: dict[Effect, tuple[str, ...]] = {
    Effect.CODE: ("contains", "imports", "calls", "uses", "inherits", "overrides", "tests"),
    Effect.PROSE: ("ref", "mentions"),
    Effect.ANCHORS: (ANCHOR,),
    Effect.BINDS: ("implements", "verifies", "documents"),
    Effect.REQUIRES: ("depends_on", "requires_context", "derives_from", "composed_of"),
    Effect.DELEGATES: ("decided_by", "gotcha", "amended_by"),
    Effect.WITHDRAWS: ("supersedes", "refutes", "invalidates", "rejected"),
    Effect.CONTRADICTS: ("contradicts",),
    Effect.DEFERS: ("deferred",),
    Effect.SUPPORTS: ("grounds", "confirmed", "exemplifies", "amplifies"),
    Effect.PAIRS: ("changes_with",),
    Effect.NEIGHBOURS: ("refines", "refined_by", "generalizes", "part_of", "stores_in", "emits", "consumes"),
}

EFFECTS = {relation: effect for effect, relations in RELATIONS.items() for relation in relations}


def effect_of(relation: str) -> Effect:
    """A relation that the table does not name joins neighbours."""
    return EFFECTS.get(relation, Effect.NEIGHBOURS)
