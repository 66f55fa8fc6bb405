"""Changes to the index. The caller holds its write lock."""

from collections import Counter

from kenning.model.stored import is_stored
from kenning.store.database import Database
from kenning.store.index import rows
from kenning.store.index.layout import FileRows, Links
from kenning.store.index.postings import PostingsWriter
from kenning.store.index.rows import File


class Writer:
    """One update of an index."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._totals: Counter[str] = Counter()
        self.postings = PostingsWriter(database)

    def next_number(self) -> int:
        """A number above that of every file there has been."""
        return int(self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'files'") or 0) + 1

    def restamp(self, file: File) -> None:
        """Note that a file's content is as it was."""
        sql = "UPDATE files SET stamp = ?, mode = ?, folder_mode = ? WHERE number = ?"
        self._database.run(sql, file.stamp, file.mode, file.folder_mode, file.number)

    def remove(self, file: File) -> None:
        """Remove a file and the edges that it drew."""
        database, span = self._database, (rows.slot(file.number), rows.slot(file.number + 1) - 1)
        kinds = database.column("DELETE FROM blocks WHERE slot BETWEEN ? AND ? RETURNING kind", *span)
        self._totals.subtract(kinds)
        database.run("DELETE FROM files WHERE number = ?", file.number)
        for table in ("facts", "details", "exports", "edges"):
            database.run(f"DELETE FROM {table} WHERE file = ?", file.number)
        database.run("DELETE FROM probes WHERE rowid = ?", file.number)
        if kinds:
            database.run("INSERT INTO dead VALUES (?)", file.number)

    def add(self, laid_out: FileRows) -> None:
        """Add a file, without its edges."""
        database, file = self._database, laid_out.file
        stamp = None if is_stored(file.path) else file.stamp
        values = (
            file.number,
            file.path,
            stamp,
            file.version,
            file.git_blob,
            file.omission,
            file.problem,
            file.encoding,
            file.mode,
            file.folder_mode,
        )
        database.run("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *values)
        database.run_many(
            "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", laid_out.blocks
        )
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
        database = self._database
        database.run("DELETE FROM edges WHERE file = ?", links.file)
        database.run_many("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?)", links.edges)
        database.run("INSERT OR REPLACE INTO probes (rowid, list) VALUES (?, ?)", links.file, links.probes)

    def finish_files(self) -> None:
        """End the adding and removing of files."""
        sql = "INSERT INTO totals VALUES (?1, ?2) ON CONFLICT DO UPDATE SET blocks = blocks + ?2"
        self._database.run_many(sql, self._totals.items())
        self.postings.finish(self._database.value("SELECT count(*) FROM files"))

    def finish_edges(self) -> None:
        """End the update. A first one builds these indexes last, which is faster than keeping them up."""
        for end in ("src", "dst"):
            self._database.run(f"CREATE INDEX IF NOT EXISTS edges_by_{end} ON edges ({end})")
