"""What a type annotation says about a value. Annotations are read as text, since many are written as strings."""

import re
from functools import lru_cache

from kenning.parse import chains
from kenning.parse.chains import Chain

_DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_GENERIC = re.compile(rf"({_DOTTED})(?:\[(.*)\])?", re.DOTALL)
_UNIONS = {"Optional", "Union"}
_WRAPPERS = {"Annotated", "Awaitable", "ClassVar", "Final", "InitVar", "NotRequired", "ReadOnly", "Required"}
_ANYTHING = {"Any", "Callable", "object", "Self", "TypeAlias"}
_COLLECTIONS = {
    *("list", "set", "frozenset", "tuple", "deque", "List", "Set", "FrozenSet", "Tuple", "Deque", "AbstractSet"),
    *("Collection", "Sequence", "MutableSequence", "Iterable", "Iterator", "Generator"),
    *("AsyncIterable", "AsyncIterator", "AsyncGenerator"),
}
_MAPPINGS = {"dict", "defaultdict", "Dict", "DefaultDict", "OrderedDict", "Mapping", "MutableMapping"}


@lru_cache(maxsize=4096)
def annotated(annotation: str) -> tuple[Chain, ...]:
    """The chains of the values that have this type. `None` adds nothing, so an optional value is still certain."""
    return tuple(dict.fromkeys(chain for option in _split(plain(annotation), "|") for chain in _option(option)))


def plain(annotation: str) -> str:
    """An annotation without all that a formatter may change."""
    return re.sub(r"""#.*|["'()\s\\]""", "", annotation).replace(",]", "]")


def quoted_names(annotation: str) -> list[Chain]:
    """The chains of the names in an annotation's strings, which are forward references."""
    if "Literal" in annotation or "Annotated" in annotation:
        return []
    strings = (single or double for single, double in re.findall(r"'([^']*)'|\"([^\"]*)\"", annotation))
    return [dotted(name) for string in strings for name in re.findall(_DOTTED, string)]


def dotted(name: str) -> Chain:
    """The chain of a name such as `models.Model`."""
    return name.replace(".", chains.MEMBER)


def _option(text: str) -> list[Chain]:
    if text == "None":
        return []
    if not (found := _GENERIC.fullmatch(text)):
        return [chains.UNKNOWN]
    name, arguments = found[1].rpartition(".")[2], _split(found[2] or "Any", ",")
    if name in _UNIONS:
        return [chain for argument in arguments for chain in annotated(argument)]
    if name in _WRAPPERS:
        return list(annotated(arguments[0]))
    if name in ("type", "Type"):
        return [chain.removesuffix(chains.INSTANCE) for chain in annotated(arguments[0])]
    if name in _COLLECTIONS:
        mixed = name.lower() == "tuple" and len(set(arguments) - {"..."}) > 1
        return [chain + chains.MANY for chain in annotated("Any" if mixed else arguments[0])]
    if name in _MAPPINGS:
        return [chains.UNKNOWN + chains.MANY]
    return [chains.UNKNOWN if name in _ANYTHING else dotted(found[1]) + chains.INSTANCE]


def _split(text: str, separator: str) -> list[str]:
    """Split at the separators that are outside brackets."""
    parts, depth = [""], 0
    for character in text.rstrip(","):
        depth += {"[": 1, "]": -1}.get(character, 0)
        if character == separator and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts
