"""Kenning: one graph of a repository's code, docs and notes, compiled into packets that fit a token budget.

Only the names in `__all__` are public. Each is imported on first use, so that the command starts quickly.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kenning.workspace.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "Workspace":  # Most programs need no other name, and the rest take far longer to import.
            return import_module("kenning.workspace").Workspace
        public = import_module("kenning.workspace.public") if name[0].isupper() or name == "__all__" else None
        if public is None or name not in ("__all__", *public.__all__):
            raise AttributeError(f"module 'kenning' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]


__version__ = "0.1.0"
