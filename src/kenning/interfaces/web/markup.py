"""The templates' filters. `highlighted` alone returns HTML; all else is plain text, which the templates escape."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.util import ClassNotFound

from kenning.interfaces.text import counted as plainly_counted
from kenning.model.ids import folders, split_id
from kenning.text.lines import split_lines
from kenning.workspace.serving import body_lines

_LONGEST_HIGHLIGHTED_LINE = 2000
"""A longer line is minified or data, and some lexers take quadratic time over one."""
_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? ")
_CHANGES = {"+": "added", "-": "removed", "@": "hunk"}


def highlighted(text: str, path: str) -> list[Markup]:
    """Each line of a text as HTML, coloured for the language of its file."""
    lines = split_lines(text)
    is_plain = any(len(line) > _LONGEST_HIGHLIGHTED_LINE for line in lines)
    lexer = _lexer("" if is_plain else posixpath.basename(path))
    html = highlight("\n".join(lines) + "\n", lexer, HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.split("\n")[: len(lines)]]


@lru_cache(maxsize=256)
def _lexer(name: str) -> Lexer:
    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)


def diff_lines(patch: str) -> Iterator[tuple[str, str]]:
    """Each line of a diff, after what it is: `file`, `hunk`, `added`, `removed` or `same`."""
    lines, old_left = iter(split_lines(patch)), 0
    for line in lines:
        # Inside a hunk, `--- x` is the removal of the line `-- x`. A hunk with no counts runs to the end.
        if line.startswith("--- ") and not old_left:
            new = next(lines, "+++ /dev/null")
            yield "file", (line if new == "+++ /dev/null" else new)[len("+++ b/") :]
            continue
        if line.startswith("@@"):
            hunk = _HUNK.match(line)
            old_left = int(hunk[1] or 1) if hunk else len(patch)
        elif line.startswith((" ", "-")):
            old_left -= 1
        yield _CHANGES.get(line[:1], "same"), line


def note_body(text: str) -> str:
    """A note without its front matter and title."""
    return re.sub(r"\A\s*# .*", "", "\n".join(body_lines(text))).strip()


def short_name(id: str) -> str:
    """An id without its folders, and without its file if it is inside one."""
    path, _, rest = split_id(id)
    return rest if rest and not rest.isdecimal() else id[path.rstrip("/").rfind("/") + 1 :]


def label(id: str) -> str:
    """A block's name among others. A file keeps its own folder, since many are called `__init__.py` or `index.js`."""
    return short_name(id) if split_id(id)[1] else "/".join(id.split("/")[-2:])


def crumbs(path: str) -> list[str]:
    """The ids that lead to a path, ending with its own."""
    return [*reversed(list(folders(path))), path]


def counted(count: int, noun: str) -> str:
    """A number of things. A page, unlike a command, separates thousands."""
    return plainly_counted(count, noun, ",")
