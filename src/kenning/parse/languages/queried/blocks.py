"""Makes the blocks of the definitions that a query marks."""

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse.languages.queried.roles import Marked, Role
from kenning.parse.outline import OutlineBuilder, OutlineEntry
from kenning.parse.specs import is_test_path
from kenning.parse.syntax import line_of, lines_of, source


class QueriedBlocks:
    """The blocks of one file, each with the nodes that it is made of."""

    def __init__(self, outline: OutlineBuilder, text: str, marks: dict[int, Marked]) -> None:
        self.nodes: dict[OutlineEntry, list[Node]] = {}
        self.preambles: dict[int, OutlineEntry] = {}
        """By the id of its node, the block that has taken each."""
        self._outline, self._marks = outline, marks
        lines = text.encode().split(b"\n")
        self._above = {
            lines_of(mark.node)[1]: mark
            for mark in marks.values()
            if mark.role in (Role.COMMENT, Role.PREAMBLE) and not mark.has("inner") and _stands_alone(mark, lines)
        }
        """What may belong to a definition below it, by its last line."""

    def add(self, kind: Kind, name: str, qualified: str, mark: Marked, parent: OutlineEntry) -> OutlineEntry:
        """Add a block, with the comments and the preamble right above it."""
        nodes = self.span(mark)
        entry = OutlineEntry(kind, name, line_of(mark.node), _last_line(nodes[-1]), parent, qualified)
        entry.test = mark.has("test") or (mark.has("named_as_test") and is_test_path(self._outline.path))
        entry.secondary = mark.has("secondary")
        self._sign(entry, mark)
        while entry.start - 1 >= parent.start and (above := self._above.pop(entry.start - 1, None)):
            first, last = line_of(above.node), entry.start - 1
            if above.role is Role.PREAMBLE:
                nodes.insert(0, above.node)
                self.preambles[above.node.id] = entry
                if above.has("signature"):
                    entry.signature, entry.header = source(above.node), (first, last)
            elif not entry.doc or entry.doc[0] == entry.start:
                entry.doc = first, entry.doc[1] if entry.doc else last
            entry.start = first
        self.nodes[entry] = nodes
        return self._outline.add(entry)

    def extend(self, entry: OutlineEntry, node: Node) -> None:
        """Add one more clause to a function."""
        entry.end = _last_line(node)
        self.nodes[entry].append(node)

    def span(self, mark: Marked) -> list[Node]:
        """A definition's node, and those after it that a grammar does not put inside it."""
        nodes, until = [mark.node], mark.settings.get("until")
        following = mark.node.next_named_sibling if until or mark.has("open") else None
        while following and self._role(following) is not mark.role and source(nodes[-1]) != until:
            nodes.append(following)
            following = following.next_named_sibling
        while len(nodes) > 1 and self._role(nodes[-1]) is Role.COMMENT:
            nodes.pop()
        return nodes

    def _role(self, node: Node) -> Role | None:
        return self._marks[node.id].role if node.id in self._marks else None

    def _sign(self, entry: OutlineEntry, mark: Marked) -> None:
        """A signature starts on the line of the name, and so leaves out the annotations above."""
        node, body = mark.node, mark.part("body")
        name = mark.part("name") or node
        begin = max(node.start_byte, name.start_byte - name.start_point[1]) - node.start_byte
        head = (node.text or b"")[begin:]
        head = head[: body.start_byte - node.start_byte - begin] if body else head.partition(b"\n")[0]
        entry.signature = head.decode("utf-8", "replace").strip().removesuffix("{").rstrip()
        first = max(line_of(name), line_of(node))
        entry.header = first, first + entry.signature.count("\n")


def _last_line(node: Node) -> int:
    """Some grammars give a definition the blank lines and the comments after it."""
    while node.child_count and ("comment" in node.children[-1].type or node.children[-1].end_byte == node.end_byte):
        kept = [child for child in node.children if "comment" not in child.type and source(child).strip()]
        if not kept:
            break
        node = kept[-1]
    return line_of(node) + source(node).rstrip().count("\n")


def _stands_alone(mark: Marked, lines: list[bytes]) -> bool:
    (first, column), (last, stop) = mark.node.start_point, mark.node.end_point
    is_shebang = first == 0 and lines[0].startswith(b"#!")
    is_followed = mark.role is Role.COMMENT and stop and lines[last][stop:].strip()
    return not (is_shebang or is_followed or lines[first][:column].strip())
