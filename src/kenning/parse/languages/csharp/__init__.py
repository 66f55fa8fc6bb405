"""C#."""

import re

from tree_sitter import Node

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parameters, Parsed, Symbol
from kenning.parse.global_names import CONSTRUCTOR, GlobalLanguage
from kenning.parse.language import Repository
from kenning.parse.languages.csharp import types
from kenning.parse.languages.csharp.walker import DERIVED, EXTENDS, PARTS, CSharpWalker
from kenning.parse.syntax import operands, source

_TOKEN = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|((?<!\\)"(?:\\.|[^"\\\n])*"|\w+|\S)', re.DOTALL)
_BRACED = {"if_statement", "for_statement", "foreach_statement", "while_statement", "using_statement", "lock_statement"}


class CSharp(GlobalLanguage):
    """C#. Every branch of an `#if` is read."""

    walker = CSharpWalker
    passes_methods = True
    constructors = (CONSTRUCTOR,)
    inherits_overloads = True
    has_extensions = True
    punctuation = frozenset({",", "#", "preproc_region", "preproc_endregion"})
    element_methods = frozenset({"First", "FirstOrDefault", "Last", "LastOrDefault", "Single", "SingleOrDefault"})
    collection_methods = frozenset({"Where", "OrderBy", "Skip", "Take", "ToList", "ToArray", "ConfigureAwait"})

    def parse(self, path: str, text: str) -> Parsed:
        parsed, tag = super().parse(path, text), chains.tagged("", EXTENDS)
        parsed.symbols.update({name: _on_receiver(symbol) for name, symbol in parsed.symbols.items() if tag in name})
        return parsed

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        """The part that stands for a partial type, by its key: the first that names a base, else the first."""
        parts = repository.exported(PARTS + specifier)
        with_bases = {each for each, _ in repository.exported(DERIVED + specifier)}
        found, symbol = min(parts, key=lambda part: (part[0] not in with_bases, len(part[0])))
        return chains.member(chains.file(found), symbol)

    def accepts(self, parameter: str, argument: str) -> bool:
        return types.accepts(parameter, argument)

    def expand(self, node: Node) -> list[Node | str]:
        if node.type == "block" and node.parent and node.parent.type in _BRACED and len(operands(node)) == 1:
            return [*operands(node)]
        if not node.child_count and node.type.startswith("preproc_el"):
            return [token for token in _TOKEN.findall(source(node)) if token]
        return super().expand(node)


def _on_receiver(extension: Symbol) -> Symbol:
    """An extension method as it is called on a value, which is then no argument."""
    overloads = [
        (block, Parameters(least - 1, most and most - 1, taken[1:], virtual=False), results)
        for block, (least, most, taken, _), results in extension.overloads
    ]
    return extension._replace(overloads=overloads)


LANGUAGE = CSharp()
