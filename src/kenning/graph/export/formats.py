"""How each format spells a subgraph. Whatever an id or a signature holds, it stays text."""

import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from html import escape

from kenning.graph.export.selection import Subgraph
from kenning.model.edges import Edge
from kenning.model.errors import KenningWarning

# The fields beside a block's id and an edge's ends, with the names that GraphML and Neo4j share for their types.
_NODE_FIELDS = {
    "kind": "string",
    "path": "string",
    "start": "int",
    "end": "int",
    "tokens": "int",
    "signature": "string",
    "version": "string",
}
_EDGE_FIELDS = {"rel": "string", "via": "string", "certain": "boolean", "line": "int"}

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
# Mermaid reads Markdown, HTML and icons inside quotes too, and rewrites a line that has `style` or `classDef` anywhere.
_NOT_MERMAID = re.compile(r"[^\w./:-]|(?<!:):(?!:)|(?<![^\W_])_|_(?![^\W_])|s(?=tyle)|c(?=lassDef)")
# A spreadsheet runs a field that starts so. One that starts with the mark gets it too, so that it can be taken off.
_FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]|['\t\r\n]")
_DOT_PIECE = 2000
"""In characters. Graphviz refuses a string of over 16,384 bytes, but joins any number of them."""
_DOT_LABEL = 300
"""In characters. Graphviz cannot lay out a node that is very much wider."""
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000
"""The defaults of Mermaid's `maxEdges` and `maxTextSize`, which a chart cannot raise for itself."""


def _jsonl(subgraph: Subgraph) -> Iterator[str]:
    yield from (json.dumps(vars(node)) for node in subgraph.nodes)
    yield from (json.dumps(asdict(edge)) for edge in subgraph.edges)


def _graphml(subgraph: Subgraph) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, fields in (("node", _NODE_FIELDS), ("edge", _EDGE_FIELDS)):
        for name, type_ in fields.items():
            yield f'  <key id="{name}" for="{owner}" attr.name="{name}" attr.type="{type_}"/>'
    yield '  <graph edgedefault="directed">'
    for node in subgraph.nodes:
        yield f'    <node id="{_xml(node.id)}">{_data(node, _NODE_FIELDS)}</node>'
    for edge in subgraph.edges:
        yield f'    <edge source="{_xml(edge.src)}" target="{_xml(edge.dst)}">{_data(edge, _EDGE_FIELDS)}</edge>'
    if subgraph.cut:  # A comment cannot hold the two dashes of a flag.
        yield f"    <!-- {subgraph.cut.replace('--', '')} -->"
    yield "  </graph>"
    yield "</graphml>"


def _data(owner: object, fields: Mapping[str, str]) -> str:
    values = ((name, getattr(owner, name)) for name in fields)
    return "".join(f'<data key="{name}">{_xml(value)}</data>' for name, value in values if value not in (None, ""))


def _xml(value: str | int) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    return re.sub("[\t\n\r]", lambda found: f"&#{ord(found[0])};", escape(_spelt_out(_NOT_XML, value)))


def _dot(subgraph: Subgraph) -> Iterator[str]:
    yield "digraph kenning {"
    yield "  rankdir=LR;"
    yield "  node [shape=box];"
    for node in subgraph.nodes:
        yield f"  {_dot_id(node.id)} [label={_dot_label(node.id)}, kind={_dot_id(node.kind)}];"
    for edge in subgraph.edges:
        looks = f"label={_dot_label(_caption(edge))}, style={'solid' if edge.certain else 'dashed'}"
        yield f"  {_dot_id(edge.src)} -> {_dot_id(edge.dst)} [{looks}, via={_dot_id(edge.via)}];"
    if subgraph.cut:
        yield f"  // {subgraph.cut}"
    yield "}"


def _dot_id(text: str) -> str:
    pieces = (text[at : at + _DOT_PIECE] for at in range(0, len(text) or 1, _DOT_PIECE))
    escaped = (_spelt_out(_CONTROL, piece.replace("\\", "\\\\").replace('"', '\\"')) for piece in pieces)
    return " + ".join(f'"{piece}"' for piece in escaped)


def _dot_label(text: str) -> str:
    """Graphviz expands entities and backslashes in a label."""
    shown = text if len(text) <= _DOT_LABEL else text[:_DOT_LABEL] + "..."
    return _dot_id(_spelt_out(_CONTROL, shown).replace("&", "&amp;"))


def _mermaid(subgraph: Subgraph) -> Iterator[str]:
    size = edges = 0
    for line, is_edge in _mermaid_lines(subgraph):
        size += len(line) + 1
        if is_edge:
            edges += 1
        yield line
    if edges > _MERMAID_EDGES or size > _MERMAID_CHARACTERS:
        message = (
            f"this chart has {edges} edges in {size} characters, and by default Mermaid draws at most {_MERMAID_EDGES} "
            f"in {_MERMAID_CHARACTERS}; narrow it with ids, --rel or --limit, or use --format dot"
        )
        warnings.warn(message, KenningWarning, 2)
        yield f"  %% {message}"


def _mermaid_lines(subgraph: Subgraph) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is an edge."""
    yield "flowchart LR", False
    names: dict[str, str] = {}
    for node in subgraph.nodes:
        names[node.id] = f"n{len(names)}"
        yield f"  {names[node.id]}[{_mermaid_text(node.id)}]", False
    for edge in subgraph.edges:
        arrow = "-->" if edge.certain else "-.->"
        yield f"  {names[edge.src]} {arrow}|{_mermaid_text(_caption(edge))}| {names[edge.dst]}", True
    if subgraph.cut:
        yield f"  %% {subgraph.cut}", False


def _mermaid_text(text: str) -> str:
    return '"' + _NOT_MERMAID.sub(lambda found: f"#{ord(found[0])};", _spelt_out(_CONTROL, text)) + '"'


def _neo4j_nodes(subgraph: Subgraph) -> Iterator[str]:
    yield ",".join(["id:ID", ":LABEL", *map(":".join, _NODE_FIELDS.items())])
    for node in subgraph.nodes:
        yield _csv(node.id, f"Block;{node.kind.title()}", *(getattr(node, name) for name in _NODE_FIELDS))


def _neo4j_edges(subgraph: Subgraph) -> Iterator[str]:
    yield ",".join([":START_ID", ":END_ID", ":TYPE", *map(":".join, _EDGE_FIELDS.items())])
    for edge in subgraph.edges:
        # A guess has a type of its own, so that a pattern which forgets `certain` still matches only facts.
        type_ = edge.rel.upper() if edge.certain else f"MAYBE_{edge.rel.upper()}"
        yield _csv(edge.src, edge.dst, type_, *(getattr(edge, name) for name in _EDGE_FIELDS))


def _csv(*values: str | int | None) -> str:
    """A record. Every string is quoted, since the importer takes only a bare empty field for a missing value."""
    return ",".join(
        _quoted(each) if isinstance(each, str) else "" if each is None else json.dumps(each) for each in values
    )


def _quoted(text: str) -> str:
    mark = "'" if _FORMULA.match(text) else ""
    return '"' + mark + text.replace('"', '""') + '"'


def _caption(edge: Edge) -> str:
    return edge.rel if edge.certain else f"{edge.rel}?"


def _spelt_out(characters: re.Pattern[str], text: str) -> str:
    return characters.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


FORMATS: dict[str, Callable[[Subgraph], Iterator[str]]] = {
    "jsonl": _jsonl,
    "graphml": _graphml,
    "dot": _dot,
    "mermaid": _mermaid,
    "neo4j-nodes": _neo4j_nodes,
    "neo4j-edges": _neo4j_edges,
}
