"""Scheme."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from kenning.model.blocks import Block
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.language import Language, Rebinding, Repository, nameless
from kenning.parse.languages.scheme.reader import tokens
from kenning.parse.languages.scheme.walker import SchemeWalker
from kenning.parse.paths import folders_to_root, joined
from kenning.parse.traversal import preorder
from kenning.text.lines import LineTable


class Scheme(Language):
    """R5RS to R7RS, with Guile's modules."""

    def parse(self, path: str, text: str) -> Parsed:
        return SchemeWalker(path, text).walk()

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        """The file that `load` or `include` names, from the file's folder or from one above it."""
        names = (joined(folder, specifier) for folder in folders_to_root(path))
        found = next((each for name in names for each in (name, name + ".scm") if repository.exists(each)), None)
        return chains.file(found) if found else chains.FOREIGN

    def rebindings(self, path: str, text: str) -> Iterator[Rebinding]:
        lines = LineTable(text)
        for form in preorder(SchemeWalker(path, text).program, lambda form: form.items):
            if form.head == "set!" and form.items[1:] and form.items[1].symbol:
                yield Rebinding(lines.line(form.start), form.items[1].symbol, partial(tokens, [form]))

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        walker = SchemeWalker(blocks[0].path, text)
        walker.walk()
        forms = {entry.id: [form] for entry, form in walker.forms.items()}
        for block in blocks:
            yield nameless(tokens(forms.get(block.id, walker.program)), block.name)


LANGUAGE = Scheme()
