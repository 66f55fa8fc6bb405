"""Any text that has no parser of its own."""

import re
from collections.abc import Iterable, Sequence

from kenning.model.blocks import Block
from kenning.parse.chains import Chain
from kenning.parse.chunks import chunked
from kenning.parse.facts import Parsed
from kenning.parse.language import Repository
from kenning.parse.languages.restructured import LANGUAGE as RESTRUCTURED
from kenning.parse.prose import Prose

_UNDERLINE = re.compile(r"\n([-=~^*#])\1{2,}+\n")
_RESTRUCTURED_MARKUP = re.compile(r"\n\.\. (?:[\w:-]+::|_\S)|\w:`\S|\s``[^\s`][^`\n]*``|>`_|\w::\n\n ")


def _is_restructured(path: str, text: str) -> bool:
    """Underlined headings alone are common in licences and notes. With markup that only it has, there is no doubt."""
    return path.lower().endswith(".txt") and bool(_UNDERLINE.search(text) and _RESTRUCTURED_MARKUP.search(text))


class PlainText(Prose):
    """Plain text, unless a `.txt` file is clearly reStructuredText, as the sources of many Sphinx manuals are."""

    def parse(self, path: str, text: str) -> Parsed:
        return RESTRUCTURED.parse(path, text) if _is_restructured(path, text) else chunked(path, text)

    def shown(self, path: str, text: str) -> str:
        return RESTRUCTURED.shown(path, text) if _is_restructured(path, text) else text

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return RESTRUCTURED.locate(specifier, path, repository)

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        if _is_restructured(blocks[0].path, text):
            return RESTRUCTURED.essence(text, blocks)
        return super().essence(text, blocks)


LANGUAGE = PlainText()
