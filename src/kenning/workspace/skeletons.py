"""The ways of `Workspace.skeleton`."""

from dataclasses import dataclass

from kenning.graph.source import Source
from kenning.graph.views import at
from kenning.missions.skeleton.described import compare, describe
from kenning.missions.skeleton.folding import fold
from kenning.missions.skeleton.prescribed import adopt, conform
from kenning.model.errors import BadRequest
from kenning.model.results import Listing

_TAKES = {
    "adopt": ("paths", "open"),
    "check": (),
    "fold": ("record",),
    "against": ("paths", "surface"),
    "": ("paths", "surface"),
}


@dataclass(frozen=True)
class SkeletonRequest:
    """The arguments of `skeleton`."""

    paths: tuple[str, ...]
    surface: tuple[str, ...]
    against: str | None
    adopt: str | None
    open: tuple[str, ...]
    check: str | None
    fold: str | None
    record: bool


def skeleton(source: Source, asked: SkeletonRequest, limit: int | None) -> Listing[object]:
    """Do the one thing that a request asks for."""
    _check_flags(asked)
    if (adopted := asked.adopt) is not None:
        return source.write(lambda present: adopt(present, adopted, asked.paths, asked.open))
    if (checked := asked.check) is not None:
        return source.read(lambda snapshot: conform(snapshot, checked, limit))
    if (root := asked.fold) is not None:
        run = source.write if asked.record else source.read
        return run(lambda snapshot: fold(snapshot, root, asked.record, limit))
    if (old := asked.against) is not None:
        return source.read(lambda snapshot: compare(at(snapshot, old), snapshot, asked.paths, asked.surface, limit))
    return source.read(lambda snapshot: describe(snapshot, asked.paths, asked.surface, limit))


def _check_flags(asked: SkeletonRequest) -> None:
    given = [name for name, value in vars(asked).items() if value]
    way = next((name for name in _TAKES if name in given), "")
    if stray := [name for name in given if name not in (way, *_TAKES[way])]:
        what = "a path" if stray[0] == "paths" else f"--{stray[0]}"
        raise BadRequest(f"{what} does not go with {f'--{way}' if way else 'a listing'}; see `kenning skeleton --help`")
