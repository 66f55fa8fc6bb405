"""From a file's bytes to its text, in the encodings that files really come in."""

import codecs
import re
from typing import NamedTuple

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CODING_COMMENT = rb"(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)"
_SAMPLE = 8000


class Decoded(NamedTuple):
    """A text, and what it takes to write it back as the same bytes. Line ends stay as they are."""

    text: str
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding."""
        return self.mark + text.encode(self.codec)


def decode(data: bytes) -> Decoded | None:
    """The text in `data`, or `None` if it is binary. Encoding the text again always gives `data`."""
    for mark, codec in _MARKS:
        if data.startswith(mark) and (decoded := _try(data, codec, mark)):
            return decoded
    if b"\0" in data[:_SAMPLE]:
        return _unmarked_utf16(data)
    for codec in filter(None, (_declared(data), "utf-8", "cp1252")):
        if decoded := _try(data, codec):
            return decoded
    return Decoded(data.decode("latin-1"), "latin-1")


def text_of(data: bytes) -> str:
    """The text in `data`, which is empty if it is binary."""
    decoded = decode(data)
    return decoded.text if decoded else ""


def _try(data: bytes, codec: str, mark: bytes = b"") -> Decoded | None:
    try:
        decoded = Decoded(data[len(mark) :].decode(codec), codec, mark)
        if codec == "utf-8":
            return decoded
        decoded.text.encode()  # Escape codecs can make lone surrogates, which nothing can store.
        return decoded if decoded.encode(decoded.text) == data else None
    except (ValueError, LookupError):
        return None


def _declared(data: bytes) -> str | None:
    """The encoding that a comment names, unless the comment itself is not in it."""
    found = b"coding" in data[:300] and re.match(_CODING_COMMENT, data[:300])
    comment = found and _try(found[0], found[1].decode())
    return comment.codec if comment and comment.text.endswith(comment.codec) else None


def _unmarked_utf16(data: bytes) -> Decoded | None:
    for codec, high in (("utf-16-le", data[1:_SAMPLE:2]), ("utf-16-be", data[:_SAMPLE:2])):
        if high.count(0) > 0.9 * len(high) and (decoded := _try(data, codec)):
            return decoded if "".join(decoded.text[:_SAMPLE].split()).isprintable() else None
    return None
