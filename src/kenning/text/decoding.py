"""From bytes to text, and back."""

import re
from codecs import BOM_UTF16_BE
from typing import NamedTuple

from kenning.model.errors import Refused

_ONLY_ASCII = ("hz", "utf-7", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext", "iso2022_kr")
"""Encodings that spell other scripts in ASCII's signs, which code can resemble."""
_BLANKED = bytes.maketrans(b"\a\b\x1b", b"   ")
"""What drives a terminal. A log in colour is full of these, and is text all the same."""
_FEWEST_BYTES_TO_A_NUL = 12


class Decoded(NamedTuple):
    """A text, and the bytes that it was read from. Line ends stay as they are."""

    text: str
    encoding: str = "utf-8"
    source: bytes | None = None

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. A file with bytes that no character stands for is not written over."""
        if self.source is not None and self._encode(self.text) != self.source:
            raise Refused(f"the file has bytes that are not {self.encoding}, and an edit would lose them")
        return self._encode(text)

    def _encode(self, text: str) -> bytes:
        if self.encoding == "utf-16" and (self.source or b"").startswith(BOM_UTF16_BE):
            return BOM_UTF16_BE + text.encode("utf-16-be")  # Python would write this machine's byte order.
        return text.encode("utf-8" if self.encoding == "ascii" else self.encoding)


def encoding_of(data: bytes) -> str | None:
    """The encoding of `data`, or `None` if it is binary. A process's first call is slow, so keep the answer."""
    import chardet

    if b"\0" in data and not has_many_nuls(data) and _is_plain_utf8(data):
        data = data.replace(b"\0", b" ")
    encoding: str | None = chardet.detect(
        data.translate(_BLANKED),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        compat_names=False,
        exclude_encodings=_ONLY_ASCII,
    )["encoding"]
    return encoding


def has_many_nuls(data: bytes) -> bool:
    """Whether there are more than the few that code may have in its strings."""
    return data.count(0) * _FEWEST_BYTES_TO_A_NUL > len(data)


def _is_plain_utf8(data: bytes) -> bool:
    return not re.search("[\x01-\x06\x0e-\x1a\ufffd]", data.decode(errors="replace"))


def decode(data: bytes, encoding: str | None = None) -> Decoded | None:
    """The text in `data`, or `None` if it is binary. `encoding` is what `encoding_of` has said of it before."""
    encoding = encoding or encoding_of(data)
    return Decoded(data.decode(encoding, "replace"), encoding, data) if encoding else None


def text_of(data: bytes, encoding: str | None = None) -> str:
    """The text in `data`, which is empty if it is binary."""
    decoded = decode(data, encoding)
    return decoded.text if decoded else ""
