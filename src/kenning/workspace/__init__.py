"""The public facade. Each operation has its command's name, and hands a snapshot to the feature that does it.

A feature is imported when it is first named, which is after the scan has started.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Unpack

from kenning import features, graph
from kenning.graph.source import Pinned, Source, View
from kenning.model.arguments import Several, each
from kenning.model.progress import Progress, silent
from kenning.sync.trees import find_workspace

if TYPE_CHECKING:
    import kenning.graph.export  # noqa: F401
    from kenning.features.context import Overview, Packet, Packets
    from kenning.features.datalog import Rules, Solutions
    from kenning.features.drafts import Drafts, Evaluated, Grants, Ports, Ran, SandboxOptions
    from kenning.features.events import Watch
    from kenning.features.history import Diff, Log, Restored, Upkeep
    from kenning.features.impact import Impact, Observed
    from kenning.features.memory import Ingested, Memories, Stored
    from kenning.features.missions import Missions, Skeletons
    from kenning.features.notes import Notes, Report, Written
    from kenning.features.review import Explanation, Review
    from kenning.features.search import Hit, Occurrences, Reading
    from kenning.features.setup import Setup
    from kenning.graph.indexed import Indexed
    from kenning.graph.outline import Outline
    from kenning.graph.path import Chain
    from kenning.graph.refs import Ref
    from kenning.graph.snapshot import Snapshot
    from kenning.graph.status import Status
    from kenning.model.blocks import Block
    from kenning.model.results import Listing
    from kenning.workspace.batch import Answer


class Workspace:
    """The repository that holds `path`. Every operation first catches up with its work tree.

    With `at`, a cut such as `@12` or a git revision, reads see that state instead. With `writer`, they see that
    writer's draft laid over it, and `draft`, `run` and `eval` work on that draft.

    A `limit` of `None` lifts the limit. `progress` is called during long work with the stage, the files done and
    the files in all.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        at: str | None = None,
        writer: str | None = None,
        progress: Progress = silent,
    ) -> None:
        views = [view(given) for view, given in ((_past, at), (_drafted, writer)) if given is not None]
        self._source = Source(find_workspace(os.fspath(path)), progress, views, _former_name)
        self._at, self._writer, self._progress = at, writer, progress

    @property
    def root(self) -> str:
        """The folder to which ids are relative."""
        return self._source.location.root

    def index(
        self, *, save: str | os.PathLike[str] | None = None, from_: str | os.PathLike[str] | None = None
    ) -> Indexed:
        """Catch up. A first index starts from the file `from_`, and `save` writes one for other clones."""
        return graph.indexed.index(self._source, save, from_)

    def watch(self, *, buffer: int = 1000) -> Watch:
        """Keep the index warm in the background, and tell what changes in the work tree, until it is closed."""
        return features.events.Watch(self._source.present().location, self._progress, buffer)

    def init(self, *, agent: Several = (), hook: bool = False, dry_run: bool = False, remove: bool = False) -> Setup:
        """Make `.knowledge/`, and register Kenning with some agent clients. `remove` takes that back."""
        return features.setup.init(self._source.location, each(agent), hook, dry_run, remove)

    def status(self, *, verify: bool = False, limit: int | None = 20) -> Status:
        """What the graph holds, and what was left out or did not parse. `verify` checks the whole journal too."""
        found = self._source.read(lambda snapshot: graph.status.status(snapshot, limit))
        return graph.status.with_audit(found, self._source.location.journal) if verify else found

    def overview(self, folder: str | None = None, *, budget: int = 1500) -> Overview:
        """What the workspace or a folder is: its parts, entry points, commands, and what to read first."""
        return self._source.read(lambda snapshot: features.context.compile_overview(snapshot, folder, budget))

    def outline(self, id: str | None = None, *, depth: int | None = None, limit: int | None = 200) -> Outline:
        """What the workspace, a folder, a file or a block holds."""
        return self._source.read_files(lambda snapshot: graph.outline.outline(snapshot, id, depth, limit))

    def search(
        self,
        text: str,
        *,
        path: Several = (),
        kind: Several = (),
        trust: str | None = None,
        view: Several = (),
        limit: int | None = 10,
    ) -> Listing[Hit]:
        """The blocks that best match any text, within some path globs and kinds."""
        return self._source.read(
            lambda snapshot: features.search.search(snapshot, text, each(path), each(kind), trust, each(view), limit)
        )

    def grep(
        self,
        pattern: str,
        within: Several = (),
        *,
        path: Several = (),
        kind: Several = (),
        fixed_strings: bool = False,
        ignore_case: bool = False,
        word_regexp: bool = False,
        files_with_matches: bool = False,
        before_context: int = 0,
        after_context: int = 0,
        limit: int | None = 50,
    ) -> Occurrences:
        """Up to `limit` lines that match a regular expression, under the innermost blocks that hold them."""
        request = features.search.GrepRequest(
            pattern,
            within=each(within),
            globs=each(path),
            kinds=each(kind),
            fixed=fixed_strings,
            ignore_case=ignore_case,
            word=word_regexp,
            only_files=files_with_matches,
            before=before_context,
            after=after_context,
        )
        return self._source.read_files(lambda snapshot: features.search.grep(snapshot, request, limit))

    def read(self, *ids: str, line_number: bool = False, limit: int | None = 2000) -> Listing[Reading]:
        """Blocks, or ranges such as `tax.py:8-9`, with up to `limit` lines of the text of each."""
        return self._source.read_files(lambda snapshot: features.search.read(snapshot, ids, line_number, limit))

    def refs(
        self, id: str, *, out: bool = False, depth: int = 1, rel: Several = (), limit: int | None = 40
    ) -> Listing[Ref]:
        """The edges that end at a block or, with `out`, that start there."""
        return self._source.read(lambda snapshot: graph.refs.refs(snapshot, id, out, depth, each(rel), limit))

    def impact(
        self, *ids: str, diff: str | None = None, tests: bool = False, runner: str | None = None, limit: int | None = 40
    ) -> Impact:
        """What a change to some blocks, or the change since a git revision, affects. With `tests`, only the tests."""
        return self._source.read(lambda snapshot: features.impact.impact(snapshot, ids, diff, tests, runner, limit))

    def review(self, rev: str | None = None, *, staged: bool = False, limit: int | None = 10) -> Review:
        """What the change since `HEAD` left a git revision, or else the uncommitted one, has broken or forgotten."""
        return self._source.read(lambda snapshot: features.review.review(snapshot, rev, staged, limit))

    def why(self, id: str, *, limit: int | None = 5) -> Explanation:
        """The notes, commits, comments and docs that explain a block, and what changes along with it."""
        return self._source.read(lambda snapshot: features.review.why(snapshot, id, limit))

    def path(self, start: str, end: str, *, limit: int | None = 40) -> Chain:
        """A shortest chain of edges between two blocks."""
        return self._source.read(lambda snapshot: graph.path.path(snapshot, start, end, limit))

    def observe(self, report: str | os.PathLike[str], *, limit: int | None = 10) -> Observed:
        """Record a test run from its JUnit XML or its coverage.py data."""
        return self._source.write(lambda snapshot: features.impact.observe(snapshot, os.fspath(report), limit))

    def query(
        self, program: str, *, why: bool = False, timeout: float | None = None, limit: int | None = 100
    ) -> Solutions:
        """The answers to a Datalog program's question. It may take `timeout` seconds, which are 30 if left out."""
        return self._source.read(lambda snapshot: features.datalog.query(snapshot, program, why, timeout, limit))

    def rules(self, *, limit: int | None = 1000) -> Rules:
        """The facts and rules that a query can use, up to `limit` lines."""
        return self._source.read(lambda snapshot: features.datalog.rules(snapshot, limit))

    def export(
        self, *ids: str, format: str = "jsonl", depth: int | None = None, rel: Several = (), limit: int | None = 50
    ) -> Iterator[str]:
        """The whole graph, line by line, or at most `limit` blocks that are up to `depth` edges from some others."""
        return self._source.stream(lambda snapshot: graph.export.export(snapshot, ids, format, depth, each(rel), limit))

    def batch(self, requests: Iterable[Callable[[Workspace], object]]) -> Listing[Answer]:
        """Many reads on one snapshot. Each request is called with a workspace that is held there."""
        from kenning.workspace.batch import answers

        asked = list(requests)
        return self._source.read(lambda snapshot: answers(asked, self._held_at(snapshot)))

    def context(
        self,
        text: str | None = None,
        *,
        for_: Several = (),
        diff: str | None = None,
        failures: bool = False,
        task: str | None = None,
        budget: int = 8000,
        seen: Several = (),
        trust: str = "local-untrusted",
        view: Several = (),
        mission: str | None = None,
        part: str | None = None,
        finding: Several = (),
    ) -> Packet:
        """What a task needs, from its text, ids, the changes since a git revision, observed failures or its memory.

        With `mission`, the packet that its activation bound, for a `part` if it is split, with each `finding`.
        """
        request = features.context.PacketRequest(
            text, each(for_), diff, failures, task, budget, each(seen), trust, each(view)
        )
        if mission is not None or part is not None or finding:
            return features.missions.bound_packet(self._source, request, mission, part, finding)
        return self._source.read(lambda snapshot: features.context.compile_packet(snapshot, request))

    @property
    def skeleton(self) -> Skeletons:
        """Called, it lists the structure of some files. It also has the operations on skeletons."""
        return features.missions.Skeletons(self._source)

    @property
    def mission(self) -> Missions:
        """The operations on missions."""
        return features.missions.Missions(self._source, self._writer, self._at)

    def log(self, id: str | None = None, *, limit: int | None = 20) -> Log:
        """A block's versions, across moves and renames and on into git's history. With no id, the journal's cuts."""
        return self._source.read(lambda snapshot: features.history.log(snapshot, id, limit))

    def diff(
        self, old: str | None = None, new: str | None = None, *, for_: Several = (), limit: int | None = 40
    ) -> Diff:
        """The blocks that differ between two cuts or git revisions, which are HEAD and now if left out."""
        return self._source.read(lambda snapshot: features.history.diff(snapshot, old, new, each(for_), limit))

    def restore(self, id: str, state: str | None = None, *, by: str = "model", reason: str | None = None) -> Restored:
        """Bring a block back as it was at a cut or git revision (`state`, or else `at`), or before its last change."""
        source = self._source.without_views() if self._at and not self._writer else self._source
        return source.write(lambda snapshot: features.history.restore(snapshot, id, state or self._at, by, reason))

    @property
    def packet(self) -> Packets:
        """The operations on packets that were compiled earlier."""
        return features.context.Packets(self._source)

    @property
    def journal(self) -> Upkeep:
        """The operations on the journal as a whole."""
        return features.history.Upkeep(self._source)

    @property
    def note(self) -> Notes:
        """The operations on notes."""
        return features.notes.Notes(self._source)

    @property
    def draft(self) -> Drafts:
        """The operations on the draft of this workspace's writer."""
        return features.drafts.Drafts(self._source, self._writer, self._at)

    def run(self, command: Several, **options: Unpack[SandboxOptions]) -> Ran:
        """Run a program with its arguments, or a shell's command line, in a sandbox. It changes no file."""
        return features.drafts.Executor(self._source, self._writer, self._at, options).run(command)

    def eval(self, expression: str, *, in_: str, **options: Unpack[SandboxOptions]) -> Evaluated:
        """Evaluate an expression among the definitions of the module that holds the block `in_`, in a sandbox."""
        return features.drafts.Executor(self._source, self._writer, self._at, options).eval(expression, in_)

    def grant(self, *, allow: Several = (), port: Ports = (), env: Several = (), remove: bool = False) -> Grants:
        """Keep grants for every later run in this workspace, or `remove` them. It returns all that are kept."""
        return features.drafts.grant(self._source.location, allow, port, env, remove)

    def link(self, src: str, rel: str, dst: str, *, by: str = "model") -> Written:
        """Declare a relation, and confirm what it watches. `by` is `person` or `model`."""
        return self._source.write(lambda snapshot: features.notes.Author(snapshot).link(src, rel, dst, by), by, "link")

    def unlink(self, src: str, rel: str, dst: str) -> Written:
        """Take a declared relation back."""
        return self._source.write(
            lambda snapshot: features.notes.Author(snapshot).unlink(src, rel, dst), reason="unlink"
        )

    def confirm(self, *ids: str, by: str = "model", why: str | None = None) -> Listing[Written]:
        """Record that notes, or the links at some blocks, hold for the code as it is now."""
        return self._source.write(lambda snapshot: features.notes.Author(snapshot).confirm(ids, by, why), by, "confirm")

    def check(
        self,
        *,
        strict: bool = False,
        fix: bool = False,
        since: str | None = None,
        staged: bool = False,
        limit: int | None = 50,
    ) -> Report:
        """All that is wrong with the knowledge. With `fix`, what was moved or renamed is followed first."""
        fixed = self._source.write(features.notes.follow_moves, reason="check --fix") if fix else None
        options = features.notes.CheckOptions(strict, since, staged, fixed, limit)
        others = features.datalog.rule_problems
        return self._source.read(lambda snapshot: features.notes.check(snapshot, others, options))

    def ingest(
        self,
        *files: str | os.PathLike[str] | bytes,
        id: str | None = None,
        name: str | None = None,
        address: str | None = None,
        trust: str | None = None,
        limit: int | None = 50,
    ) -> Ingested:
        """Keep documents in the journal: files, folders, or bytes. With `id`, update that document in place."""
        return self._source.write(
            lambda snapshot: features.memory.ingest(
                snapshot, files, features.memory.DocumentLabels(id, name, address, trust), limit
            )
        )

    def capture(
        self,
        text: str | None = None,
        *,
        file: str | os.PathLike[str] | None = None,
        id: str | None = None,
        origin: str = "tool",
        trust: str | None = None,
        storage: str | None = None,
        name: str | None = None,
        anchor: Several = (),
        view: Several = (),
        summary_of: Several = (),
        author: str | None = None,
        task: str | None = None,
        run: str | None = None,
    ) -> Stored:
        """Keep a text or a file as evidence, with its secrets masked. With `id`, add views or anchors to a capture."""
        said = features.memory.Circumstances(
            origin, trust, storage, name, each(anchor), each(view), each(summary_of), author, task, run
        )
        return self._source.write(lambda snapshot: features.memory.capture(snapshot, text, file, id, said))

    def promote(
        self, id: str, name: str, *, type: str | None = None, title: str | None = None, origin: str | None = None
    ) -> Written:
        """Turn a capture into a proposed note, which has the capture's origin unless another is given."""
        return self._source.write(
            lambda snapshot: features.memory.promote(snapshot, id, name, type, title, origin), reason="promote"
        )

    @property
    def memory(self) -> Memories:
        """The operations on a task's working memory."""
        return features.memory.Memories(self._source)

    def _held_at(self, snapshot: Snapshot) -> Workspace:
        from copy import copy

        held = copy(self)
        held._source = Pinned(snapshot)
        return held


def _drafted(writer: str) -> View:
    return lambda snapshot: features.drafts.with_draft(snapshot, writer)


def _past(moment: str) -> View:
    return lambda present: graph.views.at(present, moment)


def _former_name(snapshot: Snapshot, name: str) -> Block | None:
    return features.history.renamed(snapshot, name)
