"""Reads a note. Decision records and agents' rules are read as notes too, where they lie."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kenning.model.edges import EFFECTS
from kenning.model.ids import normal, typed_id
from kenning.model.notes import TYPES, Link, Note
from kenning.parse.knowledge import PASSAGE_BEGIN, PASSAGE_END, Place, place_of
from kenning.parse.knowledge.decision_records import read_status
from kenning.parse.knowledge.front_matter import FrontMatter, Malformed, read_front_matter
from kenning.parse.knowledge.relations import HEADINGS, relation_name, relations_in, target_of
from kenning.parse.languages.markdown import read_page
from kenning.parse.lines import split_lines
from kenning.parse.mentions import code_names

_LONGEST_TITLE = 120


@dataclass(frozen=True)
class NoteText:
    """A note's text, with the places of its parts."""

    lines: list[str]
    front: FrontMatter
    title: str
    title_line: int
    has_heading: bool
    relations_heading: int | None
    relations: dict[int, list[tuple[str, re.Match[str], bool]]]
    """By line: see `relations_in`."""

    @property
    def prose(self) -> list[int]:
        """The lines that are neither front matter nor surely relations, without blank ones at either end."""
        sure = {at for at, found in self.relations.items() if not any(tentative for *_, tentative in found)}
        skipped = {*sure, self.relations_heading, *self._passage}
        kept = [at for at in range(self.front.end + 1, len(self.lines) + 1) if at not in skipped]
        written = [at for at in kept if self.lines[at - 1].strip()]
        return [at for at in kept if written and written[0] <= at <= written[-1]]

    @property
    def _passage(self) -> range:
        if PASSAGE_BEGIN in self.lines and PASSAGE_END in self.lines:
            return range(self.lines.index(PASSAGE_BEGIN) + 1, self.lines.index(PASSAGE_END) + 2)
        return range(0)


def lay_out(text: str, with_relations: bool = True) -> NoteText:
    """Find the parts of a note. Raises `Malformed`."""
    lines = split_lines(text.replace("\xa0", " "))  # Text pasted from a page or a chat has no-break spaces.
    if conflict := next((at for at, line in enumerate(lines, 1) if line.startswith("<<<<<<< ")), None):
        raise Malformed(conflict, "merge conflict")
    front = read_front_matter(lines)
    page = read_page("\n" * front.end + "\n".join(lines[front.end :]))
    in_code = {at for first, last in page.code_blocks for at in range(first, last + 1)}
    titles = {first: title for _, title, (first, _) in page.headings}
    relations, heading, under = {}, None, False
    for at, line in enumerate(lines[front.end :] if with_relations else (), front.end + 1):
        label = titles.get(at, line).strip(" \t*_:").lower()
        if at in titles or label in HEADINGS:
            under = label in HEADINGS
            heading = heading or (at if under else None)
        elif at not in in_code and (found := list(relations_in(line, under))):
            relations[at] = found
    written = next((at for at in range(front.end + 1, len(lines) + 1) if lines[at - 1].strip()), 1)
    has_heading = written in titles and written != heading
    if has_heading or not front.one("title"):
        title = titles[written] if has_heading else ""
        return NoteText(lines, front, front.one("title") or title, written, has_heading, heading, relations)
    return NoteText(lines, front, front.one("title"), front.lines["title"][0], False, heading, relations)


def read_note(path: str, parts: NoteText) -> Note:
    """What a note declares. All that it leaves unsaid comes from its path."""
    place, front, stem = place_of(path), parts.front, posixpath.splitext(path)[0]
    name = stem.rpartition("/")[2]
    note_id = normal(front.one("id") or name) if place is Place.NOTE else stem
    if not note_id.isprintable():
        raise Malformed(front.lines.get("id", (1,))[0], "the id has a control character")
    anchors = tuple(dict.fromkeys(map(_anchor, front.several("anchors", "anchor"))))
    status, links = front.one("status"), list(_links(note_id, path, parts))
    kind = relation_name(front.one("type")) or _type_in(name)
    if place is Place.RULES:
        kind, anchors = "constraint", (f"{posixpath.dirname(path) or '.'}/",)
    elif place is Place.DECISION_RECORD:
        kind, (status, links) = "decision", read_status(note_id, path, parts.lines, front)
    prose = "\n".join(parts.lines[at - 1] for at in parts.prose)
    return Note(
        note_id,
        path,
        kind,
        normal(parts.title)[:_LONGEST_TITLE] or re.sub("[-_]", " ", name.removeprefix(f"{kind}-")),
        "".join(re.findall(r"[a-z]+", status.lower())[:1]),
        front.one("origin").lower() or "file",
        anchors,
        front.several("aliases"),
        front.several("keywords"),
        front.several("topics"),
        front.several("source", "sources"),
        tuple(links),
        tuple(sorted(code_names(normal(f"{parts.title}\n{prose}")))),
        tuple(parts.prose),
    )


def _anchor(typed: str) -> str:
    anchor = re.sub(r"(:\d+(-\d+)?|#L\d+(-L\d+)?)$", "", typed_id(typed.strip("`")))  # Lines move, so it is the file.
    return "./" if anchor == "." else anchor


def _type_in(name: str) -> str:
    return next((kind for kind in TYPES if relation_name(name).startswith(kind + "_")), "note")


def _links(note_id: str, path: str, parts: NoteText) -> Iterator[Link]:
    for line, found in parts.relations.items():
        yield from (Link(note_id, rel, target_of(target), path, line, tentative) for rel, target, tentative in found)
    for relation in _relation_fields(parts.front):
        for target in parts.front.several(relation):
            yield Link(note_id, relation_name(relation), typed_id(target), path, parts.front.lines[relation][0], True)


def _relation_fields(front: FrontMatter) -> Sequence[str]:
    return [name for name in front.values if relation_name(name) in EFFECTS]
