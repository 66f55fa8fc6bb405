"""The commands that prove what an agent was given, and hold it to what it was allowed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import Command, positional
from kenning.interfaces.text import cut

if TYPE_CHECKING:
    from kenning.context.holdings import PacketReport

_DIGEST = positional("digest", "the digest in a packet's first line")


def _report(report: PacketReport) -> Iterator[str]:
    yield from (f"{each.id} {each.why}" for each in report.items)
    yield from cut(report.more)
    yield f"packet {report.digest[:12]} {'holds' if report.ok else 'no longer holds; compile it again'}"


COMMANDS = (
    Command(
        "packet show",
        "print an earlier packet, byte for byte",
        "kenning packet show 5d1c9e07a3b2",
        (_DIGEST,),
        lambda packet: [packet.text.removesuffix("\n")],
        bounded=False,
        viewed=False,
    ),
    Command(
        "packet verify",
        "fail if a packet's sources have changed, or a further note governs them",
        "kenning packet verify 5d1c9e07a3b2",
        (_DIGEST,),
        _report,
    ),
)
