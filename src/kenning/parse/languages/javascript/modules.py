"""Finds the file that a specifier names, as Node, bundlers and the TypeScript compiler do."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from kenning.model.ids import normal
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.languages.javascript import aliases, manifests
from kenning.parse.languages.javascript.manifests import JavaScriptPatterns, Package, matching
from kenning.parse.languages.javascript.spelling import is_typed
from kenning.parse.namesakes import folders_by_name
from kenning.parse.paths import folders_to_root, joined

_TYPED, _PLAIN = (".ts", ".tsx", ".d.ts"), (".js", ".jsx", ".mjs", ".cjs")
_SOURCES = {".js": _TYPED, ".jsx": (".tsx",), ".mjs": (".mts", ".d.mts"), ".cjs": (".cts", ".d.cts")}
"""What the compiler builds each kind of file from, or describes it by."""
_CONFIGS = ("tsconfig.json", "jsconfig.json")
_BUILT = re.compile(r"(?:dist|lib|build|out|esm|cjs)/(?:(?:esm?|cjs|types|src)/)?")
_BUILT_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]s$")
_PACKAGE = re.compile(r"((?:@[^/]*/)?[^/]*)(.*)")
_MAX_CONFIGS = 16


@dataclass
class _Options:
    """A `tsconfig.json` with all that it extends. Folders start at the workspace's root."""

    folders: dict[str, str] = field(default_factory=dict)
    paths: JavaScriptPatterns = field(default_factory=dict)
    paths_folder: str = ""


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """The module that the file `path` imports. The empty specifier is the file itself."""
    if not specifier:
        return chains.file(path)
    finder, specifier = _Finder(repository, is_typed(path)), normal(specifier.partition("?")[0])
    if found := finder.find(specifier, path):
        return chains.file(found)
    namesake = finder.find_namesake(specifier, path)
    return chains.by_name(chains.file(namesake)) if namesake else chains.FOREIGN


@dataclass(frozen=True)
class _Finder:
    repository: Repository
    is_typed: bool
    """Whether the importer is TypeScript, which takes `cart.ts` before `cart.js`."""

    def find(self, specifier: str, path: str) -> str | None:
        if specifier.partition("/")[0] in (".", ".."):
            target = _joined(posixpath.dirname(path), specifier)
            return self._folder(target) if specifier.endswith(("/", ".")) else self._module(target)
        if specifier.startswith(("node:", "//")):
            return None
        above = folders_to_root(path)
        if specifier.startswith("/"):
            return _first(map(self._module, self._aliased(specifier, above)))
        mapped = chain(self._mapped(specifier, above), self._aliased(specifier, above))
        return _first(map(self._module, mapped)) or self._in_packages(specifier, above)

    def find_namesake(self, specifier: str, path: str) -> str | None:
        """The module, in the one package of another repository that has its name."""
        name, subpath = _split(specifier)
        folder = self.repository.derived(_packages, self.repository.home(path)).get(name)
        return None if folder is None else self._in_package(folder, subpath)

    def _module(self, path: str) -> str | None:
        return self._file(path) or self._folder(path)

    def _file(self, path: str) -> str | None:
        stem, suffix = posixpath.splitext(path)
        sources = [stem + each for each in _SOURCES.get(suffix, ())]
        suffixes = (*_TYPED, *_PLAIN) if self.is_typed else (*_PLAIN, *_TYPED)
        given = [*sources, path] if self.is_typed else [path, *sources]
        candidates = (*given, *(path + each for each in (*suffixes, ".json")))
        return next(filter(self.repository.exists, candidates), None) if path else None

    def _folder(self, folder: str) -> str | None:
        package = self._package(folder)
        return (package and self._target(folder, package.entries)) or self._file(_joined(folder, "index"))

    def _mapped(self, specifier: str, above: list[str]) -> Iterator[str]:
        """Where the nearest `tsconfig.json`, and then the projects that it refers to, would look."""
        nearest = next(filter(self.repository.exists, (folder + name for folder in above for name in _CONFIGS)), None)
        for options in self.repository.derived(_projects, nearest) if nearest else ():
            base = options.folders.get("baseUrl")
            for target in matching(options.paths, specifier):
                yield _joined(options.paths_folder if base is None else base, target)
            if base is not None:
                yield _joined(base, specifier)

    def _aliased(self, specifier: str, above: list[str]) -> Iterator[str]:
        """Where the configs of the packages around a file would look, nearest first."""
        configured = self.repository.derived(_aliases, "")
        for home in above:
            package = self._package(home)
            for patterns in (*configured.get(home, ()), *([package.aliases] if package else ())):
                yield from (_joined(home, each.replace(manifests.HOME, ".")) for each in matching(patterns, specifier))

    def _in_packages(self, specifier: str, above: list[str]) -> str | None:
        home = next((folder for folder in above if self._package(folder)), "")
        if specifier.startswith("#"):
            own = self._package(home)
            return self._target(home, matching(own.imports, specifier)) if own else None
        folder, subpath = _package_folder(specifier, above, self.repository)
        return None if folder is None else self._in_package(folder, subpath)

    def _in_package(self, folder: str, subpath: str) -> str | None:
        if not (package := self._package(folder)):
            return None
        if package.exports is not None:
            return self._target(folder, matching(package.exports, "." + subpath))
        return self._target(folder, [subpath[1:]] if subpath else [*package.entries, "index", "src/index"])

    def _target(self, folder: str, targets: list[str]) -> str | None:
        """The first of a package's files that exists, or else the source of one that is yet to be built."""
        paths = [_joined(folder, target) for target in targets]
        found = (self._file(each) or self._file(_joined(each, "index")) for each in self._with_sources(folder, paths))
        return _first(found)

    def _with_sources(self, folder: str, paths: list[str]) -> Iterator[str]:
        projects = self.repository.derived(_projects, _joined(folder, _CONFIGS[0]))
        for path in paths:
            yield path
            stem = _BUILT_SUFFIX.sub("", path)
            for options in projects:
                if (out := options.folders.get("outDir")) and stem.startswith(out + "/"):
                    yield _joined(options.folders.get("rootDir", _joined(folder, "src")), stem[len(out) + 1 :])
            if built := _BUILT.match(stem, len(_joined(folder, "_")) - 1):
                yield _joined(folder, "src/" + stem[built.end() :])

    def _package(self, folder: str) -> Package | None:
        return _package_in(folder, self.repository)


def _package_in(folder: str, repository: Repository) -> Package | None:
    return repository.manifest(_joined(folder, "package.json"), manifests.read_package)


def _package_folder(specifier: str, above: list[str], repository: Repository) -> tuple[str | None, str]:
    """The folder of the package that a specifier starts with, if it is in the repository, and the rest."""
    name, subpath = _split(specifier)
    for folder in above:
        package = _package_in(folder, repository)
        if package and name in package.links:
            return _joined(folder, package.links[name]), subpath
        if package and package.name == name and package.exports is not None:
            return folder, subpath
        if name in (members := repository.derived(_workspace, folder)):
            return members[name], subpath
    return None, subpath


def _split(specifier: str) -> tuple[str, str]:
    found = _PACKAGE.match(specifier)
    return (found[1], found[2]) if found else ("", "")


def _packages(repository: Repository, home: str) -> dict[str, str]:
    return folders_by_name(repository, home, "package.json", manifests.read_package, lambda package: package.name)


def _aliases(repository: Repository, _: str) -> dict[str, list[JavaScriptPatterns]]:
    """Those of each config, by the folder of the package that it lies in, or else by its own."""
    found: dict[str, list[JavaScriptPatterns]] = {}
    for path, exported in repository.exported(aliases.KEY):
        above = folders_to_root(path)
        home = next((folder for folder in above if _package_in(folder, repository)), above[0])
        found.setdefault(home, []).append(json.loads(exported[1:]))
    return found


def _workspace(repository: Repository, root: str) -> dict[str, str]:
    """The folder of each package in the workspace whose root is this folder."""
    package = _package_in(root, repository)
    globs = repository.manifest(root + "pnpm-workspace.yaml", manifests.read_pnpm_workspaces)
    if not (globs := globs or (package.workspaces if package else [])):
        return {}
    inside = (posixpath.dirname(path) for path in repository.named("package.json") if path.startswith(root))
    members = (folder for folder in inside if manifests.is_member(folder[len(root) :] or ".", globs))
    return {member.name: folder for folder in members if (member := _package_in(folder, repository))}


def _projects(repository: Repository, path: str) -> list[_Options]:
    """The options of a `tsconfig.json`, then of those beside it that it refers to, such as `tsconfig.app.json`."""
    if not (config := repository.manifest(path, manifests.read_config)):
        return []
    folder = posixpath.dirname(path)
    referred = (_joined(folder, reference) for reference in config.references)
    return [_options(each, repository) for each in (path, *referred) if posixpath.dirname(each) == folder]


def _options(path: str, repository: Repository) -> _Options:
    """Read a file and those that it extends, of which the later outranks the earlier."""
    options, pending, has_paths = _Options(), [path], False
    for _ in range(_MAX_CONFIGS):
        if not pending:
            break
        current = pending.pop()
        folder = posixpath.dirname(current)
        if not (config := repository.manifest(current, manifests.read_config)):
            continue
        for name, value in config.folders.items():
            options.folders.setdefault(name, _joined(folder, _rooted(value, path)))
        if config.paths is not None and not has_paths:
            options.paths = {name: [_rooted(each, path) for each in found] for name, found in config.paths.items()}
            options.paths_folder, has_paths = folder, True
        pending += filter(None, (_extended(each, current, repository) for each in config.extends))
    return options


def _extended(specifier: str, path: str, repository: Repository) -> str | None:
    folder: str | None = posixpath.dirname(path)
    if not specifier.startswith("."):
        folder, specifier = _package_folder(specifier, folders_to_root(path), repository)
    if folder is None:
        return None
    stem = _joined(folder, specifier.lstrip("/"))
    return next(filter(repository.exists, filter(None, (stem, stem + ".json", _joined(stem, _CONFIGS[0])))), None)


def _rooted(value: str, config: str) -> str:
    """`${configDir}` is the folder of the file that extends the rest, spelt from the workspace's root."""
    return value.replace("${configDir}", "/" + posixpath.dirname(config))


def _joined(folder: str, relative: str) -> str:
    """As `joined`, but `/` is the workspace's root."""
    return joined(folder, relative).lstrip("/")


def _first(paths: Iterable[str | None]) -> str | None:
    return next(filter(None, paths), None)
