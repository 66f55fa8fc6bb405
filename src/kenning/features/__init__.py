"""The features, side by side on the snapshot. What each offers is listed in its `__init__.pyi`, and no more."""

from typing import TYPE_CHECKING

from kenning.model.lazy import modules_of

if not TYPE_CHECKING:
    __getattr__ = modules_of(__name__)
