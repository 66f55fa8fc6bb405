"""How JavaScript's separate sets of names are spelt as one set of symbols.

A type and a value may share a name, as may a getter and a setter, and what a module exports need not be what it calls
by that name. Each gets a mark that no identifier has.
"""

from dataclasses import replace

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Nature, Parsed
from kenning.parse.scopes import Binding, LexicalScope
from kenning.parse.specs import spec_of
from kenning.parse.specs.walked import TYPESCRIPT

TYPE = chains.tagged("", "type")
"""Ends a name in the position of a type."""
WRITE = "="
"""Ends a member that is assigned to."""
EXPORT = "export "
"""Starts an exported name."""
WHOLE = "module exports"
"""What `require` gives: the value of `module.exports`, or else the module's namespace object."""
DEFAULT = EXPORT + "default"
MAX_PASSED = 4
"""How many of a callback's parameters are followed."""

OWN_EXPORTS = chains.member(chains.module(""), WHOLE)


def is_typed(path: str) -> bool:
    """Whether a file is TypeScript."""
    return spec_of(path) is TYPESCRIPT


def whole(specifier: str) -> Chain:
    """All that a module exports."""
    return chains.member(chains.module(specifier), WHOLE)


def exported(specifier: str, name: str) -> Chain:
    """One export of a module."""
    if name.removesuffix(TYPE) == "default":
        return chains.member(chains.module(specifier), EXPORT + name)
    return chains.member(whole(specifier), name)


def passed(argument: int, parameter: int) -> str:
    """The member of a function that collects what it passes to one parameter of a callback that it is given."""
    return str(argument * MAX_PASSED + parameter)


def alias(chain: Chain, scope: LexicalScope) -> Binding:
    """The binding of a name that is only another name for `chain`."""
    return Binding(chain, scope, nature=Nature.ALIAS)


def is_name(chain: Chain) -> bool:
    """Whether a chain starts at a name that is to be looked up."""
    return chain[0] in "_$" or chain[0].isalpha()


def implied(path: str, name: str) -> Chain | None:
    """What a module has without saying so.

    A namespace object holds nothing itself and only leads on, as a folder does, so it is spelt as one: `cart.js/`.
    """
    if path.endswith("/"):
        return chains.member(chains.file(path[:-1]), EXPORT + name)
    if name == WHOLE:
        return chains.file(path + "/")
    # Importing a CommonJS module's default gives its `module.exports`.
    return chains.member(chains.file(path), WHOLE) if name.removesuffix(TYPE) == DEFAULT else None


def without_globals(parsed: Parsed) -> Parsed:
    """Drop the references that start at a name which the file never binds, such as `console`."""
    references = [
        each
        for each in parsed.references
        if not is_name(each.chain) or each.chain.partition(chains.SEPARATOR)[0] in parsed.symbols
    ]
    return replace(parsed, references=references)
