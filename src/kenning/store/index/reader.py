"""Questions to the index. No answer's order depends on the order in which files were written."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kenning.model.blocks import Block, Kind
from kenning.model.conventions import unsettled
from kenning.model.edges import ANCHOR, Edge
from kenning.model.scope import Omission
from kenning.store.database import Database, key
from kenning.store.index import rows
from kenning.store.index.index import copy_for_linking
from kenning.store.index.postings import POSITION_BITS, Postings
from kenning.store.index.rows import File, Row

if TYPE_CHECKING:
    from kenning.parse.facts import Reference, Symbol
    from kenning.store.index.layout import FileRows
    from kenning.store.index.slots import SlotReader

_BLOCKS = f"""
SELECT b.id, b.kind, f.path, b.name, b.start, b.end, b.begin, b.stop, p.id, b.signature,
       b.head, b.head_end, b.doc, b.doc_end, b.test, b.secondary, f.language
FROM blocks b JOIN files f ON f.number = b.slot >> {POSITION_BITS} LEFT JOIN blocks p ON p.slot = b.parent
"""
_SPELT = "b.name = ?1 COLLATE NOCASE AND b.name = ?1"
"""The first test finds the rows, as only it has an index."""
_UNDER = "path >= ?1 AND path < ?1 || char(1114111) AND stamp NOT NULL"
"""The work tree's paths that start so. Documents and captures have no stamp."""
# An edge shows only while both its ends exist. Of several files that draw the same edge, the surest speaks.
_EDGES = """
SELECT s.id, e.rel, d.id, e.via, e.certain, e.line
FROM edges e CROSS JOIN blocks s ON s.key = e.src CROSS JOIN blocks d ON d.key = e.dst
"""


class Reader:
    """Reads an index, inside whatever transaction its database has open."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def postings(self) -> Postings:
        """The search index."""
        return Postings(self._database)

    @cached_property
    def slots(self) -> SlotReader:
        """What ranking asks of many blocks at once."""
        from kenning.store.index.slots import SlotReader

        return SlotReader(self._database)

    def copy_for_linking(self, path: str) -> None:
        """Write the tables that the linker reads to a new file."""
        copy_for_linking(self._database, path)

    @cached_property
    def languages(self) -> dict[str, str]:
        """By path, the language of each file whose path does not give it."""
        return dict(self._database.rows("SELECT path, language FROM files WHERE language != ''"))

    @cached_property
    def repositories(self) -> frozenset[str]:
        """The folders of the inner repositories that the edges were drawn for."""
        return frozenset(self._database.column("SELECT folder FROM repositories"))

    def paths_with(self, terms: Iterable[str]) -> list[str]:
        """The files that have all of some search terms, sorted."""
        return sorted(self.slots.paths(self.postings.files_with(terms)).values())

    def unsettled_callers(self, name: str) -> list[str]:
        """The blocks that call a method of this name on a value of unknown type. No other answer shows those edges."""
        sql = "SELECT DISTINCT id FROM edges CROSS JOIN blocks ON key = src WHERE dst = ? ORDER BY id"
        return self._database.column(sql, key(unsettled(name)))

    def file(self, path: str) -> File | None:
        """What is known of a path, even one that is left out."""
        return next(map(_file, self._database.rows("SELECT * FROM files WHERE path = ?", path)), None)

    def files(self, prefix: str = "") -> list[File]:
        """The known paths that start so, sorted."""
        sql = f"SELECT * FROM files WHERE {_UNDER} ORDER BY path"
        return [_file(row) for row in self._database.rows(sql, prefix)]

    def paths(self, prefix: str = "", limit: int = -1) -> list[str]:
        """The paths that start so and have a block, sorted."""
        sql = f"""SELECT path FROM files JOIN blocks ON slot = number << {POSITION_BITS}
                  WHERE {_UNDER} ORDER BY path LIMIT ?2"""
        return self._database.column(sql, prefix, limit)

    def paths_with_tests(self) -> list[str]:
        """The files that hold a test, sorted."""
        sql = (
            f"SELECT path FROM files WHERE number IN (SELECT slot >> {POSITION_BITS} FROM blocks WHERE test) ORDER BY 1"
        )
        return self._database.column(sql)

    def stamps(self) -> dict[str, int]:
        """The stamp of every known path of the work tree. A document or capture has none."""
        return dict(self._database.rows("SELECT path, stamp FROM files WHERE stamp NOT NULL"))

    def stored_paths(self) -> list[str]:
        """The ids of the documents and captures, sorted."""
        return self._database.column("SELECT path FROM files WHERE stamp IS NULL ORDER BY path")

    def totals(self) -> dict[Kind, int]:
        """How many blocks there are of each kind."""
        return {
            Kind(kind): count for kind, count in self._database.rows("SELECT * FROM totals WHERE blocks ORDER BY 1")
        }

    def block(self, block_id: str) -> Block | None:
        """The block with this id."""
        return next((block for block in self._blocks("b.key = ?", key(block_id)) if block.id == block_id), None)

    def block_at(self, slot: int) -> Block:
        """The block that a posting names."""
        return rows.block_from(self._database.rows(_BLOCKS + "WHERE b.slot = ?", slot)[0])

    def blocks_in(self, path: str) -> list[Block]:
        """A file's blocks, in the order that `Parsed` promises."""
        file = self.file(path)
        return self._blocks("b.slot BETWEEN ? AND ?", *rows.slot_span(file.number)) if file else []

    def rows_of(self, file: File) -> FileRows:
        """A file as it was added."""
        from kenning.store.index.layout import FileRows

        database, number = self._database, file.number
        blocks = database.rows("SELECT * FROM blocks WHERE slot BETWEEN ? AND ?", *rows.slot_span(number))
        facts = next(iter(database.rows("SELECT symbols, refs, imports FROM facts WHERE file = ?", number)), None)
        details = next(iter(database.rows("SELECT place, json FROM details WHERE file = ?", number)), None)
        return FileRows(file, blocks, facts, self.exports_of(number), details)

    def blocks_named(self, name: str) -> list[Block]:
        """The blocks with this name, whatever the case of its ASCII letters."""
        return self._blocks("b.name = ? COLLATE NOCASE", name)

    def blocks_spelt(self, name: str, kinds: Collection[Kind], in_id: str = "") -> list[Block]:
        """The blocks of some kinds that have exactly this name, and a text in their ids."""
        return self._blocks(f"{_SPELT} AND b.kind IN ({_quoted(kinds)}) AND instr(b.id, ?2)", name, in_id)

    def blocks_of_kind(self, kind: Kind) -> list[Block]:
        """Every block of a kind."""
        return self._blocks("b.kind = ?", kind.value)

    def ids_named(self, name: str, kinds: Collection[Kind]) -> list[str]:
        """The ids of the blocks of some kinds that have exactly this name, sorted."""
        sql = f"SELECT id FROM blocks b WHERE {_SPELT} AND kind IN ({_quoted(kinds)}) ORDER BY id"
        return self._database.column(sql, name)

    def names(self, shortest: int, longest: int) -> list[str]:
        """The distinct names of such lengths, sorted."""
        sql = "SELECT DISTINCT name FROM blocks WHERE length(name) BETWEEN ? AND ? ORDER BY name"
        return self._database.column(sql, shortest, longest)

    def edges_from(self, block_id: str) -> list[Edge]:
        """The edges that start at a block, but for `contains`."""
        return _edges(self._database.rows(_EDGES + "WHERE e.src = ?", key(block_id)))

    def edges_to(self, block_id: str) -> list[Edge]:
        """The edges that end at a block, but for `contains`."""
        return _edges(self._database.rows(_EDGES + "WHERE e.dst = ?", key(block_id)))

    def all_edges(self) -> Iterator[Edge]:
        """Every edge but `contains`, file by file."""
        for origin in self._database.column("SELECT origin FROM files ORDER BY path"):
            yield from _edges(self._database.rows(_EDGES + "WHERE e.edge BETWEEN ? AND ?", *rows.edge_span(origin)))

    def edge_totals(self) -> tuple[int, int]:
        """How many edges there are, and how many of them are certain."""
        sql = """SELECT count(*), coalesce(sum(certain), 0) FROM edges
                 WHERE dst IN (SELECT key FROM blocks) AND src IN (SELECT key FROM blocks)"""
        edges, certain = self._database.rows(sql)[0]
        return edges, certain

    def symbols(self, path: str) -> dict[str, Symbol]:
        """What a file's names mean."""
        from kenning.store.index.layout import symbols_from

        return symbols_from(self._facts("symbols", path))

    def references(self, path: str) -> list[Reference]:
        """A file's expressions."""
        from kenning.store.index.layout import references_from

        return references_from(self._facts("refs", path))

    def imports(self, path: str) -> dict[str, list[int]]:
        """The lines of a file's imports, by the name that each binds."""
        from kenning.store.index.layout import imports_from

        return imports_from(self._facts("imports", path))

    def exported(self, export: str) -> list[tuple[str, str]]:
        """Each file that exports something under a key, with its chain."""
        sql = "SELECT path, chain FROM exports JOIN files ON number = file WHERE key = ? ORDER BY 1, 2"
        return self._database.rows(sql, export)

    def exports_under(self, prefix: str) -> list[tuple[str, str]]:
        """The keys that start so, with their chains."""
        sql = "SELECT key, chain FROM exports WHERE key >= ?1 AND key < ?1 || char(1114111) ORDER BY 1, 2"
        return self._database.rows(sql, prefix)

    def details(self, *places: str) -> list[tuple[str, dict[str, Any]]]:
        """What each file of knowledge in these places declares, by path."""
        import json

        sql = "SELECT path, json FROM details JOIN files ON number = file WHERE place = ?"
        found = sorted(row for place in places for row in self._database.rows(sql, str(place)))
        return list(
            zip((path for path, _ in found), json.loads(f"[{','.join(text for _, text in found)}]"), strict=True)
        )

    def versions(self) -> Mapping[str, str | None]:
        """Every known path, with the version of its text unless that is left out."""
        return dict(self._database.rows("SELECT path, version FROM files WHERE stamp NOT NULL"))

    def broken(self) -> list[File]:
        """The files that did not parse, and those that are not text though their names say Markdown."""
        sql = "SELECT * FROM files WHERE problem NOT NULL OR (omission = 'binary' AND path LIKE '%.md') ORDER BY path"
        return list(map(_file, self._database.rows(sql)))

    def anchored_on(self, target: str) -> list[str]:
        """The notes with this anchor, which is an id, or a folder with its last `/`. The root is `./`."""
        sql = "SELECT DISTINCT id FROM edges CROSS JOIN blocks ON key = src WHERE dst = ? AND rel = ? ORDER BY id"
        return self._database.column(sql, key(target), ANCHOR)

    def most_used(self, limit: int) -> list[tuple[str, int]]:
        """The ids that certain calls, uses and bases reach from the most files, with that number."""
        sql = f"""SELECT id, users FROM blocks JOIN (
                     SELECT dst, count(DISTINCT edge >> {rows.EDGE_BITS}) AS users FROM edges
                     WHERE certain AND rel IN ('calls', 'uses', 'inherits') GROUP BY dst
                 ) ON key = dst ORDER BY users DESC, id LIMIT ?"""
        return self._database.rows(sql, limit)

    def exports_of(self, number: int) -> list[tuple[str, str]]:
        """The keys and chains that a file exports."""
        return self._database.rows("SELECT key, chain FROM exports WHERE file = ?", number)

    def asking(self, probes: Iterable[int]) -> set[str]:
        """The files whose linking asked any of some questions."""
        from kenning.store.index.layout import as_words

        sql = "SELECT path FROM probes CROSS JOIN files ON number = probes.rowid WHERE probes MATCH ?"
        return {path for word in as_words(probes).split() for path in self._database.column(sql, word)}

    def _facts(self, column: str, path: str) -> bytes | None:
        packed: bytes | None = self._database.value(
            f"SELECT {column} FROM facts JOIN files ON number = file WHERE path = ?", path
        )
        return packed

    def _blocks(self, condition: str, *values: object) -> list[Block]:
        found = self._database.rows(f"{_BLOCKS} WHERE {condition} ORDER BY f.path, b.slot", *values)
        return list(map(rows.block_from, found))


def _file(row: Row) -> File:
    number, path, stamp, version, git_blob, omission, *rest = row
    return File(number, path, stamp or 0, version, git_blob, omission and Omission(omission), *rest)


def _quoted(kinds: Iterable[Kind]) -> str:
    return ", ".join(f"'{kind}'" for kind in kinds)


def _edges(found: Iterable[Row]) -> list[Edge]:
    edges: dict[Row, Edge] = {}
    for src, rel, dst, via, certain, line in sorted(found, key=lambda row: (row[:3], -row[4], row[3], row[5] or 0)):
        edges.setdefault((src, rel, dst), Edge(src, rel, dst, via, bool(certain), line))
    return list(edges.values())
