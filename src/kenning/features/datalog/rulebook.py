"""The rules that every program can use: the built-in ones and the project's."""

import os
from functools import cache

from kenning.features.datalog.errors import BadProgram
from kenning.features.datalog.parser import parse
from kenning.features.datalog.project import MISNAMED, rule_files
from kenning.features.datalog.syntax import QUESTION, Layer, Position, Rule
from kenning.graph.snapshot import Snapshot
from kenning.store.index.rows import File

BUILT_IN = "built-in"


class Rulebook:
    """A file that does not parse is left out, and the others still count."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.texts = {BUILT_IN: _built_in_text()}
        """By source."""
        self.rules = list(_built_in_rules())
        self.broken: list[BadProgram] = []
        for file in rule_files(snapshot):
            try:
                self.rules += self._read(snapshot, file)
            except BadProgram as error:
                self.broken.append(error)

    def _read(self, snapshot: Snapshot, file: File) -> list[Rule]:
        at = Position(Layer.PROJECT, file.path, 1, 1)
        if file.path.lower().endswith(MISNAMED):
            raise BadProgram("syntax-error", at, "the name of a file of rules ends in .dl; rename it")
        if file.omission:
            raise BadProgram("syntax-error", at, f"the file is left out ({file.omission}), so its rules cannot be read")
        self.texts[file.path] = snapshot.file_text(file.path)
        rules = parse(self.texts[file.path], file.path, Layer.PROJECT)
        for rule in rules:
            if rule.head.name == QUESTION:
                raise BadProgram("syntax-error", rule.head.at, "a file of rules cannot ask a question; make it a rule")
        return rules


@cache
def _built_in_text() -> str:
    with open(os.path.join(os.path.dirname(__file__), "built_in.dl"), encoding="utf-8") as file:
        return file.read()


@cache
def _built_in_rules() -> list[Rule]:
    return parse(_built_in_text(), BUILT_IN, Layer.BUILT_IN)
