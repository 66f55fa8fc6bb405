"""Finds modules and crates. A file's place in its crate comes from the `mod` that declares it, as the compiler has it.

A specifier is a verb and its object: `mod a/b`, `path ../x.rs`, `super 2`, `crate ` or `extern name`.
"""

from collections.abc import Iterator

from kenning.model.ids import folders
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.languages.rust import cargo, library, names
from kenning.parse.paths import joined

LENT = "rust:lent"
"""A file that gives its trait to others' types exports each `Trait.method` so, after a chain's first character."""


def lenders(repository: Repository, _: str) -> dict[str, list[str]]:
    """The names of such traits, by those of their methods."""
    found: dict[str, list[str]] = {}
    for trait, method in sorted({tuple(chain[1:].split(".")) for _, chain in repository.exported(LENT)}):
        found.setdefault(method, []).append(trait)
    return found


def declaration_key(path: str) -> str:
    """The key under which a `mod` that may mean this file is exported: the module that it is in, then its specifier."""
    return f"rust:mod {path}"


def macro_key(name: str) -> str:
    """The key under which the macros of a name are exported."""
    return f"rust:macro {name}"


def candidates(specifier: str, path: str) -> list[str]:
    """The files that a `mod` in `path` may mean: first under the file's own name, and then beside it."""
    verb, _, name = specifier.partition(" ")
    folder = next(folders(path), "")
    if verb == "path":
        return [joined(folder, name)]
    return [f"{start}{name}{end}" for start in (path.removesuffix(".rs") + "/", folder) for end in (".rs", "/mod.rs")]


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """The module that a specifier in the file `path` names."""
    verb, _, name = specifier.partition(" ")
    if verb == "extern":
        return _extern(name, path, repository) or chains.FOREIGN
    if verb in ("crate", "super"):
        return _above(path, int(name) if name else None, repository)
    found = candidates(specifier, path)
    found = found[::-1] if _owns_folder(path, repository) else found
    return next((chains.file(each) for each in found if each != path and repository.exists(each)), chains.FOREIGN)


def ambient(name: str, path: str, repository: Repository) -> Chain | None:
    """A crate or a macro, which need no `use`."""
    bare = chains.untagged(name)
    if name == names.macro(bare):
        return _macro(bare, path, repository)
    return _extern(bare, path, repository) if name == names.module(bare) else None


def _extern(name: str, path: str, repository: Repository) -> Chain | None:
    if name in library.CRATES or (package := cargo.package_of(path, repository)) is None:
        return None
    if root := repository.derived(cargo.crates, package).get(name):
        return chains.file(root)
    if root := repository.derived(cargo.namesakes, package).get(name):
        return chains.by_name(chains.file(root))
    crate = _above(path, None, repository)
    is_relative = cargo.has_old_paths(package, repository) and crate != chains.file(path)
    return chains.member(crate, names.holder(name)) if is_relative else None


def _macro(name: str, path: str, repository: Repository) -> Chain | None:
    """The one macro of a name in the file, or else in its crate, or else in the crates that it depends on."""
    if not (defined := repository.exported(macro_key(name))):
        return None
    found = [chain for definer, chain in defined if definer == path]
    package = cargo.package_of(path, repository)
    libraries = repository.derived(cargo.crates, package).values() if package is not None else ()
    for roots in (
        ([_above(path, None, repository)], [*map(chains.file, libraries)]) if name not in library.MACROS else ()
    ):
        found = found or [chain for definer, chain in defined if _above(definer, None, repository) in roots]
    return found[0] + (chains.MAYBE if len(found) > 1 else "") if found else None


def _above(path: str, levels: int | None, repository: Repository) -> Chain:
    """The module some levels above a file, or the root of its crate."""
    ancestors = repository.derived(_ancestors, path)
    if levels is not None:
        return ancestors[levels] if levels < len(ancestors) else chains.FOREIGN
    if len(ancestors) > 1 or cargo.is_target(path, repository):
        return ancestors[-1]
    package = cargo.package_of(path, repository)  # A macro declares it, or it is included.
    root = cargo.library_of(package, repository) if package is not None else path
    return chains.file(root if repository.exists(root) else path)


def _ancestors(repository: Repository, path: str) -> list[Chain]:
    """A file's module and those around it. Above a file that several crates declare, none is certain."""
    found, seen, doubt = [chains.file(path)], {path}, ""
    while declarers := [each for each in _declarers(path, repository) if each[0] not in seen]:
        doubt = doubt or (chains.MAYBE if len({declarer for declarer, _ in declarers}) > 1 else "")
        path, chain = declarers[0]
        seen.add(path)
        while chain:
            found.append(chain + doubt)
            chain = chain.rpartition(chains.MEMBER)[0]
    return found


def _declarers(path: str, repository: Repository) -> Iterator[tuple[str, Chain]]:
    for declarer, chain in repository.exported(declaration_key(path)):
        holder, _, specifier = chain.partition(chains.SEPARATOR + chains.MODULE)
        if locate(specifier, declarer, repository) == chains.file(path):
            yield declarer, holder


def _owns_folder(path: str, repository: Repository) -> bool:
    return path.endswith("/mod.rs") or cargo.is_target(path, repository)
