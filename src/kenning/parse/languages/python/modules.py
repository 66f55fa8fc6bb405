"""Finds the file that an import names. A specifier is `package.module`, or `module:name` for a `from` import."""

from collections.abc import Iterator

from kenning.model.ids import folders
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository

_INITS = ("__init__.py", "__init__.pyi")
_SOURCE_FOLDERS = ("", "src/", "lib/")


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """The chain of the module or name that the file `path` imports."""
    dotted, _, name = specifier.partition(":")
    found = _relative(dotted, path, repository) if dotted.startswith(".") else _absolute(dotted, path, repository)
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


def _relative(dotted: str, path: str, repository: Repository) -> str | None:
    names = dotted.lstrip(".")
    above = [*folders(path), ""][len(dotted) - len(names) - 1 :]
    if not above:
        return None
    if names:
        return _module(above[0] + names.replace(".", "/"), repository)
    return _init(above[0], repository) or above[0] or "/"


def _absolute(dotted: str, path: str, repository: Repository) -> str | None:
    top, stem = dotted.partition(".")[0], dotted.replace(".", "/")
    roots = list(_roots(path, repository))
    for root in roots:
        if _regular(root + top, repository):
            return _module(root + stem, repository)
    if len(others := _other_roots(top, repository)) == 1:
        return _module(others[0] + stem, repository)
    # As at run time, a bare folder is a package only when no regular one has the name.
    return next(filter(None, (_module(root + stem, repository) for root in roots)), None)


def _roots(path: str, repository: Repository) -> Iterator[str]:
    """The folders likely to be on `sys.path` when this file runs: those above it that are no packages."""
    for folder in folders(path):
        if not _init(folder, repository):
            yield from (folder, folder + "src/")
    yield from _SOURCE_FOLDERS


def _other_roots(top: str, repository: Repository) -> list[str]:
    """The other projects in a monorepo that provide the package `top`."""
    projects = {found.removesuffix(name) for name in ("pyproject.toml", "setup.py") for found in repository.named(name)}
    roots = sorted({project + folder for project in projects for folder in _SOURCE_FOLDERS})
    return [root for root in roots if _init(f"{root}{top}/", repository)]


def _module(stem: str, repository: Repository) -> str | None:
    return _regular(stem, repository) or (stem + "/" if repository.exists(stem + "/") else None)


def _regular(stem: str, repository: Repository) -> str | None:
    return _init(stem + "/", repository) or next(filter(repository.exists, (stem + ".py", stem + ".pyi")), None)


def _init(folder: str, repository: Repository) -> str | None:
    return next(filter(repository.exists, (folder + name for name in _INITS)), None)
