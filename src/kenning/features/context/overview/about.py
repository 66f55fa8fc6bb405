"""What a folder says of itself: its README's first paragraph, or else its manifest's or its package's description."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kenning.features.context.overview.survey import Survey, safe_text
from kenning.parse.knowledge.body import below_front_matter
from kenning.parse.specs import is_prose, spec_of

_READ = 20_000
"""In characters. A README has said what it is about long before."""
_FEWEST_WORDS = 3
_NOT_PROSE = r"(?ms)<!--.*?(?:-->|\Z)|^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|<(h\d|table)\b.*?(?:</\2>|\Z)"
_HEADING = r"(?m)^#{1,6} .*$|^(?:.+\n)?[-=~*^#]{3,}[ \t]*$"
_NO_PARAGRAPH = r"\s*(?:[>|:+]|\.\. |[-*] |\d+\. |\[[^]]+\]: )| {4}[^<]"
_MARKUP = (
    (r"!\[[^]]*\](?:\([^)]*\)|\[[^]]*\])?", ""),  # An image.
    (r"\[([^]]*)\](?:\([^)]*\)|\[[^]]*\])", r"\1"),
    (r"`([^`<]+) <[^>]+>`_+", r"\1"),
    (r"</?[A-Za-z][^<>]*>|\*\*|``", ""),
)
_LINK = r"\[[^]]*\](?:\([^)]*\)|\[[^]]*\])|<a\b.*?</a>"
_COMMENT_MARKS = r"""(?m)^\s*(?:/[/*]+!?|\*+/?|#+|;+|r?"{3}|r?'{3})|(?:\*/|"{3}|'{3})\s*$"""


class Description(NamedTuple):
    """A paragraph, and the file that has it."""

    text: str
    path: str


def description(survey: Survey, folder: str, names: list[str]) -> Description | None:
    """`names` are those of the files that lie directly in the folder."""
    return next((each for each in _descriptions(survey, folder, sorted(names)) if each.text), None)


def own_description(survey: Survey) -> Description | None:
    """That of the surveyed folder. If it has none, as when its README is a link, that of its heaviest part."""
    weights: Counter[str] = Counter()
    for path in filter(survey.depth, survey.files):
        weights[path[: path.index("/", len(survey.folder)) + 1]] += round(survey.weight(path))
    for folder in (survey.folder, *(heaviest for heaviest, _ in weights.most_common(1))):
        names = [path[len(folder) :] for path in survey.files if path.startswith(folder)]
        if said := description(survey, folder, [name for name in names if "/" not in name]):
            return said
    return None


def _descriptions(survey: Survey, folder: str, names: list[str]) -> Iterator[Description]:
    snapshot = survey.snapshot
    readmes = (folder + name for name in names if name.lower().partition(".")[0] == "readme")
    for path in sorted(readmes, key=len):  # A translation has a longer name.
        yield Description(_first_paragraph("\n".join(below_front_matter(safe_text(snapshot, path)))), path)
    for path in (folder + name for name in names):
        if path in survey.projects:
            yield Description(survey.projects[path].description, path)
    for name in names:
        path, spec = folder + name, spec_of(name)
        stems = (spec.package_stem, *spec.root_stems, "doc", folder.rstrip("/").rpartition("/")[2])
        doc = survey.files[path].doc
        if doc and not is_prose(path) and name.rpartition(".")[0] in stems:
            lines = safe_text(snapshot, path).split("\n")[doc[0] - 1 : doc[1]]
            text = "\n".join(re.sub(_COMMENT_MARKS, "", line).strip() for line in lines)
            yield Description(_first_paragraph(text), path)


def _first_paragraph(text: str) -> str:
    """The first that is prose, and no title, badge, row of links, quotation or list."""
    text = re.sub(_HEADING, "", re.sub(_NOT_PROSE, "\n", text[:_READ]))
    for paragraph in re.split(r"\n\s*\n", text):
        beside_links = _plain(re.sub(_LINK, "", re.sub(*_MARKUP[0], paragraph), flags=re.DOTALL))
        words = re.findall(r"[^\W\d_]+", beside_links)
        is_long_enough = len(words) >= _FEWEST_WORDS or not "".join(words).isascii()  # Some scripts have no spaces.
        if is_long_enough and not re.match(_NO_PARAGRAPH, paragraph.lstrip("\n")):
            return _plain(paragraph)
    return ""


def _plain(paragraph: str) -> str:
    for pattern, replacement in _MARKUP:
        paragraph = re.sub(pattern, replacement, paragraph)
    return " ".join(html.unescape(paragraph).split())
