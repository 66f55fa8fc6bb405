"""A note's relation lines, such as `- depends_on: service-users`, told apart from bullets of prose."""

import re
from collections.abc import Iterator

from kenning.model.edges import EFFECTS
from kenning.model.ids import typed_id
from kenning.model.notes import TYPES

HEADINGS = frozenset({"relations", "relation", "relationships", "links"})

_LINE = re.compile(r"\s*+[-*+]\s++[*_`]*+([A-Za-z][\w -]{0,40}?)[*_`]*+\s*+:[*_]*+(\s*+)(\S.*)")
TARGET = re.compile(
    r"\[\[([^\[\]|]++)[^\[\]]*+\]\]"
    r"|`([^`]++)`"
    r"|\[[^\[\]]*+\]\((?:[^()]*/)?([^/()]+)\.(?i:md|markdown)\)"
    r"|([^\s,(]++(?:\([^\s)]*+\))?)"
)
_COMMA = re.compile(r"\s*+,\s*+")
_ID = re.compile(rf"({'|'.join(TYPES)}|plan-step)-[^\W_]|.+::", re.IGNORECASE)


def relation_name(typed: str) -> str:
    """`Depends on` and `depends-on` are both `depends_on`."""
    return re.sub(r"[-\s]+", "_", typed.strip().lower())


def relations_in(line: str, under_heading: bool) -> Iterator[tuple[str, re.Match[str], bool]]:
    """Each relation of a line: its name, where its target is, and whether the line might be prose after all."""
    if not (found := _LINE.match(line)):
        return
    relation = relation_name(found[1])
    if not (relation in EFFECTS or (found[2] and " " not in found[1] and (under_heading or found[1].islower()))):
        return
    targets, at = [], found.start(3)
    while target := TARGET.match(line, at):
        targets.append(target)
        at = target.end()
        comma = _COMMA.match(line, at)
        if not comma:
            break
        at = comma.end()
    has_remark = bool(line[at:].strip(" \t.;"))
    for target in targets:
        is_id = bool(target[1] or _ID.match(target_of(target)))
        if "://" not in target[0] and target_of(target) and (is_id or not has_remark):
            yield relation, target, not (is_id or under_heading)


def target_of(target: re.Match[str]) -> str:
    """The id in a target, which may be bare, in backticks, or a link."""
    return typed_id(target[2] or next(filter(None, target.groups())).rstrip(".;"))


def id_in(item: str) -> str:
    """The id in an item of the front matter, which may be in backticks or a wikilink too."""
    target = TARGET.fullmatch(item)
    return target_of(target) if target and not target[4] else typed_id(item)
