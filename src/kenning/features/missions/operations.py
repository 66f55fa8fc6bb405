"""The `mission` commands, as `Workspace.mission`, and `context --mission`."""

from typing import Unpack

from kenning.features.context import Packet, PacketRequest
from kenning.features.drafts import SandboxOptions, policy_of
from kenning.features.missions.activation import Activation, activate
from kenning.features.missions.packets import mission_packet
from kenning.features.missions.splitting import Split, split
from kenning.features.missions.verifying import MissionReport, Submission, verify
from kenning.graph.source import Source
from kenning.model.arguments import Several, each
from kenning.model.errors import BadRequest


class Missions:
    """The missions in `.knowledge/missions/`. Each `name` may be a path too."""

    def __init__(self, source: Source, writer: str | None, at: str | None) -> None:
        self._source = source
        self._writer = writer
        self._at = at

    def activate(self, name: str) -> Activation:
        """Check a mission, and bind it to the last commit in a file that is then to be committed."""
        return self._source.write(lambda present: activate(present, name))

    def split(self, name: str, *, limit: int | None = 100) -> Split:
        """Propose parts that each fit the mission's budget."""
        return self._source.read(lambda snapshot: split(snapshot, name, limit))

    def verify(
        self,
        name: str,
        *,
        diff: str | None = None,
        part: Several = (),
        limit: int | None = 50,
        **options: Unpack[SandboxOptions],
    ) -> MissionReport:
        """Hold a candidate to the mission, and run its checks in the sandbox.

        The candidate is this workspace's writer's draft, or the drafts of some parts, each given as `NAME=WRITER`.
        Otherwise it is the work tree since `diff`, or since the commit that activated the mission.
        """
        if self._at is not None:
            raise BadRequest("`mission verify` works on the present, so give it --diff REV instead of --at")
        with self._source.now() as present:
            policy = policy_of(present.location, **options)
            return verify(present, name, Submission(self._writer, diff, each(part)), policy, limit)


def bound_packet(
    source: Source, request: PacketRequest, name: str | None, part: str | None, findings: Several
) -> Packet:
    """A mission's packet. Nothing else in the request may widen it."""
    if name is None:
        raise BadRequest("--part and --finding go with --mission")
    if (
        any(value and value != getattr(PacketRequest(), key) for key, value in vars(request).items())
        or not request.budget
    ):
        raise BadRequest("a mission states its own anchors and budget, so --mission takes only --part and --finding")
    return source.read(lambda snapshot: mission_packet(snapshot, name, part, each(findings)))
