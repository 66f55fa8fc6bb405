"""The observed failures that still stand, for a packet to anchor on."""

from dataclasses import dataclass

from kenning.features.impact.observing.frames import frames, withheld
from kenning.features.impact.observing.matching import Matcher
from kenning.graph.snapshot import Snapshot
from kenning.graph.tested import TEST
from kenning.graph.verification import Result, verifications
from kenning.model.blocks import Block


@dataclass(frozen=True)
class Failure:
    """A test that failed on code that has not changed since."""

    test: Block
    frames: tuple[Block, ...]
    """The other blocks that its traceback names, in the traceback's order."""
    text: str
    """What the runner said. It is evidence from a tool, so a packet must fence it."""


def failures(snapshot: Snapshot) -> list[Failure]:
    """The unexpired observed failures, by the id of the test."""
    matcher, found = Matcher(snapshot), []
    for each in verifications(snapshot, TEST):
        if each.result is Result.FAILED and not each.expired:
            test, text = snapshot.known(each.name.removeprefix(TEST)), withheld(snapshot, each.output())
            found.append(
                Failure(test, tuple(block for block in frames(snapshot, matcher, text) if block != test), text)
            )
    return found
