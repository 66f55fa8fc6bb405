"""The `skeleton` commands, as `Workspace.skeleton`."""

from kenning.features.missions.skeleton.described import FactChange, compare, describe
from kenning.features.missions.skeleton.facts import Fact
from kenning.features.missions.skeleton.folding import RequirementView, fold
from kenning.features.missions.skeleton.prescribed import Conformance, adopt, conform
from kenning.graph.source import Source
from kenning.graph.views import at
from kenning.model.arguments import Several, each
from kenning.model.results import Listing


class Skeletons:
    """The structure of some files, and the skeletons in `.knowledge/skeletons/`. Paths may be `.gitignore` patterns."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def __call__(self, paths: Several = (), *, surface: Several = (), limit: int | None = 200) -> Listing[Fact]:
        """The facts of some files, or of all."""
        return self._source.read(lambda snapshot: describe(snapshot, each(paths), each(surface), limit))

    def diff(
        self, paths: Several = (), *, since: str = "HEAD", surface: Several = (), limit: int | None = 200
    ) -> Listing[FactChange]:
        """The facts that have gone and come since a cut or git revision."""
        return self._source.read(lambda now: compare(at(now, since), now, each(paths), each(surface), limit))

    def adopt(self, name: str, paths: Several = (), *, open: Several = ()) -> Conformance:
        """Freeze the structure of some files in a skeleton, which allows additions only where it is `open`."""
        return self._source.write(lambda present: adopt(present, name, each(paths), each(open)))

    def check(self, name: str, *, limit: int | None = 200) -> Conformance:
        """Hold the files to an adopted skeleton."""
        return self._source.read(lambda snapshot: conform(snapshot, name, limit))

    def fold(self, id: str, *, record: bool = False, limit: int | None = 200) -> Listing[RequirementView]:
        """How a requirement and each below it stand. `record` keeps the views, to show later which are stale."""
        run = self._source.write if record else self._source.read
        return run(lambda snapshot: fold(snapshot, id, record, limit))
