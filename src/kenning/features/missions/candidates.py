"""The candidates that a mission can be held against: a draft, the drafts of its parts, or the work tree."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import filterfalse

from kenning.features.drafts import Draft, read_draft
from kenning.features.missions.effects import Bound, Effects, Violation
from kenning.features.missions.mission import Mission, Overlap, Part
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.ids import name_of
from kenning.text.lines import differ
from kenning.worktree.git import Git
from kenning.worktree.location import Location
from kenning.worktree.walk import IgnoreRules


@dataclass(frozen=True)
class Attempt:
    """A candidate, with what each part did by itself."""

    effects: Effects
    parts: Mapping[Part, Effects]
    overlay: Mapping[str, bytes | None] = field(default_factory=dict)
    """How it differs from the work tree."""
    clashes: tuple[Violation, ...] = ()


def of_work_tree(present: Snapshot, base: Snapshot, part: Part) -> Attempt:
    """Git sees modes, links and the files that Kenning may not read, and Kenning those that git is told to overlook."""
    git, now, then = present.git, present.versions(), base.versions()
    texts = {path for path in now | then if now.get(path) != then.get(path) and differs(present, base, path)}
    concealed = list(_concealed(git, present.location, base.revision or ""))
    caches = {folder[:-1]: None for folder in concealed if folder.endswith("/")}
    added = git.untracked().union(path for path in concealed if not path.endswith("/"))
    effects = Effects(base, present, texts | git.changed_since(base.revision or "") | added)
    return Attempt(effects, {part: effects}, caches)


def _concealed(git: Git, location: Location, revision: str) -> Iterator[str]:
    """The files that git ignores only by a rule that a revision lacks.

    Tools hide their caches in that way. Such a folder is given whole, to be kept from the checks and not counted.
    """
    rules = IgnoreRules(location, lambda name: b"".join(git.blobs([f"{revision}:{name}"]).values()))
    hidden = list(filterfalse(rules.ignore, git.ignored()))
    caches, environments = (
        tuple(
            path for path in hidden if path.endswith("/") and os.path.isfile(f"{location.root}/{name_of(path)}{mark}")
        )
        for mark in ("CACHEDIR.TAG", "pyvenv.cfg")
    )
    yield from (folder for folder in caches if not folder.startswith(environments))
    for path in (path for path in hidden if not path.startswith(caches + environments)):
        inside = filterfalse(rules.ignore, git.untracked_in(path)) if path.endswith("/") else [path]
        yield from (each.removesuffix("/") for each in inside if not each.startswith(caches + environments))


def of_drafts(present: Snapshot, mission: Mission, writers: Mapping[Part, str]) -> Attempt:
    """Each draft on the same baseline, and all of them together in the order given."""
    combined: dict[str, bytes | None] = {}
    parts, clashes = {}, list[Violation]()
    for part, writer in writers.items():
        draft = read_draft(present, writer)
        overlay = {path: content for path, content in draft.overlay().items() if content != draft.present(path)}
        if not overlay:
            raise BadRequest(f"{writer} has no changes to verify; `kenning draft write` makes one")
        parts[part] = Effects(present, present.with_files(overlay), overlay)
        clashes += _clashes(draft, combined, mission.overlap)
        combined |= {path: draft.files[path].over(combined.get(path, draft.present(path))) for path in overlay}
    first, *others = parts.values()
    effects = Effects(present, present.with_files(combined), combined) if others else first
    return Attempt(effects, parts, combined, tuple(clashes))


def _clashes(draft: Draft, earlier: Mapping[str, bytes | None], overlap: Overlap) -> Iterator[Violation]:
    for path, file in draft.files.items():
        stale = [clash.id for clash in file.clashes(draft.present(path))]
        yield from (Violation(name, Bound.BASELINE, f"has changed since {draft.writer} drafted it") for name in stale)
        if path in earlier:
            shared = [path] if overlap is Overlap.NONE else [clash.id for clash in file.clashes(earlier[path])]
            why = f"is changed by {draft.writer} and by an earlier part"
            yield from (Violation(name, Bound.OVERLAP, why) for name in shared if name not in stale)


def differs(one: Snapshot, other: Snapshot, path: str) -> bool:
    """Whether a file has other lines in two snapshots. A checkout may have changed their ends."""
    return differ(one.file_text(path), other.file_text(path))
