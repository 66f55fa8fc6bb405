"""The command that ranks blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kenning.interfaces.command import ASK, Access, Command, Takes, positional, repeated, value
from kenning.interfaces.text import described, listed
from kenning.model.stored import is_stored
from kenning.text.controls import one_line

if TYPE_CHECKING:
    from kenning import Hit


def _hit(hit: Hit) -> str:
    freshness = f" ({hit.freshness}{f', {hit.trust}' * is_stored(hit.path)})" if hit.freshness else ""
    return described(hit) + freshness + (f"; mentions {one_line(', '.join(hit.mentions))}" if hit.mentions else "")


COMMANDS = (
    Command(
        "search",
        "find the blocks that best match words, a name or a whole bug report",
        "kenning search 'round cents' --kind function --path 'src/**'",
        (
            positional("text", "what to look for", Takes.TEXT),
            repeated("--path", "GLOB", "keep the files that match, as in .gitignore", Takes.ID),
            repeated("--kind", "KIND", "keep the blocks of this kind"),
            value("--trust", "CLASS", "leave out the documents and captures that are trusted less"),
            repeated("--view", "TYPE", "keep only the captures and notes of this type"),
        ),
        listed(_hit, "no match"),
        Access.READS,
        daily=ASK,
    ),
)
