"""The blocks that a newcomer should know of: where the code starts, what to read first, and what all else uses."""

import posixpath
from collections.abc import Iterator

from kenning.features.context.overview.results import Remark
from kenning.features.context.overview.survey import Survey
from kenning.features.notes import ROOT, LastCommit, Library, Verdicts
from kenning.features.search import Area
from kenning.graph.lookup import candidates
from kenning.model.blocks import CALLABLES, Block
from kenning.model.ids import all_folders, folders
from kenning.model.notes import Confirmer, Freshness, Note
from kenning.parse.specs import CODE_SUFFIXES, is_prose, spec_of

# What a file of code usually is, by its name less its suffix.
_PROGRAMS = dict.fromkeys(("__main__", "main", "manage", "cli", "server"), "program")
_SERVED = dict.fromkeys(("urls", "routes", "router"), "routes") | dict.fromkeys(("wsgi", "asgi"), "web application")
_DEEPEST_START = 3
_TOOLING = ("scripts/", "support/", "tools/", "hack/", ".")
"""Folders whose programs serve the project, and are not what it is for."""
_FOR_AGENTS = ("AGENTS.md", "CLAUDE.md")
_GUIDES = ("architecture", "design", "contributing", "development", "developing", "hacking")
_NOTE_TYPES = ("constraint", "concept", "flow", "service", "module", "decision", "gotcha", "pattern")
"""In the order in which a newcomer needs them. Others follow."""
_MOST_USED_ASKED, _FEWEST_USERS = 5000, 3


def entry_points(survey: Survey) -> Iterator[Remark]:
    """Those that a manifest declares, then each `main`, then what a file's name suggests. A file is named once."""
    programs = [*_declared(survey), *_mains(survey)] or _named_as(survey, _PROGRAMS)
    seen: set[str] = set()
    for block, why in (
        *programs,
        *_named_as(survey, _SERVED),
        *_package_roots(survey, 1 if programs else _DEEPEST_START),
    ):
        if block.path not in seen and block.path in survey.files:
            seen.add(block.path)
            yield survey.landmark(block, "entry point", why)


def first_reading(survey: Survey) -> Iterator[Remark]:
    """The guides for those who work here, then the live notes, the widest first."""
    guides = [folder + name for folder in (survey.folder, *_above(survey.folder)) for name in _FOR_AGENTS]
    others = (path for path in survey.files if survey.depth(path) <= 1 and is_prose(path) and _stem(path) in _GUIDES)
    guides += sorted(others, key=lambda path: (_GUIDES.index(_stem(path)), path.count("/"), path))
    for path in guides:
        if survey.snapshot.file_text(path):
            yield survey.landmark(survey.snapshot.known(path), "read first", "")
    yield from _notes(survey, guides)


def most_used(survey: Survey) -> Iterator[Remark]:
    """The source's classes, types and functions that the most files certainly call, use or extend."""
    snapshot = survey.snapshot
    for block_id, users in snapshot.most_used(_MOST_USED_ASKED):
        if users < _FEWEST_USERS:
            return
        block = snapshot.known(block_id) if block_id.startswith(survey.folder) else None
        if block and block.parent == block.path and survey.area(block.path) is Area.SOURCE:
            yield survey.landmark(block, "most used", f"in {users} files")


def _declared(survey: Survey) -> Iterator[tuple[Block, str]]:
    for manifest, project in survey.projects.items():
        folder = manifest[: manifest.rfind("/") + 1]
        for label, target in project.programs:
            file = survey.files.get(posixpath.normpath(folder + target))
            found = [file] if file else candidates(survey.snapshot, target.partition(" ")[0].replace(":", "."))
            own = [block for block in found if block.path.startswith(folder)]
            if len(own) == 1:
                yield own[0], label


def _mains(survey: Survey) -> list[tuple[Block, str]]:
    source = {path for path in _source(survey) if not path.startswith(_TOOLING, len(survey.folder))}
    mains = [
        block for block in survey.snapshot.blocks_named("main") if block.kind in CALLABLES and block.path in source
    ]
    return [(block, "") for block in sorted(mains, key=lambda block: (survey.depth(block.path), block.id))]


def _named_as(survey: Survey, purposes: dict[str, str]) -> list[tuple[Block, str]]:
    paths = [path for path in _source(survey) if _stem(path) in purposes and survey.depth(path) <= _DEEPEST_START]
    return [(survey.files[path], f"{purposes[_stem(path)]}, by its name") for path in paths]


def _package_roots(survey: Survey, deepest: int) -> list[tuple[Block, str]]:
    """The outermost files that stand for a folder: their own or, at the top, one of their name beside them."""
    source_folders = all_folders(_source(survey))
    depths: dict[str, int] = {}
    for path in (path for path in survey.files if survey.area(path) is Area.SOURCE):
        *above, _ = path.removeprefix(survey.folder).split("/")
        spec, depth = spec_of(path), len([name for name in above if name not in ("src", "lib")])
        has_namesake = posixpath.splitext(path)[0] + "/" in source_folders
        if _stem(path) in (spec.package_stem, *spec.root_stems) or (has_namesake and not depth):
            depths[path] = depth
    outermost = min([deepest, *depths.values()])
    return [(survey.files[path], "package root") for path in depths if depths[path] == outermost and survey.lines(path)]


def _source(survey: Survey) -> list[str]:
    """The files of code that have some, outermost first."""
    paths = (path for path in survey.files if path.endswith(CODE_SUFFIXES) and survey.lines(path))
    return sorted((path for path in paths if survey.area(path) is Area.SOURCE), key=survey.depth)


def _notes(survey: Survey, named: list[str]) -> Iterator[Remark]:
    library = Library(survey.snapshot)
    verdicts, committed = Verdicts(library), LastCommit(survey.snapshot)
    around = {ROOT, *_above(survey.folder)}

    def order(note: Note) -> tuple[int, int, str]:
        rank = _NOTE_TYPES.index(note.type) if note.type in _NOTE_TYPES else len(_NOTE_TYPES)
        return rank, min(map(_narrowness, library.anchors(note)), default=0), note.id

    def bears_on_folder(note: Note) -> bool:
        return not survey.folder or any(
            each in around or each.startswith(survey.folder) for each in library.anchors(note)
        )

    for note in sorted(filter(bears_on_folder, library.notes.values()), key=order):
        verdict = verdicts.of(note)
        if verdict.freshness is not Freshness.INVALID and note.path not in named:
            labels = [str(verdict.freshness)]
            if verdict.by is Confirmer.MODEL:
                labels.append("confirmed only by a model")
            if committed.differs(note.path):
                labels.append("uncommitted")
            yield survey.landmark(survey.snapshot.known(note.id), "read first", f"{', '.join(labels)}: {note.title}")


def _narrowness(anchor: str) -> int:
    """Folders are wider than files, and files than what is in them."""
    return 0 if anchor == ROOT else anchor.count("/") if anchor.endswith("/") else len(anchor.split("::")) * 100


def _above(folder: str) -> list[str]:
    return [*folders(folder), ""] if folder else []


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0].lower()
