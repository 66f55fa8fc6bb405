"""Works round the grammar, which takes an outdented comment, or an outdented line in brackets, for a block's end."""

import re

_TOKEN = re.compile(
    r"""
      (?<!\\) (?: \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?''' | "(?:\\.|[^\\"\n])*" | '(?:\\.|[^\\'\n])*' )
    | \#[^\r\n]* | [][(){}\n]
    """,
    re.VERBOSE | re.DOTALL,
)
_DEEPER_THAN_ANY_BLOCK = " " * 100


def without_outdents(text: str) -> str:
    """The same code on the same lines, with no comments, and with the lines in brackets indented."""
    depth = 0

    def mend(found: re.Match[str]) -> str:
        nonlocal depth
        token = found[0]
        if token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
        return "" if token[0] == "#" else token + _DEEPER_THAN_ANY_BLOCK if token == "\n" and depth > 0 else token

    return _TOKEN.sub(mend, text)
