"""Reads `Cargo.toml`: which files are the roots of crates, and which crates of this repository a package can name."""

import tomllib
from collections.abc import Iterator

from kenning.parse.language import Repository
from kenning.parse.manifests import Table, table_in, text_in
from kenning.parse.namesakes import folders_by_name
from kenning.parse.paths import folders_to_root, joined, joined_folder

_MANIFEST = "Cargo.toml"
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_TARGET_FOLDERS = ("src/bin/", "tests/", "examples/", "benches/")


def package_of(path: str, repository: Repository) -> str | None:
    """The folder of the package that a file is in."""
    return next((folder for folder in folders_to_root(path) if "package" in _manifest(folder, repository)), None)


def is_target(path: str, repository: Repository) -> bool:
    """Whether Cargo would take a file for the root of a crate."""
    if path.rpartition("/")[2] in ("lib.rs", "main.rs"):
        return True
    if (package := package_of(path, repository)) is None:
        return False
    manifest, inside = _manifest(package, repository), path[len(package) :]
    listed = (manifest.get(kind) for kind in ("bin", "test", "example", "bench"))
    targets = [manifest.get("lib"), *(each for kind in listed if isinstance(kind, list) for each in kind)]
    if any(joined(package, text_in(target, "path")) == path for target in targets):
        return True
    return inside == "build.rs" or inside.rpartition("/")[0] + "/" in _TARGET_FOLDERS


def library_of(package: str, repository: Repository) -> str:
    """The path that the root of a package's library has, if it has one."""
    return joined(package, text_in(_manifest(package, repository).get("lib"), "path") or "src/lib.rs")


def has_old_paths(package: str, repository: Repository) -> bool:
    """Whether a package is of the 2015 edition, where a `use` starts at the crate's root."""
    return table_in(_manifest(package, repository), "package").get("edition") in (None, "2015")


def crates(repository: Repository, package: str) -> dict[str, str]:
    """The root file of each library in this repository that a package can name, its own included."""
    found = {}
    for key, folder, is_renamed in (("", package, False), *_local_dependencies(package, repository)):
        manifest = _manifest(folder, repository)
        name = key if is_renamed else text_in(manifest.get("lib"), "name") or text_in(manifest.get("package"), "name")
        library = library_of(folder, repository)
        if repository.exists(library):
            found[name.replace("-", "_")] = library
    return found


def namesakes(repository: Repository, package: str) -> dict[str, str]:
    """As `crates`, for the dependencies that have the name of another repository's package, wherever they come from."""
    folders, manifest = repository.derived(_packages, repository.home(package)), _manifest(package, repository)
    listed = (each for kind in _DEPENDENCIES for each in table_in(manifest, kind).items())
    found = {key: folders.get(text_in(spec, "package") or key) for key, spec in listed}
    return {key.replace("-", "_"): library_of(each, repository) for key, each in found.items() if each is not None}


def _packages(repository: Repository, home: str) -> dict[str, str]:
    return folders_by_name(
        repository, home, _MANIFEST, tomllib.loads, lambda each: text_in(each.get("package"), "name")
    )


def _local_dependencies(package: str, repository: Repository) -> Iterator[tuple[str, str, bool]]:
    """The key and folder of each dependency that has a path, and whether the key renames it."""
    manifest = _manifest(package, repository)
    root = next(
        (each for each in (package, *folders_to_root(package)) if "workspace" in _manifest(each, repository)), package
    )
    workspace = _manifest(root, repository)
    shared, patches = table_in(workspace, "workspace", "dependencies"), table_in(workspace, "patch").values()
    for holder in (manifest, *table_in(manifest, "target").values()):
        for key, own in (each for kind in _DEPENDENCIES for each in table_in(holder, kind).items()):
            base, spec = (root, shared.get(key)) if isinstance(own, dict) and own.get("workspace") else (package, own)
            renamed = text_in(spec, "package")
            places = [(base, spec), *((root, table_in(patch, renamed or key)) for patch in patches)]
            for start, place in places:
                if path := text_in(place, "path"):
                    yield key, joined_folder(start, path), bool(renamed)


def _manifest(folder: str, repository: Repository) -> Table:
    return repository.manifest(folder + _MANIFEST, tomllib.loads) or {}
