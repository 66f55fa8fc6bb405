"""A folder's parts by weight. A part that holds much of the source is split into the folders in it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kenning.features.context.overview.about import description
from kenning.features.context.overview.results import FolderPart, Remark
from kenning.features.context.overview.survey import Survey, shortened
from kenning.features.search import Area
from kenning.model.ids import folders
from kenning.text.plurals import counted

_HEAVY = 0.15
"""The share of all weight above which a part is split."""
_LIGHT = 0.002
"""The share below which a folder is only named, in the line of the part that holds it."""
_NAMED, _NAMED_ASIDE, _MOST_NAMED, _ABOUT_WIDTH = 6, 3, 20, 100


def parts(survey: Survey, most: int) -> Iterator[Remark]:
    """Heaviest first. Each file is in one of them: past the `most`, a folder counts with the part that holds it."""
    total = _weight(survey, survey.files)
    found = dict(_split(survey, survey.folder, list(survey.files), total))
    weights = {folder: _weight(survey, paths) for folder, paths in found.items()}
    while len(found) > most:
        lightest = min((folder for folder in found if folder != survey.folder), key=lambda each: (weights[each], each))
        holder = next((folder for folder in folders(lightest) if folder in found), survey.folder)
        found.setdefault(holder, []).extend(found.pop(lightest))
        weights[holder] = weights.get(holder, 0) + weights[lightest]
    for folder in sorted(found, key=lambda folder: (-weights[folder], folder)):
        yield _remark(
            survey,
            folder,
            sorted(found[folder]),
            is_split=any(each != folder and each.startswith(folder) for each in found),
        )


def size(files: int, lines: int) -> str:
    """Some files' number and length."""
    length = f"{round(lines / 1000)}k lines" if lines >= 2000 else counted(lines, "line")
    return f"{counted(files, 'file')}, {length}"


def _split(survey: Survey, folder: str, paths: list[str], total: float) -> Iterator[tuple[str, list[str]]]:
    rest: list[str] = []
    for name, inside in _entries(folder, paths).items():
        if not name.endswith("/") or _weight(survey, inside) <= _LIGHT * total:
            rest += inside
        elif _is_heavy(survey, inside, total) or _has_one_folder(folder + name, inside):
            yield from _split(survey, folder + name, inside, total)
        else:
            yield folder + name, inside
    if rest:
        yield folder, rest


def _is_heavy(survey: Survey, paths: list[str], total: float) -> bool:
    return _weight(survey, (path for path in paths if survey.area(path) is Area.SOURCE)) > _HEAVY * total


def _has_one_folder(folder: str, paths: list[str]) -> bool:
    return len(_entries(folder, paths)) == 1 and "/" in paths[0][len(folder) :]


def _entries(folder: str, paths: Iterable[str]) -> dict[str, list[str]]:
    """Some files, by the name of the file or folder through which they lie in a folder."""
    entries = defaultdict(list)
    for path in paths:
        name, slash, _ = path[len(folder) :].partition("/")
        entries[name + slash].append(path)
    return entries


def _weight(survey: Survey, paths: Iterable[str]) -> float:
    return math.fsum(map(survey.weight, paths))


def _remark(survey: Survey, folder: str, paths: list[str], is_split: bool) -> Remark:
    entries = _entries(folder, paths)
    holds = _heaviest(survey, folder, entries, is_split)
    own_files = [name for name in entries if not name.endswith("/")]
    said = None if folder == survey.folder else description(survey, folder, own_files)
    about = shortened(re.split(r"(?<=[a-z)]\.) (?=[A-Z])", said.text)[0], _ABOUT_WIDTH) if said else ""
    part = FolderPart(folder or "./", len(paths), sum(map(survey.lines, paths)), about, tuple(holds))
    text, quoted = f"{part.path} {size(part.files, part.lines)}", [entries[name][0] for name in holds]
    if holds:
        text += ": " + " ".join(holds)
    if len(entries) > len(holds) > 0:
        text += f" +{len(entries) - len(holds)}"
    if said:
        text += f"; {about}"
        quoted.append(said.path)
    return Remark(text, part, tuple(quoted or paths[:1]))


def _heaviest(survey: Survey, folder: str, entries: dict[str, list[str]], is_split: bool) -> list[str]:
    """What a part's line names. That of one which was split names each folder that has no line of its own."""
    has_source = any(survey.area(path) is Area.SOURCE for inside in entries.values() for path in inside)
    names = [name for name in entries if name.endswith("/") or _is_named(survey, folder + name, has_source)]
    names.sort(key=lambda name: (-_weight(survey, entries[name]), name))
    if folder == survey.folder and not is_split:  # It is the only part.
        return names[:_MOST_NAMED]
    if not is_split:
        return names[: _NAMED if has_source else _NAMED_ASIDE]
    inner = [name for name in names if name.endswith("/") and not name.startswith(".")][:_MOST_NAMED]
    return [name for at, name in enumerate(names) if at < _NAMED or name in inner]


def _is_named(survey: Survey, path: str, among_source: bool) -> bool:
    """Among source, a file of another area is no guide to what the part does."""
    return survey.lines(path) > 0 and (survey.area(path) is Area.SOURCE or not among_source)
