"""What git knows of a branch: where it began, and what its next commit would hold."""

import os
import warnings

from kenning.model.errors import BadRequest, BadWorkspace, KenningWarning, Refused
from kenning.model.ids import file_ids, is_inside
from kenning.model.scope import Omission
from kenning.worktree.git import STAGED, Git, RevisionPath


def fork_point(git: Git, revision: str) -> str:
    """The commit at which `HEAD` left a revision. `REV...` and `REV...HEAD` mean what `REV` does."""
    name = revision.strip().removesuffix("...HEAD").removesuffix("...")
    if ".." in name and not git.commit(name):
        raise BadRequest(f"{revision[:100]!r} is a range; name only the branch or commit that HEAD left")
    chosen = (each for each in git.repositories(git.existing(name)) if not each.is_pinned)
    return git.revision_of([each._replace(commit=_merge_base(each.git, each.commit, name)) for each in chosen])


def _merge_base(git: Git, commit: str, name: str) -> str:
    try:
        return git.run("merge-base", commit, "HEAD").decode().strip()
    except BadWorkspace:
        advice = "in a shallow clone, `git fetch --unshallow` finds where they part"
        warnings.warn(f"HEAD shares no commit with {name}, so all their differences count; {advice}", KenningWarning, 2)
        return commit


def staged_blobs(git: Git) -> dict[str, str]:
    """The blob of each regular file that git would commit now."""
    blobs: dict[str, str] = {}
    for folder, repository, commit, _ in git.repositories(STAGED):
        own = _in_index(repository) if commit == STAGED else repository.tree(commit)
        blobs |= {folder + path: blob for path, blob in own.items()}
    return blobs


def _in_index(git: Git) -> dict[str, str]:
    blobs = {}
    for entry in _entries(git, "ls-files", "-z", "--stage"):
        about, _, name = entry.partition("\t")
        mode, blob, stage = about.split()
        if stage != "0":
            raise Refused(f"{name} has a merge conflict, so git would commit nothing; resolve it and `git add` it")
        if mode.startswith("100") and is_inside(name):
            blobs[name] = blob
    names = blobs.keys() - git.not_checked_out() - _only_intended(git)
    return {path: blobs[name] for path, name in file_ids(names).items()}


def staged_contents(git: Git, paths: list[str], limit: int) -> dict[str, bytes | Omission]:
    """`Git.contents`, for some paths that are staged."""
    places = (RevisionPath(STAGED, path) for path in paths)
    found = {place.path: content for place, content in git.contents(places, limit).items()}
    for path in paths:
        if path not in found:
            raise Refused(f"this clone lacks what is staged for {path}; fetch it in full")
    return found


def _only_intended(git: Git) -> set[str]:
    """The files that `git add --intent-to-add` has put in the index, and that a commit would leave out."""
    added = ("diff", "--cached", "--relative", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--diff-filter=A")
    return set(_entries(git, *added, "--ita-visible-in-index")) - set(_entries(git, *added, "--ita-invisible-in-index"))


def _entries(git: Git, *words: str) -> list[str]:
    return os.fsdecode(git.run(*words)).split("\0")[:-1]
