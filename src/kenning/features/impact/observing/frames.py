"""The places that a failure's text names, and what of that text may be kept."""

import os
import re
from urllib.parse import unquote

from kenning.features.impact.observing.matching import Matcher, path_of
from kenning.graph.lookup import block_at
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.scope import Omission
from kenning.text.secrets import masked

_DRIVE = r"(?:file://)?(?:/?[A-Za-z]:(?=[\\/]))?"
_FRAMES = (
    re.compile(r'File "([^"\n]{1,1000})", line (\d{1,9})'),
    re.compile(rf"""(?<![^\s("'])({_DRIVE}[^\s("':]{{1,1000}}\.\w+):(?:line )?(\d{{1,9}})"""),
    # Where a path starts a line or fills brackets, it can be told even if it has spaces.
    re.compile(rf"(?m)(?:^|\()({_DRIVE}[^\s(:][^\n(:]{{0,1000}}\.\w+):(\d{{1,9}})"),
)
_MAX_DEPTH = 40
"""Folders. No project has more, and every end of a path has to be checked."""
_WITHHELD = "The text is withheld, since it quotes a file that is out of scope."


def frames(snapshot: Snapshot, matcher: Matcher, text: str) -> list[Block]:
    """The blocks at the lines that a traceback names, each once."""
    places = ((matcher.file(named), line) for named, line in _places(text))
    return list(dict.fromkeys(block for path, line in places if path and (block := block_at(snapshot, path, line))))


def fit_to_keep(snapshot: Snapshot, text: str) -> str:
    """A tool's output, as the journal may hold it."""
    return masked(withheld(snapshot, text))


def withheld(snapshot: Snapshot, text: str) -> str:
    """A failure's text, unless a frame is in a denied file: a traceback quotes the code around each frame."""
    root, scope = snapshot.root.replace(os.sep, "/") + "/", snapshot.scope
    for named in {named for named, _ in _places(text)}:
        parts = path_of(named).removeprefix(root).strip("/").split("/")[-_MAX_DEPTH:]
        if any(scope.omits("/".join(parts[at:])) in (Omission.DENIED, Omission.SECRET) for at in range(len(parts))):
            return _WITHHELD
    return text


def _places(text: str) -> list[tuple[str, int]]:
    found = sorted((each for frame in _FRAMES for each in frame.finditer(text)), key=lambda each: each.end())
    return [(_path(each[1]), int(each[2])) for each in found]


def _path(named: str) -> str:
    """Node names a module by its URL."""
    return unquote(named.removeprefix("file://")) if named.startswith("file://") else named
