"""Finds the file that an import names. A specifier is `package.module`, or `module:name` for a `from` import."""

import posixpath
from collections.abc import Iterator
from functools import partial, reduce

from kenning.model.ids import folders
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.languages.python import fixtures, packaging
from kenning.parse.modules import IN_STRING

_INITS = ("__init__.py", "__init__.pyi")
_NEXT = "\0"
_SOURCE_FOLDERS = ("", "src/", "lib/")


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """The chain of the module or name that the file `path` imports."""
    if specifier.startswith(fixtures.REQUEST):
        return fixtures.locate(specifier[1:], path, repository, partial(_find, repository=repository))
    if specifier.startswith(IN_STRING):
        return _in_string(specifier[1:], path, repository)
    dotted, _, name = specifier.partition(":")
    found = _find(dotted, path, repository)
    if found is None:
        return chains.FOREIGN
    if found == path:  # A package that imports its own submodule has no such name until the import has run.
        return (submodule(path, name, repository) or chains.UNKNOWN) if name else chains.file(path)
    return chains.member(chains.file(found), name) if name else chains.file(found)


def submodule(path: str, name: str, repository: Repository) -> Chain | None:
    """The module `name` in a package, given as its `__init__` file or its folder."""
    folder, _, base = path.rpartition("/")
    found = _module(f"{folder}/{name}".lstrip("/"), repository) if base in ("", *_INITS) else None
    return chains.file(found) if found else None


def _find(dotted: str, path: str, repository: Repository) -> str | None:
    return _relative(dotted, path, repository) if dotted.startswith(".") else _absolute(dotted, path, repository)


def _in_string(dotted: str, path: str, repository: Repository) -> Chain:
    """Most dotted strings are no names at all, so only a regular package at a usual place is looked in."""
    top, *names = dotted.replace(":", ".").split(".")
    roots = _search_path(path, repository).split(_NEXT)
    package = next(filter(None, (_init(f"{root}{top}/", repository) for root in roots)), None)
    return reduce(chains.member, names, chains.file(package) + chains.MAYBE) if package else chains.FOREIGN


def _relative(dotted: str, path: str, repository: Repository) -> str | None:
    names = dotted.lstrip(".")
    above = [*folders(path), ""][len(dotted) - len(names) - 1 :]
    if not above:
        return None
    if names:
        return _module(above[0] + names.replace(".", "/"), repository)
    return _init(above[0], repository) or above[0] or "/"


def _absolute(dotted: str, path: str, repository: Repository) -> str | None:
    return repository.derived(_on_search_path, dotted + _NEXT + _search_path(path, repository))


def _on_search_path(repository: Repository, dotted_and_roots: str) -> str | None:
    dotted, *roots = dotted_and_roots.split(_NEXT)
    top, stem = dotted.partition(".")[0], dotted.replace(".", "/")
    for root in roots:
        if _regular(root + top, repository):
            return _module(root + stem, repository)
    others = _in_projects(dotted, repository)
    if len(others) == 1:
        return others[0]
    # As at run time, a bare folder is a package only when no regular one has the name.
    return next(filter(None, (_module(root + stem, repository) for root in roots)), None)


def _search_path(path: str, repository: Repository) -> str:
    """The folders likely to be on `sys.path` when this file runs. Most files share theirs, and so their answers."""
    return repository.derived(_roots_above, path[: path.rfind("/") + 1])


def _roots_above(repository: Repository, innermost: str) -> str:
    outside_packages = (folder for folder in folders(innermost + _INITS[0]) if not _init(folder, repository))
    return _NEXT.join((*(root for folder in outside_packages for root in (folder, folder + "src/")), *_SOURCE_FOLDERS))


def _in_projects(dotted: str, repository: Repository) -> list[str]:
    """The module, in each of the repository's projects that provides it."""
    stems = {
        posixpath.normpath(posixpath.join(folder, *dotted.removeprefix(package).split(".")))
        for package, folder in _package_folders(dotted.partition(".")[0], repository)
        if not package or f"{dotted}.".startswith(package + ".")
    }
    return sorted({found for stem in stems if (found := _regular(stem, repository))})


def _package_folders(top: str, repository: Repository) -> Iterator[tuple[str, str]]:
    """The folders that manifests declare, and the usual ones beside one that has the package or the name `top`."""
    for name, read in packaging.READERS.items():
        for manifest in repository.named(name):
            project = manifest.removesuffix(name)
            if declared := repository.manifest(manifest, read):
                yield from ((package, project + folder) for package, folder in declared)
            if not _init(project, repository):  # In a package, `setup.py` is only a module.
                usual = (project + folder for folder in _SOURCE_FOLDERS)
                is_named = repository.manifest(manifest, packaging.project_name) == top.lower()
                yield from (("", folder) for folder in usual if is_named or _init(f"{folder}{top}/", repository))


def _module(stem: str, repository: Repository) -> str | None:
    return _regular(stem, repository) or (stem + "/" if repository.exists(stem + "/") else None)


def _regular(stem: str, repository: Repository) -> str | None:
    return _init(stem + "/", repository) or next(filter(repository.exists, (stem + ".py", stem + ".pyi")), None)


def _init(folder: str, repository: Repository) -> str | None:
    return next(filter(repository.exists, (folder + name for name in _INITS)), None)
