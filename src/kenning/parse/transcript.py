"""The code inside another file, written out as a program that its own language can read."""

from collections.abc import Iterable

from kenning.parse.language import Language
from kenning.text.lines import LineTable


class Transcript:
    """A program in the guest's language, each of whose lines stands for a line of the host's text."""

    def __init__(self, text: str, guest: Language) -> None:
        self.guest = guest
        self.table = LineTable(text)
        self.problem: str | None = None
        """What is wrong with the host's own syntax."""
        self.scripts: list[tuple[int, int]] = []
        """The stretches of the text that are nothing but the guest's code."""
        self.unsaid: list[tuple[int, int]] = []
        """Those that mean nothing, such as the host's comments."""
        self._lines: list[str] = []
        self._origins: list[int] = []

    @property
    def code(self) -> str:
        """The program."""
        return "".join(f"{line}\n" for line in self._lines)

    def origin(self, line: int) -> int:
        """The host's line that a line of the program stands for."""
        return self._origins[min(line, len(self._origins)) - 1] if self._origins else 1

    def copy(self, at: int, code: str) -> None:
        """Append a script, which stands in the text from the offset `at`."""
        self.scripts.append((at, at + len(code)))
        self.write(at, code)

    def write(self, at: int, code: str, before: str = "", after: str = "") -> None:
        """Append some code that stands at an offset, with what makes a statement of it."""
        first = self.table.line(at)
        lines = [(min(first + n, self.table.count), line) for n, line in enumerate((before + code).split("\n"))]
        self.write_lines([*lines, (lines[-1][0], after)])  # The code may end in a comment.

    def write_lines(self, lines: Iterable[tuple[int, str]]) -> None:
        """Append lines of code, each with the number of the host's line that has it."""
        for origin, line in lines:
            self._origins.append(origin)
            self._lines.append(line)

    def complain(self, at: int) -> None:
        """Record an error in the host's syntax, unless there is an earlier one."""
        self.problem = self.problem or f"syntax error at line {self.table.line(at)}"
