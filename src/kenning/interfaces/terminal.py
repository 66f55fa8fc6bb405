"""What the command does differently when a person is watching."""

import sys
import time
from typing import TYPE_CHECKING

from kenning.text.controls import spelt_out

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE_SECONDS = 0.4


def harmless(text: str) -> str:
    """`text` with its control characters spelt out, so that a repository cannot drive the terminal."""
    return spelt_out(text.replace("\r\n", "\n").removesuffix("\r"))


class ProgressBar:
    """Shows long work on standard error, if that is a terminal, and leaves no trace."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._bar: tuple[Progress, TaskID] | None = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None and time.monotonic() > self._due and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            bar.start()
            self._bar = bar, bar.add_task(stage)
        if self._bar:
            self._bar[0].update(self._bar[1], description=stage, completed=done, total=total)

    def close(self) -> None:
        """Take the bar away."""
        if self._bar:
            self._bar[0].stop()
            self._bar = None
