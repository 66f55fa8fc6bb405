"""Puts an overview's sections together within a budget."""

import posixpath
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from kenning.features.context.overview import landmarks
from kenning.features.context.overview.about import own_description
from kenning.features.context.overview.parts import parts, size
from kenning.features.context.overview.results import FolderPart, Landmark, Overview, Remark, Routine
from kenning.features.context.overview.routines import routines
from kenning.features.context.overview.survey import Survey, shortened
from kenning.features.search import Area
from kenning.graph.lookup import as_folder, look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, InsufficientBudget
from kenning.model.offers import offer
from kenning.text.controls import one_line
from kenning.text.secrets import without_tokens
from kenning.text.tokens import ceiling

_USUAL_BUDGET = 1500
_ABOUT_WIDTH, _SUFFIXES = 500, 4
_FEWEST_PERCENT = 3


class _Section:
    """Lines under a title, best first. At most `room` of them are `shown`."""

    def __init__(self, title: str, remarks: Iterable[Remark], room: int) -> None:
        self.title = title
        self.remarks = list(islice(remarks, room + 1))
        self.room, self.shown = min(room, len(self.remarks)), 0

    @property
    def is_cut(self) -> bool:
        return self.shown < len(self.remarks)

    def lines(self) -> Iterator[str]:
        if self.shown:
            yield f"# {self.title}"
            yield from (remark.text for remark in self.remarks[: self.shown])
        if self.is_cut:
            yield "..." if self.shown else f"# {self.title} ..."


def compile_overview(snapshot: Snapshot, name: str | None, budget: int) -> Overview:
    """An overview of a folder, or of the whole workspace."""
    if budget < 1:
        raise BadRequest(f"the budget must be at least 1 token, not {budget}")
    survey = Survey(snapshot, _folder(snapshot, name or "."))

    def room(usual: int) -> int:
        """A section's lines grow with a larger budget. A smaller one is met by `_fitted`."""
        return max(usual, usual * budget // _USUAL_BUDGET)

    sections = [
        _Section("parts", parts(survey, room(10)), room(10) + 1),
        _Section("entry points", landmarks.entry_points(survey), room(6)),
        _Section("build and test", routines(survey), room(7)),
        _Section("read first", landmarks.first_reading(survey), room(8)),
        _Section("most used", islice(landmarks.most_used(survey), room(5)), room(5)),
    ]
    said = own_description(survey)
    about = shortened(said.text, _ABOUT_WIDTH) if said else ""
    head = [_title(survey), *([f"{said.path}: {about}"] if said else [])]
    text = _fitted(head, sections, budget)

    remarks = [remark for section in sections for remark in section.remarks[: section.shown]]
    subjects = [remark.subject for remark in remarks]
    paths = {path for remark in remarks for path in remark.paths} | ({said.path} if said else set())
    return Overview(
        folder=survey.folder or "./",
        about=about,
        parts=tuple(each for each in subjects if isinstance(each, FolderPart)),
        items=tuple(each for each in subjects if isinstance(each, Landmark)),
        routines=tuple(each for each in subjects if isinstance(each, Routine)),
        cut=any(section.is_cut for section in sections),
        paths=tuple(sorted(paths)),
        tokens=ceiling(text),
        budget=budget,
        text=text,
    )


def _folder(snapshot: Snapshot, name: str) -> str:
    folder = as_folder(snapshot, name)
    if folder is None:
        block = look_up(snapshot, name)
        raise BadRequest(f"{block.id} is not a folder; {offer('outline', block.id)} lists what it holds")
    return folder


def _title(survey: Survey) -> str:
    """The folder's size, and the kinds of file that its source is in."""
    lines: Counter[str] = Counter()
    for path in survey.files:
        if survey.area(path) is Area.SOURCE and survey.lines(path):
            lines[posixpath.splitext(path)[1]] += survey.lines(path)
    percents = {suffix: round(100 * count / lines.total()) for suffix, count in lines.most_common(_SUFFIXES)}
    shares = ", ".join(f"{percent}% {suffix}" for suffix, percent in percents.items() if percent >= _FEWEST_PERCENT)
    title = f"{survey.folder or './'} {size(len(survey.files), sum(map(survey.lines, survey.files)))}"
    return f"{title}; source {shares}" if shares else title


def _fitted(head: list[str], sections: list[_Section], budget: int) -> str:
    """Sections grow in step, each by the share of its own lines, until the budget is full."""
    turns = sorted((at / each.room, place, at) for place, each in enumerate(sections) for at in range(each.room))

    def text_after(count: int) -> str:
        taken = Counter(place for _, place, _ in turns[:count])
        for place, section in enumerate(sections):
            section.shown = taken[place]
        return _rendered(head, sections)

    too_many = bisect_right(range(len(turns) + 1), budget, key=lambda count: ceiling(text_after(count)))
    text = text_after(max(0, too_many - 1))
    if not too_many:
        raise InsufficientBudget(budget, ceiling(text))
    return text


def _rendered(head: list[str], sections: list[_Section]) -> str:
    lines = [*head, *(line for section in sections for line in section.lines())]
    if any(section.is_cut for section in sections):
        lines.append("for more, raise --budget or give a folder")
    return "".join(one_line(without_tokens(line)) + "\n" for line in lines)
