"""Changes to a note's text that leave the rest of it as its author wrote it, line ends included."""

import json
import re
from collections.abc import Callable, Sequence

from kenning.model.ids import typed_id
from kenning.parse.knowledge.note import NoteText, lay_out
from kenning.parse.knowledge.relations import relation_name, target_of

_SYNONYMS = {"anchors": "anchor"}


def new_note(fields: dict[str, str | Sequence[str]], title: str, prose: str) -> str:
    """The text of a new note. Empty fields are left out."""
    front = [f"{name}: {_value(value)}" for name, value in fields.items() if value]
    return "\n".join(["---", *front, "---", f"# {title}", *prose.strip().splitlines()]) + "\n"


def with_field(text: str, name: str, value: str | Sequence[str]) -> str:
    """Set a field of the front matter, or remove it if `value` is empty. A list keeps its style."""
    parts = lay_out(text)
    front, line = parts.front, [f"{name}: {_value(value)}"] if value else []
    if not front.end:
        return _spliced(text, 1, 0, ["---", *line, "---"] if value else [])
    if not (span := front.lines.get(name) or front.lines.get(_SYNONYMS.get(name, ""))):
        return _spliced(text, front.end, front.end - 1, line)
    key, *entries = parts.lines[span[0] - 1 : span[1]]
    bullets = {typed_id(each.split("- ", 1)[1].strip(" \"'")): each for each in entries if re.match(r"\s*- ", each)}
    if value and bullets and not isinstance(value, str):
        indent = next(iter(bullets.values())).partition("-")[0]
        line = [key, *(bullets.get(each) or f"{indent}- {_value(each)}" for each in value)]
    return _spliced(text, *span, line)


def with_title(text: str, title: str) -> str:
    """Replace the title where it is stated, or put a heading on top."""
    parts = lay_out(text)
    if "title" in parts.front.lines:
        return with_field(text, "title", title)
    if not parts.has_heading:
        return _spliced(text, parts.front.end + 1, parts.front.end, [f"# {title}"])
    marks = re.match(r"\s*#*\s*", parts.lines[parts.title_line - 1])
    return _spliced(text, parts.title_line, parts.title_line, [(marks[0] if marks else "") + title])


def prose_of(parts: NoteText) -> list[int]:
    """The lines of prose below the title."""
    last_of_title = parts.title_line if parts.has_heading else 0
    is_underlined = parts.has_heading and not parts.lines[parts.title_line - 1].lstrip().startswith("#")
    below = [at for at in parts.prose if at > last_of_title + is_underlined and at not in parts.relations]
    while below and not parts.lines[below[0] - 1].strip():
        below.pop(0)
    return below


def with_prose(text: str, prose: str) -> str:
    """Replace the prose, and keep the front matter, the title and the relations."""
    parts = lay_out(text)
    old = prose_of(parts)
    at = old[0] if old else max(parts.prose, default=parts.front.end) + 1
    for line in reversed(old):
        text = _spliced(text, line, line, [])
    return _spliced(text, at, at - 1, prose.strip().splitlines())


def with_more_prose(text: str, prose: str) -> str:
    """Add a paragraph after the prose."""
    parts = lay_out(text)
    at = max((at for at in parts.prose if at not in parts.relations), default=parts.front.end) + 1
    return _spliced(text, at, at - 1, ["", *prose.strip().splitlines()])


def with_relation(text: str, relation: str, target: str) -> str:
    """Add a relation line after the others, or under a new heading at the end."""
    parts = lay_out(text)
    line = f"- {relation}: {_spelt(target)}"
    heading = parts.relations_heading
    if heading:
        last = max((at for at in parts.relations if at > heading), default=heading)
        bullet = re.match(r"\s*[-*+] ", parts.lines[last - 1]) if last > heading else None
        return _spliced(text, last + 1, last, [line.replace("- ", bullet[0], 1) if bullet else line])
    gap = [""] if parts.lines and parts.lines[-1].strip() else []
    return _spliced(text, len(parts.lines) + 1, len(parts.lines), [*gap, "## Relations", line])


def with_targets(text: str, change: Callable[[str, str], str | None]) -> str:
    """Give each relation the target `change(relation, target)`, and drop those for which that is `None`."""
    parts = lay_out(text)
    for at, found in sorted(parts.relations.items(), reverse=True):
        line = parts.lines[at - 1]
        changed = [(match, change(relation, target_of(match))) for relation, match, _ in found]
        for match, target in reversed(changed):
            before, after = line[: match.start()], line[match.end() :]
            if target is None:
                line = before.rstrip(", ") + after if before.rstrip().endswith(",") else before + after.lstrip(", ")
            elif target != target_of(match):
                line = before + _spelt(target) + after
        if line != parts.lines[at - 1]:
            text = _spliced(text, at, at, [line] if any(target for _, target in changed) else [])
    for name in parts.front.lines:
        old = [typed_id(each) for each in parts.front.several(name)]
        new = [target for each in old if (target := change(relation_name(name), each))]
        text = with_field(text, name, new) if new != old else text
    return text


def _spelt(target: str) -> str:
    return f"`{target}`" if re.search(r"[\s,(]", target) else target


def _value(value: str | Sequence[str]) -> str:
    if not isinstance(value, str):
        return f"[{', '.join(map(_value, value))}]"
    is_plain = re.fullmatch(r"[\w./]([-\w./~]| (?=\w)|[:#]+(?=\w))*", value)
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _spliced(text: str, first: int, last: int, new: Sequence[str]) -> str:
    """Replace lines `first` to `last`, which is an insertion if `last` is the smaller."""
    ending = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
    lines = re.findall(rf"[^{ending[-1]}]*{ending[-1]}|[^{ending[-1]}]+", text)
    is_open = bool(lines) and not text.endswith(ending[-1])
    if is_open:
        lines[-1] += ending
    if [line.rstrip("\r\n") for line in lines[first - 1 : last]] != list(new):
        lines[first - 1 : last] = (line + ending for line in new)
    return "".join(lines).removesuffix(ending) if is_open else "".join(lines)
