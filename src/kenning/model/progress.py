"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the files done, and the files in all. An exception from it cancels the work."""


def silent(stage: str, done: int, total: int) -> None:
    """Report to no one."""
