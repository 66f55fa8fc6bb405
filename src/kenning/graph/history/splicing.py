"""Puts an old block into the present version of a file, and changes no other byte."""

import re

from kenning.graph.history.pages import Page, Placed
from kenning.model.blocks import Kind
from kenning.model.errors import Refused
from kenning.parse.decoding import decode
from kenning.parse.languages import parse

_LINE_END = r"\r\n|\n|\r"
_BLANK_LINES = r"(?:[ \t]*(?:\r\n|\n|\r))*"


def spliced(old: Placed, page: Page | None, present: Placed | None) -> bytes:
    """The content of `page`'s file with `old` in the place of `present`, or else where it stood among its siblings."""
    if old.block.kind is Kind.NOTE or old.block.parent is None:
        return old.page.content or b""
    if page is None or (decoded := decode(page.content or b"")) is None:
        raise Refused(f"the file that held {old.block.id} is gone too; restore {old.block.path} first")
    begin, new = (present.block.begin, _indented(old, present)) if present else _gap(old, page)
    stop = present.block.stop if present else begin
    before, after, end = page.text[:begin], page.text[stop:], _line_end(page)
    if end != _line_end(old.page):
        new = new.replace(_line_end(old.page), end)
    text = _ended(before, end) + (_ended(new, end) if after else new) + after
    _check(old, page, present, text)
    try:
        return decoded.encode(text)
    except UnicodeEncodeError as error:
        raise Refused(f"{page.path} is now {decoded.codec}, which cannot spell the old {old.block.id}") from error


def _gap(old: Placed, page: Page) -> tuple[int, str]:
    """Where a deleted block goes, with the blank lines that set it off."""
    now, block, text = {each.id: each for each in page.blocks}, old.block, old.page.text
    if (parent := now.get(block.parent or "")) is None:
        raise Refused(f"{block.parent}, which held {block.id}, is gone too; restore that first")
    siblings = [each for each in old.page.blocks if each.parent == parent.id and each.id in now]
    leading = re.sub(rf"\A[ \t]*(?:{_LINE_END})", "", text[len(text[: block.begin].rstrip()) : block.begin])
    if earlier := [each for each in siblings if each.stop <= block.begin]:
        at = now[earlier[-1].id].stop
    elif siblings:
        trailing = re.match(_BLANK_LINES, text[block.stop :])
        at = now[siblings[0].id].begin
        return at, old.text + (trailing[0] if trailing else "")
    else:
        at = parent.stop
    # A section ends with its own blank lines.
    is_set_off = at == 0 or re.search(r"(\n[ \t\r]*\n|\r\r)\Z", page.text[max(0, at - 80) : at])
    return at, old.text if is_set_off else leading + old.text


def _indented(old: Placed, present: Placed) -> str:
    """The old text at the present depth, which differs if the block has been moved into or out of a class."""
    was, now = (each.text[: len(each.text) - len(each.text.lstrip(" \t"))] for each in (old, present))
    if was == now or "::" not in old.block.id:
        return old.text
    return "".join(now + line.removeprefix(was) if line.strip() else line for line in old.text.splitlines(True))


def _line_end(page: Page) -> str:
    return found[0] if (found := re.search(_LINE_END, page.text)) else "\n"


def _ended(text: str, end: str) -> str:
    return text if not text or text.endswith(("\n", "\r")) else text + end


def _check(old: Placed, page: Page, present: Placed | None, text: str) -> None:
    """Blocks are whole lines, and in some languages a line shares brackets or commas with its neighbours."""
    replaced = {present.block.id} if present else set()
    for block in page.blocks:
        if block.parent in replaced or block.kind is Kind.CHUNK:
            replaced.add(block.id)
    if present and old.block.name != present.block.name:
        siblings = (block for block in page.blocks if block.parent == present.block.parent)
        if taken := next((block for block in siblings if block.name == old.block.name), None):
            raise Refused(f"{present.block.id} was named {taken.name} then, as {taken.id} is now; rename that first")
    parsed = parse(page.path, text)
    ids = {block.id for block in parsed.blocks}
    is_broken = parsed.problem and not parse(page.path, page.text).problem
    if is_broken or {block.id for block in page.blocks} - replaced - ids:
        advice = "restore its whole file, or copy it from `kenning read --at`"
        raise Refused(f"the old {old.block.id} does not fit into {page.path} as it is now; {advice}")
