"""The candidates that a mission can be held against: a draft, the drafts of its parts, or the work tree."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import filterfalse

from kenning.features.drafts import Draft, read_draft
from kenning.features.impact import changed_outside, installations
from kenning.features.missions.effects import Bound, Effects, Remit, Violation, rewritten
from kenning.features.missions.mission import Overlap, Part
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.ids import name_of
from kenning.worktree.walk import IgnoreRules


@dataclass(frozen=True)
class Attempt:
    """A candidate, with what each part did by itself."""

    effects: Effects
    parts: Mapping[Part, Effects]
    overlay: Mapping[str, bytes | None] = field(default_factory=dict)
    """How it differs from the work tree."""
    violations: tuple[Violation, ...] = ()
    """Those that its effects do not show."""


def of_work_tree(present: Snapshot, base: Snapshot, remit: Remit, part: Part) -> Attempt:
    """Git sees modes, links and the files that Kenning may not read, and Kenning those that git is told to overlook."""
    git, revision = present.git, base.revision or ""
    concealed, caches = _concealed(present, revision)
    paths = concealed.union(rewritten(base, present), git.changed_since(revision), git.untracked())
    effects = Effects(base, present, paths, remit, part)
    outside = (Violation(path, Bound.WRITE, "is outside the workspace") for path in changed_outside(present, revision))
    return Attempt(effects, {part: effects}, dict.fromkeys(caches), tuple(outside))


def _concealed(present: Snapshot, revision: str) -> tuple[set[str], list[str]]:
    """The files that git ignores only by a rule that a revision lacks, and apart from them the folders of caches.

    Tools hide their caches and environments in that way, but anyone can put their marks in a folder. So a cache must
    have a name that no runner enters, and is kept from the checks. An environment must be one that the checks run in,
    and any other counts as one file.
    """
    git, root = present.git, present.root
    rules = IgnoreRules(present.location, lambda name: b"".join(git.blobs([f"{revision}:{name}"]).values()))
    hidden = list(filterfalse(rules.ignore, git.ignored()))
    folders = {path: os.path.join(root, name_of(path)) for path in hidden if path.endswith("/")}
    environments = [path for path, folder in folders.items() if installations.is_environment(folder)]
    dotted = (path for path in folders if "/." in f"/{path}" and not path.startswith(tuple(environments)))
    caches = [path for path in dotted if installations.is_cache(folders[path])]
    whole = (*environments, *caches)
    files = {path for path in environments if not installations.is_own_environment(root, folders[path])}
    for path in (path for path in hidden if not path.startswith(whole)):
        inside = filterfalse(rules.ignore, git.untracked_in(path)) if path in folders else [path]
        files.update(each for each in inside if not each.startswith(whole))
    return {path.removesuffix("/") for path in files}, [path.removesuffix("/") for path in caches]


def of_drafts(present: Snapshot, remit: Remit, writers: Mapping[Part, str]) -> Attempt:
    """Each draft on the same baseline, and all of them together in the order given."""
    combined: dict[str, bytes | None] = {}
    parts, clashes = {}, list[Violation]()
    for part, writer in writers.items():
        draft = read_draft(present, writer)
        overlay = {path: content for path, content in draft.overlay().items() if content != draft.present(path)}
        if not overlay:
            raise BadRequest(f"{writer} has no changes to verify; `kenning draft write` makes one")
        parts[part] = Effects(present, present.with_files(overlay), overlay, remit, part)
        clashes += _clashes(draft, combined, remit.mission.overlap)
        combined |= {path: draft.files[path].over(combined.get(path, draft.present(path))) for path in overlay}
    first, *others = parts.values()
    effects = Effects(present, present.with_files(combined), combined, remit, remit.mission.whole) if others else first
    return Attempt(effects, parts, combined, tuple(clashes))


def _clashes(draft: Draft, earlier: Mapping[str, bytes | None], overlap: Overlap) -> Iterator[Violation]:
    for path, file in draft.files.items():
        stale = [clash.id for clash in file.clashes(draft.present(path))]
        yield from (Violation(name, Bound.BASELINE, f"has changed since {draft.writer} drafted it") for name in stale)
        if path in earlier:
            shared = [path] if overlap is Overlap.NONE else [clash.id for clash in file.clashes(earlier[path])]
            why = f"is changed by {draft.writer} and by an earlier part"
            yield from (Violation(name, Bound.OVERLAP, why) for name in shared if name not in stale)
