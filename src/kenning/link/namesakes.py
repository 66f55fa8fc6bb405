"""Finds files and definitions by the end of their names, as prose and strings spell them."""

import posixpath

from kenning.link.memory import remembered
from kenning.link.questions import Questions
from kenning.model.blocks import DEFINITIONS, Block, foremost
from kenning.model.names import is_exported_as
from kenning.parse.modules import dotted_name


class Namesakes:
    """Looks through the whole repository."""

    def __init__(self, questions: Questions) -> None:
        self.questions, self.memory = questions, questions.memory

    def files(self, path: str) -> list[str]:
        """The file with this path, or else those whose paths end so."""
        *folders, name = path.split("/")
        found = self._by_folder(name).get(folders[-1], []) if folders else self.questions.named(name)
        return [path] if path in found else [each for each in found if each.endswith("/" + path)]

    @remembered
    def _by_folder(self, name: str) -> dict[str, list[str]]:
        """The files of a name, by the name of their folder, since thousands can be called `__init__.py`."""
        found: dict[str, list[str]] = {}
        for path in self.questions.named(name):
            found.setdefault(posixpath.basename(posixpath.dirname(path)), []).append(path)
        return found

    def definitions(self, name: str) -> list[Block]:
        """Those whose dotted names end so."""
        *owners, bare = name.split(".")
        if not owners:
            return foremost(self.questions.blocks_named(bare, DEFINITIONS))
        named = self.questions.blocks_named(bare, DEFINITIONS, owners[-1])
        exact = [each for each in named if f".{dotted_name(each)}".endswith("." + name)]
        return foremost(exact or [each for each in named if is_exported_as(each, name)])
