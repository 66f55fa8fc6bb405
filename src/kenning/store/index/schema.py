"""The index's tables. `state` comes first, since its text tells an index of this layout from any other."""

_RELS = ("calls", "uses", "imports", "mentions", "inherits", "overrides")
_VIAS = ("import", "name", "self", "type", "scope", "path", "inheritance")
REL_CODES, VIA_CODES = ({word: code for code, word in enumerate(words)} for words in (_RELS, _VIAS))
"""An edge stores these for its commonest words, and any other as it is. Queries read the words."""


def _spelt(column: str, codes: dict[str, int]) -> str:
    cases = " ".join(f"WHEN {code} THEN '{word}'" for word, code in codes.items())
    return f"CASE {column} {cases} ELSE {column} END"


SCHEMA = f"""
CREATE TABLE state (build TEXT, journal TEXT, cut INTEGER, stored INTEGER, policy TEXT, generation INTEGER);
INSERT INTO state VALUES ('', '', 0, 0, '', 0);
CREATE TABLE files (
    number INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, stamp INTEGER,
    version TEXT, git_blob TEXT, omission TEXT, problem TEXT, encoding TEXT, mode INTEGER, folder_mode INTEGER,
    origin INTEGER, language TEXT NOT NULL
);
CREATE INDEX files_with_a_language ON files (path, language) WHERE language != '';
CREATE INDEX files_by_path ON files (path, stamp);
CREATE TABLE repositories (folder TEXT NOT NULL);
CREATE TABLE blocks (
    slot INTEGER PRIMARY KEY, key INTEGER NOT NULL, parent INTEGER, id TEXT NOT NULL, kind TEXT NOT NULL,
    name TEXT NOT NULL, start INTEGER, end INTEGER, begin INTEGER, stop INTEGER, signature TEXT,
    head INTEGER, head_end INTEGER, doc INTEGER, doc_end INTEGER, test INTEGER, secondary INTEGER
);
CREATE INDEX blocks_by_key ON blocks (key);
CREATE INDEX blocks_by_name ON blocks (name COLLATE NOCASE);
CREATE TABLE totals (kind TEXT PRIMARY KEY, blocks INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE facts (file INTEGER PRIMARY KEY, symbols BLOB NOT NULL, refs BLOB NOT NULL, imports BLOB NOT NULL);
CREATE TABLE details (file INTEGER PRIMARY KEY, place TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE exports (key TEXT NOT NULL, file INTEGER NOT NULL, chain TEXT NOT NULL);
CREATE INDEX exports_by_key ON exports (key);
CREATE INDEX exports_by_file ON exports (file);
CREATE TABLE edges (
    edge INTEGER PRIMARY KEY, src INTEGER, rel_code, dst INTEGER, via_code, certain INTEGER, line INTEGER,
    rel TEXT AS ({_spelt("rel_code", REL_CODES)}), via TEXT AS ({_spelt("via_code", VIA_CODES)})
);
CREATE VIRTUAL TABLE probes USING fts5 (list, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
CREATE TABLE postings (segment_and_term INTEGER PRIMARY KEY, files BLOB NOT NULL, blocks BLOB NOT NULL);
CREATE TABLE segments (segment INTEGER PRIMARY KEY, bytes INTEGER NOT NULL, first_file INTEGER NOT NULL);
CREATE TABLE dead (file INTEGER PRIMARY KEY);
CREATE TABLE departures (number INTEGER PRIMARY KEY, path INTEGER, identity INTEGER, shift INTEGER, edges BLOB);
CREATE INDEX departures_by_path ON departures (path, identity, shift);
CREATE TABLE shifts (shift INTEGER PRIMARY KEY, answers BLOB NOT NULL);
"""
