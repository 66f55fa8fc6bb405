"""A block's graph, in few enough nodes to read. Many neighbours are grouped by file and folder."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from kenning.interfaces.web.addresses import PageRequest, address
from kenning.interfaces.web.markup import counted, distinct_labels
from kenning.model.ids import folders
from kenning.workspace.viewing import FarEnd

MAX_NODES = 12
"""As many as fit in one column on a laptop's screen, with labels at their full size."""

Group = Sequence[FarEnd]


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
    id: str = ""
    line: int | None = None
    """For one block, its id, and the line of its first edge: in that block if the edge comes in, else in the centre."""


@dataclass(frozen=True)
class GraphSide:
    """The nodes at the far end of the edges that come `in` or go `out`."""

    way: str
    edges: int
    nodes: tuple[Neighbour, ...]


class Neighbourhood:
    """The edges that come `in` and go `out`, as a request narrows them."""

    def __init__(self, centre: str, ways: Mapping[str, Group], request: PageRequest) -> None:
        self._centre, self._ways, self._request = centre, ways, request
        self.has_edges = any(ways.values())

    def relations(self) -> list[tuple[str, int]]:
        """How many edges each relation would show, under the other filters."""
        kept = (edge for way in self._ways for edge in self._kept(way, "", self._request.text("certain")))
        return Counter(edge.rel for edge in kept).most_common()

    def guesses(self) -> int:
        """How many guesses there are to hide or show, under the other filters."""
        return sum(not edge.certain for way in self._ways for edge in self._kept(way, self._request.text("rel"), ""))

    def sides(self) -> list[GraphSide]:
        """Each group leads to the same graph with only that group on its side."""
        groups = {way: self._groups(way) for way in self._ways}
        alone = {group[0].id for side in groups.values() for group in side[:MAX_NODES] if _size(group) == 1}
        labels = distinct_labels(sorted({self._centre, *alone}))
        return [self._side(way, groups[way], labels) for way in self._ways]

    def _kept(self, way: str, relation: str, only_certain: str) -> Group:
        under = self._request.text(f"{way}_under")
        return [
            edge
            for edge in self._ways[way]
            if relation in ("", edge.rel)
            and (edge.certain or not only_certain)
            and (not under or under in _places(edge))
        ]

    def _groups(self, way: str) -> list[Group]:
        request = self._request
        kept = self._kept(way, request.text("rel"), request.text("certain"))
        return _grouped(kept)[request.number(f"{way}_skip", 0) :]

    def _side(self, way: str, groups: Sequence[Group], labels: Mapping[str, str]) -> GraphSide:
        request, skip = self._request, self._request.number(f"{way}_skip", 0)
        shown = groups if len(groups) <= MAX_NODES else groups[: MAX_NODES - 1]
        nodes = [_node(group, way, request, labels) for group in shown]
        if rest := [edge for group in groups[len(shown) :] for edge in group]:
            onward = request.but(**{f"{way}_skip": skip + len(shown)})
            nodes.append(_with_edges(counted(_size(rest), "more block"), "", "group", onward, rest))
        return GraphSide(way, sum(map(len, groups)), tuple(nodes))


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
    depth, parts = len(_shared(edges)), dict[str, list[FarEnd]]()
    for edge in edges:
        places = _places(edge)
        parts.setdefault(places[min(depth, len(places) - 1)], []).append(edge)
    return list(parts.values())


def _places(edge: FarEnd) -> list[str]:
    """The folders and the file that hold an edge's far end, outermost first, and then the end itself."""
    return [*reversed(list(folders(edge.path))), edge.path, edge.id]


def _shared(edges: Group) -> list[str]:
    return [level[0] for level in zip_longest(*map(_places, edges)) if len(set(level)) == 1]


def _size(edges: Group) -> int:
    return len({edge.id for edge in edges})


def _node(edges: Group, way: str, request: PageRequest, labels: Mapping[str, str]) -> Neighbour:
    if _size(edges) == 1:
        far, line = edges[0], min((edge.line for edge in edges if edge.line), default=None)
        fields = {"certain": request.text("certain"), "line": line if way == "in" else None, **request.state}
        node = _with_edges(labels[far.id], far.path, far.kind, address("/refs", id=far.id, **fields), edges)
        return replace(node, id=far.id, line=line)
    place = _shared(edges)[-1]
    return _with_edges(
        place, counted(_size(edges), "block"), "group", request.but(**{f"{way}_under": place, f"{way}_skip": 0}), edges
    )


def _with_edges(name: str, place: str, kind: str, address: str, edges: Group) -> Neighbour:
    counts = Counter(edge.rel for edge in edges).most_common()
    relations = ", ".join(f"{count:,} {rel}" if kind == "group" else rel for rel, count in counts)
    rules, certain = ", ".join(sorted({edge.via for edge in edges})), sum(edge.certain for edge in edges)
    return Neighbour(name, place, kind, address, relations, rules, certain, len(edges) - certain)
