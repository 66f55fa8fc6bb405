"""Markdown: a section for each heading, and a `ref` for each link into the repository."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

import pyromark

from kenning.model.blocks import Block, Lines
from kenning.model.ids import normal
from kenning.parse import chains
from kenning.parse.facts import Parsed, Reference
from kenning.parse.lines import LineTable
from kenning.parse.outline import Outline
from kenning.parse.paths import beside
from kenning.parse.prose import Prose, block_at

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_EXTERNAL = re.compile(r"[a-zA-Z][-+.\w]*:|//")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_VERBATIM = ("CodeBlock", "MetadataBlock")
_MEANINGFUL = frozenset({"BlockQuote", "CodeBlock", "Heading", "Item", "Strikethrough", "TableCell"})
"""The markup whose extent counts in a fingerprint."""


@dataclass
class Page:
    """What a Markdown text holds. Each link comes with its line."""

    headings: list[tuple[int, str, Lines]] = field(default_factory=list)
    links: list[tuple[str, int]] = field(default_factory=list)
    code_blocks: list[Lines] = field(default_factory=list)


def read_page(text: str) -> Page:
    """Find the headings, links and code blocks as CommonMark does."""
    page, lines = Page(), LineTable(text.encode())
    title: list[str] | None = None
    for kind, value, span in _events(text):
        if title is not None and kind in ("Text", "Code", "SoftBreak"):
            title.append(value)
        if kind not in ("Start", "End") or not isinstance(value, dict):
            continue
        place = lines.line(span["start"]), lines.line(span["end"] - 1)
        if "Heading" in value:
            if title is not None:
                page.headings.append((int(value["Heading"][1]), "".join(title).strip(), place))
            title = [] if kind == "Start" else None
        elif "CodeBlock" in value:
            page.code_blocks.append(place)
        elif (link := value.get("Link") or value.get("Image")) and not isinstance(link["link_type"], dict):
            page.links.append((link["dest_url"], place[0]))  # A wikilink's type is a dict; `mentions` finds those.
    return page


def _events(text: str) -> Iterator[tuple[str, Any, dict[str, int]]]:
    """The kind, value and bytes of each event. A break or a rule has a space for its value."""
    events: Any = pyromark.events_with_range(text, options=_OPTIONS)
    for event, span in events:
        kind, value = next(iter(event.items())) if isinstance(event, dict) else (event, " ")
        yield kind, value, span


def link_target(address: str, path: str) -> str | None:
    """The id that a link in the file `path` points at, unless it leaves the repository."""
    if not address or _EXTERNAL.match(address):
        return None
    location, _, fragment = address.partition("#")
    location = normal(unquote(location.partition("?")[0]))
    target = beside(path, location).lstrip("/") if location else path
    if not target or f"{target}/".startswith("../") or not target.isprintable():
        return None
    fragment = normal(unquote(fragment)).lower()
    return (
        f"{target}#{fragment}"
        if fragment.isprintable() and fragment and target.lower().endswith((".md", ".markdown", ".mdx", ".rst"))
        else target
    )


def _sayings(text: str) -> Iterator[tuple[int, str]]:
    """What a page says, by line, however its markup is spelt. Only a comment starts with `<!--`."""
    lines, is_verbatim = LineTable(text.encode()), False
    for kind, value, span in _events(text):
        line = lines.line(span["end"] - 1 if kind == "End" else span["start"])
        if kind in ("Start", "End"):
            tag = value if isinstance(value, str) else next(iter(value))
            is_verbatim = kind == "Start" and tag in _VERBATIM
            yield line, f" <{kind}-{tag}> " if tag in _MEANINGFUL else " " * (tag == "Paragraph")
            if kind == "Start" and tag in ("Link", "Image"):
                yield line, f" <{value[tag]['dest_url']}> "
        elif kind in ("Html", "InlineHtml"):
            yield line, value
        else:
            words = _INDENT.sub(lambda indent: ">" * len(indent[0].expandtabs(4)), value) if is_verbatim else value
            yield line, words.replace("<", "&lt;")


def _without_comments(text: str) -> str:
    """`text` with its HTML comments blanked. What only looks like one, in code or after a backslash, stays."""
    data, parts, done = text.encode(), list[str](), 0
    for kind, value, span in _events(text):
        if kind == "InlineHtml" or (kind, value) == ("Start", "HtmlBlock"):
            html = data[span["start"] : span["end"]].decode()
            parts += data[done : span["start"]].decode(), _COMMENT.sub(lambda found: re.sub(".", " ", found[0]), html)
            done = span["end"]
    return "".join(parts) + data[done:].decode()


class Markdown(Prose):
    """CommonMark, with GitHub's tables and wikilinks."""

    name = "markdown"
    scheme = "md1"

    def parse(self, path: str, text: str) -> Parsed:
        page, outline = read_page(text), Outline(path, text)
        outline.add_sections(page.headings)
        blocks = outline.finish()
        references = [
            Reference(block_at(blocks, line), "ref", chains.block(target), line)
            for address, line in page.links
            if (target := link_target(address, path))
        ]
        return Parsed(blocks, references=references)

    def shown(self, path: str, text: str) -> str:
        return _without_comments(text) if "<!--" in text else text

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        line = itemgetter(0)
        said = sorted(_sayings(text), key=line)
        for block in blocks:
            first = block.header[1] + 1 if block.header else block.start
            own = said[bisect_left(said, first, key=line) : bisect_right(said, block.end, key=line)]
            yield _COMMENT.sub(" ", "".join(words for _, words in own)).split()


LANGUAGE = Markdown()
