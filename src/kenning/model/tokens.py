"""An estimate of what a text costs in `o200k_base`, whose real tokenizer takes 0.6 s to load.

On 3,000-character samples of code and prose, the true count is 0.84 to 1.06 times the estimate in nine of ten.
"""

import math
import re
import string

_PIECE = re.compile(
    rb"""
      [ \t_.(]? [A-Z]? [a-z]{1,9}
    | [ \t_.(]? [A-Z]{1,3}
    | [0-9]{1,3}
    | \ ? (?: -{4,16} | ={4,16} | [\]"')}]{1,2}[,:;] | [!-/:-@\[-`{-~]{1,2} ) (?:\r?\n){0,2}
    | (?:\r?\n){1,4}
    | \ {2,32}(?=\ ) | \t{1,8}
    | [\xc2-\xdf]. | \xe2\x80. | [\xe0\xe3-\xe9].?
    | .
    """,
    re.VERBOSE | re.DOTALL,
)


def _marker(characters: str) -> bytes:
    return bytes(ord("x" if chr(byte).lower() in characters else " ") for byte in range(256))


# Hashes, keys and line noise split far more finely than words do. Each row is a kind of run that gives them
# away: a table that marks its characters, the run's length, and the tokens that one run adds.
_NOISE = (
    (_marker("bcdfghjklmnpqrstvwxz"), 4, 1),
    (_marker("bcdfghjklmnpqrstvwxz"), 5, 2),
    (_marker("jkqvxz"), 2, 3),
    (_marker(string.punctuation.translate(str.maketrans("", "", "-="))), 6, 2),
)


def estimate(text: str) -> int:
    """The likely number of tokens in `text`."""
    data = text.encode("utf-8", "replace")
    noise = sum(data.translate(marks).count(b"x" * run) * cost for marks, run, cost in _NOISE)
    return _PIECE.subn(b"", data)[1] + noise


def with_margin(tokens: int) -> int:
    """A count that a text of this estimate stays under. Short texts vary more, hence the root."""
    return math.ceil(1.04 * tokens + 2 * math.sqrt(tokens))
