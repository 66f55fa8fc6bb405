"""Reads the keys that need no tree: those that a pattern finds in a text, and those that a file has by its place."""

import posixpath
import re
from collections.abc import Callable, Iterator

from kenning.model.blocks import DEFINITIONS, Kind
from kenning.model.names import qualified_name
from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.seams import tables
from kenning.parse.seams.facts import ANY_SEGMENTS, BASES, HOLE, Ask, Endpoint, Place, constant_key
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import HTTP_METHODS, OWN_HOST
from kenning.parse.seams.frameworks.routing import (
    BASE_URL,
    BASE_URL_WORDS,
    PATH_CONSTANT,
    PATH_CONSTANT_WORDS,
    ROUTE_FILES,
)
from kenning.parse.seams.inflection import camel_case, plural, singular, snake_case
from kenning.parse.seams.rows import Alters, Located, Queries, Spelt
from kenning.parse.specs import spec_of

_PAGE_ENTRIES = ("load", "Page", "default")
_LONGEST_RUN_ON = 200
"""How far a match may run past the line on which it starts."""
_FORMS: dict[str, Callable[[str, str], str]] = {
    "key": lambda key, path: key,
    "snake": lambda key, path: snake_case(key),
    "plural": lambda key, path: plural(snake_case(key)),
    "model": lambda key, path: camel_case(singular(key)),
    "dotted": lambda key, path: re.sub(r"[:\\$]+", ".", key).strip("."),
    "slashed": lambda key, path: key.replace(".", "/"),
    "view": lambda key, path: key if "/" in key else f"{_controller(path)}/{key}",
    "partial": lambda key, path: "/_".join((key if "/" in key else f"{_controller(path)}/{key}").rsplit("/", 1)),
    "controller": lambda key, path: camel_case(f"{_controller(path)}_controller"),
    "folder": lambda key, path: path[: path.rfind("/") + 1],
    "app": lambda key, path: path.partition("/models")[0].rpartition("/")[2],
}
"""What a row can fill in, from the key that was found and the file's path."""


class _Fields(dict[str, str]):
    """A match's named groups, and the forms of its key."""

    def __init__(self, groups: dict[str, str], key: str, path: str) -> None:
        super().__init__(groups)
        self._key, self._path = key, path

    def __missing__(self, form: str) -> str:
        return _FORMS[form](self._key, self._path)


def spelt(file: SeamFile, row: Spelt) -> None:
    """Offer or ask for each key that a row's pattern finds."""
    for found, groups in _matches(file, row):
        named = found.re.groupindex.values()
        first = next((at for at, group in enumerate(found.groups(), 1) if group and at not in named), 0)
        line, fields = file.lines.line(found.start(first)), _Fields(groups, found[first], file.path)
        if _is_comment(file, line) or (row.seam is Seam.TABLE and _is_past(file, line, row)):
            continue
        if row.unless_said and re.search(row.unless_said.format_map(fields), file.text):
            continue
        key, target = normal_key(row.seam, row.key.format_map(fields)), row.target.format_map(fields)
        if isinstance(row, Alters):
            tables.offer_change(file, line, key, found)
        elif isinstance(row, Queries):
            tables.ask_with_columns(file, line, key, found)
        elif row.offers:
            lines = range(line, file.lines.line(found.end() - 1) + 1)
            block_at = file.statement_at if row.seam is Seam.TABLE else file.block_at
            for block in dict.fromkeys(block_at(each).id for each in lines):
                file.offer(row.seam, key, target.split("\n") if target else [chains.block(block)])
        elif not (row.seam is Seam.URL and _is_requested(file, line, key)):
            file.ask(line, Ask(row.seam, key, target or row.methods.format_map(fields).upper()))


def located(file: SeamFile, row: Located) -> None:
    """Offer a file under the key that its path gives it, or each of its keys and variables."""
    blocks = file.parsed.blocks
    if row.by_key:
        for block in blocks:
            if block.kind is Kind.KEY or (block.kind is Kind.VARIABLE and block.parent == file.path):
                file.offer(row.seam, normal_key(row.seam, qualified_name(block)), [chains.block(block.id)])
    elif found := re.search(row.files, file.path):
        target = next((block.id for block in blocks if row.block and block.name == row.block), file.path)
        file.offer(row.seam, normal_key(row.seam, found[1]), [chains.block(target)])


def offer_file_routes(file: SeamFile) -> None:
    """Offer the routes of a file that is one by where it lies. Its functions are named after their methods."""
    for found in filter(None, (re.search(pattern, file.path) for pattern in ROUTE_FILES)):
        path = re.sub(r"\[+\.\.\.\w+\]+", "**", re.sub(r"\(\w[\w-]*\)", "", found[1]))
        place = Place([file.path], re.sub(r"\[+[\w=]+\]+", HOLE, path))
        named = [b for b in file.parsed.blocks if b.kind in DEFINITIONS and re.fullmatch(HTTP_METHODS, b.name)]
        handlers = {block.name: block for block in named}
        if "page" in found.groupdict():
            handlers = {"GET": next((b for b in file.parsed.blocks if b.name in _PAGE_ENTRIES), file.parsed.blocks[0])}
        elif "method" in found.groupdict():
            default = [block for block in file.parsed.blocks if block.name in ("default", "handler")]
            handlers = {(found["method"] or "").upper(): (default or file.parsed.blocks)[0]}
        for method, block in handlers.items():
            file.route(block.start, Endpoint(place, method, [chains.block(block.id)], "", block.id))


def offer_bases(file: SeamFile) -> None:
    """Offer the base that a client puts before its paths, or a server before its routes."""
    for found in _near(re.compile(BASE_URL), file.text, BASE_URL_WORDS):
        quoted = re.findall(r"""["'`]([^"'`]*)["'`]|^(/[\w/-]+)$""", found[1])
        url = re.sub(r"\$?\{[^}]*\}", "{}", "".join(quoted[-1])) if quoted else ANY_SEGMENTS
        path = re.fullmatch(rf"(?:\w+://{OWN_HOST}|\{{\}})?(/?[\w/*-]*)", url)
        if path and path[1].strip("/") and not _is_comment(file, file.lines.line(found.start())):
            file.export(BASES, path[1])


def offer_constants(file: SeamFile) -> None:
    """Offer the constants that hold paths."""
    for found in _near(re.compile(PATH_CONSTANT), file.text, PATH_CONSTANT_WORDS):
        file.export(constant_key(found[1]), found[2])


def normal_key(seam: Seam, key: str) -> str:
    """One spelling for those that a framework takes for the same."""
    if seam is Seam.TABLE:
        return key.lower()
    if seam is Seam.ENVIRONMENT:
        return key.upper()
    if seam is Seam.SETTING:
        return key if key.isupper() else re.sub(r"[-_]", "", key).lower()
    return posixpath.normpath(key).lstrip("./") if seam is Seam.TEMPLATE else key


def _matches(file: SeamFile, row: Spelt) -> Iterator[tuple[re.Match[str], dict[str, str]]]:
    text, pattern = file.text, re.compile(row.inside or row.pattern)
    for outer in _near(pattern, text, row.near) if row.near else pattern.finditer(text):
        for found in re.compile(row.pattern).finditer(text, *outer.span()) if row.inside else [outer]:
            yield found, outer.groupdict("") | found.groupdict("")


def _near(pattern: re.Pattern[str], text: str, words: tuple[str, ...]) -> Iterator[re.Match[str]]:
    """The matches that start on a line with one of some words."""
    lines: dict[int, int] = {}
    for word in words:
        stop = 0
        while (at := text.find(word, stop)) >= 0:
            lines[text.rfind("\n", 0, at) + 1] = stop = text.find("\n", at) + 1 or len(text)
    for begin, stop in sorted(lines.items()):
        # The limit only spares searching on. A match that it may have cut short is made again.
        found = (each.start() for each in pattern.finditer(text, begin, stop + _LONGEST_RUN_ON))
        yield from filter(None, (pattern.match(text, at) for at in found if at < stop))


def _controller(path: str) -> str:
    """The folder of the views that belong with a view, a controller, its test or a mailer."""
    found = re.search(r"(?:^|/)(?:views/(.*)/|controllers/(.+)_controller|mailers/(.+)\.)", path)
    return "".join(filter(None, found.groups())) if found else ""


def _is_comment(file: SeamFile, line: int) -> bool:
    start = file.text[file.lines.begin(line) : file.lines.stop(line)].lstrip()
    marks = spec_of(file.path).comments or ("#", "<!--")
    return start.startswith((*marks, "* ", "{#", "<%#")) and not start.startswith(("#[", "#{"))


def _is_past(file: SeamFile, line: int, row: Spelt) -> bool:
    return tables.is_undoing(file, line) if row.offers else tables.is_migration(file)


def _is_requested(file: SeamFile, line: int, name: str) -> bool:
    """Whether a route's name is spelt for a request: the block's own, or that of a test which it sets up."""
    block, askers = file.block_at(line), file.asked_before.get(name, ())
    return block.id in askers or (bool(askers) and not block.test and file.is_testing)
