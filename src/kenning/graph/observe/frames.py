"""The places that a failure's text names."""

import os
import re

from kenning.graph.lookup import block_at
from kenning.graph.observe.matching import Matcher
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.ids import path_id, typed_path
from kenning.model.scope import Omission

_FRAME = re.compile(r"""File "([^"\n]+)", line (\d{1,9})|(?<![^\s("'])([^\s("':]+\.\w+):(?:line )?(\d{1,9})""")
_WITHHELD = "The text is withheld, since it quotes a file that is out of scope."


def frames(snapshot: Snapshot, matcher: Matcher, text: str) -> list[Block]:
    """The blocks at the lines that a traceback names, each once."""
    places = ((matcher.file(named), line) for named, line in _places(text))
    return list(dict.fromkeys(block for path, line in places if path and (block := block_at(snapshot, path, line))))


def withheld(snapshot: Snapshot, text: str) -> str:
    """A failure's text, unless a frame is in a denied file: a traceback quotes the code around each frame."""
    root, scope = snapshot.store.location.root.replace(os.sep, "/") + "/", snapshot.store.scope
    for named in {named for named, _ in _places(text)}:
        parts = typed_path(path_id(named)).removeprefix(root).strip("/").split("/")
        if any(scope.omits("/".join(parts[at:])) in (Omission.DENIED, Omission.SECRET) for at in range(len(parts))):
            return _WITHHELD
    return text


def _places(text: str) -> list[tuple[str, int]]:
    return [(quoted or bare, int(line or number)) for quoted, line, bare, number in _FRAME.findall(text)]
