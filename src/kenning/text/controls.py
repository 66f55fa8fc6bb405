"""The characters that would let a text drive a terminal, reorder what a reader sees, or start a line of its own."""

_BIDIRECTIONAL = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_SEPARATORS = (0x2028, 0x2029)
_SPELLINGS = {
    **{code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))},
    **{code: f"\\u{code:04x}" for code in (*_BIDIRECTIONAL, *_SEPARATORS)},
}
_BUT_FOR_LAYOUT = {code: spelling for code, spelling in _SPELLINGS.items() if chr(code) not in "\t\n"}


def one_line(text: str) -> str:
    """`text` with all of them spelt out."""
    return text if text.isprintable() else text.translate(_SPELLINGS)


def spelt_out(text: str) -> str:
    """`text` with all of them spelt out but tabs and line feeds."""
    return text.translate(_BUT_FOR_LAYOUT)
