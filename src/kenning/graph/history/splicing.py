"""Puts an old block into the present version of a file, and changes no other byte."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from kenning.graph.history.pages import Page, Placed
from kenning.model.blocks import Kind
from kenning.model.errors import Refused
from kenning.parse.decoding import decode
from kenning.parse.languages import parse
from kenning.parse.lines import LineTable, split_lines

_LINE_END = r"\r\n|\n|\r"
_BLANK_LINES = r"(?:[ \t]*(?:\r\n|\n|\r))*"


def spliced(old: Placed, page: Page | None, present: Placed | None) -> bytes:
    """The content of `page`'s file with `old` in the place of `present`, or else where it stood among its siblings."""
    if old.block.kind is Kind.NOTE or old.block.parent is None:
        return old.page.content or b""
    if page is None or (decoded := decode(page.content or b"")) is None:
        raise Refused(f"the file that held {old.block.id} is gone too; restore {old.block.path} first")
    _refuse_a_taken_name(old, page, present)
    places = [(present.block.begin, _indented(old, present))] if present else _gaps(old, page)
    texts = (_joined(page, begin, present.block.stop if present else begin, new, old) for begin, new in places)
    if (text := next((each for each in texts if _fits(old, page, present, each)), None)) is None:
        advice = "restore its whole file, or copy it from `kenning read --at`"
        raise Refused(f"the old {old.block.id} does not fit into {page.path} as it is now; {advice}")
    try:
        return decoded.encode(text)
    except UnicodeEncodeError as error:
        raise Refused(f"{page.path} is now {decoded.codec}, which cannot spell the old {old.block.id}") from error


def _gaps(old: Placed, page: Page) -> Iterator[tuple[int, str]]:
    """Where a deleted block may go, the best place first, each with the blank lines that set it off there."""
    now, block, text = {each.id: each for each in page.blocks}, old.block, old.page.text
    if (parent := now.get(block.parent or "")) is None:
        raise Refused(f"{block.parent}, which held {block.id}, is gone too; restore that first")
    leading = re.sub(rf"\A[ \t]*(?:{_LINE_END})", "", text[len(text[: block.begin].rstrip()) : block.begin])
    trailing = found[0] if (found := re.match(_BLANK_LINES, text[block.stop :])) else ""

    def after(at: int) -> tuple[int, str]:
        # A section ends with its own blank lines.
        is_set_off = at == 0 or re.search(r"(\n[ \t\r]*\n|\r\r)\Z", page.text[max(0, at - 80) : at])
        return at, old.text if is_set_off else leading + old.text

    siblings = [each for each in old.page.blocks if each.parent == parent.id and each.id in now]
    yield from [after(now[each.id].stop) for each in siblings if each.stop <= block.begin][-1:]
    yield from [(now[each.id].begin, old.text + trailing) for each in siblings if each.begin >= block.stop][:1]
    yield after(_after_the_same_line(old, page))
    yield after(parent.stop)


def _after_the_same_line(old: Placed, page: Page) -> int:
    """The end of the last line before the block that is still there, such as the one that opens its class."""
    lines = split_lines(old.page.text[: old.block.begin].rstrip())
    runs = SequenceMatcher(None, lines, split_lines(page.text)).get_matching_blocks()[:-1]
    return LineTable(page.text).stop(runs[-1].b + runs[-1].size) if runs else 0


def _joined(page: Page, begin: int, stop: int, new: str, old: Placed) -> str:
    before, after, end = page.text[:begin], page.text[stop:], _line_end(page)
    if end != _line_end(old.page):
        new = new.replace(_line_end(old.page), end)
    return _ended(before, end) + (_ended(new, end) if after else new) + after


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


def _refuse_a_taken_name(old: Placed, page: Page, present: Placed | None) -> None:
    if present and old.block.name != present.block.name:
        siblings = (block for block in page.blocks if block.parent == present.block.parent)
        if taken := next((block for block in siblings if block.name == old.block.name), None):
            raise Refused(f"{present.block.id} was named {taken.name} then, as {taken.id} is now; rename that first")


def _fits(old: Placed, page: Page, present: Placed | None, text: str) -> bool:
    """Whether the file still parses, has the block, and has its other blocks as they were.

    Blocks are whole lines, and in some languages a line shares brackets or commas with its neighbours.
    """
    parsed = parse(page.path, text)
    if parsed.problem and not parse(page.path, page.text).problem:
        return False
    texts = {block.id: text[block.begin : block.stop].strip() for block in parsed.blocks}
    parents = {block.id: block.parent for block in page.blocks}

    def outwards(block_id: str | None) -> list[str]:
        return [block_id, *outwards(parents[block_id])] if block_id else []

    holders, replaced = outwards((present or old).block.parent), present.block.id if present else None
    others = (each for each in page.named() if replaced not in outwards(each.block.id))
    has_it = present is not None or old.block.id in texts
    return has_it and all(
        each.block.id in texts if each.block.id in holders else texts.get(each.block.id) == each.text.strip()
        for each in others
    )
