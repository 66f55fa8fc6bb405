"""What an activation binds, the file that says so, and the check that each binding still holds.

Nothing here may depend on Kenning's own code, or on how it keeps a mission in memory: an activation is committed, and
must hold in every later release.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kenning.features.missions.mission import Mission, Part, load
from kenning.features.missions.skeleton.prescribed import read_skeleton
from kenning.features.missions.tables import Table, assignments, listing
from kenning.features.notes import LastCommit
from kenning.graph.snapshot import Snapshot
from kenning.graph.views import at
from kenning.model.errors import Refused
from kenning.model.ids import version_of
from kenning.model.offers import offer
from kenning.model.scope import CONFIG
from kenning.worktree.config import read_settings

_DIGITS = 20
"""Of a hash, which is then short enough to read in a diff."""
_POLICY = ("include", "exclude", "deny", "roles")
"""The keys of the config that say what a mission may read and trust."""
_FAILURES = {
    "mission": "the mission has been edited since it was activated",
    "policy": f"the scope or the roles in {CONFIG} have changed since the mission was activated",
    "skeleton": "the mission's skeleton has changed since it was activated",
}


class BindingFailed(Refused):
    """A mission is not active as it stands. `binding` names the first that failed."""

    code = "binding-failed"

    def __init__(self, binding: str, message: str) -> None:
        super().__init__(f"the binding `{binding}` failed: {message}")
        self.binding = binding


class BoundPacket(NamedTuple):
    """A part's packet, as it was at the activation."""

    part: str
    digest: str
    required: tuple[str, ...]


class Active:
    """A mission whose own files are committed, and are as they were activated."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self.mission = mission = load(snapshot, name)
        self.remedy = f"run {offer('mission activate', mission.name)}, and commit what it writes"
        if not snapshot.block(mission.activation):
            raise BindingFailed("activation", f"there is no {mission.activation}; {self.remedy}")
        self._bound = Table.read(snapshot, mission.activation, ("revision", *_FAILURES, "packets"))
        for binding, digest in of_files(snapshot, mission).items():
            if self._bound.text(binding, "") != digest:
                raise BindingFailed(binding, f"{_FAILURES[binding]}; {self.remedy}")
        committed = LastCommit(snapshot)
        for path in filter(None, (mission.path, mission.activation, mission.skeleton)):
            if committed.differs(path):
                raise BindingFailed("activation", f"{path} is not committed as it stands; commit it")

    def revision(self, present: Snapshot) -> Snapshot:
        """The state that was bound."""
        commit = self._bound.text("revision")
        if present.git.commit(commit) != commit:
            raise BindingFailed("revision", f"this clone has no commit {commit!r}; fetch it, or {self.remedy}")
        return at(present, commit)

    def packet(self, part: Part) -> BoundPacket:
        """What was bound of a part's packet."""
        for table in self._bound.tables("packets", BoundPacket._fields):
            if table.text("part", "") == part.name:
                return BoundPacket(part.name, table.text("digest"), table.texts("required", required=True))
        raise BindingFailed("activation", f"{self.mission.activation} lacks this packet; {self.remedy}")


def of_files(snapshot: Snapshot, mission: Mission) -> dict[str, str]:
    """The bindings of the files that govern a mission. Their comments, layout and encoding make no difference."""
    settings = read_settings(snapshot.file_text(CONFIG).encode())
    return {
        "mission": _digest(_statements(mission)),
        "policy": _digest({key: settings.get(key) for key in _POLICY}),
        "skeleton": _of_skeleton(snapshot, mission.skeleton) if mission.skeleton else "",
    }


def activation_lines(bindings: Mapping[str, str], packets: Iterable[BoundPacket]) -> Iterator[str]:
    """An activation, as its file has it."""
    yield from assignments(bindings)
    for packet in packets:
        yield from ("", "[[packets]]", *assignments({"part": packet.part, "digest": packet.digest}))
        yield from listing("required", packet.required)


def _statements(mission: Mission) -> dict[str, object]:
    parts = [
        [part.name, part.goal, part.anchor, part.authority, part.write.entries if part.write else (), part.checks]
        for part in mission.parts
    ]
    return {
        "goal": mission.goal,
        "anchor": mission.anchor,
        "authority": mission.authority,
        "checks": mission.checks,
        "skeleton": mission.skeleton,
        "overlap": mission.overlap,
        "scope": [mission.read.entries, mission.write.entries, mission.deny.entries],
        "budget": [mission.budget.tokens, mission.budget.files, mission.budget.lines],
        "parts": parts,
    }


def _of_skeleton(snapshot: Snapshot, path: str) -> str:
    skeleton = read_skeleton(snapshot, path)
    fixed = sorted([fact.id, fact.surface, fact.text] for fact in skeleton.fixed)
    return _digest({"covers": skeleton.covers.entries, "open": skeleton.open.entries, "fixed": fixed})


def _digest(statements: Mapping[str, object]) -> str:
    """What is empty is left out, so that a key which a later release adds changes no older hash."""
    stated = {key: value for key, value in statements.items() if value}
    return version_of(json.dumps(stated, sort_keys=True, default=str).encode())[:_DIGITS]
