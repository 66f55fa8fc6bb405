"""Reads the keys that need no tree: those that a pattern finds in a text, and those that a file has by its place."""

import posixpath
import re
from collections.abc import Iterator

from kenning.model.blocks import Kind
from kenning.model.names import qualified_name
from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.seams.facts import ANY_SEGMENTS, BASES, ROUTE_NAME, Ask, constant_key
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import OWN_HOST
from kenning.parse.seams.frameworks.routing import BASE_URL, BASE_URL_WORDS, PATH_CONSTANT
from kenning.parse.seams.rails import plural, snake_case
from kenning.parse.seams.rows import Located, Spelt
from kenning.parse.specs import spec_of

_VIEWS = re.compile(r"(?:^|/)views/(.*/)|(?:^|/)controllers/(.+)_controller\.|(?:^|/)mailers/(.+)\.")


def spelt(file: SeamFile, row: Spelt) -> None:
    """Offer or ask for each key that a row's pattern finds."""
    folder = file.path[: file.path.rfind("/") + 1]
    for found, groups in _matches(file, row):
        first = next((number for number, group in enumerate(found.groups(), 1) if group), 0)
        line, word = file.lines.line(found.start(first)), found[first]
        if _is_comment(file, line):
            continue
        fields = {"key": word, "folder": folder, **groups}
        if "{plural}" in row.key or "{snake}" in row.key:
            fields |= {"plural": plural(snake_case(word)), "snake": snake_case(word)}
        if "{views}" in row.key:
            views = _VIEWS.search(file.path)
            fields["views"] = "".join(filter(None, views.groups())).rstrip("/") + "/" if views else ""
        if "{dotted}" in row.key + row.target:
            fields["dotted"] = re.sub(r"[:\\$]+", ".", word).strip(".")
        fields |= {"slashed": word.replace(".", "/"), "upper": word.upper()}
        key, target = normal_key(row.seam, row.key.format_map(fields)), row.target.format_map(fields)
        if row.offers:
            lines = range(line, file.lines.line(found.end() - 1) + 1)
            for block in dict.fromkeys(file.block_at(each).id for each in lines):
                file.offer(row.seam, key, target.split("\n") if target else [chains.block(block)])
        elif not (key.startswith(ROUTE_NAME) and _is_requested(file, line, key)):
            file.ask(line, Ask(row.seam, key, target or row.methods))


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


def offer_prefixes(file: SeamFile) -> None:
    """Offer what may stand before the paths in other files: a client's base, and the constants that hold paths."""
    for found in re.finditer(BASE_URL, file.text) if file.has(BASE_URL_WORDS) else ():
        quoted = re.findall(r"""["'`]([^"'`]*)["'`]|^(/[\w/-]+)$""", found[1])
        url = re.sub(r"\$?\{[^}]*\}", "{}", "".join(quoted[-1])) if quoted else ANY_SEGMENTS
        path = re.fullmatch(rf"(?:\w+://{OWN_HOST}|\{{\}})?(/?[\w/*-]*)", url)
        if path and path[1].strip("/") and not _is_comment(file, file.lines.line(found.start())):
            file.export(BASES, path[1])
    for start in re.finditer(r"""= ?["'`](?:/|api)""", file.text):
        begin = file.text.rfind("\n", 0, start.start()) + 1
        if found_constant := re.search(PATH_CONSTANT, file.text[begin : start.end() + 200].partition("\n")[0]):
            file.export(constant_key(found_constant[1]), found_constant[2])


def normal_key(seam: Seam, key: str) -> str:
    """One spelling for those that a framework takes for the same."""
    if seam is Seam.TABLE:
        return key.lower()
    if seam is Seam.SETTING:
        return key if key.isupper() else re.sub(r"[-_]", "", key).lower()
    if seam is Seam.TEMPLATE:  # A partial's file starts with an underscore, and a name may leave out the suffixes.
        folder, name = posixpath.split(posixpath.normpath(key).lstrip("./"))
        return posixpath.join(folder, name.removeprefix("_"))
    return key


def _matches(file: SeamFile, row: Spelt) -> Iterator[tuple[re.Match[str], dict[str, str]]]:
    pattern = re.compile(row.pattern)
    if not row.inside:
        yield from ((found, found.groupdict("")) for found in pattern.finditer(file.text))
        return
    for outer in re.finditer(row.inside, file.text):
        for found in pattern.finditer(file.text, *outer.span()):
            yield found, outer.groupdict("") | found.groupdict("")


def _is_comment(file: SeamFile, line: int) -> bool:
    start = file.text[file.lines.begin(line) : file.lines.stop(line)].lstrip()
    marks = spec_of(file.path).comments or ("#", "<!--")
    return start.startswith((*marks, "* ", "{#", "<%#")) and not start.startswith(("#[", "#{"))


def _is_requested(file: SeamFile, line: int, name: str) -> bool:
    """Whether a block makes a request by a route's name, which says more than the bare name does."""
    return (file.block_at(line).id, name) in file.asked_before
