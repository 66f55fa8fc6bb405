"""The commands that compile a packet, and look at it again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kenning.interfaces.command import (
    ASK,
    Access,
    Command,
    Takes,
    flag,
    positional,
    repeated,
    value,
)
from kenning.interfaces.text import cut

if TYPE_CHECKING:
    from kenning import PacketReport


def _report(report: PacketReport) -> Iterator[str]:
    yield from (f"{each.id} {each.why}" for each in report.items)
    yield from cut(report.more)
    yield f"packet {report.digest[:12]} {'holds' if report.ok else 'no longer holds; compile it again'}"


_DIGEST = positional("digest", "the digest in a packet's first line")

COMMANDS = (
    Command(
        "context",
        "compile what a task needs into a packet that fits a token budget",
        'kenning context "rounding is off by a cent" --for src/tax.py::income_tax --budget 2000',
        (
            positional("text", "the task, a bug report or a traceback", Takes.TEXT, nargs="?"),
            repeated("--for", "ID", "a block that the packet must hold", Takes.ID, dest="for_"),
            value("--diff", "REV", "take the blocks changed since this git revision as targets"),
            flag("--failures", "take the observed failures that still stand as targets"),
            value("--task", "T", "bring back this task's memory"),
            value("--budget", "N", "the most tokens that the text may cost (8000)", type=int),
            repeated("--seen", "DIGEST", "only refer to what this earlier packet showed, where it is unchanged"),
            value("--trust", "CLASS", "the least trusted documents and captures to take (local-untrusted)"),
            repeated("--view", "TYPE", "take only the captures that have this view"),
            value("--mission", "NAME", "give the packet that this mission's activation bound, or stop"),
            value("--part", "NAME", "with --mission, the part of its split"),
            repeated("--finding", "ID", "with --mission, a capture to add as evidence"),
        ),
        lambda packet: [packet.text.removesuffix("\n")],
        Access.READS,
        daily=ASK,
        bounded=False,
    ),
    Command(
        "packet show",
        "print an earlier packet, byte for byte",
        "kenning packet show 5d1c9e07a3b2",
        (_DIGEST,),
        lambda packet: [packet.text.removesuffix("\n")],
        Access.READS,
        bounded=False,
        viewed=False,
    ),
    Command(
        "packet verify",
        "fail if a packet's sources have changed, or a further note governs them",
        "kenning packet verify 5d1c9e07a3b2",
        (_DIGEST,),
        _report,
        Access.READS,
    ),
)
