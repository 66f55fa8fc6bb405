"""What a library imports and exports, in the notations of R6RS, R7RS and Guile."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.scheme.reader import Form, tokens


def symbol_of(name: str) -> str:
    """The symbol of a Scheme name, which may hold a dot or start as any chain does."""
    return "'" + name.replace(".", " ").replace("\t", " ")


def library_key(name: Form) -> str:
    """The space of a library's exports. Its version is no part of its name."""
    parts = [item.text for item in name.items if not item.is_list] if name.is_list else [name.text]
    return symbol_of(f"scheme ({' '.join(parts)})")


def file_key(name: Form) -> str:
    """The key under which a library exports the file that defines it."""
    return "file of " + library_key(name)


@dataclass(frozen=True)
class Import:
    """One import set: the names that it gives, and what the library calls each."""

    library: Form
    listed: dict[str, str] = field(default_factory=dict)
    is_open: bool = True
    """Whether it also gives every other export, with `prefix` before it."""
    prefix: str = ""
    hidden: frozenset[str] = frozenset()

    def original(self, name: str) -> str | None:
        """What the library calls `name`, if this may give it."""
        if name in self.listed:
            return self.listed[name]
        bare = name.removeprefix(self.prefix)
        return bare if self.is_open and name.startswith(self.prefix) and bare not in self.hidden else None

    def chain(self, name: str) -> Chain:
        """The chain of a name that it gives."""
        return chains.member(chains.space(library_key(self.library)), symbol_of(self.original(name) or name))

    def only(self, pairs: dict[str, str]) -> "Import":
        """Just the names in `pairs`, each under its new name."""
        return replace(self, listed=self._listing(pairs), is_open=False)

    def without(self, names: list[str]) -> "Import":
        """All but some names."""
        listed = {name: original for name, original in self.listed.items() if name not in names}
        return replace(self, listed=listed, hidden=self.hidden | {name.removeprefix(self.prefix) for name in names})

    def renamed(self, pairs: dict[str, str]) -> "Import":
        """The same, with some names changed."""
        rest = self.without(list(pairs.values()))
        return replace(rest, listed=rest.listed | self._listing(pairs))

    def prefixed(self, prefix: str) -> "Import":
        """The same, with something before every name."""
        listed = {prefix + name: original for name, original in self.listed.items()}
        return replace(self, listed=listed, prefix=prefix + self.prefix)

    def _listing(self, pairs: dict[str, str]) -> dict[str, str]:
        return {new: self.original(old) or old for new, old in pairs.items()}


def import_set(form: Form) -> Import:
    """Read what R6RS or R7RS imports, or what Guile's `use-modules` does."""
    if form.items and form.items[0].is_list:
        return _guile_import(form)
    if len(form.items) < 2 or not form.items[1].is_list:
        return Import(form)
    inner, rest = import_set(form.items[1]), form.items[2:]
    match form.head:
        case "only":
            return inner.only({each.text: each.text for each in rest})
        case "except":
            return inner.without([each.text for each in rest])
        case "rename":
            return inner.renamed(dict(map(_pair, rest)))
        case "prefix" if rest:
            return inner.prefixed(rest[0].text)
        case "for" | "library":
            return inner
    return Import(form)


def exports(specifications: list[Form]) -> Iterator[tuple[str, str]]:
    """Each exported name, with the name that it has inside the library."""
    for each in specifications:
        is_nested = each.head == "rename" and each.items[-1].is_list
        renamings = each.items[1:] if is_nested else [each]
        yield from map(_pair, renamings)


def options(items: list[Form]) -> Iterator[tuple[str, Form]]:
    """Each keyword among some of Guile's arguments, with the form after it."""
    for keyword, value in pairwise(items):
        if keyword.text.startswith(("#:", ":")):
            yield keyword.text.lstrip("#:"), value


def _guile_import(form: Form) -> Import:
    found, given = Import(form.items[0]), dict(options(form.items))
    if "select" in given:
        found = found.only(dict(map(_pair, given["select"].items)))
    if "hide" in given:
        found = found.without([each.text for each in given["hide"].items])
    if naming := given.get("prefix") or given.get("renamer"):
        found = found.prefixed([token for token in tokens([naming]) if token != ")"][-1])
    return found


def _pair(form: Form) -> tuple[str, str]:
    """The new and the old name in `name`, `(old new)`, `(old . new)` or `(rename old new)`."""
    names = [item.text for item in form.items if item.text != "."][-2:] or [form.text]
    return names[-1], names[0]
