"""What `init` tells people and agents, and the marked passage that carries it in a file of theirs."""

import re

from kenning.model.scope import KNOWLEDGE
from kenning.parse.knowledge import PASSAGE_BEGIN, PASSAGE_END

README = KNOWLEDGE + "README.md"
README_TEXT = """\
# Project knowledge

This folder holds what the code cannot say for itself. Each file in `entities/` is a note, anchored on the code that
it is about. Kenning marks a note as stale when that code changes. Commit all of this folder.

## Reading

- Read the notes before the code: `kenning context "the task"`, or `kenning note list --for PATH`.
- Follow a valid note. Check a stale or unverified one against the code before you rely on it.

## Writing

- Update a note in the same commit as its code. `kenning check` lists the stale ones: mend each, then
  `kenning confirm ID`.
- Record a hard choice as a decision, with what was rejected and why:
  `kenning note new decision NAME --anchor ID --text "..."`.
- Record a lost hour as a gotcha: `kenning note new gotcha NAME --anchor ID --text "..."`.
"""

_PASSAGE = f"""\
{PASSAGE_BEGIN}
## Kenning

Use Kenning's tools in place of a shell's grep and of opening whole files. Without the tools, run `kenning --help`.

- New to the code: `overview`.
- A bug report or a question: `context`. It gives the code that matters and the notes that govern it.
- A name or text that you can spell: `grep`, or `refs` for its callers. Otherwise `search`.
- Then `read` only what you need, all in one call: `Cart.total`, `tax.py:40-55`, or a traceback's `tax.py:42`.

Before you finish, run `kenning review` and mend what it finds. Record a hard choice as a decision, and a lost hour
as a gotcha, with `kenning note new`.
{PASSAGE_END}
"""
_MARKED = re.compile(
    rf"^{PASSAGE_BEGIN}(?:(?!{PASSAGE_BEGIN}).)*?^{PASSAGE_END}[ \t]*(?:\r?\n|\Z)", re.MULTILINE | re.DOTALL
)


def line_end(text: str) -> str:
    """How a text ends its lines."""
    return "\r\n" if "\r\n" in text else "\n"


def appended(text: str, lines: str) -> str:
    """`text`, a blank line, and `lines`. The result ends as `text` did, with or without a line end."""
    end = line_end(text)
    lines = lines.replace("\n", end)
    if not text:
        return lines
    return text + end + lines if text.endswith("\n") else text + end * 2 + lines.removesuffix(end)


def excised(text: str, begin: int, stop: int) -> str:
    """`text` without some whole lines. At its end, this undoes `appended`."""
    before, after = text[:begin], text[stop:]
    if after:
        return before + after
    line_ends = 1 if text.endswith("\n") else 2
    return re.sub(rf"(?:\r?\n){{{line_ends}}}\Z", "", before) if re.search(r"\n\r?\n\Z", before) else before


def with_passage(text: str) -> str:
    """`text` with today's passage, in place of an earlier one."""
    if found := _marked(text):
        passage = _PASSAGE if found[0].endswith("\n") else _PASSAGE.rstrip()
        return text[: found.start()] + passage.replace("\n", line_end(text)) + text[found.end() :]
    return appended(text, _PASSAGE)


def without_passage(text: str) -> str:
    """`text` with no passage."""
    while found := _marked(text):  # A merge of two branches that both ran `init` can leave two.
        text = excised(text, *found.span())
    return text


def _marked(text: str) -> re.Match[str] | None:
    found = _MARKED.search(text)
    if not found and re.search(f"^(?:{PASSAGE_BEGIN}|{PASSAGE_END})", text, re.MULTILINE):
        raise ValueError(f"it has only one of the lines {PASSAGE_BEGIN} and {PASSAGE_END}")
    return found
