"""Where a project commits its rules."""

from kenning.graph.snapshot import Snapshot
from kenning.model.scope import KNOWLEDGE
from kenning.store.rows import File


def rule_files(snapshot: Snapshot) -> list[File]:
    """The files of rules that are in scope, by path."""
    files = snapshot.index.files(KNOWLEDGE + "rules/")
    return [file for file in files if file.path.lower().endswith(".dl") and snapshot.block(file.path)]
