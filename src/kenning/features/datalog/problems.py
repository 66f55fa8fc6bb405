"""What a project's own rules add to `check`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kenning.features.datalog.project import rule_files
from kenning.graph.snapshot import Snapshot

if TYPE_CHECKING:
    from kenning.features.notes import Problem


def rule_problems(snapshot: Snapshot) -> list[Problem]:
    """What the project's own rules find wrong. Without any, this is one look-up, and the language is not imported."""
    if not rule_files(snapshot):
        return []
    from kenning.features.datalog.checks import problems

    return problems(snapshot)
