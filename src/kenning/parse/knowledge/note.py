"""Reads a note. Decision records and agents' rules are read as notes too, where they lie."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kenning.model.edges import EFFECTS
from kenning.model.ids import normal
from kenning.model.notes import TYPES, Link, Note
from kenning.model.stored import is_stored
from kenning.parse.commonmark import Page, read_page
from kenning.parse.knowledge import PASSAGE_BEGIN, PASSAGE_END, Place, place_of
from kenning.parse.knowledge.claims import read_claim
from kenning.parse.knowledge.decision_records import read_status
from kenning.parse.knowledge.front_matter import FrontMatter, Malformed, read_front_matter
from kenning.parse.knowledge.relations import HEADINGS, id_in, relation_name, relations_in, target_of
from kenning.parse.knowledge.rule_files import imports_in, paths_in, reach_of
from kenning.parse.knowledge.typos import typos
from kenning.parse.mentions import code_names, names_in
from kenning.text.conflicts import conflict_line
from kenning.text.lines import split_lines

_LONGEST_TITLE = 120
_LONGEST_ID = 255
"""That of a file's name, which is the default id."""
_KINDS: dict[Place | None, str] = {Place.RULES: "constraint", Place.DECISION_RECORD: "decision"}
_DOTTED = re.compile(r"(?<![\w./-])\w++\.\w++(?!::|\.\w|\()")
"""Such a name is kept whole, since it may be a file's, and `main.py` names no definition `main`."""
_COMMENT = re.compile(r"`[^`\n]*+`|(<!--.*?(?:-->|\Z))", re.DOTALL)

Relations = dict[int, list[tuple[str, re.Match[str], bool]]]
"""What `relations_in` finds, by line."""


@dataclass(frozen=True)
class NoteText:
    """A note's text, with the places of its parts."""

    lines: list[str]
    front: FrontMatter
    title: str
    title_line: int
    heading: range
    """The lines of the heading that it starts with, if it does."""
    relations_heading: int | None
    relations: Relations
    shown: list[str]
    """Its lines, with blank ones for its front matter, comments and code samples."""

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
        lines = [line.strip() for line in self.lines]
        if PASSAGE_BEGIN in lines and PASSAGE_END in lines:
            return range(lines.index(PASSAGE_BEGIN) + 1, lines.index(PASSAGE_END) + 2)
        return range(0)


def lay_out(text: str, with_relations: bool = True) -> NoteText:
    """Find the parts of a note. Raises `Malformed`."""
    if conflict := conflict_line(text):
        raise Malformed(conflict, "merge conflict")
    lines = split_lines(text.replace("\xa0", " "))  # Text pasted from a page or a chat has no-break spaces.
    front = read_front_matter(lines)
    page = read_page("\n" * front.end + "\n".join(lines[front.end :]))
    in_code = {at for first, last in page.code_blocks for at in range(first, last + 1)}
    shown = _without_comments(["" if at <= front.end or at in in_code else line for at, line in enumerate(lines, 1)])
    written = next((at for at, line in enumerate(shown, 1) if line.strip() or at in in_code), 1)
    title, heading = "", range(0)
    for level, name, (first, last) in page.headings[:1]:
        if first == written and (level == 1 or not with_relations or _label(name) not in HEADINGS):
            title, heading = name, range(first, last + 1)
    relations_heading, relations = (
        _relations(lines, page, max(front.end + 1, heading.stop)) if with_relations else (None, {})
    )
    stated = " ".join(front.one("title").split())
    title_line = front.line("title") if stated and not heading else written
    return NoteText(lines, front, stated or title, title_line, heading, relations_heading, relations, shown)


def read_note(path: str, parts: NoteText, adopted_as: Place | None = None) -> Note:
    """What a note declares. All that it leaves unsaid comes from its path, which is the id of an adopted one."""
    place, front, stem = adopted_as or place_of(path), parts.front, posixpath.splitext(path)[0]
    name = stem.rpartition("/")[2]
    note_id = _id(front, name) if place is Place.NOTE else path if adopted_as else stem
    kind = _KINDS.get(place) or relation_name(front.one("type")) or _type_in(name)
    said = normal("\n".join([parts.title, "", *(parts.lines[at - 1] for at in parts.prose)]))
    note = Note(
        id=note_id,
        path=path,
        type=kind,
        title=normal(parts.title)[:_LONGEST_TITLE] or re.sub("[-_]", " ", name.removeprefix(f"{kind}-")),
        status="".join(re.findall(r"[a-z]+", front.one("status").lower())[:1]),
        origin=front.one("origin").lower() or "file",
        anchors=_anchors(front),
        aliases=tuple(filter(_can_name_a_note, front.several("aliases"))),
        keywords=front.several("keywords"),
        topics=front.several("topics"),
        sources=front.several("sources"),
        links=tuple(_links(note_id, path, parts)),
        names=tuple(sorted({*code_names(_DOTTED.sub("", said)), *names_in(said).keys() & _DOTTED.findall(said)})),
        prose=tuple(parts.prose),
        claim=read_claim(said),
        quotes=front.whole("quote"),
        forbidden=front.whole("forbid"),
        expected=front.whole("expect"),
        exceptions=tuple(map(anchor_in, front.several("except"))),
        place=place or "",
    )
    if place is Place.RULES:
        prose = set(note.prose)
        shown = [line if at in prose else "" for at, line in enumerate(parts.shown, 1)]
        anchors, globs = reach_of(path, front)
        return replace(note, anchors=anchors, globs=globs, imports=imports_in(path, shown), paths=paths_in(shown))
    if place is Place.DECISION_RECORD:
        status, links = read_status(note_id, path, parts.shown, front)
        return replace(note, status=status, links=tuple(links))
    return replace(note, typos=tuple(typos(front, note.status, note.links)))


def relation_fields(front: FrontMatter) -> list[str]:
    """The fields that are named for a known relation."""
    return [name for name in front.fields if relation_name(name) in EFFECTS]


def anchor_in(item: str) -> str:
    """The anchor that an item of `anchors` stands for. Lines move, so a file with a line number is the file."""
    anchor = id_in(item)
    if "::" not in anchor:
        anchor = re.sub(r"(:\d++(-\d++)?|#L\d++(-L\d++)?)$", "", anchor)
    return "./" if anchor == "." else anchor


def _relations(lines: list[str], page: Page, start: int) -> tuple[int | None, Relations]:
    """The first heading over relations, and the relations that are neither in code nor commented out."""
    in_code = {at for first, last in page.code_blocks for at in range(first, last + 1)}
    titles = {first: title for _, title, (first, _) in page.headings}
    relations, heading, under, in_comment = {}, None, False, False
    for at, line in enumerate(lines[start - 1 :], start):
        if at in in_code:
            continue
        label = _label(titles.get(at, line))
        if in_comment or line.lstrip().startswith("<!--"):
            in_comment = "-->" not in line
        elif label in HEADINGS or at in titles:
            under = label in HEADINGS
            heading = heading or (at if under else None)
        elif found := list(relations_in(line, under)):
            relations[at] = found
    return heading, relations


def _without_comments(lines: list[str]) -> list[str]:
    blanked = _COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], "\n".join(lines))
    return blanked.split("\n")


def _label(text: str) -> str:
    return text.strip(" \t*_:").lower()


def _id(front: FrontMatter, name: str) -> str:
    note_id = normal(front.one("id") or name)
    if not _can_name_a_note(note_id):
        rule = f"an id has at most {_LONGEST_ID} printable characters, and is no path or id of another kind; mend it"
        raise Malformed(front.line("id"), rule)
    return note_id


def _can_name_a_note(name: str) -> bool:
    """A note that took a block's id would draw every anchor and link on that block to itself."""
    return (
        name.isprintable() and len(name) <= _LONGEST_ID and not re.search(r"/|::|\.\w+#", name) and not is_stored(name)
    )


def _anchors(front: FrontMatter) -> tuple[str, ...]:
    if any(each.is_mapping for each in front.fields.get("anchors", ())):
        raise Malformed(front.line("anchors"), "anchors must be a list of ids, with no `key: value` in it,")
    return tuple(filter(None, dict.fromkeys(map(anchor_in, front.several("anchors")))))


def _type_in(name: str) -> str:
    return next((kind for kind in TYPES if relation_name(name).startswith(kind + "_")), "note")


def _links(note_id: str, path: str, parts: NoteText) -> Iterator[Link]:
    for line, found in parts.relations.items():
        yield from (Link(note_id, rel, target_of(target), path, line, tentative) for rel, target, tentative in found)
    for name in relation_fields(parts.front):
        targets = filter(None, map(id_in, parts.front.several(name)))
        yield from (Link(note_id, relation_name(name), dst, path, parts.front.line(name), True) for dst in targets)
