"""The `packet` commands, as `Workspace.packet`."""

from kenning.features.context.holdings import PacketReport
from kenning.features.context.packet import Packet
from kenning.features.context.replay import show, verify
from kenning.graph.source import Source


class Packets:
    """The packets that were compiled in this store. Six digits of a digest or more name one."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def show(self, digest: str) -> Packet:
        """A packet as it was given. Raises `OutOfScope` or `Erased` if its text may no longer be read."""
        return self._source.read(lambda snapshot: show(snapshot, digest))

    def verify(self, digest: str, *, limit: int | None = 50) -> PacketReport:
        """Whether a packet's sources are unchanged, and no further note governs them."""
        return self._source.read(lambda snapshot: verify(snapshot, digest, limit))
