"""Changes to the index. The caller holds its write lock."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, filterfalse

from kenning.model.stored import is_stored
from kenning.store.database import Database
from kenning.store.index import rows
from kenning.store.index.departures import Departures
from kenning.store.index.layout import FileRows, Links
from kenning.store.index.postings import PostingsWriter
from kenning.store.index.rows import File, Row


class Writer:
    """One update of an index."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._totals: Counter[str] = Counter()
        self.postings = PostingsWriter(database)
        self.departures = Departures(database)

    def next_number(self) -> int:
        """A number above that of every file there has been."""
        return int(self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'files'") or 0) + 1

    def restamp(self, file: File) -> None:
        """Note that a file's content is as it was."""
        sql = "UPDATE files SET stamp = ?, mode = ?, folder_mode = ? WHERE number = ?"
        self._database.run(sql, file.stamp, file.mode, file.folder_mode, file.number)

    def remove(self, file: File, may_return: bool) -> None:
        """Remove a version of a file. Its edges stay, for `set_edges` to replace."""
        database = self._database
        if may_return:
            self.departures.add(file)
        else:
            database.run("DELETE FROM probes WHERE rowid = ?", file.number)
        sql = "DELETE FROM blocks WHERE slot BETWEEN ? AND ? RETURNING kind"
        kinds = database.column(sql, *rows.slot_span(file.number))
        self._totals.subtract(kinds)
        database.run("DELETE FROM files WHERE number = ?", file.number)
        for table in ("facts", "details", "exports"):
            database.run(f"DELETE FROM {table} WHERE file = ?", file.number)
        if kinds:
            database.run("INSERT INTO dead VALUES (?)", file.number)

    def add(self, laid_out: FileRows) -> None:
        """Add a file, without its edges."""
        database, file = self._database, laid_out.file
        stamp = None if is_stored(file.path) else file.stamp
        self._insert("files", [(file.number, file.path, stamp, *file[3:])])
        self._insert("blocks", laid_out.blocks)
        self._totals.update(block[4] for block in laid_out.blocks)
        if laid_out.facts:
            database.run("INSERT INTO facts VALUES (?, ?, ?, ?)", file.number, *laid_out.facts)
        if laid_out.details:
            database.run("INSERT INTO details VALUES (?, ?, ?)", file.number, *laid_out.details)
        if laid_out.exports:
            exports = ((name, file.number, chain) for name, chain in laid_out.exports)
            database.run_many("INSERT INTO exports VALUES (?, ?, ?)", exports)

    def set_links(self, links: Links) -> None:
        """Replace the edges that a file draws, and the questions that drawing them asked."""
        self.set_edges(links.origin, links.edges)
        self._database.run("INSERT OR REPLACE INTO probes (rowid, list) VALUES (?, ?)", links.file, links.probes)

    def set_edges(self, origin: int, edges: list[Row]) -> None:
        """Replace the edges that a file draws. Those that stay keep their places in the two indexes."""
        database, (first, last) = self._database, rows.edge_span(origin)
        sql = "SELECT edge, src, rel_code, dst, via_code, certain, line FROM edges WHERE edge BETWEEN ? AND ?"
        old = {row[1:4]: row for row in database.rows(sql, first, last)}
        taken = {row[0] for row in old.values()}
        if old:
            pairs = [(old.pop(edge[:3], None), edge) for edge in edges]
            altered = [(was[0], *edge[3:]) for was, edge in pairs if was and was[4:] != edge[3:]]
            database.run_many("UPDATE edges SET via_code = ?2, certain = ?3, line = ?4 WHERE edge = ?1", altered)
            database.run_many("DELETE FROM edges WHERE edge = ?", [row[:1] for row in old.values()])
            edges = [edge for was, edge in pairs if not was]
        free = filterfalse(taken.__contains__, count(first))
        self._insert("edges", [(number, *edge) for number, edge in zip(free, edges, strict=False)])

    def finish_files(self) -> None:
        """End the adding and removing of files."""
        sql = "INSERT INTO totals VALUES (?1, ?2) ON CONFLICT DO UPDATE SET blocks = blocks + ?2"
        self._database.run_many(sql, self._totals.items())

    def finish_postings(self) -> None:
        """Make the added files' terms known."""
        self.postings.finish(self._database.value("SELECT count(*) FROM files"))

    def finish_edges(self) -> None:
        """End the update. A first one builds these indexes last, which is faster than keeping them up."""
        for end in ("src", "dst"):
            self._database.run(f"CREATE INDEX IF NOT EXISTS edges_by_{end} ON edges ({end})")

    def drop_traces(self) -> None:
        """Leave nothing of the versions that have been removed, or of this machine's files."""
        self.departures.finish(None)
        self.postings.shed()
        self._database.run("INSERT INTO probes (probes) VALUES ('optimize')")
        self._database.run("UPDATE files SET stamp = ?", rows.SAVED_STAMP)

    def _insert(self, table: str, added: Sequence[Row]) -> None:
        if added:
            self._database.run_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(added[0]))})", added)
