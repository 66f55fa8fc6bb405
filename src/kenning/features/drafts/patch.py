"""One file's change as a unified diff, which `git apply` takes if the file is in UTF-8."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator

from kenning.features.drafts.drafted import Drafted
from kenning.parse.file import ParsedFile
from kenning.text.hunks import CAME, WENT, Hunk, hunks
from kenning.text.lines import lines_with_ends

_CONTEXT = 3


def patch(file: Drafted) -> Iterator[str]:
    """Its lines, each with its end."""
    if file.base == file.content:
        return
    old_name, new_name = _name("a/", file.old), _name("b/", file.new)
    old, new = _lines(file.old), _lines(file.new)
    if any(side.content is not None and not side.decoded for side in (file.old, file.new)):
        yield f"Binary files {old_name} and {new_name} differ\n"
    elif old == new:
        yield f"Files {old_name} and {new_name} differ, but in no line\n"
    else:
        yield from (f"--- {old_name}\n", f"+++ {new_name}\n")
        for line in (line for hunk in hunks(old, new, _CONTEXT) for line in _spelt(hunk)):
            yield line if line.endswith(("\n", "\r")) else line + "\n\\ No newline at end of file\n"


def _name(prefix: str, side: ParsedFile) -> str:
    if side.content is None:
        return "/dev/null"
    name = prefix + side.path
    quoted = json.dumps(name, ensure_ascii=False)
    return name if quoted[1:-1] == name and " " not in name else quoted


def _lines(side: ParsedFile) -> list[str]:
    is_marked = side.content is not None and side.content.startswith(BOM_UTF8)
    return lines_with_ends("\ufeff" + side.text if is_marked else side.text)


def _spelt(hunk: Hunk) -> Iterator[str]:
    old, new = (sum(line.mark != other for line in hunk) for other in (CAME, WENT))
    yield f"@@ -{_span(hunk[0].old, old)} +{_span(hunk[0].new, new)} @@\n"
    yield from map(str, hunk)


def _span(first: int, count: int) -> str:
    """An empty span is given by the line before it."""
    if not count:
        return f"{first - 1},0"
    return str(first) if count == 1 else f"{first},{count}"
