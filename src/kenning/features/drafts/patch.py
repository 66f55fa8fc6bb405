"""One file's change as a unified diff, which `git apply` takes if the file is in UTF-8."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence

from kenning.features.drafts.drafted import Drafted
from kenning.parse.file import ParsedFile
from kenning.text.differences import Stretch, differences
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
        for line in (line for group in _grouped(differences(old, new)) for line in _hunk(old, new, group)):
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


def _grouped(stretches: Iterable[Stretch]) -> list[list[Stretch]]:
    """Changes whose context would meet share a hunk."""
    groups: list[list[Stretch]] = []
    for stretch in stretches:
        if not groups or stretch.begin - groups[-1][-1].stop > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(stretch)
    return groups


def _hunk(old: Sequence[str], new: Sequence[str], group: Sequence[Stretch]) -> Iterator[str]:
    first, last = group[0], group[-1]
    above, below = min(_CONTEXT, first.begin), min(_CONTEXT, len(old) - last.stop)
    done, stop = first.begin - above, last.stop + below
    yield f"@@ -{_span(done, stop)} +{_span(first.new_begin - above, last.new_stop + below)} @@\n"
    for stretch in group:
        yield from (" " + line for line in old[done : stretch.begin])
        yield from ("-" + line for line in old[stretch.begin : stretch.stop])
        yield from ("+" + line for line in new[stretch.new_begin : stretch.new_stop])
        done = stretch.stop
    yield from (" " + line for line in old[done:stop])


def _span(begin: int, stop: int) -> str:
    """An empty span is given by the line before it."""
    if begin == stop:
        return f"{begin},0"
    return str(stop) if stop - begin == 1 else f"{begin + 1},{stop - begin}"
