"""Changes to a note's text that leave the rest of it as its author wrote it, line ends included."""

import json
import re
from collections.abc import Callable, Mapping, Sequence

from kenning.model.ids import typed_id
from kenning.parse.knowledge.front_matter import Field, FrontMatter, Malformed
from kenning.parse.knowledge.note import NoteText, anchor_in, lay_out, relation_fields
from kenning.parse.knowledge.relations import id_in, relation_name, target_of
from kenning.text.lines import split_lines

Edits = Mapping[int, Sequence[str]]
"""The lines that take the place of each of some lines."""

_CODE_FIELDS = ("quote", "forbid", "expect")
_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'|((?<![ \t])[ \t]++#.*)""")


def new_note(fields: Mapping[str, str | Sequence[str]], title: str, prose: str) -> str:
    """The text of a new note. Empty fields are left out."""
    front = [f"{name}: {_value(value, name)}" for name, value in fields.items() if value]
    return "\n".join(["---", *front, "---", f"# {title}", *split_lines(prose.strip())]) + "\n"


def with_field(text: str, name: str, value: str | Sequence[str]) -> str:
    """Set a field of the front matter, or remove it if `value` is empty. It keeps its style and its comments."""
    parts = lay_out(text)
    front, line = parts.front, f"{name}: {_value(value, name)}"
    if name not in front.fields:
        new = [] if not value else [line] if front.end else ["---", line, "---"]
        return _inserted(text, max(front.end - 1, 0), new)
    edits: dict[int, Sequence[str]] = {at: [] for each in front.fields[name] for at in range(each.first, each.last + 1)}
    if value:
        edits[front.line(name)] = _field_lines(parts, front.fields[name][0], value)
    changed = _edited(text, edits)
    if _others(lay_out(changed).front, name) != _others(front, name):
        raise Malformed(front.line(name), f"{name} shares its line with another field; put it on its own,")
    return changed


def with_title(text: str, title: str) -> str:
    """Replace the title where it is stated, or put a heading on top."""
    parts = lay_out(text)
    if "title" in parts.front.fields:
        return with_field(text, "title", title)
    if not parts.heading:
        return _inserted(text, parts.front.end, [f"# {title}"])
    marks = re.match(r"\s*#*\s*", parts.lines[parts.title_line - 1])
    edits = {**dict.fromkeys(parts.heading[1:-1], ()), parts.title_line: [(marks[0] if marks else "") + title]}
    return _edited(text, edits)


def prose_of(parts: NoteText) -> list[int]:
    """The lines of prose below the title. Some may be relations too, if their targets exist."""
    below = [at for at in parts.prose if at not in parts.heading]
    return below[next((place for place, at in enumerate(below) if parts.lines[at - 1].strip()), len(below)) :]


def with_prose(text: str, prose: str) -> str:
    """Replace the prose, and keep the front matter, the title and all that may be a relation."""
    parts, new = lay_out(text), split_lines(prose.strip())
    if old := [at for at in prose_of(parts) if at not in parts.relations]:
        changed = _edited(text, {**dict.fromkeys(old, ()), old[0]: new})
    else:
        changed = _inserted(text, max(parts.prose, default=parts.front.end), new)
    if len(lay_out(changed).relations) < len(parts.relations):
        raise Malformed(min(old, default=1), "the text would hide the relations, as an open code fence does,")
    return changed


def with_more_prose(text: str, lines: Sequence[str]) -> str:
    """Add a paragraph after the prose above the relations."""
    parts = lay_out(text)
    above = (at for at in parts.prose if at < (parts.relations_heading or at + 1) and parts.lines[at - 1].strip())
    return _inserted(text, max(above, default=parts.front.end), ["", *lines]) if lines else text


def with_relations(text: str, lines: Sequence[str]) -> str:
    """Add relation lines under their heading, or under a new one at the end."""
    parts = lay_out(text)
    if heading := parts.relations_heading:
        last = heading
        while last + 1 in parts.relations or (last == heading and last + 2 in parts.relations):
            last += 1
        return _inserted(text, last, lines)
    gap = [""] if parts.lines and parts.lines[-1].strip() else []
    return _inserted(text, len(parts.lines), [*gap, "## Relations", *lines]) if lines else text


def with_targets(text: str, change: Callable[[str, str], str | None]) -> str:
    """Give each relation the target `change(relation, target)`, and drop those for which that is `None`."""
    parts = lay_out(text)
    edits: dict[int, list[str]] = {}
    wanted: list[tuple[str, str]] = []
    for at, found in parts.relations.items():
        changed = [(match, change(relation, target_of(match))) for relation, match, _ in found]
        wanted += ((found[0][0], typed_id(target)) for _, target in changed if target)
        if any(target != target_of(match) for match, target in changed):
            edits[at] = [_retargeted(parts.lines[at - 1], changed)] if any(target for _, target in changed) else []
    text = _edited(text, edits)
    if edits and _related(lay_out(text)) != wanted:
        raise Malformed(min(edits), "the change would alter other relations; give each a plain line of its own,")
    for name in relation_fields(parts.front):
        old = [id_in(each) for each in parts.front.several(name)]
        new = list(filter(None, (change(relation_name(name), each) for each in old)))
        text = with_field(text, name, new) if new != old else text
    return text


def _related(parts: NoteText) -> list[tuple[str, str]]:
    return [(relation, target_of(match)) for found in parts.relations.values() for relation, match, _ in found]


def _retargeted(line: str, changed: Sequence[tuple[re.Match[str], str | None]]) -> str:
    for match, target in reversed(changed):
        before, after = line[: match.start()], line[match.end() :]
        if target is None:
            after = re.sub(r"^(?=[^\s,.;])", " ", after)  # Or it would run into the target before it.
            line = before.rstrip(", \t") + after if before.rstrip().endswith(",") else before + after.lstrip(", \t")
        elif target != target_of(match):
            spelt = f"[[{target}]]" if match[1] and not re.search(r"[\[\]|]", target) else target
            line = before + (f"`{target}`" if match[2] or re.search(r"[\s,(]|[.;]$", target) else spelt) + after
    return line


def _field_lines(parts: NoteText, field: Field, value: str | Sequence[str]) -> list[str]:
    key, *entries = parts.lines[field.first - 1 : field.last]
    bullets = list(filter(None, (re.fullmatch(r"(\s*+- ++)(.*)", each) for each in entries)))
    if isinstance(value, str) or not bullets:
        comments = [each for each in entries if each.lstrip().startswith("#")]
        return [f"{key.partition(':')[0]}: {_value(value, field.name)}{_comment(key)}", *comments]
    spelt = {each[0]: anchor_in(each[2].removesuffix(_comment(each[2])).strip(" \"'")) for each in bullets}
    kept = [each for each in entries if spelt.get(each) in value or each.lstrip()[:1] in ("", "#")]
    return [key, *kept, *(bullets[0][1] + _value(each, field.name) for each in value if each not in spelt.values())]


def _comment(line: str) -> str:
    return "".join(_COMMENT.findall(line))


def _others(front: FrontMatter, name: str) -> dict[str, object]:
    return {other: front.values(other) for other in front.fields if other != name}


def _value(value: str | Sequence[str], name: str = "") -> str:
    if not isinstance(value, str):
        return f"[{', '.join(_value(each, name) for each in value)}]"
    is_plain = re.fullmatch(r"[\w./]([-\w./~]| (?=\w)|[:#]++(?=\w))*+", value)
    if is_plain:
        return value
    if name in _CODE_FIELDS and value.isprintable():  # Single quotes keep a pattern's backslashes as they were typed.
        return "'" + value.replace("'", "''") + "'"
    return json.dumps(value, ensure_ascii=False)


def _inserted(text: str, after: int, new: Sequence[str]) -> str:
    """Line 0 stands for the top of the text."""
    return _edited(text, {after: [*split_lines(text)[after - 1 : after], *new] if after else new}) if new else text


def _edited(text: str, edits: Edits) -> str:
    """Every other line keeps its own end, and a text that had none after its last line still has none."""
    ending = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
    is_open = bool(text) and not text.endswith(ending[-1])
    lines = ["", *(line + ending[-1] for line in (text + ending if is_open else text).split(ending[-1])[:-1])]
    for at, new in edits.items():
        lines[at] = "".join(line + ending for line in new)
    return "".join(lines).removesuffix(ending) if is_open else "".join(lines)
