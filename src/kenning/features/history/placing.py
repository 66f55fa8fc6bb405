"""Finds the place for an old block in the present version of its file."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile

from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest, Refused
from kenning.parse.file import ParsedFile, Placed
from kenning.parse.splicing import replaced, spliced
from kenning.text.lines import split_lines


def put_back(old: Placed, file: ParsedFile | None, present: Placed | None) -> bytes:
    """The content of a file with `old` in the place of `present`, or else where it stood among its siblings."""
    if old.block.kind is Kind.NOTE or old.block.parent is None:
        return old.file.content or b""
    if file is None or not file.decoded:
        raise Refused(f"the file that held {old.block.id} is gone too; restore {old.block.path} first")
    _refuse_a_taken_name(old, file, present)
    try:
        for content in _attempts(old, file, present):
            if _fits(old, file, present, file.holding(content)):
                return content
    except BadRequest as error:
        raise Refused(f"{file.path} cannot spell the old {old.block.id} now: {error}") from error
    advice = "restore its whole file, or copy it from `kenning read --at`"
    raise Refused(f"the old {old.block.id} does not fit into {file.path} as it is now; {advice}")


def _attempts(old: Placed, file: ParsedFile, present: Placed | None) -> Iterator[bytes]:
    if not present:
        yield from (spliced(file, at, at, lines) for at, lines in _gaps(old, file))
    elif "::" in old.block.id:  # Code takes its present depth, which differs if it has moved into or out of a class.
        yield replaced(file, present.block, old.text)
    else:
        yield spliced(file, present.block.start - 1, present.block.end, split_lines(old.text))


def _gaps(old: Placed, file: ParsedFile) -> Iterator[tuple[int, list[str]]]:
    """The lines after which a deleted block may go, the best first, each with its text as it is set off there."""
    now, block, lines = file.by_id, old.block, split_lines(old.file.text)
    parent = now.get(block.parent or "")
    if parent is None:
        raise Refused(f"{block.parent}, which held {block.id}, is gone too; restore that first")
    above, own, below = lines[: block.start - 1], lines[block.start - 1 : block.end], lines[block.end :]
    leading, trailing = _blank_lines(above[::-1]), _blank_lines(below)

    def after(line: int) -> tuple[int, list[str]]:
        at = min(line, len(file.lines))
        is_set_off = at == 0 or not file.lines[at - 1].strip()  # A section ends with its own blank lines.
        return at, own if is_set_off else leading + own

    siblings = [each for each in old.file.blocks if each.parent == parent.id and each.id in now]
    yield from [after(now[each.id].end) for each in siblings if each.stop <= block.begin][-1:]
    yield from [(now[each.id].start - 1, own + trailing) for each in siblings if each.begin >= block.stop][:1]
    # The last line above it that is still there may be the one that opens its class.
    kept = SequenceMatcher(None, above[: len(above) - len(leading)], split_lines(file.text)).get_matching_blocks()[:-1]
    yield after(kept[-1].b + kept[-1].size if kept else 0)
    yield after(parent.end)


def _blank_lines(lines: list[str]) -> list[str]:
    return list(takewhile(lambda line: not line.strip(), lines))


def _refuse_a_taken_name(old: Placed, file: ParsedFile, present: Placed | None) -> None:
    if present and old.block.name != present.block.name:
        siblings = (block for block in file.blocks if block.parent == present.block.parent)
        if taken := next((block for block in siblings if block.name == old.block.name), None):
            raise Refused(f"{present.block.id} was named {taken.name} then, as {taken.id} is now; rename that first")


def _fits(old: Placed, file: ParsedFile, present: Placed | None, new: ParsedFile) -> bool:
    """Whether the file still parses, has the block, and has its other blocks as they were.

    Blocks are whole lines, and in some languages a line shares brackets with its neighbours. Commas may be mended.
    """
    if new.parsed.problem and not file.parsed.problem:
        return False

    def outwards(block_id: str | None) -> list[str]:
        return [block_id, *outwards(file.by_id[block_id].parent)] if block_id else []

    def is_kept(other: Placed) -> bool:
        text = new.text_of(other.block.id)
        return text is not None and (other.block.id in holders or _core(text) == _core(other.text))

    holders, gone = outwards((present or old).block.parent), present.block.id if present else None
    others = (each for each in file.named() if gone not in outwards(each.block.id))
    return (present is not None or old.block.id in new.by_id) and all(map(is_kept, others))


def _core(text: str) -> str:
    return text.strip().removesuffix(",")
