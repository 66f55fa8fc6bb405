"""What only tables have: migrations that change them, and the columns by which a query tells which it depends on."""

import re

from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.seams.facts import Ask, change_key
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import MIGRATIONS, UNDOING_FILES, UNDOING_FUNCTIONS, UNDOING_PART
from kenning.parse.seams.inflection import snake_case

_REACH = 600
"""How many characters on each side of a table's name may belong to its statement."""
_NEXT_STATEMENT = re.compile(r"(?i)(?:create|alter|change|drop)[ _]?table|schema(?:::|\.)|\n\s*(?:op\.|add_|remove_)")
_COLUMN = re.compile(
    r"""(?:\b(?!default|where|comment|references|in)\w+[( ]|\A\W?, *)\s*["':](\w+)"""
    r"""|(?i:\b(?:column|add|drop|modify|exists)\s+(?!column|if\b)[`"\[]?(\w+))"""
)
"""Matches what a migration's method is given first, or what follows one of SQL's words."""
_COMMENT = re.compile(r"(?://|--|#) .*")
_SQL_START, _SQL_END = re.compile(r"(?is).*\b(?=(?:select|insert|update|delete)\s)"), re.compile(r"""["`']\s*[,)]|;""")


def is_undoing(file: SeamFile, line: int) -> bool:
    """Whether a line is in the half of a migration that takes it back, which says nothing of today's tables."""
    if file.block_at(line).name in UNDOING_FUNCTIONS or re.search(UNDOING_FILES, file.path):
        return True
    return bool(re.compile(UNDOING_PART).search(file.text, 0, file.lines.begin(line)))


def is_migration(file: SeamFile) -> bool:
    """What a migration queries is a table as it once was."""
    return bool(re.search(MIGRATIONS, file.path))


def offer_change(file: SeamFile, line: int, table: str, found: re.Match[str]) -> None:
    """Offer the block that alters a table, with the columns that it names."""
    block = file.statement_at(line)
    stop = min(block.stop, found.end() + 2 * _REACH)
    statement = _NEXT_STATEMENT.split(file.text[found.end() : stop], maxsplit=1)[0]
    named = {"".join(each).lower() for each in _COLUMN.findall(_COMMENT.sub("", statement))}
    columns = named - {table, "id"}  # Each foreign key names `id`.
    file.export(change_key(table), [chains.block(block.id), sorted(columns)])


def ask_with_columns(file: SeamFile, line: int, table: str, found: re.Match[str]) -> None:
    """Ask for a table, with the words of its SQL, or else of the code around its name."""
    block = file.block_at(line)
    begin, stop = max(block.begin, found.start() - _REACH), min(block.stop, found.end() + _REACH)
    if re.match(r"\w+\s", found[0]) and (start := _SQL_START.match(file.text, begin, found.end())):
        end = _SQL_END.search(file.text, found.end() + 1, stop)
        begin, stop = start.end(), end.start() if end else stop
    around = file.text[begin:stop]
    file.ask(line, Ask(Seam.TABLE, table, " ".join(sorted({*re.findall(r"[a-z]\w+", snake_case(around)), table}))))
