"""One side of a block's graph, in few enough nodes to read. Many neighbours are grouped by file and folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from kenning import Ref
from kenning.interfaces.web.addresses import PageRequest, address
from kenning.interfaces.web.markup import counted, label
from kenning.model.ids import folders

MAX_NODES = 12
"""As many as fit in one column on a laptop's screen, with labels at their full size."""

Group = Sequence[Ref]


@dataclass(frozen=True)
class Neighbour:
    """A neighbour, or a group of them, with the number of its edges that are `certain` and that are `guessed`."""

    label: str
    place: str
    kind: str
    """A block's kind, or `group`."""
    address: str
    relations: str
    rules: str
    certain: int
    guessed: int


@dataclass(frozen=True)
class GraphSide:
    """The nodes at the far end of the edges that come `in` or go `out`."""

    way: str
    edges: int
    nodes: tuple[Neighbour, ...]


def side(way: str, edges: Group, request: PageRequest) -> GraphSide:
    """Draw the edges that the request keeps. Each group leads to the same graph with only that group on this side."""
    relation, under, skip = request.text("rel"), request.text(f"{way}_under"), request.number(f"{way}_skip", 0)
    kept = [
        edge
        for edge in edges
        if relation in ("", edge.rel)
        and (edge.certain or not request.text("certain"))
        and (not under or under in _places(edge))
    ]
    groups = _grouped(kept)[skip:]
    shown = groups if len(groups) <= MAX_NODES else groups[: MAX_NODES - 1]
    nodes = [_node(group, way, request) for group in shown]
    if rest := [edge for group in groups[len(shown) :] for edge in group]:
        onward = request.but(**{f"{way}_skip": skip + len(shown)})
        nodes.append(_with_edges(counted(_size(rest), "more block"), "", "group", onward, rest))
    return GraphSide(way, len(kept), tuple(nodes))


def _grouped(edges: Group) -> list[Group]:
    """Open groups, the largest first, for as long as there is room. The outermost is opened whatever it holds."""
    groups, closed = _split(edges), list[Group]()
    while groups:
        largest, *groups = sorted(groups, key=_size, reverse=True)
        parts = _split(largest)
        if 1 < len(parts) <= MAX_NODES - len(groups) - len(closed):
            groups += parts
        else:
            closed.append(largest)
    return sorted(closed, key=_rank)


def _rank(group: Group) -> tuple[int, bool, bool, str, str]:
    """Large groups come first, and containment last, since an outline shows it too."""
    first = group[0]
    return -_size(group), first.rel == "contains", not first.certain, first.rel, first.id


def _split(edges: Group) -> list[Group]:
    """Part the edges at the outermost place that they do not share."""
    depth, parts = len(_shared(edges)), dict[str, list[Ref]]()
    for edge in edges:
        places = _places(edge)
        parts.setdefault(places[min(depth, len(places) - 1)], []).append(edge)
    return list(parts.values())


def _places(edge: Ref) -> list[str]:
    """The folders and the file that hold an edge's far end, outermost first, and then the end itself."""
    return [*reversed(list(folders(edge.path))), edge.path, edge.id]


def _shared(edges: Group) -> list[str]:
    return [level[0] for level in zip_longest(*map(_places, edges)) if len(set(level)) == 1]


def _size(edges: Group) -> int:
    return len({edge.id for edge in edges})


def _node(edges: Group, way: str, request: PageRequest) -> Neighbour:
    if _size(edges) == 1:
        far = edges[0]
        recentred = address("/refs", id=far.id, certain=request.text("certain"))
        return _with_edges(label(far.id), far.path, far.kind, recentred, edges)
    place = _shared(edges)[-1]
    return _with_edges(
        place, counted(_size(edges), "block"), "group", request.but(**{f"{way}_under": place, f"{way}_skip": 0}), edges
    )


def _with_edges(name: str, place: str, kind: str, address: str, edges: Group) -> Neighbour:
    counts = Counter(edge.rel for edge in edges).most_common()
    relations = ", ".join(f"{count:,} {rel}" if kind == "group" else rel for rel, count in counts)
    rules, certain = ", ".join(sorted({edge.via for edge in edges})), sum(edge.certain for edge in edges)
    return Neighbour(name, place, kind, address, relations, rules, certain, len(edges) - certain)
