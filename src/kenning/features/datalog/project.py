"""Where a project commits its rules."""

from kenning.graph.snapshot import Snapshot
from kenning.model.scope import KNOWLEDGE
from kenning.store.index.rows import File

MISNAMED = (".dl.txt", ".datalog")
"""Endings of files that are surely meant as rules."""


def rule_files(snapshot: Snapshot) -> list[File]:
    """The files of rules that the config lets in, by path. One that cannot be read is among them, to be reported."""
    files = snapshot.files(KNOWLEDGE + "rules/")
    named = (file for file in files if file.path.lower().endswith((".dl", *MISNAMED)))
    return [file for file in named if not snapshot.scope.omits(file.path)]
