"""Who owns a file and what it is for, by what the repository declares."""

from collections.abc import Iterator
from dataclasses import dataclass

from kenning.graph.ownership import declarations
from kenning.graph.ownership.manifests import MANIFESTS, Manifest
from kenning.graph.roles import FileRole, conventional_role
from kenning.graph.snapshot import Snapshot
from kenning.model.ids import folders
from kenning.model.scope import CONFIG, Omission, matches, matches_leniently
from kenning.parse.specs import is_test_path

_CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
# Where a file is given several roles, the one that trusts it least holds.
_WARIEST_FIRST = (
    *(FileRole.UNTRUSTED, FileRole.VENDORED, FileRole.GENERATED),
    *(FileRole.TEST, FileRole.POLICY, FileRole.SOURCE),
)


@dataclass(frozen=True)
class Ownership:
    """A file's place in its project."""

    role: FileRole
    role_from: str
    """The file that declares the role, or `content` or `path`."""
    owners: tuple[str, ...]
    """People or teams, as `config.toml` or CODEOWNERS names them."""
    package: str | None
    """The name in the nearest manifest that has one."""


def ownership(snapshot: Snapshot, path: str) -> Ownership:
    """Only files that are in scope are asked."""
    manifests = list(_manifests(snapshot, path))
    package = next((manifest.name for _, manifest in manifests if manifest.name), None)
    return Ownership(*next(_roles(snapshot, path, manifests)), _owners(snapshot, path), package)


def _roles(snapshot: Snapshot, path: str, manifests: list[tuple[str, Manifest]]) -> Iterator[tuple[FileRole, str]]:
    """Each role that the file is given, by the most deliberate declaration first."""
    configured = dict(snapshot.scope.roles)
    yield from ((role, CONFIG) for role in _WARIEST_FIRST if matches(configured.get(role, ()), path))
    attributes = _attributes(snapshot, path)
    yield from ((role, source) for role, (is_set, source) in sorted(attributes.items(), reverse=True) if is_set)
    yield from (each for each in _implied_roles(snapshot, path, manifests) if each[0] not in attributes)
    yield FileRole.TEST if is_test_path(path) else FileRole.SOURCE, "path"


def _implied_roles(
    snapshot: Snapshot, path: str, manifests: list[tuple[str, Manifest]]
) -> Iterator[tuple[FileRole, str]]:
    if (usual := conventional_role(path)) is FileRole.VENDORED:
        yield usual, "path"
    file = snapshot.file(path)
    if file and file.omission in (Omission.GENERATED, Omission.MINIFIED):
        yield FileRole.GENERATED, "content"
    for source, manifest in manifests:
        relative = path[source.rfind("/") + 1 :]
        yield from ((role, source) for role, pattern in manifest.roles if matches_leniently(pattern, relative))
    yield usual, "path"


def _attributes(snapshot: Snapshot, path: str) -> dict[FileRole, tuple[bool, str]]:
    """The roles that `.gitattributes` files set or unset. A deeper file overrides, and so does a later line."""
    found: dict[FileRole, tuple[bool, str]] = {}
    for folder in ("", *reversed(list(folders(path)))):
        source = folder + ".gitattributes"
        for role, is_set in declarations.attributes(snapshot.file_text(source), path[len(folder) :]):
            if is_set is None:
                found.pop(role, None)
            else:
                found[role] = is_set, source
    return found


def _owners(snapshot: Snapshot, path: str) -> tuple[str, ...]:
    if configured := tuple(owner for owner, patterns in snapshot.scope.owners if matches(patterns, path)):
        return configured
    repositories = (folder for folder in (*folders(path), "") if not folder or folder in snapshot.git.inner_folders)
    texts = ((root, snapshot.file_text(root + name)) for root in repositories for name in _CODEOWNERS)
    return next((declarations.code_owners(text, path.removeprefix(root)) for root, text in texts if text), ())


def _manifests(snapshot: Snapshot, path: str) -> Iterator[tuple[str, Manifest]]:
    """Those in the folders above a file, nearest first. One that cannot be read says nothing."""
    for folder in (*folders(path), ""):
        for name, read in MANIFESTS.items():
            if text := snapshot.file_text(folder + name):
                try:
                    yield folder + name, read(text)
                except (ValueError, RecursionError):
                    continue
