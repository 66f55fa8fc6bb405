"""Finds the folder that an import path names, from `go.mod` and `go.work`. Each package is a space."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kenning.model.ids import folders
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.namesakes import folders_by_name
from kenning.parse.paths import folders_to_root, joined_folder

NAME_OF = " "
"""Before an import path, asks for the space whose one member is the package, under the name that it declares."""

_WORD = re.compile(r'//.*|"[^"]*"|`[^`]*`|[()]|[^\s()]+')
_VERSION = re.compile(r"[/.]v\d+$")


class ModuleFile(NamedTuple):
    """A `go.mod` or `go.work`, with its folders as they are written."""

    module: str
    uses: list[str]
    replacements: dict[str, str]


def package_key(folder: str, name: str = "") -> str:
    """The key of a folder's package. Commands and external tests cannot be imported, and so have their own."""
    return f"go:{folder}{name if name == 'main' or name.endswith('_test') else ''}"


def name_key(folder: str) -> str:
    """The key of the space that `NAME_OF` asks for."""
    return chains.tagged(package_key(folder), "name")


def likely_name(import_path: str) -> str:
    """The name that a package has by convention."""
    return _VERSION.sub("", import_path).rpartition("/")[2].removeprefix("go-").removesuffix("-go").replace("-", "")


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """The space of the package that the file `path` imports."""
    folder = _folder(specifier.removeprefix(NAME_OF), path, repository)
    if folder is not None:
        return chains.space(name_key(folder) if specifier.startswith(NAME_OF) else package_key(folder))
    if specifier.startswith(NAME_OF) or _nearest("go.work", path, repository):  # That lists all that count.
        return chains.FOREIGN
    namesake = _provided(specifier, repository.derived(_other_modules, repository.home(path)))
    return chains.FOREIGN if namesake is None else chains.by_name(chains.space(package_key(namesake)))


def _folder(import_path: str, path: str, repository: Repository) -> str | None:
    if import_path.startswith("."):
        return joined_folder(next(folders(path), ""), import_path)
    if (provided := _provided(import_path, dict(_modules(path, repository)))) is not None:
        return provided
    own = _nearest("go.mod", path, repository)
    vendored = f"{own[0] if own else ''}vendor/{import_path}/"
    return vendored if repository.exists(vendored) else None


def _provided(import_path: str, modules: dict[str, str]) -> str | None:
    """The package's folder, by the longest of some modules' names that starts its path."""
    module = max((each for each in modules if f"{import_path}/".startswith(each + "/")), key=len, default=None)
    return None if module is None else joined_folder(modules[module], import_path[len(module) + 1 :])


def _other_modules(repository: Repository, home: str) -> dict[str, str]:
    return folders_by_name(repository, home, "go.mod", _read, lambda manifest: manifest.module)


def _modules(path: str, repository: Repository) -> Iterator[tuple[str, str]]:
    """The modules that a file's build takes from this repository, with their folders. Later ones prevail."""
    own, work = _nearest("go.mod", path, repository), _nearest("go.work", path, repository)
    for folder, manifest in filter(None, (own, work)):
        yield from ((module, joined_folder(folder, to)) for module, to in manifest.replacements.items())
    for folder in (joined_folder(work[0], used) for used in work[1].uses) if work else ():
        if (member := repository.manifest(folder + "go.mod", _read)) and member.module:
            yield member.module, folder
    if own and own[1].module:
        yield own[1].module, own[0]


def _nearest(name: str, path: str, repository: Repository) -> tuple[str, ModuleFile] | None:
    found = ((folder, repository.manifest(folder + name, _read)) for folder in folders_to_root(path))
    return next(((folder, manifest) for folder, manifest in found if manifest), None)


def _read(text: str) -> ModuleFile:
    module, uses, replacements = "", [], {}
    for directive in _directives(text):
        match directive:
            case ["module", name]:
                module = name
            case ["use", folder]:
                uses.append(folder)
            case ["replace", name, *_, "=>", folder] if folder.startswith("."):
                replacements[name] = folder
    return ModuleFile(module, uses, replacements)


def _directives(text: str) -> Iterator[list[str]]:
    """The words of each line, with the verb of the bracketed group that it is in."""
    verb: list[str] = []
    for line in text.splitlines():
        words = [word.strip('"`') for word in _WORD.findall(line) if not word.startswith("//")]
        if words[-1:] in (["("], [")"]):
            verb = words[:1] if words[-1] == "(" else []
        else:
            yield verb + words
