"""What can be wrong with a program."""

from kenning.features.datalog.syntax import Position
from kenning.model.errors import BadRequest, Refused


class BadProgram(BadRequest):
    """A program cannot be run.

    Its `code` is `syntax-error`, `unknown-predicate`, `unsafe-rule`, `unstratified` or `program-too-large`.
    """

    def __init__(self, code: str, at: Position, reason: str) -> None:
        super().__init__(f"{at}: {reason}")
        self.code = code
        self.source, self.line, self.column, self.reason = at.source, at.line, at.column, reason

    @property
    def details(self) -> dict[str, object]:
        """Where it is wrong, and why."""
        return {"source": self.source, "line": self.line, "column": self.column, "reason": self.reason}


class QueryTooLarge(Refused):
    """A query needs more time or memory than it may have."""

    code = "query-too-large"
