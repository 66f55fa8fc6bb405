"""What an activation binds, and the check that each binding still holds."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kenning.graph.snapshot import Snapshot
from kenning.graph.views import at
from kenning.knowledge.committed import Committed
from kenning.missions.mission import Mission, load
from kenning.missions.skeleton.prescribed import read_skeleton
from kenning.missions.tables import Table
from kenning.model.errors import Refused
from kenning.model.ids import version_of
from kenning.model.scope import CONFIG
from kenning.sync.config import read_settings
from kenning.sync.git import Git

_DIGITS = 20
_CODE = {
    "template": ("context/render.py", "missions/slicing.py"),
    "rules": ("context/plan.py", "context/expand.py", "context/notes.py", "context/fit.py", "model/edges.py"),
    "extractor": ("model/**/*.py", "parse/**/*.py", "store/**/*.py", "sync/**/*.py"),
    "slicer": ("graph/*.py", "knowledge/*.py", "context/*.py"),
}
"""Each is bound by a hash of its code, since a number would hold only while someone remembered to raise it."""
_FAILURES = {
    "mission": "the mission has been edited",
    "policy": f"{CONFIG} has changed",
    "skeleton": "its skeleton has changed",
    "template": "this Kenning has another request template",
    "rules": "this Kenning has other selection rules",
    "extractor": "this Kenning has another extractor",
    "slicer": "this Kenning has another slicer",
    "graph": "its revision gives another graph here",
    "packets": "its revision gives another packet here",
}


class BindingFailed(Refused):
    """A mission is not active as it stands. `binding` names the first that failed."""

    code = "binding-failed"

    def __init__(self, binding: str, message: str) -> None:
        super().__init__(f"the binding `{binding}` failed: {message}")
        self.binding = binding


class Active:
    """A mission whose own files are committed, and are as they were activated."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self.mission = mission = load(snapshot, name)
        self._again = f"run `kenning mission activate {mission.name}`, and commit what it writes"
        if not snapshot.block(mission.activation):
            raise BindingFailed("activation", f"there is no {mission.activation}; {self._again}")
        self._bound = Table.read(snapshot, mission.activation, ("revision", *_FAILURES))
        self.check(of_files(snapshot, mission))
        committed = Committed(snapshot)
        for path in filter(None, (mission.path, mission.activation, mission.skeleton)):
            if committed.differs(path):
                raise BindingFailed("activation", f"{path} is not committed as it stands; commit it")

    def check(self, found: Mapping[str, str]) -> None:
        """Stop unless these are the values that were bound."""
        if failed := [name for name, value in found.items() if self._bound.text(name, "") != value]:
            others = f" (also failed: {', '.join(failed[1:])})" if failed[1:] else ""
            raise BindingFailed(failed[0], f"{_FAILURES[failed[0]]}{others}; {self._again}")

    def revision(self, present: Snapshot) -> Snapshot:
        """The state that was bound."""
        commit = self._bound.text("revision", "")
        if Git(present.store.location).commit(commit) != commit:
            raise BindingFailed("revision", f"this clone has no commit {commit!r}; fetch it, or {self._again}")
        return at(present, commit)


def of_files(snapshot: Snapshot, mission: Mission) -> dict[str, str]:
    """The bindings of the files that govern a mission. Their comments, layout and encoding make no difference."""
    settings = read_settings(snapshot.file_text(CONFIG).encode())
    has_skeleton = mission.skeleton and snapshot.block(mission.skeleton)
    return {
        "mission": mission.digest[:_DIGITS],
        "policy": digest_of([json.dumps(settings, sort_keys=True, default=str)]),
        "skeleton": digest_of([repr(read_skeleton(snapshot, mission.skeleton or ""))]) if has_skeleton else "",
    }


def of_kenning() -> dict[str, str]:
    """The bindings of the code that makes a packet."""
    return {name: _of_code(patterns) for name, patterns in _CODE.items()}


def of_graph(readable: Snapshot) -> dict[str, str]:
    """The binding of every file, block and edge that a mission may read."""
    files = [file for file in readable.index.files() if file.version]
    blocks = (repr(block) for file in files for block in readable.blocks_in(file.path))
    edges = sorted(map(repr, readable.index.all_edges()))
    return {"graph": digest_of([*(f"{file.path} {file.version}" for file in files), *blocks, *edges])}


def digest_of(lines: Iterable[str]) -> str:
    """A hash that is short enough to read in a diff."""
    return version_of("\n".join(lines).encode())[:_DIGITS]


def _of_code(patterns: Sequence[str]) -> str:
    package = Path(__file__).parent.parent
    files = (file for pattern in patterns for file in sorted(package.glob(pattern), key=Path.as_posix))
    return digest_of(file.read_text(encoding="utf-8") for file in files)
