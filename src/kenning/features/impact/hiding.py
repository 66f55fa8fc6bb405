"""What could hide a test from the graph: files that are not read, and ways of testing that leave no edge."""

import os
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from posixpath import basename

from kenning.features.impact.outside import files_outside, inherited_settings
from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains import TOOLCHAINS, toolchain_of
from kenning.features.impact.toolchains.installations import holds_packages, is_cache
from kenning.features.impact.toolchains.toolchain import LOADS, Toolchain, Unseen
from kenning.graph.closure import closure
from kenning.graph.snapshot import Snapshot
from kenning.model.edges import Effect, effect_of
from kenning.model.ids import name_of
from kenning.model.scope import Omission
from kenning.parse.specs import Spec, is_test_path
from kenning.parse.specs.choosing import spec_for

_MAY_HIDE = "and may hold a test or lead to one"


def hiding_places(structure: Structure, specs: Collection[Spec]) -> Iterator[tuple[str, str]]:
    """Files that may hold or lead to an unseen test of code in these languages, each with the reason."""
    snapshot = structure.snapshot
    toolchains = list(dict.fromkeys(TOOLCHAINS[spec.family] for spec in specs if spec.family in TOOLCHAINS))
    kin = tuple(suffix for spec in specs for suffix in spec.kin)
    families = {spec.family for spec in specs}
    inputs = [pattern for each in toolchains for pattern in each.inputs]

    def is_code(path: str) -> bool:
        return toolchain_of(path) in toolchains or path.lower().endswith(kin)

    def matters(path: str) -> bool:
        return is_code(path) or any(fnmatchcase(basename(path), pattern) for pattern in inputs)

    for file in snapshot.files():
        if file.omission is Omission.ENVIRONMENT:
            continue
        if file.omission and (matters(file.path) or _may_be_a_folder(file.path, file.omission)):
            yield file.path, f"is not read, {_MAY_HIDE}"
        elif (spec := spec_for(file)).rules and (spec.family in families or file.path.lower().endswith(kin)):
            yield file.path, f"is in a language whose calls are only partly followed, {_MAY_HIDE}"
        elif file.path.lower().endswith(kin):
            yield file.path, f"is in a language that is not parsed, {_MAY_HIDE}"
    for path in sorted(snapshot.paths_with_tests()):
        if (rules := snapshot.spec(path).rules) and rules.tests_programs:
            yield path, LOADS
    for path in filter(matters, _ignored(snapshot)):
        yield path, f"is ignored by git, {_MAY_HIDE}"
    for path in filter(matters, inherited_settings(snapshot)):
        yield path, "is above the workspace, and may tell the runner what to collect"
    for path in filter(is_code, filter(is_test_path, files_outside(snapshot))):
        yield path, f"is outside the workspace, {_MAY_HIDE}"
    for toolchain in toolchains:
        yield from unseen_tests(structure, toolchain)


def unseen_tests(structure: Structure, toolchain: Toolchain) -> Iterator[tuple[str, str]]:
    """For each doubt that a toolchain knows, the first file that raises it. To find all would mean reading all."""
    found: set[str] = set()
    for unseen in toolchain.unseen:
        if unseen.doubt not in found and (path := next(_doing(structure, toolchain, unseen), None)):
            found.add(unseen.doubt)
            yield path, unseen.doubt


def _may_be_a_folder(path: str, omission: Omission) -> bool:
    return omission is Omission.NESTED or (omission is Omission.LINK and not os.path.splitext(path)[1])


def _ignored(snapshot: Snapshot) -> Iterator[str]:
    """Generated code often is. No import or runner enters a folder whose name starts with a dot."""
    for path in snapshot.git.ignored() if snapshot.git.is_usable else ():
        if not path.endswith("/"):
            yield path
        elif "/." not in f"/{path}":
            yield from _sources_in(snapshot.root, name_of(path))


def _sources_in(root: str, top: str) -> Iterator[str]:
    for folder, inner, names in os.walk(os.path.join(root, top)):
        if is_cache(folder) or holds_packages(folder, (*inner, *names)):
            inner.clear()
        else:
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            path = os.path.relpath(folder, root).replace(os.sep, "/")
            yield from (f"{path}/{name}" for name in sorted(names))


def _doing(structure: Structure, toolchain: Toolchain, unseen: Unseen) -> Iterator[str]:
    for path in structure.paths_with(unseen.word):
        is_able = unseen.files(path) if unseen.files else toolchain_of(path) is toolchain
        does = is_able and re.search(unseen.pattern, structure.text(path))
        if does and (unseen.files or _is_run_by_tests(structure, path)):
            yield path


def _is_run_by_tests(structure: Structure, path: str) -> bool:
    """Whether a file is there for tests, or is used by one that is, at any remove."""

    def users(used: str) -> Iterator[str]:
        edges = (edge for block in structure.blocks_in(used) for edge in structure.edges_to(block.id))
        return (structure.block(edge.src).path for edge in edges if effect_of(edge.rel) is Effect.CODE)

    return any(map(structure.is_for_tests, closure([path], users)))
