"""The snapshot, and the plain reads on it."""

from typing import TYPE_CHECKING

from kenning.model.lazy import modules_of

if not TYPE_CHECKING:
    __getattr__ = modules_of(__name__)
